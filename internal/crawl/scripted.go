package crawl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var errFormGone = errors.New("its search form is gone")

// scripted asks a form in the browser, as a person would, until it has learned a plain request that
// does as well.
type scripted struct {
	*harvest
	implied   implications
	shortcuts shortcuts
	showing   showing
}

// showing is the answer that the tab has.
type showing struct {
	query   string
	page    int             // 0 if it has none
	ids     map[string]bool // of the query's records so far
	link    string          // to the next page, if only a link leads there
	hasMore bool
}

func newScripted(h *harvest) *scripted {
	return &scripted{harvest: h, shortcuts: shortcuts{byFields: map[string]shortcut{}, blanks: map[string]blank{}}}
}

// send gets one page of an answer.
func (s *scripted) send(ctx context.Context, q probe.Question) (probe.Answer, error) {
	settings, possible := s.implied.settings(q.Query)
	if !possible {
		return emptyAnswer("the form does not offer these choices together"), nil
	}
	if answer, ok, err := s.sendPlainly(ctx, q, settings); ok || err != nil {
		return answer, err
	}
	if answer, ok, err := s.sendForBlank(ctx, q, settings); ok || err != nil {
		return answer, err
	}
	answer, err := s.sendInTab(ctx, q, settings)
	if err != nil {
		s.showing = showing{}
	}
	if trouble, ok := errors.AsType[pageError](err); ok {
		return s.failure(ctx, s.form.Model.Page, trouble.error)
	}
	return answer, err
}

// pageError is a tab's error. Unlike a judge's, it need not end the visit.
type pageError struct{ error }

func emptyAnswer(reason string) probe.Answer {
	return probe.Answer{Judgement: response.Judgement{Verdict: response.Empty, Reason: reason}}
}

// sendInTab begins the query again, unless the tab shows the page before. The records of the pages
// on the way are kept, in case they were not had.
func (s *scripted) sendInTab(ctx context.Context, q probe.Question, settings formmodel.Query) (answer probe.Answer, err error) {
	if query := queryText(q.Query); q.Page == 1 || s.showing.query != query || s.showing.page != q.Page-1 {
		s.showing = showing{query: query, ids: map[string]bool{}}
	}
	var records []response.Record
	later := q.Page > 1
	for wanted := q.Page; s.showing.page < wanted; {
		var view *render.View
		if q.Page = s.showing.page + 1; q.Page == 1 {
			view, err = s.submit(ctx, settings)
		} else {
			view, err = s.turnPage(ctx)
		}
		if err != nil {
			return answer, pageError{err}
		}
		if answer, err = s.readView(ctx, q, view); err != nil {
			return answer, err
		}
		s.learn(ctx, q, settings, answer)
		if answer.Verdict != response.Results && q.Page == 1 {
			return s.explain(ctx, q, settings, answer)
		}
		if records = append(records, answer.Records...); answer.Next == nil {
			break
		}
	}
	if had := s.shortcuts.opened; later && had.query == s.showing.query {
		records = slices.DeleteFunc(records, func(r response.Record) bool { return slices.Contains(had.ids, r.ID) })
		if len(records) == 0 && answer.Verdict == response.Results {
			return emptyAnswer("there is no further page"), nil
		}
	}
	answer.Records = records
	return answer, nil
}

// open loads the form's page, and returns the form as it stands there.
func (s *scripted) open(ctx context.Context) (*formmodel.Form, error) {
	view, err := s.browse().prepare(ctx, loading(s.form.Model.Page))
	if err != nil {
		return nil, err
	}
	return s.find(ctx, view)
}

// fill opens the form and fills it, in rounds, since a field may show only once another is set.
func (s *scripted) fill(ctx context.Context, settings formmodel.Query) (*formmodel.Form, error) {
	form, err := s.open(ctx)
	s.browse().calls = nil
	for left := maps.Clone(settings); err == nil && len(left) > 0; {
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
		view, err = s.browse().prepare(ctx, func(ctx context.Context, page render.Tab) (*render.View, error) {
			return page.Fill(ctx, form, now)
		})
		if err == nil {
			form, err = s.find(ctx, view)
		}
	}
	return form, err
}

// find picks the form out of a view: the search that has the most of its fields. Scripts add fields
// and take them away, so it may not be quite the same.
func (s *scripted) find(ctx context.Context, view *render.View) (*formmodel.Form, error) {
	var best *formmodel.Form
	most := 0
	for _, form := range s.liveForms(ctx, shown(view)) {
		likeness := 0
		for _, field := range s.form.Model.Fields {
			if field.Type != "hidden" && form.Field(field.Name) != nil {
				likeness += 2
			}
		}
		if form.Action == s.form.Model.Action {
			likeness++
		}
		if likeness > max(most, 1) && form.Method == s.form.Model.Method && form.Refusal(s.form.Class) == "" {
			best, most = form, likeness
		}
	}
	if best == nil {
		return nil, errFormGone
	}
	return best, nil
}

// submit presses the form's first button, which is the one that its refusal has looked at.
func (s *scripted) submit(ctx context.Context, settings formmodel.Query) (*render.View, error) {
	settings = maps.Clone(settings)
	maps.DeleteFunc(settings, func(name string, _ []string) bool { return s.form.Model.Field(name) == nil })
	form, err := s.fill(ctx, settings)
	if err != nil {
		return nil, err
	}
	s.log.DebugContext(ctx, "query in the browser", "form", s.form.ID, "query", settings)
	button := slices.IndexFunc(form.Buttons, func(b formmodel.Button) bool { return !b.Disabled })
	return s.browse().ask(ctx, func(ctx context.Context, page render.Tab) (*render.View, error) {
		return page.Submit(ctx, form, button)
	})
}

// turnPage returns no view if there is no further page.
func (s *scripted) turnPage(ctx context.Context) (view *render.View, err error) {
	t := s.browse()
	t.calls = nil
	if s.showing.hasMore {
		view, err = t.ask(ctx, func(ctx context.Context, page render.Tab) (*render.View, error) { return page.More(ctx) })
	}
	if view == nil && err == nil && s.showing.link != "" {
		return t.ask(ctx, loading(s.showing.link))
	}
	return view, err
}

// readView judges a view, and leaves out the records that the query has had: a page that grows
// keeps them.
func (s *scripted) readView(ctx context.Context, q probe.Question, view *render.View) (probe.Answer, error) {
	if view == nil {
		s.showing.page = 0
		return emptyAnswer("there is no further page"), nil
	}
	answer, err := s.judge(ctx, q, shown(view))
	if err != nil {
		return answer, err
	}
	now := &s.showing
	now.page, now.hasMore, now.link = q.Page, view.HasMore, ""
	if next := answer.Next; next != nil && next.Method == http.MethodGet && next.URL != answer.URL {
		now.link = next.URL
	}
	answer.Records = slices.DeleteFunc(answer.Records, func(r response.Record) bool { return now.ids[r.ID] })
	for _, record := range answer.Records {
		now.ids[record.ID] = true
	}
	answer.Next, answer.Larger = nil, nil
	mayGrow := now.hasMore && (q.Page > 1 || len(answer.Records) >= s.shortcuts.whole) // a long page can always be scrolled
	if (mayGrow || now.link != "") && len(answer.Records) > 0 && !holdsAll(answer, len(now.ids)) {
		answer.Next = unspokenNext()
	}
	return answer, nil
}

// holdsAll reports whether so many records are all that an answer says it has.
func holdsAll(answer probe.Answer, records int) bool {
	return answer.Total > 0 && !answer.Approximate && records >= answer.Total
}

// explain looks behind a view with no results. If the request that carried the query was not sent,
// or failed, that is the answer, whatever the script made of it.
func (s *scripted) explain(ctx context.Context, q probe.Question, settings formmodel.Query, answer probe.Answer) (probe.Answer, error) {
	for _, c := range slices.Backward(s.browse().calls) {
		switch {
		case !c.carries(settings):
		case c.err != nil:
			return s.failure(ctx, c.URL, c.err)
		case c.Kind == render.Data && c.resp.Status >= http.StatusBadRequest && answer.Field == "":
			return s.judge(ctx, q, c.resp)
		default:
			return answer, nil
		}
	}
	return answer, nil
}

// carries reports whether a call seems to hold one of the values.
func (c call) carries(settings formmodel.Query) bool {
	sent, _ := url.QueryUnescape(weburl.Split(c.URL).Query) // one that is ill-formed holds none
	sent += string(c.Body)
	segments := segmentsOf(c.URL)
	for _, values := range settings {
		if len(values) > 0 && values[0] != "" && (strings.Contains(sent, values[0]) || slices.Contains(segments, values[0])) {
			return true
		}
	}
	return false
}

// reload has the page and its tokens fetched afresh for the next query.
func (s *scripted) reload() {
	s.browse().forget()
	s.showing = showing{}
	clear(s.shortcuts.byFields)
	clear(s.shortcuts.blanks)
}
