package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

func parsed(t *testing.T, text string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOneRecipeServesAFleet(t *testing.T) {
	inEachStore(t, map[string]func(*testing.T, *hiddenweb.Store){"on one host": func(t *testing.T, store *hiddenweb.Store) {
		// The councils' forms are the same, and only the session tells whose records to list.
		sizes := map[string]int{"ashby": 12, "brill": 14, "corfe": 4}
		w := newWeb(map[string]string{"/broken/find": "<html><p>Welcome to our new site.</p>"})
		for name := range sizes {
			w.HandleFunc("/"+name+"/find", func(rw http.ResponseWriter, r *http.Request) {
				if user, _, _ := r.BasicAuth(); (user == "ann") != (name == "brill") {
					t.Errorf("%s got the login %q", name, user)
				}
				http.SetCookie(rw, &http.Cookie{Name: "council", Value: name, Path: "/"})
				fmt.Fprint(rw, "<html>"+boxFor("/search"))
			})
		}
		w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
			if council, err := r.Cookie("council"); err == nil {
				newPermitSite(sizes[council.Value]).list(rw, r)
			}
		})
		job := hiddenweb.Job{
			Seeds:  []string{"http://trees.test/broken/", "http://trees.test/ashby/", "http://ann:sesame@trees.test/brill/", "http://trees.test/corfe/"},
			Recipe: parsed(t, "page: find\nrecords: {key: [Number]}\nexpect: {records: {min: 10}}\n"), Refresh: true,
		}
		engine := newEngine(t, hiddenweb.Config{Fetcher: w, Store: store})
		for _, want := range []int{30, 1} {
			ids := map[string]bool{}
			summary, err := engine.Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
				ids[r.ID] = true
				return nil
			})
			if len(ids) != want || summary.Completeness != probe.Incomplete {
				t.Errorf("%d IDs, want %d; the fleet is %s", len(ids), want, summary.Completeness)
			}
			if !errors.Is(err, hiddenweb.ErrExpectation) || !errors.As(err, new(*recipe.Error)) {
				t.Fatalf("the error is %v", err)
			}
			for name, isBroken := range map[string]bool{"broken": true, "corfe": true, "ashby": false, "brill": false} {
				if strings.Contains(err.Error(), name) != isBroken {
					t.Errorf("of %s, the error says: %v", name, err)
				}
			}
			sizes["ashby"]++
		}
	}})
}

func TestAFleetsSeedsMustLeadToPagesOfTheirOwn(t *testing.T) {
	for want, seeds := range map[string][]string{"as seeds": nil, "must end in /": {"http://trees.test/ashby", "http://trees.test/brill"}} {
		job := hiddenweb.Job{Seeds: seeds, Recipe: parsed(t, "page: find")}
		if _, err := newEngine(t, hiddenweb.Config{Fetcher: newWeb(nil)}).Crawl(t.Context(), job, discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error is %v", seeds, err)
		}
	}
}

func TestMaintenanceOnARecipesPageIsAnOutage(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusServiceUnavailable} {
		for _, learned := range []string{"", "learned: [page, form]"} {
			synctest.Test(t, func(t *testing.T) { // a 503 is tried again after a while
				isDown, site := true, newPermitSite(12)
				w := newWeb(nil)
				w.HandleFunc("/{$}", func(http.ResponseWriter, *http.Request) { t.Error("the site is explored") })
				w.HandleFunc("/search", site.list)
				w.HandleFunc("/find", func(rw http.ResponseWriter, _ *http.Request) {
					if !isDown {
						fmt.Fprint(rw, "<html><p>The search is down for maintenance on Sundays.</p>"+boxFor("/search"))
						return
					}
					rw.WriteHeader(status)
					fmt.Fprint(rw, "<html><title>Back soon</title><p>The search is down for maintenance.</p>")
				})
				f := newFeed(t, site, "")
				f.job.Seeds, f.job.Recipe, f.serves = nil, parsed(t, "page: http://trees.test/find\nform: form\n"+learned), w
				for _, want := range []changeCounts{{"new": 12}, {}} {
					isDown = true
					_, err := f.night()
					if gaps := f.summary.Gaps; errors.As(err, new(*recipe.Error)) || len(gaps) != 1 || gaps[0].Cause != probe.GapOutage {
						t.Errorf("%d %s: the gaps are %v, and the error is %v", status, learned, gaps, err)
					}
					isDown = false
					f.expect("the site is back", want)
				}
			})
		}
	}
}
