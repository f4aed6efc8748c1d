// Package response reads the answer to a search: its verdict, its records, how many matches there
// are and where the next page is. It needs no crawler.
package response

import (
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// Exchange is a request and its answer. For a saved page, URL and Body are enough.
type Exchange struct {
	URL    string // where the answer came from, after redirects
	Status int    // 0 means 200
	Header http.Header
	Body   []byte // as sent, but not compressed

	// In a crawl, what was asked:
	Request formmodel.Request
	Form    *formmodel.Form
	Query   formmodel.Query
	Page    int     // from 1; 0 if not known
	Memory  *Memory // one for all the answers of a form; may be nil

	// Attributes are names that matter to the caller, each followed by its aliases, as a label/value
	// table has them. A value whose header, label or class spells one becomes a field of that name.
	Attributes [][]string

	guide
}

// These are what passes between a crawl and the default judge. Users have no need of it.
type (
	guide        = private.Part[handoff.Guide]
	notes        = private.Part[handoff.Notes]
	sharedMemory = private.Part[handoff.Memory]
)

// Verdict is what kind of answer a page is.
type Verdict string

// The verdicts.
const (
	Results Verdict = "results"
	Empty   Verdict = "empty"   // nothing matches
	Error   Verdict = "error"   // the query was refused, or the site failed
	Blocked Verdict = "blocked" // a login wall, a CAPTCHA or a ban
)

// Cause is why an answer has no results, where a program may need to know.
type Cause string

// The causes.
const (
	Unrecognised Cause = "unrecognised" // the page has no records, but does not say that nothing matches
	Unavailable  Cause = "unavailable"  // the site reports a failure of its own, or asks to come back later
	TooLarge     Cause = "too-large"    // the page is past a limit, and was not read
	LoginWall    Cause = "login-wall"   // the site asks its visitor to sign in
)

// Judgement is what an answer holds.
type Judgement struct {
	Verdict Verdict
	Reason  string // why there are no results, or why the Judge's Next cannot be used, for a person
	Cause   Cause  // the same for a program, if it is one of those
	Field   string // the field that the site complained of, if it named one
	Stale   bool   // the site rejected the form's token or session, not the query
	TooMany bool   // the site shows nothing because too much matches

	Records []Record
	// Rows is how many the page listed, with any that Records leaves out, such as a row that repeats
	// another. A judge that drops records leaves it as it is, so that the counts still agree. 0 means
	// len(Records).
	Rows        int
	Total       int  // the matches that the page states; 0 if it states none
	Approximate bool // Total is the site's guess, or a lower bound
	Cap         int  // the most matches that the site says it will show; 0 if it does not say
	// Unread is the matches that Records and Total leave out, in an answer with several lists that could not all be read.
	Unread int `json:",omitempty"`

	Next   *formmodel.Request // the following page, or nil
	Larger *formmodel.Request // this answer at the largest page size on offer, or nil
	// Stuck says that the page offers a following page, or may do so, by a control that could not be used.
	Stuck bool

	notes
}

// Record is one match.
type Record struct {
	ID     string            `json:"id"`  // the same whichever query found it
	URL    string            `json:"url"` // its own main link, if it has one
	Title  string            `json:"title"`
	Text   string            `json:"text"`
	Fields map[string]string `json:"fields"`
	// Tables are those of its own page, if that was read.
	Tables []Table `json:"tables,omitempty"`
	// Links are those of its row, and then those in the content of its own page, if that was read.
	// A link whose address is a command, such as one that deletes the record, is left out.
	Links []Link `json:"links,omitempty"`
	// Files are the documents that those links led to, if the crawl had somewhere to put them.
	Files []File `json:"files,omitempty"`
	// Implied names those of Fields that its row does not spell out: a heading above it, an icon, or a column
	// whose name stands apart. An ID rests on them only if [Judge.Key] names them. It is not stored.
	Implied []string `json:"-"`
}

// File is a document that a record links to.
type File struct {
	URL    string `json:"url"`  // the link's, before any redirect
	Name   string `json:"name"` // that the site gives it, without folders
	Type   string `json:"type"` // such as "application/pdf"
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"` // of its content, in hexadecimal
	Path   string `json:"path"`   // where it was put; in a folder, relative to that and with slashes
}

// Table is a table of a record's own page, such as a case's hearings.
type Table struct {
	Name    string              `json:"name,omitempty"` // its caption, or the heading before it
	Columns []string            `json:"columns"`        // in the page's order
	Rows    []map[string]string `json:"rows"`           // by column, without empty cells
}
