package main

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

func TestACopiedRequestIsCrawledWithItsHeader(t *testing.T) {
	const header = "Authorization: Bearer 0f9e8d7c6b5a4321"
	site := simsite.Register(60, 1)
	site.API, site.MatchAll, site.POST = true, true, true
	home := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if "Authorization: "+r.Header.Get("Authorization") != header {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		site.ServeHTTP(w, r)
	}))
	line := "curl '" + strings.TrimSuffix(home, "/") + "/api/search' -H '" + header + `' --data-raw '{"town":"Oakdale","page":1}'`
	copied, saved := filepath.Join(t.TempDir(), "copied.yaml"), filepath.Join(t.TempDir(), "saved.yaml")
	made := command(t.Context(), "recipe", "--curl", file(t, "request.txt", line), "-o", copied)
	if made.status != 0 || !strings.Contains(made.stderr, "--header 'Authorization") || len(site.Requests()) > 0 {
		t.Fatalf("got %+v", made)
	}
	for _, args := range [][]string{{"--recipe", copied, "--save-recipe", saved}, {"--recipe", saved}} {
		o := command(t.Context(), local(append([]string{"crawl", "--post", "-v", "--explain", "--header", header}, args...)...)...)
		if got := lines[hiddenweb.Result](t, o); len(got) != 60 || strings.Contains(o.stdout+o.stderr, "0f9e8d7c") {
			t.Errorf("%q: %d records, or the key is shown: %s", args, len(got), o.stderr)
		}
	}
	if o := command(t.Context(), "crawl", home, "--header", "0f9e8d7c"); o.status != 2 || strings.Contains(o.stderr, "0f9e8d7c") {
		t.Errorf("a header with no name: got %+v", o)
	}
}
