package hiddenweb

import (
	"context"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lookup"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// Search is a site's search that stays open. It keeps its cookies and tokens, and renews them when they lapse.
// It is safe for concurrent use: calls take turns, at the host's pace.
type Search struct {
	turn       chan struct{} // has a value while a call is at work
	search     *crawl.Search
	leave      func() // nil once it is closed
	fieldNames        //nolint:unused // private.Of reaches it
}

// fieldNames reports whether [Search.Ask] knows a field by a name. The command sorts a table's columns by it.
type fieldNames = private.Part[interface{ Takes(name string) bool }] //nolint:unused // private.Of reaches it

// Lookup is what a [Search] has found for one query.
type Lookup struct {
	Status   LookupStatus `json:"status"`
	Records  []*Result    `json:"records"`
	Cause    string       `json:"cause,omitempty"` // why it is partial or has failed, or what narrowed one that found nothing
	Requests int          `json:"-"`               // that it has cost
}

// LookupStatus is how a look-up has ended.
type LookupStatus = lookup.Status

// The statuses.
const (
	LookupFound    LookupStatus = lookup.Found    // Records are all the matches
	LookupNotFound LookupStatus = lookup.NotFound // the site has said that nothing matches
	LookupPartial  LookupStatus = lookup.Partial  // the site has more than could be read
	LookupFailed   LookupStatus = lookup.Failed   // nothing is known, and there is an error
)

// The errors of [Search.Ask] that are not the context's or a component's wrap one of these.
var (
	// ErrQuery is for an unknown field or option, and for a query with no value. The message lists the valid choices.
	ErrQuery = lookup.ErrQuery
	// ErrNoAnswer says that the site has failed, or has sent a page that was not understood. A later call may do better.
	ErrNoAnswer = lookup.ErrNoAnswer
	// ErrBlocked says that the site has turned the search away. It sends nothing more.
	ErrBlocked = lookup.ErrBlocked
)

// Open finds the search form of a job's site, or follows its recipe there. The search outlasts ctx, and the caller
// must close it.
//
// names are those by which values will be given, such as a table's headings. The search is then the one form that
// most of them fit, and it is an error if none does. Without names, each query goes to the form that it fits best.
//
// The job's MaxRequests is the budget of each call. [Config.Store] and [Config.Strategy] are not used.
func (e *Engine) Open(ctx context.Context, job Job, names ...string) (*Search, error) {
	plan, spec, err := job.plan()
	if err == nil {
		err = job.checkForSearch(plan)
	}
	if err != nil {
		return nil, fmt.Errorf("hiddenweb: %w", err)
	}
	parts := e.parts
	if err := checkStrategy(parts.Strategy, plan.Recipe); err != nil {
		return nil, fmt.Errorf("hiddenweb: %w", err)
	}
	plan.Files = e.config.Files != nil
	s := &Search{turn: make(chan struct{}, 1), leave: e.use()}
	if s.search, err = crawl.Open(ctx, parts, plan, spec, names); err != nil {
		s.leave()
		return nil, fmt.Errorf("hiddenweb: %w", err)
	}
	*private.Of(s) = s.search
	return s, nil
}

func (j Job) checkForSearch(plan crawl.Plan) error {
	switch {
	case len(plan.Discovery.SeedSites) > 1 || j.Scope == ScopeWeb:
		return errors.New("a search is on one site: Job.Seeds cannot name several, and Job.Scope cannot be ScopeWeb")
	case j.Refresh || j.Incremental || j.Restart:
		return errors.New("a search keeps nothing in a store, so Job.Refresh, Incremental and Restart cannot be set")
	}
	return nil
}

// Ask sends one query, and returns all of its records. Each value goes to the field whose label or name is its
// key, or that the job's table knows by that name or alias. An option is given by its label or its value, and
// a blank value is left out. A filter that the page has preset is lifted if it has a setting for "all".
// Any other control keeps the page's setting unless it is given a value.
//
// The error is nil unless the status is [LookupFailed]. A call that waits for its turn ends with its context.
func (s *Search) Ask(ctx context.Context, values map[string]string) (Lookup, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return failedLookup(ctx.Err())
	}
	if s.leave == nil {
		return failedLookup(errors.New("hiddenweb: the search is closed"))
	}
	found, err := s.search.Ask(ctx, values)
	out := Lookup{Status: found.Status, Cause: found.Cause, Requests: found.Requests, Records: make([]*Result, len(found.Results))}
	for i := range found.Results {
		out.Records[i] = (*Result)(&found.Results[i])
	}
	return out, err
}

func failedLookup(err error) (Lookup, error) {
	return Lookup{Status: LookupFailed, Records: []*Result{}, Cause: err.Error()}, err
}

// Close waits for the call that is at work, and then frees the search's connections and its browser tab.
func (s *Search) Close() error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.leave != nil {
		s.search.Close(context.Background())
		s.leave()
		s.leave = nil
	}
	return nil
}
