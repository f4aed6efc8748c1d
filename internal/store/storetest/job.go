package storetest

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

var jobTests = map[string]func(*testing.T, NewJob){
	"sites go best first, by their latest lead": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a", "b"))
		names := work(t, job, func(site store.Site) {
			switch site.Name() {
			case "a":
				commit(t, site,
					store.Step{Leads: []store.Lead{lead("c", "1", 0.9), lead("d", "1", 0.5), lead("e", "1", 0.5), lead("b", "1", 0)}},
					store.Step{Leads: []store.Lead{lead("c", "2", 0.1), lead("c", "1", 0.1), lead("a", "1", 1)}})
			case "b":
				lists(t, "a seed's entries", site.Entries(), spec("", "b").Seeds[0].Link, link("b", "1"))
			case "c":
				lists(t, "entries", site.Entries(), link("c", "1"), link("c", "2"))
				commit(t, site, store.Step{Leads: []store.Lead{lead("d", "2", 1)}})
			}
		})
		lists(t, "sites", names, "a", "b", "d", "e", "c")
		equal(t, "progress", job.Progress(), store.Progress{Sites: 5, SitesDone: 5})
	},

	"workers run at once and share records": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a", "b", "c"))
		var all sync.WaitGroup
		all.Add(3)
		ok(t, job.Work(t.Context(), 3, func(_ context.Context, site store.Site) error {
			all.Done()
			all.Wait()
			for _, id := range manyIDs()[:10] {
				commit(t, site, store.Step{Results: results(site.Name(), id, site.Name()+id)})
			}
			return nil
		}))
		equal(t, "records", len(delivered(t, job)), 40)
		equal(t, "distinct", distinct(t, job), 40)
	},

	"an error cancels the other visits": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a", "b", "c"))
		begun := make(chan struct{})
		is(t, job.Work(t.Context(), 2, func(ctx context.Context, site store.Site) error {
			if site.Name() == "a" {
				<-begun
				return errStop
			}
			close(begun)
			<-ctx.Done()
			return ctx.Err()
		}), errStop)
		equal(t, "progress", job.Progress(), store.Progress{Sites: 3})
	},

	"a spent budget lets the other visits end": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a", "b"))
		begun, spent := make(chan struct{}), make(chan struct{})
		is(t, job.Work(t.Context(), 2, func(ctx context.Context, site store.Site) error {
			if site.Name() == "a" {
				<-begun
				defer close(spent)
				equal(t, "requests", spendAll(t, job), budget)
				return store.ErrBudget
			}
			close(begun)
			<-spent
			return errors.Join(site.Commit(ctx, store.Step{Page: page("b", "")}), ctx.Err())
		}), store.ErrBudget)
		equal(t, "progress", job.Progress(), store.Progress{Sites: 2, SitesDone: 1, Requests: budget, Pages: 1})
	},

	"each record is delivered once, whole and in order": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a"))
		work(t, job, func(site store.Site) {
			equal(t, "known of none", known(t, site), map[string]bool{})
			commit(t, site, store.Step{Results: results("a", "2", "1", "2")})
			equal(t, "known", known(t, site, "1", "3"), map[string]bool{"1": true})
			lists(t, "results", delivered(t, job), results("a", "2", "1")...)
			commit(t, site, store.Step{Results: results("a", manyIDs()[1:]...)})
		})
		lists(t, "later results", idsOf(delivered(t, job)), manyIDs()[3:]...)
		lists(t, "results left", delivered(t, job))
		equal(t, "progress", job.Progress(), store.Progress{Sites: 1, SitesDone: 1, Records: 449, Expected: 449})
	},

	"only nil acknowledges, even once the context has ended": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a"))
		work(t, job, func(site store.Site) { commit(t, site, store.Step{Results: results("a", "1", "2", "3")}) })
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		is(t, job.Deliver(ctx, func(r *store.Result) error {
			if cancel(); r.ID == "1" {
				return nil
			}
			return context.Canceled
		}), context.Canceled)
		equal(t, "distinct", distinct(t, job), 3)
		equal(t, "acknowledged", job.Progress().Records, 1)
		lists(t, "results left", idsOf(delivered(t, job)), "2", "3")
	},

	"sites commit while the handler runs": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a"))
		var ids []string
		work(t, job, func(site store.Site) {
			commit(t, site, store.Step{Results: results("a", "1")})
			is(t, job.Deliver(t.Context(), func(r *store.Result) error {
				ids = append(ids, r.ID)
				return site.Commit(t.Context(), store.Step{Results: results("a", "2")})
			}), nil)
		})
		lists(t, "results", append(ids, idsOf(delivered(t, job))...), "1", "2")
	},

	"forms are replaced, counted and delivered once": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a"))
		later := form("a", "f")
		later.Report.Queries, later.Report.Records = 5, 60
		work(t, job, func(site store.Site) {
			commit(t, site, store.Step{Forms: []store.Form{form("a", "f"), skipped("a", "login"), skipped("a", "e")}})
			is(t, job.DeliverForms(t.Context(), func(*store.Form) error { return errStop }), errStop)
			lists(t, "forms", deliveredForms(t, job), "f")
			commit(t, site, store.Step{Forms: []store.Form{later, form("a", "e")}})
			lists(t, "later forms", deliveredForms(t, job), "e")
		})
		equal(t, "progress", job.Progress(), store.Progress{Sites: 1, SitesDone: 1, SearchForms: 2, Queries: 8, Expected: 100})
		forms, _, err := job.Findings(t.Context())
		ok(t, err)
		lists(t, "findings", forms, later, skipped("a", "login"), form("a", "e"))
	},

	"pages count if they were read, and problems are kept": func(t *testing.T, newJob NewJob) {
		job := newJob(t, spec("job", "a"))
		want := []store.Problem{problem("a", "z"), problem("a", "y")}
		work(t, job, func(site store.Site) {
			commit(t, site, store.Step{Page: page("a", "")}, store.Step{Page: &store.Page{URL: address("a", "z"), Status: 500}, Problems: want})
		})
		equal(t, "pages", job.Progress().Pages, 1)
		_, problems, err := job.Findings(t.Context())
		ok(t, err)
		lists(t, "problems", problems, want...)
	},
}
