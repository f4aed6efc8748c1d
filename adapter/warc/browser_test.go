package warc

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/browser"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestABrowsersRequestsAreRecordedAndReplayed(t *testing.T) {
	testenv.Long(t)
	chromium, err := browser.New(browser.Config{Path: testenv.Chromium(t)})
	check(t, err)
	t.Cleanup(func() { check(t, chromium.Close()) })

	// Only a browser finds the form, which a script fetches.
	cars := hiddenwebtest.Cars(20, 1)
	site := serve(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<html><title>Cars</title><div id=app></div><script src="/app.js"></script>`)
		case "/app.js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `fetch("/form").then(r => r.text()).then(html => { app.innerHTML = html })`)
		case "/form":
			fmt.Fprint(w, `<form action=/search><label>Make <select name=make><option value="">Any<option>Ford<option>Toyota</select></label><button>Search</button></form>`)
		default:
			cars.ServeHTTP(w, r)
		}
	})
	job := hiddenweb.Job{SitePages: 1}
	var want string
	path := record(t, "crawl.warc", site, func(f http.RoundTripper) {
		want, _ = crawl(t, hiddenweb.Config{Fetcher: f, Browser: chromium, Delay: hiddenweb.NoDelay}, job)
	})
	text, err := os.ReadFile(path)
	check(t, err)
	for _, request := range []string{"GET /app.js HTTP", "GET /form HTTP"} {
		if !strings.Contains(string(text), request) {
			t.Errorf("the file lacks %s", request)
		}
	}
	if got, summary := crawl(t, hiddenweb.Config{Fetcher: replay(t, path), Browser: chromium}, job); got != want || summary.Records != 20 {
		t.Errorf("recorded:\n%.600s\nreplayed, with the problems %v:\n%.600s", want, summary.Problems, got)
	}
}
