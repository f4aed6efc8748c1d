package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/liveheap"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// permits has a record for each number that begins with 0, and fails for "broken".
func permits(noMatch string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch number := r.FormValue("no"); {
		case r.URL.Path == "/":
			fmt.Fprint(w, `<html><form action=/find role=search><label>Permit number <input name=no></label><button>Search</button></form>`)
		case r.URL.Path != "/find":
			http.NotFound(w, r)
		case number == "broken":
			http.Error(w, "Bad request", http.StatusBadRequest)
		case number == "blocked":
			http.Error(w, `<html><title>Access denied</title>Please solve this CAPTCHA. <div class="g-recaptcha"></div>`, http.StatusForbidden)
		case strings.HasPrefix(number, "0"):
			fmt.Fprintf(w, `<html><p>1 result</p><table><tr><th>Holder<th>Number<th>Town<tr><td><a href="/permit/%s">Holder %[1]s</a><td>%[1]s<td>Leeds</table>`, number)
		default:
			fmt.Fprint(w, "<html><p>", noMatch)
		}
	}
}

const knownWords, unknownWords = "No results found.", "Blorp vesh quandle."

// servePermits also returns a function that tells the numbers that were asked for since it was last called.
func servePermits(t *testing.T, noMatch string) (home string, asked func() []string) {
	t.Helper()
	var mu sync.Mutex
	var numbers []string
	home = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path == "/find" {
			numbers = append(numbers, r.FormValue("no"))
		}
		permits(noMatch)(w, r)
	}))
	return home, func() []string {
		mu.Lock()
		defer mu.Unlock()
		since := slices.Compact(numbers) // a request that fails may be sent again
		numbers = nil
		return since
	}
}

func lookUp(t *testing.T, home, rows string, flags ...string) outcome {
	t.Helper()
	return command(t.Context(), local(append([]string{"lookup", home, "--input", file(t, "rows.csv", rows)}, flags...)...)...)
}

// wantAnswers checks a run's exit status, and each line's number, status and count of records.
func wantAnswers(t *testing.T, o outcome, status int, want string) {
	t.Helper()
	type line struct {
		Input map[string]string
		hiddenweb.Lookup
	}
	var got []string
	for _, l := range lines[line](t, outcome{stdout: o.stdout}) {
		got = append(got, fmt.Sprintf("%s %s %d", l.Input["Permit number"], l.Status, len(l.Records)))
	}
	if strings.Join(got, ", ") != want || o.status != status {
		t.Errorf("got %q and exit status %d, want %q and %d: %s", got, o.status, want, status, o.stderr)
	}
}

func TestLookupGivesEachRowItsLine(t *testing.T) {
	home, asked := servePermits(t, knownWords)
	summary := filepath.Join(t.TempDir(), "summary.json")
	o := lookUp(t, home, "Ref,Permit number,Note\nz,007,a&b\ny,,\nx,broken\nw,9\nv,007\n", "--strict", "--summary", summary)
	wantAnswers(t, o, exitUnmet, "007 found 1,  failed 0, broken failed 0, 9 not-found 0, 007 found 1")
	if !strings.HasPrefix(o.stdout, `{"input":{"Ref":"z","Permit number":"007","Note":"a&b"},"status":"found","records":[{`) ||
		!strings.Contains(o.stdout, `{"input":{"Ref":"w","Permit number":"9","Note":""},"status":"not-found","records":[]}`) {
		t.Errorf("the lines are %s", o.stdout)
	}
	if strings.Count(o.stderr, `"Ref", "Note"`) != 1 || !strings.Contains(o.stderr, "5 of 5 rows: 2 found, 1 not found, 0 partial, 2 failed") {
		t.Errorf("it said %s", o.stderr)
	}
	if slices.Contains(asked(), "") {
		t.Error("the blank row was sent")
	}
	if text, _ := os.ReadFile(summary); !strings.HasPrefix(string(text), `{"rows":5,"found":2,"not_found":1,"partial":0,"failed":2,`) {
		t.Errorf("the summary is %s", text)
	}
}

func TestLookupReadsWhatSpreadsheetsSave(t *testing.T) {
	home, _ := servePermits(t, knownWords)
	for _, rows := range []string{
		"Permit number\n007\n9",
		"\ufeffPermit number;Ref\r\n007;a\r\n;\r\nPermit number;Ref\r\n9;b\r\n",
		"Our permits\n\nRef\tPermit number\nM\xfcller\t=\"007\"\nb\t9\n",
	} {
		wantAnswers(t, lookUp(t, home, rows, "--strict"), exitDone, "007 found 1, 9 not-found 0")
	}
}

func TestLookupReadsStandardInputTwice(t *testing.T) {
	in, err := openLookupInput("-", strings.NewReader("No\n007\n008\n"))
	if err != nil {
		t.Fatal(err)
	}
	defer in.close()
	var got []string
	for row, err := range in.Rows() {
		got = append(got, fmt.Sprint(row.Cells, err))
	}
	if in.rows != 2 || !slices.Equal(got, []string{"[007] <nil>", "[008] <nil>"}) {
		t.Errorf("%d rows: %q", in.rows, got)
	}
}

func TestLookupRefusesABadFileBeforeItAsks(t *testing.T) {
	home, asked := servePermits(t, knownWords)
	many := "Permit number,Ref\n" + strings.Repeat("007,a\n", 100)
	for rows, want := range map[string]string{
		many + "008,b,c\n":                   `line 102: "c" is in column 3`,
		many + "Total,100\n":                 `line 102: "Total" looks like a row of totals`,
		many + "\"008,b\n":                   "line 102: a quote is not closed",
		many + "0\x008,b\n":                  "line 102: not text",
		"Permit number,permit number\n1,2\n": "two columns are headed",
		"Permit number\n":                    "no rows",
		"Licence\n007\n":                     "Permit number",
	} {
		if o := lookUp(t, home, rows); o.status != exitFailed || o.stdout != "" || !strings.Contains(o.stderr, want) {
			t.Errorf("want %q, got %+v", want, o)
		}
	}
	if sent := asked(); sent != nil {
		t.Errorf("it asked for %q", sent)
	}
}

func TestLookupStopsAtABlock(t *testing.T) {
	home, asked := servePermits(t, knownWords)
	o := lookUp(t, home, "Permit number\n007\nblocked\n008\n")
	wantAnswers(t, o, exitFailed, "007 found 1")
	if slices.Contains(asked(), "008") || !strings.Contains(o.stderr, "line 3: the site has turned the search away") {
		t.Errorf("it went on, or said %s", o.stderr)
	}
}

func TestLookupAsksAgainAfterTheFirstMatch(t *testing.T) {
	home, _ := servePermits(t, unknownWords)
	wantAnswers(t, lookUp(t, home, "Permit number\n8\n9\n"), exitDone, "8 failed 0, 9 failed 0")
	path := filepath.Join(t.TempDir(), "answers.db")
	wantAnswers(t, lookUp(t, home, "Permit number\n8\n9\n007\n6\n", "--store", path), exitDone, "8 not-found 0, 9 not-found 0, 007 found 1, 6 not-found 0")
	// The only match is now a stored one.
	wantAnswers(t, lookUp(t, home, "Permit number\n5\n007\n", "--store", path), exitDone, "5 not-found 0, 007 found 1")
}

func TestLookupResumesFromAFile(t *testing.T) {
	resumeLookups(t, filepath.Join(t.TempDir(), "answers.db"))
}

func TestLookupResumesFromADatabaseThatHasAWorker(t *testing.T) {
	database := testenv.Postgres(t).Database()
	handle, err := postgres.Open(t.Context(), database, postgres.Config{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var worker sync.WaitGroup
	worker.Go(func() { command(ctx, "worker", "--store", database) })
	defer func() { stop(); worker.Wait(); _ = handle.Close() }()

	// A job like that of look-ups waits for its opener meanwhile. A worker that took it would fail it.
	spec, _ := (&lookupFlags{}).spec(hiddenweb.Job{Name: "waiting", Seeds: []string{"http://localhost/"}})
	waiting, err := store.Unwrap(handle).Open(ctx, spec)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = waiting.Close() }()
	resumeLookups(t, database)
	if err := waiting.Work(ctx, 1, func(context.Context, store.Site) error { return nil }); err != nil {
		t.Error(err)
	}
}

func resumeLookups(t *testing.T, place string) {
	t.Helper()
	home, asked := servePermits(t, knownWords)
	ask := func(wantAsked string, flags ...string) string {
		t.Helper()
		o := lookUp(t, home, "Permit number\n007\n9\nbroken\n007\n", append(flags, "--store", place)...)
		wantAnswers(t, o, exitDone, "007 found 1, 9 not-found 0, broken failed 0, 007 found 1")
		if got := strings.Join(asked(), " "); got != wantAsked {
			t.Errorf("with %q it asked for %q, want %q", flags, got, wantAsked)
		}
		return o.stdout
	}
	const all = "007 9 broken"
	// The failed row has no match of this run to be compared with, so a stored one is asked for.
	first, resumed := ask(all), ask("broken 007 broken")
	if first != resumed {
		t.Errorf("the lines were\n%s and are now\n%s", first, resumed)
	}
	ask(all, "--restart")
	ask(all, "--header", "X-Key: another account's")

	if records := lines[hiddenweb.Result](t, command(t.Context(), "export", "--store", place)); len(records) != 1 || records[0].Title != "Holder 007" {
		t.Errorf("export has %+v", records)
	}
	jobs := slices.DeleteFunc(lines[jobJSON](t, command(t.Context(), "jobs", "--store", place)), func(job jobJSON) bool { return job.Name != "" })
	if len(jobs) != 2 || !jobs[0].Finished || jobs[0].Completeness != "unknown" {
		t.Errorf("the jobs are %+v", jobs)
	}
	if o := command(t.Context(), "report", "--store", place, "-o", filepath.Join(t.TempDir(), "report.html")); o.status != exitDone {
		t.Error(o.stderr)
	}
}

// BenchmarkLookupMemory holds the peak for 100,000 rows against that for 10,000. Half of the rows match.
func BenchmarkLookupMemory(b *testing.B) {
	site := httptest.NewServer(permits(knownWords))
	defer site.Close()
	peak := func(rows int) float64 {
		text := []byte("Permit number,Ref\n")
		for n := range rows {
			text = fmt.Appendf(text, "%d%06d,row %[2]d\n", n%2, n)
		}
		path := filepath.Join(b.TempDir(), "rows.csv")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			b.Fatal(err)
		}
		return liveheap.Peak(func() {
			if status := run(b.Context(), local("lookup", site.URL, "--input", path, "--strict"), io.Discard, io.Discard); status != exitDone {
				b.Errorf("exit status %d", status)
			}
		})
	}
	for b.Loop() {
		few, many := peak(10_000), peak(100_000)
		b.ReportMetric(few/1e6, "10k-MB")
		b.ReportMetric(many/1e6, "100k-MB")
		b.ReportMetric(many/few, "100k/10k")
	}
}
