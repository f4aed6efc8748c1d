package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

const secret = "0f9e8d7c6b5a43210f9e8d7c"

func assertNotStored(t *testing.T, path string) {
	t.Helper()
	if file, err := os.ReadFile(path); err != nil || strings.Contains(string(file), secret) {
		t.Errorf("the store holds the secret, or cannot be read: %v", err)
	}
}

func TestASeedsPasswordIsSentButNeverShown(t *testing.T) {
	w := treeSite(searchBox)
	guarded := fetcherFunc(func(r *http.Request) (*http.Response, error) {
		if _, password, _ := r.BasicAuth(); password != secret && r.URL.Path != "/robots.txt" {
			t.Errorf("%s got the password %q", r.URL, password)
		}
		return w.RoundTrip(r)
	})
	job, path := hiddenweb.Job{Seeds: []string{"http://ann:" + secret + "@trees.test/"}}, storePath(t)
	storedRun(t, path, guarded, job, 0)
	assertNotStored(t, path)

	results, summary := crawl(t, hiddenweb.Config{Fetcher: guarded}, job)
	page, err := newEngine(t, hiddenweb.Config{Fetcher: guarded}).Fetch(t.Context(), job.Seeds[0])
	if err != nil {
		t.Fatal(err)
	}
	shown, err := json.Marshal([]any{results, summary, page.URL, page.Request})
	if err != nil || len(results) == 0 || strings.Contains(string(shown), secret) {
		t.Errorf("got %v and %s", err, shown)
	}
}

func TestAShopsSessionIsNotStored(t *testing.T) {
	for _, name := range []string{"zenid", "osCsid"} {
		path := storePath(t)
		site := treeSite(`<form action="/search?` + name + `=` + secret + `" method="post" role="search"><input type="search" name="q"><button>Search</button></form>`)
		if results, _, _ := storedRun(t, path, site, hiddenweb.Job{Seeds: []string{"http://trees.test/"}, AllowPOST: true}, 0); len(results) != len(trees) {
			t.Errorf("%s: %d records", name, len(results))
		}
		assertNotStored(t, path)
	}
}

func TestASessionInAFormsActionIsNotStored(t *testing.T) {
	for _, action := range []string{"/search;jsessionid=%s", "/search?PHPSESSID=%s", "/(S(%s))/search"} {
		t.Run(action, func(t *testing.T) {
			w := treeSite(fmt.Sprintf(`<form method=post action="`+action+`"><input type=search name=q><button>Search</button></form>`, secret))
			w.HandleFunc("/", listTrees)
			path := storePath(t)
			if results, _, _ := storedRun(t, path, w, hiddenweb.Job{AllowPOST: true}, 0); len(results) == 0 {
				t.Error("no record was found")
			}
			assertNotStored(t, path)
		})
	}
}
