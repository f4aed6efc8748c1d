package storetest

import (
	"errors"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// findings is a step with a form, a problem and records, all of which mention the owner.
func findings(owner string, ids ...string) map[string][]store.Step {
	step := store.Step{
		Page: page("a", owner), Forms: []store.Form{form("a", "f")}, Problems: []store.Problem{problem("a", owner)},
		Results: results("a", ids...), Journal: []store.Entry{{Form: "f", Key: "k", Text: owner}},
	}
	step.Forms[0].Report.Notes = []string{owner}
	for i := range step.Results {
		step.Results[i].Text = owner
	}
	return map[string][]store.Step{"a": {step}}
}

func (h *harness) assertPaused(site store.DurableSite) {
	h.Helper()
	if err := site.Turn(h.Context(), "a", 0); !errors.As(err, new(store.Paused)) {
		h.Errorf("got %v, want the host's pause", err)
	}
}

var jobsTests = map[string]func(*harness){
	"a name is read as if no other had jobs": func(h *harness) {
		const ann = "ann: 'é' %"
		h.crawl(spec(store.Key("1", ann), "a"), findings("old", "r1", "r2"))
		h.crawl(spec(store.Key("2", ann), "a"), findings("ann", "r2"))
		h.crawl(spec(store.Key("3", "bob"), "a"), findings("bob", "r1", "r2", "r3"))
		h.crawl(spec("4", "a"), findings("nobody", "r2", "r4"))
		ctx, hers := h.Context(), store.Named(h.backend, ann)

		var texts []string
		for _, r := range collect(h, hers.Records(ctx, store.Filter{Site: "a", Form: "f"})) {
			texts = append(texts, r.ID+" "+r.Text)
		}
		lists(h, "records", texts, "r1 old", "r2 ann")
		hits, err := hers.Search(ctx, store.Search{All: phrases("title"), Limit: 10})
		ok(h, err)
		equal(h, "hits", len(hits), 2)
		lists(h, "notes", collect(h, hers.Forms(ctx, store.Filter{}))[0].Report.Notes, "ann")
		equal(h, "last page", collect(h, hers.Pages(ctx, store.Filter{Site: "a"}))[1].URL, address("a", "ann"))
		lists(h, "problems", h.problems(store.Filter{Name: ann}), problem("a", "ann"))
		jobs, err := hers.Jobs(ctx)
		ok(h, err)
		equal(h, "keys", []string{jobs[0].Key, jobs[len(jobs)-1].Key}, []string{"1:" + ann, "2:" + ann})
		lists(h, "records of a name that is a key", h.records(store.Filter{Name: "4"}))
	},
	"deleting a job leaves the others": func(h *harness) {
		h.crawl(spec("1", "a"), findings("ann", "r1"))
		h.crawl(spec("2", "a"), findings("bob", "r1", "r2"))
		if h.backend.Delete(h.Context(), "2") == nil {
			h.Fatal("a job was deleted while it was open")
		}
		ok(h, h.job.Close())
		h.job = nil
		for range 2 {
			ok(h, h.backend.Delete(h.Context(), "2"))
		}
		equal(h, "key", h.jobs(1)[0].Key, "1")
		lists(h, "records", h.records(store.Filter{}), findings("ann", "r1")["a"][0].Results...)
		lists(h, "problems", h.problems(store.Filter{}), problem("a", "ann"))

		// The next job may get the same numbers for its rows.
		h.crawl(spec("3", "a"), findings("eve", "r3"))
		lists(h, "found", h.search(store.Search{All: phrases("bob")}))
		lists(h, "delivered", idsOf(delivered(h, h.job)), "r3")
	},
	"a restart keeps nothing but pauses": func(h *harness) {
		again := spec("1", "a")
		again.Restart = true
		h.open(again) // there is nothing to delete yet
		ok(h, h.job.KeepLearned(h.Context(), "table", []byte(`{}`)))
		h.finish(func(site store.DurableSite) {
			commit(h, site, findings("ann", "r1")["a"]...)
			is(h, site.Pause(h.Context(), "a", time.Hour), nil)
		})
		spendAll(h, h.job)

		h.open(again)
		equal(h, "progress", h.job.Progress(), store.Progress{Sites: 1})
		learned, err := h.job.Learned(h.Context(), "table")
		ok(h, err)
		lists(h, "learned", learned)
		lists(h, "delivered", delivered(h, h.job))
		lists(h, "records", h.records(store.Filter{}))
		lists(h, "visited", h.finish(func(site store.DurableSite) {
			lists(h, "forms", history(h, site).Forms)
			equal(h, "known", len(known(h, site, "r1")), 0)
			h.assertPaused(site)
		}), "a")
		equal(h, "budget", spendAll(h, h.job), budget)
		h.jobs(1)
	},
}
