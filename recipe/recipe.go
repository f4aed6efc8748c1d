// Package recipe holds what is known about one search form: where it is, how to fill it, how to read
// its answers and what to expect of them. Give a recipe to a crawl as hiddenweb.Job.Recipe, and the
// crawl follows it instead of exploring the site and guessing.
//
//	known, err := recipe.Parse([]byte(`
//	page: https://board.example/search
//	fixed: {Status: Active}
//	each: [{field: County, options: true}]
//	columns: {issued: {from: Date issued, type: date}}
//	`))
//
// A [Recipe] is a plain value, and the same as a YAML or JSON file. Only its page is required. A
// crawl writes one for each form that it has asked. docs/recipes.md describes every key.
package recipe

import (
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
)

// Recipe describes one form. Fields, options and buttons are named by their labels, or by the names
// and values that are sent. A crawl does not change it.
type Recipe struct {
	Version int    `json:"version,omitzero"` // 0 means 1
	Page    string `json:"page"`             // the URL that has the form, or where Before begins; it may be relative to each seed
	Before  []Step `json:"before,omitempty"`
	Form    string `json:"form,omitzero"` // a CSS selector, or the form's place on the page from "0"
	Button  string `json:"button,omitzero"`

	Request *Request `json:"request,omitzero"` // in place of a form; Page is then loaded only for tokens and cookies
	Paging  Paging   `json:"paging,omitzero"`

	Fixed map[string]Values `json:"fixed,omitempty"` // set in every query
	Each  []Each            `json:"each,omitempty"`  // every combination of these is asked
	Split Values            `json:"split,omitempty"` // the fields by which to narrow an answer that is capped
	Cap   int               `json:"cap,omitzero"`    // the most matches that the site shows

	Records Records  `json:"records,omitzero"`
	Columns []Column `json:"columns,omitempty"`
	Expect  Expect   `json:"expect,omitzero"`

	// Also are the recipes of the site's other searches, which a crawl follows after this one.
	Also []Recipe `json:"also,omitempty"`

	// Learned are the keys above, as a file spells them, that a crawl wrote. They are learned again
	// when they stop fitting. All others are stated, and then are an error.
	Learned Values `json:"learned,omitempty"`

	origin //nolint:unused // private.Of reaches it
}

// origin is the file and the lines that a recipe was read from, which its errors name.
type origin = private.Part[recipefile.Origin] //nolint:unused // private.Of reaches it

// Values is a list of texts. A file may give a single one without the brackets.
type Values []string

// Step is something to press on the way to the form, such as "I agree".
type Step struct {
	Press  string            `json:"press"`         // a button, or else a link
	Form   string            `json:"form,omitzero"` // as a recipe's; by default the one with the button
	Choose map[string]Values `json:"choose,omitempty"`
}

// Each is a field to enumerate. Exactly one of the ways to do so is set.
type Each struct {
	Field    string   `json:"field"`
	Options  bool     `json:"options,omitzero"` // all that the field offers, but for "any"
	Values   Values   `json:"values,omitempty"`
	Table    bool     `json:"table,omitzero"`    // the values that the job's table has for it
	Prefixes int      `json:"prefixes,omitzero"` // all strings of so many letters
	Dates    *Dates   `json:"dates,omitzero"`
	Numbers  *Numbers `json:"numbers,omitzero"`
}

// Dates are days, or with UntilField spans of days, from one date to another, both included.
type Dates struct {
	From       string `json:"from"`                 // "2024-01-31", "today" or "today-30"
	To         string `json:"to,omitzero"`          // the same; today by default
	Days       int    `json:"days,omitzero"`        // in a span; by default one span holds them all
	Layout     string `json:"layout,omitzero"`      // as the form wants them; "yyyy-mm-dd" by default
	UntilField string `json:"until-field,omitzero"` // the field for a span's last day
}

// Numbers are whole numbers from one to another, both included.
type Numbers struct {
	From int `json:"from"`
	To   int `json:"to"`
	Step int `json:"step,omitzero"` // 0 means 1
}

// Records says how to read an answer. Rows, Link, Title and Next are CSS selectors, or JSONPaths, as in [response.Judge].
type Records struct {
	Rows  string `json:"rows,omitzero"`
	Link  string `json:"link,omitzero"`
	Title string `json:"title,omitzero"`
	Key   Values `json:"key,omitempty"` // the columns or fields that identify a record
	Next  string `json:"next,omitzero"`
	// Address is how the site's script makes a link of a record that has none: fixed texts and the names
	// of fields in turn, as in ["https://board.example/licence/", "id"].
	Address Values `json:"address,omitempty"`
}

// Column is a field of the output. A file may also give columns as a mapping by name.
type Column struct {
	Name string `json:"name"`
	From string `json:"from,omitzero"` // the site's name for it, or "title", "url" or "text"; Name by default
	// Or are further names, for a record that has no value under From. A file lists them all: from: [Issued, Granted].
	// It is a pointer so that columns can be compared.
	Or        *Values `json:"or,omitzero"`
	Selector  string  `json:"selector,omitzero"` // instead of From, an element of the record
	Attribute string  `json:"attribute,omitzero"`
	Type      Type    `json:"type,omitzero"`
	Layout    string  `json:"layout,omitzero"` // such as "dd/mm/yyyy", or for a number "1.234,5"
	Locale    string  `json:"locale,omitzero"` // such as "de" or "en-GB"
}

// Type is what a column holds.
type Type string

// The types, with how their values are written. The empty type is Text.
const (
	Text    Type = "text"
	Integer Type = "integer" // -1234
	Decimal Type = "decimal" // 1234.5
	Money   Type = "money"   // 1234.50
	Date    Type = "date"    // 2024-03-31 or 2024-03-31T14:05:00
	Boolean Type = "boolean" // true or false
	URL     Type = "url"     // absolute
)

// Expect is what a healthy run gives.
type Expect struct {
	Records Bounds             `json:"records,omitzero"`
	Filled  map[string]float64 `json:"filled,omitempty"` // by column, the least share of records with a value of its type
}

// Bounds are the least and most of something. 0 is no bound.
type Bounds struct {
	Min int `json:"min,omitzero"`
	Max int `json:"max,omitzero"`
}
