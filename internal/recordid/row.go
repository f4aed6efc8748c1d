package recordid

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Row is what an ID can rest on of a response.Record.
type Row struct {
	ID, URL, Title, Text string
	Fields               map[string]string
	// Incidental names fields that say nothing of which record this is, such as a heading above it.
	Incidental []string
}

// Value is the field of that name, in any case. Failing that, "id", "url", "title" and "text" name the row's own.
func (r Row) Value(name string) string {
	if value, ok := r.Fields[name]; ok {
		return value
	}
	for _, own := range slices.Sorted(maps.Keys(r.Fields)) {
		if strings.EqualFold(own, name) {
			return r.Fields[own]
		}
	}
	return map[string]string{"id": r.ID, "url": r.URL, "title": r.Title, "text": r.Text}[strings.ToLower(name)]
}

// isFact reports whether a field says the same whichever query found the row. A rank or an excerpt does not.
func (r Row) isFact(name string) bool {
	const longestFact = 80 // bytes; a longer value may be an excerpt
	value, ok := r.Fields[name]
	if !ok || slices.Contains(r.Incidental, name) {
		return false
	}
	isRank := IsRankName(name) || name == FirstUnnamedColumn && !strings.ContainsFunc(value, unicode.IsLetter)
	return !isRank && len(value) <= longestFact && !HasEllipsis(value)
}

// FirstUnnamedColumn is the name that the first cell of a row gets if it has no heading. It often numbers the rows.
const FirstUnnamedColumn = "column 1"

// facts is a hash of the row's title and its facts.
func (r Row) facts() uint64 {
	sum := maphash.String(seed, strings.TrimSpace(r.Title))
	for name, value := range r.Fields {
		if r.isFact(name) {
			sum += maphash.String(seed, strings.TrimSpace(name+"\x00"+value)) // a sum, since a map has no order
		}
	}
	return sum
}

// Contradicts reports whether two rows both have some fact, and differ in it.
func (r Row) Contradicts(other Row) bool {
	for name, value := range r.Fields {
		if r.isFact(name) && other.isFact(name) && value != other.Fields[name] {
			return true
		}
	}
	return false
}

var rankNames = words.Set(`# rank pos position score relevance row no. nr. s.no s.no. №`)

// IsRankName reports whether a column of that name gives a record's place in one answer, which depends on the query.
func IsRankName(name string) bool { return rankNames[strings.ToLower(name)] }

// HasEllipsis reports whether a text has been cut, as an excerpt around the query's words is.
func HasEllipsis(text string) bool {
	return strings.Contains(text, "...") || strings.Contains(text, "…")
}
