package data

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// An answer may hold many lists: its records, but also facets, suggestions and each record's own items.
// This file picks the records. shapes.go says which values are lists at all.

// List is a part of an answer that may hold its records.
type List struct {
	Path   []string // the keys that lead to it
	Rows   []Row
	Length int // how many elements it has, counting those that are no rows
	// IsExpected says that records would stand here: under a usual key, where the form's earlier answers
	// had them, or alone in the answer.
	IsExpected bool

	score int
}

// Row is one record as the answer has it.
type Row struct {
	Values  map[string]any
	Columns []string // the order of Values, if the answer is a table
	Key     string   // under which it stands, if the list is an object
}

// Key is the last of the keys that lead to the list.
func (l List) Key() string {
	if len(l.Path) == 0 {
		return ""
	}
	return l.Path[len(l.Path)-1]
}

// maxDepth bounds how deep a list is looked for.
const maxDepth = 32

// MainList finds the records. knownKey is the key that they have had before, if any.
func MainList(root any, knownKey string) List {
	list := finder{knownKey}.best(root, nil, nil)
	switch v := root.(type) {
	case []any:
		list.IsExpected = true
	case map[string]any:
		list.IsExpected = list.IsExpected || len(v) == 1 && v[list.Key()] != nil
	}
	return list
}

// finder searches an answer for its list of records.
type finder struct{ knownKey string }

// best is the list with the most rows. One under a usual key wins even when it is empty, so that nothing
// beside it is taken for records.
func (f finder) best(value any, path []string, parent map[string]any) List {
	list := List{Path: path}
	isUsual := lang.JSONList.Has(strings.ToLower(list.Key()))
	list.IsExpected = isUsual || list.Key() != "" && list.Key() == f.knownKey
	isLikely := list.IsExpected || len(path) == 0
	switch v := value.(type) {
	case []any:
		list.Rows, list.Length = arrayRows(v, parent, isLikely || len(parent) == 1), countValues(v)
	case map[string]any:
		if list.Rows = objectRows(v, isLikely); list.Rows == nil {
			return f.bestMember(v, path)
		}
		list.Length = len(list.Rows)
	default:
		return List{}
	}
	if !isLikely && areOptions(list.Rows) {
		return List{}
	}
	list.score = 1 + 2*len(list.Rows)
	if isUsual {
		const moreThanAnyRows = 1 << 30
		list.score += moreThanAnyRows
	} else if list.IsExpected {
		list.score++ // Each row counts two, so this only breaks a tie.
	}
	return list
}

// bestMember is the best list below an object, leaving out its facets, its errors, and asides such as "links" and "columns".
func (f finder) bestMember(members map[string]any, path []string) (list List) {
	if len(path) >= maxDepth {
		return list
	}
	for _, name := range sortedKeys(members) {
		key := PlainKey(name)
		isAside := lang.JSONAside.Has(key) && len(members) > 1
		if isAside || isFacet(name) || lang.JSONError.Has(key) {
			continue
		}
		if inner := f.best(members[name], append(slices.Clip(path), name), members); inner.score > list.score {
			list = inner
		}
	}
	return list
}

// countValues leaves out nulls, since some services write an empty list as [null].
func countValues(elements []any) (n int) {
	for _, element := range elements {
		if element != nil {
			n++
		}
	}
	return n
}

// areOptions reports whether the rows are a menu's choices or a facet's counts: a value with only its label or its count.
func areOptions(rows []Row) bool {
	const widest = 3 // a value, its label and its count
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(r Row) bool {
		isOption := hasKey(r.Values, lang.JSONOption) && !hasKey(r.Values, lang.JSONAddress)
		return len(r.Values) > widest || !isOption
	})
}

// FirstAnswer replaces a batch of answers by the first of them, which is the search's own: front ends add
// the others to count their facets. It changes root.
func FirstAnswer(root any) any {
	if first := firstOfBatch(root); first != nil {
		return first
	}
	members, _ := root.(map[string]any)
	for name, value := range members {
		if first := firstOfBatch(value); first != nil {
			members[name] = first
		}
	}
	return root
}

// firstOfBatch returns the first element of an array of answers, or nil for any other value. A record may have a
// list of its own too, as an order has items. But an answer has no key or name, and it either repeats how
// it was searched or stands alone.
func firstOfBatch(value any) map[string]any {
	batch, _ := value.([]any)
	if len(batch) == 0 {
		return nil
	}
	first, _ := batch[0].(map[string]any)
	if hasKey(first, lang.JSONKey) || hasKey(first, lang.JSONTitle) {
		return nil
	}
	list := finder{}.bestMember(first, nil)
	if !list.IsExpected || list.Length > len(list.Rows) {
		return nil
	}
	isAlone := len(batch) == 1 && (len(first) == 1 || hasKey(first, lang.JSONTotal))
	if isAlone || hasKey(first, lang.JSONSearchEcho) {
		return first
	}
	return nil
}

// ListOf is the list that a caller's path has picked: the rows themselves, or the one value that holds them.
func ListOf(picked []any) List {
	list := List{IsExpected: true, Rows: arrayRows(picked, nil, true), Length: countValues(picked)}
	if len(picked) != 1 {
		return list
	}
	switch v := picked[0].(type) {
	case []any:
		if countValues(v) == 0 || slices.ContainsFunc(v, isContainer) {
			list.Rows, list.Length = arrayRows(v, nil, true), countValues(v)
		}
	case map[string]any:
		if rows := objectRows(v, true); rows != nil {
			list.Rows, list.Length = rows, len(rows)
		}
	}
	return list
}
