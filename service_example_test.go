package hiddenweb_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func ExampleEngine_With() {
	shared := offline(nursery(), hiddenweb.Config{})
	for _, word := range []string{"acorns", "hedges"} {
		engine, err := shared.With(hiddenweb.Config{Strategy: probe.Words{word}})
		if err != nil {
			log.Fatal(err)
		}
		if _, err := engine.Crawl(context.Background(), nurseryJob, printTitle); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// Oak
	// Yew
}

func ExampleWrapJudge() {
	onlySlow := hiddenweb.WrapJudge(nil, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		j.Records = slices.DeleteFunc(j.Records, func(r response.Record) bool { return !strings.Contains(r.Text, "slow") })
		return nil
	})
	engine := offline(nursery(), hiddenweb.Config{Judge: onlySlow, Strategy: probe.Words{"tree"}})
	if _, err := engine.Crawl(context.Background(), nurseryJob, printTitle); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Oak
	// Yew
}

// inGerman is a fetcher that adds a header to another's requests.
type inGerman struct{ next http.RoundTripper }

func (f inGerman) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Accept-Language", "de")
	return f.next.RoundTrip(req)
}

func ExampleNewFetcher() {
	private := httptest.NewServer(nursery())
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: inGerman{hiddenweb.NewFetcher(false)}})
	if err != nil {
		log.Fatal(err)
	}
	_, err = engine.Fetch(context.Background(), private.URL)
	private.Close()
	fmt.Println(strings.Contains(err.Error(), "private address"))
	// Output: true
}

// membersOnly shows a site to those who have posted a password to /session.
func membersOnly(site http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch _, err := r.Cookie("member"); {
		case r.URL.Path == "/session" && r.PostFormValue("password") == "acorn":
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "ann"})
		case err != nil:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			site.ServeHTTP(w, r)
		}
	}
}

func ExampleVisit() {
	server := httptest.NewServer(membersOnly(nursery()))
	engine, err := hiddenweb.New(hiddenweb.Config{
		AllowPrivate: true, Delay: hiddenweb.NoDelay, Strategy: probe.Words{"acorns"},
		Prepare: func(_ context.Context, visit *hiddenweb.Visit) error {
			resp, err := visit.Client.PostForm(server.URL+"/session", url.Values{"password": {"acorn"}}) //nolint:noctx // it ends with the crawl
			if err != nil {
				return err
			}
			if resp.StatusCode != http.StatusOK {
				return fmt.Errorf("signing in: %s", resp.Status)
			}
			return resp.Body.Close()
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := engine.Crawl(context.Background(), hiddenweb.Job{Seeds: []string{server.URL}}, printTitle); err != nil {
		log.Fatal(err)
	}
	server.Close()
	// Output: Oak
}
