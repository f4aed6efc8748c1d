package probe_test

import (
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

var zipBox = simsite.Field{Control: simsite.InertBox, Label: "ZIP code", Required: true, Pattern: `\d{5}`}

// dealer has selects for make and year, a price range and a required ZIP code, and a cap of 100.
func dealer(n int, seed uint64) *simsite.Site {
	site := simsite.Cars(n, seed)
	site.Cap, site.Fields = 100, append(site.Fields, zipBox)
	return site
}

// tableOf has an attribute for each list: its name, then its values.
func tableOf(t *testing.T, lists ...[]string) *matcher.Table {
	t.Helper()
	var attributes []matcher.Attribute
	for _, list := range lists {
		a := matcher.Attribute{Name: list[0]}
		for _, text := range list[1:] {
			a.Values = append(a.Values, matcher.Value{Text: text})
		}
		attributes = append(attributes, a)
	}
	table, err := matcher.New(attributes...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func carTable(t *testing.T) *matcher.Table {
	return tableOf(t, []string{"Make", "Toyota", "Ford"}, []string{"Year"}, []string{"Price"}, []string{"ZIP code", "10001"})
}

func TestUnpricedCarsDoNotCostASecondReading(t *testing.T) {
	site := dealer(1500, 1)
	site.Fields = slices.Delete(site.Fields, 1, 2) // without years, the commonest makes stay over the cap
	for i := 0; i < len(site.Records); i += 20 {
		site.Records[i][slices.Index(site.Columns, "Price")] = ""
	}
	r := simsite.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{Table: carTable(t)})
	if report := r.Summary.Forms[0].Report; r.Coverage() < 0.97 || r.Requests > 130 || !hasGap(report, probe.GapCount) {
		t.Errorf("got %v and notes %q, want 97%% within 130 and a gap for the rest", r, report.Notes)
	}
}

func TestCappedDealerIsEmptiedWithinTwiceTheFloor(t *testing.T) {
	// A quick run has fewer habits, not fewer cars: on a small site the fixed costs hide what the cars cost.
	const records, most = 6000, 480
	quick := []string{"one-time tokens", "stated bounds", "a range by another name"}
	for name, habit := range map[string]func(*simsite.Site){
		"GET":                     func(*simsite.Site) {},
		"POST":                    func(s *simsite.Site) { s.POST = true },
		"one-time tokens":         func(s *simsite.Site) { s.POST, s.Tokens = true, true },
		"stated bounds":           func(s *simsite.Site) { s.Fields[2].Bounds = true },
		"a range by another name": func(s *simsite.Site) { s.Fields[2].Label, s.Total = "Budget", simsite.NoTotal },
		"no total":                func(s *simsite.Site) { s.Total = simsite.NoTotal },
		"capped total":            func(s *simsite.Site) { s.Total = simsite.CappedTotal },
		"rounded total":           func(s *simsite.Site) { s.Total = simsite.RoundedTotal },
		"wrong total":             func(s *simsite.Site) { s.Total = simsite.WrongTotal },
	} {
		t.Run(name, func(t *testing.T) {
			if !slices.Contains(quick, name) {
				testenv.Repeats(t, "the dealers with other habits")
			}
			t.Parallel()
			site := dealer(records, uint64(len(name)))
			habit(site)
			r := simsite.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{Table: carTable(t), AllowPOST: true, MaxRequests: 1000})
			if r.Found < records || r.Requests > most {
				t.Errorf("got %v, want all within %d", r, most)
			}
		})
	}
}

func TestDealerIsProvenNearTheFloor(t *testing.T) {
	testenv.Long(t)
	const records, most = 6000, 312 // 1.3 times its 240 pages
	r := simsite.Test(t, dealer(records, 1), hiddenweb.Config{}, hiddenweb.Job{Table: carTable(t)})
	if r.Found < records || r.Requests > most || r.Summary.Completeness != probe.Proven {
		t.Errorf("got %s with %v, want all proven within %d", r.Summary.Completeness, r, most)
	}
}
