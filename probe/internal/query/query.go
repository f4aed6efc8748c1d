// Package query builds and compares the queries of a form.
package query

import (
	"encoding/binary"
	"hash/fnv"
	"maps"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Merged returns a new query with the values of all the given ones; later ones win.
func Merged(queries ...formmodel.Query) formmodel.Query {
	out := formmodel.Query{}
	for _, q := range queries {
		maps.Copy(out, q)
	}
	return out
}

// With returns a copy of q in which a field has the given values.
func With(q formmodel.Query, name string, values ...string) formmodel.Query {
	return Merged(q, formmodel.Query{name: values})
}

// Describe writes a query for a person.
func Describe(q formmodel.Query) string {
	if text := url.Values(q).Encode(); text != "" {
		return text
	}
	return "the empty query"
}

// Key is the same for queries that fill a form in the same way.
func Key(form *formmodel.Form, q formmodel.Query) uint64 {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(q)) {
		if field := form.Field(name); field == nil || !slices.Equal(field.Default, q[name]) {
			parts = append(append(append(parts, name), q[name]...), "\x00")
		}
	}
	return Hash(parts...)
}

// Hash is the same in every process, as a resumed session needs it to be.
func Hash(parts ...string) uint64 {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	h := fnv.New64a()
	_, _ = h.Write(text) // a hash never fails
	return h.Sum64()
}

// RecordKey is a record's ID in less memory.
func RecordKey(r response.Record) uint64 {
	if r.ID == "" {
		return Hash(response.Identify(r))
	}
	return Hash(r.ID)
}
