package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// permitTabs gives each permit a second tab with its owner, and a third with two tables of three pages each.
// Its pages also link to the next permit, and to commands in words that we do not know.
type permitTabs struct {
	bar     string // with @ for the permit's own address
	token   string // in the links to documents
	owner   string
	fault   http.HandlerFunc // answers for the first permit's further pages that have faultAt in their address
	faultAt string
}

const listOfTabs = `<ul><li>Yleiset</li><li><a href="@?osa=omistaja">Omistaja</a><li><a href="@?osa=vaiheet">Vaiheet</a></ul>`

func (s *permitTabs) permits(t *testing.T) *permitSite {
	site := newPermitSite(5)
	site.faults = map[int]http.HandlerFunc{}
	for _, p := range site.permits {
		site.faults[p.number] = func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("teko") {
				t.Errorf("a command was sent: %s", r.URL)
			}
			if s.fault != nil && p.number == 1000 && strings.Contains(r.URL.RawQuery, s.faultAt) {
				s.fault(w, r)
				return
			}
			body := `<dl><dt>Town<dd>` + p.town + ` Parva<dt>File<dd>` + p.file + `</dl><a href="/plan.pdf?t=` + s.token + `">Plan</a>`
			switch r.FormValue("osa") {
			case "omistaja":
				body = `<dl><dt>Owner<dd>` + s.owner + p.file + `<dt>Since<dd>1999</dl>`
			case "vaiheet":
				body = pagedTable(r, "a", "b") + pagedTable(r, "b", "a")
			}
			page := `<html><h1>` + p.name + `</h1>` + s.bar + body + `<p><b>Toiminnot:</b> <a href="@?teko=seuraa">Seuraa</a> <a href="@?teko=varaa">Varaa</a></p>`
			fmt.Fprintf(w, `%s<p><a rel="next" href="/permit/%d">Next</a>`, strings.ReplaceAll(page, "@", r.URL.Path), p.number+1)
		}
	}
	return site
}

func pagedTable(r *http.Request, name, other string) string {
	page, _ := strconv.Atoi(r.FormValue(name))
	page = max(page, 1)
	table := fmt.Sprintf(`<h2>Taulu %s</h2><table><tr><th>Step %[1]s<th>Day<tr><td>%[1]s%d<td>Monday</table>`, name, page)
	if page < 3 {
		table += fmt.Sprintf(`<p class="pager"><a href="@?osa=vaiheet&%s=%d&%s=%s">Weiter</a></p>`, name, page+1, other, r.FormValue(other))
	}
	return table
}

func TestDetailsHaveTabsAndPagedTables(t *testing.T) {
	links := `<a href="@?osa=omistaja">Omistaja</a> | <a href="@?osa=vaiheet">Vaiheet</a>`
	for name, bar := range map[string]string{
		"a list":         listOfTabs,
		"a line":         `<p><b>Yleiset</b> | ` + links + `</p>`,
		"a link to here": `<nav><a href="@">Yleiset</a> ` + links + ` <a href="@?lang=sv">Svenska</a></nav>`,
		"roles":          `<div role="tablist">` + links + `</div>`,
	} {
		site := (&permitTabs{bar: bar}).permits(t).web()
		results, _ := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{Seeds: []string{"http://trees.test/"}, Details: true})
		if asked := len(site.hits("/permit/")); len(results) != 5 || asked != 5*7 {
			t.Fatalf("%s: %d records in %d requests, want 5 in 35", name, len(results), asked)
		}
		for _, r := range results {
			var steps []string
			for _, table := range r.Tables {
				for _, row := range table.Rows {
					steps = append(steps, row[table.Columns[0]])
				}
			}
			if r.Fields["Owner"] != r.Fields["File"] || r.Fields["Owner"] == "" || strings.Join(steps, " ") != "a1 a2 a3 b1 b2 b3" || len(r.Tables) != 2 {
				t.Errorf("%s: got %v and %v", name, r.Fields, r.Tables)
			}
			if slices.ContainsFunc(r.Links, func(l response.Link) bool { return strings.Contains(l.URL, "osa=") }) {
				t.Errorf("%s: the links between its pages are among %v", name, r.Links)
			}
		}
	}
}

func TestAFailedTabIsAGapAndNoChange(t *testing.T) {
	site := &permitTabs{bar: listOfTabs, token: "first"}
	f := newFeed(t, site.permits(t), "")
	f.job.Details = true
	f.expect("the first night", changeCounts{"": 5})
	for _, site.faultAt = range []string{"omistaja", "a=3"} {
		for name, fault := range map[string]http.HandlerFunc{
			"a status":             http.NotFound,
			"a notice":             htmlPage("<title>Huolto</title><h1>Huoltokatko</h1><p>Palaamme pian."),
			"a notice with a link": htmlPage(`<h1>` + newPermit(1000).name + `</h1><a href="/permit/1000">Takaisin</a><p>Ei juuri nyt.`),
			"another record":       http.RedirectHandler("/permit/1001", http.StatusFound).ServeHTTP,
		} {
			site.fault = fault
			if f.expect(name, changeCounts{}); !f.lacksDetails() || f.stored(`"a3"`) != 5 || f.stored(`"Owner"`) != 5 {
				t.Errorf("%s at %s: the gaps are %v, or something stored is lost", name, site.faultAt, f.summary.Gaps)
			}
		}
	}
	site.fault, site.token = nil, "second"
	if f.expect("new tokens in links", changeCounts{}); f.stored("t=second") != 5 || f.lacksDetails() {
		t.Errorf("%d records have the new link, and the gaps are %v", f.stored("t=second"), f.summary.Gaps)
	}
	var sheet strings.Builder
	store := f.open()
	_, err := archive.New(store).WriteCSVColumns(t.Context(), &sheet, archive.Filter{}, []string{"links"})
	if err := errors.Join(err, store.Close()); err != nil || strings.Count(sheet.String(), `{""text"":""Plan"",`) != 5 {
		t.Errorf("the links as CSV are %s, %v", &sheet, err)
	}
	site.owner = "Heirs of "
	f.expect("a change on a tab", changeCounts{hiddenweb.Changed: 5})
}

func TestColumnsPickFromTheDetails(t *testing.T) {
	f := newFeed(t, (&permitTabs{bar: listOfTabs}).permits(t), `columns:
  listed: {from: Town}
  own: {from: details.Town}
  holder: {from: [Holder, Owner, File]}
  since: {from: details.Since, type: integer}
  plan: {from: links.plan}
  steps: {from: tables.Taulu b.Step b}
`)
	if written := string(f.job.Recipe.YAML()); !strings.Contains(written, "holder: {from: [Holder, Owner, File]}") {
		t.Errorf("the recipe is written as\n%s", written)
	}
	f.job.Details = true
	f.expect("the first night", changeCounts{"": 5})
	want := `{"holder":"shelf37000","listed":"Brill","own":"Brill Parva","plan":"http://trees.test/plan.pdf?t=","since":"1999","steps":"b1; b2; b3"}`
	if f.stored(want) != 1 {
		t.Errorf("no record has the fields %s", want)
	}
	f.expect("the second night", changeCounts{})
}

func TestABarredTabIsAGapAndLosesNothing(t *testing.T) {
	noIndex := htmlPage(`<meta name="robots" content="noindex"><p>Omistaja`)
	site := &permitTabs{bar: listOfTabs, faultAt: "omistaja", fault: noIndex}
	f := newFeed(t, site.permits(t), "")
	f.job.Details = true
	if f.expect("barred from the start", changeCounts{"": 5}); !f.lacksDetails() {
		t.Errorf("the gaps are %v", f.summary.Gaps)
	}
	site.fault = nil
	f.expect("allowed", changeCounts{hiddenweb.Changed: 1})
	site.fault = noIndex
	if f.expect("barred again", changeCounts{}); !f.lacksDetails() || f.stored(`"Owner"`) != 5 {
		t.Errorf("%d records have their owner, and the gaps are %v", f.stored(`"Owner"`), f.summary.Gaps)
	}
}
