package probe_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// traders is a register of 137 records, with 40 more for a request that has a certain parameter.
type traders struct {
	field, beside, inRow string // markup; {q} stands for the query, and {n} for the row
	more, robots         string
	acted                []string
}

func (s *traders) RoundTrip(r *http.Request) (*http.Response, error) {
	w, asked := httptest.NewRecorder(), r.URL.Query()
	if asked.Has("zib") {
		s.acted = append(s.acted, r.URL.String())
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	form := `<title>Traders</title><header><form action=/search><input type=search name=q>` + s.field + `<button>Search</button></form></header>`
	switch r.URL.Path {
	case "/robots.txt":
		fmt.Fprint(w, s.robots)
	case "/search":
		fmt.Fprint(w, form+s.answer(asked))
	default:
		fmt.Fprint(w, form)
	}
	return w.Result(), nil
}

func (s *traders) answer(asked url.Values) string {
	trees, trades := strings.Fields("oak elm ash yew fir pine birch maple cedar alder hazel larch rowan"), strings.Fields("miller baker smith cooper mason weaver tailor")
	records := 137
	if s.more != "" && strings.Contains(asked.Encode(), s.more) {
		records += 40
	}
	var rows []string
	for i := range records {
		title := fmt.Sprintf("%s %s no%d", trees[i%len(trees)], trades[i%len(trades)], i)
		if row := fmt.Sprintf(`<li><h3><a href="/trader/%d">%s</a></h3><p>Licensed in the county</p>`, i, title); strings.Contains(title, asked.Get("q")) {
			rows = append(rows, row+strings.Repeat(strings.ReplaceAll(s.inRow, "{n}", strconv.Itoa(i)), 1-min(i%5, 1)))
		}
	}
	if len(rows) == 0 {
		return "<p>No results found.</p>"
	}
	page, _ := strconv.Atoi(asked.Get("page"))
	from := min(20*max(page-1, 0), len(rows))
	out := fmt.Sprintf("<main><p>%d results</p><div>%s</div><ul class=results>%s</ul>",
		len(rows), strings.ReplaceAll(s.beside, "{q}", url.QueryEscape(asked.Get("q"))), strings.Join(rows[from:min(from+20, len(rows))], ""))
	if from+20 < len(rows) {
		asked.Set("page", strconv.Itoa(max(page, 1)+1))
		out += `<a rel=next href="/search?` + asked.Encode() + `">Next</a>`
	}
	return out
}

func TestWhatAnAnswerOffersIsTriedOrNamed(t *testing.T) {
	var eightTabs strings.Builder
	for name := range strings.FieldsSeq("aa bb cc dd ee ff gg hh") {
		eightTabs.WriteString(`<a href="/search?q={q}&vok=` + name + `">Vok ` + name + `</a> `)
	}
	const archive = `<a href="/search?q={q}&tab=old">Vok</a>`
	for name, tt := range map[string]struct {
		site    traders
		records int
		want    probe.Completeness
	}{
		"a tab":                       {traders{beside: archive, more: "tab=old"}, 177, probe.Proven},
		"a tab in unknown words":      {traders{beside: `<b>Vik</b> <a href="/search?q={q}&vok=zu">Vok</a>`, more: "vok=zu"}, 177, probe.Proven},
		"the third of eight":          {traders{beside: eightTabs.String(), more: "vok=cc"}, 177, probe.Proven},
		"a button":                    {traders{beside: `<form action=/search><input type=hidden name=q value="{q}"><button name=tab value=old>Vok</button></form>`, more: "tab=old"}, 177, probe.Proven},
		"a hidden field":              {traders{field: `<input type=hidden name=vok value=a>`, beside: `<a href="/search?vok=zu">Vok</a>`, more: "vok=zu"}, 177, probe.Proven},
		"a value that the list lacks": {traders{field: `<select name=vok><option value="">All<option>a<option>b</select>`, beside: `<a href="/search?q={q}&vok=zu">Vok</a>`, more: "vok=zu"}, 177, probe.Proven},
		"a second button":             {traders{field: `<button name=b value=quick>Search</button><button name=b value=full>Search in full</button>`, more: "b=full"}, 177, probe.Proven},
		"a forbidden tab":             {traders{beside: archive, more: "tab=old", robots: "User-agent: *\nDisallow: /*tab=\n"}, 137, probe.Estimated},
		"a tab for a script":          {traders{beside: `<b>Vik</b> <a href="#" onclick="vok()">Vok</a>`}, 137, probe.Estimated},
		"tools in unknown words":      {traders{beside: `<a href="/search?q={q}&zib=ma">Zib ma</a> <a href="/search?q={q}&zib=fi">Zib fi</a>`}, 137, probe.Estimated},
		"a tool in some rows":         {traders{inRow: `<a href="/vok?zib={n}">Zib 3 vok</a>`}, 137, probe.Estimated},
	} {
		t.Run(name, func(t *testing.T) {
			engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: &tt.site, Delay: hiddenweb.NoDelay})
			if err != nil {
				t.Fatal(err)
			}
			job := hiddenweb.Job{Seeds: []string{"http://traders.example/"}, MaxRequests: 200}
			summary, err := engine.Crawl(t.Context(), job, func(context.Context, *hiddenweb.Result) error { return nil })
			if err != nil || summary.Records != tt.records || summary.Completeness != tt.want || tt.site.acted != nil {
				t.Errorf("got %d records, %s, assuming %q, after acting by %q, and %v; want %d, %s",
					summary.Records, summary.Completeness, summary.Assumptions, tt.site.acted, err, tt.records, tt.want)
			}
		})
	}
}
