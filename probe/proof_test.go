package probe_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// lacking empties a column in a site's last record.
func lacking(column string) habit {
	return func(s *simsite.Site) { s.Records[len(s.Records)-1][slices.Index(s.Columns, column)] = "" }
}

// striking has a fault at some requests for results in a row.
func striking(fault, first, times int) habit {
	return func(s *simsite.Site) {
		s.Fault = func(n int) int {
			if n >= first && n < first+times {
				return fault
			}
			return 0
		}
	}
}

func TestWhatWouldSlipPastAProofIsFoundOrReported(t *testing.T) {
	var (
		needsField   habit = func(s *simsite.Site) { s.MatchAll = false }
		listsAll     habit = func(s *simsite.Site) { s.MatchAll = true }
		noTotal      habit = func(s *simsite.Site) { s.Total = simsite.NoTotal }
		silentCap    habit = func(s *simsite.Site) { s.Cap, s.Total = 100, simsite.CappedTotal }
		presetNurses habit = func(s *simsite.Site) { s.Fields[1].Preset = "Nurse" }
		nameAlone    habit = func(s *simsite.Site) { s.Fields = s.Fields[:1] }
		byQuarters   habit = func(s *simsite.Site) {
			s.Fields = []simsite.Field{issuedBetween}
			s.Fields[0].Required, s.Fields[0].MaxDays = true, 90
		}
		oneHyphen habit = func(s *simsite.Site) {
			s.Cap, s.Records[0][0] = 25, "Ash-Lee, Anna"
			for i, given := range strings.Split("abcdefghijklmnopqrstuvwxyz", "") {
				s.Records[i+1][0] = "Sm" + given + "th, Mary"
			}
			s.Records[len(s.Records)-1][0] = "Sm-Jones, Ruth"
		}
	)
	cars, register := simsite.Cars, simsite.Register
	for name, tt := range map[string]struct {
		site  *simsite.Site
		whole bool
		want  probe.Completeness
	}{
		"a record with no profession":        {having(register(120, 1), lacking("Profession")), true, probe.Proven},
		"the same, under a preset":           {having(register(120, 1), lacking("Profession"), presetNurses), true, probe.Proven},
		"a car with no price":                {having(cars(250, 1), needsField, lacking("Price")), true, probe.Proven},
		"one car past a silent cap":          {having(cars(101, 1), silentCap), true, probe.Proven},
		"one name past a silent cap":         {having(register(101, 1), listsAll, silentCap), true, probe.Proven},
		"a hyphen past a silent cap":         {having(register(120, 1), nameAlone, noTotal, oneHyphen), true, probe.Estimated},
		"an outage at the second option":     {having(register(120, 1), presetNurses, striking(http.StatusInternalServerError, 4, 6)), true, probe.Proven},
		"too quickly, among the windows":     {having(register(120, 1), byQuarters, striking(simsite.TooQuickly, 12, 1)), true, probe.Estimated},
		"a window that always fails":         {having(register(120, 1), byQuarters, striking(simsite.BreakRecord, 12, 1)), false, probe.Incomplete},
		"a move between an answer's pages":   {having(register(41, 1), listsAll, noTotal, striking(simsite.MoveRecord, 2, 1)), true, probe.Proven},
		"a move before a page of one record": {having(register(51, 1), listsAll, noTotal, striking(simsite.MoveRecord, 2, 1)), true, probe.Proven},
	} {
		t.Run(name, func(t *testing.T) {
			r := crawlIn2025(t, tt.site, hiddenweb.Config{}, hiddenweb.Job{})
			if got := r.Summary.Completeness; got != tt.want || (r.Found == r.Records) != tt.whole || r.Coverage() < 0.9 {
				t.Errorf("got %s with %v, want %s", got, r, tt.want)
			}
		})
	}
}
