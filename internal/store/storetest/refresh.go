package storetest

import (
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

var refreshTests = map[string]func(*harness){
	"a new run revisits the sites with forms": func(h *harness) {
		job := spec("job", "a", "b")
		h.crawl(job, map[string][]store.Step{
			"a": {{Forms: []store.Form{form("a", "f")}, Problems: []store.Problem{problem("a", "x")}, Results: results("a", "1")}},
			"b": {{Forms: []store.Form{skipped("b", "g")}, Problems: []store.Problem{problem("b", "x")}}},
		})
		spendAll(h, h.job)
		delivered(h, h.job)
		equal(h, "progress", h.open(refresh(job)).Progress(), store.Progress{Sites: 2, SitesDone: 1, Pages: 2, SearchForms: 1})
		bare := form("a", "f")
		bare.Report = probe.Report{}
		forms, problems, err := h.job.Findings(h.Context())
		ok(h, err)
		lists(h, "forms", forms, bare, skipped("b", "g"))
		lists(h, "problems", problems, problem("b", "x"))
		lists(h, "sites", h.finish(func(site store.DurableSite) {
			equal(h, "run", history(h, site).Run, 1)
			lists(h, "visited", history(h, site).Visited, address("a", ""))
			equal(h, "requests", spendAll(h, h.job), budget)
		}), "a")
	},

	"a gap does not hold it up": func(h *harness) {
		job := spec("job", "a", "b")
		h.crawl(job, map[string][]store.Step{
			"a": {{Forms: []store.Form{withGap("a", probe.GapFailed)}}}, "b": {{Forms: []store.Form{form("b", "g")}}},
		})
		h.open(refresh(job))
		lists(h, "sites", h.finish(func(site store.DurableSite) { equal(h, "run", history(h, site).Run, 1) }), "a", "b")
	},

	"an unfinished run goes on": func(h *harness) {
		job := refresh(spec("job", "a"))
		for run := range 2 {
			check := func(site store.DurableSite) {
				equal(h, "run", history(h, site).Run, run)
				commit(h, site, store.Step{Page: page("a", ""), Forms: []store.Form{form("a", "f")}})
			}
			h.open(job)
			h.interrupt(check)
			h.open(job)
			lists(h, "sites", h.finish(check), "a")
		}
	},

	"a seed that never answers does not hold it up": func(h *harness) {
		job := spec("job", "a", "dead")
		h.open(job)
		h.finish(func(site store.DurableSite) {
			if site.Name() == "a" {
				commit(h, site, store.Step{Page: page("a", ""), Forms: []store.Form{form("a", "f")}})
			}
		})
		h.open(refresh(job))
		equal(h, "sites", len(h.finish(func(site store.DurableSite) { equal(h, "run", history(h, site).Run, 1) })), 2)
	},

	"a form keeps its request": func(h *harness) {
		job, stated := spec("job", "a"), form("a", "f")
		stated.Source = &recipe.Recipe{Page: "https://a.example/", Request: &recipe.Request{URL: "/api", JSON: []byte(`{"z":12345678901234567890,"a":"1","b":true}`)}}
		h.crawl(job, map[string][]store.Step{"a": {{Forms: []store.Form{stated}}}})
		h.open(refresh(job))
		h.finish(func(site store.DurableSite) {
			history, err := site.History(h.Context())
			if err != nil || len(history.Forms) != 1 || history.Forms[0].Source == nil {
				h.Errorf("got %+v and %v, want the form with its request", history.Forms, err)
				return
			}
			equal(h, "its body", string(history.Forms[0].Source.Request.JSON), string(stated.Source.Request.JSON))
		})
	},

	"the last journal is that of the latest run with one": func(h *harness) {
		job := spec("job", "a")
		var first []store.Entry
		for _, key := range manyIDs() {
			first = append(first, entry("f", key, "first"))
		}
		h.crawl(job, map[string][]store.Step{"a": {{Forms: []store.Form{form("a", "f")}, Journal: first}, {Journal: first[:1]}}})
		second := []store.Entry{entry("f", "0", "second")}
		for _, run := range []struct{ last, written []store.Entry }{{first, nil}, {first, second}, {second, nil}} {
			h.open(refresh(job))
			h.finish(func(site store.DurableSite) {
				equal(h, "an earlier run's entry", recall(h, site, "f", "0"), nil)
				commit(h, site, store.Step{Journal: run.written})
				lists(h, "last journal", collect(h, site.LastJournal(h.Context(), "f")), run.last...)
			})
		}
	},

	"a new reading of the same record is stored and not delivered": func(h *harness) {
		job := spec("job", "a")
		h.crawl(job, map[string][]store.Step{"a": {{Forms: []store.Form{form("a", "f")}, Results: results("a", "moved")}}})
		delivered(h, h.job)
		moved := result("a", "moved")
		moved.URL += "?again"
		h.open(refresh(job))
		h.finish(func(site store.DurableSite) {
			commit(h, site, store.Step{Results: []store.Result{changed(moved, store.Same)}})
			stored, err := site.Stored(h.Context(), []string{"moved"})
			is(h, err, nil)
			equal(h, "stored", stored, map[string]*store.Result{"moved": &moved})
		})
		lists(h, "changes", delivered(h, h.job))
	},

	"records are new, changed, unchanged or gone": func(h *harness) {
		job := spec("job", "a")
		h.crawl(job, map[string][]store.Step{"a": {{Forms: []store.Form{form("a", "f")}, Results: results("a", "same", "edited", "lost", "back")}}})
		delivered(h, h.job)
		edited := result("a", "edited")
		edited.Title = "Rewritten"
		h.open(refresh(job))
		h.finish(func(site store.DurableSite) {
			equal(h, "distinct at first", distinct(h, h.job), 4)
			equal(h, "known at first", known(h, site, "same", "lost"), map[string]bool{})
			commit(h, site,
				store.Step{Results: []store.Result{changed(edited, store.Changed)}, Unchanged: []string{"same"}},
				store.Step{Gone: []string{"same", "edited", "lost", "unheard of"}},
				store.Step{Gone: []string{"lost", "back"}})
			equal(h, "known", known(h, site, "same", "edited", "lost"), map[string]bool{"same": true, "edited": true})
			stored, err := site.Stored(h.Context(), []string{"edited", "lost", "unheard of"})
			is(h, err, nil)
			equal(h, "stored", stored, map[string]*store.Result{"edited": &edited})
			lists(h, "changes", delivered(h, h.job),
				changed(edited, store.Changed), changed(result("a", "lost"), store.Gone), changed(result("a", "back"), store.Gone))
			equal(h, "distinct without the gone", distinct(h, h.job), 2)
			commit(h, site, store.Step{Results: []store.Result{changed(result("a", "back"), store.New)}})
		})
		equal(h, "distinct", distinct(h, h.job), 3)
		equal(h, "count", h.count(store.Search{}), 3)
		lists(h, "changes", delivered(h, h.job), changed(result("a", "back"), store.New))
		lists(h, "records", h.records(store.Filter{}), result("a", "same"), edited, result("a", "back"))
		for word, want := range map[string][]string{"rewritten": {"edited"}, "edited": nil, "lost": nil, "back": {"back"}} {
			lists(h, "search for "+word, h.search(store.Search{All: phrases(word)}), want...)
		}
	},
}
