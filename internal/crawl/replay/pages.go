package replay

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/pageturn"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// pageReplay answers a strategy's questions from the journal as far as it can, and from the site after that. The
// change from one to the other may come in the middle of an answer, whose paging then has to be taken up again.
type pageReplay struct {
	entries   *entries
	keys      *keys
	selectors *selectorCheck
	live      Live

	sentAny   bool                    // a query has gone to the site since the form was loaded
	failedNow map[string]bool         // the keys of the failures of this visit, which are not asked again
	bare      map[string]bool         // the addresses of next pages that were replayed without their tokens
	replayed  map[string]*partlyPaged // the queries whose latest page came from the store
}

// partlyPaged is how a query began, for paging that cannot be taken up in the middle.
type partlyPaged struct {
	first    formmodel.Request
	enlarged bool               // its first page was asked for again with more rows
	larger   *formmodel.Request // the request for more rows that its latest page offered
}

// isEnlargedBy reports whether a question takes up the offer of more rows.
func (p *partlyPaged) isEnlargedBy(q probe.Question) bool {
	return p.larger != nil && q.Page == 1 && q.Request.URL == p.larger.URL
}

func (r *pageReplay) beginSession() { r.replayed = map[string]*partlyPaged{} }

// pageName is what a page is known by in the journal. Its address will not do, as that may hold a token
// of the session. But the judge's next link and one that was found by trial may give different pages
// under one number, as when the first only repeats page 1, so neither may answer for the other.
func pageName(q probe.Question) string {
	name := fmt.Sprintf("page %d of %s", q.Page, queryText(q.Query))
	if private.Of(&q).ByTrial {
		name += " by trial"
	}
	return name
}

func (r *pageReplay) ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	query := queryText(q.Query)
	key := r.keys.next(pageName(q))
	entry, err := r.entries.recall(ctx, key)
	if err != nil {
		return probe.Answer{}, err
	}
	paged, resumes := r.takePaging(q)
	if r.mayReplay(key, entry) {
		paged.larger = entry.Answer.Larger
		goesOn := entry.Answer.Next != nil || paged.larger != nil
		mayBeAskedAgain := resumes && entry.Answer.Verdict != response.Results
		if goesOn || mayBeAskedAgain {
			r.replayed[query] = paged
		}
		r.live.Recall(entry)
		return r.withBareNext(entry), nil
	}
	if q.Page > 1 && r.bare[q.Request.URL] {
		q.Request = formmodel.Request{}
	}

	r.sentAny = true
	var answer probe.Answer
	if resumes {
		if answer, err = r.resumePaging(ctx, q, paged); answer.Verdict != response.Results {
			r.replayed[query] = paged // the page may be asked for again, and still has no address
		}
	} else {
		answer, err = r.live.Send(ctx, q)
	}
	if err == nil {
		answer, err = r.live.Keep(ctx, q, answer)
	}
	if err != nil {
		return probe.Answer{}, err
	}
	if answer.Next != nil {
		delete(r.bare, answer.Next.URL) // the site itself now gives it so
	}
	answer.Records = asListed(answer.Records)
	entry = &store.Entry{Query: q.Query, Page: q.Page, Answer: store.AnswerOf(answer), Reading: r.selectors.reading()}
	if worthAskingAgain(entry) {
		r.failedNow[key] = true
	}
	r.entries.write(key, *entry)
	return answer, r.live.Commit(ctx)
}

// takePaging returns how a question's query began, and whether the question goes on from a page that was replayed.
func (r *pageReplay) takePaging(q probe.Question) (_ *partlyPaged, resumes bool) {
	query := queryText(q.Query)
	paged := r.replayed[query]
	delete(r.replayed, query)
	if paged != nil && paged.isEnlargedBy(q) {
		paged.enlarged = true
		return paged, true
	}
	if paged != nil && q.Page > 1 {
		return paged, true
	}
	return &partlyPaged{first: q.Request}, false
}

// mayReplay reports whether an entry, which may be nil, can stand in for the site's answer.
func (r *pageReplay) mayReplay(key string, entry *store.Entry) bool {
	if entry == nil || entry.Answer == nil || !r.selectors.readAlike(entry) {
		return false
	}
	// A failure gets one more try in each visit.
	return r.failedNow[key] || !worthAskingAgain(entry)
}

// asListed are records as the journal keeps them, which is with all that their IDs rest on. They have been
// stored whole by then. Their links would only be doubled, and the journal may leave a session in an address.
func asListed(records []response.Record) []response.Record {
	records = slices.Clone(records)
	for i, r := range records {
		records[i].Fields, records[i].Implied = recordid.StatedFields(r.Fields, r.Implied), nil
		records[i].Links = nil
	}
	return records
}

// withBareNext is an entry's answer, with as much of its next page's address as was stored. A strategy tells
// the pager's links from a page's other ones by that. It is never sent, since without its token the site
// might show a page of some other search.
func (r *pageReplay) withBareNext(entry *store.Entry) probe.Answer {
	answer := entry.Answer.Judged()
	if entry.BareNext != "" {
		answer.Next, r.bare[entry.BareNext] = &formmodel.Request{Method: http.MethodGet, URL: entry.BareNext}, true
	}
	return answer
}

// worthAskingAgain reports whether an earlier visit's answer was the site's failure, and may be better now.
func worthAskingAgain(e *store.Entry) bool {
	a := e.Answer
	switch {
	case a.Forbidden || a.Verdict == response.Results || a.TooMany:
		return false
	case a.Verdict == response.Empty:
		return a.Cause == response.Unrecognised && e.Page > 1 // a blank later page may be that of a lost session
	case e.Page > 1:
		return true // the site took the query, so the error is no refusal of it
	}
	return a.Verdict == response.Blocked || a.Failed || a.Cause == response.Unavailable
}

// resumePaging asks for a page of a query that was begun before a restart. If its request was bound
// to a token or to the old session, the query is read again from its first page.
func (r *pageReplay) resumePaging(ctx context.Context, q probe.Question, paged *partlyPaged) (probe.Answer, error) {
	requests := 0
	send := func(q probe.Question) (probe.Answer, error) {
		answer, err := r.live.Send(ctx, q)
		requests += answer.Requests
		answer.Requests = requests
		return answer, err
	}
	if q.Request.URL != "" {
		if answer, err := send(q); err != nil || answer.Verdict == response.Results || answer.Forbidden {
			return answer, err
		}
	}
	again := q
	again.Page, again.Request = 1, paged.first
	answer, err := send(again)
	if err == nil && paged.enlarged && answer.Larger != nil {
		again.Request = *answer.Larger
		answer, err = send(again)
	}
	if err != nil {
		return answer, err
	}
	// The records of the pages on the way are in the journal already.
	_, _, err = pageturn.To(q.Page, pageturn.Page{Number: 1, Next: answer.Next}, func(number int, request formmodel.Request) (_ pageturn.Page, err error) {
		again.Page, again.Request = number, request
		answer, err = send(again)
		return pageturn.Page{Number: number, Next: answer.Next}, err
	})
	return answer, err
}

// reload makes no request that it has made before: the form was fetched afresh at the restart.
func (r *pageReplay) reload(ctx context.Context, live probe.Target) (*formmodel.Form, error) {
	key := r.keys.next("reload")
	if entry, err := r.entries.recall(ctx, key); err != nil || entry != nil && !r.sentAny {
		return live.Form, err
	}
	r.entries.write(key, store.Entry{})
	return live.Reload(ctx)
}
