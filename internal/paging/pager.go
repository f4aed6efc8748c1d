// Package paging knows how the answer to a search is divided into pages, and what else an answer's
// page offers that leads to more of its records. It builds requests, and sends none.
//
// [Read] finds the controls on a page, and [Pager.Candidates] says which of them leads on:
//
//	for _, c := range paging.Read(page, answer).Candidates() {
//		if c.Request != nil {
//			return c.Request // the next page
//		}
//	}
//
// Each control goes through the same steps, and each step has its own part:
//
//   - [controlList] collects the links and buttons, and reads the rows of page numbers (controls.go, numbers.go).
//   - [nextFinder] weighs which of them leads to the next page (next.go, menu.go).
//   - [requestBuilder] works out what using one would send (styles.go, submit.go).
//   - [gate] lets that request through only if it belongs to the [search] and does not act (gate.go, belong.go, tasks.go).
//
// The same gate guards the larger page sizes on offer (size.go), an answer's other links and tabs (offers.go,
// tabs.go), its export (export.go) and its frame (frame.go). Apart from these stand the counts that a page
// states (count.go, figures.go), and the ways on of answers that are not pages (json.go, header.go, learned.go).
package paging

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// Answer is what is known of the search that a page answers. All but InRecord may be left out.
type Answer struct {
	Form    *formmodel.Form
	Query   formmodel.Query
	Request formmodel.Request // the request that brought the page
	Page    int               // the page's number, from 1

	First, Last *outline.Node            // the first and last elements of the page's records
	RecordLink  *outline.Node            // the main link of one record
	InRecord    func(*outline.Node) bool // whether an element is part of a record
}

// Pager answers questions about one page's paging controls. It is not safe for concurrent use.
type Pager struct {
	gate     *gate
	controls controlList
}

// Read collects a page's controls.
func Read(p *outline.Page, answer Answer) *Pager {
	g := newGate(p, answer)
	return &Pager{gate: g, controls: readControls(g)}
}

// Candidate is a control that may lead to the next page.
type Candidate struct {
	Label   string
	Score   float64
	Signals []string           // the signals that hold for it, and then its style or why it is refused
	Request *formmodel.Request // nil if it cannot be used, or scores too little
	// Scripted says that it plainly leads on, but that only a browser could use it.
	Scripted bool
	// Fault says why a control that the caller has named cannot be used. It is empty for one that is
	// merely dead, as on a last page.
	Fault string
	// IsBare says that what the caller has named is no link or button at all.
	IsBare bool
}

// Candidates returns the controls that show any sign of leading to the next page, best first.
func (p *Pager) Candidates() []Candidate { return p.next().candidates() }

// LeadsOnBeside reports whether a control next to the records leads to a further page of the search.
func (p *Pager) LeadsOnBeside() bool { return p.next().leadsOnBesideRecords() }

// Named returns the control that the caller has picked, or the one inside or around the element that they
// picked. It is not weighed, but it is refused as any other is if it could act.
func (p *Pager) Named(picked *outline.Node) Candidate { return namedCandidate(p.gate, picked) }

// LastPage returns the highest number in the row of page numbers that leads on, or 0.
func (p *Pager) LastPage() int { return p.controls.lastPage() }

// Total returns the count of things, by any name, that follows the page numbers, as 1000 does in
// "1 2 3 … 40 1000 terms". It is 0 if there is none.
func (p *Pager) Total() int { return p.controls.totalAfterNumbers() }

// Larger returns the request for this answer at the largest page size on offer, or nil if none is over
// the number of records shown. total is how many records the answer has, or 0 if that is not known.
func (p *Pager) Larger(shown, total int) *formmodel.Request {
	return sizeFinder{gate: p.gate, controls: &p.controls, shown: shown}.larger(total)
}

// Unexplained returns the buttons after the records that may load more of them. The page must have records.
func (p *Pager) Unexplained() []Button { return unexplainedButtons(p.next()) }

func (p *Pager) next() nextFinder { return nextFinder{gate: p.gate, controls: &p.controls} }
