// Package secret keeps the keys that a caller puts in addresses, as in "?api_key=...", out of all that
// a crawl stores or tells.
//
// A site passes such a key on in its links, and a record's ID may come from its link, so the crawl
// itself works with the real addresses. What leaves it has a placeholder instead of each key, and a
// stored address gets its key back when it is asked for again.
package secret

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Keys are the secrets of a job's addresses. The zero value has none.
type Keys []key

type key struct {
	host        string
	secure      bool   // it was given for HTTPS
	value       string // as its address spelled it
	placeholder string
	pattern     *regexp.Regexp // its first group comes before the value, and its second after
}

// In finds the keys in some addresses. Their placeholders do not depend on the addresses' order.
func In(addresses ...string) Keys {
	var keys Keys
	placeholders := map[string]string{} // by value, since several hosts may share a key
	for _, address := range slices.Compact(slices.Sorted(slices.Values(addresses))) {
		parts := weburl.Split(address)
		for pair := range strings.SplitSeq(parts.Query, "&") {
			name, value, _ := strings.Cut(pair, "=")
			if !weburl.IsCredential(name, value) {
				continue
			}
			if placeholders[value] == "" {
				placeholders[value] = fmt.Sprintf("_secret%d_", len(placeholders)+1)
			}
			keys = append(keys, key{
				host: parts.Host + ":" + parts.Port, secure: parts.Scheme == "https", value: value,
				placeholder: placeholders[value], pattern: patternOf(name, value),
			})
		}
	}
	return longestFirst(keys)
}

// longestFirst sorts keys, since one may begin with another.
func longestFirst(keys Keys) Keys {
	slices.SortStableFunc(keys, func(a, b key) int { return len(b.value) - len(a.value) })
	return keys
}

// patternOf matches a key in each way that a site may spell it. One that could be a word or a number
// of a record's text, such as "acorn", is matched only as the value of its parameter.
func patternOf(name, value string) *regexp.Regexp {
	spellings := []string{value}
	if plain, err := url.QueryUnescape(value); err == nil {
		escaped := url.QueryEscape(plain)
		spellings = append(spellings, plain, escaped, url.PathEscape(plain), url.QueryEscape(escaped))
	}
	for i, spelling := range spellings {
		spellings[i] = regexp.QuoteMeta(strings.ToValidUTF8(spelling, "\uFFFD"))
	}
	anySpelling := `(?:` + strings.Join(spellings, "|") + `)`
	if isUnmistakable(value) {
		return regexp.MustCompile(`()` + anySpelling + `()`)
	}
	return regexp.MustCompile(`(` + regexp.QuoteMeta(strings.ToValidUTF8(name, "\uFFFD")) + `(?:=|%3[Dd]))` + anySpelling + `($|[^\w-])`)
}

func isUnmistakable(value string) bool {
	const long, longIfMixed = 16, 10
	mixed := strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value)
	return len(value) >= long || mixed && len(value) >= longIfMixed
}

// Hide puts placeholders for the keys in a text.
func (keys Keys) Hide(text string) string {
	for _, k := range keys {
		if k.pattern.MatchString(text) { // which spares most texts a copy
			text = k.pattern.ReplaceAllString(text, "${1}"+k.placeholder+"${2}")
		}
	}
	return text
}

// Reveal undoes Hide in an address, but only for the host that the key was given for, and never from
// HTTPS to HTTP. A page thus cannot have a key sent elsewhere by linking to its placeholder.
func (keys Keys) Reveal(address string) string {
	if len(keys) == 0 {
		return address
	}
	parts := weburl.Split(address)
	for _, k := range keys {
		if k.host == parts.Host+":"+parts.Port && (!k.secure || parts.Scheme == "https") {
			address = strings.ReplaceAll(address, k.placeholder, k.value)
		}
	}
	return address
}

// HideIn is Hide for each text in a value, which it leaves as it is.
func HideIn[T any](keys Keys, value T) T {
	if len(keys) == 0 {
		return value
	}
	return Rewrite(value, keys.Hide)
}

// HideError returns an error that wraps err, and whose message has no key.
func (keys Keys) HideError(err error) error {
	if err == nil || len(keys) == 0 {
		return err
	}
	if message := keys.Hide(err.Error()); message != err.Error() {
		return hiddenError{message, err}
	}
	return err
}

type hiddenError struct {
	message string
	cause   error
}

func (e hiddenError) Error() string { return e.message }
func (e hiddenError) Unwrap() error { return e.cause }
