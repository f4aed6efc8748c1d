package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Step is what came of one page. The loop keeps cookies and tokens out of it.
type Step struct {
	Page     *Page
	Leads    []Lead
	Forms    []Form   // each replaces the form with its ID
	Results  []Result // to keep and deliver; one that is known in this run is left out
	Problems []Problem

	// Only for a DurableSite:
	Queued    []frontier.Link
	Bookmark  []byte   // JSON that replaces the site's, unless it is nil
	Journal   []Entry  // each replaces the entry with its form and key
	Unchanged []string // IDs of stored records that are now known in this run
	Gone      []string // IDs of stored records to deliver as gone, unless known in this run
}

// Page is a page that was explored in search of forms. It replaces any with its URL, but for the
// Depth and Guess, which say how it was first reached.
type Page struct {
	URL    string
	Status int // 0 if there was no answer
	Depth  int

	// Only for a DurableSite:
	Target string   // where it redirected to, or empty; the rest is about that page
	Guess  bool     // no link led to it, so it is not a broken link if it failed
	Links  []string // to other sites too
}

// Read reports whether the site served the page.
func (p *Page) Read() bool { return p.Status >= 200 && p.Status < 300 }

// History is what was committed for a site.
type History struct {
	Run      int             // 0 for the crawl itself, and one more for each refresh
	Visited  []string        // the pages' URLs and targets
	Queue    []frontier.Link // those queued that are not the URL of a page, in order
	Bookmark []byte
	Forms    []Form
	Problems int
}

// Entry is a line of a form's journal: something that its strategy was told, kept so that it can be
// told the same again. A store keeps it as JSON, and need not look inside.
type Entry struct {
	Form string
	Key  string

	Query      formmodel.Query     `json:",omitzero"`
	Page       int                 `json:",omitzero"`
	Answer     *Answer             `json:",omitzero"`
	Value      *matcher.Value      `json:",omitzero"`
	Assignment *matcher.Assignment `json:",omitzero"`
	Text       string              `json:",omitzero"`
	// Missing is an answer that Query once had, and MissingIDs are those of its records that a refresh has not
	// found. Format 2 has them as the answer's records.
	Missing    *probe.Answer `json:",omitzero"`
	MissingIDs []string      `json:",omitzero"`
	// Outcome is how the form stood when a run had done with it.
	Outcome *probe.Report `json:",omitzero"`
	At      time.Time     `json:",omitzero"` // when that was; formats 1 and 2 do not say
	// BareNext is the address of Answer's next page less its tokens, if those kept it from being stored.
	BareNext string `json:",omitzero"`
	// Tree is the queries on which the form's word rests.
	Tree *certificate.Tree `json:",omitzero"`
	// Listed are the records of a page that is being delivered piecemeal, and has no Answer yet.
	Listed []response.Record `json:",omitzero"`
	// Reading names the selectors by which Answer was read, if a recipe states any.
	Reading string `json:",omitzero"`
	Held    *Held  `json:",omitzero"`

	// An incremental run reads few pages, and tells of the other records in these.
	Listing  *Listing      `json:",omitzero"` // a part of Query's answer, as it is taken to be
	Kept     *probe.Answer `json:",omitzero"` // rows as an earlier run read them
	Readings *Readings     `json:",omitzero"`
}

// Rows is the entry's page, whichever run has read it, or nil.
func (e *Entry) Rows() *probe.Answer {
	if e.Answer != nil {
		return &e.Answer.Answer
	}
	return e.Kept
}

// IDs are those of all the records that the entry tells of.
func (e *Entry) IDs() []string {
	ids := slices.Clip(e.MissingIDs)
	if e.Listing != nil {
		ids = append(ids, e.Listing.IDs...)
	}
	if page := cmp.Or(e.Rows(), e.Missing); page != nil {
		for _, record := range page.Records {
			ids = append(ids, record.ID)
		}
	}
	return ids
}

// Listing is some records of an answer, in their order.
type Listing struct {
	IDs   []string
	Total int // of the whole answer
}

// Readings tell, for each of some records, a hash of its row and when it was last read in full.
type Readings struct {
	IDs     []string
	Rows    []uint32
	Minutes []uint32 // since 1970; 0 if it has to be read again
}

// Held is a batch of what a refresh holds back until its site is done.
type Held struct {
	Results []Result `json:",omitzero"` // that the store lacks, or has otherwise
	Unread  []string `json:",omitzero"` // the IDs of those that are new, and whose own pages were not read
	Missing []string `json:",omitzero"` // the IDs of records that did not come
	Gone    []string `json:",omitzero"` // and of those of them that the site no longer has
}
