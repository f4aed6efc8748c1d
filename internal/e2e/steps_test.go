package e2e

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// termsSite shows its terms in place of its search until they are accepted, which holds for so many searches.
func termsSite(control string, lasts int) *web {
	w, left := newWeb(map[string]string{"/{$}": `<html><a href="/find">Search the trees</a>`, "/tree/": "<html>A tree."}), 0
	guard := func(next http.HandlerFunc) http.HandlerFunc {
		return func(rw http.ResponseWriter, r *http.Request) {
			if left == 0 {
				fmt.Fprint(rw, "<html><title>Disclaimer</title><p>The records come with no warranty.</p>", control)
				return
			}
			next(rw, r)
		}
	}
	w.HandleFunc("/yes", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("ok") != "" {
			left = lasts
		}
		http.Redirect(rw, r, "/", http.StatusSeeOther)
	})
	w.HandleFunc("/find", guard(func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "<html>", searchBox) }))
	w.HandleFunc("/search", guard(func(rw http.ResponseWriter, r *http.Request) {
		left--
		listTrees(rw, r)
	}))
	return w
}

func TestTermsAreAcceptedOnlyWithLeave(t *testing.T) {
	for name, control := range map[string]string{
		"a button":                      `<form action="/yes" method="post"><button name="no" value="1">I do not agree</button><button name="ok" value="1">I agree</button></form>`,
		"a tick box":                    `<form action="/yes"><label><input type="checkbox" name="ok"> Ich akzeptiere die Bedingungen</label><button>Weiter</button></form>`,
		"a tick box that says nothing":  `<form action="/yes" method="post"><input type="checkbox" name="ok"><button>Continue</button></form>`,
		"a tick box that has been read": `<form action="/yes" method="post"><label><input type="checkbox" name="ok"> I have read the above</label><input type="submit" value="Continue"></form>`,
		"a tick box that names them":    `<form action="/yes"><input type="checkbox" name="ok"> Termos de uso <button>Continuar</button></form>`,
		"a link":                        `<a href="/yes?ok=1">J'accepte</a>`,
	} {
		t.Run(name, func(t *testing.T) {
			w := termsSite(control, 1)
			_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true})
			if problems := fmt.Sprint(summary.Problems); len(w.hits("/yes")) > 0 || !strings.Contains(problems, "Job.AcceptTerms") {
				t.Errorf("accepted %d times, with the problems %s", len(w.hits("/yes")), problems)
			}
			results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true, AcceptTerms: true})
			if len(results) != len(trees) || len(w.hits("/yes")) < 2 || len(summary.Problems) > 0 {
				t.Errorf("%d records after accepting %d times, with the problems %v", len(results), len(w.hits("/yes")), summary.Problems)
			}
		})
	}
}

func TestNoStatementIsMadeAboutTheUser(t *testing.T) {
	for _, control := range []string{
		`<a href="/yes?ok=1">I am over 18</a>`,
		`<form action="/yes"><p>I certify that I am a lawyer.</p><button name="ok" value="1">I agree</button></form>`,
	} {
		w := termsSite(control, 1)
		_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AcceptTerms: true})
		if problems := fmt.Sprint(summary.Problems); len(w.hits("/yes")) > 0 || !strings.Contains(problems, "who its user is") {
			t.Errorf("%s: sent %d times, with the problems %s", control, len(w.hits("/yes")), problems)
		}
	}
}

// registerSite has a first form that chooses a register, which the site then remembers.
func registerSite(registers ...string) *web {
	w := newWeb(map[string]string{"/{$}": `<html><form action="/start" method="post"><label>Register <select name="r"><option>` +
		strings.Join(registers, "<option>") + `</select></label><button>Continue</button></form>`})
	chosen := ""
	w.HandleFunc("POST /start", func(rw http.ResponseWriter, r *http.Request) {
		if chosen = r.FormValue("r"); chosen == "Broken" {
			http.NotFound(rw, r)
			return
		}
		fmt.Fprint(rw, "<html>", searchBox)
	})
	w.HandleFunc("/search", func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(rw, "<html><h1>Search results</h1><p>%d results</p><ul>", len(trees))
		for _, tree := range trees {
			fmt.Fprintf(rw, `<li><h3><a href="/tree/%s-%s">%[2]s</a></h3><p>The %[2]s is a tree of the %[1]s.</p></li>`, chosen, tree)
		}
	})
	return w
}

func TestEachChoiceOfAFirstFormIsGoneThrough(t *testing.T) {
	results, summary := crawl(t, hiddenweb.Config{Fetcher: registerSite("North", "South")}, hiddenweb.Job{AllowPOST: true})
	skipped := slices.DeleteFunc(slices.Clone(summary.Forms), func(f hiddenweb.Form) bool { return f.Skipped == "" })
	if len(results) != 2*len(trees) || len(summary.Forms) != 3 || len(skipped) != 1 || !strings.Contains(skipped[0].Skipped, "only leads") {
		t.Errorf("%d records from the forms %+v", len(results), summary.Forms)
	}

	_, summary = crawl(t, hiddenweb.Config{Fetcher: registerSite("North", "Broken")}, hiddenweb.Job{AllowPOST: true})
	if !slices.ContainsFunc(summary.Forms, func(f hiddenweb.Form) bool { return f.Report.Stop == probe.Failing }) {
		t.Errorf("a choice led nowhere, and no form says so: %+v", summary.Forms)
	}
}

func TestStepsAreGoneThroughAgainOnResuming(t *testing.T) {
	for name, tc := range map[string]struct {
		site func() *web
		want int
	}{
		"choices": {func() *web { return registerSite("North", "South", "West") }, 3 * len(trees)},
		"terms":   {func() *web { return termsSite(`<a href="/yes?ok=1">I agree</a>`, 100) }, len(trees)},
	} {
		for budget := 3; budget < 12; budget++ {
			store, err := sqlite.Open(filepath.Join(t.TempDir(), "crawl.db"))
			if err != nil {
				t.Fatal(err)
			}
			got := 0
			for _, requests := range []int{budget, 0} { // each run meets a site that has forgotten the last
				job := hiddenweb.Job{Seeds: []string{"http://trees.test/"}, AllowPOST: true, AcceptTerms: true, MaxRequests: requests}
				engine := newEngine(t, hiddenweb.Config{Fetcher: tc.site(), Store: store})
				if _, err := engine.Crawl(t.Context(), job, func(context.Context, *hiddenweb.Result) error { got++; return nil }); err != nil {
					t.Fatal(err)
				}
			}
			if err := store.Close(); err != nil || got != tc.want {
				t.Errorf("%s, stopped after %d requests: %d records, want %d; error %v", name, budget, got, tc.want, err)
			}
		}
	}
}
