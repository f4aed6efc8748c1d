package probe_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// trialSite is a site whose form, habits and faults were drawn at random.
type trialSite struct {
	*simsite.Site
	random *rand.Rand
	traits []string
	// listable says that some query, or a walk through options, prefixes or dates, lists every record.
	listable bool
	faulty   bool // it fails at times, or its totals are false
}

func (s *trialSite) String() string {
	return fmt.Sprintf("%d records, pages of %d, cap %d: %s", len(s.Records), s.PageSize, s.Cap, strings.Join(s.traits, ", "))
}

func oneOf[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

// oneIn draws whether the site has a trait.
func (s *trialSite) oneIn(n int, trait string) bool {
	has := s.random.IntN(n) == 0
	if has {
		s.traits = append(s.traits, trait)
	}
	return has
}

var (
	nameBox       = simsite.Field{Control: simsite.PrefixBox, Column: "Name", Label: "Last name"}
	issuedBetween = simsite.Field{Control: simsite.DateRange, Column: "Issued"}
)

var trialForms = []struct {
	name string
	make func(s *trialSite, n int, seed uint64)
}{
	{"a keyword box", func(s *trialSite, n int, seed uint64) {
		s.Site = simsite.Books(n, seed)
		s.MatchAll, s.Ranked, s.AnyWord = s.oneIn(2, "lists all"), s.oneIn(2, "ranked"), s.oneIn(4, "any word")
		s.listable = s.MatchAll
	}},
	{"selects and a price", func(s *trialSite, n int, seed uint64) {
		s.Site = simsite.Cars(n, seed)
		s.MatchAll = !s.oneIn(3, "needs a field")
		if s.oneIn(3, "preset make") {
			s.Fields[0].Preset = "Ford"
		}
		if s.oneIn(4, "preset price") {
			s.Fields[2].Preset = "10000..30000"
		}
		s.drawBlanks("Make", "Year", "Price")
	}},
	{"a name alone", func(s *trialSite, n int, seed uint64) {
		s.Site = simsite.Register(n, seed)
		s.Fields = []simsite.Field{nameBox}
		s.Fields[0].Required = s.oneIn(2, "required")
		if s.oneIn(5, "two letters") {
			s.MinLength = 2
		}
	}},
	{"dates alone", func(s *trialSite, n int, seed uint64) {
		s.Site = simsite.Register(n, seed)
		s.Fields = []simsite.Field{issuedBetween}
		s.Fields[0].Required, s.Fields[0].MaxDays = s.oneIn(2, "required"), oneOf(s.random, 0, 31, 90, 365)
		s.traits = append(s.traits, fmt.Sprint("most days ", s.Fields[0].MaxDays))
		if s.oneIn(2, "preset dates") {
			s.Fields[0].Preset = "2024-12-01..2024-12-31"
		}
	}},
	{"a register's many fields", func(s *trialSite, n int, seed uint64) {
		s.Site = simsite.Register(n, seed)
		s.MatchAll = s.oneIn(2, "lists all")
		if s.oneIn(3, "preset profession") {
			s.Fields[1].Preset = "Nurse"
		}
		if s.oneIn(2, "dates") {
			s.Fields = append(s.Fields, issuedBetween)
		}
		s.drawBlanks("Profession", "Town", "Issued")
	}},
}

func newTrialSite(seed uint64) *trialSite {
	random := rand.New(rand.NewPCG(seed, 15))
	form := trialForms[int(seed)%len(trialForms)]
	s := &trialSite{random: random, traits: []string{form.name}, listable: true}
	form.make(s, 60+random.IntN(240), seed)
	s.PageSize, s.PageSizes = oneOf(random, 10, 20, 25, 50), nil
	s.Layout = oneOf(random, simsite.List, simsite.Table, simsite.Cards)
	s.POST, s.Tokens, s.InSession = s.oneIn(3, "POST"), s.oneIn(6, "tokens"), s.oneIn(4, "in session")
	switch {
	case s.oneIn(5, "buttons"):
		s.Paging = simsite.PageButtons
	case s.oneIn(5, "cursor"):
		s.Paging = simsite.Cursor
	}
	s.drawLimits()
	if random.IntN(2) == 0 {
		s.drawFaults()
	}
	return s
}

// drawBlanks may leave a few records with no value in one of some columns.
func (s *trialSite) drawBlanks(columns ...string) {
	if column := oneOf(s.random, columns...); s.oneIn(3, "some have no "+column) {
		for i := s.random.IntN(50); i < len(s.Records); i += 50 {
			s.Records[i][slices.Index(s.Columns, column)] = ""
		}
	}
}

func (s *trialSite) drawLimits() {
	if s.random.IntN(2) == 0 {
		s.Cap = max(s.PageSize, oneOf(s.random, 40, 50, 75, 100, 200)/s.PageSize*s.PageSize)
		s.listable = s.listable && (len(s.Fields) > 0 && s.Fields[0].Control != simsite.TextBox || len(s.Records) <= s.Cap)
		switch {
		case s.oneIn(4, "shows none"):
			s.OverCap = simsite.ShowNone
		case s.oneIn(4, "depth limit"):
			s.OverCap = simsite.FailPastCap
		}
	}
	switch {
	case s.oneIn(4, "no total"):
		s.Total = simsite.NoTotal
	case s.oneIn(8, "rounded total"):
		s.Total = simsite.RoundedTotal
	case s.OverCap == simsite.ShowFirst && s.oneIn(8, "capped total"):
		s.Total = simsite.CappedTotal
	case s.oneIn(10, "wrong total"):
		s.Total, s.faulty = simsite.WrongTotal, true
	}
}

var trialFaults = []struct {
	name  string
	fault int
}{
	{"500", http.StatusInternalServerError}, {"503", http.StatusServiceUnavailable}, {"dropped", -1},
	{"blank page", simsite.BlankPage}, {"too quickly", simsite.TooQuickly}, {"maintenance", simsite.Maintenance},
	{"sessions end", simsite.EndSessions}, {"records move", simsite.MoveRecord}, {"a record breaks", simsite.BreakRecord},
}

// drawFaults has a fault strike now and then, or for some requests in a row, or for a time.
func (s *trialSite) drawFaults() {
	kind, first := oneOf(s.random, trialFaults...), 1+s.random.IntN(15)
	s.faulty, s.InSession = true, s.InSession || kind.fault == simsite.EndSessions
	var strikes func(n int) bool
	switch pattern := s.random.IntN(3); {
	case kind.fault == simsite.BreakRecord:
		s.traits = append(s.traits, fmt.Sprintf("%s at request %d", kind.name, first))
		strikes = func(n int) bool { return n == first }
	case pattern == 0 || kind.fault == simsite.MoveRecord || kind.fault == simsite.EndSessions:
		every := 4 + s.random.IntN(12)
		s.traits = append(s.traits, fmt.Sprintf("%s from request %d on, one in %d", kind.name, first, every))
		strikes = func(n int) bool { return n >= first && (n-first)%every == 0 }
	case pattern == 1 || kind.fault == simsite.BlankPage:
		run := 1 + s.random.IntN(8)
		s.traits = append(s.traits, fmt.Sprintf("%s from request %d on, %d times", kind.name, first, run))
		strikes = func(n int) bool { return n >= first && n < first+run }
	default:
		var began time.Time
		outage := oneOf(s.random, 5*time.Second, time.Minute, 3*time.Minute, time.Hour)
		s.traits = append(s.traits, fmt.Sprintf("%s from request %d on, for %v", kind.name, first, outage))
		strikes = func(n int) bool {
			if n == first {
				began = time.Now()
			}
			return n >= first && time.Since(began) < outage
		}
	}
	s.Fault = func(n int) int {
		if strikes(n) {
			return kind.fault
		}
		return 0
	}
}
