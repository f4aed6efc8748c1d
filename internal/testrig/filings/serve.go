package filings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const searchForm = `<form action="/filings"><label>Filed from <input type="date" name="from"></label>
<label>Filed to <input type="date" name="to"></label><button>Search</button></form>`

func (r *Register) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests++
	number, isOwnPage := strings.CutPrefix(request.URL.Path, "/filing/")
	switch path := request.URL.Path; {
	case r.downFrom > 0 && r.requests >= r.downFrom:
		http.Error(w, "We will be back soon.", http.StatusServiceUnavailable)
	case isOwnPage:
		r.serveOwnPage(w, number)
	case path == "/" && r.Front == Form:
		fmt.Fprint(w, "<html><title>Filings</title><h1>Filings</h1>", searchForm)
	case path == "/" && r.Front == API:
		fmt.Fprint(w, "<html><title>Filings</title><h1>Filings</h1>")
	case path == "/", path == "/filings":
		r.serveTable(w, request.URL)
	case path == "/api/filings":
		r.serveData(w, request.URL)
	default:
		http.NotFound(w, request)
	}
}

func (r *Register) serveOwnPage(w http.ResponseWriter, number string) {
	n, _ := strconv.Atoi(number) // 0 is no filing's
	at, ok := slices.BinarySearchFunc(r.filings, n, func(f Filing, n int) int { return cmp.Compare(f.Number, n) })
	if !ok {
		http.Error(w, "No such filing.", http.StatusNotFound)
		return
	}
	f := r.filings[at]
	fmt.Fprintf(w, `<html><main><h1>%s</h1><dl><dt>Reference<dd>%s<dt>Status<dd>%s<dt>Filed<dd>%s<dt>Note<dd>%s</dl></main>`,
		f.Name, f.Reference(), f.Status, f.Filed.Format(time.DateOnly), f.Note)
}

// answer is one page of the filings that match.
type answer struct {
	rows  []Filing
	total int
	next  string // empty on the last page
}

// place sorts as the site's answers do.
func (r *Register) place(f Filing) int64 {
	place := f.Filed.Unix()/(24*60*60)*100_000_000 + int64(f.Number)
	if r.OldestFirst {
		return place
	}
	return -place
}

func (r *Register) answer(address *url.URL) answer {
	query := address.Query()
	from, _ := time.Parse(time.DateOnly, query.Get("from")) // the zero time leaves an end open
	to, _ := time.Parse(time.DateOnly, query.Get("to"))
	var found []Filing
	for _, f := range r.filings {
		if !f.Filed.Before(from) && (to.IsZero() || !f.Filed.After(to)) {
			found = append(found, f)
		}
	}
	slices.SortFunc(found, func(a, b Filing) int { return cmp.Compare(r.place(a), r.place(b)) })
	a := answer{total: len(found)}
	if r.Cap > 0 {
		found = found[:min(len(found), r.Cap)]
	}
	start, _ := strconv.Atoi(query.Get("start"))
	if after, err := strconv.ParseInt(query.Get("after"), 36, 64); err == nil {
		start, _ = slices.BinarySearchFunc(found, after+1, func(f Filing, place int64) int { return cmp.Compare(r.place(f), place) })
	}
	start = min(max(start, 0), len(found))
	end := min(start+r.PageSize, len(found))
	if a.rows = found[start:end]; end == len(found) {
		return a
	}
	if r.HasCursors {
		query.Set("after", strconv.FormatInt(r.place(found[end-1]), 36))
	} else {
		query.Set("start", strconv.Itoa(end))
	}
	a.next = address.Path + "?" + query.Encode()
	return a
}

func (r *Register) serveTable(w http.ResponseWriter, address *url.URL) {
	a := r.answer(address)
	fmt.Fprint(w, "<html><title>Filings</title><h1>Filings</h1>")
	if len(a.rows) == 0 {
		fmt.Fprint(w, "<p>No results found.</p>")
		return
	}
	if !r.HidesTotals {
		fmt.Fprintf(w, "<p>%d results</p>", a.total)
	}
	fmt.Fprint(w, "<table><thead><tr><th>Name<th>Reference<th>Status<th>Filed<tbody>")
	for _, f := range a.rows {
		fmt.Fprintf(w, `<tr><td><a href="/filing/%d">%s</a><td>%s<td>%s<td>%s`, f.Number, f.Name, f.Reference(), f.Status, f.Filed.Format(time.DateOnly))
	}
	fmt.Fprint(w, "</table>")
	if a.next != "" {
		fmt.Fprintf(w, `<a rel="next" href="%s">Next</a>`, html.EscapeString(a.next))
	}
}

func (r *Register) serveData(w http.ResponseWriter, address *url.URL) {
	type item struct {
		Name, Reference, Status, Filed string
		URL                            string `json:"url"`
	}
	a := r.answer(address)
	page := struct {
		Total int    `json:"total,omitempty"`
		Next  string `json:"next,omitempty"`
		Items []item `json:"items"`
	}{Next: a.next, Items: []item{}}
	if !r.HidesTotals {
		page.Total = a.total
	}
	for _, f := range a.rows {
		page.Items = append(page.Items, item{f.Name, f.Reference(), f.Status, f.Filed.Format(time.DateOnly), fmt.Sprint("/filing/", f.Number)})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(page) // a client may hang up
}
