// Package replay is what a store adds to asking a form: a journal, from which a crawl that was cut
// short carries on, and the refresh, which asks again what paid last time.
package replay

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/pageturn"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Live is the form on the site, as the journal needs it.
type Live interface {
	// Send gets one page of an answer.
	Send(context.Context, probe.Question) (probe.Answer, error)
	// Keep adds an answer's new records to the next commit, and returns it with their count.
	Keep(context.Context, probe.Question, probe.Answer) (probe.Answer, error)
	// Recall is shown each answer that comes from the store instead.
	Recall(*store.Entry)
	// Write adds an entry to the next commit.
	Write(store.Entry)
	Commit(context.Context) error
}

// Journal writes down all that a form's strategy is told. After a restart the strategy runs again and
// is told the same from the store, at no cost, until it asks something new. So no strategy has to
// save itself.
type Journal struct {
	site     store.DurableSite
	form     string
	live     Live
	mayExist bool // the store may have entries
	sentAny  bool // a query has gone to the site since the form was loaded

	selectors   string // that the recipe states
	misreadings int    // how often selectors have been found not to fit the site, in this run
	look        int    // of a refresh: one more whenever it asks anew what it has asked
	walk        int    // of an incremental run: its number in this run, or 0 if none is under way
	sessions    int    // that have been begun
	carried     int    // the queries whose records stand as missing until that has ended

	now  func() time.Time
	tree *certificate.Tree // on which the form's word rests; nil before a session has ended

	written  map[string]bool         // failures that this visit has written, and so does not ask again
	bare     map[string]bool         // the next pages that were replayed without their tokens
	times    map[string]int          // how often each thing has been asked in this session
	replayed map[string]*partlyPaged // queries whose latest page came from the store
}

// partlyPaged is how a query began, for paging that cannot be taken up in the middle.
type partlyPaged struct {
	first    formmodel.Request
	enlarged bool
	larger   *formmodel.Request // that its latest page offered
}

// NewJournal returns a form's journal. restored says that an earlier visit may have written to it.
// selectors name those by which answers are read, and are empty if there are none.
func NewJournal(site store.DurableSite, form string, live Live, restored bool, selectors string, now func() time.Time) *Journal {
	return &Journal{
		site: site, form: form, live: live, mayExist: restored, selectors: selectors, now: now,
		written: map[string]bool{}, bare: map[string]bool{},
	}
}

// Wrap begins a session, and puts the journal between it and the target. A second session is
// answered from the first where it asks the same.
func (j *Journal) Wrap(ctx context.Context, target probe.Target) (probe.Target, error) {
	if !j.mayExist && j.sessions == 0 { // the form is new, so it has no records of an earlier release
		j.live.Write(currentMark(j.form))
	}
	j.mayExist, j.sessions = j.mayExist || j.sessions > 0, j.sessions+1
	j.times, j.replayed = map[string]int{}, map[string]*partlyPaged{}
	live := target
	target.Ask = j.ask
	target.Reload = func(ctx context.Context) (*formmodel.Form, error) { return j.reload(ctx, live) }
	target.Values = func(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
		return drawn(ctx, j, "value of "+field.Name, live.Values(ctx, field),
			func(e *store.Entry) **matcher.Value { return &e.Value },
			func(v matcher.Value) string { return v.Text })
	}
	target.Assignments = func(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
		return drawn(ctx, j, "assignment", live.Assignments(ctx),
			func(e *store.Entry) **matcher.Assignment { return &e.Assignment },
			func(a matcher.Assignment) string { return queryText(a.Query) })
	}
	if err := j.recallMisreadings(ctx); err != nil {
		return target, err
	}
	const textKey = "text" // the site's words, as the first session had them
	entry, err := j.recall(ctx, textKey)
	if entry != nil {
		target.Text = entry.Text
	} else if err == nil {
		j.write(textKey, store.Entry{Text: target.Text})
	}
	return target, err
}

func queryText(q formmodel.Query) string { return url.Values(q).Encode() }

// key names the next time that something is asked.
func (j *Journal) key(what string) string {
	j.times[what]++
	key := fmt.Sprintf("%s #%d", what, j.times[what])
	switch {
	case j.walk > 0:
		return fmt.Sprint(walkPrefix, j.walk, ".", j.sessions, ": ", key)
	case j.look > 0:
		return fmt.Sprint(laterLook, j.look, ": ", key)
	}
	return key
}

// laterLook begins the keys of what a refresh asks again in a fresh session.
const laterLook = "look "

func (j *Journal) recall(ctx context.Context, key string) (*store.Entry, error) {
	if !j.mayExist {
		return nil, nil
	}
	return j.site.Recall(ctx, j.form, key)
}

// write adds an entry to the next commit, which holds all that has come of it too.
func (j *Journal) write(key string, entry store.Entry) {
	entry.Form, entry.Key = j.form, key
	if entry.Answer != nil && worthAskingAgain(&entry) {
		j.written[key] = true
	}
	j.live.Write(entry)
}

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

func (j *Journal) ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	query := queryText(q.Query)
	key := j.key(pageName(q))
	entry, err := j.recall(ctx, key)
	if err != nil {
		return probe.Answer{}, err
	}
	paged := j.replayed[query]
	delete(j.replayed, query)
	enlarges := paged != nil && paged.larger != nil && q.Page == 1 && q.Request.URL == paged.larger.URL
	resumes := paged != nil && (q.Page > 1 || enlarges)
	if !resumes {
		paged = &partlyPaged{first: q.Request}
	}
	paged.enlarged = paged.enlarged || enlarges
	if entry != nil && entry.Answer != nil && j.readAlike(entry) && (j.written[key] || !worthAskingAgain(entry)) {
		paged.larger = entry.Answer.Larger
		if entry.Answer.Next != nil || paged.larger != nil || resumes && entry.Answer.Verdict != response.Results {
			j.replayed[query] = paged
		}
		j.live.Recall(entry)
		return j.withBareNext(entry), nil
	}
	if q.Page > 1 && j.bare[q.Request.URL] {
		q.Request = formmodel.Request{}
	}

	j.sentAny = true
	var answer probe.Answer
	if resumes {
		if answer, err = j.resumePaging(ctx, q, paged); answer.Verdict != response.Results {
			j.replayed[query] = paged // the page may be asked for again, and still has no address
		}
	} else {
		answer, err = j.live.Send(ctx, q)
	}
	if err == nil {
		answer, err = j.live.Keep(ctx, q, answer)
	}
	if err != nil {
		return probe.Answer{}, err
	}
	if answer.Next != nil {
		delete(j.bare, answer.Next.URL) // the site itself now gives it so
	}
	answer.Records = asListed(answer.Records)
	j.write(key, store.Entry{Query: q.Query, Page: q.Page, Answer: store.AnswerOf(answer), Reading: j.reading()})
	return answer, j.live.Commit(ctx)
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
func (j *Journal) withBareNext(entry *store.Entry) probe.Answer {
	answer := entry.Answer.Judged()
	if entry.BareNext != "" {
		answer.Next, j.bare[entry.BareNext] = &formmodel.Request{Method: http.MethodGet, URL: entry.BareNext}, true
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
		return a.Cause == response.Unrecognised && e.Page > 1
	}
	return a.Verdict == response.Blocked || a.Failed || a.Cause == response.Unavailable || e.Page > 1
}

// resumePaging asks for a page of a query that was begun before a restart. If its request was bound
// to a token or to the old session, the query is read again from its first page.
func (j *Journal) resumePaging(ctx context.Context, q probe.Question, paged *partlyPaged) (probe.Answer, error) {
	requests := 0
	send := func(q probe.Question) (probe.Answer, error) {
		answer, err := j.live.Send(ctx, q)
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
func (j *Journal) reload(ctx context.Context, live probe.Target) (*formmodel.Form, error) {
	key := j.key("reload")
	if entry, err := j.recall(ctx, key); err != nil || entry != nil && !j.sentAny {
		return live.Form, err
	}
	j.write(key, store.Entry{})
	return live.Reload(ctx)
}

// drawn yields what was drawn from a source before the restart, since the source may have learned
// meanwhile, and then the rest of it. An entry whose slot is empty marks the source's end.
func drawn[T any](ctx context.Context, j *Journal, what string, source iter.Seq2[T, error],
	slot func(*store.Entry) **T, name func(T) string,
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		draw := j.key(what)
		var names []string
		key := func() string { return fmt.Sprintf("%s.%d", draw, len(names)) }
		for {
			entry, err := j.recall(ctx, key())
			if err != nil {
				yield(*new(T), err)
				return
			}
			if entry == nil {
				break
			}
			item := *slot(entry)
			if item == nil || !yield(*item, nil) {
				return
			}
			names = append(names, name(*item))
		}
		recalled := len(names)
		for item, err := range source {
			if err != nil {
				yield(item, err)
				return
			}
			if slices.Contains(names[:recalled], name(item)) {
				continue
			}
			var entry store.Entry
			*slot(&entry) = &item
			j.write(key(), entry)
			if names = append(names, name(item)); !yield(item, nil) {
				return
			}
		}
		j.write(key(), store.Entry{})
	}
}
