package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

const loginPage = `<html><title>Sign in</title><h1>Sign in</h1>
<form method=post action=/session><input name=user><input type=password name=password><button>Sign in</button></form>`

// members is a catalogue of 60 books for those who have signed in, at /session of any host.
type members struct {
	*web
	life     int // how many requests a session lasts
	turnAway http.HandlerFunc

	signIns, left int
}

func newMembers(site *simsite.Site, life int, turnAway http.HandlerFunc) *members {
	m := &members{web: newWeb(map[string]string{"GET /session": loginPage, "/robots.txt": ""}), life: life, turnAway: turnAway}
	m.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") == secret {
			m.signIns, m.left = m.signIns+1, m.life
			http.SetCookie(w, &http.Cookie{Name: "member", Value: secret + strconv.Itoa(m.signIns), Domain: "books.test"})
		}
	})
	m.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("member"); err != nil || cookie.Value != secret+strconv.Itoa(m.signIns) || m.left == 0 {
			m.turnAway(w, r)
			return
		}
		m.left--
		site.ServeHTTP(w, r)
	})
	return m
}

func signInAt(address string) func(context.Context, *hiddenweb.Visit) error {
	return func(ctx context.Context, visit *hiddenweb.Visit) error {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(url.Values{"password": {secret}}.Encode()))
		if err != nil {
			return err
		}
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		resp, err := visit.Client.Do(req)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}
}

func wall(status int, page string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, page)
	}
}

func sendTo(address string) http.HandlerFunc {
	return http.RedirectHandler(address+"?next=back", http.StatusFound).ServeHTTP
}

func TestALostSessionIsPreparedAgain(t *testing.T) {
	const own, service = "http://books.test/session", "http://id.books.test/session"
	for name, tt := range map[string]struct {
		signIn        string
		turnAway      http.HandlerFunc
		post, details bool
	}{
		"a redirect":                     {signIn: own, turnAway: sendTo(own)},
		"a login page in place":          {signIn: own, turnAway: wall(http.StatusOK, loginPage)},
		"401":                            {signIn: own, turnAway: wall(http.StatusUnauthorized, "")},
		"403 with a login form":          {signIn: own, turnAway: wall(http.StatusForbidden, loginPage)},
		"the session has expired":        {signIn: own, turnAway: wall(http.StatusOK, loginPage+"<p>Your session has expired.</p>")},
		"a sign-in service out of scope": {signIn: service, turnAway: sendTo(service)},
		"POST with tokens":               {signIn: own, turnAway: sendTo(own), post: true},
		"details":                        {signIn: own, turnAway: sendTo(own), details: true},
	} {
		t.Run(name, func(t *testing.T) {
			site := simsite.Books(60, 1)
			site.MatchAll, site.POST, site.Tokens = true, tt.post, tt.post
			m, path := newMembers(site, 6, tt.turnAway), storePath(t)
			store, err := sqlite.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			var log bytes.Buffer
			logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
			results, summary := crawl(t, hiddenweb.Config{Fetcher: m, Prepare: signInAt(tt.signIn), Store: store, Logger: logger},
				hiddenweb.Job{Name: "ann", Seeds: []string{"http://books.test/"}, Scope: hiddenweb.ScopeHost, AllowPOST: tt.post, Details: tt.details})
			if len(results) != 60 || m.signIns < 2 || summary.Completeness != probe.Proven || len(summary.Problems) > 0 || summary.Requests != len(m.hits("")) {
				t.Errorf("%d records after %d sign-ins and %d requests: %+v", len(results), m.signIns, len(m.hits("")), summary)
			}
			for _, r := range results {
				if strings.Contains(r.Text, "Sign in") {
					t.Fatalf("a record was read from the login page: %+v", r)
				}
			}
			if err := store.Close(); err != nil || strings.Contains(log.String(), secret) {
				t.Errorf("got %v, and the log:\n%s", err, &log)
			}
			assertNotStored(t, path)
		})
	}
}

func TestSigningInIsNotTriedAgainAndAgain(t *testing.T) {
	for name, tt := range map[string]struct {
		search http.HandlerFunc
		want   int
	}{
		"a wall that stays": {wall(http.StatusOK, loginPage), 2},
		"a ban":             {wall(http.StatusForbidden, "<html><h1>Access denied</h1>"), 1},
		"a CAPTCHA":         {wall(http.StatusOK, `<html><p>Please verify you are human.</p><div class="g-recaptcha"></div>`), 1},
	} {
		t.Run(name, func(t *testing.T) {
			w, calls := newWeb(map[string]string{"/{$}": "<html><title>Trees</title>" + searchBox}), 0
			w.HandleFunc("/search", tt.search)
			_, summary := crawl(t, hiddenweb.Config{Fetcher: w, Prepare: func(context.Context, *hiddenweb.Visit) error { calls++; return nil }}, hiddenweb.Job{})
			if stop := summary.Forms[0].Report.Stop; calls != tt.want || stop != probe.Blocked {
				t.Errorf("Prepare ran %d times, want %d; the form's stop is %q", calls, tt.want, stop)
			}
		})
	}
}

func TestPrepareIsPacedAndOnlyForSeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := treeSite(searchBox + `<a href="http://other.test/">More trees</a>`)
		var visits []*hiddenweb.Visit
		crawl(t, hiddenweb.Config{Fetcher: w, Delay: time.Second, Prepare: func(ctx context.Context, visit *hiddenweb.Visit) error {
			visits = append(visits, visit)
			return signInAt("http://trees.test/session")(ctx, visit)
		}}, hiddenweb.Job{Name: "ann", Scope: hiddenweb.ScopeWeb})
		if len(visits) != 1 || visits[0].Job != "ann" || visits[0].Site != "trees.test" || len(w.hits("other.test")) == 0 {
			t.Fatalf("visits: %+v", visits)
		}
		assertGaps(t, w.hits("trees.test"), time.Second)
		if signInAt("http://trees.test/session")(t.Context(), visits[0]) == nil {
			t.Error("the client outlived Prepare")
		}
	})
}

func TestAFailedPrepareEndsTheCrawlWithoutItsSecrets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, broken := treeSite(searchBox), errors.New("the line broke")
		var log bytes.Buffer
		engine := newEngine(t, hiddenweb.Config{
			Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})),
			Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) {
				if r.URL.Path == "/session" {
					return nil, broken
				}
				return w.RoundTrip(r)
			}),
			Prepare: func(_ context.Context, visit *hiddenweb.Visit) error {
				resp, err := visit.Client.Get("http://" + secret + "@trees.test/session?key=" + secret) //nolint:noctx // as callers may
				if err != nil {
					return fmt.Errorf("sign in: %w", err)
				}
				return resp.Body.Close()
			},
		})
		job := hiddenweb.Job{Seeds: []string{"http://trees.test/"}}
		_, err := engine.Crawl(t.Context(), job, discard)
		if !errors.Is(err, broken) || !strings.Contains(err.Error(), "trees.test/session") || strings.Contains(err.Error()+log.String(), secret) || len(w.hits("")) != 1 {
			t.Errorf("got %v, and the log:\n%s", err, &log)
		}
		job.MaxRequests = 1
		if summary, err := engine.Crawl(t.Context(), job, discard); err != nil || summary.Stop != hiddenweb.BudgetSpent {
			t.Errorf("with no budget to sign in: %v, %v", summary.Stop, err)
		}
	})
}
