package incremental

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// page is one page of an answer, as it has come in this run.
type page struct {
	rows  []number
	total int // if the site states it exactly
	next  *formmodel.Request
	// hasLarger says that the page offers more rows at once, and isPlain that each of its rows is one record.
	hasLarger, isPlain bool
}

// answer is one query's pages. It gets them in turn from the session, which keeps tokens fresh and asks again for
// what fails, and out of turn by a [jumper].
type answer struct {
	walk  *walk
	query formmodel.Query
	pages map[int]page

	pull   func() (probe.Outcome, error, bool)
	stop   func()
	last   probe.Outcome // of the latest page in turn
	inTurn []number      // the different records of those pages
	turned int           // the number of the latest
}

// ask reads the first page of a query. The caller must close the answer.
func (w *walk) ask(ctx context.Context, query formmodel.Query) (*answer, error) {
	a := &answer{walk: w, query: query, pages: map[int]page{}}
	a.pull, a.stop = iter.Pull2(w.session.Pages(ctx, query))
	w.open = a
	return a, a.turn()
}

func (a *answer) close() {
	a.stop()
	a.walk.open = nil
}

// turn reads the next page.
func (a *answer) turn() error {
	outcome, err, ok := a.pull()
	switch {
	case errors.Is(err, probe.ErrImpossible):
		return unexplained("the form no longer takes its queries")
	case err != nil:
		return err
	case !ok:
		a.last.More = false
		return nil
	}
	a.last = outcome
	for _, record := range outcome.Records {
		n, _ := a.walk.records.find(record.ID)
		a.inTurn = append(a.inTurn, n)
	}
	return nil
}

// note takes in a page that has come for the answer's query. A first page begins it anew, as at a larger size.
func (a *answer) note(number int, p page, isInTurn bool) {
	if number == 1 {
		clear(a.pages)
	}
	if a.pages[number] = p; isInTurn {
		a.turned = number
	}
}

// hasFailed reports whether the site gave no answer to judge by.
func (a *answer) hasFailed() bool {
	return slices.Contains([]probe.Cause{probe.GapFailed, probe.GapOutage, probe.GapBlocked, probe.GapForbidden}, a.last.Gap)
}

func (a *answer) hasEnded() bool { return !a.last.More || a.last.Gap != "" }

// total is what the first page states, or 0.
func (a *answer) total() int { return a.pages[1].total }

// toTheEnd reads the remaining pages in turn.
func (a *answer) toTheEnd() error {
	for !a.hasEnded() {
		if err := a.turn(); err != nil {
			return err
		}
	}
	return nil
}

// jump asks for a page out of turn.
func (a *answer) jump(ctx context.Context, j *jumper, number int) (probe.Answer, error) {
	a.walk.jumps++
	return a.walk.send(ctx, probe.Question{Query: a.query, Page: number, Request: j.request(number), Tactic: "compare the counts"}, false)
}

// excerpt returns the pages so far. It reports false if they cannot be pages of one even list: they have
// other sizes or totals, or share a record. rows is 0 if the end is not known.
func (a *answer) excerpt() (e excerpt, ok bool) {
	e = excerpt{pages: map[int][]number{}, size: len(a.pages[1].rows), rows: a.total()}
	var seen set
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(a.pages))) { // the last page tells where the answer ends
		p := a.pages[at]
		end := (at-1)*e.size + len(p.rows)
		isLast := len(p.rows) < e.size || a.endsAt(at)
		if isLast && e.rows == 0 {
			e.rows = end
		}
		switch {
		case !p.isPlain, len(p.rows) > e.size:
			return e, false
		case p.total > 0 && p.total != a.total(): // the site has changed between two pages
			return e, false
		case isLast && end != e.rows, e.rows > 0 && end > e.rows:
			return e, false
		case slices.ContainsFunc(p.rows, func(n number) bool { return !seen.add(n) }): // it repeats a record
			return e, false
		}
		e.pages[at] = p.rows
	}
	return e, e.size > 0
}

// endsAt reports whether a page is known to have no next.
func (a *answer) endsAt(page int) bool {
	if page <= a.turned { // the session may know a way on that the judge does not
		return page == a.turned && a.hasEnded()
	}
	return a.pages[page].next == nil
}

func pageOf(a probe.Answer, rows []number) page {
	p := page{rows: rows, next: a.Next, hasLarger: a.Larger != nil, isPlain: a.Rows <= len(rows) && private.Of(&a).Combined == 0}
	if !a.Approximate && a.Verdict == response.Results {
		p.total = a.Total
	}
	return p
}
