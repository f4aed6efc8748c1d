package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func table(t *testing.T, sheet string) *matcher.Table {
	t.Helper()
	table, err := matcher.Read(strings.NewReader(sheet))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

const carFields = `<label>Make <select name="make"><option value="">Any<option>Ford<option>Honda</select></label>
	<label>Model <input name="model"></label> <label>Year <input name="year"></label>`

func TestOnlyTheSearchIsSubmittedOfTwoFormsWithTheSameLabels(t *testing.T) {
	for _, method := range []string{"get", "post"} {
		w := newWeb(map[string]string{"/{$}": `<html>
			<h2>Sell us your car</h2><form action="/b" method="` + method + `">` + carFields + `<button>Get my offer</button></form>
			<h2>Find a car</h2><form action="/a" method="` + method + `">` + carFields + `<button>Search</button></form>`})
		w.HandleFunc("/a", listTrees)
		crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Table: table(t, "Make,Model\nFord,Focus"), AllowPOST: true})
		if searches, sales := len(w.hits("/a")), len(w.hits("/b")); searches == 0 || sales > 0 {
			t.Errorf("by %s: %d searches and %d offers to sell", method, searches, sales)
		}
	}
}

func TestAValueFromOneSitesSelectFillsAnothersTextBox(t *testing.T) {
	cars := [][]string{{"Sedan one", "Zastava"}, {"Sedan two", "Zastava"}, {"Wagon", "Wartburg"}}
	dealer := func(control simsite.Control) *simsite.Site {
		return &simsite.Site{
			Records: cars, Columns: []string{"Title", "Make"},
			Fields: []simsite.Field{{Control: control, Column: "Make", Required: true}},
		}
	}
	web := hiddenwebtest.Web{"select.test": dealer(simsite.Select), "box.test": dealer(simsite.TextBox)}
	fromBox := func(seeds ...string) (n int) {
		results, _ := crawl(t, hiddenweb.Config{Fetcher: web, Concurrency: 1}, hiddenweb.Job{Seeds: seeds, Table: table(t, "attribute,values\nMake,")})
		for _, r := range results {
			if r.Site == "box.test" {
				n++
			}
		}
		return n
	}
	if alone, after := fromBox("http://box.test/"), fromBox("http://select.test/", "http://box.test/"); alone != 0 || after != len(cars) {
		t.Errorf("the text box gave %d records alone and %d after the select, want 0 and %d", alone, after, len(cars))
	}
}

func TestAKeywordBoxIsAskedOnlyIfNoFormSuitsTheTable(t *testing.T) {
	for inner, wantBox := range map[string]bool{"": true, `<form action="/cars">` + carFields + `<button>Search</button></form>`: false} {
		w := treeSite(searchBox + `<a href="/inner">More</a>`)
		w.HandleFunc("/inner", func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "<html>", inner) })
		crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Table: table(t, "Make,Model\nFord,Focus")})
		if asked := len(w.hits("/search")) > 0; asked != wantBox {
			t.Errorf("beside %q, the box was asked: %v", inner, asked)
		}
	}
}

func TestASmallFormOfASeedIsAskedIfTheTableKnowsAllItsFields(t *testing.T) {
	jobs := [][]string{{"Nurse", "Leeds"}, {"Driver", "Leeds"}, {"Teacher", "York"}, {"Buyer", "York"}, {"Tester", "Hull"}}
	site := &simsite.Site{
		Records: jobs, Columns: []string{"Job title", "Town"}, Layout: simsite.Table,
		Fields: []simsite.Field{{Column: "Town", Required: true}, {Column: "Job title"}},
	}
	sheet := "attribute,aliases,weight,values\nJob title,,0.2,\nLocation,Town,0.1,Leeds|York\nEmployer,,0.7,"
	results, summary := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{Table: table(t, sheet)})
	if len(results) != 4 || results[0].Fields["Location"] != "Leeds" {
		t.Fatalf("got %+v, want the 4 jobs in the table's towns, with its name for the town", results)
	}
	report := summary.Forms[0].Report
	if report.Stop != probe.Exhausted || !strings.Contains(fmt.Sprint(report.Notes), `"Town" was asked with 2 values`) {
		t.Errorf("it stopped as %q with the notes %q, though other towns have jobs", report.Stop, report.Notes)
	}
}
