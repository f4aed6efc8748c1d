package e2e

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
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

// passingOn is a site whose links, form and records all carry what decorate adds to an address. One of
// its pages fails, so that addresses reach problems and the log too.
func passingOn(decorate func(address string) string, hidden string) *web {
	w := newWeb(map[string]string{
		"/":     `<a href="` + decorate("/lost") + `">Search the catalogue</a> <a href="` + decorate("/find") + `">Search</a>`,
		"/find": `<form action="/search" role="search"><input type="search" name="q">` + hidden + `<button>Search</button></form>`,
	})
	w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "text/html")
		page := cmp.Or(r.FormValue("page"), "1")
		_, _ = fmt.Fprint(rw, "<p>6 results</p><ul>")
		for _, tree := range []string{"Oak", "Yew", "Elm"} {
			_, _ = fmt.Fprintf(rw, `<li><a href="%s">%s %s</a> is a tree of the woods</li>`, decorate("/tree/"+tree+page), tree, page)
		}
		if _, _ = fmt.Fprint(rw, "</ul>"); page == "1" {
			_, _ = fmt.Fprintf(rw, `<a rel="next" href="%s">Next</a>`, weburl.WithParameter(decorate("/search"), "page", "2"))
		}
	})
	return w
}

// everythingWritten runs a job a few requests at a time, refreshes it, and returns all that it stored or told.
func everythingWritten(t *testing.T, site http.RoundTripper, job hiddenweb.Job) (written string, results []*hiddenweb.Result) {
	t.Helper()
	path := storePath(t)
	store, err := sqlite.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	var told strings.Builder
	tell := func(values ...any) { _ = json.NewEncoder(&told).Encode(values) }
	oneChange := hiddenweb.WrapJudge(nil, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		if job.Refresh && len(j.Records) > 0 && j.Records[0].Title == "Oak 1" {
			j.Records[0].Text += " and of the hedges"
		}
		return nil
	})
	engine := newEngine(t, hiddenweb.Config{Fetcher: site, Store: store, Judge: oneChange})
	for job.MaxRequests = 2; job.MaxRequests < 20; job.MaxRequests++ {
		job.Refresh = job.MaxRequests > 15
		summary, err := engine.Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
			results = append(results, r)
			return nil
		})
		tell(results, summary, fmt.Sprint(err))
	}
	_ = store.Close()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, packed := range bytes.SplitAfter(file, []byte("\x1f\x8b"))[1:] { // the journal's entries
		if entry, err := gzip.NewReader(bytes.NewReader(append([]byte("\x1f\x8b"), packed...))); err == nil {
			_, _ = io.Copy(&told, entry) // it ends with an error, at whatever follows the entry
		}
	}
	return told.String() + string(file), results
}

func TestAKeyInASeedIsSentButNeverWritten(t *testing.T) {
	for name, secret := range map[string]string{"api_key": secret, "token": secret, "password": secret[:12]} {
		t.Run(name, func(t *testing.T) {
			withKey := func(address string) string { return address + "?" + name + "=" + secret }
			hidden := `<input type="hidden" name="` + name + `" value="` + secret + `">`
			if name == "password" { // only links pass this one on, so it is part of the records' IDs
				hidden = ""
			}
			w := passingOn(withKey, hidden)
			site := fetcherFunc(func(r *http.Request) (*http.Response, error) {
				if got := r.URL.Query().Get(name); got != "" && got != secret {
					t.Errorf("%s was asked for", r.URL)
				}
				return w.RoundTrip(r)
			})
			job := hiddenweb.Job{Seeds: []string{withKey("http://trees.test/")}}
			written, results := everythingWritten(t, site, job)
			if len(results) != 7 || results[6].Change != hiddenweb.Changed {
				t.Fatalf("%d results, want 6 records and a change", len(results))
			}

			var told strings.Builder
			tell := func(values ...any) { _ = json.NewEncoder(&told).Encode(values) }
			config := hiddenweb.Config{Fetcher: site, Logger: slog.New(slog.NewTextHandler(&told, &slog.HandlerOptions{Level: slog.LevelDebug})), Trace: hiddenweb.Trace{
				Form:   func(_ context.Context, f *hiddenweb.Form) { tell(f) },
				Answer: func(_ context.Context, _ string, q probe.Question, a probe.Answer) { tell(q, a) },
			}}
			tell(crawl(t, config, job))
			_, err := newEngine(t, config).Crawl(t.Context(), hiddenweb.Job{Recipe: &recipe.Recipe{Page: withKey("http://trees.test/lost")}}, discard)
			tell(fmt.Sprint(err))
			assertLacksSecret(t, written+told.String())
		})
	}
}

func assertLacksSecret(t *testing.T, written string) {
	t.Helper()
	if at := strings.Index(written, secret[:12]); at >= 0 {
		t.Errorf("the secret is written: %q", written[max(at-200, 0):at+12])
	}
}

func TestASessionInLinksIsNotStored(t *testing.T) {
	for _, format := range []string{"%s;jsessionid=" + secret, "%s?PHPSESSID=" + secret, "%s?sid=" + secret, "%s?sid=" + secret[:12]} {
		w := passingOn(func(address string) string { return fmt.Sprintf(format, address) }, "")
		site := fetcherFunc(func(r *http.Request) (*http.Response, error) {
			r = r.Clone(r.Context())
			r.URL.Path, _, _ = strings.Cut(r.URL.Path, ";")
			resp, err := w.RoundTrip(r)
			if err == nil && strings.Contains(format, "?sid") { // only its cookie shows this one to be a session
				resp.Header.Add("Set-Cookie", "board_"+format[len("%s?"):]+"; Path=/")
			}
			return resp, err
		})
		written, results := everythingWritten(t, site, hiddenweb.Job{Seeds: []string{"http://trees.test/"}})
		if len(results) != 7 || results[0].URL != "http://trees.test/tree/Oak1" {
			t.Errorf("%s: %d results, want 6 records and a change, with bare links", format, len(results))
		}
		if strings.HasSuffix(format, secret) { // a short one is part of the records' IDs, so the journal needs it
			assertLacksSecret(t, written)
		}
	}
}

func TestLinksThatRepeatAHiddenValueKeepTheirIDs(t *testing.T) {
	for _, pair := range [][2]string{{"view", "list"}, {"ctx", "a1b2c3d4e5f6"}, {"state", secret}, {"password", secret[:12]}} {
		name, value := pair[0], pair[1]
		site := passingOn(func(address string) string { return address + "?" + name + "=" + value },
			`<input type="hidden" name="`+name+`" value="`+value+`">`)
		_, results := everythingWritten(t, site, hiddenweb.Job{Seeds: []string{"http://trees.test/"}})
		if len(results) != 7 || results[6].ID != results[0].ID {
			t.Errorf("%s: %d results, want 6 records and a change of the first", name, len(results))
		}
	}
}
