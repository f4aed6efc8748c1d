package warc

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/nlnwa/gowarc/v3"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const home = "https://site.example/"

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

type fetcherFunc func(*http.Request) (*http.Response, error)

func (f fetcherFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func serve(h http.HandlerFunc) http.RoundTripper { return hiddenwebtest.Web{"site.example": h} }

// record returns a new file with what use sent to a site.
func record(tb testing.TB, name string, site http.RoundTripper, use func(http.RoundTripper)) (path string) {
	tb.Helper()
	path = filepath.Join(tb.TempDir(), name)
	recorder, err := Record(path, Config{Fetcher: site})
	check(tb, err)
	use(recorder)
	check(tb, recorder.Close())
	return path
}

func replay(t *testing.T, path string) *Replayer {
	t.Helper()
	replayer, err := Replay(path)
	check(t, err)
	t.Cleanup(func() { check(t, replayer.Close()) })
	return replayer
}

// send makes a request such as "GET find?q=oak" or "POST find q=oak", and returns the answer's body or the error.
func send(fetcher http.RoundTripper, request string, header ...string) string {
	method, rest, _ := strings.Cut(request, " ")
	target, body, _ := strings.Cut(rest, " ")
	req := httptest.NewRequestWithContext(context.Background(), method, home+target, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	resp, err := fetcher.RoundTrip(req)
	if err != nil {
		return err.Error()
	}
	text, err := io.ReadAll(resp.Body)
	if err = errors.Join(err, resp.Body.Close()); err != nil {
		return err.Error()
	}
	return string(text)
}

// counter answers "1", then "2", and so on.
func counter() http.RoundTripper {
	n := 0
	return serve(func(w http.ResponseWriter, _ *http.Request) {
		n++
		fmt.Fprint(w, n)
	})
}

func crawl(t *testing.T, config hiddenweb.Config, job hiddenweb.Job) (lines string, summary hiddenweb.Summary) {
	t.Helper()
	engine, err := hiddenweb.New(config)
	check(t, err)
	var out strings.Builder
	if job.AllowPOST = true; job.Seeds == nil {
		job.Seeds = []string{home}
	}
	summary, err = engine.Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error { return json.NewEncoder(&out).Encode(r) })
	check(t, err)
	return out.String(), summary
}

// troubledSites are one site in several kinds of trouble.
func troubledSites() map[string]http.RoundTripper {
	cars := func(change func(*simsite.Site)) *simsite.Site {
		site := simsite.Cars(60, 1)
		site.PageSize = 10
		change(site)
		return site
	}
	// spoiled has every fourth request end badly.
	spoiled := func(spoil fetcherFunc) http.RoundTripper {
		site, n := cars(func(*simsite.Site) {}), 0
		return fetcherFunc(func(r *http.Request) (*http.Response, error) {
			if n++; n%4 == 0 {
				return spoil(r)
			}
			return site.RoundTrip(r)
		})
	}
	wrapped := func(before func(http.ResponseWriter, *http.Request) (done bool)) http.RoundTripper {
		site := cars(func(*simsite.Site) {})
		return serve(func(w http.ResponseWriter, r *http.Request) {
			if !before(w, r) {
				site.ServeHTTP(w, r)
			}
		})
	}
	return map[string]http.RoundTripper{
		"GET":              cars(func(*simsite.Site) {}),
		"POST with tokens": cars(func(s *simsite.Site) { s.POST, s.Tokens = true, true }),
		"Retry-After": spoiled(func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {"90"}}}, nil
		}),
		"dropped connections": spoiled(func(*http.Request) (*http.Response, error) { return nil, errors.New("reset\nby péer") }),
		"no answer": spoiled(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		}),
		"bodies cut short": spoiled(func(*http.Request) (*http.Response, error) {
			body := io.MultiReader(strings.NewReader("<html>No results"), iotest.ErrReader(io.ErrUnexpectedEOF))
			return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(body)}, nil
		}),
		"an outage": cars(func(s *simsite.Site) {
			var began time.Time
			s.Fault = func(n int) int {
				if n == 3 {
					began = time.Now()
				}
				if time.Since(began) < 45*time.Second {
					return http.StatusInternalServerError
				}
				return 0
			}
		}),
		"Crawl-delay": wrapped(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/robots.txt" {
				fmt.Fprint(w, "User-agent: *\nCrawl-delay: 30\n")
			}
			return r.URL.Path == "/robots.txt"
		}),
		"a cookie in the address": wrapped(func(w http.ResponseWriter, r *http.Request) bool {
			http.SetCookie(w, &http.Cookie{Name: "visit", Value: "abcdefghij"})
			redirect := r.URL.Path == "/search" && !r.URL.Query().Has("v")
			if redirect {
				http.Redirect(w, r, "/search?v=abcdefghij&"+r.URL.RawQuery, http.StatusFound)
			}
			return redirect
		}),
	}
}

func TestReplayGivesTheSameLinesAtOnce(t *testing.T) {
	for name, site := range troubledSites() {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var want string
				var live hiddenweb.Summary
				began := time.Now()
				path := record(t, "crawl.warc.gz", site, func(f http.RoundTripper) { want, live = crawl(t, hiddenweb.Config{Fetcher: f}, hiddenweb.Job{}) })
				time.Sleep(1000 * time.Hour)

				replayer, start := replay(t, path), time.Now()
				if !replayer.ReplayTime().Equal(began) {
					t.Errorf("the clock begins at %v, want %v", replayer.ReplayTime(), began)
				}
				got, replayed := crawl(t, hiddenweb.Config{Fetcher: replayer}, hiddenweb.Job{})
				if got != want || live.Records < 30 || replayed.Requests != live.Requests || !strings.Contains(got, `"page":2,"fetched_at":"2000-01-01T`) {
					t.Errorf("%d records in %d requests, replayed as %d in %d:\n%.600s\n%.600s", live.Records, live.Requests, replayed.Records, replayed.Requests, want, got)
				}
				if took := time.Since(start); took != 0 {
					t.Errorf("the replay paused for %v", took)
				}
				if strings.Contains(got, "abcdefghij") {
					t.Error("a source holds the session")
				}
			})
		})
	}
}

// A search by dates goes back from today, so years later it would ask for other days.
func TestReplayAsksForTheRecordingsDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2025, time.January, 10, 12, 0, 0, 0, time.UTC)))
		site := simsite.Register(150, 1)
		site.Fields = []simsite.Field{{Control: simsite.DateRange, Column: "Issued", Required: true, MaxDays: 366}}
		var want string
		path := record(t, "crawl.warc", site, func(f http.RoundTripper) { want, _ = crawl(t, hiddenweb.Config{Fetcher: f}, hiddenweb.Job{}) })
		time.Sleep(1000 * 24 * time.Hour)
		got, summary := crawl(t, hiddenweb.Config{Fetcher: replay(t, path)}, hiddenweb.Job{})
		if got != want || summary.Records != 150 || len(summary.Problems) > 0 {
			t.Errorf("%d records were replayed as %d, with the problems %v", strings.Count(want, "\n"), summary.Records, summary.Problems)
		}
	})
}

func TestWhatWasNotRecordedIsAGap(t *testing.T) {
	site := simsite.Cars(60, 1)
	site.PageSize = 10
	path := record(t, "crawl.warc", site, func(f http.RoundTripper) {
		crawl(t, hiddenweb.Config{Fetcher: f, Delay: hiddenweb.NoDelay}, hiddenweb.Job{FormRequests: 2})
	})
	_, summary := crawl(t, hiddenweb.Config{Fetcher: replay(t, path)}, hiddenweb.Job{})
	named := func(gap probe.Gap) bool {
		return strings.HasPrefix(gap.Detail, "GET "+home+"search?") && strings.HasSuffix(gap.Detail, ": not in the recording")
	}
	if summary.Completeness != probe.Incomplete || !slices.ContainsFunc(summary.Gaps, named) {
		t.Errorf("%d records are %s, with the gaps %v", summary.Records, summary.Completeness, summary.Gaps)
	}
}

func TestReplayReadsPagesAnew(t *testing.T) {
	path := record(t, "crawl.warc", simsite.Cars(20, 1), func(f http.RoundTripper) {
		crawl(t, hiddenweb.Config{Fetcher: f, Delay: hiddenweb.NoDelay}, hiddenweb.Job{})
	})
	judge := response.Judge{Filters: []response.Filter{{Name: "address", Selector: "a", Attribute: "href"}}}
	if lines, _ := crawl(t, hiddenweb.Config{Fetcher: replay(t, path), Judge: judge}, hiddenweb.Job{}); strings.Count(lines, `"address":`) != 20 {
		t.Errorf("want 20 records with the new field:\n%s", lines)
	}
}

func TestWhatWasNotRecordedFailsOnce(t *testing.T) {
	replayer := replay(t, record(t, "a.warc", counter(), func(f http.RoundTripper) { send(f, "GET robots.txt") }))
	tries := 0
	engine, err := hiddenweb.New(hiddenweb.Config{Delay: hiddenweb.NoDelay, Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) {
		tries++
		return replayer.RoundTrip(r)
	})})
	check(t, err)
	_, err = engine.Fetch(t.Context(), home+"find?q=oak")
	wantError(t, err, "GET "+home+"find?q=oak: not in the recording")
	if !errors.Is(err, ErrNotRecorded) || tries != 2 {
		t.Errorf("%v after %d requests, want robots.txt and one try", err, tries)
	}
}

func TestWhichExchangeAnswers(t *testing.T) {
	const none = "none"
	for name, tc := range map[string]struct{ recorded, asked, want []string }{
		"repeats in order, then the last": {[]string{"GET a", "GET a"}, []string{"GET a", "GET a", "GET a"}, []string{"1", "2", "2"}},
		"any order":                       {[]string{"GET a", "GET b"}, []string{"GET b", "GET a"}, []string{"2", "1"}},
		"method and body count":           {[]string{"POST a q=oak"}, []string{"GET a", "POST a q=elm", "POST a q=oak"}, []string{none, none, "1"}},
		"another session's token":         {[]string{"POST a csrf=1&q=oak"}, []string{"POST a csrf=2&q=elm", "POST a csrf=2&q=oak"}, []string{none, "1"}},
		"a script's cache buster":         {[]string{"GET a?q=oak&_=17"}, []string{"GET a?q=oak&_=18"}, []string{"1"}},
		"a token that turns pages":        {[]string{"GET a?token=1", "GET a?page_token=1"}, []string{"GET a?token=2", "GET a?page_token=2"}, []string{none, none}},
		"another password":                {[]string{"POST in password=a"}, []string{"POST in password=b"}, []string{"1"}},
		"a passport is no password":       {[]string{"GET a?passport=1"}, []string{"GET a?passport=2"}, []string{none}},
		"a query kept in the session": {
			[]string{"POST a q=oak", "GET a?p=2", "POST a q=elm", "GET a?p=2", "POST a q=ash"},
			[]string{"POST a q=elm", "GET a?p=2", "POST a q=ash", "GET a?p=2"}, []string{"3", "4", "5", none},
		},
	} {
		t.Run(name, func(t *testing.T) {
			replayer := replay(t, record(t, "a.warc", counter(), func(f http.RoundTripper) {
				for _, request := range tc.recorded {
					send(f, request)
				}
			}))
			for i, request := range tc.asked {
				if got := send(replayer, request); got != tc.want[i] && (tc.want[i] != none || !strings.HasSuffix(got, ErrNotRecorded.Error())) {
					t.Errorf("request %d, %s: got %q, want %s", i, request, got, tc.want[i])
				}
			}
		})
	}
}

func TestSecretsStayOut(t *testing.T) {
	arrived := 0
	site := serve(func(w http.ResponseWriter, r *http.Request) {
		if sent, _ := httputil.DumpRequest(r, true); bytes.Contains(sent, []byte("HUSH")) {
			arrived++
		}
		w.Header()["Set-Cookie"] = []string{`sid="HUSH"; Path=/kept; HttpOnly`, "HUSH"}
		w.Header().Set("Location", "https://ann:HUSH@site.example/?pwd=HUSH")
		w.Header().Set("X-Auth-Token", "HUSH")
	})
	requests := [][]string{
		{"GET a", "Cookie", "sid=HUSHHUSHHUSH; kept=HUSH"},
		{"GET a", "Authorization", "Bearer HUSH", "Proxy-Authorization", "HUSH", "X-Api-Key", "HUSH", "X-CSRFToken", "HUSH"},
		{"GET a?q=kept&api_key=HUSH", "Referer", "https://ann:HUSH@site.example/?password=HUSH"},
		{"POST a name=kept&user%5Bpass%5D=HUSH&Kennwort=HUSH&txtPwd=HUSH"},
		{`POST a {"user": {"name": "kept", "password": "\"HUSH"}}`},
		{"POST a name=kept\r\npassword=a&HUSH\r\n", "Content-Type", "text/plain"},
		{"POST a --b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\nHUSH\r\n--b--\r\n", "Content-Type", "multipart/form-data; boundary=b"},
	}
	text, err := os.ReadFile(record(t, "a.warc", site, func(f http.RoundTripper) {
		for _, request := range requests {
			send(f, request[0], request[1:]...)
		}
	}))
	check(t, err)
	if bytes.Contains(text, []byte("HUSH")) || arrived != len(requests) {
		t.Errorf("%d of %d requests reached the site with their secrets, and the file is:\n%s", arrived, len(requests), text)
	}
	for _, want := range []string{"sid=removed; Path=/kept; HttpOnly", "; kept=removed", "?q=kept&", "name=kept&", `"name": "kept"`} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("the file lacks %s", want)
		}
	}
}

func TestRecorderKeepsTheAddressGuard(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for _, allow := range []bool{false, true} {
		recorder, err := Record(filepath.Join(t.TempDir(), "a.warc"), Config{AllowPrivate: allow})
		check(t, err)
		engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: recorder, Delay: hiddenweb.NoDelay})
		check(t, err)
		if _, err := engine.Fetch(t.Context(), server.URL); allow && err != nil || !allow && !errors.Is(err, fetch.ErrPrivate) {
			t.Errorf("with AllowPrivate %v: %v", allow, err)
		}
		check(t, recorder.Close())
	}
}

func TestNothingIsSentOnceWritingFails(t *testing.T) {
	recorder, err := Record(filepath.Join(t.TempDir(), "a.warc"), Config{Fetcher: counter()})
	check(t, err)
	check(t, recorder.file.disk.Close())
	if first, second := send(recorder, "GET a"), send(recorder, "GET b"); first != "1" || !strings.Contains(second, "record in ") {
		t.Errorf("got %q and %q", first, second)
	}
	wantError(t, recorder.Close(), "a.warc")
}

// sample is a file of the exchanges a and b, and where the first ends.
func sample(tb testing.TB, name string) (path string, text []byte, first int) {
	path = record(tb, name, counter(), func(f http.RoundTripper) {
		send(f, "GET a")
		info, err := f.(*Recorder).file.disk.Stat()
		check(tb, err)
		first = int(info.Size())
		send(f, "POST b q=oak")
	})
	text, err := os.ReadFile(path)
	check(tb, err)
	return path, text, first
}

func TestFileCutAnywhereIsReadAndAppendedTo(t *testing.T) {
	for _, name := range []string{"a.warc", "a.warc.gz"} {
		path, text, first := sample(t, name)
		for size := first; size < len(text); size++ {
			if whole, _, err := scan(bytes.NewReader(text), int64(size), skip); err != nil || whole < int64(first) {
				t.Fatalf("%s cut at %d of %d: %d are whole: %v", name, size, len(text), whole, err)
			}
		}
		check(t, os.Truncate(path, int64(len(text)-9)))
		if cut := replay(t, path); !*private.Of(cut) || send(cut, "GET a") != "1" || send(cut, "POST b q=oak") == "2" {
			t.Errorf("%s: want it cut short after the first exchange", name)
		}
		recorder, err := Record(path, Config{Fetcher: counter()})
		check(t, err)
		send(recorder, "GET c")
		check(t, recorder.Close())
		if both := replay(t, path); *private.Of(both) || send(both, "GET a")+send(both, "GET c") != "11" {
			t.Errorf("%s: want the exchanges of both runs", name)
		}
	}
}

func skip(gowarc.WarcRecord, int64) error { return nil }

func TestDamageIsAnErrorAndIsLeftAlone(t *testing.T) {
	_, plain, _ := sample(t, "a.warc")
	_, packed, first := sample(t, "a.warc.gz")
	packed[first-30] ^= 0xFF
	var whole bytes.Buffer
	packer := gzip.NewWriter(&whole)
	_, err := packer.Write(plain)
	check(t, errors.Join(err, packer.Close()))
	for name, tc := range map[string]struct {
		text []byte
		want string
	}{
		"another kind of file": {[]byte("name,price\noak,3\n"), "not a WARC file"},
		"a short one":          {[]byte("hi"), "not a WARC file"},
		"a changed body":       {bytes.Replace(plain, []byte("q=oak"), []byte("q=elm"), 1), "damaged in the record at byte"},
		"a changed last body":  {bytes.Replace(plain, []byte("\r\n\r\n2\r\n"), []byte("\r\n\r\n3\r\n"), 1), "damaged in the record at byte"},
		"a longer length":      {bytes.Replace(plain, []byte("Content-Length: "), []byte("Content-Length: 999"), 1), "damaged"},
		"a changed gzip":       {packed, "damaged in the record at byte"},
		"junk at the end":      {append(bytes.Clone(plain), "junk"...), "damaged in the record at byte"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.warc")
			check(t, os.WriteFile(path, tc.text, 0o600))
			_, err := Replay(path)
			wantError(t, err, tc.want)
			_, err = Record(path, Config{})
			wantError(t, err, tc.want)
			if after, _ := os.ReadFile(path); !bytes.Equal(after, tc.text) {
				t.Error("the file was changed")
			}
		})
	}
	path := filepath.Join(t.TempDir(), "a.warc.gz")
	check(t, os.WriteFile(path, whole.Bytes(), 0o600))
	_, err = Replay(path)
	wantError(t, err, "gzipped as a whole")
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestMemoryDoesNotGrowWithABody(t *testing.T) {
	allocated := func(size int64) int64 {
		site := fetcherFunc(func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(io.LimitReader(zeros{}, size))}, nil
		})
		read := func(f http.RoundTripper) {
			resp, err := f.RoundTrip(httptest.NewRequestWithContext(t.Context(), http.MethodGet, home, nil))
			check(t, err)
			if n, err := io.Copy(io.Discard, resp.Body); n != size || errors.Join(err, resp.Body.Close()) != nil {
				t.Errorf("read %d bytes: %v", n, err)
			}
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read(replay(t, record(t, "a.warc", site, read)))
		runtime.ReadMemStats(&after)
		return int64(after.TotalAlloc - before.TotalAlloc)
	}
	const small, large = 2 << 20, 22 << 20 // both are past what gowarc keeps in memory
	first, second := allocated(small), allocated(large)
	t.Logf("%d KiB allocated in all for a body of %d MiB, and %d KiB for %d MiB", first>>10, small>>20, second>>10, large>>20)
	if second-first > (large-small)/10 {
		t.Error("it grows")
	}
}

func FuzzScan(f *testing.F) {
	for _, name := range []string{"a.warc", "a.warc.gz"} {
		_, text, first := sample(f, name)
		f.Add(text)
		f.Add(text[:first+20])
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		list := lister{index: newIndex()}
		whole, torn, err := scan(bytes.NewReader(text), int64(len(text)), list.add)
		if err != nil {
			return
		}
		if torn == (whole == int64(len(text))) {
			t.Fatalf("%d of %d bytes are whole, and torn is %v", whole, len(text), torn)
		}
		if again, torn, err := scan(bytes.NewReader(text), whole, skip); again != whole || torn || err != nil {
			t.Errorf("the %d whole bytes read as %d, torn %v: %v", whole, again, torn, err)
		}
	})
}

func FuzzRewrite(f *testing.F) {
	f.Add("", "a=1&password=x")
	f.Add("application/json", `{"pwd": "a\"b"}`)
	f.Add("multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"pw\"\r\n\r\nx\r\n--b--")
	f.Fuzz(func(t *testing.T, contentType, body string) {
		keep := func(_, value string) string { return value }
		if got := string(rewriteBody(contentType, []byte(body), keep)); got != body || rewriteQuery(body, keep) != body {
			t.Errorf("%q became %q with no value changed", body, got)
		}
		if got := hideCookies(body, ""); strings.Count(got, ";") != strings.Count(body, ";") || hideCookies(got, "") != got {
			t.Errorf("the cookies %q became %q", body, got)
		}
	})
}

func TestAReplayKeepsTheRecordingsTimeZone(t *testing.T) {
	const want = "2024-03-05T08:00:00+13:00"
	at, err := time.Parse(time.RFC3339, want)
	check(t, err)
	path := record(t, "zone.warc", counter(), func(recorder http.RoundTripper) {
		x := &exchange{file: recorder.(*Recorder).file, req: httptest.NewRequestWithContext(t.Context(), http.MethodGet, home, nil), at: at}
		x.noAnswer(errNoResponse)
	})
	if got := replay(t, path).ReplayTime().Format(time.RFC3339); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASeedsKeyStaysOut(t *testing.T) {
	const key = "0f9e8d7c6b5a43210f9e8d7c"
	site := serve(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch {
		case r.FormValue("token") != key:
			w.WriteHeader(http.StatusNotFound)
		case r.URL.Path == "/":
			w.Header().Set("Location", "/find?token="+key)
			w.WriteHeader(http.StatusFound)
		case r.Method == http.MethodGet:
			fmt.Fprint(w, `<form method=post role=search><input type=search name=q><button>Search</button></form>`)
		default:
			fmt.Fprint(w, `<p>3 results</p><ul><li><a href=/1>Oak</a> is a tree<li><a href=/2>Elm</a> is a tree<li><a href=/3>Yew</a> is a tree</ul>`)
		}
	})
	job := hiddenweb.Job{Seeds: []string{home + "?token=" + key}}
	var live string
	path := record(t, "key.warc", site, func(f http.RoundTripper) {
		live, _ = crawl(t, hiddenweb.Config{Fetcher: f, Delay: -1}, job)
	})
	text, err := os.ReadFile(path)
	check(t, err)
	if bytes.Contains(text, []byte(key)) {
		t.Error("the recording has the key")
	}
	// Earlier releases kept the key, as a recorder does whose requests' contexts do not name it.
	older := record(t, "older.warc", site, func(f http.RoundTripper) {
		crawl(t, hiddenweb.Config{Delay: -1, Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) {
			return f.RoundTrip(r.WithContext(t.Context()))
		})}, job)
	})
	if again, _ := crawl(t, hiddenweb.Config{Fetcher: replay(t, path)}, job); again != live || strings.Count(live, "\n") != 3 {
		t.Errorf("the crawl gave\n%s\nand its replay\n%s", live, again)
	}
	if again, _ := crawl(t, hiddenweb.Config{Fetcher: replay(t, older)}, job); strings.Count(again, "\n") != 3 {
		t.Errorf("a recording that has the key gave\n%s", again)
	}
}
