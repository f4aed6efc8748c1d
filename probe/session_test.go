package probe_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// pageOfTen is a page, counted from 0, that links to the next.
func pageOfTen(page int) probe.Answer { return listing(10*page, 10, fmt.Sprint("page=", page+1)) }

func TestPagingEnds(t *testing.T) {
	for name, tt := range map[string]struct {
		afterThird        probe.Answer
		records, requests int
	}{
		"at a page with no link":      {listing(30, 5, ""), 35, 4},
		"at an empty page":            {listing(0, 0, "page=4"), 30, 4},
		"when the last page repeats":  {listing(20, 10, "page=4"), 30, 4},
		"when it comes round again":   {pageOfTen(0), 30, 4},
		"at a page that always fails": {verdict(response.Error), 30, 7},
	} {
		t.Run(name, func(t *testing.T) {
			site := fakeSite{answer: func(params url.Values) probe.Answer {
				if page := intParam(params, "page"); page < 3 {
					return pageOfTen(page)
				}
				return tt.afterThird
			}}
			if r := site.run(t, probe.Words{"a"}, probe.Target{}); r.Records != tt.records || r.Requests != tt.requests {
				t.Errorf("got %d records in %d requests, want %d in %d", r.Records, r.Requests, tt.records, tt.requests)
			}
		})
	}
}

func TestFinishedQueryIsNotSentAgain(t *testing.T) {
	site := fakeSite{answer: func(url.Values) probe.Answer { return listing(0, 3, "") }}
	site.run(t, probe.Words{"a", "b", "a"}, probe.Target{})
	if want := []string{"q=a&token=0", "q=b&token=0"}; !slices.Equal(site.asked, want) {
		t.Errorf("asked %q, want %q", site.asked, want)
	}
}

func TestTokensAreRenewed(t *testing.T) {
	for name, tt := range map[string]struct{ uses, requests int }{
		"lasting":   {100, 8},
		"short":     {4, 8 + 2},
		"used once": {1, 8 + 7 + 2}, // two failures show that each query needs a reload
	} {
		t.Run(name, func(t *testing.T) {
			uses := map[string]int{}
			site := fakeSite{answer: func(params url.Values) probe.Answer {
				if uses[params.Get("token")]++; uses[params.Get("token")] > tt.uses {
					return probe.Answer{Judgement: response.Judgement{Verdict: response.Error, Stale: true}}
				}
				return listing(intParam(params, "q"), 1, "")
			}}
			r := site.run(t, probe.Words{"1", "2", "3", "4", "5", "6", "7", "8"}, probe.Target{})
			if r.Records != 8 || r.Requests != tt.requests {
				t.Errorf("got %d records in %d requests, want 8 in %d", r.Records, r.Requests, tt.requests)
			}
		})
	}
}

func TestLargerPage(t *testing.T) {
	for name, tt := range map[string]struct {
		works bool
		want  []string
	}{
		"is asked for at once from then on": {true, []string{"q=a&token=0", "n=50", "q=b&token=0&n=50", "q=c&token=0&n=50"}},
		"is given up if it brings no more": {false, []string{
			"q=a&token=0", "n=50", "page=1", "q=b&token=0", "n=50", "page=1", "q=c&token=0", "page=1",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			site := fakeSite{answer: func(params url.Values) probe.Answer {
				switch {
				case params.Has("page"):
					return listing(10, 10, "")
				case params.Has("n") && tt.works:
					return listing(0, 20, "")
				}
				a := pageOfTen(0)
				a.Larger = linkTo("n=50")
				return a
			}}
			if r := site.run(t, probe.Words{"a", "b", "c"}, probe.Target{}); r.Records != 20 || !slices.Equal(site.asked, tt.want) {
				t.Errorf("got %d records by %q, want 20 by %q", r.Records, site.asked, tt.want)
			}
		})
	}
}

func TestStops(t *testing.T) {
	always := func(a probe.Answer) func(url.Values) probe.Answer {
		return func(url.Values) probe.Answer { return a }
	}
	thousand := func(params url.Values) probe.Answer {
		a := pageOfTen(intParam(params, "page"))
		a.Total = 1010
		return a
	}
	missing := verdict(response.Error)
	missing.Failed = true
	for name, tt := range map[string]struct {
		answer   func(url.Values) probe.Answer
		target   probe.Target
		stop     probe.Stop
		requests int // at most
	}{
		"the budget":           {thousand, probe.Target{MaxRequests: 7}, probe.BudgetSpent, 7},
		"the target coverage":  {thousand, probe.Target{Coverage: 0.25}, probe.Covered, 26},
		"a wall":               {always(verdict(response.Blocked)), probe.Target{}, probe.Blocked, 1},
		"robots.txt":           {always(probe.Answer{Forbidden: true}), probe.Target{}, probe.Forbidden, 0},
		"a missing page":       {always(missing), probe.Target{}, probe.Failing, 6},
		"a refusal of all":     {always(verdict(response.Error)), probe.Target{}, probe.Failing, 9},
		"the same few records": {always(listing(0, 7, "")), probe.Target{}, probe.Static, 4},
		"the same full page":   {always(listing(0, 20, "")), probe.Target{}, probe.Static, 4},
		"never a match":        {always(verdict(response.Empty)), probe.Target{}, probe.Exhausted, 30},
	} {
		t.Run(name, func(t *testing.T) {
			site := fakeSite{answer: tt.answer}
			if r := site.run(t, nil, tt.target); r.Stop != tt.stop || r.Requests > tt.requests {
				t.Errorf("got %q after %d requests, want %q within %d: %q", r.Stop, r.Requests, tt.stop, tt.requests, site.asked)
			}
		})
	}
}

func TestImpossibleQueryLeavesTheSessionOpen(t *testing.T) {
	site := fakeSite{answer: func(url.Values) probe.Answer { return listing(0, 3, "") }}
	r := site.run(t, probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
		if _, err := s.Submit(ctx, formmodel.Query{"colour": {"red"}}); !errors.Is(err, probe.ErrImpossible) {
			t.Errorf("an unknown field gave the error %v", err)
		}
		_, err := s.Submit(ctx, formmodel.Query{"q": {"red"}})
		return err
	}), probe.Target{})
	if r.Records != 3 || r.Requests != 1 {
		t.Errorf("got %d records in %d requests, want 3 in 1", r.Records, r.Requests)
	}
}

// A resumed crawl answers finished queries from its store, which holds only if they come again.
func TestSameAnswersBringSameQueries(t *testing.T) {
	requests := func() []simsite.Request {
		site := library(300, 1, showsBest(20), anyWord)
		simsite.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{MaxRequests: 50})
		return site.Requests()
	}
	if first, second := requests(), requests(); !reflect.DeepEqual(first, second) {
		t.Errorf("two crawls differ:\n%v\n%v", first, second)
	}
}
