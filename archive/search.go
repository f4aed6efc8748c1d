package archive

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

const defaultLimit = 20

// Query is a full-text search of records' titles, text and fields' values.
type Query struct {
	// Text is what a person typed, and any text is valid. A record must have every word, whatever
	// its case and accents. Words in "quotes" must stand in a row, a word or phrase after a hyphen
	// must be absent, and one before a * need only begin a word. After a name and a colon, as in
	// Subject:History, it must be in that field. Text without a word to find finds nothing.
	// Words past the 64th are ignored; in scripts without spaces, a character counts as one.
	Text string
	Filter
	// Limit is the most hits to return, 20 by default, after skipping the best Offset.
	Limit, Offset int
}

// Hit is a record that a search found.
type Hit struct {
	hiddenweb.Result
	Score   float64 // higher is better, among the hits of one query
	Snippet []Span  // about 200 characters of the record, where it matches best
}

// Span is a piece of a snippet. It is the site's text, so escape it before showing it as HTML.
type Span struct {
	Text  string
	Match bool // it is one of the query's words or phrases
}

// searcher answers full-text queries. It reads what a person typed (query.go), asks the store's index, and
// quotes each hit where it matches best (snippet.go).
type searcher struct{ reader store.Reader }

func (s searcher) find(ctx context.Context, query Query) ([]Hit, error) {
	if s.reader == nil {
		return nil, errNoStore
	}
	if query.Limit < 0 || query.Offset < 0 {
		return nil, fmt.Errorf("archive: a query's Limit (%d) and Offset (%d) cannot be negative", query.Limit, query.Offset)
	}
	search := parseQuery(query.Text)
	if len(search.All) == 0 {
		return nil, nil
	}
	search.Filter, search.Limit, search.Offset = query.stored(), cmp.Or(query.Limit, defaultLimit), query.Offset
	found, err := s.reader.Search(ctx, search)
	if err != nil {
		return nil, err
	}
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = Hit{hiddenweb.Result(hit.Result), hit.Score, snippet((*hiddenweb.Result)(&hit.Result), search.All)}
	}
	return hits, nil
}
