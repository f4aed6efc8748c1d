package storetest

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

var resumeTests = map[string]func(*harness){
	"a pause outlasts its process, and binds every job": func(h *harness) {
		h.open(spec("job", "a"))
		h.interrupt(func(site store.DurableSite) {
			is(h, site.Pause(h.Context(), "busy.example", time.Hour), nil)
			is(h, site.Pause(h.Context(), "busy.example", time.Minute), nil)
			is(h, site.Pause(h.Context(), "rested.example", time.Microsecond), nil)
		})
		for _, key := range []string{"job", "another"} {
			h.open(spec(key, "a"))
			h.interrupt(func(site store.DurableSite) {
				for _, gap := range []time.Duration{0, time.Millisecond, time.Millisecond} {
					err := site.Turn(h.Context(), "busy.example", gap)
					if paused, _ := errors.AsType[store.Paused](err); paused.Left < 50*time.Minute || paused.Left > time.Hour {
						h.Errorf("%s: got %v with %v left, want most of an hour", key, err, paused.Left)
					}
					is(h, site.Turn(h.Context(), "rested.example", gap), nil)
				}
			})
		}
	},

	"a site has its history": func(h *harness) {
		job := spec("job", "a")
		moved := page("a", "old")
		moved.Target = address("a", "new")
		h.open(job)
		h.interrupt(func(site store.DurableSite) {
			commit(h, site,
				store.Step{Page: page("a", ""), Queued: []frontier.Link{link("a", "z"), link("a", "old"), link("a", "y")}, Bookmark: []byte(`1`)},
				store.Step{Page: moved, Queued: []frontier.Link{link("a", "")}, Bookmark: []byte(`2`), Forms: []store.Form{form("a", "f")}},
				store.Step{Page: page("a", ""), Problems: []store.Problem{problem("a", "x")}})
		})
		want := store.Progress{Sites: 1, Pages: 2, SearchForms: 1, Queries: 3, Expected: 40}
		equal(h, "progress", h.job.Progress(), want)
		equal(h, "progress after reopening", h.open(job).Progress(), want)
		h.interrupt(func(site store.DurableSite) {
			lists(h, "entries", site.Entries(), job.Seeds[0].Link)
			equal(h, "history", history(h, site), store.History{
				Visited: []string{address("a", ""), moved.URL, moved.Target}, Queue: []frontier.Link{link("a", "z"), link("a", "y")},
				Bookmark: []byte(`2`), Forms: []store.Form{form("a", "f")}, Problems: 1,
			})
		})
	},

	"begun sites go first, and done ones never again": func(h *harness) {
		job := spec("job", "a")
		h.open(job)
		is(h, h.job.Work(h.Context(), 1, func(_ context.Context, site store.Site) error {
			if site.Name() == "a" {
				commit(h, site, store.Step{Page: page("a", ""), Leads: []store.Lead{lead("b", "", 0.1)}})
				return nil
			}
			commit(h, site, store.Step{Leads: []store.Lead{lead("c", "", 0.5), lead("d", "", 0.9), lead("b", "2", 0)}})
			return errStop
		}), errStop)
		equal(h, "progress", h.open(job).Progress(), store.Progress{Sites: 4, SitesDone: 1, Pages: 1})
		lists(h, "sites", h.finish(func(site store.DurableSite) {
			lists(h, "entries", site.Entries(), link(site.Name(), ""))
			commit(h, site, store.Step{Leads: []store.Lead{lead("a", "", 1)}})
		}), "b", "d", "c")
	},

	"a seed of which nothing was read is tried again": func(h *harness) {
		job := spec("job", "a", "b")
		h.open(job)
		h.finish(func(site store.DurableSite) {
			step := store.Step{Page: page(site.Name(), ""), Problems: []store.Problem{problem(site.Name(), "")}, Bookmark: []byte(`1`)}
			if site.Name() == "b" {
				step.Page.Status, step.Queued = 503, []frontier.Link{link("b", "1")}
			}
			commit(h, site, step)
		})
		equal(h, "progress", h.open(job).Progress(), store.Progress{Sites: 2, SitesDone: 1, Pages: 1})
		lists(h, "sites", h.finish(func(site store.DurableSite) {
			lists(h, "entries", site.Entries(), job.Seeds[1].Link)
			past := history(h, site)
			equal(h, "things remembered", len(past.Visited)+len(past.Queue)+len(past.Bookmark)+past.Problems, 0)
		}), "b")
	},

	"a site waits again while it has a gap that a retry may close": func(h *harness) {
		causes := append([]probe.Cause{probe.GapCapped, probe.GapForbidden}, store.RetriedCauses...)
		steps, sites := map[string][]store.Step{}, []string{}
		for _, cause := range causes { // each on a site of its name
			site := string(cause)
			sites, steps[site] = append(sites, site), []store.Step{{
				Forms: []store.Form{withGap(site, cause)}, Results: results(site, site), Journal: []store.Entry{entry(site, "k", "kept")},
			}}
		}
		job, retried := spec("job", sites...), sites[2:]
		h.crawl(job, steps)
		h.crawl(spec("another", "failed"), nil)
		lists(h, "another job's sites", work(h, h.open(spec("another", "failed")), func(store.Site) {}))
		for range 2 {
			equal(h, "sites done", h.open(job).Progress().SitesDone, 2)
			equal(h, "finished", h.jobs(2)[0].Finished, false)
			lists(h, "sites", h.finish(func(site store.DurableSite) {
				name, past := site.Name(), history(h, site)
				lists(h, "forms", past.Forms, withGap(name, probe.Cause(name)))
				equal(h, "run", past.Run, 0)
				equal(h, "known", known(h, site, name), map[string]bool{name: true})
				equal(h, "entry", recall(h, site, name, "k"), new(entry(name, "k", "kept")))
			}), retried...)
		}
		h.open(job)
		h.finish(func(site store.DurableSite) {
			commit(h, site, store.Step{Forms: []store.Form{form(site.Name(), site.Name())}})
		})
		equal(h, "sites done once the gaps are closed", h.open(job).Progress().SitesDone, len(sites))
	},

	"only what was not acknowledged is delivered": func(h *harness) {
		job := spec("job", "a")
		h.open(job)
		h.interrupt(func(site store.DurableSite) {
			commit(h, site, store.Step{Results: results("a", "1"), Forms: []store.Form{form("a", "f")}})
			delivered(h, h.job)
			deliveredForms(h, h.job)
			commit(h, site, store.Step{Results: results("a", "2"), Forms: []store.Form{form("a", "f"), form("a", "g")}})
		})
		equal(h, "records", h.open(job).Progress().Records, 1)
		h.finish(func(site store.DurableSite) {
			equal(h, "known", known(h, site, "1", "2", "3"), map[string]bool{"1": true, "2": true})
			commit(h, site, store.Step{Results: results("a", "1", "3")})
		})
		lists(h, "results", delivered(h, h.job), results("a", "2", "3")...)
		lists(h, "forms", deliveredForms(h, h.job), "g")
	},

	"a step that fails leaves nothing": func(h *harness) {
		job, unwritable := spec("job", "a"), form("a", "f")
		unwritable.Class.Confidence = math.NaN()
		h.open(job)
		h.interrupt(func(site store.DurableSite) {
			step := store.Step{Page: page("a", ""), Leads: []store.Lead{lead("b", "", 1)}, Results: results("a", "1"), Forms: []store.Form{unwritable}}
			if site.Commit(h.Context(), step) == nil {
				h.Error("a form that JSON cannot hold was committed")
			}
			equal(h, "known", known(h, site, "1"), map[string]bool{})
		})
		equal(h, "progress", h.job.Progress(), store.Progress{Sites: 1})
		equal(h, "progress after reopening", h.open(job).Progress(), store.Progress{Sites: 1})
		lists(h, "results", delivered(h, h.job))
	},

	"the budget goes on, and is new once it was spent": func(h *harness) {
		job := spec("job", "a")
		h.open(job)
		h.interrupt(func(site store.DurableSite) {
			for range 4 {
				is(h, h.job.Spend(h.Context()), nil)
			}
			commit(h, site, store.Step{Page: page("a", "")})
		})
		for _, want := range []int{budget - 4, budget} {
			is(h, h.open(job).Work(h.Context(), 1, func(context.Context, store.Site) error {
				equal(h, "requests left", spendAll(h, h.job), want)
				return store.ErrBudget
			}), store.ErrBudget)
		}
		equal(h, "requests", h.open(job).Progress().Requests, 2*budget)
	},

	"the journal and what was learned are kept": func(h *harness) {
		job := spec("job", "a")
		ok(h, h.open(job).KeepLearned(h.Context(), "table", []byte(`1`)))
		ok(h, h.job.KeepLearned(h.Context(), "table", []byte(`2`)))
		h.interrupt(func(site store.DurableSite) {
			commit(h, site, store.Step{Journal: []store.Entry{entry("f", "k", "old")}},
				store.Step{Journal: []store.Entry{entry("f", "k", "new"), entry("g", "k", "other")}})
		})
		h.open(job)
		for name, want := range map[string][]byte{"table": []byte(`2`), "ranker": nil} {
			got, err := h.job.Learned(h.Context(), name)
			ok(h, err)
			equal(h, name, got, want)
		}
		h.interrupt(func(site store.DurableSite) {
			equal(h, "entry", recall(h, site, "f", "k"), new(entry("f", "k", "new")))
			equal(h, "unknown entry", recall(h, site, "f", "other"), nil)
			equal(h, "entry of another form", recall(h, site, "g", "k"), new(entry("g", "k", "other")))
			lists(h, "last journal", collect(h, site.LastJournal(h.Context(), "f")))
		})
	},

	"jobs do not mix": func(h *harness) {
		h.crawl(spec("first", "a"), map[string][]store.Step{"a": {{
			Results: results("a", "1"), Forms: []store.Form{form("a", "f")}, Problems: []store.Problem{problem("a", "x")},
			Journal: []store.Entry{entry("f", "k", "")}, Queued: []frontier.Link{link("a", "1")}, Bookmark: []byte(`1`),
		}}})
		ok(h, h.job.KeepLearned(h.Context(), "table", []byte(`1`)))
		equal(h, "progress", h.open(spec("second", "a")).Progress(), store.Progress{Sites: 1})
		equal(h, "distinct", distinct(h, h.job), 0)
		learned, err := h.job.Learned(h.Context(), "table")
		ok(h, err)
		lists(h, "learned", learned)
		h.finish(func(site store.DurableSite) {
			past := history(h, site)
			equal(h, "things remembered", len(past.Visited)+len(past.Queue)+len(past.Bookmark)+len(past.Forms)+past.Problems, 0)
			equal(h, "known", known(h, site, "1"), map[string]bool{})
			equal(h, "entry", recall(h, site, "f", "k"), nil)
			commit(h, site, store.Step{Results: results("a", "2", "1")})
		})
		lists(h, "results", idsOf(delivered(h, h.job)), "2", "1")
		lists(h, "forms", deliveredForms(h, h.job))
		equal(h, "distinct", distinct(h, h.job), 2)
		lists(h, "the first job's results", idsOf(delivered(h, h.open(spec("first", "a")))), "1")
		equal(h, "the first job's distinct", distinct(h, h.job), 1)
	},
}

func recall(h *harness, site store.DurableSite, form, key string) *store.Entry {
	h.Helper()
	entry, err := site.Recall(h.Context(), form, key)
	is(h, err, nil)
	return entry
}
