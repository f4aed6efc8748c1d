package probe

import (
	"encoding/binary"
	"hash/fnv"
	"maps"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// merged returns a new query with the values of all the given ones; later ones win.
func merged(queries ...formmodel.Query) formmodel.Query {
	out := formmodel.Query{}
	for _, q := range queries {
		maps.Copy(out, q)
	}
	return out
}

// with returns a copy of q in which a field has the given values.
func with(q formmodel.Query, name string, values ...string) formmodel.Query {
	return merged(q, formmodel.Query{name: values})
}

// describe writes a query for a person.
func describe(q formmodel.Query) string {
	if text := url.Values(q).Encode(); text != "" {
		return text
	}
	return "the empty query"
}

// queryKey is the same for queries that fill a form in the same way.
func queryKey(form *formmodel.Form, q formmodel.Query) uint64 {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(q)) {
		if field := form.Field(name); field == nil || !slices.Equal(field.Default, q[name]) {
			parts = append(append(append(parts, name), q[name]...), "\x00")
		}
	}
	return hash(parts...)
}

// hash is the same in every process, as a resumed session needs it to be.
func hash(parts ...string) uint64 {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	h := fnv.New64a()
	_, _ = h.Write(text) // a hash never fails
	return h.Sum64()
}
