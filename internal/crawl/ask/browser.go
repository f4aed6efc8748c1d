package ask

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/pageturn"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// browser fills in the form and presses its button as a person would, and shows the endpoint what
// the page's scripts then ask for.
type browser struct {
	reader   *reader
	tab      *browse.Tab
	endpoint *endpoint
	implied  implications
	missed   string // tells of the choices that its survey could not make
	showing  shownAnswer
}

// shownAnswer is the answer that the tab has.
type shownAnswer struct {
	query   string
	page    int             // 0 if it has none
	ids     map[string]bool // of the query's records so far
	listed  int             // how many of those are rows of the site's
	link    string          // to the next page, if only a link leads there
	hasMore bool
}

func newBrowser(r *reader) *browser {
	b := &browser{reader: r, tab: r.Tab}
	b.endpoint = newEndpoint(r, b.forgetAnswer)
	return b
}

// ways are those of a form that is in the browser, cheapest first.
func (b *browser) ways() ways { return ways{[]way{b.endpoint, b}, b.implied} }

func (b *browser) forgetAnswer() { b.showing = shownAnswer{} }

// tabError is an error of the tab. Unlike a judge's, it need not end the visit.
type tabError struct{ error }

func (b *browser) ask(ctx context.Context, q question) (_ probe.Answer, ok bool, err error) {
	answer, err := b.pageTo(ctx, q)
	if err != nil {
		b.forgetAnswer()
	}
	if trouble, ok := errors.AsType[tabError](err); ok {
		answer, err = b.reader.failure(ctx, b.reader.form.Model.Page, trouble.error)
	}
	private.Of(&answer).Withheld = b.missed
	return answer, true, err
}

// pageTo begins the query again, unless the tab shows the page before. The records of the pages on
// the way are kept, in case they were not had.
func (b *browser) pageTo(ctx context.Context, q question) (answer probe.Answer, err error) {
	if query := queryText(q.Query); q.Page == 1 || b.showing.query != query || b.showing.page != q.Page-1 {
		b.showing = shownAnswer{query: query, ids: map[string]bool{}}
	}
	inTab := pageturn.Page{Number: b.showing.page, Next: Unaddressed()}
	var added []string // by a judge, on all the pages
	last, passed, err := pageturn.To(q.Page, inTab, func(number int, _ formmodel.Request) (_ pageturn.Page, err error) {
		answer, err = b.readPage(ctx, q, number)
		added = append(added, private.Of(&answer).Added...)
		if number == 1 && answer.Verdict != response.Results {
			return pageturn.Page{Number: 1}, err
		}
		return pageturn.Page{Number: number, Records: answer.Records, Next: answer.Next}, err
	})
	if err != nil {
		return answer, err
	}
	if last.Number == 1 && answer.Verdict != response.Results {
		q.Page = 1
		return b.findCause(ctx, q, answer)
	}
	records := slices.Concat(passed, last.Records)
	// If the endpoint has given the first page, its records must not come again as those of a later one.
	if had := b.endpoint.unpaged; q.Page > 1 && had.query == b.showing.query {
		records = slices.DeleteFunc(records, func(r response.Record) bool { return slices.Contains(had.ids, r.ID) })
		if len(records) == 0 && answer.Verdict == response.Results {
			return emptyAnswer("there is no further page"), nil
		}
	}
	answer.Records, private.Of(&answer).Added = records, added
	return answer, nil
}

// readPage sends the search, or turns from the page that the tab shows to the next.
func (b *browser) readPage(ctx context.Context, q question, number int) (answer probe.Answer, err error) {
	var view *render.View
	if q.Page = number; number == 1 {
		view, err = b.submit(ctx, q.choices)
	} else {
		view, err = b.turnPage(ctx)
	}
	if err != nil {
		return answer, tabError{err}
	}
	if answer, err = b.readView(ctx, q.Question, view); err == nil {
		b.endpoint.learn(ctx, q, answer)
	}
	return answer, err
}

// open loads the form's page, and returns the form as it stands there.
func (b *browser) open(ctx context.Context) (*formmodel.Form, error) {
	view, err := b.tab.Open(ctx, b.reader.form.Model.Page)
	if err != nil {
		return nil, err
	}
	return b.find(ctx, view)
}

// discover opens the form, and completes its model with the options that choices bring.
func (b *browser) discover(ctx context.Context) error {
	form, err := b.open(ctx)
	if err != nil {
		return err
	}
	known := b.reader.form
	known.Model = form
	s, err := surveyForm(ctx, b, form)
	b.missed = s.missed
	if err == nil && s.foundAny() {
		known.Model, known.Match, b.implied = s.whole, b.reader.Match(s.whole), s.implied
	}
	return err
}

// mayFill holds for every list, since trying one in the browser needs no script to be understood.
func (*browser) mayFill(*formmodel.Form, *formmodel.Field) bool { return true }

func (b *browser) after(ctx context.Context, chosen formmodel.Query, list, value string) (*formmodel.Form, error) {
	return b.fill(ctx, with(chosen, list, value))
}

// fill opens the form and fills it, in rounds, since a field may show only once another is set.
func (b *browser) fill(ctx context.Context, choices formmodel.Query) (*formmodel.Form, error) {
	form, err := b.open(ctx)
	b.tab.Calls = nil
	for left := maps.Clone(choices); err == nil && len(left) > 0; {
		now := formmodel.Query{}
		for name, values := range left {
			if form.Field(name) != nil {
				now[name] = values
				delete(left, name)
			}
		}
		if len(now) == 0 {
			return nil, fmt.Errorf("its form does not show the fields %q", slices.Sorted(maps.Keys(left)))
		}
		var view *render.View
		view, err = b.tab.Ask(ctx, func(ctx context.Context, page render.Tab) (*render.View, error) {
			return page.Fill(ctx, form, now)
		})
		if err == nil {
			form, err = b.find(ctx, view)
		}
	}
	return form, err
}

func (b *browser) find(ctx context.Context, view *render.View) (*formmodel.Form, error) {
	if form := b.tab.FindForm(ctx, view, b.reader.form.Model, b.reader.form.Class); form != nil {
		return form, nil
	}
	return nil, ErrFormGone
}

// submit presses the control that searches, which is the one that the form's refusal has looked at.
func (b *browser) submit(ctx context.Context, choices formmodel.Query) (*render.View, error) {
	choices = maps.Clone(choices)
	maps.DeleteFunc(choices, func(name string, _ []string) bool { return b.reader.form.Model.Field(name) == nil })
	form, err := b.fill(ctx, choices)
	if err != nil {
		return nil, err
	}
	b.reader.Client.Log.DebugContext(ctx, "query in the browser", "form", b.reader.form.ID, "query", choices)
	_, button := form.SearchButton()
	return b.tab.Ask(ctx, func(ctx context.Context, page render.Tab) (*render.View, error) {
		return page.Submit(ctx, form, button)
	})
}

// turnPage returns no view if there is no further page.
func (b *browser) turnPage(ctx context.Context) (view *render.View, err error) {
	b.tab.Calls = nil
	if b.showing.hasMore {
		view, err = b.tab.Ask(ctx, func(ctx context.Context, page render.Tab) (*render.View, error) { return page.More(ctx) })
	}
	if view == nil && err == nil && b.showing.link != "" {
		return b.tab.Ask(ctx, browse.Load(b.showing.link))
	}
	return view, err
}

// readView judges a view, and leaves out the records that the query has had: a page that grows
// keeps them.
func (b *browser) readView(ctx context.Context, q probe.Question, view *render.View) (probe.Answer, error) {
	if view == nil {
		b.showing.page = 0
		return emptyAnswer("there is no further page"), nil
	}
	answer, err := b.reader.read(ctx, q, browse.Page(view))
	if err != nil {
		return answer, err
	}
	now := &b.showing
	now.page, now.hasMore, now.link = q.Page, view.HasMore, ""
	if next := answer.Next; next != nil && next.Method == http.MethodGet && next.URL != answer.URL {
		now.link = next.URL
	}
	answer.Records = slices.DeleteFunc(answer.Records, func(r response.Record) bool { return now.ids[r.ID] })
	for _, record := range answer.Records {
		now.ids[record.ID] = true
	}
	now.listed += listedIn(answer)
	answer.Next, answer.Larger = nil, nil
	mayGrow := now.hasMore && (q.Page > 1 || listedIn(answer) >= b.endpoint.longestSingle) // a long page can always be scrolled
	hasWayOn := mayGrow || now.link != ""
	if hasWayOn && len(answer.Records) > 0 && !holdsAll(answer, now.listed) {
		answer.Next = Unaddressed()
	}
	return answer, nil
}

// findCause looks behind a view with no results. If the request that carried the query was not sent,
// or failed, that is the answer, whatever the script made of it.
func (b *browser) findCause(ctx context.Context, q question, answer probe.Answer) (probe.Answer, error) {
	for _, call := range slices.Backward(b.tab.Calls) {
		switch {
		case !carries(call, q.choices):
		case call.Err != nil:
			return b.reader.failure(ctx, call.URL, call.Err)
		case call.Kind == render.Data && call.Response.Status >= http.StatusBadRequest && answer.Field == "":
			return b.reader.read(ctx, q.Question, call.Response)
		default:
			return answer, nil
		}
	}
	return answer, nil
}
