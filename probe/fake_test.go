package probe_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// fakeSite is a site with no pages: a function answers each request's parameters.
type fakeSite struct {
	html    string // its form, if not a box with a token
	answer  func(url.Values) probe.Answer
	asked   []string // the query strings
	reloads int      // and the form's token
}

func (f *fakeSite) form() (*formmodel.Form, error) {
	page := fmt.Sprintf(`<form><input type=search name=q><input type=hidden name=token value=%d><button>Search</button></form>`, f.reloads)
	forms, err := formmodel.Parse("https://site.example/", "", []byte(cmp.Or(f.html, page)))
	if err != nil {
		return nil, err
	}
	return forms[0], nil
}

// run has a strategy ask the site. It fills in the target's form and functions.
func (f *fakeSite) run(t *testing.T, strategy probe.Strategy, target probe.Target) probe.Report {
	t.Helper()
	form, err := f.form()
	if err != nil {
		t.Fatal(err)
	}
	target.Form, target.Ask, target.Reload = form, f.ask, f.reload
	report, err := probe.Run(t.Context(), strategy, target)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (f *fakeSite) ask(_ context.Context, q probe.Question) (probe.Answer, error) {
	address, err := url.Parse(q.Request.URL)
	if err != nil {
		return probe.Answer{}, err
	}
	f.asked = append(f.asked, address.RawQuery)
	a := f.answer(address.Query())
	a.Fresh = len(a.Records)
	return a, nil
}

func (f *fakeSite) reload(context.Context) (*formmodel.Form, error) {
	f.reloads++
	return f.form()
}

// listing is an answer with n records, numbered from first, and a next page unless that is empty.
func listing(first, n int, next string) probe.Answer {
	a := probe.Answer{Judgement: response.Judgement{Verdict: response.Results, Next: linkTo(next)}}
	for i := first; i < first+n; i++ {
		a.Records = append(a.Records, response.Record{ID: strconv.Itoa(i), Title: fmt.Sprintf("record word%d", i)})
	}
	return a
}

func linkTo(query string) *formmodel.Request {
	if query == "" {
		return nil
	}
	return &formmodel.Request{Method: http.MethodGet, URL: "https://site.example/?" + query}
}

func verdict(v response.Verdict) probe.Answer {
	return probe.Answer{Judgement: response.Judgement{Verdict: v}}
}

// intParam is 0 for a parameter that is absent.
func intParam(params url.Values, name string) int {
	n, _ := strconv.Atoi(params.Get(name))
	return n
}

func hasGap(report probe.Report, cause probe.Cause) bool {
	return slices.ContainsFunc(report.Gaps, func(g probe.Gap) bool { return g.Cause == cause })
}
