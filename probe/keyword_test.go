package probe_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// greedy is a script that knows the form. It asks for the unused word that most records so far have,
// until it has enough records.
func greedy(enough int) probe.StrategyFunc {
	return func(ctx context.Context, s *probe.Session) error {
		counts, used, seen := map[string]int{"the": 1}, map[string]bool{}, map[string]bool{}
		for len(seen) < enough {
			best := ""
			for word, n := range counts {
				if !used[word] && (n > counts[best] || n == counts[best] && word < best) {
					best = word
				}
			}
			if best == "" {
				break
			}
			used[best] = true
			out, err := s.Submit(ctx, formmodel.Query{"q": {best}})
			if err != nil {
				return err
			}
			for _, r := range out.Records {
				if !seen[r.ID] {
					seen[r.ID] = true
					for _, word := range slices.Compact(slices.Sorted(slices.Values(words.Split(r.Title + " " + r.Text)))) {
						counts[word]++
					}
				}
			}
		}
		return nil
	}
}

func TestKeywordsBeatGreedyUnderASilentCap(t *testing.T) {
	testenv.Slow(t)
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			site := library(2000, seed, showsBest(100))
			baseline, reached := simsite.Test(t, site, hiddenweb.Config{Strategy: greedy(1900)}, hiddenweb.Job{}).RequestsTo(0.95)
			if !reached {
				t.Fatal("greedy did not reach 95%")
			}
			r := simsite.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{MaxRequests: baseline})
			requests, reached := r.RequestsTo(0.95)
			if !reached {
				t.Errorf("got %v; greedy has 95%% by then", r)
			}
			t.Logf("95%% took %d requests, and greedy %d", requests, baseline)
		})
	}
}

func TestKeywordsEmptyAwkwardSites(t *testing.T) {
	testenv.Long(t)
	const noTotal, wrongTotal = simsite.NoTotal, simsite.WrongTotal
	failing := func(every, status int) habit {
		return func(s *simsite.Site) {
			s.Fault = func(n int) int {
				if n%every == 0 {
					return status
				}
				return 0
			}
		}
	}
	for name, tt := range map[string]struct {
		site     *simsite.Site
		coverage float64
		requests int
	}{
		"stems and stop words":      {library(200, 1, pagesOf(50), matching(simsite.Stems), stopWords), 0.99, 70},
		"parts of words":            {library(200, 2, pagesOf(50), matching(simsite.Substrings)), 1, 50},
		"only long words":           {library(200, 3, pagesOf(50), minLength(6)), 0.99, 120},
		"only rare words":           {library(200, 4, tooCommon(0.05)), 0.98, 320},
		"any of the words":          {library(200, 5, pagesOf(50), anyWord, stopWords), 0.99, 60},
		"another alphabet":          {library(200, 6, pagesOf(50), inGreek), 0.99, 60},
		"no spaces":                 {library(200, 7, pagesOf(50), inHan), 0.99, 70},
		"no prose":                  {having(simsite.Cars(200, 8), pagesOf(50), oneBox), 0.99, 70},
		"three records":             {library(3, 9), 1, 45},
		"three records, all listed": {library(3, 10, listsAll, totals(noTotal)), 1, 25},
		"wrong totals":              {library(200, 11, pagesOf(50), totals(wrongTotal)), 1, 60},
		"wrong totals, all listed":  {library(200, 12, pagesOf(50), totals(wrongTotal), listsAll), 1, 30},
		"server errors":             {library(200, 13, pagesOf(20), failing(4, 500)), 1, 100},
		"server errors, all listed": {library(200, 14, listsAll, failing(3, 503)), 1, 60},
		"dropped connections":       {library(200, 15, pagesOf(20), failing(5, -1)), 1, 100},
		"lost pages, all listed":    {library(200, 16, listsAll, failing(6, 404)), 1, 60},
	} {
		t.Run(name, func(t *testing.T) {
			r := simsite.Test(t, tt.site, hiddenweb.Config{}, hiddenweb.Job{MaxRequests: 500})
			if r.Coverage() < tt.coverage || r.Requests > tt.requests {
				t.Errorf("got %v, want %.0f%% within %d", r, 100*tt.coverage, tt.requests)
			}
		})
	}
}

func TestKeywordsStopSoonAfterGainsDryUp(t *testing.T) {
	site := library(1000, 1, pagesOf(20, 500))
	r := simsite.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{})
	listed := 0
	for _, request := range site.Requests() {
		listed += request.Records
	}
	if r.Coverage() < 0.99 || r.Requests > 35 || listed > 4*r.Records {
		t.Errorf("got %v, for which the site listed %d", r, listed)
	}
}

func TestSmallPagesDoNotEndTheSearchEarly(t *testing.T) {
	testenv.Long(t)
	site := simsite.Books(3000, 1)
	site.Ranked, site.Cap, site.PageSize = true, 300, 5
	if r := simsite.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{}); r.Coverage() < 0.97 {
		t.Errorf("stopped at %v", r)
	}
}

func TestWordsAreAskedTogetherWhenEachOverflows(t *testing.T) {
	testenv.Long(t)
	for _, tt := range []struct {
		vocabulary int
		habits     []habit
	}{
		{40, []habit{capAt(50), totals(simsite.CappedTotal)}},
		{30, []habit{capAt(100), pagesOf(25)}},
		{25, []habit{showsBest(100)}},
	} {
		random, site := rand.New(rand.NewPCG(1, 2)), &simsite.Site{About: "Dishes with bab and cac."}
		word := func() string {
			n := min(random.IntN(tt.vocabulary), random.IntN(tt.vocabulary))
			return fmt.Sprintf("%c%c%[1]c", "bcdfgklmnp"[n%10], "aeiou"[n/10])
		}
		for range 1000 {
			site.Records = append(site.Records, []string{word() + " " + word(), word() + " " + word() + " " + word()})
		}
		r := simsite.Test(t, having(site, tt.habits...), hiddenweb.Config{}, hiddenweb.Job{})
		if t.Log(r, r.Summary.Forms[0].Report.Estimate); r.Coverage() < 0.95 {
			t.Errorf("with %d words: %v", tt.vocabulary, r)
		}
	}
}
