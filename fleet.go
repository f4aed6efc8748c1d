package hiddenweb

// A recipe whose page is relative serves a fleet: many sites that run the same software. Each seed is a job of its
// own, so it has its own session, expectations and state in a store, whichever host it shares with the others.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

func (j Job) isFleet() bool {
	return j.Recipe != nil && recipeinfo.IsRelative(j.Recipe) && len(j.Seeds) > 1
}

// resolvedAt returns a relative recipe with the pages that it has at a seed.
func resolvedAt(r *recipe.Recipe, seeds []string) (_ *recipe.Recipe, err error) {
	if len(seeds) != 1 {
		return nil, recipeinfo.Errorf(r, "page", "it is relative, so give the sites' addresses as seeds, or else the full address of the form's page")
	}
	own := *r
	own.Also = slices.Clone(r.Also)
	for _, each := range recipeinfo.All(&own) {
		if each.Page, err = weburl.Resolve(seeds[0], each.Page); err != nil {
			return nil, recipeinfo.Errorf(each, "page", "%v", err)
		}
	}
	return &own, nil
}

// members are a fleet's jobs. All are checked before any is run.
func (j Job) members() ([]Job, error) {
	var members []Job
	seedOf := map[string]string{} // by the page that it leads to
	for _, seed := range j.Seeds {
		member := j
		member.Seeds = []string{seed}
		plan, _, err := member.plan()
		if err != nil {
			return nil, err
		}
		switch other, taken := seedOf[plan.Register]; {
		case !taken:
			seedOf[plan.Register], members = seed, append(members, member)
		case other != seed:
			return nil, recipeinfo.Errorf(j.Recipe, "page", "the seeds %s and %s both lead to %s: a seed that is a directory must end in /",
				weburl.WithoutSecrets(other), weburl.WithoutSecrets(seed), plan.Register)
		}
	}
	return members, nil
}

// runFleet runs each seed's job. Only an error of the caller's own function ends the others.
func (e *Engine) runFleet(ctx context.Context, job Job, sink crawl.Sink) (Summary, error) {
	members, err := job.members()
	if err != nil {
		return Summary{Stop: Failed}, fmt.Errorf("hiddenweb: %w", err)
	}
	defer e.use()()
	running, stop := context.WithCancel(ctx)
	defer stop()
	caller := &fleetCaller{stop: stop, progress: make([]Progress, len(members)), reports: []func(Progress){e.config.Progress, job.Progress}}
	quiet := *e
	quiet.config.Progress = nil

	summaries, errs := make([]Summary, len(members)), make([]error, len(members))
	var group errgroup.Group
	group.SetLimit(e.parts.Workers)
	for i, member := range members {
		member.Progress = func(p Progress) { caller.report(i, p) }
		group.Go(func() error {
			if running.Err() != nil { // a job that is to restart must not be deleted now
				summaries[i] = Summary{Progress: Progress{Sites: 1}, Stop: Interrupted, Completeness: probe.Incomplete}
			} else if summaries[i], errs[i] = quiet.run(running, member, caller.sink(sink)); errs[i] != nil {
				errs[i] = fmt.Errorf("%s: %w", weburl.WithoutSecrets(member.Seeds[0]), errs[i])
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs

	whole := sumUp(members, summaries, errs)
	if sink.Handle == nil { // nothing was asked
		whole.Completeness, whole.Gaps = "", nil
	}
	switch {
	case ctx.Err() != nil && whole.Stop != Finished:
		whole.Stop = Interrupted
		return whole, ctx.Err()
	case caller.err != nil:
		whole.Stop = Failed
		return whole, caller.err
	}
	return whole, errors.Join(errs...)
}

// fleetCaller calls the caller's functions one at a time, as a single job does.
type fleetCaller struct {
	mu       sync.Mutex
	err      error // once the handler has failed, it is not called again
	stop     func()
	progress []Progress // of each job
	reports  []func(Progress)
}

func (c *fleetCaller) call(handle func() error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		if c.err = handle(); c.err != nil {
			c.stop()
		}
	}
	return c.err
}

func (c *fleetCaller) sink(own crawl.Sink) (shared crawl.Sink) {
	if own.Handle != nil {
		shared.Handle = func(ctx context.Context, r *store.Result) error {
			return c.call(func() error { return own.Handle(ctx, r) })
		}
	}
	if own.Located != nil {
		shared.Located = func(ctx context.Context, f *store.Form) error {
			return c.call(func() error { return own.Located(ctx, f) })
		}
	}
	if own.Planned != nil {
		shared.Planned = func(ctx context.Context, form string, q probe.Question) error {
			return c.call(func() error { return own.Planned(ctx, form, q) })
		}
	}
	return shared
}

func (c *fleetCaller) report(member int, p Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.progress[member] = p
	var sum Progress
	for _, each := range c.progress {
		each.Sites = max(each.Sites, 1) // it may not have begun
		sum.add(each)
	}
	for _, report := range c.reports {
		if report != nil {
			report(sum)
		}
	}
}

func (p *Progress) add(q Progress) {
	p.Sites += q.Sites
	p.SitesDone += q.SitesDone
	p.Requests += q.Requests
	p.Pages += q.Pages
	p.SearchForms += q.SearchForms
	p.Queries += q.Queries
	p.Records += q.Records
	p.Expected += q.Expected
}

// sumUp makes one summary of a fleet's. It ends as the worst of them did, and each gap names its seed.
func sumUp(members []Job, summaries []Summary, errs []error) Summary {
	stops := []Stop{Finished, BudgetSpent, Interrupted, Failed}
	words := []probe.Completeness{probe.Proven, probe.Estimated, probe.Unknown, probe.Incomplete}
	whole, isEstimated := Summary{Stop: Finished, Completeness: probe.Proven, NothingToDo: true}, true
	for i, s := range summaries {
		seed := weburl.WithoutSecrets(members[i].Seeds[0])
		if errs[i] != nil && len(s.Gaps) == 0 {
			s.Completeness, s.Gaps = probe.Incomplete, []probe.Gap{{Cause: probe.GapFailed, Detail: errors.Unwrap(errs[i]).Error()}}
		}
		whole.add(s.Progress)
		whole.Stop = later(stops, whole.Stop, s.Stop)
		whole.Completeness = later(words, whole.Completeness, cmp.Or(s.Completeness, probe.Unknown))
		whole.Distinct += s.Distinct
		whole.NothingToDo = whole.NothingToDo && s.NothingToDo
		whole.Forms, whole.Problems = append(whole.Forms, s.Forms...), append(whole.Problems, s.Problems...)
		for _, gap := range s.Gaps {
			gap.Detail = seed + ": " + cmp.Or(gap.Detail, string(gap.Cause))
			whole.Gaps = append(whole.Gaps, gap)
		}
		for _, sentence := range s.Evidence {
			whole.Evidence = append(whole.Evidence, seed+": "+sentence)
		}
		for _, sentence := range s.Assumptions {
			whole.Assumptions = append(whole.Assumptions, seed+": "+sentence)
		}
		isEstimated = isEstimated && (s.Estimate.Total > 0 || s.Completeness == probe.Proven)
		whole.Estimate.Total += s.Estimate.Total
		whole.Estimate.Low += s.Estimate.Low
		whole.Estimate.High += s.Estimate.High
	}
	if !isEstimated {
		whole.Estimate = probe.Estimate{}
	}
	if whole.Completeness != probe.Proven {
		whole.Evidence = nil
	}
	if whole.Completeness != probe.Estimated {
		whole.Assumptions = nil
	}
	return whole
}

// later is the one of two values that comes later in an order.
func later[T comparable](order []T, a, b T) T {
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}
