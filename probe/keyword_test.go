package probe_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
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
	for seed := range uint64(3) {
		if seed > 0 && testing.Short() {
			break
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			site := library(2000, seed, showsBest(100))
			baseline, reached := hiddenwebtest.Test(t, site, hiddenweb.Config{Strategy: greedy(1900)}, hiddenweb.Job{}).RequestsTo(0.95)
			if !reached {
				t.Fatal("greedy did not reach 95%")
			}
			r := hiddenwebtest.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{MaxRequests: baseline})
			requests, reached := r.RequestsTo(0.95)
			if !reached {
				t.Errorf("got %v; greedy has 95%% by then", r)
			}
			t.Logf("95%% took %d requests, and greedy %d", requests, baseline)
		})
	}
}
