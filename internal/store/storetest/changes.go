package storetest

import (
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

var changesTests = map[string]func(*harness){
	"the latest run's are kept, with old values": func(h *harness) {
		job := spec("job:ann", "a")
		h.crawl(job, map[string][]store.Step{"a": {{
			Forms: []store.Form{form("a", "f")}, Results: results("a", "same", "reread", "untouched", "edited", "lost", "back"),
		}}})
		lists(h, "changes of a first crawl", h.changes(store.Filter{}, ""))

		edited, old := result("a", "edited"), result("a", "edited").Record
		edited.Title, edited.Fields, edited.Links, old.ID = "Rewritten", map[string]string{"Colour": "blue"}, nil, ""
		found := store.Step{Unchanged: []string{"same"}, Results: []store.Result{
			changed(result("a", "added"), store.New), changed(edited, store.Changed), changed(result("a", "reread"), store.Same),
		}}
		h.open(refresh(job))
		h.interrupt(func(site store.DurableSite) { commit(h, site, found) })
		h.crawl(refresh(job), map[string][]store.Step{"a": {
			found, {Gone: []string{"same", "lost", "back"}}, {Results: []store.Result{changed(result("a", "back"), store.New)}},
		}})
		delivered(h, h.job)

		info := h.onlyJob()
		equal(h, "counts", info.Changes, store.ChangeCounts{New: 2, Changed: 1, Gone: 1})
		added := store.Revision{Job: info.ID, Result: changed(result("a", "added"), store.New)}
		revised := store.Revision{Job: info.ID, Result: changed(edited, store.Changed), Before: old}
		lost := store.Revision{Job: info.ID, Result: changed(result("a", "lost"), store.Gone)}
		back := store.Revision{Job: info.ID, Result: changed(result("a", "back"), store.New)}
		lists(h, "changes", h.changes(store.Filter{}, ""), added, revised, lost, back)
		lists(h, "new ones", h.changes(store.Filter{Job: info.ID, Name: "ann", Site: "a"}, store.New), added, back)
		lists(h, "one record's", h.changes(store.Filter{ID: "edited"}, ""), revised)
		lists(h, "gone records", h.records(store.Filter{Gone: true, Name: "ann"}), result("a", "lost"))
		for _, other := range []store.Filter{{Job: info.ID + 1}, {Name: "bob"}, {Site: "b"}, {Form: "g"}, {ID: "same"}} {
			lists(h, "others' changes", h.changes(other, ""))
			other.Gone = true
			lists(h, "others' gone records", h.records(other))
		}

		h.crawl(refresh(job), nil)
		lists(h, "changes of a quiet run", h.changes(store.Filter{}, ""))
		equal(h, "its counts", h.onlyJob().Changes, store.ChangeCounts{})
		lists(h, "a record that went earlier", h.records(store.Filter{Gone: true, ID: "lost"}), result("a", "lost"))
	},

	"many are read in order, and go with their job": func(h *harness) {
		job := spec("job", "a")
		h.crawl(job, map[string][]store.Step{"a": {{Forms: []store.Form{form("a", "f")}}}})
		added := results("a", manyIDs()...)
		for i := range added {
			added[i].Change = store.New
		}
		h.crawl(refresh(job), map[string][]store.Step{"a": {{Results: added}}})
		var ids []string
		for _, change := range h.changes(store.Filter{}, "") {
			ids = append(ids, change.ID)
		}
		lists(h, "ids", ids, manyIDs()...)
		job.Restart = true
		h.crawl(job, map[string][]store.Step{"a": {{Results: results("a", "1")}}})
		lists(h, "changes after a restart", h.changes(store.Filter{}, ""))
	},

	"an error is kept until another run ends": func(h *harness) {
		for _, message := range []string{"it broke \x00 ü", ""} {
			ok(h, h.open(spec("job", "a")).KeepError(h.Context(), message))
			h.open(spec("job", "a"))
			equal(h, "error", h.onlyJob().Error, message)
		}
	},
}

func (h *harness) changes(filter store.Filter, kind store.Change) []store.Revision {
	h.Helper()
	return collect(h, h.backend.Changes(h.Context(), filter, kind))
}

func (h *harness) onlyJob() store.JobInfo {
	h.Helper()
	jobs, err := h.backend.Jobs(h.Context())
	ok(h, err)
	if len(jobs) != 1 {
		h.Fatalf("got %d jobs, want one", len(jobs))
	}
	return jobs[0]
}
