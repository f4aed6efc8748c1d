package space

import (
	"encoding/binary"
	"hash/fnv"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Query holds values by the name under which they are sent.
type Query map[string][]string

// Merged returns a new query with the values of all the given ones. Later ones win.
func Merged(queries ...Query) Query {
	merged := Query{}
	for _, q := range queries {
		merged.set(q)
	}
	return merged
}

// One returns a query that sets one field.
func One(name string, values ...string) Query { return Query{name: values} }

func (q Query) set(other Query) { maps.Copy(q, other) }

func (q Query) remove(names []string) {
	for _, name := range names {
		delete(q, name)
	}
}

func (q Query) valueOr(defaults Query, name string) []string {
	if values, ok := q[name]; ok {
		return values
	}
	return defaults[name]
}

// sameValues takes an empty box and one that is not named for the same.
func sameValues(a, b []string) bool {
	isBlank := func(values []string) bool { return len(values) == 0 || len(values) == 1 && values[0] == "" }
	return slices.Equal(a, b) || isBlank(a) && isBlank(b)
}

// Letter is the single letter that the query types into its only field, or empty.
func (q Query) Letter() string {
	for _, values := range q {
		if typed := []rune(strings.Join(values, "")); len(q) == 1 && len(typed) == 1 && unicode.IsLetter(typed[0]) {
			return string(typed)
		}
	}
	return ""
}

// String writes the query for a person.
func (q Query) String() string {
	if text := url.Values(q).Encode(); text != "" {
		return text
	}
	return "the empty query"
}

// Key is the same for queries that differ only in whether they name a default.
func (q Query) Key(defaults Query) uint64 {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(q)) {
		if !sameValues(q[name], defaults[name]) {
			parts = append(parts, name)
			parts = append(parts, q[name]...)
			parts = append(parts, "\x00")
		}
	}
	return Hash(parts...)
}

// Hash is the same in every process, as a resumed crawl needs it to be.
func Hash(parts ...string) uint64 {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	h := fnv.New64a()
	_, _ = h.Write(text) // a hash never fails
	return h.Sum64()
}
