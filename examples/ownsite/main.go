// Ownsite shows a strategy for one known form, and in main_test.go how to test it on the site's own
// handler and on a recording. The program runs it against that handler, a small library catalogue.
package main

import (
	"context"
	"fmt"
	"html/template"
	"log"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

type book struct{ Title, Year, Shelf string }

var books = []book{
	{"Emma", "1815", "A1"}, {"Persuasion", "1817", "A1"}, {"Frankenstein", "1818", "A2"},
	{"Villette", "1853", "A2"}, {"Middlemarch", "1871", "A3"}, {"Kidnapped", "1886", "A3"},
}

var page = template.Must(template.New("").Parse(`<!DOCTYPE html><title>Library</title>
<form action="/find"><label>Shelf mark <input name="shelf"></label><button>Search</button></form>
{{range .}}<div class="hit"><a href="/books/{{.Title}}">{{.Title}}</a><dl><dt>Year<dd>{{.Year}}<dt>Shelf<dd>{{.Shelf}}</dl></div>
{{else}}<p>No books found.{{end}}`))

// catalogue lists the books on one shelf. It has no list of shelves, so a crawler has to know them.
func catalogue() http.Handler {
	find := func(w http.ResponseWriter, r *http.Request) {
		var found []book
		for _, b := range books {
			if b.Shelf == r.FormValue("shelf") {
				found = append(found, b)
			}
		}
		if err := page.Execute(w, found); err != nil {
			log.Print(err)
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", find)
	mux.HandleFunc("GET /find", find)
	return mux
}

// byShelf asks for shelves A1, A2 and so on, until one is empty.
var byShelf = probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
	for n := 1; s.Form().Field("shelf") != nil; n++ {
		outcome, err := s.Submit(ctx, formmodel.Query{"shelf": {fmt.Sprint("A", n)}})
		if err != nil || outcome.Verdict != response.Results {
			return err
		}
	}
	return nil
})

var (
	site   = hiddenwebtest.Web{"library.example": catalogue()}
	config = hiddenweb.Config{Strategy: byShelf, Judge: response.Judge{Records: ".hit"}}
	job    = hiddenweb.Job{Seeds: []string{"https://library.example/"}}
)

func main() {
	config.Fetcher, config.Delay = site, hiddenweb.NoDelay
	engine, err := hiddenweb.New(config)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := engine.Crawl(context.Background(), job, func(_ context.Context, r *hiddenweb.Result) error {
		fmt.Println(r.Fields["Shelf"], r.Title)
		return nil
	}); err != nil {
		log.Fatal(err)
	}
}
