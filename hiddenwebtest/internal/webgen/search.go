package webgen

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const (
	searchHost     = "websearch.example"
	searchPageSize = 10
)

// searchEngine finds the pages that mention a site, given its name, its domain or a URL on it.
type searchEngine struct {
	byName map[string]*site // by the first word of the name, in lower case
}

func (e *searchEngine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/" {
		http.NotFound(w, r)
		return
	}
	query := r.FormValue("q")
	hits := e.find(query)
	start, _ := strconv.Atoi(r.FormValue("start")) // anything but a number is the first page
	start = min(max(start, 0), len(hits))
	end := min(start+searchPageSize, len(hits))

	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, "<!doctype html><title>Web search</title><p>%d results</p><ol>", len(hits))
	for _, hit := range hits[start:end] {
		fmt.Fprint(w, "<li>")
		writeLink(w, hit)
	}
	fmt.Fprint(w, "</ol>")
	if end < len(hits) {
		writeLink(w, link{numbered("/?q="+url.QueryEscape(query)+"&start=", end), "Next"})
	}
}

func (e *searchEngine) find(query string) []link {
	for word := range strings.SplitSeq(slug(query), "-") {
		if s := e.byName[word]; s != nil {
			return append([]link{{s.url("/"), s.name}}, shuffled(randomFor(s.seed, word), s.mentions)...)
		}
	}
	return nil
}
