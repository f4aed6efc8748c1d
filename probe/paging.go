package probe

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// This file reads one answer page by page, and enters each page in the ledger. What is done about a page that
// fails is in recovery.go, about records that move between pages in shifts.go, and about a pager that the judge
// does not know in wayson.go.

// pagesKept is how many of the latest pages can be asked for again, when records have moved up to them.
const pagesKept = 4

// pager is the state of one answer's paging.
type pager struct {
	*reader
	question
	observed *ledger.Observation // nil until the first page has come
	isClosed bool

	page     int                // the number of the last page that was read
	search   formmodel.Request  // the request that submitted the form
	next     *formmodel.Request // for the next page; nil if there is none
	larger   *formmodel.Request // for the first page at a larger size, while that is yet to be tried
	second   *formmodel.Request // the request that led on from the first page
	enlarged bool               // the pages are of the larger size
	behind   []Question         // the questions for the latest pages, oldest first
	trial    wayTrial

	listed        ledger.Set        // the answer's records so far
	slipped       []response.Record // records that turned up on earlier pages, and are yet to be entered
	added         packed.Map[bool]  // the records that the judge has added to its rows
	pass          pass
	size, lastLen int // the rows of the first page, and of the latest
}

func (p *pager) close() {
	if p.observed != nil && !p.isClosed {
		p.isClosed = true
		p.ledger.Close(p.observed)
	}
}

func (p *pager) isOver() bool { return p.observed == nil || p.observed.End != ledger.Unfinished }

func (p *pager) hasMetTotal() bool {
	o := p.observed
	return o.Exact && len(o.Records)+o.Skipped >= o.Total
}

// recordKey is a record's ID in less memory.
func recordKey(r response.Record) uint64 {
	if r.ID == "" {
		return space.Hash(response.Identify(r))
	}
	return space.Hash(r.ID)
}

// hasListed reports whether the answer has had a record.
func (p *pager) hasListed(r response.Record) bool {
	number, isKnown := p.ledger.Lookup(recordKey(r))
	return isKnown && p.listed.Has(number)
}

// readPage reads one more page.
func (p *pager) readPage(ctx context.Context) (page, error) {
	before := p.sender.requests
	a, err := p.fetch(ctx)
	if err == nil {
		err = p.stepBack(ctx, a)
	}
	if err != nil {
		return page{}, err
	}
	out := page{observed: p.observed, Outcome: Outcome{
		Verdict: a.Verdict, Reason: a.Reason, Field: a.Field, Forbidden: a.Forbidden, TooMany: a.TooMany,
		Total: a.Total, Approximate: a.Approximate, Cap: a.Cap,
	}}
	advanced := p.take(a, &out)
	p.passOnAdded(a, &out)
	p.note(a, advanced)
	if p.page == 1 {
		source.AddOfferedQualifiers(p.sender.site.Space, private.Of(&a).Offers)
	}
	p.findWayOn(a, advanced)
	p.decide(a, advanced, out.New)

	o := p.observed
	if o.End == ledger.Capped {
		out.Cap = max(out.Cap, o.Rows)
	}
	brokeOff := o.Pages > 1 && o.End >= ledger.Failed
	out.More, out.Gap, out.Requests = o.End == ledger.Unfinished || brokeOff, gapOf(o), p.sender.requests-before
	p.account(out.Outcome)
	return out, nil
}

// take enters a page's records, and reports whether it has brought the paging forward.
func (p *pager) take(a Answer, out *page) (advanced bool) {
	numbers := make([]space.Number, len(a.Records))
	for i, record := range a.Records {
		numbers[i] = p.list(record, out)
	}
	for _, record := range p.slipped {
		p.list(record, out)
	}
	p.slipped = nil
	advanced = p.pass.add(numbers, max(a.Rows, len(a.Records)))
	p.observed.Rows, p.observed.Skipped, p.observed.Repeated = max(p.observed.Rows, p.pass.rows), p.pass.leftOut, 0
	return advanced
}

// list enters a record, unless the answer has had it.
func (p *pager) list(record response.Record, out *page) space.Number {
	number := p.ledger.Number(recordKey(record))
	if p.listed.Add([]space.Number{number}) > 0 {
		out.Records, out.numbers = append(out.Records, record), append(out.numbers, number)
		if p.ledger.List(p.observed, number) {
			out.New++
		}
	}
	return number
}

// passOnAdded puts the records that a judge has added after the page's rows in the outcome, unless the answer has had them.
func (p *pager) passOnAdded(a Answer, out *page) {
	for _, record := range a.added {
		if key := recordKey(record); !p.added.Get(key) {
			p.added.Set(key, true)
			out.Records = append(out.Records, record)
		}
	}
}

// note enters what a page says, apart from its records.
func (p *pager) note(a Answer, advanced bool) {
	o, rows := p.observed, max(a.Rows, len(a.Records))
	o.Pages, o.StatedCap, o.Unread = p.page, max(o.StatedCap, a.Cap), max(o.Unread, a.Unread)
	p.pass.combined = max(p.pass.combined, private.Of(&a).Combined)
	if a.Total > 0 {
		o.Total, o.Exact = a.Total, !a.Approximate
	}
	if p.page == 1 && (advanced || p.size == 0) {
		p.size, o.Fingerprint = rows, fingerprintOf(a)
	} else if advanced {
		o.Uneven = o.Uneven || p.lastLen != p.size
	}
	if advanced {
		p.lastLen = rows
	}
	if o.End == ledger.Unfinished {
		o.End = p.failureOf(a)
		o.Silent = p.page == 1 && o.Rows == 0 && a.Cause == response.Unrecognised
	}
	if o.Rows == 0 || o.End != ledger.Unfinished {
		o.Detail, o.Look = cmp.Or(o.Detail, a.Reason), private.Of(&a).Look
		o.Blamed = cmp.Or(a.Field, source.Blamed(p.submitter.form, a.Reason))
	}
}

// failureOf is how a page ends its answer by failing, or Unfinished if it has not failed.
func (p *pager) failureOf(a Answer) ledger.End {
	switch {
	case a.Forbidden:
		return ledger.Forbidden
	case a.Verdict == response.Blocked:
		return ledger.Blocked
	case a.TooMany:
		return ledger.TooMany
	case a.Verdict != response.Error:
		return ledger.Unfinished
	case isDown(a), p.page > 1, a.Stale, a.Cause == response.TooLarge:
		return ledger.Failed
	}
	return ledger.Refused
}

// fingerprintOf is the same for two pages with the same total, and the same records in the same order.
func fingerprintOf(a Answer) uint64 {
	sum := space.Hash(strconv.Itoa(a.Total))
	for _, record := range a.Records {
		sum = sum*31 + recordKey(record)
	}
	return sum
}

// decide ends the observation, unless there is more to read.
func (p *pager) decide(a Answer, advanced bool, fresh int) {
	o := p.observed
	goesOn := p.next != nil && advanced
	// A first page with nothing new may begin an answer that another query has had. Its other pages are then spared.
	mayBeKnown := p.page == 1 && fresh == 0 && !p.needsRecords
	switch {
	case o.End != ledger.Unfinished:
	case goesOn && p.depth > 0 && p.pass.rows >= p.depth:
		o.End, o.Detail = ledger.Capped, "it shows no page past that many"
	case goesOn && mayBeKnown && p.ledger.FinishAsTwin(o):
	case goesOn, p.larger != nil, p.trial.isDue(), p.startsAgain():
	default:
		o.End = p.endOf(a, advanced)
	}
}

// endOf tells how an answer with no further page has ended.
func (p *pager) endOf(a Answer, advanced bool) ledger.End {
	const nearOneIn = 30 // a site may drop a few duplicates after it has cut an answer
	o := p.observed
	if p.pass.combined > o.Total {
		o.Unread = max(o.Unread, p.pass.combined-o.Rows)
	}
	isNearCap := o.StatedCap > 0 && o.Rows >= o.StatedCap-o.StatedCap/nearOneIn
	// If a full first page comes again in place of the second, the site has not understood the request for that.
	wasFirstPageFull := p.size >= p.ways.FullPage && p.size > 1
	isRepeat := !advanced && len(a.Records) > 0
	repeatsFirstPage := p.page == 2 && isRepeat && wasFirstPageFull
	switch {
	case o.Exact && o.Rows >= o.Total && o.Rows != o.StatedCap: // it has all that it counts
	case isNearCap && (o.Rows == o.StatedCap || o.IsShort()):
		return ledger.Capped
	case a.Stuck, repeatsFirstPage && (o.IsShort() || !p.ways.HasLedOn):
		return ledger.Stuck
	}
	return ledger.LastPage
}

// gapOf is why an answer that has ended was not read whole, as far as it shows that by itself.
func gapOf(o *ledger.Observation) Cause {
	switch {
	case o.End != ledger.LastPage:
		return endCauses[o.End]
	case o.IsShort() || o.Unread > 0 || len(o.Records) < o.Expected():
		return GapCount
	case o.Silent:
		return GapFailed
	}
	return ""
}

var endCauses = map[ledger.End]Cause{
	ledger.Capped: GapCapped, ledger.TooMany: GapCapped, ledger.Stuck: GapPager, ledger.Failed: GapFailed,
	ledger.Refused: GapRefused, ledger.Forbidden: GapForbidden, ledger.Blocked: GapBlocked,
}

// fetch asks for the first page, for the first page at a larger size, or for the next page.
func (p *pager) fetch(ctx context.Context) (Answer, error) {
	switch {
	case p.page == 0:
		return p.fetchFirst(ctx)
	case p.larger != nil:
		return p.enlarge(ctx)
	case p.trial.isDue():
		return p.tryWaysOn(ctx)
	}
	p.page++
	question := p.laterPage(p.page, *p.next)
	p.behind = append(p.behind[max(0, len(p.behind)-pagesKept):], question)
	a, err := p.sender.ask(ctx, question)
	if err == nil && p.isLost(question, a) {
		a, err = p.regain(ctx, question, a)
	}
	return a, err
}

// laterPage is the question for a page after the first.
func (p *pager) laterPage(number int, request formmodel.Request) Question {
	question := Question{Query: p.query, Page: number, Request: request}
	private.Of(&question).ByTrial = p.observed.PagedBy != ""
	return question
}

func (p *pager) fetchFirst(ctx context.Context) (Answer, error) {
	a, err := p.recovery.firstPage(ctx, p.query, p.purpose)
	if err != nil {
		return a, err
	}
	if p.observed == nil {
		p.begin(p.query, !a.Forbidden)
		p.observed = p.ledger.Open(p.key, p.region, p.purpose)
	}
	p.search, _ = p.submitter.request(p.query) // it has just been sent
	p.page, p.behind = 1, []Question{p.sender.lastAsked}
	if p.submitter.size.worthTrying(a) {
		p.larger = a.Larger
	}
	return a, nil
}

// enlarge asks for the first page at the largest size. If that brings no more, paging goes on at
// the size it had.
func (p *pager) enlarge(ctx context.Context) (Answer, error) {
	question := Question{Query: p.query, Page: 1, Request: *p.larger}
	p.larger = nil
	a, err := p.sender.ask(ctx, question)
	if err != nil {
		return a, err
	}
	bringsMore := slices.ContainsFunc(a.Records, func(r response.Record) bool { return !p.hasListed(r) })
	if bringsMore || p.enlarged && len(a.Records) > 0 {
		p.submitter.size.learn(question.Request, p.size)
		p.enlarged, p.behind, p.trial = true, []Question{question}, wayTrial{}
		p.pass = pass{number: p.pass.number, earlier: p.pass.earlier}
		return a, nil
	}
	p.submitter.size.failures++
	if paging.IsExport(question.Request) { // that it fails, or is forbidden, says nothing of the search
		a = Answer{Judgement: response.Judgement{Verdict: response.Empty}}
	}
	if p.next == nil && !p.trial.isDue() {
		return a, nil
	}
	return p.fetch(ctx)
}
