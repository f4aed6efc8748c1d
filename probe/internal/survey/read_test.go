package survey_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/simulated"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

func TestARegionIsAskedForOnceUnlessItIsReread(t *testing.T) {
	register := simulated.New(40, 1)
	site, town := register.Site(), space.Region{}.With(space.Choice{List: register.Towns, Index: 2})
	first, err := site.Read(t.Context(), ledger.Needed, town, survey.ToTheEnd)
	if want := len(register.Matches(town)); err != nil || first.New != want || len(first.Sample) != want {
		t.Fatalf("got %d new records and a sample of %d, and %v; want %d", first.New, len(first.Sample), err, want)
	}
	again, err := site.Read(t.Context(), ledger.Needed, town, survey.ToTheEnd)
	if err != nil || again.Observation != first.Observation || again.New != 0 || register.Asked != 1 {
		t.Errorf("a second Read brought %d new records, after %d requests in all, and %v", again.New, register.Asked, err)
	}
	fresh, err := site.Reread(t.Context(), ledger.Needed, town, survey.ToTheEnd)
	if known, _ := site.Known(town); err != nil || register.Asked != 2 || known.Observation != fresh.Observation || fresh.New != 0 {
		t.Errorf("Reread made it %d requests, with %d new records, and %v", register.Asked, fresh.New, err)
	}
}
