package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

type permitRow struct {
	number                   int
	name, town, issued, file string
}

// permitSite is a register that a test changes from one night to the next.
type permitSite struct {
	permits   []permitRow
	path      string // of the records' own pages
	townLabel string
	cards     bool
	noTotal   bool
	down      bool                     // the form's page fails
	stamp     func() string            // ends each record's own page
	faults    map[int]http.HandlerFunc // answer for records' own pages, by number
	shown     func(*http.Request) int  // how many records a visitor sees
}

func newPermit(n int) permitRow {
	names := []string{"Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan"}
	return permitRow{n, names[n%7] + " " + names[n/7%7] + "wood", []string{"Ashby", "Brill", "Corfe"}[n%3], fmt.Sprintf("2024-03-%02d", n%28+1), fmt.Sprint("shelf", n*37)}
}

func newPermitSite(n int) *permitSite {
	s := &permitSite{path: "/permit/", townLabel: "Town", stamp: func() string { return "" }}
	for i := range n {
		s.permits = append(s.permits, newPermit(1000+i))
	}
	return s
}

func (s *permitSite) web() *web {
	w := answeredBy(searchBox, s.list)
	if s.down {
		w = newWeb(nil)
		w.HandleFunc("/{$}", func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(http.StatusForbidden) })
	}
	w.HandleFunc("/sign-in", func(rw http.ResponseWriter, _ *http.Request) {
		http.SetCookie(rw, &http.Cookie{Name: "member", Value: "1"})
	})
	for _, p := range s.permits {
		w.HandleFunc(fmt.Sprint(s.path, p.number), func(rw http.ResponseWriter, r *http.Request) {
			if fault := s.faults[p.number]; fault != nil {
				fault(rw, r)
				return
			}
			fmt.Fprintf(rw, `<html><main><h1>%s</h1><dl><dt>Number</dt><dd>P-%d</dd><dt>File</dt><dd>%s</dd><dt>Officer</dt><dd>Desk %[2]d</dd></dl>
				<p>The holder may fell timber on the land that the file describes.</p>%[4]s</main>`, p.name, p.number, p.file, s.stamp())
		})
	}
	return w
}

func (s *permitSite) list(rw http.ResponseWriter, r *http.Request) {
	const size = 10
	all := s.permits
	if s.shown != nil {
		all = all[:s.shown(r)]
	}
	word := strings.ToLower(r.FormValue("q"))
	if word != "" {
		all = slices.DeleteFunc(slices.Clone(all), func(p permitRow) bool {
			return !slices.Contains(strings.Fields(strings.ToLower(p.name+" "+p.town)), word)
		})
	}
	if word != "" && len(all) == 0 {
		fmt.Fprint(rw, "<html>No results found.")
		return
	}
	from, _ := strconv.Atoi(r.FormValue("from"))
	open, row := "<table><thead><tr><th>Name<th>Number<th>"+s.townLabel+"<th>Issued<tbody>", `<tr><td><a href="%s%d">%s</a><td>P-%[2]d<td>%[4]s<td>%s`
	end := "</table>"
	if s.cards {
		open, end = "<div>", "</div>"
		row = `<div class=card><h3><a href="%s%d">%s</a></h3><dl><dt>Number<dd>P-%[2]d<dt>Town<dd>%[4]s<dt>Issued<dd>%s</dl></div>`
	}
	fmt.Fprint(rw, "<html>", open)
	for _, p := range all[min(from, len(all)):min(from+size, len(all))] {
		fmt.Fprintf(rw, row, s.path, p.number, p.name, p.town, p.issued)
	}
	fmt.Fprint(rw, end)
	if !s.noTotal {
		fmt.Fprintf(rw, "<p>%d results</p>", len(all))
	}
	if from+size < len(all) {
		fmt.Fprintf(rw, `<a rel=next href="/search?q=%s&from=%d">Next</a>`, word, from+size)
	}
}

// feed runs one job on a permitSite every night.
type feed struct {
	t       *testing.T
	site    *permitSite
	path    string
	job     hiddenweb.Job
	config  hiddenweb.Config
	handle  func(*hiddenweb.Result) error // may refuse a record
	serves  http.RoundTripper             // in place of the site's own pages, if not nil
	summary hiddenweb.Summary
}

type changeCounts = map[hiddenweb.Change]int

const statedColumns = "records: {key: [Number]}\ncolumns: {Number: {}, Town: {}, Issued: {type: date}}\n"

func newFeed(t *testing.T, site *permitSite, entries string) *feed {
	f := &feed{t: t, site: site, path: storePath(t), job: hiddenweb.Job{Name: "permits", Seeds: []string{"http://trees.test/"}, Refresh: true}}
	if entries != "" {
		f.follow(entries)
	}
	return f
}

func (f *feed) follow(entries string) {
	f.t.Helper()
	var err error
	if f.job.Recipe, err = recipe.Parse([]byte("page: http://trees.test/\n" + entries)); err != nil {
		f.t.Fatal(err)
	}
}

func (f *feed) open() *hiddenweb.Store {
	f.t.Helper()
	store, err := sqlite.Open(f.path)
	if err != nil {
		f.t.Fatal(err)
	}
	return store
}

func (f *feed) night() (changeCounts, error) {
	config, changes := f.config, changeCounts{}
	config.Fetcher, config.Store = f.site.web(), f.open()
	if f.serves != nil {
		config.Fetcher = f.serves
	}
	var err error
	f.summary, err = newEngine(f.t, config).Crawl(f.t.Context(), f.job, func(_ context.Context, r *hiddenweb.Result) error {
		if f.handle != nil {
			if err := f.handle(r); err != nil {
				return err
			}
		}
		changes[r.Change]++
		return nil
	})
	return changes, errors.Join(err, config.Store.Close())
}

// expect runs a night that must not fail.
func (f *feed) expect(what string, want changeCounts) {
	f.t.Helper()
	if got, err := f.night(); err != nil || !maps.Equal(got, want) {
		f.t.Fatalf("%s: got the changes %v and the error %v, want %v", what, got, err, want)
	}
}

// stored counts the exported records that have a text.
func (f *feed) stored(text string) (n int) {
	f.t.Helper()
	var out strings.Builder
	store := f.open()
	_, err := archive.New(store).WriteJSONLines(f.t.Context(), &out, archive.Filter{})
	if err := errors.Join(err, store.Close()); err != nil {
		f.t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		if strings.Contains(line, text) {
			n++
		}
	}
	return n
}

func (f *feed) lacksDetails() bool {
	return slices.ContainsFunc(f.summary.Gaps, func(g probe.Gap) bool { return g.Cause == probe.GapDetails })
}

func htmlPage(body string) http.HandlerFunc {
	return func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "<html>", body) }
}

func TestAFailedPageLeavesARecordItsDetails(t *testing.T) {
	notice := htmlPage("<main><h1>Huoltokatko</h1><p>Palaamme pian asiaan. Pahoittelemme katkosta aiheutuvaa haittaa ja kiitämme kärsivällisyydestä.</main>")
	faults := map[string]http.HandlerFunc{
		"a notice":                   notice,
		"a notice under its heading": htmlPage("<main><h1>" + newPermit(1000).name + "</h1><p>Tiedot eivät ole juuri nyt saatavilla, yritä myöhemmin uudelleen.</main>"),
		"a notice in plain text": func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header().Set("Content-Type", "application/json")
			fmt.Fprint(rw, "{}")
		},
		"an error":   http.NotFound,
		"a redirect": http.RedirectHandler("/", http.StatusFound).ServeHTTP,
	}
	for _, entries := range []string{"", "columns: {Town: {}, File: {}}\nexpect: {filled: {File: 1.0}}"} {
		site := newPermitSite(8)
		f := newFeed(t, site, entries)
		f.job.Details = true
		f.expect("the crawl", changeCounts{"": 8})
		for name, fault := range faults {
			site.faults = map[int]http.HandlerFunc{1000: fault, 1006: fault}
			if f.expect(name, nil); !f.lacksDetails() || f.stored("shelf") != 8 {
				t.Errorf("%s: %d records have their details, and the gaps are %v", name, f.stored("shelf"), f.summary.Gaps)
			}
		}
		for _, p := range site.permits {
			site.faults[p.number] = notice
		}
		site.permits[2].town = "Deal"
		if f.expect("every page fails, and a row changes", changeCounts{hiddenweb.Changed: 1}); f.stored("shelf") != 8 || f.stored("Deal") != 1 {
			t.Errorf("%d records have their details, and %d the new town", f.stored("shelf"), f.stored("Deal"))
		}
		site.faults = nil
		f.expect("the pages are back", nil)
	}
}

func TestPagesOfOtherKindsAreNoGapsOnAnUnchangedSite(t *testing.T) {
	site := newPermitSite(8)
	site.faults = map[int]http.HandlerFunc{
		1004: func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "%PDF-1.4") },
		1005: htmlPage("<h1>" + newPermit(1005).name + "</h1>"),
		1006: htmlPage("<p>" + strings.Repeat("An old decision, scanned from paper. ", 40)),
	}
	for i := range site.permits {
		site.permits[i].issued = "5 March 2024"
	}
	f := newFeed(t, site, "columns: {granted: {from: Issued, type: date}}")
	f.job.Details = true
	f.expect("the crawl", changeCounts{"": 8})
	if f.expect("the refresh", nil); f.lacksDetails() {
		t.Errorf("the gaps are %v", f.summary.Gaps)
	}
}

func TestANoticeIsNotTakenForDetailsInAFirstCrawl(t *testing.T) {
	site := newPermitSite(8)
	site.faults = map[int]http.HandlerFunc{1006: htmlPage("<main><h1>Huoltokatko</h1><p>Palaamme pian asiaan, ja pahoittelemme katkosta aiheutuvaa haittaa.</main>")}
	f := newFeed(t, site, "")
	f.job.Details = true
	if f.expect("the crawl", changeCounts{"": 8}); !f.lacksDetails() || f.stored("Palaamme") > 0 {
		t.Errorf("%d records have the notice, and the gaps are %v", f.stored("Palaamme"), f.summary.Gaps)
	}
}

func TestARefreshThatFailsItsExpectationsChangesNothing(t *testing.T) {
	site := newPermitSite(25)
	f := newFeed(t, site, statedColumns+"expect: {filled: {Town: 0.95}}")
	f.expect("the crawl", changeCounts{"": 25})
	site.townLabel, site.permits = "Locality", append(site.permits[1:], newPermit(2000))
	if got, err := f.night(); len(got) > 0 || !errors.Is(err, hiddenweb.ErrExpectation) || f.stored(`"Town"`) != 25 {
		t.Errorf("got the changes %v and the error %v, and %d records have a town", got, err, f.stored(`"Town"`))
	}
	site.townLabel = "Town"
	f.expect("the label is back", changeCounts{hiddenweb.Added: 1, hiddenweb.Gone: 1})
}

func TestHeldChangesOutlastAnInterruption(t *testing.T) {
	site := newPermitSite(45)
	f := newFeed(t, site, statedColumns)
	f.expect("the crawl", changeCounts{"": 45})
	site.permits[3].town, site.permits[44].town, site.permits[5] = "Deal", "Deal", newPermit(2000)
	f.job.MaxRequests = 4
	f.expect("the first part", nil)
	f.job.MaxRequests = 0
	f.expect("the rest", changeCounts{hiddenweb.Changed: 2, hiddenweb.Added: 1, hiddenweb.Gone: 1})
	f.expect("the next night", nil)
}

func TestARefreshThatIsNeverFinishedForgetsNoRecord(t *testing.T) {
	site := newPermitSite(45)
	f := newFeed(t, site, statedColumns)
	f.expect("the crawl", changeCounts{"": 45})
	site.permits[3].town, site.permits = "Deal", site.permits[:44]
	f.job.MaxRequests = 4
	f.expect("the first part", nil)
	f.job.MaxRequests, site.down = 0, true
	if got, _ := f.night(); len(got) > 0 || f.summary.Err() == nil {
		t.Errorf("with the site down, got the changes %v and %s", got, f.summary.Completeness)
	}
	site.down = false
	f.expect("the site is back", changeCounts{hiddenweb.Changed: 1, hiddenweb.Gone: 1})
}

func TestALargeLossIsCheckedInAFreshSession(t *testing.T) {
	site, signIns, lapsed := newPermitSite(31), 0, 0
	town := site.permits[2].town
	site.shown = func(*http.Request) int {
		if site.permits[2].town = town; signIns == lapsed {
			site.permits[2].town = "Members only"
			return 12
		}
		return len(site.permits)
	}
	f := newFeed(t, site, statedColumns+"expect: {records: {max: 31}}")
	f.config.Prepare = func(_ context.Context, v *hiddenweb.Visit) error {
		signIns++
		resp, err := v.Client.Get("http://trees.test/sign-in")
		if err != nil {
			return err
		}
		if cookies := v.Jar.Cookies(resp.Request.URL); len(cookies) != 1 {
			t.Errorf("the session has the cookies %v", cookies)
		}
		return resp.Body.Close()
	}
	f.expect("the crawl", changeCounts{"": 31})
	lapsed, site.permits[5].town = signIns+1, "Deal"
	if f.expect("the sign-in lapses", changeCounts{hiddenweb.Changed: 1}); f.summary.Err() != nil {
		t.Error(f.summary.Err())
	}
	site.permits = site.permits[:14]
	f.expect("a real loss", changeCounts{hiddenweb.Gone: 17})
}

func TestOneRecordOutAndOneInAreReportedTogether(t *testing.T) {
	for _, noTotal := range []bool{false, true} {
		site := newPermitSite(37)
		site.noTotal = noTotal
		f := newFeed(t, site, "")
		f.expect("the crawl", changeCounts{"": 37})
		for i, at := range []int{14, 36} {
			site.permits[at] = newPermit(2000 + i)
			f.expect(fmt.Sprint("record ", at), changeCounts{hiddenweb.Added: 1, hiddenweb.Gone: 1})
		}
		f.expect("the next night", nil)
	}
}

func TestATimeStampIsNoChange(t *testing.T) {
	for _, layout := range []string{"<p>Stand 02.01.2006 15:04:05</p>", "<dl><dt>Drawn<dd>Monday 2 January 2006, 3:04:05 PM</dl>", "<p>Printed on 2 January 2006</p>"} {
		site, clock := newPermitSite(8), time.Now().AddDate(0, 0, -40)
		site.stamp = func() string { clock = clock.Add(time.Second); return clock.Format(layout) }
		f := newFeed(t, site, "")
		f.job.Details = true
		site.permits[2].file = "heard at 10:30"
		f.expect("the crawl", changeCounts{"": 8})
		clock, site.permits[4].file, site.permits[2].file = time.Now(), "shelf1", "heard at 11:45"
		f.expect(layout, changeCounts{hiddenweb.Changed: 2})
	}
}

func TestAReleaseOfChangesThatIsCutShortGoesOnAlike(t *testing.T) {
	site, clock := newPermitSite(8), time.Now()
	site.stamp = func() string { clock = clock.Add(time.Second); return clock.Format("<p>As of 15:04:05</p>") }
	f := newFeed(t, site, "")
	f.job.Details = true
	f.expect("the crawl", changeCounts{"": 8})
	site.permits[5].file = "shelf1"
	f.handle = func(*hiddenweb.Result) error { return errors.New("the disk is full") }
	if _, err := f.night(); err == nil {
		t.Fatal("the handler's error is lost")
	}
	f.handle = nil
	f.expect("the rest", changeCounts{hiddenweb.Changed: 1})
}

func TestADateThatChangesOnEveryRecordIsAChange(t *testing.T) {
	site, year := newPermitSite(8), 2001
	site.stamp = func() string { return fmt.Sprintf("<p>Valid until %d-06-15 23:59</p>", year) }
	f := newFeed(t, site, "")
	f.job.Details = true
	f.expect("the crawl", changeCounts{"": 8})
	year++
	f.expect("all are renewed", changeCounts{hiddenweb.Changed: 8})
}

func TestAnHourThatChangesOnEveryRecordsOwnDayIsAChange(t *testing.T) {
	for _, layout := range []string{"<p>Termin 05.03.2001 %d:30</p>", "<p>Heard on 5 March 2001 at %d:30</p>", "<p>2001-03-05T%d:30</p>"} {
		site, hour := newPermitSite(8), 10
		site.stamp = func() string { return fmt.Sprintf(layout, hour) }
		f := newFeed(t, site, "")
		f.job.Details = true
		f.expect("the crawl", changeCounts{"": 8})
		hour++
		f.expect(layout, changeCounts{hiddenweb.Changed: 8})
	}
}

func TestANewTemplateWithTheStatedColumnsIsNoChange(t *testing.T) {
	site := newPermitSite(15)
	f := newFeed(t, site, statedColumns)
	f.expect("the crawl", changeCounts{"": 15})
	site.cards, site.permits[3].town = true, "Deal"
	f.expect("cards", changeCounts{hiddenweb.Changed: 1})
}

func TestRecordsKeepTheirIDsAtNewAddresses(t *testing.T) {
	for _, entries := range []string{"", statedColumns} {
		site, ids := newPermitSite(15), map[string]bool{}
		f := newFeed(t, site, entries)
		f.handle = func(r *hiddenweb.Result) error { ids[r.ID] = true; return nil }
		f.expect("the crawl", changeCounts{"": 15})
		site.path, site.permits[3].town = "/register/view/", "Deal"
		if f.expect("the move", changeCounts{hiddenweb.Changed: 15}); f.stored(site.path) != 15 {
			t.Errorf("%d stored records have their new address", f.stored(site.path))
		}
		f.expect("the next night", nil)
		site.permits[5].town, site.permits = "Deal", site.permits[1:]
		f.expect("later changes", changeCounts{hiddenweb.Changed: 1, hiddenweb.Gone: 1})
		site.path = "/permit/"
		if f.expect("the move back", changeCounts{hiddenweb.Changed: 14}); len(ids) != 15 {
			t.Errorf("15 records had %d IDs", len(ids))
		}
	}
}

func TestAMendedSelectorIsTriedOnTheSite(t *testing.T) {
	for _, wrong := range []string{"{rows: li.result}", "{rows: tbody tr, next: a.more}"} {
		f, records := newFeed(t, newPermitSite(27), "records: "+wrong), 0
		for range 2 {
			got, err := f.night()
			if records += got[""]; !errors.As(err, new(*recipe.Error)) {
				t.Fatalf("%s: got the error %v", wrong, err)
			}
		}
		f.follow("records: {rows: tbody tr}")
		want := changeCounts{"": 27 - records}
		if records == 27 { // the pager was found in spite of the selector
			want = nil
		}
		if f.expect(wrong, want); f.summary.Err() != nil {
			t.Error(f.summary.Err())
		}
	}
}

func TestARefusedRecordIsReadAgainFromTheSite(t *testing.T) {
	site := newPermitSite(25)
	f, issued := newFeed(t, site, statedColumns), map[string]time.Time{}
	f.handle = func(r *hiddenweb.Result) error {
		var p struct{ Issued time.Time }
		err := r.Decode(&p)
		if err == nil {
			issued[r.ID] = p.Issued
		}
		return err
	}
	site.permits[12].issued = "TBC"
	if _, err := f.night(); err == nil {
		t.Fatal("the handler's error is lost")
	}
	site.permits[12].issued = "2024-04-01"
	if _, err := f.night(); err != nil || len(issued) != 25 {
		t.Fatalf("after the correction, got %d records and the error %v", len(issued), err)
	}
	site.permits[3].issued = "TBC"
	for range 2 {
		if _, err := f.night(); err == nil {
			t.Fatal("the handler's error is lost")
		}
	}
	site.permits[3].issued = "2024-04-02"
	if got, err := f.night(); err != nil || got[hiddenweb.Changed] == 0 {
		t.Errorf("after the second correction, got the changes %v and the error %v", got, err)
	}
}
