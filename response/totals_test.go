package response_test

import (
	"fmt"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

const nextLink = `<p><a rel=next href="?q=elm&page=9">Next</a></p>`

func TestTotalBesideARange(t *testing.T) {
	pager := func(last int) string {
		return fmt.Sprintf(`<p><b>1</b> <a href="?q=elm&page=2">2</a> … <a href="?q=elm&page=%d">%[1]d</a>`, last)
	}
	for _, tt := range []struct {
		line       string
		page, rows int
		after      string
		total      int
		isGuess    bool
	}{
		{"Įrašai 1–20 iš 302", 1, 20, pager(16), 302, false},
		{"1 302 tietuetta, näytetään 1–20", 1, 20, pager(66), 1302, false},
		{"Færslur 1 til 20 af 1.302", 1, 20, pager(66), 1302, false},
		{"ردیف ۱–۲۰ از ۱٬۳۰۲", 1, 20, pager(66), 1302, false},
		{"पंक्ति १–२० कुल १,२३,४५६", 1, 20, pager(6173), 123456, false},
		{"Įrašai 301–302 iš 302", 16, 2, "", 302, false},
		{"Įrašai 1–7 iš 7", 1, 7, "", 7, false},
		// No pager bears these out.
		{"Įrašai 1–20 iš 302", 1, 20, nextLink, 302, true},
		{"Įrašai 1–20 iš 300+", 1, 20, pager(15), 300, true},
		// These may be the number of pages, or their size.
		{"Įrašai 1–20, lapų 35", 1, 20, pager(35), 0, false},
		{"Įrašai 1–20, lape 20", 1, 20, "", 0, false},
		{"Įrašai 1–12 iš 302", 1, 20, nextLink, 0, false},
		{"Įrašai 11–30 iš 302", 1, 20, nextLink, 0, false},
		{"Atnaujinta 1-20-2024", 1, 20, nextLink, 0, false},
	} {
		x := asked("elm", "<p>"+tt.line+"</p>"+register(tt.rows)+tt.after, nil)
		x.Page = tt.page
		if j := judge(t, x); j.Total != tt.total || j.Approximate != tt.isGuess {
			t.Errorf("%s: total %d, approximate %t; want %d, %t", tt.line, j.Total, j.Approximate, tt.total, tt.isGuess)
		}
	}
}

// lastTotal reads answers of the given sizes, ten rows a page, and returns the total on the first page of the last.
func lastTotal(t *testing.T, sizes []int, line func(matches, before, rows int) string) (total int) {
	t.Helper()
	var memory response.Memory
	for i, matches := range sizes {
		for before := 0; before < matches; before += 10 {
			rows := min(10, matches-before)
			content := "<p>" + line(matches, before, rows) + "</p>" + register(rows)
			if before+rows < matches {
				content += nextLink
			}
			x := asked(fmt.Sprintf("elm%c", 'a'+i), content, &memory)
			x.Page = before/10 + 1
			if j := judge(t, x); x.Page == 1 {
				total = j.Total
			}
		}
	}
	return total
}

func TestTotalsAreLearnedByBehaviour(t *testing.T) {
	sizes := []int{4, 7, 3, 23, 36, 58}
	said := func(n int) string { return fmt.Sprintf("Alls fundust %d færslur á 0,02 sek.", n) }
	for name, tt := range map[string]struct {
		line func(matches, before, rows int) string
		want int
	}{
		"the matches":          {func(matches, _, _ int) string { return said(matches) }, 58},
		"beside other numbers": {func(matches, _, rows int) string { return fmt.Sprintf("Sýni %d, alls %d, úr 900", rows, matches) }, 58},
		"in Thai digits": {func(m, _, _ int) string {
			return fmt.Sprintf("ทั้งหมด %c%c แถว", '๐'+m/10, '๐'+m%10)
		}, 58},
		"the page's rows": {func(_, _, rows int) string { return said(rows) }, 0},
		"the rows so far": {func(_, before, rows int) string { return said(before + rows) }, 0},
		"a constant":      {func(_, _, _ int) string { return said(23) }, 0},
		"a part":          {func(matches, _, _ int) string { return said(min(matches, 7+matches/2)) }, 0},
		"a facet":         {func(matches, _, _ int) string { return fmt.Sprintf(`<a href="/virk">Virk</a> (%d)`, matches) }, 0},
	} {
		if got := lastTotal(t, sizes, tt.line); got != tt.want {
			t.Errorf("%s: total %d, want %d", name, got, tt.want)
		}
	}
	if got := lastTotal(t, []int{23, 23, 23}, func(matches, _, _ int) string { return said(matches) }); got != 0 {
		t.Errorf("a number that has never changed, as a cap would not, is the total %d", got)
	}
}
