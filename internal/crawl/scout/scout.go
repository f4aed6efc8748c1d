// Package scout uses the browser once, to find the request behind a page's search.
//
// It opens the page, types a word, and looks among the calls that the page's scripts make for the one whose
// answer holds the rows on the screen. The place where the word turns up in that call is a field. So is the
// place of each option that it then chooses (fields.go). The call's tokens are traced back to the page, a
// cookie or an earlier call (tokens.go). At last the call is sent without the browser. If it lists
// records, the crawl goes on by it alone, and so does every later crawl by its recipe.
package scout

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Scout looks at one page, which the tab has just opened.
type Scout struct {
	Tab    *browse.Tab
	Client *client.Client
	Judge  calls.Judge
	Page   *fetch.Response // as it was sent
	View   *render.View    // what the tab shows
	// Form is the page's search, which has passed the safety rules, or nil. Without one, only the calls
	// that the page makes by itself are looked at.
	Form  *formmodel.Form
	Class formmodel.Class

	seen []browse.Call // all that the page has made
}

// Find returns a caller of the page's search, which has studied it, or nil if it has no call that can be
// repeated. An error ends the visit.
func (s *Scout) Find(ctx context.Context) (*calls.Caller, error) {
	caller, err := s.find(ctx)
	if err != nil {
		s.Client.Log.DebugContext(ctx, "no request found", "cause", err)
	}
	return caller, client.EndsVisit(ctx, err)
}

func (s *Scout) find(ctx context.Context) (*calls.Caller, error) {
	opening, err := s.listingIn(ctx, s.takeCalls())
	if err != nil {
		return nil, err
	}
	var hints []string
	if opening != nil {
		if hints, err = s.turnPage(ctx, opening); err != nil {
			return nil, err
		}
	}
	found := &traced{listing: opening, fields: map[string]recipe.Field{}}
	if s.Form != nil {
		if found, err = s.traceFields(ctx, opening); found == nil {
			return nil, err
		}
	}
	if found.listing == nil {
		return nil, nil
	}
	return s.repeat(ctx, found, hints)
}

func (s *Scout) takeCalls() []browse.Call {
	made := s.Tab.Calls
	s.Tab.Calls, s.seen = nil, append(s.seen, made...)
	return made
}

func (s *Scout) do(ctx context.Context, action browse.Action) error {
	view, err := s.Tab.Ask(ctx, action)
	if view != nil {
		s.View = view
	}
	return err
}

// turnPage asks the page for more, and returns the parameters that its script then changes.
func (s *Scout) turnPage(ctx context.Context, first *listing) (changed []string, err error) {
	if !s.View.HasMore || first.page.Total > 0 && first.page.Total <= len(first.page.Records) {
		return nil, nil
	}
	if err := s.do(ctx, func(ctx context.Context, tab render.Tab) (*render.View, error) { return tab.More(ctx) }); err != nil {
		return nil, err
	}
	for _, call := range first.similarCalls(s.takeCalls()) {
		for _, p := range call.Parameters() {
			if !slices.Equal(p.Values, first.call.Get(p.Name).Values) {
				changed = append(changed, p.Name)
			}
		}
	}
	return changed, nil
}

// repeat sends the call without the browser, and finds out how it is paged.
func (s *Scout) repeat(ctx context.Context, found *traced, hints []string) (*calls.Caller, error) {
	request, call, ok := s.requestFor(found.listing)
	if !ok {
		return nil, nil
	}
	sourceOf := func(call api.Call, fields map[string]recipe.Field, paging recipe.Paging) *recipe.Recipe {
		stated, request := call.Recipe(), request
		request.Method, request.URL, request.JSON, request.Body, request.Fields = stated.Method, stated.URL, stated.JSON, stated.Body, fields
		return &recipe.Recipe{
			Page: s.Page.URL, Request: &request, Paging: paging, Learned: recipe.Values{"page", "request", "paging"},
			Records: recipe.Records{Address: recipe.Values(found.address)},
		}
	}
	caller := calls.New(s.Client, s.Judge, sourceOf(call, found.fields, recipe.Paging{}))
	if err := caller.Study(ctx, hints); err != nil || !caller.Search.ListsAny(found.page.Records) {
		return nil, err
	}
	paging := caller.Search.Paging()
	if !caller.Search.IsPaged() && found.hadMore {
		return nil, nil // only the browser knows the way to the rest
	}
	for _, name := range found.typed {
		call = call.Emptied(name)
	}
	caller.Restate(sourceOf(call, s.allFields(call, paging, found, request), paging))
	return caller, caller.Study(ctx, nil)
}
