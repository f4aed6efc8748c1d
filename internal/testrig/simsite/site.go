// Package simsite simulates a site that shows its records only in answer to a search. Its fields
// choose which habits of real sites it has, and [Run] and [Test] crawl it and report what was found.
//
//	site := simsite.Cars(500, 1)
//	site.Layout, site.Paging = simsite.Cards, simsite.Cursor
//	report := simsite.Test(t, site, hiddenweb.Config{}, hiddenweb.Job{})
//
// The public hiddenwebtest.Site is a front over it, with the habits that a user's strategy can meet.
// Layouts, paging styles, the API and the special faults exercise only our own reader and pager, so
// they are here alone. Errors begin with "hiddenwebtest", because users see them through that front.
package simsite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// HomeURL is where [Run], [Site.Get] and [Site.Recipe] take the site to be.
const HomeURL = "https://site.example/"

// Site is a web site that shows its records only in answer to a search. It is an [http.Handler] and
// an [http.RoundTripper], and answers under any host name. The search form is on the home page; a
// login form, a contact form and a few ordinary pages stand beside it.
//
// With only Records set, it has one keyword box that matches whole words, and lists ten records a
// page with an exact total and numbered links.
//
// A Site is safe for concurrent use. Its first request builds the form and indexes the records, and
// it must not be copied after that. A record that is edited later is shown as it is now, but the index
// is not built again.
type Site struct {
	Name  string // in every page's header
	About string // what the home page says of the site

	// Records are rows of values, as a CSV file has them. The first value is the record's title.
	Records [][]string
	// Columns names the values. Without it, they are shown unlabelled.
	Columns []string

	// Fields make up the search form. The default is one keyword box over every column.
	Fields []Field
	// API has the site answer in JSON at /api/search, in place of the form; [Site.Recipe] states the request.
	// The fields are its parameters, in a body of JSON with POST, and "limit" may be up to the largest
	// of PageSizes. With Tokens, a call needs a token from the home page, which lapses at [EndSessions].
	// [BlankPage] and [BreakRecord] have no effect on it.
	API bool
	// POST has the form sent by POST.
	POST bool
	// Tokens gives each copy of the form a hidden token that works once, and only with the session
	// cookie that came with it.
	Tokens bool
	// InSession keeps a visitor's latest search in their session, so that the pager names only a page.
	InSession bool

	// Matching is how a word that is asked for is compared with a record's words. Text in a script
	// without spaces is indexed by pairs of characters.
	Matching Matching
	// AnyWord lets a record match with any of the words asked for. By default it needs them all.
	AnyWord bool
	// MatchAll has an empty search list every record. By default at least one field must be filled.
	MatchAll bool
	// Ranked lists the best matches for the words first. By default records keep their order.
	Ranked bool
	// StopWords, words of fewer than MinLength characters, and words that more than the share
	// TooCommon of the records have are left out of a search. If none remains, it is refused.
	// MinLength holds for a [PrefixBox] too.
	StopWords []string
	MinLength int
	TooCommon float64

	// Cap is the most matches that one search will show, over all its pages. 0 means no limit. With
	// [NoTotal] or [CappedTotal], nothing tells the visitor of it.
	Cap int
	// OverCap is what becomes of a search with more matches than that.
	OverCap OverCap
	// PageSize is the number of records on a page. The default is 10.
	PageSize int
	// PageSizes are other sizes that a visitor may choose: in the form, if it has a [PerPage] field,
	// or else by links above the results.
	PageSizes []int
	Paging    Paging
	Total     Total
	Layout    Layout

	// Robots is the text of robots.txt. By default there is no such file.
	Robots string
	// Latency is how long each request takes.
	Latency time.Duration
	// Fault, if set, is asked about each request for results, which it counts from 1. It returns 0
	// to let the site answer, an HTTP status to fail with, a negative number to drop the connection,
	// or one of [BlankPage] and its kin. Calls never overlap. For an outage, go by [time.Now], which
	// [Test] fakes.
	Fault func(n int) (status int)

	// Shared, if set, takes the place of the site's own state. Sites that share a state are one site to
	// a visitor, so a front can describe itself anew for each request.
	Shared *State
	own    State
}

// Field is one part of a search form.
type Field struct {
	Control Control
	// Column is the column that the field searches. A [TextBox] without one searches them all.
	Column string
	// Label is what the visitor reads. The default is Column, or one that suits the control.
	Label string
	// Name is what the browser sends. The default is "q" for a keyword box and is otherwise made
	// from the label, as in "zip_code". The two ends of a range add "_min" and "_max".
	Name string
	// Required refuses a search that leaves the field empty.
	Required bool
	// Pattern is a regular expression that the whole of a box's value must match.
	Pattern string
	// Bounds has a range state its column's least and greatest values.
	Bounds bool
	// MaxDays is the most days that a [DateRange] may span, counting both ends. 0 means no limit.
	MaxDays int
	// Preset is what the field holds when the form is first shown. For a range, write "1990..1999".
	Preset string
}

// Control is a kind of [Field].
type Control int

// The kinds of field.
const (
	TextBox     Control = iota // words to look for
	Select                     // one of the column's values, or any
	NumberRange                // two boxes, both inclusive, for values such as "1987" or "$4,500"
	DateRange                  // the same for values such as "2019-03-27"
	InertBox                   // a box that narrows nothing, like a ZIP code on a nationwide site
	SortBy                     // a choice of the column to sort by
	ViewAs                     // a choice of [Layout]
	PerPage                    // a choice of [Site.PageSizes]
	PrefixBox                  // the start of the column's value, in any case and with or without accents
)

// OverCap is how a site keeps to its cap.
type OverCap int

// The ways to keep to a cap.
const (
	ShowFirst   OverCap = iota // the answer ends there
	ShowNone                   // "too many results", and no record
	FailPastCap                // the pager goes on, to pages that fail with HTTP 400
)

// Matching is a way to compare words. None of them heeds case.
type Matching int

// The ways to compare words.
const (
	WholeWords Matching = iota // "garden" finds only "garden"
	Stems                      // and "gardens" and "gardening"
	Substrings                 // and "gardenia"; "a" finds nearly everything
)

// Paging is how a visitor gets to the next page of an answer.
type Paging int

// The kinds of paging.
const (
	PageLinks   Paging = iota // numbered links, with Previous and Next
	PageButtons               // submit buttons, in a form that repeats the search
	Cursor                    // one link that holds an opaque position
	NoPaging                  // the first page is all that there is
	Offset                    // the place of the first match; only for a [Site.API], which takes links and buttons as a page's number
)

// Total is what a site says of the number of matches.
type Total int

// The kinds of total.
const (
	ExactTotal   Total = iota // "of 4,312", with a notice if [Site.Cap] hides some
	RoundedTotal              // "of about 4,300", with the same notice
	WrongTotal                // up to twice the truth, stated as if it were exact
	CappedTotal               // never more than [Site.Cap]
	NoTotal                   // nothing
)

// Layout is the markup of a page of records.
type Layout int

// The layouts.
const (
	List  Layout = iota // an ordered list of headings and paragraphs
	Table               // a row for each record
	Cards               // a grid of boxes, with the link apart from the title
)

// Requests returns the log of every request so far, in the order in which they were answered.
func (s *Site) Requests() []Request { return s.state().log.all() }

// RoundTrip answers r in memory. It fails if the site's fields make no sense.
func (s *Site) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := s.open(); err != nil {
		CloseBody(r)
		return nil, err
	}
	return RoundTrip(s, r)
}

// ServeHTTP answers r. If the site's fields make no sense, it says why, with status 500.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := s.open(); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	state := s.state()
	malformed := r.ParseForm() != nil
	entry := Request{Method: r.Method, Path: r.URL.Path, Values: r.Form}
	defer func() { state.log.add(entry) }()
	if s.Latency > 0 {
		select {
		case <-time.After(s.Latency):
		case <-r.Context().Done():
			return
		}
	}

	if r.URL.Path == "/robots.txt" && s.Robots != "" {
		entry.Status = http.StatusOK
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, s.Robots) // fails only if the client has gone
		return
	}
	if s.API && (apiServer{s, state}).serve(w, r, &entry) {
		return
	}
	server, p := htmlServer{s, state}, failure(http.StatusBadRequest)
	if !malformed {
		p = server.route(w, r)
	}
	server.write(w, p, &entry)
}

// Get fetches one of the site's pages. target is a path and query, without the first slash.
func (s *Site) Get(ctx context.Context, target string) (*response.Exchange, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, HomeURL+target, nil)
	if err != nil {
		return nil, err
	}
	resp, err := s.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(resp.Body)
	return &response.Exchange{URL: r.URL.String(), Status: resp.StatusCode, Header: resp.Header, Body: body}, errors.Join(err, resp.Body.Close())
}

func (s *Site) state() *State { return cmp.Or(s.Shared, &s.own) }

// open checks and indexes the site, the first time that it is called.
func (s *Site) open() error {
	state := s.state()
	state.once.Do(func() { state.catalog, state.err = newCatalog(s) })
	return state.err
}

// exceedsCap reports whether the site has a cap, and n is more than it.
func (s *Site) exceedsCap(n int) bool { return s.Cap > 0 && n > s.Cap }

// recordURL is the path of a record's own page.
func recordURL(id int32) string { return recordPath + strconv.Itoa(firstID+int(id)) }

// recordAt returns the record whose own page is at path.
func (s *Site) recordAt(path string) (id int32, ok bool) {
	digits, isRecordPath := strings.CutPrefix(path, recordPath)
	n, err := strconv.Atoi(digits)
	if !isRecordPath || err != nil {
		return 0, false
	}
	return int32(n - firstID), firstID <= n && n < firstID+len(s.Records)
}
