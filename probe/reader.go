package probe

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Every answer is read here, whichever strategy has asked for it. So the ledger, from which completeness is
// judged, holds what the site did and never what a strategy believes.

// reader pages through answers, and is the only one to write the ledger. It keeps what the site has
// shown of how it pages.
type reader struct {
	sender    *sender
	submitter *submitter
	recovery  *recovery
	ledger    *ledger.Ledger
	ways      waysOn

	depth     int // the rows past which the site refuses to page; 0 if none is known
	blankEnds int // answers that were checked to end with a blank page
	shifts    shifts

	queries int
	curve   curve
	best    []Gain
	latest  Gain   // of the query being read, which is not yet in best
	onPage  func() // is told after every page
}

// page is one page of an answer, as the reader has entered it.
type page struct {
	Outcome
	observed *ledger.Observation
	numbers  []space.Number // of those of Records that the site lists, which come first
}

// question is a region to read, and the query that asks for it.
type question struct {
	region  space.Region
	query   formmodel.Query
	key     uint64
	purpose ledger.Purpose
	// needsRecords says that the asker wants the records themselves, so that no page may be spared.
	needsRecords bool
}

// read yields the pages of an answer. Leaving the loop stops the paging.
func (r *reader) read(ctx context.Context, q question) iter.Seq2[page, error] {
	return func(yield func(page, error) bool) {
		q.query = merged(q.query)
		for name, values := range q.query {
			q.query[name] = slices.Clone(values) // the report keeps it
		}
		p := &pager{reader: r, question: q}
		defer p.close()
		for {
			next, err := p.readPage(ctx)
			if !next.More || p.isOver() {
				p.close()
			}
			if !yield(next, err) || err != nil || p.isClosed {
				return
			}
		}
	}
}

// begin ends the counts of the last query, and starts those of q. One that could not be sent is no query.
func (r *reader) begin(q formmodel.Query, sent bool) {
	if sent {
		r.queries++
	}
	r.best, r.latest = withGain(r.best, r.latest), Gain{Query: q}
}

// account adds a page to the figures of the report.
func (r *reader) account(page Outcome) {
	r.latest.New += page.New
	r.latest.Requests += page.Requests
	r.curve.add(Point{Requests: r.sender.requests, Records: r.ledger.Found()})
	r.onPage()
}

// enterImpossible enters a query that the form cannot send as one that the site refuses.
func (r *reader) enterImpossible(q question, why error) *ledger.Observation {
	o := r.ledger.Open(q.key, q.region, q.purpose)
	o.End, o.Detail = ledger.Refused, why.Error()
	r.ledger.Close(o)
	return o
}
