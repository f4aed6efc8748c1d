package ask

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A JSON answer often leaves it to the page's script to make each record's link, from an id or a
// slug. A linker does as the script did, so that the record has one ID with the browser or without.

// minToLink is how many records must bear out a new linker, lest a field match by chance.
const minToLink = 3

// linker is a link in parts: fixed text at even places, and fields' dotted paths between.
type linker []string

// unescaped is a value that every script writes into a link in the same way.
var unescaped = regexp.MustCompile(`^[\w.~-]+$`)

// guessLinkers are the ways to make link from a record's fields: from each one in it, and from all.
func guessLinkers(link string, fields map[string]string) (guesses []linker) {
	origin := weburl.Split(link).Origin()
	rest, ok := strings.CutPrefix(link, origin)
	if !ok || origin == "" {
		return nil
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool {
		return !unescaped.MatchString(fields[name]) || !strings.Contains(rest, fields[name])
	})
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(fields[b]), len(fields[a])) })
	all := linker{rest}
	for _, name := range names {
		guesses, all = append(guesses, linker{rest}.with(name, fields[name])), all.with(name, fields[name])
	}
	if len(names) > 1 {
		guesses = append(guesses, all)
	}
	for _, guess := range guesses {
		guess[0] = origin + guess[0]
	}
	return guesses
}

// with puts a field in the last place that has its value.
func (l linker) with(field, value string) linker {
	for i := len(l) - 1; i >= 0; i -= 2 {
		if at := strings.LastIndex(l[i], value); at >= 0 {
			return slices.Concat(l[:i], linker{l[i][:at], field, l[i][at+len(value):]}, l[i+1:])
		}
	}
	return l
}

// apply gives each listed object that has the fields a "url". sure is false if a value is one that
// the script may have written otherwise.
func (l linker) apply(resp *fetch.Response) (_ *fetch.Response, sure bool) {
	if l == nil {
		return resp, true
	}
	root := decodeJSON(resp.Body)
	if root == nil {
		return resp, true
	}
	sure = l.addLinks(root)
	linked := *resp
	linked.Body, _ = json.Marshal(root) // it came from JSON
	return &linked, sure
}

// decodeJSON keeps numbers as they are written. It returns nil for what is not JSON.
func decodeJSON(body []byte) (root any) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&root) != nil {
		return nil
	}
	return root
}

func (l linker) addLinks(value any) (sure bool) {
	sure = true
	switch v := value.(type) {
	case map[string]any:
		for _, member := range v {
			sure = l.addLinks(member) && sure
		}
	case []any:
		for _, element := range v {
			if object, ok := element.(map[string]any); ok && member(object, l[1]) != nil {
				sure = l.addLink(object) && sure
			} else {
				sure = l.addLinks(element) && sure
			}
		}
	}
	return sure
}

func (l linker) addLink(object map[string]any) (sure bool) {
	parts := slices.Clone(l)
	for i := 1; i < len(l); i += 2 {
		value := member(object, l[i])
		if parts[i] = fmt.Sprint(value); value == nil || !unescaped.MatchString(parts[i]) {
			return false
		}
	}
	object["url"] = strings.Join(parts, "")
	return true
}

func member(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	return value
}
