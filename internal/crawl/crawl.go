// Package crawl is the loop that joins the stages. Each site is one visit, by one goroutine: it
// explores pages (explore.go), weighs the forms on them (forms.go), and lets a strategy ask those
// that suit the job (harvest.go). What came of each page is committed to the store as one step,
// and the store's new records then go to the handler.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/ablation"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Parts are what an engine works with. Jar, Browser, Values, Ranker, Allow and Progress may be nil.
type Parts struct {
	Client      *fetch.Client
	UserAgent   string
	Jar         http.CookieJar
	Browser     render.Browser
	Classify    func(context.Context, *formmodel.Form) (formmodel.Class, error)
	Values      matcher.Source
	Judge       func(context.Context, *response.Exchange) (response.Judgement, error)
	ReadDetails func(context.Context, response.Record, *response.Exchange) (response.Record, error)
	Strategy    probe.Strategy
	Ranker      frontier.Ranker
	Allow       func(url string) bool
	Workers     int
	Logger      *slog.Logger
	Progress    func(store.Progress)
}

// QueryMark is where the words go in Plan.SearchURL.
const QueryMark = "{query}"

// Plan is a job that has been checked, with its defaults filled in.
type Plan struct {
	SeedSites    map[string]bool
	Logins       fetch.Logins          // that the seeds had
	Within       func(url string) bool // the scope
	Roams        bool                  // the scope goes beyond the seeds' sites
	Topic        frontier.Topic
	SearchURL    string
	Table        *matcher.Table
	Locating     bool // no form is submitted
	AllowPOST    bool
	Details      bool
	SitePages    int // 0 stops early
	FormRequests int
	Coverage     float64
}

// run is one process's work on one job.
type run struct {
	Parts
	Plan
	job        store.Job
	values     matcher.Chain
	attributes [][]string // the names and aliases that the caller gave the table
	ranker     ranker
	off        ablation.Off
	trees      trees

	leads                       leads
	centres                     centres
	formIDs                     sync.Map // of the forms that suit the job, which one site may share with another
	blocked                     sync.Map // origins
	sitemapsTried, sitemapsPaid atomic.Int64

	sharing sync.Mutex
	shared  time.Time // when what was learned last went to the store

	callbacks sync.Mutex // the caller's handler and progress function are called one at a time
	Sink
	handleErr error // once the handler has failed, it is not called again
}

// Sink takes what a job is after: its records, or its forms. A worker has neither.
type Sink struct {
	Handle  func(context.Context, *store.Result) error
	Located func(context.Context, *store.Form) error
}

func newRun(ctx context.Context, parts Parts, plan Plan, job store.Job, sink Sink) *run {
	trees := newTrees()
	r := &run{
		Parts: trees.admit(parts), trees: trees, Plan: plan, Sink: sink, job: job, off: ablation.From(ctx),
		values:  matcher.Chain{parts.Values, plan.Table},
		leads:   leads{known: map[string]*waitingLead{}},
		centres: centres{good: map[string]bool{}, read: map[string]bool{}},
	}
	r.ranker = newRanker(parts.Ranker, plan.Topic, r.off)
	if parts.Allow != nil {
		r.Within = func(url string) bool { return plan.Within(url) && parts.Allow(url) }
	}
	for _, attribute := range plan.Table.Attributes() {
		if !attribute.Learned {
			r.attributes = append(r.attributes, append([]string{attribute.Name}, attribute.Aliases...))
		}
	}
	return r
}

// Run works on a job until it is done.
func Run(ctx context.Context, parts Parts, plan Plan, job store.Job, sink Sink) error {
	r := newRun(ctx, parts, plan, job, sink)
	report := func() error { return r.report(ctx) }
	if err := r.share(ctx); err != nil {
		return err
	}
	if err := guard(report); err != nil { // what an earlier run left undelivered
		return err
	}
	err := r.work(ctx)
	shareErr := r.share(context.WithoutCancel(ctx))
	if err != nil && !errors.Is(err, store.ErrBudget) {
		return err
	}
	return cmp.Or(shareErr, guard(report), err)
}

func (r *run) visit(ctx context.Context, site store.Site) error {
	return guard(func() error { return r.takeTurn(ctx, site) })
}

// report hands the caller what is waiting for them, and the progress.
func (r *run) report(ctx context.Context) error {
	r.callbacks.Lock()
	defer r.callbacks.Unlock()
	switch {
	case r.handleErr != nil:
	case r.Located != nil:
		r.handleErr = r.job.DeliverForms(ctx, unlessDone(ctx, r.Located))
	case r.Handle != nil:
		r.handleErr = r.job.Deliver(ctx, unlessDone(ctx, r.Handle))
	}
	if r.handleErr == nil && r.Progress != nil {
		r.Progress(r.job.Progress())
	}
	return r.handleErr
}

func unlessDone[T any](ctx context.Context, handle func(context.Context, T) error) func(T) error {
	return func(item T) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return guard(func() error { return handle(ctx, item) })
	}
}
