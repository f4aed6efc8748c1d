package sample_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/simulated"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

func TestWordsFindNearlyAllAndTheEstimateAllowsForTheRest(t *testing.T) {
	for seed := range uint64(5) {
		r := simulated.New(500, seed)
		if err := sample.New(r.Site()).Search(t.Context(), space.Region{}, func() bool { return false }); err != nil {
			t.Fatal(err)
		}
		unseen, ok := r.Ledger.Unseen(r.Ledger.Observations())
		if found := r.Ledger.Found(); found < 495 || !ok || found+unseen < 500 || r.Asked > 100 {
			t.Errorf("seed %d: found %d by %d words, and estimated %d more, %t", seed, found, r.Asked, unseen, ok)
		}
	}
}

func TestWordsWithinAPartStopAtItsTotal(t *testing.T) {
	r := simulated.New(300, 1)
	r.Cap, r.HasTotals = 20, true
	site, town := r.Site(), space.Region{}.With(space.Choice{List: r.Towns, Index: 0})
	sampler := sample.New(site)
	part, err := site.Read(t.Context(), ledger.Needed, town, nil)
	if err == nil {
		err = sampler.Within(t.Context(), part)
	}
	if want := len(r.Matches(town)); err != nil || r.Ledger.Found() != want || r.Asked > 45 {
		t.Errorf("found %d of %d records by %d queries, with the error %v", r.Ledger.Found(), want, r.Asked, err)
	}
}
