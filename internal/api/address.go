package api

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Address is how a page's script makes a record's link from an id or a slug: fixed texts at even places,
// and the names of fields between them.
type Address []string

// literal is a value that every script writes into a link in the same way.
var literal = regexp.MustCompile(`^[\w.~-]+$`)

// GuessAddresses lists the ways to make a link from a record's fields: from each one that is in it, and from all.
func GuessAddresses(link string, fields map[string]string) (guesses []Address) {
	origin := weburl.Split(link).Origin()
	rest, ok := strings.CutPrefix(link, origin)
	if !ok || origin == "" {
		return nil
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		return !literal.MatchString(fields[name]) || !strings.Contains(rest, fields[name])
	})
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(fields[b]), len(fields[a])) })
	all := Address{rest}
	for _, name := range names {
		guesses, all = append(guesses, Address{rest}.with(name, fields[name])), all.with(name, fields[name])
	}
	if len(names) > 1 {
		guesses = append(guesses, all)
	}
	for i, guess := range guesses {
		if guess[0] = origin + guess[0]; guess[len(guess)-1] == "" {
			guesses[i] = guess[:len(guess)-1]
		}
	}
	return guesses
}

// with puts a field in the last place that has its value.
func (a Address) with(field, value string) Address {
	for i := len(a) - 1; i >= 0; i -= 2 {
		if at := strings.LastIndex(a[i], value); at >= 0 {
			return slices.Concat(a[:i], Address{a[i][:at], field, a[i][at+len(value):]}, a[i+1:])
		}
	}
	return a
}

// Of is a record's link. It is empty if a field is missing, or has a value that the script may write otherwise.
func (a Address) Of(fields map[string]string) string {
	parts := slices.Clone(a)
	for i := 1; i < len(a); i += 2 {
		if parts[i] = fields[a[i]]; !literal.MatchString(parts[i]) {
			return ""
		}
	}
	return strings.Join(parts, "")
}
