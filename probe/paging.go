package probe

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	maxPasses = 3 // over an answer whose records shift while it is read
	pagesKept = 4 // that can be stepped back to
	maxInVain = 2 // steps back that find nothing, before a site's totals are taken to drift
	minPinned = 3 // pages, from which a record that they all have is taken to be pinned there
)

// Pages is Submit a page at a time. Leaving the loop stops the paging.
//
// Paging ends at a page with no record that the query has not had, so it ends on sites whose last
// page links to itself, repeats or leads back to the first.
func (s *Session) Pages(ctx context.Context, q formmodel.Query) iter.Seq2[Outcome, error] {
	return s.pages(ctx, planner.Needed, q)
}

func (s *Session) pages(ctx context.Context, purpose planner.Purpose, q formmodel.Query) iter.Seq2[Outcome, error] {
	return func(yield func(Outcome, error) bool) {
		if err := ctx.Err(); err != nil { // even for a query that needs no request
			yield(Outcome{}, s.stop(err))
			return
		}
		key := query.Key(s.Form(), q)
		if known, ok := s.finished[key]; ok && s.end == nil {
			e := s.ledger.byKey[key]
			e.purpose = max(e.purpose, purpose)
			yield(known, nil)
			return
		}
		p := pager{session: s, query: maps.Clone(q), key: key, purpose: purpose, pass: 1}
		for name, values := range p.query {
			p.query[name] = slices.Clone(values) // the report keeps it
		}
		for {
			page, err := p.readPage(ctx)
			if err != nil {
				yield(Outcome{}, err)
				return
			}
			if e := p.entry; !page.More && (e.end == "" || e.end == GapCapped || e.end == GapForbidden || e.end == GapPager) {
				s.finished[key] = p.summary
			}
			if !yield(page, nil) || !page.More || p.entry.end != "" {
				return
			}
		}
	}
}

// pager is the state of one query's paging.
type pager struct {
	session *Session
	query   formmodel.Query
	key     uint64
	purpose planner.Purpose
	entry   *entry  // nil until the first page has come
	summary Outcome // without records or costs

	page         int // the last one read
	next, larger *formmodel.Request
	second       *formmodel.Request // that led from the first page
	enlarged     bool
	behind       []Question // for the latest pages, oldest first

	seen          packed.Map[sighting] // the query's records so far
	pass          int
	readAtPass    int  // the entry's count when this pass began
	size, lastLen int  // the rows of the first page, and of the latest
	shifted       bool // the total has changed from one page to the next
}

// sighting is the latest pass that had a record, and how many of its pages did.
type sighting struct{ pass, pages uint8 }

// readPage reads one more page.
func (p *pager) readPage(ctx context.Context) (Outcome, error) {
	s := p.session
	before := s.requests
	a, err := p.fetch(ctx)
	if err != nil {
		return Outcome{}, err
	}
	rows := max(a.Rows, len(a.Records))
	leftOut := rows - len(a.Records)
	if err := p.stepBack(ctx, &a); err != nil {
		return Outcome{}, err
	}
	out := Outcome{
		Verdict: a.Verdict, Reason: a.Reason, Field: a.Field, Forbidden: a.Forbidden, TooMany: a.TooMany,
		Total: a.Total, Approximate: a.Approximate, Cap: a.Cap,
	}
	advanced := p.take(a.Records, &out) || len(a.Records) == 0 && leftOut > 0
	if advanced && p.pass == 1 && p.larger == nil {
		p.entry.read += leftOut
		p.entry.leftOut += leftOut
	}
	p.note(a, rows, advanced)
	switch e := p.entry; {
	case e.end != "":
		out.More = e.page > 1 && e.end != GapCapped && e.end != GapPager
	case p.next != nil && advanced && s.depth > 0 && e.read >= s.depth:
		e.end, e.detail = GapCapped, "it shows no page past that many"
	case p.next != nil && advanced, p.larger != nil, p.startsAgain(advanced):
		out.More = true
	default:
		p.finish(a, advanced)
	}
	e := p.entry
	if e.left = out.More && e.end == ""; e.end == GapCapped && e.read > 0 {
		out.Cap = max(out.Cap, e.read)
	}
	if out.Gap = e.end; e.isWhole() && (e.isShort() || e.unread > 0) {
		out.Gap = GapCount
	} else if e.isWhole() && e.unrecognised {
		out.Gap = GapFailed
	}
	brief := out
	brief.Records, brief.New = nil, 0
	p.summary.add(brief)
	out.Requests = s.requests - before
	s.account(out)
	return out, nil
}

// take adds the records that the query has not had to out, and reports whether any is new to this pass.
func (p *pager) take(records []response.Record, out *Outcome) (advanced bool) {
	for _, record := range records {
		id := query.RecordKey(record)
		last, had := p.seen.Lookup(id)
		if int(last.pass) != p.pass {
			advanced, last = true, sighting{pass: uint8(p.pass)}
		}
		if p.page > 1 || last.pages == 0 {
			last.pages = min(last.pages+1, minPinned)
		}
		p.seen.Set(id, last)
		if had {
			if p.page > 1 && p.pass == 1 {
				p.entry.repeats++
			}
			continue
		}
		out.Records = append(out.Records, record)
		p.entry.read++
		if p.session.census.Capture(id) {
			out.New++
		} else {
			p.entry.known++
		}
	}
	return advanced
}

// note enters a page in the ledger.
func (p *pager) note(a Answer, rows int, advanced bool) {
	e := p.entry
	e.page, e.combined, e.unread = p.page, max(e.combined, a.Combined), max(e.unread, a.Unread)
	if a.Total > 0 {
		e.stated, e.exact = a.Total, !a.Approximate
	}
	if p.page == 1 {
		p.size = rows
	} else if advanced {
		e.uneven = e.uneven || p.lastLen != p.size
	}
	if advanced {
		p.lastLen = rows
	}
	if e.end != "" {
		return
	}
	switch {
	case a.Forbidden:
		e.end = GapForbidden
	case a.Verdict == response.Blocked:
		e.end = GapBlocked
	case a.TooMany:
		e.end = GapCapped
	case isDown(a) || a.Verdict == response.Error && (p.page > 1 || a.Stale || a.Cause == response.TooLarge):
		e.end = GapFailed
	case a.Verdict == response.Error:
		e.end = GapRefused
	default:
		e.unrecognised = p.page == 1 && e.read == 0 && a.Cause == response.Unrecognised
	}
	e.detail = ""
	if e.end != "" || e.unrecognised {
		e.detail = a.Reason
	}
}

// finish settles how an answer with no further page has ended.
func (p *pager) finish(a Answer, advanced bool) {
	e, limit := p.entry, max(a.Cap, p.summary.Cap)
	repeatsFirst := p.page == 2 && !advanced && len(a.Records) > 0 && (e.isShort() || planner.IsUsualLimit(p.size))
	switch {
	case e.exact && e.read >= e.stated && e.read != limit:
	case limit > 0 && e.read >= limit-limit/nearOneIn && (e.read == limit || e.isShort()):
		e.end = GapCapped
	case a.Stuck, repeatsFirst:
		e.end = GapPager
	}
}

// startsAgain begins another pass over an answer whose records have moved between its pages, so that
// some may have slipped by. It reports whether it did.
func (p *pager) startsAgain(advanced bool) bool {
	e, pinned := p.entry, p.session.pinned
	if p.purpose == planner.Sample || p.page < 2 || p.pass == maxPasses || e.stated > 0 && !e.isShort() {
		return false
	}
	twice, inVain := 0, e.read == p.readAtPass
	for id, s := range p.seen.All() {
		switch {
		case s.pages < 2 || int(s.pass) != p.pass || pinned[id]:
		case s.pages == minPinned, inVain && p.page == 2:
			pinned[id] = true
		default:
			twice++
		}
	}
	// A last page that comes twice is no shift.
	if inVain || !p.shifted && (twice == 0 || twice == p.lastLen && !advanced) {
		return false
	}
	p.page, p.pass, p.readAtPass, p.shifted, p.behind = 0, p.pass+1, e.read, false, nil
	return true
}

// stepBack reads earlier pages again if the total has fallen: when records go, those behind them move
// up to pages that have been read.
func (p *pager) stepBack(ctx context.Context, a *Answer) error {
	s, e := p.session, p.entry
	if p.page < 2 || a.Total == 0 || a.Approximate || !e.exact || a.Total == e.stated || a.Total <= e.read+len(a.Records) && a.Total > e.stated {
		return nil
	}
	p.shifted = p.shifted || s.inVain < maxInVain
	earlier := p.behind[:len(p.behind)-1]
	for gone := e.stated - a.Total; gone > 0 && len(earlier) > 0 && s.inVain < maxInVain; gone -= p.size {
		again, err := s.ask(ctx, earlier[len(earlier)-1])
		if err != nil {
			return err
		}
		slipped := slices.DeleteFunc(slices.Clone(again.Records), func(r response.Record) bool { return p.seen.Get(query.RecordKey(r)).pass > 0 })
		if a.Records, earlier = append(slipped, a.Records...), earlier[:len(earlier)-1]; len(slipped) == 0 {
			s.inVain++
			break
		}
		s.inVain = -maxInVain
	}
	return nil
}

// fetch asks for the first page, for the first page at a larger size, or for the next page.
func (p *pager) fetch(ctx context.Context) (Answer, error) {
	s := p.session
	switch {
	case p.page == 0:
		a, err := s.firstPage(ctx, p.query, p.purpose)
		if err != nil {
			return a, err
		}
		if p.entry == nil {
			s.begin(p.query, !a.Forbidden)
			p.entry = s.ledger.open(p.key, p.query, p.purpose, s.census.Found())
		}
		p.page, p.next, p.second, p.behind = 1, a.Next, a.Next, []Question{s.lastAsked}
		if s.size.worthTrying(a) {
			p.larger = a.Larger
		}
		return a, nil
	case p.larger != nil:
		return p.enlarge(ctx)
	}
	p.page++
	question := Question{Query: p.query, Page: p.page, Request: *p.next}
	p.behind = append(p.behind[max(0, len(p.behind)-pagesKept):], question)
	a, err := s.ask(ctx, question)
	if err == nil && p.isLost(question, a) {
		a, err = p.regain(ctx, question, a)
	}
	p.next = a.Next
	return a, err
}

// enlarge asks for the first page at the largest size. If that brings no more, paging goes on at
// the size it had.
func (p *pager) enlarge(ctx context.Context) (Answer, error) {
	question := Question{Query: p.query, Page: 1, Request: *p.larger}
	p.larger = nil
	a, err := p.session.ask(ctx, question)
	if err != nil {
		return a, err
	}
	if slices.ContainsFunc(a.Records, func(r response.Record) bool { return p.seen.Get(query.RecordKey(r)).pass == 0 }) || p.enlarged && len(a.Records) > 0 {
		p.session.size.learn(question.Request, p.seen.Len())
		p.next, p.second, p.enlarged, p.behind = a.Next, a.Next, true, []Question{question}
		return a, nil
	}
	p.session.size.failures++
	if p.next == nil {
		return a, nil
	}
	return p.fetch(ctx)
}

// begin ends the counts of the last query, and starts those of q. One that could not be sent is no query.
func (s *Session) begin(q formmodel.Query, sent bool) {
	if sent {
		s.queries++
	}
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
