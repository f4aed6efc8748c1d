package handoff

import "github.com/hiddenweb-go/hiddenweb/internal/recordid"

// Recipe is how a job's recipe wants one page read. The crawl makes one for each page, since the
// default judge reports in it what it has done.
type Recipe struct {
	// The selectors and the key, as in response.Judge.
	Records, Link, Title, Next string
	Key                        []string
	// Columns are those that have a selector.
	Columns []Column

	// IsFollowed says that a default judge has read the page by the selectors and the key. Only the first
	// one does. A caller who has another read the same page is after some other list, by selectors of their own.
	IsFollowed bool
	// Listed has the ID, title and text of each record that the default judge has read.
	Listed []recordid.Row
	// Keyed are the IDs of the records in which it found the key.
	Keyed map[string]bool
}

// Column is a field to pull out of each record, as in response.Filter.
type Column struct{ Name, Selector, Attribute string }

// NoteKeyed adds an ID to Keyed. It does nothing where there is no recipe.
func (r *Recipe) NoteKeyed(id string) {
	if r == nil {
		return
	}
	if r.Keyed == nil {
		r.Keyed = map[string]bool{}
	}
	r.Keyed[id] = true
}
