package hiddenweb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Engine is the default [Crawler]. It is safe for concurrent use: it runs many jobs at once, and
// keeps one pace per host across them. Between jobs it has no goroutine and no open connection.
type Engine struct {
	config Config // with its Fetcher set
	parts  crawl.Parts
	store  store.Backend // nil keeps state in memory
	own    *ownFetcher   // nil if the caller brought a fetcher
}

// ownFetcher is the default fetcher, which derived engines share.
type ownFetcher struct {
	transport *http.Transport
	users     atomic.Int64
}

// newEngine makes a default fetcher if the configuration has none. Otherwise own is that which it
// has, or nil if it is the caller's.
func newEngine(config Config, own *ownFetcher, newClient func(fetch.Options) *fetch.Client) *Engine {
	if config.Fetcher == nil {
		own = &ownFetcher{transport: NewFetcher(config.AllowPrivate)}
		config.Fetcher = own.transport
	}
	return &Engine{config: config, parts: config.parts(newClient), store: store.Unwrap(config.Store), own: own}
}

// Crawl runs a job, and returns when its goroutines have ended.
//
// The error is the handler's, a component's or the context's, or says that the job is not valid or
// that no seed could be fetched. With a recipe it may also be a [*recipe.Error] for a stated entry that
// does not fit the site, or wrap [ErrExpectation].
func (e *Engine) Crawl(ctx context.Context, job Job, handle Handler) (Summary, error) {
	var sink crawl.Sink
	if handle != nil {
		sink.Handle = func(ctx context.Context, r *store.Result) error { return handle(ctx, (*Result)(r)) }
	}
	return e.run(ctx, job, sink)
}

// Locate runs a job without submitting anything. It calls found, as Crawl does a [Handler], for each
// distinct search form that suits the job's table, whatever its method and action.
func (e *Engine) Locate(ctx context.Context, job Job, found func(context.Context, *Form) error) (Summary, error) {
	var sink crawl.Sink
	if found != nil {
		sink.Located = func(ctx context.Context, f *store.Form) error { return found(ctx, new(publicForm(*f))) }
	}
	return e.run(ctx, job, sink)
}

// DryRun finds a job's forms, and submits nothing. It calls planned with the ID of each form and the
// first few requests that it would be sent, if none had a match. It leaves the store alone.
func (e *Engine) DryRun(ctx context.Context, job Job, planned func(ctx context.Context, form string, q probe.Question) error) (Summary, error) {
	inMemory := *e
	inMemory.store, job.Refresh, job.Incremental, job.Restart = nil, false, false, false
	return inMemory.run(ctx, job, crawl.Sink{Planned: planned})
}

func (e *Engine) run(ctx context.Context, job Job, sink crawl.Sink) (summary Summary, err error) {
	hasSink := sink.Handle != nil || sink.Located != nil || sink.Planned != nil
	if hasSink && job.isFleet() {
		return e.runFleet(ctx, job, sink)
	}
	if start := e.config.Trace.StartJob; start != nil {
		var end func(Summary, error)
		traced := job
		traced.Header = nil
		ctx, end = start(ctx, traced)
		defer func() { end(summary, err) }()
	}
	if !hasSink {
		return Summary{Stop: Failed}, errors.New("hiddenweb: the handler is nil")
	}
	plan, spec, err := job.plan()
	if err != nil {
		return Summary{Stop: Failed}, fmt.Errorf("hiddenweb: %w", err)
	}
	parts := e.parts
	if err := checkStrategy(parts.Strategy, plan.Recipe); err != nil {
		return Summary{Stop: Failed}, fmt.Errorf("hiddenweb: %w", err)
	}
	defer e.use()()
	plan.Locating, plan.DryRun = sink.Located != nil, sink.Planned != nil
	plan.Files = e.config.Files != nil && sink.Handle != nil
	if spec, err = e.identify(ctx, job, plan, spec); err != nil {
		return Summary{Stop: Failed}, fmt.Errorf("hiddenweb: %w", err)
	}
	if _, shared := e.store.(store.Cluster); shared {
		if spec.Settings, err = writeSettings(e.config, job, plan.Locating); err != nil {
			return Summary{Stop: Failed}, err
		}
	}
	state, err := e.open(ctx, spec)
	if err != nil {
		return Summary{Stop: Failed}, err
	}
	before := state.Progress()
	// A fetcher of the caller's may sign in by a header, which the engine does not see.
	if job.Name == "" && before.Pages > 0 && e.own == nil {
		e.parts.Logger.WarnContext(ctx, "the store already has this unnamed job, and goes on with it: if that was someone else's, set Job.Name", "job", spec.Key)
	}
	parts = withProgress(parts, e.config.Progress, job.Progress)
	last := lastError{keys: plan.Secrets}
	sink = last.watch(sink)
	err = crawl.Run(ctx, parts, plan, state, sink)
	if _, refused := errors.AsType[crawl.Backlog](err); refused && spec.Refresh {
		if state, err = e.readAgain(ctx, parts, plan, spec, state); state == nil {
			return Summary{Stop: Failed}, err
		}
		if err == nil {
			err = crawl.Run(ctx, parts, plan, state, sink)
		}
	}
	if backlog, ok := errors.AsType[crawl.Backlog](err); ok { // the caller gets the handler's own error
		err = backlog.Unwrap()
	}
	summary, err = summarise(ctx, state, spec, plan.Locating || plan.DryRun, err)
	if summary.NothingToDo = err == nil && before.SitesDone == before.Sites && summary.Records == before.Records; summary.NothingToDo {
		e.parts.Logger.InfoContext(ctx, "nothing is left to do: set Job.Incremental or Job.Refresh to look for changes, or Job.Restart to begin again", "job", spec.Key)
	}
	if closeErr := errors.Join(last.keep(ctx, state, summary.Stop, err), state.Close()); err == nil && closeErr != nil {
		summary.Stop, err = Failed, closeErr
	}
	return summary, err
}

// readAgain refreshes a job without delivering anything. It is for a handler that still refuses a record
// of an earlier run: the site may have corrected it since, and a store delivers its latest reading.
// It returns the job's state, which it may have opened again, or nil if none is open.
func (e *Engine) readAgain(ctx context.Context, parts crawl.Parts, plan crawl.Plan, spec store.Spec, state store.Job) (store.Job, error) {
	if resumed := state.Progress().Requests > 0; resumed { // that run has had the record, and must end before the next begins
		if err := crawl.Run(ctx, parts, plan, state, crawl.Sink{}); err != nil {
			return state, err
		}
		err := state.Close()
		if err == nil {
			state, err = e.open(ctx, spec)
		}
		if err != nil {
			return nil, err
		}
	}
	return state, crawl.Run(ctx, parts, plan, state, crawl.Sink{})
}

// withProgress has the parts report to those of the functions that are not nil.
func withProgress(parts crawl.Parts, reports ...func(Progress)) crawl.Parts {
	reports = slices.DeleteFunc(reports, func(report func(Progress)) bool { return report == nil })
	if len(reports) > 0 {
		parts.Progress = func(p store.Progress) {
			for _, report := range reports {
				report(Progress(p))
			}
		}
	}
	return parts
}

func (e *Engine) open(ctx context.Context, spec store.Spec) (store.Job, error) {
	switch {
	case e.store != nil:
		return e.store.Open(ctx, spec)
	case spec.Refresh:
		return nil, errors.New("hiddenweb: Job.Refresh and Job.Incremental need Config.Store")
	}
	return store.InMemory(spec), nil
}

// Fetch gets one page under the engine's rules: robots.txt, pace, limits and the address guard.
// Any status is an answer, not an error.
func (e *Engine) Fetch(ctx context.Context, url string) (*response.Exchange, error) {
	url, err := parseSeed(url)
	if err != nil {
		return nil, err
	}
	defer e.use()()
	logins := fetch.Logins{}
	request := formmodel.Request{Method: http.MethodGet, URL: logins.Take(url)}
	keys := secret.In(url)
	resp, err := e.parts.Client.Do(secret.NewContext(ctx, keys), fetch.Request{Request: request, Logins: logins, Jar: cmp.Or(e.parts.Jar, fetch.NewJar())})
	if err != nil {
		return nil, keys.HideError(err)
	}
	return &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: request}, nil
}

// use marks the engine busy. The last user to leave closes the default fetcher's connections.
func (e *Engine) use() (leave func()) {
	if e.own == nil {
		return func() {}
	}
	e.own.users.Add(1)
	return func() {
		if e.own.users.Add(-1) == 0 {
			e.own.transport.CloseIdleConnections()
		}
	}
}
