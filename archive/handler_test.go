package archive

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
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
	if wantText(t, ask(h, "GET", "").Body.String(), "1,200", "Search"); s.formReads != 1 {
		t.Errorf("the forms were read %d times", s.formReads)
	}
	s.jobs[0].Progress.Records = 1234
	wantText(t, ask(h, "GET", "").Body.String(), "1,234")

	s.jobs[0].Progress.Records, s.pagesErr = 1235, os.ErrClosed
	if failed, posted := ask(h, "GET", "").Code, ask(h, "POST", "").Code; failed != 500 || posted != 405 {
		t.Errorf("a failing store gave %d, and a POST %d", failed, posted)
	}
}

func TestHandlerPagesThroughHits(t *testing.T) {
	s := new(stage)
	for i := range 45 {
		s.records = append(s.records, &store.Result{Record: response.Record{Title: fmt.Sprint("Table ", i+1), Text: "Of oak"}})
	}
	for page, want := range map[string]struct{ heading, links string }{
		"":   {"Matches 1 to 20 Table 1", "?q=oak%20%26&page=2"},
		"-x": {"Matches 1 to 20 Table 1", "?q=oak%20%26&page=2"},
		"2":  {"Matches 21 to 40 Table 21", "?q=oak%20%26&page=1?q=oak%20%26&page=3"},
		"3":  {"Matches 41 to 45 Table 41", "?q=oak%20%26&page=2"},
		"4":  {"No more matches", "?q=oak%20%26&page=3"},
	} {
		body := ask((&Archive{reader: s}).Handler(), "GET", "?q=oak+%26&page="+page).Body.String()
		wantText(t, body, want.heading)
		var links strings.Builder
		for _, a := range selectAll(t, body, "nav a") {
			links.WriteString(dom.Attr(a, "href"))
		}
		if links.String() != want.links || len(selectAll(t, body, "mark")) != len(selectAll(t, body, "article")) {
			t.Errorf("page %q has links %s, or a hit without its mark", page, &links)
		}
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
	s.problems[0] = store.Problem{URL: "data:text/html," + markup, Cause: markup}
	s.records[0] = &store.Result{Query: query, Record: response.Record{
		URL: "javascript:go()", Title: markup, Text: "So " + markup, Fields: map[string]string{markup: markup},
	}}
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
	wantInert(t, ask((&Archive{reader: hostileStage()}).Handler(), "GET", "?q="+url.QueryEscape(markup)).Body.String())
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
		"search": {handler: (&Archive{reader: hostileStage()}).Handler().ServeHTTP, query: "?q=" + url.QueryEscape(markup)},
		"the policy holds if escaping should fail": {
			handler: func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, file, markup) }, blocked: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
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
