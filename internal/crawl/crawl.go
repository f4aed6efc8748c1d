// Package crawl is the loop that joins the stages. A run works on one job, a visit on one of its sites, and a
// harvest on one of that site's forms. What came of each page is committed to the store as one step, and the
// store's new records then go to the handler.
//
// A visit (visit.go) is done by one goroutine, and has these parts:
//
//   - exploration reads pages in search of forms (explore.go), unless recipeTurns follows a recipe there (turns.go, route.go).
//   - siteForms decides which forms to ask (forms.go, decide.go), and siteLists does so for lists (lists.go).
//   - siteTerms and formSteps get past what stands before a form (terms.go, steps.go).
//   - siteText and siteYield know what the site has said and given so far (sitetext.go, yield.go).
//   - siteRefresh holds a refresh's changes back until the site is done (siterefresh.go, revisit.go).
//
// A harvest (harvest.go) lets the strategy ask its form, and has these:
//
//   - formLoader fetches the form again when its tokens are stale (loader.go).
//   - triage, storingCheck and ownTableCheck stop work on a form that is no real search (triage.go, storing.go, owntable.go).
//   - detailReader and formFiles fetch records' own pages and documents (details.go, files.go).
//   - selectorChecks and output hold answers against the recipe, and type their columns (selectors.go, output.go).
//   - formRefresh asks a form that an earlier run has asked (formrefresh.go).
//
// The packages beneath do what needs no knowledge of the loop: client makes every request, discovery chooses
// pages and sites, ask gets answers, judging has them read, browse drives the browser, and replay resumes and refreshes.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/documents"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Parts are what an engine works with. Jar, Prepare, Browser, Files, Values, Ranker, Allow and Progress may be nil.
type Parts struct {
	Client      *fetch.Client
	UserAgent   string
	Jar         http.CookieJar
	Prepare     client.Prepare
	Browser     render.Browser
	Files       documents.Store
	FileBytes   int64 // the limit on one document
	Classify    func(context.Context, *formmodel.Form) (formmodel.Class, error)
	Values      matcher.Source
	Judge       func(context.Context, *response.Exchange) (response.Judgement, error)
	ReadDetails func(context.Context, response.Record, *response.Exchange) (response.Record, error)
	Strategy    probe.Strategy
	Ranker      frontier.Ranker
	Allow       func(url string) bool
	Patience    time.Duration // for a site that has stopped answering
	Workers     int
	Logger      *slog.Logger
	Progress    func(store.Progress)
	Trace       Trace
	// Now is the fetcher's clock: in a replay, that of the recording.
	Now func() time.Time
	// NeverWait says that no site is behind the fetcher, so that a pause would gain nothing.
	NeverWait bool
}

// Plan is a job that has been checked, with its defaults filled in.
type Plan struct {
	Name         string
	Discovery    discovery.Plan
	Logins       fetch.Logins // that the seeds had
	Header       fetch.OwnHeader
	Secrets      secret.Keys // in the seeds' queries, and in the header
	Scope        func(url string) bool
	Topic        frontier.Topic
	Table        *matcher.Table
	Recipe       *recipe.Recipe // nil if the sites are to be explored
	Fallback     []string       // where to explore from, if a learned recipe no longer leads to its form
	Register     string         // the page of a relative recipe, which keeps the IDs of a fleet's sites apart
	Locating     bool           // no form is submitted
	DryRun       bool           // nor here, where the requests are shown instead
	AllowPOST    bool
	AcceptTerms  bool
	Details      bool
	Files        bool          // records' documents are fetched
	Recheck      time.Duration // 0 unless a refresh is to be incremental
	FormRequests int
	Coverage     float64
}

// Sink takes what a job is after: its records, its forms, or the requests of a dry run. A worker has none.
type Sink struct {
	Handle  func(context.Context, *store.Result) error
	Located func(context.Context, *store.Form) error
	Planned func(ctx context.Context, form string, q probe.Question) error
}

// run is one process's work on one job.
type run struct {
	parts   Parts
	plan    Plan
	job     store.Job
	purpose purpose

	terms      *client.Terms
	web        *discovery.Web
	files      *documents.Job // nil if the job wants none
	values     matcher.Chain
	attributes [][]string // the names and aliases that the caller gave the table
	learning   *learning
	opening    *opening // nil unless the purpose is to look up
	formIDs    sync.Map // of the forms found so far, which one site may share with another
	paused     sync.Map // the visits that wait for another turn, by site

	callbacks sync.Mutex // the caller's handler and progress function are called one at a time
	sink      Sink
	handleErr error // once the handler has failed, it is not called again
	refused   bool  // it returned that error itself
}

func newRun(parts Parts, plan Plan, job store.Job, sink Sink) *run {
	if parts.Ranker == nil {
		parts.Ranker = frontier.NewAdaptive(plan.Topic)
	}
	parts.Logger, parts.Trace = plan.Secrets.Logger(parts.Logger), parts.Trace.hiding(plan.Secrets)
	terms := &client.Terms{
		Fetcher: parts.Client, UserAgent: parts.UserAgent, Jar: parts.Jar, Allow: parts.Allow, Logger: parts.Logger,
		Job: plan.Name, Prepare: parts.Prepare, Secrets: plan.Secrets, Header: plan.Header,
		Logins: plan.Logins, Scope: plan.Scope, AllowPOST: plan.AllowPOST, Spend: job.Spend, Parsing: client.NewParsing(),
	}
	r := &run{
		parts: parts, plan: plan, job: job, purpose: purposeOf(plan), sink: sink, terms: terms,
		web:      discovery.NewWeb(plan.Discovery, terms.Within, parts.Ranker),
		files:    newFilesJob(parts, plan, job, terms),
		values:   matcher.Chain{parts.Values, plan.Table},
		learning: &learning{job: job, table: plan.Table, ranker: parts.Ranker, secrets: plan.Secrets},
	}
	for _, attribute := range plan.Table.Attributes() {
		if !attribute.Learned {
			r.attributes = append(r.attributes, append([]string{attribute.Name}, attribute.Aliases...))
		}
	}
	return r
}

// Backlog is the handler's error for a record that an earlier run left undelivered.
type Backlog struct{ error }

func (b Backlog) Unwrap() error { return b.error }

// Run works on a job until it is done.
func Run(ctx context.Context, parts Parts, plan Plan, job store.Job, sink Sink) error {
	r := newRun(parts, plan, job, sink)
	report := func() error { return r.report(ctx) }
	if err := r.learning.share(ctx); err != nil {
		return err
	}
	if err := client.Recover(report); err != nil { // what an earlier run left undelivered
		if r.refused && ctx.Err() == nil {
			return Backlog{err}
		}
		return err
	}
	err := r.work(ctx)
	shareErr := r.learning.share(context.WithoutCancel(ctx))
	if err != nil && !errors.Is(err, store.ErrBudget) {
		return err
	}
	return cmp.Or(shareErr, client.Recover(report), err)
}

// visit gives a site a turn. It goes on with the visit that the site has had so far, or begins one.
func (r *run) visit(ctx context.Context, site store.Site) error {
	return client.Recover(func() (err error) {
		ctx, end := r.parts.Trace.site(ctx, site.Name())
		defer func() {
			err = r.plan.Secrets.HideError(err) // a cluster stores it
			end(failure(err))
		}()
		r.web.Begin(site.Name())
		paused, _ := r.paused.LoadAndDelete(site.Name())
		if v, ok := paused.(*visit); ok && v.continuesIn(site) {
			v.hold(site)
			return v.exploring.explore(ctx)
		}
		return newVisit(r, site).begin(ctx)
	})
}

// report hands the caller what is waiting for them, and the progress.
func (r *run) report(ctx context.Context) error {
	r.callbacks.Lock()
	defer r.callbacks.Unlock()
	switch {
	case r.handleErr != nil:
	case r.sink.Located != nil:
		r.handleErr = r.job.DeliverForms(ctx, unlessDone(ctx, r.sink.Located))
	case r.sink.Handle != nil:
		r.handleErr = r.job.Deliver(ctx, unlessDone(ctx, func(ctx context.Context, result *store.Result) error {
			err := r.sink.Handle(ctx, result)
			r.refused = err != nil
			return err
		}))
	}
	if r.handleErr == nil && r.parts.Progress != nil {
		r.parts.Progress(r.job.Progress())
	}
	return r.handleErr
}

func unlessDone[T any](ctx context.Context, handle func(context.Context, T) error) func(T) error {
	return func(item T) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return client.Recover(func() error { return handle(ctx, item) })
	}
}
