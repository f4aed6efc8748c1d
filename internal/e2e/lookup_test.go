package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/filings"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// permitDesk is a search by POST for one permit at a time, with a token that belongs to a session.
type permitDesk struct {
	noMatch  string // what it says then
	oneTime  bool   // a token is good for one search
	silently bool   // a token that has lapsed gets the form again, and no word
	redraws  bool   // so does a number that is no permit's
	instead  http.HandlerFunc

	token int
	spent bool
}

func (d *permitDesk) form(rw http.ResponseWriter, _ *http.Request) {
	d.token, d.spent = d.token+1, false
	d.draw(rw)
}

func (d *permitDesk) draw(rw http.ResponseWriter) {
	fmt.Fprintf(rw, `<html><h1>Permits</h1>%s<form method=post action=/find><input type=hidden name=csrf_token value=a8f3k29d%d>
		<label>Permit number <input name=no></label>
		<label>Town <select name=town><option value="">Any town<option value=a>Ashby (12)<option value=b>Brill (7)</select></label>
		<button>Search</button></form>`, searchBox, d.token)
}

func (d *permitDesk) find(rw http.ResponseWriter, r *http.Request) {
	isValid := r.FormValue("csrf_token") == fmt.Sprint("a8f3k29d", d.token) && !d.spent
	d.spent = d.spent || d.oneTime
	var number int
	_, _ = fmt.Sscanf(r.FormValue("no"), "P-%d", &number) // anything else is no permit's
	switch {
	case d.instead != nil:
		d.instead(rw, r)
	case d.redraws && (!isValid || number < 1000 || number > 1999):
		d.draw(rw)
	case !isValid && d.silently:
		fmt.Fprint(rw, `<html><h1>Permits</h1><p>Tervetuloa takaisin.</p>`)
	case !isValid:
		http.Error(rw, "The form has expired.", http.StatusForbidden)
	case number < 1000 || number > 1999:
		fmt.Fprintf(rw, "<html><h1>Permits</h1><p>%s</p>", d.noMatch)
	default:
		p := newPermit(number)
		fmt.Fprintf(rw, `<html><h1>Permits</h1><p>1 result</p><table><tr><th>Name<th>Number<th>Town<tr><td><a href="/permit/%d">%s</a><td>P-%[1]d<td>%[3]s</table>`,
			number, p.name, p.town)
	}
}

// openDesk is an open search, and the web that it asks.
type openDesk struct {
	*hiddenweb.Search
	t   *testing.T
	web *web
}

func (d *permitDesk) open(t *testing.T, job hiddenweb.Job, names ...string) openDesk {
	t.Helper()
	w := newWeb(nil)
	w.HandleFunc("/{$}", d.form)
	w.HandleFunc("/find", d.find)
	job.Seeds, job.AllowPOST = []string{"http://permits.test/"}, true
	return openSearch(t, w, hiddenweb.Config{}, job, names...)
}

func openSearch(t *testing.T, w *web, config hiddenweb.Config, job hiddenweb.Job, names ...string) openDesk {
	t.Helper()
	config.Fetcher = w
	search, err := newEngine(t, config).Open(t.Context(), job, names...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = search.Close() })
	return openDesk{search, t, w}
}

// expect looks up a number, and returns the requests that the site has had for it.
func (d openDesk) expect(number string, want hiddenweb.LookupStatus) (requests int) {
	d.t.Helper()
	before := len(d.web.hits(""))
	got, err := d.Ask(d.t.Context(), map[string]string{"Permit number": number})
	isRight := len(got.Records) == 0
	if want == hiddenweb.LookupFound {
		isRight = len(got.Records) == 1 && got.Records[0].Fields["Number"] == number
	}
	if got.Status != want || !isRight || (err != nil) != (want == hiddenweb.LookupFailed) {
		d.t.Errorf("%s: got %s with %d records and the error %v, want %s", number, got.Status, len(got.Records), err, want)
	}
	return len(d.web.hits("")) - before
}

func TestALaterLookupCostsOnlyItsOwnRequests(t *testing.T) {
	for oneTime, want := range map[bool]int{false: 1, true: 2} {
		d := (&permitDesk{noMatch: "No results found.", oneTime: oneTime}).open(t, hiddenweb.Job{})
		for range 3 {
			d.expect("P-1001", hiddenweb.LookupFound)
		}
		found, absent := d.expect("P-1001", hiddenweb.LookupFound), d.expect("P-0007", hiddenweb.LookupNotFound)
		if found != want || absent != want {
			t.Errorf("with one-time tokens %v, look-ups took %d and %d requests, want %d", oneTime, found, absent, want)
		}
	}
}

func TestALapsedSessionIsRenewedAndNeverTakenForNoMatch(t *testing.T) {
	for _, silently := range []bool{false, true} {
		desk := &permitDesk{noMatch: "Lupaa ei tällä numerolla ole.", silently: silently}
		d := desk.open(t, hiddenweb.Job{})
		d.expect("P-1001", hiddenweb.LookupFound)
		d.expect("P-0007", hiddenweb.LookupNotFound)
		desk.spent = true
		d.expect("P-1002", hiddenweb.LookupFound)
	}
}

func TestTheBareFormIsNoMatchOnlyWithAFreshToken(t *testing.T) {
	for _, oneTime := range []bool{false, true} {
		desk := &permitDesk{redraws: true, oneTime: oneTime}
		d := desk.open(t, hiddenweb.Job{})
		for range 3 {
			d.expect("P-1001", hiddenweb.LookupFound)
			d.expect("P-0007", hiddenweb.LookupNotFound)
			desk.spent = true
		}
	}
}

func TestOnlyAPageThatMeansNoMatchIsNotFound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		desk := &permitDesk{noMatch: "Nifer y trwyddedau: dim un."}
		d := desk.open(t, hiddenweb.Job{})
		d.expect("P-0007", hiddenweb.LookupFailed) // nothing has shown yet that the search works
		d.expect("P-1001", hiddenweb.LookupFound)
		d.expect("P-0007", hiddenweb.LookupNotFound)
		if requests := d.expect("P-0008", hiddenweb.LookupNotFound); requests != 1 {
			t.Errorf("a page that is known to mean no match took %d requests", requests)
		}
		for _, desk.instead = range []http.HandlerFunc{
			htmlPage("<h1>Permits</h1><p>Rydych wedi defnyddio eich chwiliadau am heddiw.</p>"),
			func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(http.StatusInternalServerError) },
			http.NotFound,
		} {
			d.expect("P-1002", hiddenweb.LookupFailed)
		}
		desk.instead = nil
		d.expect("P-1002", hiddenweb.LookupFound)
	})
}

func TestAQueryThatDoesNotFitIsNotSent(t *testing.T) {
	table, err := matcher.New(matcher.Attribute{Name: "town", Aliases: []string{"Parish"}})
	if err != nil {
		t.Fatal(err)
	}
	d := (&permitDesk{noMatch: "No results found."}).open(t, hiddenweb.Job{Table: table}, "no", "Our own column")
	for says, values := range map[string]map[string]string{
		`"Permit number" (no)`: {"Permit no.": "P-1001"},
		`"Brill (7)"`:          {"Town": "Corfe"},
		"both stand for":       {"Permit number": "P-1001", "no": "P-1002"},
		"no value":             {"Permit number": " ", "Town": "Any town"},
		`no field "csrf_token`: {"csrf_token": "x", "no": "P-1001"},
	} {
		if _, err := d.Ask(t.Context(), values); !errors.Is(err, hiddenweb.ErrQuery) || !strings.Contains(err.Error(), says) {
			t.Errorf("%v: got the error %v, want one with %s", values, err, says)
		}
	}
	if sent := d.web.hits("/find"); len(sent) > 0 {
		t.Errorf("%d searches were sent", len(sent))
	}
	got, err := d.Ask(t.Context(), map[string]string{"parish": "Ashby", "no": "P-1002"})
	if err != nil || !slices.Equal(got.Records[0].Query["town"], []string{"a"}) || !(*private.Of(d.Search)).Takes("Parish") || (*private.Of(d.Search)).Takes("Our own column") {
		t.Errorf("by an alias and an option's label: got %+v and the error %v", got, err)
	}
}

func TestABlockEndsASearch(t *testing.T) {
	desk := &permitDesk{}
	d := desk.open(t, hiddenweb.Job{})
	d.expect("P-1001", hiddenweb.LookupFound)
	desk.instead = htmlPage(`<h1>Please verify that you are human</h1><div class="g-recaptcha" data-sitekey="k"></div>`)
	if _, err := d.Ask(t.Context(), map[string]string{"no": "P-1002"}); !errors.Is(err, hiddenweb.ErrBlocked) {
		t.Errorf("got the error %v", err)
	}
	if requests := d.expect("P-1003", hiddenweb.LookupFailed); requests > 0 {
		t.Errorf("%d requests were sent after the block", requests)
	}
}

func TestLookupsTakeTurnsAtTheHostsPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		desk, w := &permitDesk{}, newWeb(nil)
		w.HandleFunc("/{$}", desk.form)
		w.HandleFunc("/find", desk.find)
		d := openSearch(t, w, hiddenweb.Config{Delay: time.Second}, hiddenweb.Job{Seeds: []string{"http://permits.test/"}, AllowPOST: true}, "no")
		var calls sync.WaitGroup
		for i := range 5 {
			calls.Go(func() { d.expect(fmt.Sprint("P-", 1000+i), hiddenweb.LookupFound) })
		}
		synctest.Wait()
		hurried, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		began := time.Now()
		if _, err := d.Ask(hurried, map[string]string{"no": "P-1500"}); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) > time.Millisecond {
			t.Errorf("a call that waited ended after %v with %v", time.Since(began), err)
		}
		calls.Wait()
		sent := w.hits("/find")
		if len(sent) != 5 || sent[4].at.Sub(sent[0].at) < 4*time.Second {
			t.Errorf("%d searches were sent within %v", len(sent), sent[len(sent)-1].at.Sub(sent[0].at))
		}
	})
}

func TestACappedLookupIsSplitOrPartial(t *testing.T) {
	for _, hidesTotals := range []bool{false, true} {
		today := time.Now()
		site, w := filings.New(0, 1, today), newWeb(nil)
		site.Cap, site.HidesTotals = 20, hidesTotals
		for day := range 30 {
			site.Add(2, today.AddDate(0, 0, -day))
		}
		site.Add(25, today.AddDate(-1, 0, 0))
		w.Handle("/", site)
		d := openSearch(t, w, hiddenweb.Config{}, hiddenweb.Job{Seeds: []string{"http://filings.test/"}, Details: true})
		ask := func(from, to time.Time) hiddenweb.Lookup {
			got, _ := d.Ask(t.Context(), map[string]string{"Filed from": from.Format(time.DateOnly), "Filed to": to.Format(time.DateOnly)})
			return got
		}
		month := ask(today.AddDate(0, 0, -40), today)
		if isWhole := len(month.Records) == 60 && month.Records[0].Fields["Note"] != ""; !isWhole || month.Status != hiddenweb.LookupFound {
			t.Errorf("totals hidden %v: a month of 60 gave %s with %d records: %s", hidesTotals, month.Status, len(month.Records), month.Cause)
		}
		if day := ask(today.AddDate(-1, 0, 0), today.AddDate(-1, 0, 0)); day.Status != hiddenweb.LookupPartial || len(day.Records) != 20 {
			t.Errorf("totals hidden %v: a day of 25 gave %s with %d records: %s", hidesTotals, day.Status, len(day.Records), day.Cause)
		}
	}
}
