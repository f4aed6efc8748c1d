package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

func recipeJob(t *testing.T, entries string) hiddenweb.Job {
	t.Helper()
	r, err := recipe.Parse([]byte("page: http://trees.test/lookup\n" + entries))
	if err != nil {
		t.Fatal(err)
	}
	return hiddenweb.Job{Recipe: r, AllowPOST: true}
}

// tryJob is crawl for a job that may fail.
func tryJob(t *testing.T, config hiddenweb.Config, job hiddenweb.Job) (results []*hiddenweb.Result, _ error) {
	t.Helper()
	_, err := newEngine(t, config).Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
		results = append(results, r)
		return nil
	})
	return results, err
}

// learned is the report of the form that gave records, with its recipe as a file gives it back.
func learned(t *testing.T, summary hiddenweb.Summary) probe.Report {
	t.Helper()
	report := slices.MaxFunc(summary.Forms, func(a, b hiddenweb.Form) int { return a.Report.Records - b.Report.Records }).Report
	saved, err := recipe.Parse(report.Recipe.YAML())
	if err != nil {
		t.Fatal(err)
	}
	report.Recipe = saved
	return report
}

func TestAStatedRecipeAsksForWhatItSays(t *testing.T) {
	for entries, want := range map[string]int{
		"":                                       123,
		"fixed: {Trade: Vet}":                    41,
		"each: [{field: Trade, options: true}]":  123,
		"each: [{field: ln, values: [ad, bro]}]": 36,
		"each: [{field: Last name, prefixes: 1}, {field: Trade, values: [Nurse, Vet]}]\nfixed: {to: 31/12/2030}": 82,
		"each: [{field: from, dates: {from: 2024-01-01, to: 2024-06-30, layout: dd/mm/yyyy, until-field: to}}]":  63,
		"split: [Last name]\ncap: 45": 123,
	} {
		b := newBoard(123)
		b.cap = 45
		if strings.Contains(entries, "prefixes") {
			b.rows = slices.DeleteFunc(b.rows, func(row map[string]string) bool { return strings.HasPrefix(row["Name"], "Ø") })
			// Many answers of just the same length would look like a cap.
			b.rows = append(b.rows[:1:1], b.rows[18:]...)
			want = len(slices.DeleteFunc(slices.Clone(b.rows), func(row map[string]string) bool { return row["Trade"] == "Plumber" }))
		}
		w := b.web()
		results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, recipeJob(t, entries))
		if len(results) != want || summary.Err() != nil || len(w.hits("/about")) > 0 || len(summary.Forms) != 1 {
			t.Errorf("%s: %d records of %d in %d requests, %v: %v", entries, len(results), want, summary.Requests, summary.Err(), summary.Forms[0].Report.Notes)
		}
	}
}

func TestAStatedEntryThatDoesNotFitFailsBeforeAnySearch(t *testing.T) {
	for entries, want := range map[string]string{
		"fixed: {Trade: Baker}":           `line 2: fixed.Trade: in the field "Trade" (t), there is no option "Baker"; the options are "Any", "Nurse" (n)`,
		"\nsplit: [Town]":                 `line 3: split.0: there is no field "Town"`,
		"form: '#gone'":                   "its forms are 0 (#in",
		"form: '#in'":                     "a password field",
		"button: Delete matches":          "does more than search",
		"form: 1\nbutton: Delete matches": "does more than search",
		"before: [{press: I agree}]":      `no single button or link "I agree"`,
		"before: [{press: Log in}]":       "a password field",
		"before: [{press: Place a hold}]": "seems to act",
	} {
		w := newBoard(30).web()
		_, err := tryJob(t, hiddenweb.Config{Fetcher: w}, recipeJob(t, entries))
		if !errors.As(err, new(*recipe.Error)) || !strings.Contains(err.Error(), want) || len(w.hits("")) != 2 {
			t.Errorf("%s: %d requests, and %v", entries, len(w.hits("")), err)
		}
	}
}

func TestStatedSelectorsAndColumnsThatMatchNothingFail(t *testing.T) {
	for entries, want := range map[string]string{
		"records: {rows: 'table.old tr'}":        "picks nothing",
		"records: {next: a.old}":                 "seems to have a next page",
		"records: {rows: tr.plain}":              "like those that it picks",
		"records: {key: [Trade]}":                "different records have the key",
		"columns: {Name: {type: date}}":          "do not fit its type",
		"records: {key: [Number]}":               `no record has the field "Number"`,
		"columns: {town: {from: Town}, Fee: {}}": `none of 33 records has "Town"`,
	} {
		if _, err := tryJob(t, hiddenweb.Config{Fetcher: newBoard(33).web()}, recipeJob(t, entries)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", entries, err)
		}
	}
}

func TestARecipesStepsAreTakenAgainWhenTheSessionLapses(t *testing.T) {
	b := newBoard(123)
	b.terms = 4
	if _, err := tryJob(t, hiddenweb.Config{Fetcher: b.web()}, recipeJob(t, "")); !strings.Contains(fmt.Sprint(err), `press "I agree" in a step`) || b.accepted > 0 {
		t.Errorf("without the step: %v", err)
	}
	w := b.web()
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, recipeJob(t, "before: [{press: I agree}]\neach: [{field: Trade, options: true}]"))
	if len(results) != 123 || summary.Err() != nil || len(w.hits("/yes")) < 2 {
		t.Errorf("%d records after accepting %d times: %v", len(results), len(w.hits("/yes")), summary.Err())
	}
}

func TestALearnedRecipeOutlivesAChangeOfTheSite(t *testing.T) {
	b := newBoard(63)
	b.terms = 1000
	_, first := crawl(t, hiddenweb.Config{Fetcher: b.web()}, hiddenweb.Job{AllowPOST: true, AcceptTerms: true})
	job := hiddenweb.Job{Recipe: learned(t, first).Recipe, AllowPOST: true, AcceptTerms: true}
	if text := string(job.Recipe.YAML()); strings.Contains(text, "f00dfeed") || strings.Contains(text, "agree") || job.Recipe.Expect.Records.Min != 50 {
		t.Errorf("the recipe is\n%s", text)
	}

	b.accepted = 0
	_, same := crawl(t, hiddenweb.Config{Fetcher: b.web()}, job)
	if report := learned(t, same); same.Distinct != 63 || same.Requests >= first.Requests || len(report.Notes) > 0 || string(report.Recipe.YAML()) != string(job.Recipe.YAML()) {
		t.Errorf("unchanged: %d records in %d requests after %d, with %q and\n%s", same.Distinct, same.Requests, first.Requests, report.Notes, report.Recipe.YAML())
	}

	b.class, b.button, b.columns = "grid", "Find", []string{"Name", "Fee", "Licence", "Trade", "Issued"}
	b.add(20)
	for _, path := range []string{"/lookup", "/moved"} {
		b.path, b.accepted = path, 0
		results, changed := crawl(t, hiddenweb.Config{Fetcher: b.web()}, job)
		for i, r := range results {
			if fmt.Sprint(r.Fields) != fmt.Sprint(b.rows[i]) {
				t.Fatalf("got %v, want %v", r.Fields, b.rows[i])
			}
		}
		notes := fmt.Sprint(learned(t, changed).Notes)
		for _, want := range []string{"table.hits", "table.grid", "Find", "another order"} {
			if len(results) != 83 || changed.Completeness != probe.Proven || !strings.Contains(notes, want) || strings.Contains(notes, "/moved") != (path == "/moved") {
				t.Fatalf("at %s: %d records, %s, and no %q in %s", path, len(results), changed.Completeness, want, notes)
			}
		}
	}
}

func TestALearnedRecipeKeepsItsChoiceOfRegister(t *testing.T) {
	_, first := crawl(t, hiddenweb.Config{Fetcher: registerSite("North", "South")}, hiddenweb.Job{AllowPOST: true})
	south := first.Forms[slices.IndexFunc(first.Forms, func(f hiddenweb.Form) bool { return strings.Contains(fmt.Sprint(f.Model.Before), "South") })]
	results, _ := crawl(t, hiddenweb.Config{Fetcher: registerSite("North", "South")}, hiddenweb.Job{Recipe: south.Report.Recipe, AllowPOST: true})
	if len(results) != len(trees) || !strings.Contains(results[0].URL, "South") {
		t.Errorf("%d records by\n%s", len(results), south.Report.Recipe.YAML())
	}
}

const typedColumns = `
records: {key: [id]}
columns: {id: {from: Licence}, name: {}, issued: {type: date}, fee: {type: money}}
expect: {records: {min: 60}}
`

func TestAColumnIsReadInOneWayAcrossRestarts(t *testing.T) {
	for stopAt := range 8 {
		path, job := storePath(t), recipeJob(t, typedColumns)
		job.Seeds = []string{}
		results, _, _ := storedRun(t, path, newBoard(63).web(), job, stopAt)
		rest, _, _ := storedRun(t, path, newBoard(63).web(), job, 0)
		results = append(results, rest...)
		i := slices.IndexFunc(results, func(r *hiddenweb.Result) bool { return r.Fields["id"] == "L7002" })
		if want := "map[fee:1002.50 fee_currency:€ id:L7002 issued:2024-03-01 name:Castlecc]"; len(results) != 63 || fmt.Sprint(results[i].Fields) != want {
			t.Errorf("stopped at %d: %d records, with %v", stopAt, len(results), results[max(i, 0)].Fields)
		}
	}
}

func TestARefreshByKeyTellsEditsAndWithholdsGoneUntilItIsHealthy(t *testing.T) {
	store, err := sqlite.Open(storePath(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	b, job := newBoard(63), recipeJob(t, typedColumns)
	all := b.rows
	changes := func() (map[hiddenweb.Change]int, error) {
		results, err := tryJob(t, hiddenweb.Config{Fetcher: b.web(), Store: store}, job)
		counts := map[hiddenweb.Change]int{}
		for _, r := range results {
			counts[r.Change]++
		}
		job.Refresh = true
		return counts, err
	}
	if got, err := changes(); got[""] != 63 || err != nil {
		t.Fatal(got, err)
	}
	b.rows = all[:53]
	if got, err := changes(); len(got) > 0 || !errors.Is(err, hiddenweb.ErrExpectation) {
		t.Errorf("with too few records: %v, %v", got, err)
	}
	b.rows = all[:61]
	b.rows[5]["Name"] = "Renamed"
	if got, err := changes(); fmt.Sprint(got) != "map[changed:1 gone:2]" || err != nil {
		t.Errorf("healthy again: %v, %v", got, err)
	}
}

func TestAStoredJobFollowsItsFormWhenThatMoves(t *testing.T) {
	store, err := sqlite.Open(storePath(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	b, job := newBoard(63), recipeJob(t, "records: {key: [Licence]}\nlearned: [page]")
	for night, want := range []int{63, 1, 1, 1} {
		results, summary := crawl(t, hiddenweb.Config{Fetcher: b.web(), Store: store}, job)
		if len(results) != want || summary.Err() != nil || night > 0 && results[0].Change != hiddenweb.Gone {
			t.Fatalf("night %d: %d records, %v", night, len(results), summary.Err())
		}
		job.Recipe, job.Refresh = learned(t, summary).Recipe, true
		b.path, b.rows, b.columns = "/moved", b.rows[1:], []string{"Licence", "Name", "Fee", "Issued", "Trade"}
		if night == 1 {
			b.action = "/found" // which makes it another form
		}
	}
}

func TestALearnedRecipeHoldsNoSecretOfItsSeed(t *testing.T) {
	seed := "http://bob:SECRET@trees.test/lookup?lang=en&password=SECRET&sesion=SECRETa81f0c9e77b24d1c"
	_, summary := crawl(t, hiddenweb.Config{Fetcher: newBoard(23).web()}, hiddenweb.Job{Seeds: []string{seed}, AllowPOST: true})
	if page := learned(t, summary).Recipe.Page; page != "http://trees.test/lookup?lang=en" {
		t.Errorf("its page is %s", page)
	}
}

func TestADryRunSubmitsNothing(t *testing.T) {
	for entries, want := range map[string]string{
		"each: [{field: Trade, options: true}]": "[map[t:[n]] map[t:[p]] map[t:[v]]]",
		"before: [{press: I agree}]":            "[map[]]",
	} {
		b, job := newBoard(30), recipeJob(t, entries)
		if job.AcceptTerms = true; job.Recipe.Before != nil {
			b.terms = 10
		}
		w := b.web()
		var planned []any
		_, err := newEngine(t, hiddenweb.Config{Fetcher: w}).DryRun(t.Context(), job, func(_ context.Context, _ string, q probe.Question) error {
			planned = append(planned, q.Query)
			return nil
		})
		if err != nil || fmt.Sprint(planned) != want || len(w.hits("")) != 2 {
			t.Errorf("%s: planned %v, sent %v: %v", entries, planned, w.hits(""), err)
		}
	}
}
