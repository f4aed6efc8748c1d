package e2e

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/adapter/warc"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const foreignLogin = `<html><title>Anmeldung</title><h1>Anmeldung</h1><form method=post><input name=u><input type=password name=p><button>Los</button></form>`

// docket is a register whose records link to documents, and a job on it. Any address with an id is a
// PDF, unless it has a handler of its own.
type docket struct {
	t        *testing.T
	records  int
	inRow    func(n int) string // more markup for a record's row
	onPage   func(n int) string // and for its own page
	handlers map[string]http.HandlerFunc
	texts    map[string]string // of the PDFs that have been edited, by id

	folder  string
	config  hiddenweb.Config
	job     hiddenweb.Job
	web     *web // of the latest run
	sent    int  // PDFs, in that run
	results []*hiddenweb.Result
	summary hiddenweb.Summary
}

func decisionLink(n int) string { return fmt.Sprintf(`<a href="/getDoc?id=%d">Decision</a>`, n) }

func newDocket(t *testing.T, records int) *docket {
	d := &docket{
		t: t, records: records, inRow: decisionLink, onPage: func(int) string { return "" },
		handlers: map[string]http.HandlerFunc{}, texts: map[string]string{}, folder: filepath.Join(t.TempDir(), "files"),
	}
	d.config.Files = hiddenweb.Folder(d.folder)
	return d
}

// stored has the job kept, and refreshed whenever it has finished.
func (d *docket) stored() *docket {
	store, err := sqlite.Open(storePath(d.t))
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { _ = store.Close() })
	d.config.Store, d.job.Refresh = store, true
	return d
}

func (d *docket) pdf(id string) string { return "%PDF-1.4\n" + id + d.texts[id] + "\n%%EOF\n" }

func (d *docket) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	var n int
	id := r.FormValue("id")
	if handler := d.handlers[r.URL.RequestURI()]; handler != nil {
		handler(rw, r)
	} else if handler := d.handlers[r.URL.Path]; handler != nil {
		handler(rw, r)
	} else if _, err := fmt.Sscanf(r.URL.Path, "/case/%d", &n); err == nil {
		fmt.Fprintf(rw, "<html><main><h1>%s</h1><dl><dt>Judge<dd>Bench %d<dt>Room<dd>%[2]d</dl><p>%s</main>", newPermit(n).name, n, d.onPage(n))
	} else if id == "" {
		fmt.Fprint(rw, "<html><h1>All about ", r.URL.RequestURI(), "</h1>")
	} else if tag := fmt.Sprintf(`"%s%d"`, id, len(d.texts[id])); r.Header.Get("If-None-Match") == tag {
		rw.WriteHeader(http.StatusNotModified)
	} else {
		d.sent++
		rw.Header().Set("ETag", tag)
		rw.Header().Set("Content-Type", "application/pdf")
		rw.Header().Set("Content-Disposition", `attachment; filename="../../Decision.exe"`)
		_, _ = io.WriteString(rw, d.pdf(id))
	}
}

func (d *docket) site() *web {
	w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		fmt.Fprintf(rw, "<html><p>%d results</p><table><tr><th>Name<th>Number<th>Town<th>Papers", d.records)
		for n := range d.records {
			fmt.Fprintf(rw, `<tr><td><a href="/case/%d">%s</a><td>C-10%[1]d<td>%[3]s<td>%s`, n, newPermit(n).name, newPermit(n).town, d.inRow(n))
		}
	})
	w.Handle("/", d)
	return w
}

// run returns how many records came with each change.
func (d *docket) run() changeCounts {
	d.t.Helper()
	config, changes := d.config, changeCounts{}
	if d.web, d.sent = d.site(), 0; config.Fetcher == nil {
		config.Fetcher = d.web
	}
	d.results, d.summary = crawl(d.t, config, d.job)
	for _, r := range d.results {
		changes[r.Change]++
	}
	return changes
}

func (d *docket) expect(what string, changes changeCounts, sent int, gap string) {
	d.t.Helper()
	if got := d.run(); !maps.Equal(got, changes) || d.sent != sent {
		d.t.Errorf("%s: the changes are %v and %d PDFs were sent, want %v and %d", what, got, d.sent, changes, sent)
	}
	d.expectGap(what, gap)
}

// expectGap checks how the gap about documents begins. Without one, the job must be complete.
func (d *docket) expectGap(what, gap string) {
	d.t.Helper()
	hasIt := slices.ContainsFunc(d.summary.Gaps, func(g probe.Gap) bool { return g.Cause == probe.GapFiles && strings.HasPrefix(g.Detail, gap) })
	if hasIt != (gap != "") || (d.summary.Err() == nil) != (gap == "") {
		d.t.Errorf("%s: it is %s with the gaps %v and the problems %v, want the gap %q", what, d.summary.Completeness, d.summary.Gaps, d.summary.Problems, gap)
	}
}

func (d *docket) filesOfResults() (files []response.File) {
	for _, r := range d.results {
		files = append(files, r.Files...)
	}
	return files
}

// onDisk lists all that is in or beside the folder.
func (d *docket) onDisk() (paths []string) {
	_ = filepath.WalkDir(filepath.Dir(d.folder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	return paths
}

func (d *docket) exported() string {
	var out strings.Builder
	if _, err := archive.New(d.config.Store).WriteJSONLines(d.t.Context(), &out, archive.Filter{}); err != nil {
		d.t.Fatal(err)
	}
	return out.String()
}

func status(code int) http.HandlerFunc {
	return func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(code) }
}

// answerWith takes a body, and then the names and values of headers.
func answerWith(body string, header ...string) http.HandlerFunc {
	return func(rw http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			rw.Header().Set(pair[0], pair[1])
		}
		_, _ = io.WriteString(rw, body)
	}
}

func TestDocumentsAreSavedOnceUnderTheirHashes(t *testing.T) {
	d := newDocket(t, 6)
	d.job.Details = true
	d.onPage = func(n int) string { return `<a href="/rules?id=all#page=2">The court's rules</a>` + decisionLink(n) }
	d.expect("the crawl", changeCounts{"": 6}, 7, "")
	for n, r := range d.results {
		var want []response.File
		for id, link := range map[string]string{fmt.Sprint(n): "/getDoc?id=", "all": "/rules?id="} {
			sum := fmt.Sprintf("%x", sha256.Sum256([]byte(d.pdf(id))))
			file := response.File{
				URL: "http://trees.test" + link + id, Name: "Decision.exe", Type: "application/pdf",
				Bytes: int64(len(d.pdf(id))), SHA256: sum, Path: sum[:2] + "/" + sum + ".pdf",
			}
			if content, err := os.ReadFile(filepath.Join(d.folder, file.Path)); string(content) != d.pdf(id) {
				t.Errorf("%s holds %q, %v", file.Path, content, err)
			}
			want = append(want, file)
		}
		slices.SortFunc(want, func(a, b response.File) int { return strings.Compare(a.URL, b.URL) })
		if !slices.Equal(r.Files, want) {
			t.Errorf("record %d has %+v, want %+v", n, r.Files, want)
		}
	}
	if len(d.onDisk()) != 7 || len(d.web.hits("/case/")) != 6 {
		t.Errorf("%d requests for the records' pages, and on the disk are %q", len(d.web.hits("/case/")), d.onDisk())
	}
}

func TestARecordThatIsADocumentIsFetchedOnce(t *testing.T) {
	for _, details := range []bool{false, true} {
		d := newDocket(t, 5).stored()
		d.job.Details, d.inRow = details, func(int) string { return "" }
		for n := range d.records {
			d.handlers[fmt.Sprint("/case/", n)] = sendTo(fmt.Sprint("/blob?id=", n))
		}
		d.expect("the crawl", changeCounts{"": 5}, 5, "")
		if len(d.filesOfResults()) != 5 {
			t.Errorf("with details %v, the files are %v", details, d.filesOfResults())
		}
		d.expect("the refresh", nil, 0, "")
	}
}

func TestAResumedCrawlFetchesNoDocumentAgain(t *testing.T) {
	d := newDocket(t, 6).stored()
	d.inRow = func(n int) string {
		return fmt.Sprintf(`<a href="/a.pdf?id=a%d">Claim</a> <a href="/b.pdf?id=b%[1]d">Reply</a> <a href="/c.pdf?id=all">Rules</a>`, n)
	}
	d.handlers["/a.pdf?id=a0"] = status(http.StatusNotFound)
	d.job.Refresh, d.job.MaxRequests = false, 7 // so that runs end within a record
	sent, files, runs := 0, 0, 0
	for ; d.summary.Stop != hiddenweb.Finished && runs < 20; runs++ {
		d.run()
		sent, files = sent+d.sent, files+len(d.filesOfResults())
	}
	if d.expectGap("the last run", "1 document"); runs < 3 || sent != 12 || files != 17 {
		t.Errorf("in %d runs %d PDFs were sent, and the records list %d", runs, sent, files)
	}
}

func TestDocumentsCountInTheBudget(t *testing.T) {
	d := newDocket(t, 10)
	d.job.MaxRequests = 12
	d.run()
	if d.expectGap("the crawl", "the request budget"); len(d.web.hits("")) != 12 || len(d.results) != 10 || d.sent == 0 || d.sent != len(d.filesOfResults()) {
		t.Errorf("%d requests gave %d records with %d of %d PDFs", len(d.web.hits("")), len(d.results), len(d.filesOfResults()), d.sent)
	}
}

func TestDocumentsKeepThePace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDocket(t, 5)
		d.config.Delay = 3 * time.Second
		d.expect("the crawl", changeCounts{"": 5}, 5, "")
		assertGaps(t, d.web.hits(""), d.config.Delay)
	})
}

func TestLinksThatMayNotBeFollowedGiveNoDocument(t *testing.T) {
	for name, c := range map[string]struct{ link, gap, note string }{
		"robots.txt":           {link: `<a href="/never/%d.pdf?id=1">Ruling</a>`, gap: "4 documents"},
		"a redirect off site":  {link: `<a href="/away.pdf?n=%d">Ruling</a>`, gap: "4 documents"},
		"a redirect that acts": {link: `<a href="/acts.pdf?n=%d">Ruling</a>`, gap: "4 documents"},
		"the scope":            {link: `<a href="http://other.test/never/%d.pdf">Ruling</a>`, note: "4 links looked like documents"},
		"a command's address":  {link: `<a href="/x/never/delete?id=%d">PDF</a>`},
		"a command's words":    {link: `<a href="/x/never/doc?id=%d">Delete</a>`, note: "4 links looked like documents"},
		"a confirmation":       {link: `<a href="/x/never/%d.pdf" data-confirm="?">PDF</a>`, note: "4 links looked like documents"},
		"a row's control":      {link: `<a href="/x/never/fooDoc?id=%d">Hyväksy</a>`, note: "4 links could not be told from controls"},
	} {
		for _, onPage := range []bool{false, true} {
			d := newDocket(t, 4)
			d.inRow = func(n int) string { return fmt.Sprintf(c.link, n) }
			if d.job.Details = onPage; onPage {
				if name == "a row's control" {
					continue
				}
				d.inRow, d.onPage = d.onPage, d.inRow
			}
			d.handlers["/robots.txt"] = answerWith("User-agent: *\nDisallow: /never")
			d.handlers["/away.pdf"], d.handlers["/acts.pdf"] = sendTo("http://other.test/x/never?id=1"), sendTo("/x/never/logout?id=1")
			d.expect(name, changeCounts{"": 4}, 0, c.gap)
			if notes := fmt.Sprint(d.summary.Forms[0].Report.Notes); len(d.web.hits("never")) > 0 || !strings.Contains(notes, c.note) {
				t.Errorf("%s: the requests %v were sent, and the notes are %s", name, d.web.hits("never"), notes)
			}
		}
	}
}

func TestALinkWithACommandsWordsAmongDocumentsIsAGap(t *testing.T) {
	d := newDocket(t, 4)
	d.inRow = func(n int) string { return decisionLink(n) + fmt.Sprintf(` <a href="/getDoc?id=10%d">Order</a>`, n) }
	d.expect("the crawl", changeCounts{"": 4}, 4, "4 documents")
}

// documentFaults are answers that are no whole document, by what the problem says of them.
func documentFaults() map[string]http.HandlerFunc {
	const pdf = "application/pdf"
	return map[string]http.HandlerFunc{
		"asks for a login":      answerWith(foreignLogin),
		"page came in place":    answerWith("<html><b>Warning</b>: no such file", "Content-Type", pdf, "Content-Disposition", "attachment; filename=a.pdf"),
		"in place of the":       answerWith("Session expired", "Content-Type", pdf),
		"403":                   status(http.StatusForbidden),
		"404":                   status(http.StatusNotFound),
		"is empty":              answerWith("", "Content-Type", pdf),
		"noindex":               answerWith("%PDF-1.4", "X-Robots-Tag", "noindex"),
		"cut short after 904":   answerWith("%PDF"+strings.Repeat("x", 900), "Content-Type", pdf, "Content-Length", "950"),
		"over the limit of 999": answerWith("%PDF"+strings.Repeat("x", 996), "Content-Type", pdf),
		"is too large":          answerWith("%PDF", "Content-Type", pdf, "Content-Length", "5000"),
	}
}

func TestWhatIsNoWholeDocumentIsAGap(t *testing.T) {
	faults := documentFaults()
	faults[""] = answerWith("<html><p>Tiedostoa ei ole saatavilla.")
	for cause, fault := range faults {
		for _, n := range []int{0, 3} { // before and after the kind of link has given a file
			synctest.Test(t, func(t *testing.T) {
				d := newDocket(t, 5)
				d.config.Limits.FileBytes, d.handlers[fmt.Sprint("/getDoc?id=", n)] = 999, fault
				d.expect(cause, changeCounts{"": 5}, 4, "1 document")
				if len(d.results[n].Files) > 0 || len(d.onDisk()) != 4 || cause != "" && !reported(d.summary, "/getDoc?id="+fmt.Sprint(n), cause) {
					t.Errorf("%s: the record has %v, the disk %d files, and the problems are %v", cause, d.results[n].Files, len(d.onDisk()), d.summary.Problems)
				}
			})
		}
	}
}

func TestDocumentsThatAreAllBehindAPageAreAGap(t *testing.T) {
	for page, gap := range map[string]string{foreignLogin: "20 documents", "<html><p>Istunto on päättynyt.": "19 documents"} {
		d := newDocket(t, 20)
		d.handlers["/getDoc"] = answerWith(page)
		d.expect(page, changeCounts{"": 20}, 0, gap)
	}
}

func TestTheSiteDecidesWhichLinksAreDocuments(t *testing.T) {
	d := newDocket(t, 49)
	d.inRow = func(n int) string {
		owner := strings.ReplaceAll(newPermit(n).name, " ", "-")
		return fmt.Sprintf(`<a href="/owner/%s">%[1]s</a> <a href="/viewer/%d.pdf">Preview</a> <a href="/x?id=%[2]d">Order of day %[2]d</a>`, owner, n)
	}
	d.expect("the crawl", changeCounts{"": 49}, 49, "")
	for _, pages := range []string{"/owner/", "/viewer/", "/case/"} {
		byExploring := func(h hit) bool { return !strings.Contains(h.header.Get("Referer"), "/search") }
		if n := len(slices.DeleteFunc(d.web.hits(pages), byExploring)); n == 0 || n > 15 {
			t.Errorf("%d of 49 links to %s were followed", n, pages)
		}
	}
}

func TestPagesThatBeginAlikeAreNoNotice(t *testing.T) {
	d := newDocket(t, 6)
	d.inRow = func(n int) string { return fmt.Sprintf(`<a href="/viewer/%d.pdf">Preview</a>`, n) }
	for n := range d.records {
		d.handlers[fmt.Sprintf("/viewer/%d.pdf", n)] = htmlPage(fmt.Sprint(strings.Repeat("<p>A long menu", 300), "<p>Case ", n))
	}
	d.expect("the crawl", changeCounts{"": 6}, 0, "")
}

func TestDocumentsThatWerePassedOverAreAGapUntilARefresh(t *testing.T) {
	d := newDocket(t, 20).stored()
	d.inRow = func(n int) string { return fmt.Sprintf(`<a href="/x?id=%d">View</a>`, n) }
	for n := range 3 {
		d.handlers[fmt.Sprint("/x?id=", n)] = htmlPage(fmt.Sprint("<p>The order in case ", n))
	}
	d.expect("the crawl", changeCounts{"": 20}, 5, "15 documents")
	clear(d.handlers)
	d.expect("the refresh", changeCounts{hiddenweb.Changed: 15}, 15, "")
}

func TestARefreshAsksForDocumentsConditionally(t *testing.T) {
	d := newDocket(t, 5).stored()
	d.handlers["/getDoc?id=4"] = func(rw http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-Modified-Since") == "" {
			d.sent++
		}
		http.ServeContent(rw, r, "", time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC), strings.NewReader(d.pdf("4")))
	}
	d.expect("the crawl", changeCounts{"": 5}, 5, "")
	first := d.filesOfResults()
	d.expect("a quiet night", nil, 0, "")
	if asked := len(d.web.hits("/getDoc")); asked != 5 {
		t.Errorf("%d documents were asked for", asked)
	}
	d.texts["2"] = " as amended"
	d.expect("an amendment", changeCounts{hiddenweb.Changed: 1}, 1, "")
	if now := d.filesOfResults(); len(now) != 1 || now[0].URL != first[2].URL || now[0].Path == first[2].Path || len(d.onDisk()) != 6 {
		t.Errorf("%v has become %v, with %d files on the disk", first[2], now, len(d.onDisk()))
	}
	if err := os.Remove(filepath.Join(d.folder, first[1].Path)); err != nil {
		t.Fatal(err)
	}
	if d.expect("a file was deleted", nil, 1, ""); len(d.onDisk()) != 6 {
		t.Errorf("on the disk are %q", d.onDisk())
	}
}

func TestADocumentThatFailsOnARefreshLosesNothing(t *testing.T) {
	for _, withTokens := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			d, night := newDocket(t, 4).stored(), 0
			d.job.Details, d.config.Limits.FileBytes = true, 999
			address := func(n int) string { return fmt.Sprintf("/getDoc?id=%d&at=%d", n, night) }
			d.inRow, d.onPage = d.onPage, func(n int) string { return `<a href="` + address(n) + `">Decision</a>` }
			d.expect("the crawl", changeCounts{"": 4}, 4, "")
			sum, faults := d.results[0].Files[0].SHA256, documentFaults()
			faults["a notice"] = htmlPage("<p>Huolto")
			for cause, fault := range faults {
				sent := 0
				if withTokens {
					night, sent = night+1, 3
				}
				d.handlers[address(0)] = fault
				if d.expect(cause, nil, sent, "1 document"); !strings.Contains(d.exported(), sum) || len(d.onDisk()) != 4 {
					t.Errorf("%s: the file is lost", cause)
				}
			}
			d.handlers = map[string]http.HandlerFunc{"/case/0": status(http.StatusNotFound)}
			if changes := d.run(); len(changes) > 0 || !strings.Contains(d.exported(), sum) {
				t.Errorf("with the record's page gone, the changes are %v and the store has %s", changes, d.exported())
			}
		})
	}
}

func TestARecordThatDropsALinkLosesItsFile(t *testing.T) {
	d := newDocket(t, 4).stored()
	d.expect("the crawl", changeCounts{"": 4}, 4, "")
	d.inRow = func(n int) string { return strings.Replace(decisionLink(n), `href="/getDoc?id=2"`, "", 1) }
	if d.expect("the refresh", changeCounts{hiddenweb.Changed: 1}, 0, ""); len(d.filesOfResults()) > 0 || len(d.onDisk()) != 4 {
		t.Errorf("the record has %v, and the disk %q", d.filesOfResults(), d.onDisk())
	}
}

func TestDocumentsAreInExportsAndTheReport(t *testing.T) {
	d := newDocket(t, 4).stored()
	files := d.config.Files
	d.config.Files, d.job.Refresh = nil, false
	d.expect("without a folder", changeCounts{"": 4}, 0, "")
	d.config.Files = files
	d.expect("the same with one is another job", changeCounts{"": 4}, 4, "")

	a, record, sheet, page := archive.New(d.config.Store), d.results[1], &strings.Builder{}, httptest.NewRecorder()
	if _, err := a.WriteCSVColumns(t.Context(), sheet, archive.Filter{}, []string{"files"}); err != nil {
		t.Fatal(err)
	}
	a.Handler().ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?record="+record.ID, nil))
	for what, text := range map[string]string{"the lines": d.exported(), "the sheet": sheet.String(), "the record's page": page.Body.String()} {
		if !strings.Contains(text, record.Files[0].Path) {
			t.Errorf("%s lack the file: %.300s", what, text)
		}
	}
}

type fileStoreFunc func(response.File, io.Reader) (string, error)

func (f fileStoreFunc) Put(_ context.Context, file response.File, body io.Reader) (string, error) {
	return f(file, body)
}

func TestACallersOwnStoreGetsStreams(t *testing.T) {
	d := newDocket(t, 4)
	d.config.Files = fileStoreFunc(func(file response.File, body io.Reader) (string, error) {
		start := make([]byte, 4) // it need not read to the end
		_, err := io.ReadFull(body, start)
		return fmt.Sprint(file.URL, " ", file.Type, " ", string(start)), err
	})
	d.expect("the crawl", changeCounts{"": 4}, 4, "")
	if file := d.results[1].Files[0]; file.Path != "http://trees.test/getDoc?id=1 application/pdf %PDF" || file.Bytes != int64(len(d.pdf("1"))) {
		t.Errorf("got %+v", file)
	}

	full := errors.New("the disk is full")
	d.config.Files = fileStoreFunc(func(response.File, io.Reader) (string, error) { return "", full })
	d.config.Fetcher, d.sent = d.site(), 0
	if results, err := tryJob(t, d.config, hiddenweb.Job{Seeds: []string{"http://trees.test/"}}); !errors.Is(err, full) || len(results) > 0 || d.sent != 1 {
		t.Errorf("after %d PDFs, got %d records and the error %v", d.sent, len(results), err)
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

// withLongDocument gives the second record a PDF whose bytes are made as they are read.
func withLongDocument(site http.RoundTripper, size int64) http.RoundTripper {
	return fetcherFunc(func(r *http.Request) (*http.Response, error) {
		if r.URL.RequestURI() != "/getDoc?id=1" {
			return site.RoundTrip(r)
		}
		body := io.LimitReader(io.MultiReader(strings.NewReader("%PDF-"), zeros{}), size)
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(body), ContentLength: -1}, nil
	})
}

func TestALongDocumentTakesNoMoreMemory(t *testing.T) {
	const size = 24 << 20 // over the limit on a page
	newDocket(t, 4).run() // tables that are built once do not count
	recording := filepath.Join(t.TempDir(), "crawl.warc.gz")
	var files []response.File
	measure := func(what string, fetcher http.RoundTripper) {
		var before, after runtime.MemStats
		d := newDocket(t, 4)
		d.config.Fetcher = fetcher
		runtime.ReadMemStats(&before)
		d.run()
		runtime.ReadMemStats(&after)
		allocated := after.TotalAlloc - before.TotalAlloc
		t.Logf("%s: %d KiB allocated", what, allocated>>10)
		if files == nil {
			files = d.filesOfResults()
		}
		if d.expectGap(what, ""); allocated > size*3/4 || !slices.Equal(d.filesOfResults(), files) || len(d.onDisk()) != 4 || files[1].Bytes != size {
			t.Errorf("%s: %d bytes were allocated for %v", what, allocated, d.filesOfResults())
		}
	}
	site := withLongDocument(newDocket(t, 4).site(), size)
	measure("the crawl", site)
	recorder, err := warc.Record(recording, warc.Config{Fetcher: site})
	if err != nil {
		t.Fatal(err)
	}
	measure("the recording", recorder)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	replayer, err := warc.Replay(recording)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = replayer.Close() }()
	measure("the replay", replayer)
}
