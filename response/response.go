// Package response reads the answer to a search. It tells whether the page has results, is empty or reports a
// failure, and it finds the records, the number of matches and the request for the next page. It reads HTML, JSON,
// XML and CSV, needs no configuration, and sends no requests, so it works on saved pages as well as in a crawl.
//
//	judgement, err := response.Judge{}.Judge(ctx, &response.Exchange{
//		URL:  "https://library.example/search?q=oak",
//		Body: body,
//	})
//	if err != nil {
//		return err
//	}
//	fmt.Println(judgement.Verdict, judgement.Total)
//	for _, record := range judgement.Records {
//		fmt.Println(record.Title, record.URL, record.Fields)
//	}
//
// Where a guess is wrong, give the [Judge] a selector. To read many answers of one form, give their exchanges
// one [Memory]. [Judge.Details] reads a record's own page, and [Record.Decode] fills a struct from a record.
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
	Body   []byte // in the site's own character encoding, but not compressed

	// The rest is optional. A crawl sets it, and with it an answer is read more surely.

	Request formmodel.Request // that was sent
	Form    *formmodel.Form   // that it was made from
	Query   formmodel.Query   // the values that were filled in
	Page    int               // which page of the answer this is, from 1; 0 if not known
	Memory  *Memory           // the same for all the answers of a form; may be nil

	// Attributes are the names of fields that matter to the caller, each followed by its aliases, such as
	// {"author", "written by"}. A value whose header, label or class spells any of them becomes a field
	// with the first name.
	Attributes [][]string

	guide //nolint:unused // private.Of reaches it
}

// These are what passes between a crawl and the default judge. Users have no need of it.
type (
	guide        = private.Part[handoff.Guide]  //nolint:unused // private.Of reaches it
	notes        = private.Part[handoff.Notes]  //nolint:unused // private.Of reaches it
	sharedMemory = private.Part[handoff.Memory] //nolint:unused // private.Of reaches it
)

// Verdict is what kind of answer a page is.
type Verdict string

// The verdicts.
const (
	Results Verdict = "results" // the page has records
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

// Judgement is what a [Judge] has read in one page of an answer.
type Judgement struct {
	Verdict Verdict
	Reason  string // tells a person why there are no results, or why [Judge.Next] cannot be used
	Cause   Cause  // tells a program why there are no results; empty if none of the causes applies
	Field   string // the name of the form's field that the site complained of, if that is known
	Stale   bool   // the site rejected the form's token or session, not the query, so load the form again
	TooMany bool   // the site shows nothing because too much matches, so ask for less

	// Records are those of this page, each once, in the page's order.
	Records []Record
	// Rows is how many rows the page listed, including any that Records leaves out, such as one that repeats
	// another. A judge that drops records should leave it as it is, so that a crawl's counts still agree with
	// the site's. Records beyond that number are delivered, but never count towards the site's total. So a judge
	// that adds rows which the page does list should raise it. 0 means len(Records).
	Rows        int
	Total       int  // the number of matches on all pages, as the site states it; 0 if it states none
	Approximate bool // Total is the site's guess, or a lower bound
	Cap         int  // the most matches that the site says it will show; 0 if it does not say
	// Unread counts matches that are known to exist, and that Records and Total leave out. They are in a further
	// list or tab of the answer that could not be read.
	Unread int `json:",omitempty"`

	Next   *formmodel.Request // the request for the following page, or nil
	Larger *formmodel.Request // the request for this answer at the largest page size on offer, or nil
	// Stuck says that there may be a following page, but that its control could not be used, as when only a
	// script turns the pages. The answer may then have more records, though Next is nil.
	Stuck bool

	notes //nolint:unused // private.Of reaches it
}

// Record is one match of a search, such as a book or a court case.
type Record struct {
	ID     string            `json:"id"`     // the same whichever query found it
	URL    string            `json:"url"`    // of its own page; empty if it has no such link
	Title  string            `json:"title"`  // what a person would call it
	Text   string            `json:"text"`   // all that its row says, or its own page if that was read and says more
	Fields map[string]string `json:"fields"` // its values, by the names of their columns or labels
	// Tables are those of its own page, if that was read.
	Tables []Table `json:"tables,omitempty"`
	// Links are those of its row, and then those in the content of its own page, if that was read.
	// A link whose address is a command, such as one that deletes the record, is left out.
	Links []Link `json:"links,omitempty"`
	// Files are the documents that those links led to, if the crawl had somewhere to put them.
	Files []File `json:"files,omitempty"`
	// Implied names those of Fields that the row itself does not spell out. They come from a heading above it, an
	// icon, or a column whose name stands outside its table. An ID rests on them only if [Judge.Key] names them.
	// The list is not stored.
	Implied []string `json:"-"`
}

// File is a document that a record links to.
type File struct {
	URL    string `json:"url"`  // the link's, before any redirect
	Name   string `json:"name"` // the file name that the site gives it, without folders
	Type   string `json:"type"` // such as "application/pdf"
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"` // of its content, in hexadecimal
	Path   string `json:"path"`   // where it was put; for a folder, a path relative to that, with slashes
}

// Table is a table of a record's own page, such as a case's hearings.
type Table struct {
	Name    string              `json:"name,omitempty"` // its caption, or the heading before it
	Columns []string            `json:"columns"`        // in the page's order
	Rows    []map[string]string `json:"rows"`           // by column, without empty cells
}
