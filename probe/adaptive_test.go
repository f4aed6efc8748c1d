package probe_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func TestAdaptiveEmptiesSitesWithinBudget(t *testing.T) {
	testenv.Long(t)
	cars := simsite.Cars(6000, 1)
	cars.Cap, cars.PageSize = 100, 25
	for name, tt := range map[string]struct {
		site     *simsite.Site
		coverage float64
		requests int
	}{
		"the empty query matches all":    {simsite.Cars(400, 1), 1, 45},
		"a cap, with selects and ranges": {cars, 1, 480},
	} {
		t.Run(name, func(t *testing.T) {
			if tt.site == cars {
				testenv.Repeats(t, "TestDealerIsProvenNearTheFloor")
			}
			r, err := simsite.Run(t.Context(), tt.site, hiddenweb.Config{}, hiddenweb.Job{MaxRequests: 1500})
			if err != nil || r.Coverage() < tt.coverage || r.Requests > tt.requests {
				t.Errorf("got coverage %.3f in %d requests, error %v; want %.2f within %d", r.Coverage(), r.Requests, err, tt.coverage, tt.requests)
			}
		})
	}
}

func TestAdaptiveConforms(t *testing.T) {
	if err := hiddenwebtest.CheckStrategy(probe.Adaptive{}); err != nil {
		t.Error(err)
	}
}
