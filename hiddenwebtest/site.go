package hiddenwebtest

// Site is a front over the simulator in internal/testrig/simsite. It offers the habits that a user's
// strategy can meet, and leaves out those that exercise only the library's own reader and pager.

import (
	"net/http"
	"net/url"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// Site is a web site that shows its records only in answer to a search. It is an [http.Handler] and
// an [http.RoundTripper], and answers under any host name. The search form is on the home page; a
// login form, a contact form and a few ordinary pages stand beside it.
//
// With only Records set, it has one keyword box that finds the records with all the words asked for,
// and lists ten records a page with an exact total and numbered links.
//
// A Site is safe for concurrent use. Set its fields before its first request, which builds the form
// and indexes the records, and do not copy it after that. Between two crawls you may edit a record's
// values, and the pages then show the new ones. The index is not built again, so to change what a
// search matches, make a new Site.
type Site struct {
	Name  string // in every page's header
	About string // what the home page says of the site

	// Records are rows of values, as a CSV file has them. The first value is the record's title.
	Records [][]string
	// Columns names the values. Without it, they are shown unlabelled.
	Columns []string

	// Fields make up the search form. The default is one keyword box over every column.
	Fields []Field
	// POST has the form sent by POST. A crawl then needs Job.AllowPOST.
	POST bool
	// Tokens gives each copy of the form a hidden token that works once, and only with the session
	// cookie that came with it.
	Tokens bool
	// InSession keeps a visitor's latest search in their session, so that the link to the next page
	// names only that page, and a new search replaces the answer that was being read.
	InSession bool

	// MatchAll has an empty search list every record. By default at least one field must be filled.
	MatchAll bool
	// Ranked lists the best matches for the words first. By default records keep their order.
	Ranked bool
	// StopWords are left out of a search. A search that has no other word is refused.
	StopWords []string

	// Cap is the most matches that one search will show, over all its pages. 0 means no limit.
	Cap int
	// PageSize is the number of records on a page. The default is 10.
	PageSize int
	// Total is what the site says of the number of matches. By default it tells the truth.
	Total Total

	// Latency is how long each request takes.
	Latency time.Duration
	// Fault, if set, is asked about each request for results, which it counts from 1. It returns 0
	// to let the site answer, an HTTP status to fail with, or a negative number to drop the
	// connection. Calls never overlap. For an outage, go by [time.Now], which [Test] fakes.
	Fault func(n int) (status int)

	layout simsite.Layout // a table for Register, and otherwise a list
	state  simsite.State
}

// Field is one part of a search form. The zero Field is a keyword box, which the browser sends as "q".
// Any other is sent under its label, as "ZIP code" is under "zip_code". The two ends of a range add
// "_min" and "_max" to that.
type Field struct {
	// Control is the kind of field. The default is a [TextBox].
	Control Control
	// Column is the one of [Site.Columns] that the field searches. A [TextBox] without one is a
	// keyword box, which searches them all.
	Column string
	// Label is what the visitor reads. The default is Column, or "Keywords" for a keyword box.
	Label string
	// Required refuses a search that leaves the field empty.
	Required bool
	// Pattern is a regular expression that the whole of a box's value must match.
	Pattern string
	// Preset is what the field holds when the form is first shown. For a range, write "1990..1999".
	Preset string
}

// Control is a kind of [Field].
type Control int

// The kinds of field.
const (
	TextBox     = Control(simsite.TextBox)     // whole words to look for, in any case
	Select      = Control(simsite.Select)      // one of the column's values, or any
	NumberRange = Control(simsite.NumberRange) // two boxes, both inclusive, for values such as "1987" or "$4,500"
	DateRange   = Control(simsite.DateRange)   // the same for values such as "2019-03-27"
	InertBox    = Control(simsite.InertBox)    // a box that narrows nothing, like a ZIP code on a nationwide site
	PrefixBox   = Control(simsite.PrefixBox)   // the start of the column's value, in any case and with or without accents
)

// Total is what a site says of the number of matches. The zero Total states it exactly, as in
// "Showing 1–10 of 4,312 results", with a notice if [Site.Cap] hides some.
type Total int

// The totals that a strategy cannot rely on.
const (
	WrongTotal = Total(simsite.WrongTotal) // up to twice the truth, stated as if it were exact
	NoTotal    = Total(simsite.NoTotal)    // no total, and no notice of a cap
)

// Request is an entry in a site's log.
type Request struct {
	Method  string
	Path    string
	Values  url.Values // from the URL and the body
	Records int        // how many the answer listed
}

// Requests returns the log of every request so far, in the order in which they were answered.
func (s *Site) Requests() []Request {
	var log []Request
	for _, r := range (&simsite.Site{Shared: &s.state}).Requests() {
		log = append(log, Request{Method: r.Method, Path: r.Path, Values: r.Values, Records: r.Records})
	}
	return log
}

// RoundTrip answers r in memory. It fails if the site's fields make no sense.
func (s *Site) RoundTrip(r *http.Request) (*http.Response, error) { return s.simulator().RoundTrip(r) }

// ServeHTTP answers r. If the site's fields make no sense, it says why, with status 500.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.simulator().ServeHTTP(w, r) }

// simulator describes the site as it is now. It is made anew for each use, so that a field which
// was changed between two crawls has its effect, while the index, sessions and log stay in s.state.
func (s *Site) simulator() *simsite.Site {
	fields := make([]simsite.Field, len(s.Fields))
	for i, f := range s.Fields {
		fields[i] = simsite.Field{
			Control: simsite.Control(f.Control), Column: f.Column, Label: f.Label,
			Required: f.Required, Pattern: f.Pattern, Preset: f.Preset,
		}
	}
	return &simsite.Site{
		Name: s.Name, About: s.About, Records: s.Records, Columns: s.Columns,
		Fields: fields, POST: s.POST, Tokens: s.Tokens, InSession: s.InSession,
		MatchAll: s.MatchAll, Ranked: s.Ranked, StopWords: s.StopWords,
		Cap: s.Cap, PageSize: s.PageSize, Total: simsite.Total(s.Total),
		Latency: s.Latency, Fault: s.Fault,
		Layout: s.layout, Shared: &s.state,
	}
}
