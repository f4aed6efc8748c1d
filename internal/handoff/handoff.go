// Package handoff holds what passes between a crawl and the default judge, beyond what the public
// types of package response show.
//
// A caller's judge may stand between the two, so these values travel on the public types themselves,
// as their private parts: a [Guide] on the exchange, [Notes] on the judgement, and a [Memory] in the
// form's memory. A judge that hands on its exchange and returns the judgement keeps them all.
package handoff

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
)

// Guide is what a crawl tells the default judge about one page.
type Guide struct {
	// Recipe is how the job's recipe wants the page read, or nil.
	Recipe *Recipe
	// Explain, if not nil, is told what the judge weighed.
	Explain func(Finding)
	// LeftOut, if not nil, is told when a limit keeps a part of a record out. The note is a sentence for
	// a person, and is the same each time that limit is met.
	LeftOut func(note string)
}

// Finding is one thing that was weighed in reading a page. Its words are for a person, and may change.
type Finding struct {
	Subject   string   `json:"subject"` // "records", "count", "verdict", "next" or "button"
	Candidate string   `json:"candidate"`
	Score     float64  `json:"score"` // against the subject's other candidates
	Chosen    bool     `json:"chosen"`
	Signals   []string `json:"signals"` // that held for it
}

// Notes are what a crawl needs to know of an answer, beyond its judgement. A journal stores them.
type Notes struct {
	// Combined is the matches of all the lists of an answer that has several, each under a heading
	// or a count of its own. It is 0 for an answer with one list.
	Combined int `json:",omitempty"`
	// Added are the IDs of the records that a caller's judge has added to the page's rows. They are delivered, but
	// the site does not count them, so they must never stand in for a row that is missing.
	Added []string `json:",omitempty"`
	// Offers are the page's links that lead back to the search, and that show no sign of acting. A crawl
	// tries each kind that nothing explains, since it may be a pager or a tab with further records.
	Offers []Offer `json:",omitempty"`
	// Look is a hash that is the same for pages without records that say the same thing, whatever was asked.
	Look uint64 `json:",omitempty"`
	// Withheld tells a person of a choice on the way to the answer that may have left records out, and that
	// no query can change. The search is then neither proven nor estimated.
	Withheld string `json:",omitempty"`

	// Open, if not nil, gives the request for the page of a record that has no URL but a link that posts
	// back, or nil. The request holds the page's state, so it is not stored.
	Open func(id string) *formmodel.Request `json:"-"`
}

// IsAdded reports whether a record is one of Added.
func (n *Notes) IsAdded(id string) bool { return slices.Contains(n.Added, id) }

// Offer is a link on an answer.
type Offer struct {
	Label string
	URL   string // empty if it cannot be followed, as a tab that only a script opens
	// Shows says that its words or its place speak for its only showing records. A crawl follows no other
	// link for the first time, unless what it changes does.
	Shows    bool `json:",omitempty"`
	IsBeside bool `json:",omitempty"` // little stands between it and the records
	InRecord bool `json:",omitempty"` // it stands in one record and counts further ones, as "See all 3 editions" does
}

// Memory is the part of a form's memory that a crawl shares with the judge.
type Memory struct {
	// Site is what the form has in common with the site's other forms. The crawl sets it, and it may be nil.
	Site *Site
	// RowSelector is a CSS selector that picked the records of one of the form's answers, and nothing else on
	// that page. The judge sets it if it finds one, and the crawl writes it into the form's recipe.
	RowSelector string
	// Keys are the IDs that a recipe's key has given to the form's records.
	Keys recordid.Keys
}

// Register is the site's, or empty.
func (m *Memory) Register() string {
	if m.Site == nil {
		return ""
	}
	return m.Site.Register
}

// Site is what the forms of one site share, since their answers mostly have one template.
type Site struct {
	// Register names the register whose forms these are, where one recipe serves many. The IDs that come
	// from a key or from content then differ from those of any other register, even one on the same host.
	Register string
	// Levels are the places in the template where records have stood, by a hash of their path.
	Levels map[uint64]int
}
