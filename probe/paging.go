package probe

import (
	"context"
	"iter"
	"maps"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Pages is Submit a page at a time. Leaving the loop stops the paging.
//
// Paging ends at a page with no record that the query has not had, so it ends on sites whose last
// page links to itself, repeats or leads back to the first.
func (s *Session) Pages(ctx context.Context, q formmodel.Query) iter.Seq2[Outcome, error] {
	return func(yield func(Outcome, error) bool) {
		key := query.Key(s.Form(), q)
		if known, ok := s.finished[key]; ok && s.end == nil && ctx.Err() == nil {
			yield(known, nil)
			return
		}
		p := pager{session: s, query: maps.Clone(q), seen: map[uint64]bool{}}
		for name, values := range p.query {
			p.query[name] = slices.Clone(values) // the report keeps it
		}
		for {
			page, err := p.readPage(ctx)
			if err != nil {
				yield(Outcome{}, err)
				return
			}
			if !page.More && (p.summary.Verdict != response.Error || p.summary.Forbidden || p.summary.TooMany) {
				s.finished[key] = p.summary
			}
			if !yield(page, nil) || !page.More || p.failed {
				return
			}
		}
	}
}

// pager is the state of one query's paging.
type pager struct {
	session      *Session
	query        formmodel.Query
	page         int // the last one read
	next, larger *formmodel.Request
	seen         map[uint64]bool // the query's records so far
	summary      Outcome         // without records or costs
	failed       bool            // a later page failed
}

// readPage reads one more page.
func (p *pager) readPage(ctx context.Context) (Outcome, error) {
	before := p.session.requests
	a, err := p.fetch(ctx)
	if err != nil {
		return Outcome{}, err
	}
	out := Outcome{
		Verdict: a.Verdict, Reason: a.Reason, Field: a.Field, Forbidden: a.Forbidden, TooMany: a.TooMany,
		Total: a.Total, Approximate: a.Approximate, Cap: a.Cap,
	}
	p.summary.add(out)
	for _, record := range a.Records {
		if id := query.RecordKey(record); !p.seen[id] {
			p.seen[id] = true
			out.Records = append(out.Records, record)
			if p.session.census.Capture(id) {
				out.New++
			}
		}
	}
	out.More = p.failed || p.next != nil && len(out.Records) > 0 || p.larger != nil
	out.Requests = p.session.requests - before
	p.session.account(out)
	return out, nil
}

// fetch asks for the first page, for the first page at a larger size, or for the next page.
func (p *pager) fetch(ctx context.Context) (Answer, error) {
	switch {
	case p.page == 0:
		a, err := p.session.submit(ctx, p.query)
		if err != nil {
			return a, err
		}
		p.session.begin(p.query)
		p.page, p.next = 1, a.Next
		if p.session.size.worthTrying(a) {
			p.larger = a.Larger
		}
		return a, nil
	case p.larger != nil:
		return p.enlarge(ctx)
	}
	p.page++
	question := Question{Query: p.query, Page: p.page, Request: *p.next}
	a, err := p.session.ask(ctx, question)
	if err == nil && a.Verdict == response.Error && !a.Forbidden && question.Request.Method != http.MethodPost {
		if a.Stale {
			if err := p.session.reload(ctx); err != nil { // for a new session
				return a, err
			}
		}
		a, err = p.session.ask(ctx, question) // every later page hangs on this one
	}
	p.next, p.failed = a.Next, a.Verdict == response.Error || a.Verdict == response.Blocked
	return a, err
}

// enlarge asks for the first page at the largest size. If that brings no more, paging goes on at
// the size it had.
func (p *pager) enlarge(ctx context.Context) (Answer, error) {
	larger := *p.larger
	p.larger = nil
	a, err := p.session.ask(ctx, Question{Query: p.query, Page: 1, Request: larger})
	if err != nil {
		return a, err
	}
	if slices.ContainsFunc(a.Records, func(r response.Record) bool { return !p.seen[query.RecordKey(r)] }) {
		p.session.size.learn(larger, len(p.seen))
		p.next = a.Next
		return a, nil
	}
	p.session.size.failures++
	if p.next == nil {
		return a, nil
	}
	return p.fetch(ctx)
}

// begin ends the counts of the last query, and starts those of q.
func (s *Session) begin(q formmodel.Query) {
	s.queries++
	s.census.EndQuery()
	s.best, s.latest = withGain(s.best, s.latest), Gain{Query: q}
}

func (s *Session) account(page Outcome) {
	s.latest.New += page.New
	s.latest.Requests += page.Requests
	if !page.Approximate {
		s.census.AtLeast = max(s.census.AtLeast, page.Total)
	}
	if !page.More {
		s.census.EndQuery()
	}
	s.curve.add(Point{Requests: s.requests, Records: s.census.Found()})
	if s.target.Progress != nil {
		s.target.Progress(s.Report())
	}
}
