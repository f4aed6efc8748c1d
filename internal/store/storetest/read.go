package storetest

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

var readTests = map[string]func(*harness){
	"jobs and sites say how they stand": func(h *harness) {
		h.crawl(spec("first", "a", "b"), map[string][]store.Step{
			"b": {{Results: results("b", "1", "2"), Forms: []store.Form{form("b", "f")}, Page: &store.Page{URL: address("b", "x"), Status: 404}}},
		})
		delivered(h, h.job)
		h.open(spec("second", "c", "d"))
		h.interrupt(func(store.DurableSite) {})
		jobs := h.jobs(2)
		lists(h, "seeds", jobs[0].Seeds, address("a", ""), address("b", ""))
		lists(h, "finished", []bool{jobs[0].Finished, jobs[1].Finished}, true, false)
		equal(h, "progress", jobs[0].Progress, store.Progress{Sites: 2, SitesDone: 2, Pages: 2, SearchForms: 1, Queries: 3, Records: 2, Expected: 40})
		if jobs[0].Started.IsZero() || jobs[0].Updated.Before(jobs[0].Started) {
			h.Errorf("started %v and updated %v", jobs[0].Started, jobs[0].Updated)
		}
		for i, want := range [][]store.SiteInfo{
			{
				{Name: "b", Entries: []string{address("b", "")}, Done: true, Pages: 1, Records: 2},
				{Name: "a", Entries: []string{address("a", "")}, Done: true, Pages: 1},
			},
			{{Name: "c", Entries: []string{address("c", "")}}},
		} {
			sites, err := h.backend.Sites(h.Context(), jobs[i].ID)
			ok(h, err)
			lists(h, "sites", sites, want...)
		}
	},

	"the latest job's records, forms and pages stand": func(h *harness) {
		linked := store.Page{URL: address("a", "x"), Status: 200, Depth: 1, Target: address("a", "y"), Guess: true, Links: []string{address("b", "")}}
		h.crawl(spec("first", "a", "b"), map[string][]store.Step{
			"a": {{Page: &linked, Results: results("a", "1", "2"), Forms: []store.Form{form("a", "f"), form("a", "g")}}},
			"b": {{Problems: []store.Problem{problem("b", "x")}}},
		})
		newer := result("a", "1")
		newer.Text = "newer"
		h.crawl(spec("second", "a"), map[string][]store.Step{"a": {{Results: []store.Result{newer}, Forms: []store.Form{skipped("a", "f")}}}})
		ctx, first := h.Context(), h.jobs(2)[0].ID

		lists(h, "records", h.records(store.Filter{}), result("a", "2"), newer)
		lists(h, "first records", h.records(store.Filter{Job: first}), results("a", "1", "2")...)
		lists(h, "found", h.search(store.Search{All: phrases("100")}), "2")
		lists(h, "found in the first", h.search(store.Search{All: phrases("1"), Filter: store.Filter{Job: first}}), "1")
		lists(h, "forms", collect(h, h.backend.Forms(ctx, store.Filter{})), form("a", "g"), skipped("a", "f"))
		lists(h, "first forms", collect(h, h.backend.Forms(ctx, store.Filter{Job: first})), form("a", "f"), form("a", "g"))
		lists(h, "another site's forms", collect(h, h.backend.Forms(ctx, store.Filter{Site: "b"})))
		lists(h, "pages", collect(h, h.backend.Pages(ctx, store.Filter{Site: "a"})), *page("a", ""))
		lists(h, "first pages", collect(h, h.backend.Pages(ctx, store.Filter{Site: "a", Job: first})), *page("a", ""), linked)
		lists(h, "problems", h.problems(store.Filter{}), problem("b", "x"))
		lists(h, "another site's problems", h.problems(store.Filter{Site: "a"}))
	},

	"filters narrow records and searches alike": func(h *harness) {
		other := result("b", "3")
		other.Form, other.Fields = "g", map[string]string{"Colour": "Crème  brûlée", "Size": "L"}
		h.crawl(spec("job", "a", "b"), map[string][]store.Step{"a": {{Results: results("a", "1")}}, "b": {{Results: []store.Result{other}}}})
		for _, test := range []struct {
			filter store.Filter
			want   []string
		}{
			{store.Filter{Site: "a"}, []string{"1"}},
			{store.Filter{Form: "g"}, []string{"3"}},
			{store.Filter{ID: "3"}, []string{"3"}},
			{store.Filter{ID: "3", Site: "a"}, nil},
			{store.Filter{Site: "a", Form: "g"}, nil},
			{store.Filter{Site: "' OR 1 --"}, nil},
			{store.Filter{Fields: map[string]string{"COLOUR": " creme brulee", "size": "l"}}, []string{"3"}},
			{store.Filter{Fields: map[string]string{"Colour": "red", "Size": "L"}}, nil},
			{store.Filter{Fields: map[string]string{"Colour": "creme"}}, nil},
			{store.Filter{Fields: map[string]string{`a "b".c`: "02134"}}, []string{"1"}},
		} {
			lists(h, "records", idsOf(h.records(test.filter)), test.want...)
			lists(h, "found", h.search(store.Search{All: phrases("title"), Filter: test.filter, Limit: 1}), test.want...)
			lists(h, "matches", h.matches(store.Search{Filter: test.filter}), test.want...)
		}
	},

	"matches begin at any offset": func(h *harness) {
		h.crawl(spec("job", "a"), map[string][]store.Step{"a": {{Results: results("a", manyIDs()...)}}})
		red := store.Filter{Fields: map[string]string{"Colour": "red"}}
		for _, search := range []store.Search{{}, {Filter: red}, {All: phrases("title")}, {All: phrases("it s"), Filter: red}} {
			for _, search.Offset = range []int{0, 1, 201, 449, 450, 1000} {
				lists(h, "matches", idsOf(collect(h, h.backend.Matches(h.Context(), search))), manyIDs()[min(search.Offset, 450):]...)
				equal(h, "count", h.count(search), 450)
			}
		}
	},

	"a loop may read, write, stop or be cancelled": func(h *harness) {
		h.open(spec("job", "a"))
		h.finish(func(site store.DurableSite) {
			commit(h, site, store.Step{Results: results("a", manyIDs()...)})
			lists(h, "records", idsOf(h.records(store.Filter{})), manyIDs()...)
			for _, err := range h.backend.Records(h.Context(), store.Filter{}) {
				is(h, err, nil)
				commit(h, site, store.Step{Results: results("a", "late")})
				lists(h, "found", h.search(store.Search{All: phrases("late")}), "late")
				break
			}
		})
		ctx, cancel := context.WithCancel(h.Context())
		cancel()
		var last error
		for _, last = range h.backend.Records(ctx, store.Filter{}) {
			is(h, last, context.Canceled)
		}
		is(h, last, context.Canceled)
	},
}

func (h *harness) jobs(want int) []store.JobInfo {
	h.Helper()
	jobs, err := h.backend.Jobs(h.Context())
	if err != nil || len(jobs) != want {
		h.Fatalf("got %d jobs and error %v, want %d", len(jobs), err, want)
	}
	return jobs
}

func (h *harness) records(filter store.Filter) []store.Result {
	h.Helper()
	return collect(h, h.backend.Records(h.Context(), filter))
}

func (h *harness) problems(filter store.Filter) (problems []store.Problem) {
	h.Helper()
	for problem, err := range h.backend.Problems(h.Context(), filter) {
		ok(h, err)
		problems = append(problems, problem)
	}
	return problems
}

func (h *harness) count(search store.Search) int {
	h.Helper()
	n, err := h.backend.Count(h.Context(), search)
	is(h, err, nil)
	return n
}

// matches returns the IDs of all a search's records, and checks their count.
func (h *harness) matches(search store.Search) []string {
	h.Helper()
	ids := idsOf(collect(h, h.backend.Matches(h.Context(), search)))
	equal(h, "count", h.count(search), len(ids))
	return ids
}
