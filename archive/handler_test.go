package archive

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func ask(h http.Handler, method, query string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, "/admin/crawl"+query, nil))
	return w
}

func TestHandlerIsLiveAndReadsAgainOnlyAfterAChange(t *testing.T) {
	s := shopStage()
	h := (&Archive{reader: s}).Handler()
	ask(h, "GET", "")
	s.formReads = 0
	if wantText(t, ask(h, "GET", "").Body.String(), "1,200", "Search"); s.formReads != 0 {
		t.Errorf("the forms were read %d more times", s.formReads)
	}
	s.jobs[0].Progress.Records, s.count = 1234, 1234
	wantText(t, ask(h, "GET", "").Body.String(), "1,234")

	s.jobs[0].Progress.Records, s.pagesErr = 1235, os.ErrClosed
	if failed, posted := ask(h, "GET", "").Code, ask(h, "POST", "").Code; failed != 500 || posted != 405 {
		t.Errorf("a failing store gave %d, and a POST %d", failed, posted)
	}
}

func tableStage(records int) *stage {
	s := new(stage)
	for i := range records {
		s.records = append(s.records, &store.Result{Record: response.Record{Title: fmt.Sprint("Table ", i+1), Text: "Of oak"}})
	}
	return s
}

func TestHandlerPagesThroughHits(t *testing.T) {
	h := (&Archive{reader: tableStage(120)}).Handler()
	for page, want := range map[string]struct {
		first, place string
		links        []string
	}{
		"":                     {"Table 1", "1 to 50 of 120", []string{"2"}},
		"-x":                   {"Table 1", "1 to 50 of 120", []string{"2"}},
		"2":                    {"Table 51", "51 to 100 of 120", []string{"1", "3"}},
		"3":                    {"Table 101", "101 to 120 of 120", []string{"2"}},
		"99999999999999999999": {"Table 101", "101 to 120 of 120", []string{"2"}},
	} {
		body := ask(h, "GET", "?q=oak+%26&page="+page).Body.String()
		wantText(t, body, "120 matches", "Record "+want.first+" Of oak", want.place)
		var links []string
		for _, a := range selectAll(t, body, ".pages a") {
			links = append(links, strings.TrimSuffix(strings.TrimPrefix(dom.Attr(a, "href"), "?page="), "&q=oak+%26&view=records"))
		}
		if !slices.Equal(links, want.links) || len(selectAll(t, body, "mark")) != len(selectAll(t, body, "tbody tr")) {
			t.Errorf("page %q has links %s, or a hit without its mark", page, links)
		}
	}
}

func TestFacetsGiveNoCountOfAPart(t *testing.T) {
	for records, want := range map[int]string{surveyedRecords: "Wood Elm 2,500 oak 2,500", surveyedRecords + 2: "Wood Elm oak The fields' menus come from the first 5,000 of these 5,002 records."} {
		s := tableStage(records)
		for i, r := range s.records {
			r.Fields = map[string]string{"Wood": []string{"oak", "Elm", "OAK", "elm"}[i%4], "Serial": fmt.Sprint(i)}
		}
		body := ask((&Archive{reader: s}).Handler(), "GET", "?view=records").Body.String()
		if wantText(t, body, want); len(selectAll(t, body, ".facets button")) != 1 {
			t.Error("a field whose values are all different is offered")
		}
	}
}

func TestEveryFieldThatGroupsHasAMenu(t *testing.T) {
	s := tableStage(12)
	for i, r := range s.records {
		r.Fields = map[string]string{}
		for field := range shownFacets + 3 {
			r.Fields[fmt.Sprint("Field ", field)] = fmt.Sprint(i % 2)
		}
	}
	body := ask((&Archive{reader: s}).Handler(), "GET", "?view=records").Body.String()
	if wantText(t, body, "3 more fields"); len(selectAll(t, body, ".menu")) != shownFacets+3 {
		t.Error("some field has no menu")
	}
}

func TestFailedDownloadIsNotTakenForAWholeOne(t *testing.T) {
	for records, wantStatus := range map[int]int{1: http.StatusInternalServerError, 5000: http.StatusOK} {
		s := tableStage(records)
		s.recordsErr = os.ErrClosed
		server := httptest.NewServer((&Archive{reader: s}).Handler())
		resp, err := http.Get(server.URL + "?download=jsonl")
		if err != nil {
			t.Fatal(err)
		}
		_, err = io.Copy(io.Discard, resp.Body)
		if _ = resp.Body.Close(); resp.StatusCode != wantStatus || (err != nil) != (wantStatus == http.StatusOK) {
			t.Errorf("after %d records: status %d, and the body ended with %v", records, resp.StatusCode, err)
		}
		server.Close()
	}
}

const markup = `"'></title></style></svg><img class=injected src=/leak><script class=injected>fetch("/leak")</script>oak`

// hostileStage has markup wherever a site's text can stand.
func hostileStage() *stage {
	s, query := shopStage(), formmodel.Query{markup: {markup}}
	s.jobs[0].Seeds, s.sites[0].Name = []string{"javascript:go()", shopURL + markup}, markup
	s.pages[0].Target = shopURL + markup
	form := s.forms[0]
	form.Model.Action, form.Model.Method, form.Class.Reason, s.forms[1].Skipped = markup, markup, markup, markup
	form.Model.Fields[0] = &formmodel.Field{Name: markup, Label: markup, Type: markup, Options: []formmodel.Option{{Label: markup}}}
	form.Report.Notes, form.Report.Best[0].Query = []string{markup}, query
	s.jobs[0].Key, form.Report.Gaps = store.Key("1", markup), []probe.Gap{{Query: query, Page: 1, Cause: markup, Detail: markup}}
	s.jobs = append(s.jobs, s.jobs[0])
	s.problems[0] = store.Problem{URL: "data:text/html," + markup, Cause: markup}
	s.records[0] = &store.Result{Query: query, Record: response.Record{
		URL: "javascript:go()", Title: markup, Text: "So " + markup, Fields: map[string]string{markup: markup + "!"},
		ID: markup, Tables: []response.Table{{Name: markup, Columns: []string{markup}, Rows: []map[string]string{{markup: markup}}}},
	}}
	s.records[0].Source.URL = "javascript:go()"
	short := &store.Result{Site: markup, Record: response.Record{Fields: map[string]string{"<img class=injected>": "<img class=injected>"}}}
	other := &store.Result{Record: response.Record{Fields: map[string]string{"<img class=injected>": `"><img class=injected>`}}}
	s.records = append(s.records, short, short, short, other, other, other)
	return s
}

func wantInert(t *testing.T, page string) {
	t.Helper()
	wantText(t, page, "<img class=injected src=/leak>")
	for _, n := range selectAll(t, page, `.injected, script, [src], a:not([href^="https://"], [href^="#"], [href^="?"]), a[href*=Zgotmpl]`) {
		t.Errorf("the page has a %s with %v", n.Data, n.Attr)
	}
}

func TestCrawledTextStaysText(t *testing.T) {
	wantInert(t, reportOf(t, hostileStage()))
	escaped := url.QueryEscape(markup)
	for _, query := range []string{"", "?view=records", "?q=oak+-" + url.QueryEscape(`"><img/class=injected>`), "?record=" + escaped, "?site=" + escaped + "&field." + escaped + "=" + escaped} {
		wantInert(t, ask((&Archive{reader: hostileStage()}).Handler(), "GET", query).Body.String())
	}
}

func TestInChromium(t *testing.T) {
	testenv.Long(t)
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		testenv.Missing(t, "needs chromium on the PATH")
	}
	file := reportOf(t, hostileStage())
	for name, tc := range map[string]struct {
		handler http.HandlerFunc
		query   string
		blocked bool // the policy has something to refuse
	}{
		"file":   {handler: func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, file) }},
		"search": {handler: (&Archive{reader: hostileStage()}).Handler().ServeHTTP, query: "?q=oak"},
		"the policy holds if escaping should fail": {
			handler: func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, file, markup) }, blocked: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "file" {
				testenv.Repeats(t, "the case that adds markup to the same file")
			}
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				tc.handler(w, r)
			}))
			defer server.Close()
			page, console := browse(t, chromium, server.URL+"/"+tc.query)
			if requests.Load() != 1 || strings.Contains(console, "Content Security Policy") != tc.blocked {
				t.Errorf("%d requests, and this console:\n%s", requests.Load(), console)
			}
			if !tc.blocked {
				wantInert(t, page)
			}
		})
	}
}

func browse(t *testing.T, chromium, url string) (page, console string) {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, chromium, append(args, url)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return string(out), stderr.String()
}
