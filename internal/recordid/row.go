package recordid

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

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

// facts is a hash of what a row says whichever query found it, so it leaves out ranks and excerpts.
func (r Row) facts() uint64 {
	const longestFact = 80 // bytes; a longer value may be an excerpt
	sum := maphash.String(seed, strings.TrimSpace(r.Title))
	for name, value := range r.Fields {
		mayBeExcerpt := len(value) > longestFact || HasEllipsis(value)
		if !mayBeExcerpt && !IsRankName(name) && !slices.Contains(r.Incidental, name) {
			sum += maphash.String(seed, strings.TrimSpace(name+"\x00"+value)) // a sum, since a map has no order
		}
	}
	return sum
}

var rankNames = words.Set(`# rank pos position score relevance row no. nr. s.no s.no. №`)

// IsRankName reports whether a column of that name gives a record's place in one answer, which depends on the query.
func IsRankName(name string) bool { return rankNames[strings.ToLower(name)] }

// HasEllipsis reports whether a text has been cut, as an excerpt around the query's words is.
func HasEllipsis(text string) bool {
	return strings.Contains(text, "...") || strings.Contains(text, "…")
}
