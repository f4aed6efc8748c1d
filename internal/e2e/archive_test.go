package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// minutes is an archive whose box matches any part of a text, and which searches only its latest year unless
// years are chosen. It states no total, but tallies the hits so far in titles and in texts.
type minutes struct {
	texts    []string
	searches int
}

func newMinutes() *minutes {
	topics := strings.Fields("drains parking lighting allotmart boundary footpath library pavilion rubbish traffic")
	m := &minutes{}
	for i := range 240 {
		text := fmt.Sprintf("The members met here between seven and eleven, and were agreed on %s.", topics[i*7%len(topics)])
		if i%8 == 0 {
			text += " (* see the note)"
		}
		m.texts = append(m.texts, text)
	}
	return m
}

func (m *minutes) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	const pageSize = 40
	m.searches++
	word, years := r.FormValue("q"), r.Form["year"]
	if word == "" {
		fmt.Fprint(rw, `<html><p class="error">Please enter a search term.</p>`)
		return
	}
	if len(years) == 0 {
		years = []string{"2024"}
	}
	var rows []string
	for i, text := range m.texts {
		if year := strconv.Itoa(2024 - i/60); slices.Contains(years, year) && strings.Contains(text, word) {
			rows = append(rows, fmt.Sprintf(`<dt><a href="/minutes/%s/%d">Sitting %d of 4 wards</a></dt><dd>%s</dd>`, year, i, i, text))
		}
	}
	from, _ := strconv.Atoi(r.FormValue("from"))
	to := min(from+pageSize, len(rows))
	fmt.Fprint(rw, "<html><h1>Minutes</h1><dl>", strings.Join(rows[min(from, to):to], ""), "</dl>")
	fmt.Fprintf(rw, "<ul><li>%d hits in titles</li><li>%d hits in texts</li></ul>", min(to, 3), to)
	if to < len(rows) {
		r.Form.Set("from", strconv.Itoa(to))
		fmt.Fprintf(rw, `<a href="/find?%s">Next</a>`, r.Form.Encode())
	}
}

func (m *minutes) config() hiddenweb.Config {
	w := newWeb(map[string]string{"/{$}": `<html><form action="/find"><input name="q"><label>Years <select name="year" multiple>
		<option>2024<option>2023<option>2022<option>2021</select></label><button>Search</button></form>`})
	w.Handle("/find", m)
	return hiddenweb.Config{Fetcher: w}
}

func TestAnArchiveIsListedByItsCommonestLetterInAllItsYears(t *testing.T) {
	m := newMinutes()
	results, summary := crawl(t, m.config(), hiddenweb.Job{})
	if len(results) != 240 || summary.Completeness != probe.Estimated || m.searches > 20 {
		t.Fatalf("%d records in %d searches, %s: %+v", len(results), m.searches, summary.Completeness, summary.Gaps)
	}
	first := m.searches
	m.searches = 0
	again, _ := crawl(t, m.config(), hiddenweb.Job{Seeds: []string{}, Recipe: learned(t, summary).Recipe})
	if len(again) != 240 || m.searches >= first {
		t.Errorf("%d records in %d searches by the recipe, and %d searches without", len(again), m.searches, first)
	}
}

func TestRecordsThatLackTheCommonestLetterAreFoundByWords(t *testing.T) {
	m := newMinutes()
	for i := 1; i < len(m.texts); i += 6 {
		m.texts[i] = []string{"Short talk on ", "Brief talk on ", "Long talk on "}[i/6%3] + m.texts[i][strings.LastIndexByte(m.texts[i], ' ')+1:]
	}
	if results, summary := crawl(t, m.config(), hiddenweb.Job{}); len(results) != 240 {
		t.Errorf("%d records, %s", len(results), summary.Completeness)
	}
}
