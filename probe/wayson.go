package probe

import (
	"context"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A page's "way on" is the request that leads to the next page. The judge finds it by words and markup, such as
// a link that says "Next". Where it finds none, or its link only repeats the page, the page's other links are
// tried. One that brings nothing but further records is the pager from then on, whatever language it is in.

// waysOn is the choice of the kind of link that leads to the next page.
type waysOn habit.WaysOn

// wayTrial is the links of a page that are yet to be tried as its way on.
type wayTrial struct {
	offers     []source.Offer
	firstPage  []source.Offer // which are tried if the judge's way only repeats that page
	last       Answer         // the page that has them
	afterJudge bool           // they are tried because the judge's link has repeated the first page
}

func (t *wayTrial) isDue() bool { return len(t.offers) > 0 }

func get(url string) *formmodel.Request { return &formmodel.Request{Method: http.MethodGet, URL: url} }

// findWayOn enters a page's links in the ledger, and settles which request leads to the next page.
func (p *pager) findWayOn(a Answer, advanced bool) {
	w, rows := &p.ways, max(a.Rows, len(a.Records))
	agreesWithTrials := w.Choice.Confirmed() && a.Next != nil && p.isConfirmedKind(a)
	if w.JudgeRepeats || agreesWithTrials {
		a.Next = nil
	}
	offers := p.offersOf(a)
	for _, offer := range offers {
		p.enter(offer)
	}
	w.HasLedOn = w.HasLedOn || advanced && p.page > 1
	w.FullPage = max(w.FullPage, rows)
	p.next = a.Next
	if kind, _ := w.Choice.Current(); w.Choice.Confirmed() {
		p.followConfirmed(kind, offers, rows)
	}
	if p.page == 1 && advanced {
		p.second = p.next
	}

	leadOn := slices.DeleteFunc(offers, func(offer source.Offer) bool {
		isJudges := a.Next != nil && offer.URL == a.Next.URL
		mayTurnPage := offer.Counts || offer.HasCursor // it has the next page's number or offset, or an opaque place
		return !mayTurnPage || w.Refuted[offer.Kind] || isJudges
	})
	isFullPage := rows >= w.FullPage && rows > 1 // a shorter page is the last
	mayGoOn := isFullPage && !p.hasMetTotal() && !w.Choice.Confirmed()
	switch {
	case !mayGoOn:
	case advanced && a.Next == nil:
		p.trial = wayTrial{offers: leadOn, last: a}
	case advanced && p.page == 1:
		p.trial.firstPage = leadOn
	case !advanced && p.page == 2 && len(p.trial.firstPage) > 0:
		p.page, p.trial = 1, wayTrial{offers: p.trial.firstPage, last: a, afterJudge: true}
	}
}

// enter puts a link in the ledger, as a variant to try or as one that is left alone.
func (p *pager) enter(offer source.Offer) {
	switch {
	case offer.Pages, p.observed.Region.StandsAlone() && !offer.StandsAlone():
	case offer.IsTrusted, p.ledger.Links.Kind(offer.Kind) != nil:
		p.ledger.Links.Offer(p.observed, offer.Link, offer.Label)
	default:
		p.ledger.Links.Withhold(ledger.UnfollowedLink{Kind: offer.Kind, Label: offer.Label})
	}
}

func (p *pager) offersOf(a Answer) []source.Offer {
	return p.submitter.links.Read(source.Page{
		Search: p.search, Request: p.behind[len(p.behind)-1].Request, URL: a.URL, Rows: p.observed.Rows, Number: p.page, Next: a.Next, Offers: private.Of(&a).Offers,
	})
}

// isConfirmedKind reports whether the judge has come upon the same way on as the trials did.
func (p *pager) isConfirmedKind(a Answer) bool {
	kind, _ := p.ways.Choice.Current()
	next := a.Next.URL
	a.Next = nil
	return slices.ContainsFunc(p.offersOf(a), func(o source.Offer) bool { return o.Kind == kind && o.URL == next && p.ways.leadsOn(o) })
}

func (w *waysOn) leadsOn(o source.Offer) bool { return o.Counts || o.HasCursor && o.Label == w.Label }

// followConfirmed takes the link of the confirmed kind for the way on, unless the page contradicts it.
func (p *pager) followConfirmed(kind string, offers []source.Offer, rows int) {
	w := &p.ways
	at := -1
	for i, offer := range offers { // of two arrows with no words, the later leads on
		isCandidate := offer.Kind == kind && w.leadsOn(offer)
		if isCandidate && (at < 0 || !offer.Counts) {
			at = i
		}
	}
	switch {
	case at < 0 || rows == 0:
	case p.next != nil, 2*rows < w.FullPage && p.page == 1:
		// No pager stands beside another, or under a first page that is half empty. It is more like a tab.
		w.Choice.Refute()
		w.Refuted[kind] = true
		if entered := p.ledger.Links.Kind(kind); entered != nil {
			entered.Pages = false
		}
		p.ledger.Retract(func(o *ledger.Observation) bool { return o.PagedBy == kind && o != p.observed })
	case !p.hasMetTotal():
		p.next, p.observed.PagedBy = get(offers[at].URL), kind
	}
}

// tryWaysOn follows the links that may lead on until one does, and returns its page. If none does, it
// returns the last page again.
func (p *pager) tryWaysOn(ctx context.Context) (Answer, error) {
	w, trial := &p.ways, p.trial
	p.trial = wayTrial{}
	for _, offer := range trial.offers {
		if w.Refuted[offer.Kind] {
			continue
		}
		question := Question{Query: p.query, Page: p.page + 1, Request: *get(offer.URL)}
		private.Of(&question).ByTrial = true
		a, err := p.sender.ask(ctx, question)
		if err != nil {
			return a, err
		}
		if a.Verdict == response.Results && len(a.Records) > 0 && !slices.ContainsFunc(a.Records, p.hasListed) {
			w.Choice.Prefer(offer.Kind)
			w.Choice.Confirm()
			w.Label, w.JudgeRepeats, p.observed.PagedBy = offer.Label, trial.afterJudge, offer.Kind
			p.ledger.Links.Offer(p.observed, offer.Link, offer.Label)
			p.ledger.Links.Kind(offer.Kind).Pages = true
			if p.page == 1 {
				p.second = &question.Request
			}
			p.page, p.behind = question.Page, append(p.behind, question)
			return a, nil
		}
		w.Refuted[offer.Kind] = !isDown(a)
		p.enterAside(offer.Link, a)
	}
	if trial.afterJudge {
		p.page = 2
	}
	private.Of(&trial.last).Offers = nil
	return trial.last, nil
}

// enterAside enters the records of a link that was no way on, since they have been delivered.
func (p *pager) enterAside(link space.Link, a Answer) {
	if len(a.Records) == 0 {
		return
	}
	o := p.ledger.Open(0, p.region.With(link), ledger.Control)
	for _, record := range a.Records {
		if number := p.ledger.Number(recordKey(record)); !slices.Contains(o.Records, number) {
			p.ledger.List(o, number)
		}
	}
	p.ledger.Close(o)
}
