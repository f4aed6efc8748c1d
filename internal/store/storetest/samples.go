package storetest

import (
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const budget = 10

func address(site, path string) string { return "https://" + site + "/" + path }

func spec(key string, sites ...string) store.Spec {
	s := store.Spec{Key: key, MaxRequests: budget, Settings: []byte(`{}`)}
	for _, site := range sites {
		s.Seeds = append(s.Seeds, store.Lead{Site: site, Link: frontier.Link{URL: address(site, "")}, Rank: store.SeedRank})
	}
	return s
}

func refresh(s store.Spec) store.Spec {
	s.Refresh = true
	return s
}

func link(site, path string) frontier.Link {
	return frontier.Link{URL: address(site, path), From: address("a", ""), Anchor: path, Context: "see " + path, Depth: 1}
}

func lead(site, path string, rank float64) store.Lead {
	return store.Lead{Site: site, Link: link(site, path), Rank: rank}
}

func page(site, path string) *store.Page { return &store.Page{URL: address(site, path), Status: 200} }

func problem(site, path string) store.Problem {
	return store.Problem{Site: site, URL: address(site, path), Cause: "the site answered 500"}
}

// form has had 3 queries, and is thought to hide 40 records.
func form(site, id string) store.Form {
	return store.Form{
		ID: id, Site: site,
		Model: &formmodel.Form{
			Page: address(site, ""), Action: address(site, "search"), Method: "GET",
			Fields: []*formmodel.Field{{Name: "q", Type: "text", Label: "Find"}},
		},
		Class:  formmodel.Class{Kind: formmodel.Search, Confidence: 0.9, Reason: "a search box"},
		Match:  matcher.Match{Relevance: 0.5, Relevant: true, Attributes: map[string]string{"q": "Name"}},
		Report: probe.Report{Queries: 3, Records: 10, Estimate: probe.Estimate{Total: 40, Low: 30, High: 50}, Notes: []string{"capped"}},
	}
}

// withGap is a form that is named after its site. Its texts look like a gap that is worth retrying, and
// hold a character that not every database's JSON takes.
func withGap(site string, cause probe.Cause) store.Form {
	f := form(site, site)
	f.Report.Completeness = probe.Incomplete
	f.Report.Gaps = []probe.Gap{{
		Query: formmodel.Query{"cause": {"failed"}}, Page: 2, Cause: cause, Stated: 40, Read: 10, Detail: `"cause":"failed"` + "\x00",
	}}
	return f
}

func skipped(site, id string) store.Form {
	f := form(site, id)
	f.Skipped, f.State, f.Stated = "it may not be sent", store.Withheld, 40
	return f
}

func result(site, id string) store.Result {
	return store.Result{
		Record: response.Record{
			ID: id, URL: address(site, id), Title: "Title " + id, Text: `it's "<b>" 100% ü 木 \`,
			Fields: map[string]string{"Colour": "red", `a "b".c`: "02134"},
			Links:  []response.Link{{Text: `"Plan" ü`, URL: address(site, "plan.pdf?a=1&b=2")}},
			Files:  []response.File{{URL: address(site, "plan.pdf"), Name: "Plan ü.pdf", Type: "application/pdf", Bytes: 5 << 30, SHA256: "9f86", Path: "9f/9f86.pdf"}},
		},
		Site: site, Form: "f", Query: formmodel.Query{"q": {"oak", ""}},
		Source: store.Source{URL: address(site, "find?q=oak&q="), Page: 2, FetchedAt: time.Date(2020, 2, 29, 12, 30, 5, 0, time.UTC)},
	}
}

func results(site string, ids ...string) (results []store.Result) {
	for _, id := range ids {
		results = append(results, result(site, id))
	}
	return results
}

func changed(r store.Result, change store.Change) store.Result {
	r.Change = change
	return r
}

// manyIDs are more than a store would read at once, and are not in the order of their text.
func manyIDs() []string {
	ids := make([]string, 450)
	for i := range ids {
		ids[i] = fmt.Sprint(i)
	}
	return ids
}

func idsOf(results []store.Result) (ids []string) {
	for _, r := range results {
		ids = append(ids, r.ID)
	}
	return ids
}

func entry(form, key, text string) store.Entry {
	judgement := response.Judgement{Verdict: response.Results, Total: 7, Records: []response.Record{result("a", key).Record}}
	return store.Entry{
		Form: form, Key: key, Text: text, Page: 2, Query: formmodel.Query{"q": {key}},
		Answer: store.AnswerOf(probe.Answer{Judgement: judgement, Requests: 1}), Value: &matcher.Value{Text: key, Confidence: 0.5},
	}
}
