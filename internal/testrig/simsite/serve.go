package simsite

// The site as HTML: which page a path leads to, how a search is answered, and the search form.

import (
	"cmp"
	_ "embed"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

const (
	searchPath = "/search"
	recordPath = "/item/"
	firstID    = 10001 // in the first record's URL
)

//go:embed pages.html
var pagesHTML string

var pages = template.Must(template.New("").Parse(pagesHTML))

// ordinaryPages are those that need no data, by path.
var ordinaryPages = map[string]struct{ title, template string }{
	"/about":   {"About us", "about"},
	"/help":    {"Help", "help"},
	"/contact": {"Contact us", "contact"},
	"/login":   {"Sign in", "login"},
	"/privacy": {"Privacy", "privacy"},
}

// page is what a template is given.
type page struct {
	status   int
	template string

	Site, About string
	Title       string
	Notice      string
	Form        *form
	Answer      *answer
	Record      record
}

// htmlServer answers a request with a page of HTML.
type htmlServer struct {
	*Site
	*State
}

// write sends a page, and notes in entry what it held.
func (s htmlServer) write(w http.ResponseWriter, p page, entry *Request) {
	p.Site, p.About = cmp.Or(s.Name, "The Catalogue"), s.About
	entry.Status = cmp.Or(p.status, http.StatusOK)
	if p.Answer != nil {
		entry.Records = len(p.Answer.Records)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(entry.Status)
	_ = pages.ExecuteTemplate(w, p.template, p) // fails only if the client has gone
}

func (s htmlServer) route(w http.ResponseWriter, r *http.Request) page {
	path := r.URL.Path
	if path == searchPath && len(r.Form) > 0 {
		return s.results(w, r)
	}
	if path == "/" || path == searchPath {
		return page{template: "home", Title: "Home", Form: s.form(w, r, nil)}
	}
	if p, ok := ordinaryPages[path]; ok {
		return page{template: p.template, Title: p.title}
	}
	if id, ok := s.recordAt(path); ok {
		return page{template: "record", Title: s.Records[id][0], Record: s.record(id)}
	}
	return failure(http.StatusNotFound)
}

func failure(status int) page {
	return page{status: status, template: "failure", Title: strconv.Itoa(status) + " " + http.StatusText(status)}
}

// results answers a search, or a request for another page of one.
func (s htmlServer) results(w http.ResponseWriter, r *http.Request) page {
	fault := s.faults.next(s.Fault)
	if p, ok := faultPage(fault); ok {
		return p
	}

	sent, saved := savedSearch(r.Form)
	switch {
	case saved: // The pager's links carry no token and cannot post, so the handle stands for both.
	case s.POST && r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return failure(http.StatusMethodNotAllowed)
	case s.Tokens && !s.tokens.redeem(r):
		return page{status: http.StatusForbidden, template: "expired", Title: "Page expired"}
	}
	if s.InSession {
		var ok bool
		if sent, ok = s.heldSearch(w, r); !ok {
			return page{template: "expired", Title: "Page expired"}
		}
	}

	query := s.catalog.asked(sent)
	p := page{template: "results", Title: "Search results", Form: s.form(w, r, query)}
	matches, no := s.catalog.search(s.Site, query)
	if s.OverCap == ShowNone && s.exceedsCap(len(matches)) {
		no = &refusal{Message: "Too many results. Please narrow your search."}
	}
	if no != nil {
		p.Title, p.Form.Refusal = "Search", *no
		return p
	}
	p.Answer = s.answer(query, r.Form, s.faults.withMoved(matches, fault == MoveRecord))
	switch {
	case s.OverCap == FailPastCap && s.exceedsCap(p.Answer.First):
		return failure(http.StatusBadRequest)
	case s.faults.breaks(p.Answer.Records, fault == BreakRecord):
		return failure(http.StatusInternalServerError)
	case fault == BlankPage && p.Answer.First > 1:
		p.Answer = &answer{}
	}
	return p
}

// form is the search form as it is shown.
type form struct {
	Method  string
	Token   string
	Fields  []shownField
	Refusal refusal
}

type shownField struct {
	Field
	Type     string // of its inputs; empty for a select
	Options  []option
	Inputs   []input
	Min, Max string
}

type input struct{ Name, Value string }

var inputTypes = map[Control]string{TextBox: "text", PrefixBox: "text", InertBox: "text", NumberRange: "number", DateRange: "date"}

// form returns the search form, filled in with query, or if that is nil with its presets.
func (s htmlServer) form(w http.ResponseWriter, r *http.Request, query url.Values) *form {
	shown := &form{Method: "get"}
	if s.POST {
		shown.Method = "post"
	}
	if s.Tokens {
		shown.Token = s.tokens.issue(w, r)
	}
	defaults := map[Control]string{ViewAs: layoutOptions[s.Layout].Value, PerPage: strconv.Itoa(s.catalog.pageSize)}
	for _, f := range s.catalog.fields {
		field := shownField{Field: f.Field, Type: inputTypes[f.Control], Options: f.options}
		presets := strings.SplitN(f.Preset, "..", len(f.params()))
		for i, name := range f.params() {
			value := query.Get(name)
			if query == nil && i < len(presets) {
				value = presets[i]
			}
			field.Inputs = append(field.Inputs, input{name, cmp.Or(value, defaults[f.Control])})
		}
		if o := f.order; f.Bounds && f.isRange() && o.blanks < len(o.ids) {
			field.Min, field.Max = f.bound(o.ids[o.blanks]), f.bound(o.ids[len(o.ids)-1])
		}
		shown.Fields = append(shown.Fields, field)
	}
	return shown
}

// bound returns a record's value as a range's box takes it.
func (f *field) bound(id int32) string {
	if f.Control == DateRange {
		return f.order.text(id)
	}
	return strconv.FormatFloat(f.order.numbers[id], 'f', -1, 64)
}
