package probe_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/expert"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// cappedRegister shows 100 matches of a query, and has only the given fields.
func cappedRegister(n int, fields ...simsite.Field) *simsite.Site {
	site := simsite.Register(n, 1)
	site.Cap, site.MinLength, site.Fields = 100, 2, fields
	return site
}

func TestRegistersAreEmptiedNearlyAsCheaplyAsByAPlainWalk(t *testing.T) {
	month := issuedBetween
	month.Required, month.MaxDays = true, 31
	for name, tt := range map[string]struct {
		field simsite.Field
		walk  expert.Cut
	}{
		"surnames": {nameBox, expert.Prefixes("last_name")},
		"dates":    {month, expert.Dates("issued", time.Date(2024, time.December, 31, 0, 0, 0, 0, time.UTC), 3653, 31)},
	} {
		for records, skip := range map[int]func(testing.TB){3000: testenv.Long, 30_000: testenv.Slow} {
			t.Run(fmt.Sprint(records, " ", name), func(t *testing.T) {
				skip(t)
				site := cappedRegister(records, tt.field)
				plain := crawlIn2025(t, site, hiddenweb.Config{Strategy: expert.Script(nil, site.Cap, tt.walk)}, hiddenweb.Job{})
				r := crawlIn2025(t, site, hiddenweb.Config{}, hiddenweb.Job{})
				t.Logf("got %v, and the plain walk %v", r, plain)
				if plain.Found != records || r.Found != records || r.Summary.Completeness != probe.Estimated || 4*r.Requests > 5*plain.Requests {
					t.Errorf("it is %s; want all the records from both, estimated within 1.25 times the walk", r.Summary.Completeness)
				}
			})
		}
	}
}

func TestCoverageStopsNearItsTargetOnARegister(t *testing.T) {
	testenv.Long(t)
	for name, change := range map[string]habit{
		"a capped listing":    func(s *simsite.Site) { s.MatchAll = true },
		"one field is needed": func(*simsite.Site) {},
		"a name alone":        func(s *simsite.Site) { s.Fields = s.Fields[:1] },
	} {
		for _, target := range []float64{0.5, 0.9} {
			t.Run(fmt.Sprint(name, " to ", target), func(t *testing.T) {
				site := simsite.Register(1000, 1)
				site.Cap = 100
				change(site)
				r := crawlIn2025(t, site, hiddenweb.Config{}, hiddenweb.Job{Coverage: target})
				if stop := searchReport(t, r).Stop; stop != probe.Covered || r.Coverage() < target || r.Coverage() > target+0.05 {
					t.Errorf("got %v and the stop %q, want it within five points of the target", r, stop)
				}
			})
		}
	}
}
