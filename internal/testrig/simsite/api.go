package simsite

// A site whose search is an API:
//
//	GET /api/search?town=Oakdale&limit=25&offset=50
//	{"total": 73, "items": [{"url": "/item/10001", "name": "Smith, Mary", ...}]}

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/recipe"
)

const (
	apiPath     = "/api/search"
	tokenHeader = "X-Csrf-Token" //nolint:gosec // the name of a header
	limitParam  = "limit"
	offsetParam = "offset"
)

// Recipe returns a new recipe for a site with [Site.API] set. It states the request for a first page, as a
// browser would send it, and the token's place. Paging and fields are left for the crawl to work out.
// Its page is at https://site.example/, and can be changed to wherever the site is served.
func (s *Site) Recipe() *recipe.Recipe {
	request := &recipe.Request{URL: apiPath}
	if s.open() != nil { // which every request then reports
		return &recipe.Recipe{Page: HomeURL, Request: request}
	}
	c := s.state().catalog
	query, body := url.Values{}, map[string]any{}
	set := func(name string, value any) { query[name], body[name] = []string{fmt.Sprint(value)}, value }
	for _, f := range c.fields {
		presets := append(strings.SplitN(f.Preset, "..", len(f.params())), "")
		for i, name := range f.params() {
			set(name, presets[i])
		}
	}
	set(limitParam, c.pageSize)
	switch s.Paging {
	case Offset:
		set(offsetParam, 0)
	case Cursor:
		set(cursorParam, "")
	case PageLinks, PageButtons:
		set(pageParam, 1)
	case NoPaging:
	}
	if s.POST {
		request.JSON, _ = json.Marshal(body) // texts and numbers always encode
	} else {
		request.URL += "?" + query.Encode()
	}
	if s.Tokens {
		request.Headers = map[string]recipe.Value{tokenHeader: {From: `meta[name="csrf-token"]`, Attribute: "content"}}
	}
	return &recipe.Recipe{Page: HomeURL, Request: request}
}

// apiServer answers a request to a site with [Site.API] set.
type apiServer struct {
	*Site
	*State
}

// token is good until the sessions are ended.
func (s apiServer) token() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, "token", s.faults.sessionsEnded())))
}

type apiAnswer struct {
	Total      *int              `json:"total,omitzero"`
	Items      []json.RawMessage `json:"items,omitzero"`
	NextCursor string            `json:"next_cursor,omitzero"`
	Error      string            `json:"error,omitzero"`
}

// serve answers for the home page and the search, and reports whether the request was for either.
func (s apiServer) serve(w http.ResponseWriter, r *http.Request, entry *Request) bool {
	switch r.URL.Path {
	case "/", searchPath:
		entry.Status = http.StatusOK
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, `<!doctype html><title>Search</title><meta name="csrf-token" content="%s"><div id="app"></div>`, s.token())
	case apiPath:
		var answer apiAnswer
		entry.Values = apiValues(r)
		answer, entry.Status = s.search(r, entry.Values)
		entry.Records = len(answer.Items)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(entry.Status)
		_ = json.NewEncoder(w).Encode(answer) // fails only if the client has gone
	default:
		return false
	}
	return true
}

// apiValues are the parameters of the address, with those of a body in JSON.
func apiValues(r *http.Request) url.Values {
	values := r.URL.Query()
	if r.Body == nil {
		return values
	}
	var body map[string]any
	decoder := json.NewDecoder(io.LimitReader(r.Body, 1<<20))
	decoder.UseNumber()
	_ = decoder.Decode(&body) // any other body asks for nothing
	for name, value := range body {
		if value != nil {
			values.Set(name, fmt.Sprint(value))
		}
	}
	return values
}

func (s apiServer) search(r *http.Request, sent url.Values) (_ apiAnswer, status int) {
	fault := s.faults.next(s.Fault)
	if p, ok := faultPage(fault); ok {
		return apiAnswer{Error: cmp.Or(p.Notice, p.Title)}, cmp.Or(p.status, http.StatusOK)
	}
	switch {
	case s.POST && r.Method != http.MethodPost:
		return apiAnswer{Error: "Use POST."}, http.StatusMethodNotAllowed
	case s.Tokens && r.Header.Get(tokenHeader) != s.token():
		return apiAnswer{Error: "The token has expired."}, http.StatusForbidden
	}
	matches, no := s.catalog.search(s.Site, s.catalog.asked(sent))
	if no != nil {
		return apiAnswer{Error: no.Message}, http.StatusBadRequest
	}
	matches = s.faults.withMoved(matches, fault == MoveRecord)
	first, size := s.window(sent)
	shown := min(len(matches), cmp.Or(s.Cap, len(matches)))
	failsThisPage := s.OverCap == FailPastCap && first >= shown
	isRefused := s.OverCap == ShowNone || failsThisPage
	if shown < len(matches) && isRefused {
		return apiAnswer{Error: "Too many results. Please narrow your search."}, http.StatusBadRequest
	}
	answer := apiAnswer{Items: []json.RawMessage{}, Total: map[Total]*int{ExactTotal: new(len(matches)), CappedTotal: &shown}[s.Total]}
	first = min(first, shown)
	end := min(first+size, shown)
	for _, id := range matches[first:end] {
		answer.Items = append(answer.Items, s.item(id))
	}
	if s.Paging == Cursor && end < shown {
		answer.NextCursor = base64.RawURLEncoding.EncodeToString(fmt.Append(nil, "after:", end))
	}
	return answer, http.StatusOK
}

// window is the place of the first match that is asked for, and how many are.
func (s apiServer) window(sent url.Values) (first, size int) {
	number := func(text string) int {
		n, _ := strconv.ParseInt(text, 10, 32) // what is no number counts as 0
		return max(int(n), 0)
	}
	size = min(cmp.Or(number(sent.Get(limitParam)), s.catalog.pageSize), slices.Max(s.catalog.pageSizes))
	switch s.Paging {
	case Offset:
		first = number(sent.Get(offsetParam))
	case Cursor:
		cursor, _ := base64.RawURLEncoding.DecodeString(sent.Get(cursorParam))
		first = number(strings.TrimPrefix(string(cursor), "after:"))
	case PageLinks, PageButtons:
		first = max(number(sent.Get(pageParam))-1, 0) * size
	case NoPaging:
	}
	return first, size
}

// item is a record as an object, with its values in the order of the columns.
func (s apiServer) item(id int32) json.RawMessage {
	item := fmt.Appendf(nil, `{"url":%q`, recordURL(id))
	for i, value := range s.Records[id] {
		name, _ := json.Marshal(paramName(s.Columns[i])) // a text always encodes
		text, _ := json.Marshal(value)
		item = fmt.Appendf(item, ",%s:%s", name, text)
	}
	return append(item, '}')
}
