package probe_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

var (
	firstSeed  = flag.Uint64("trial.seed", 0, "the first seed of the long trial of completeness")
	trialSites = flag.Uint64("trial.sites", 150, "how many sites it crawls")
)

// crawlIn2025 is simsite.Test on a clock that stands just after a register's last day.
func crawlIn2025(t *testing.T, site *simsite.Site, config hiddenweb.Config, job hiddenweb.Job) (report simsite.Report) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2025, time.January, 2, 12, 0, 0, 0, time.UTC)))
		var err error
		if report, err = simsite.Run(t.Context(), site, config, job); err != nil {
			t.Errorf("the crawl failed after %v: %v", report, err)
		}
	})
	return report
}

// tally counts what the crawls of some sites said.
type tally struct {
	sites, whole, inside int
	said                 map[probe.Completeness]int
}

func (c *tally) add(r simsite.Report) {
	if c.said == nil {
		c.said = map[probe.Completeness]int{}
	}
	c.sites++
	c.said[r.Summary.Completeness]++
	if r.Found == r.Records {
		c.whole++
	}
	if e := r.Summary.Estimate; r.Summary.Completeness == probe.Estimated && e.Low <= r.Records && r.Records <= e.High {
		c.inside++
	}
}

func (c *tally) row(name string) string {
	return fmt.Sprintf("| %s | %d | %d | %d | %d (%d) | %d | %d |", name, c.sites, c.whole,
		c.said[probe.Proven], c.said[probe.Estimated], c.inside, c.said[probe.Unknown], c.said[probe.Incomplete])
}

// runTrial crawls some seeded sites, and fails for a false proof or a record that came twice.
func runTrial(t *testing.T, first, sites uint64) (listable, all tally) {
	var others, faulty tally
	for seed := first; seed < first+sites; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			site := newTrialSite(seed)
			r := crawlIn2025(t, site.Site, hiddenweb.Config{Delay: time.Second}, hiddenweb.Job{AllowPOST: true, MaxRequests: 3000})
			s, group := r.Summary, &others
			if site.faulty {
				group = &faulty
			} else if site.listable {
				group = &listable
			}
			group.add(r)
			all.add(r)
			t.Logf("%s %v, %v, listable %t, faulty %t; %v", s.Completeness, s.Estimate, r, site.listable, site.faulty, site)
			if s.Completeness == probe.Proven && r.Found < r.Records || r.Repeats+r.Strays > 0 {
				t.Errorf("%s with %v", s.Completeness, r)
			}
		})
	}
	t.Log("\n" + strings.Join([]string{
		"| Sites | Number | Read whole | Proven | Estimated (truth inside) | Unknown | Incomplete |",
		listable.row("Healthy, and can list everything"), others.row("Healthy, by words only"), faulty.row("With faults"), all.row("All"),
	}, "\n"))
	return listable, all
}

func TestNoProofIsFalseOnAFewRandomSites(t *testing.T) { runTrial(t, 10_000, 15) }

func TestCompletenessHoldsOnRandomSites(t *testing.T) {
	testenv.Slow(t)
	listable, all := runTrial(t, *firstSeed, *trialSites)
	// Nearly half of them can only be walked by prefixes or by limited periods, which rests on an assumption.
	if proven, estimated := listable.said[probe.Proven], listable.said[probe.Estimated]; 2*proven < listable.sites || 10*(proven+estimated) < 9*listable.sites {
		t.Errorf("of %d healthy sites that can list everything, %d are proven and %d estimated; want half, and 90%% together", listable.sites, proven, estimated)
	}
	if estimated := all.said[probe.Estimated]; 10*all.inside < 9*estimated {
		t.Errorf("%d of %d intervals hold the truth, want 90%%", all.inside, estimated)
	}
}
