package simsite

import (
	"net/http"
	"strings"
	"testing"
)

func TestFaultOnTheSecondPage(t *testing.T) {
	for name, tt := range map[string]struct {
		fault, status int
		shows, says   string
		nextTime      string // what a second search lists, over all its pages
	}{
		"none":            {0, http.StatusOK, "CD", "3–4 of 5", "ABCDE"},
		"a status":        {http.StatusBadGateway, http.StatusBadGateway, "", "Try again later", "ABCDE"},
		"a blank page":    {BlankPage, http.StatusOK, "", "nothing matched", "ABCDE"},
		"too quickly":     {TooQuickly, http.StatusOK, "", "too quickly", "ABCDE"},
		"maintenance":     {Maintenance, http.StatusOK, "", "maintenance", "ABCDE"},
		"sessions end":    {EndSessions, http.StatusOK, "", "expired", "ABCDE"},
		"a record moves":  {MoveRecord, http.StatusOK, "BC", "3–4 of 5", "EABCD"},
		"a record breaks": {BreakRecord, http.StatusInternalServerError, "", "Try again later", "AB"},
	} {
		t.Run(name, func(t *testing.T) {
			v := visit(t, shop(func(s *Site) {
				s.MatchAll, s.InSession, s.PageSize = true, true, 2
				s.Fault = func(n int) int { return map[int]int{2: tt.fault}[n] }
			}), "/search?q=")
			if !v.next() || v.status != tt.status || v.initials() != tt.shows || !strings.Contains(v.body, tt.says) {
				t.Errorf("got status %d and %q, want %d, %q and the words %q", v.status, v.initials(), tt.status, tt.shows, tt.says)
			}
			pages := []string{v.send(http.MethodGet, "/search?q=", nil).initials()}
			for v.next() {
				pages = append(pages, v.initials())
			}
			if got := strings.Join(pages, ""); got != tt.nextTime {
				t.Errorf("the next search lists %q, want %q", got, tt.nextTime)
			}
		})
	}
}

func TestPagerOfASessionFollowsItsLatestSearch(t *testing.T) {
	v := visit(t, shop(func(s *Site) { s.InSession, s.PageSize = true, 1 }), "/search?kind=Seat")
	seats := v.root
	v.send(http.MethodGet, "/search?kind=Table", nil).root = seats
	if !v.next() || v.initials() != "D" {
		t.Errorf("the first search's pager led to %q, want the second table", v.initials())
	}
}

func TestPresetsAreInTheFirstFormOnly(t *testing.T) {
	site := shop(func(s *Site) { s.Fields[2].Preset = "50..500" })
	const preset = `[name=price_min][value="50"], [name=price_max][value="500"]`
	if first, later := visit(t, site, "/").all(preset), visit(t, site, "/search?q=desk").all(preset); len(first) != 2 || len(later) != 0 {
		t.Errorf("%d ends are preset at first and %d in an answer, want 2 and 0", len(first), len(later))
	}
}
