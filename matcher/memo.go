package matcher

import (
	"strings"
	"weak"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// memo keeps the matching that Learn would otherwise repeat for every answer to one form. It is used
// under the write lock, and emptied when the caller's attributes change.
type memo struct {
	forms map[weak.Pointer[formmodel.Form]][]binding // weak, since a form holds on to its markup
	names map[string]*attribute
}

const maxMemoEntries = 256

// boundOnce is bind, remembered.
func (t *Table) boundOnce(form *formmodel.Form) []binding {
	key := weak.Make(form)
	bound, ok := t.memo.forms[key]
	if !ok {
		bound = t.bind(form)
		t.memo.forms = remember(t.memo.forms, key, bound)
	}
	return bound
}

// namedOnce is attributeNamed, remembered.
func (t *Table) namedOnce(name string) *attribute {
	a, ok := t.memo.names[name]
	if !ok {
		a = t.attributeNamed(name)
		t.memo.names = remember(t.memo.names, strings.Clone(name), a)
	}
	return a
}

// remember adds an entry to m, or to a new map if m is full.
func remember[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil || len(m) >= maxMemoEntries {
		m = map[K]V{}
	}
	m[key] = value
	return m
}
