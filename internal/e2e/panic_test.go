package e2e

import (
	"context"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	ranking "github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// fragile is every component that a caller can supply. Each method works, but first tells its name.
type fragile func(method string)

func (f fragile) SetCookies(*url.URL, []*http.Cookie) { f("Jar.SetCookies") }
func (f fragile) Cookies(*url.URL) []*http.Cookie     { f("Jar.Cookies"); return nil }
func (f fragile) Write(line []byte) (int, error)      { f("Logger"); return len(line), nil }

func (f fragile) Classify(ctx context.Context, form *formmodel.Form) (formmodel.Class, error) {
	f("Classifier")
	return formmodel.Classifier{}.Classify(ctx, form)
}

func (f fragile) Values(context.Context, *formmodel.Form, *formmodel.Field) iter.Seq2[matcher.Value, error] {
	f("Values")
	return func(yield func(matcher.Value, error) bool) {
		for _, word := range []string{"oak", "tree"} {
			if f("Values' iterator"); !yield(matcher.Value{Text: word}, nil) {
				return
			}
		}
	}
}

func (f fragile) Learn(context.Context, matcher.Lesson) error { f("Values.Learn"); return nil }

func (f fragile) Judge(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	f("Judge")
	return response.Judge{}.Judge(ctx, x)
}

func (f fragile) Details(_ context.Context, r response.Record, _ *response.Exchange) (response.Record, error) {
	f("Judge.Details")
	return r, nil
}

func (f fragile) Probe(ctx context.Context, s *probe.Session) error {
	f("Strategy")
	err := askEveryValue(ctx, s)
	f("Strategy")
	return err
}

type fragileRanker func(method string)

func (f fragileRanker) Rank(ranking.Link) float64 { f("Ranker.Rank"); return 0.5 }
func (f fragileRanker) RankSite(string) float64   { f("Ranker.RankSite"); return 0.5 }
func (f fragileRanker) Learn(ranking.Page)        { f("Ranker.Learn") }
func (f fragileRanker) Revision() uint64          { f("Ranker.Revision"); return 0 }

type fragileBody struct {
	io.Reader
	tell fragile
}

func (b fragileBody) Read(p []byte) (int, error) { b.tell("Body.Read"); return b.Reader.Read(p) }
func (b fragileBody) Close() error               { b.tell("Body.Close"); return nil }

func (f fragile) config(site http.RoundTripper) hiddenweb.Config {
	return hiddenweb.Config{
		Jar: f, Classifier: f, Values: f, Judge: f, Strategy: f, Ranker: ranking.ToPublic[frontier.Link](fragileRanker(f)),
		Logger:   slog.New(slog.NewTextHandler(f, nil)),
		Allow:    func(string) bool { f("Allow"); return true },
		Progress: func(hiddenweb.Progress) { f("Progress") },
		Robots:   func(context.Context, string) (*robots.Rules, error) { f("Robots"); return &robots.Rules{}, nil },
		Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) {
			f("Fetcher")
			resp, err := site.RoundTrip(r)
			resp.Body = fragileBody{resp.Body, f}
			resp.Header.Set("Set-Cookie", "seen=1")
			return resp, err
		}),
	}
}

var fragileMethods = []string{
	"Fetcher", "Body.Read", "Body.Close", "Jar.Cookies", "Jar.SetCookies", "Robots", "Allow", "Classifier",
	"Values", "Values' iterator", "Values.Learn", "Judge", "Judge.Details", "Strategy",
	"Ranker.Rank", "Ranker.RankSite", "Ranker.Learn", "Ranker.Revision", "Handler", "Progress", "Logger",
}

// crawlPastAPanic has a method panic at one of its calls, and runs the job again on the same engine.
// It returns how often the method was called in the first run.
func crawlPastAPanic(t *testing.T, store *hiddenweb.Store, method string, at int64) int64 {
	t.Helper()
	var calls atomic.Int64
	tell := fragile(func(called string) {
		if called == method && calls.Add(1) == at {
			panic("out of order")
		}
	})
	config := tell.config(treeSite(searchBox + `<a href="/tree/about">About</a> <a href="http://third.test/">Friends</a>`))
	config.Store = store
	engine, delivered := newEngine(t, config), map[string]int{}
	job := hiddenweb.Job{Name: "ann", Seeds: []string{"http://first.test/", "http://second.test/"}, Scope: hiddenweb.ScopeWeb, Details: true}
	handle := func(_ context.Context, r *hiddenweb.Result) error {
		tell("Handler")
		delivered[r.URL]++
		return nil
	}
	summary, err := engine.Crawl(t.Context(), job, handle)
	inFirstRun := calls.Load()
	if at > 0 {
		if err == nil || !strings.Contains(err.Error(), "panic: out of order") || summary.Stop != hiddenweb.Failed || summary.Records != len(delivered) {
			t.Errorf("call %d: stop %q, %d records for %d delivered: %v", at, summary.Stop, summary.Records, len(delivered), err)
		}
		if store == nil {
			clear(delivered) // the job starts afresh
		}
		summary, err = engine.Crawl(t.Context(), job, handle)
	}
	if want := 3 * len(trees); err != nil || summary.Stop != hiddenweb.Finished || summary.Records != want || len(delivered) != want {
		t.Errorf("call %d, in the end: stop %q, %d records and %d delivered of %d: %v", at, summary.Stop, summary.Records, len(delivered), want, err)
	}
	for url, times := range delivered {
		if times > 1 {
			t.Errorf("call %d: %s was delivered %d times", at, url, times)
		}
	}
	return inFirstRun
}

func TestAPanicEndsTheCrawlAndLeavesItResumable(t *testing.T) {
	for _, method := range fragileMethods {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			calls := crawlPastAPanic(t, nil, method, 0)
			moments := []int64{(calls + 1) / 2, 1, (3*calls + 3) / 4}
			if calls == 0 {
				t.Fatal("it is never called")
			} else if testing.Short() {
				moments = moments[:1]
			}
			for _, at := range moments[:testenv.Size(1, len(moments))] {
				crawlPastAPanic(t, nil, method, at)
				store, err := sqlite.Open(storePath(t))
				if err != nil {
					t.Fatal(err)
				}
				crawlPastAPanic(t, store, method, at)
				if err := store.Close(); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// stuckBody sends nothing until the request ends.
type stuckBody struct{ done <-chan struct{} }

func (b stuckBody) Read([]byte) (int, error) { <-b.done; return 0, io.EOF }
func (stuckBody) Close() error               { panic("out of order") }

func TestAPanicInClosingALateBodyEndsTheCrawl(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		engine := newEngine(t, hiddenweb.Config{Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: stuckBody{r.Context().Done()}}, nil
		})})
		if _, err := engine.Crawl(t.Context(), hiddenweb.Job{Seeds: manySeeds(1)}, discard); err == nil || !strings.Contains(err.Error(), "out of order") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAHandlerThatEndsItsGoroutineEndsTheCrawl(t *testing.T) {
	summary, err := newEngine(t, hiddenweb.Config{Fetcher: treeSite(searchBox)}).Crawl(t.Context(), hiddenweb.Job{Seeds: manySeeds(3)},
		func(context.Context, *hiddenweb.Result) error { runtime.Goexit(); return nil })
	if err == nil || !strings.Contains(err.Error(), "Goexit") || summary.Stop != hiddenweb.Failed {
		t.Errorf("stop %q: %v", summary.Stop, err)
	}
}
