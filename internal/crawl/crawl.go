// Package crawl is the loop that joins the stages. Each site is one visit, by one goroutine: it
// explores pages (explore.go), weighs the forms on them (forms.go), and lets a strategy ask those
// that suit the job (harvest.go). What came of each page is committed to the store as one step,
// and the store's new records then go to the handler.
package crawl

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Parts are what an engine works with. Jar, Values and Progress may be nil.
type Parts struct {
	Client      *fetch.Client
	UserAgent   string
	Jar         http.CookieJar
	Classify    func(context.Context, *formmodel.Form) (formmodel.Class, error)
	Values      matcher.Source
	Judge       func(context.Context, *response.Exchange) (response.Judgement, error)
	ReadDetails func(context.Context, response.Record, *response.Exchange) (response.Record, error)
	Strategy    probe.Strategy
	Ranker      frontier.Ranker
	Workers     int
	Logger      *slog.Logger
	Progress    func(store.Progress)
}

// QueryMark is where the words go in Plan.SearchURL.
const QueryMark = "{query}"

// Plan is a job that has been checked, with its defaults filled in.
type Plan struct {
	SeedSites    map[string]bool
	Within       func(url string) bool // the scope
	Topic        frontier.Topic
	SearchURL    string
	Table        *matcher.Table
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
	attributes []string // the names that the caller gave the table

	callbacks sync.Mutex // the caller's handler and progress function are called one at a time
	handle    func(context.Context, *store.Result) error
	handleErr error // once the handler has failed, it is not called again
}

// Run works on a job until it is done, and passes its records to handle.
func Run(ctx context.Context, parts Parts, plan Plan, job store.Job, handle func(context.Context, *store.Result) error) error {
	r := &run{Parts: parts, Plan: plan, job: job, handle: handle, values: matcher.Chain{parts.Values, plan.Table}}
	for _, attribute := range plan.Table.Attributes() {
		if !attribute.Learned {
			r.attributes = append(r.attributes, attribute.Name)
		}
	}
	err := job.Work(ctx, parts.Workers, func(ctx context.Context, site store.Site) error {
		return guard(func() error { return newVisit(r, site).explore(ctx) })
	})
	if err != nil {
		return err
	}
	return guard(func() error { return r.report(ctx) })
}

// report hands the caller the records that are waiting, and the progress.
func (r *run) report(ctx context.Context) error {
	r.callbacks.Lock()
	defer r.callbacks.Unlock()
	if r.handleErr != nil {
		return r.handleErr
	}
	r.handleErr = r.job.Deliver(ctx, func(result *store.Result) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return guard(func() error { return r.handle(ctx, result) })
	})
	if r.handleErr == nil && r.Progress != nil {
		r.Progress(r.job.Progress())
	}
	return r.handleErr
}

// guard turns a panic into an error. The caller's components run on our goroutines, where the
// caller could not recover from one.
func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n\n%s", p, debug.Stack())
		}
	}()
	return f()
}
