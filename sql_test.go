package hiddenweb_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func TestNothingIsTypedIntoABoxForSQL(t *testing.T) {
	for name, c := range map[string]struct{ fields, preset string }{
		"beside another": {fields: `Name <input name=name> SQL condition <input name=cond>`},
		"alone":          {fields: `SQL condition <input name=cond>`},
		"preset":         {fields: `Name <input name=name> WHERE <input name=cond value=1>`, preset: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if typed := r.FormValue("cond"); typed != "" && typed != c.preset {
					t.Errorf("the condition was %q", typed)
				}
				fmt.Fprintf(w, `<h1>Register of harbour pilots</h1><form action=/find>%s<button>Search</button></form>`, c.fields)
				if r.URL.Path == "/find" {
					fmt.Fprint(w, `<p>No results found.</p>`)
				}
			}))
			defer site.Close()
			engine, err := hiddenweb.New(hiddenweb.Config{AllowPrivate: true, Delay: hiddenweb.NoDelay})
			if err != nil {
				t.Fatal(err)
			}
			job := hiddenweb.Job{Seeds: []string{site.URL}, MaxRequests: 60}
			summary, err := engine.Crawl(t.Context(), job, func(context.Context, *hiddenweb.Result) error { return nil })
			if err != nil || summary.Queries == 0 {
				t.Errorf("%d queries, error %v", summary.Queries, err)
			}
		})
	}
}
