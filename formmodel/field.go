package formmodel

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file declares a form's fields, and the questions about one that several rules share.

// Field is a control, or a group of radio buttons or checkboxes that share a name.
type Field struct {
	Name     string
	Type     string   // an input's type, "select" or "textarea"
	Label    string   // what a person would read as its name
	Role     Role     // the part that it plays in a search
	Options  []Option // of a select or a group
	Default  []string // what is sent if a query does not name the field
	Multiple bool     // several options may be chosen
	Required bool
	Min, Max string // the bounds that the page states, if any
	Partner  string // for one end of a range, the name of the other

	Placeholder string   // what an empty box shows
	Suggestions []string // the first 500 values of a box's datalist; it takes others too
	Hint        string   // the help text near it, its fieldset's legend and its title, joined by "; "
	MinLength   int      // the fewest characters that its markup allows, or 0

	// Several fields may hold one value: a date, or a condition. They share Group, the name of the
	// first of them. Each part of a date has the date's Role, and as Partner the like part at the
	// other end of its range.
	Group string
	Part  Part

	// Commands are the options that may do more than search, such as "Delete the matches". They are
	// not among Options, and a crawl chooses none of them.
	Commands []Option `json:",omitempty"`

	fieldNotes
}

// Part is what a field holds of a value that takes several fields. It is empty for a field that holds its value alone.
type Part string

// The parts of a date, and those of a condition such as "title contains fish".
const (
	PartDay   Part = fieldpart.Day
	PartMonth Part = fieldpart.Month
	PartYear  Part = fieldpart.Year

	PartColumn   Part = fieldpart.Column
	PartOperator Part = fieldpart.Operator
	PartValue    Part = fieldpart.Value
)

// Option is one choice of a select, or one radio button or checkbox of a group.
type Option struct {
	Value string
	Label string
	Any   bool // it stands for no choice: "All makes", "-- choose --"
}

// Role is the part that a field plays in a search.
type Role string

// The roles of fields.
const (
	RoleNone      Role = ""           // it is hidden, read-only, a setting, or no part of a search
	RoleKeyword   Role = "keyword"    // a box for the words to look for
	RoleFilter    Role = "filter"     // any other field that narrows the answer
	RoleRangeLow  Role = "range-low"  // the lower end of a range; Partner names the upper
	RoleRangeHigh Role = "range-high" // the upper end of a range; Partner names the lower
	RoleDate      Role = "date"       // a single date
	RolePageSize  Role = "page-size"  // how many records a page of the answer lists
	RoleSort      Role = "sort"       // the order or the layout of the answer
	RoleSQL       Role = "sql"        // a box for a raw SQL condition: it takes only what the user states
)

// anyOf reports whether a field passes a test. It skips the nil fields that a form which was not parsed may have.
func anyOf(fields []*Field, test func(*Field) bool) bool {
	return slices.ContainsFunc(fields, func(f *Field) bool { return f != nil && test(f) })
}

// arranges reports whether a field says how to show the records, and not which ones.
func (f *Field) arranges() bool { return f.Role == RoleSort || f.Role == RolePageSize }

func (f *Field) isRangeEnd() bool { return f.Role == RoleRangeLow || f.Role == RoleRangeHigh }

// offersAll reports whether a field's first option is "All", as a filter's is and a menu of settings' is not.
func (f *Field) offersAll() bool {
	if len(f.Options) < 2 || f.arranges() {
		return false
	}
	return f.Options[0].Any && lang.AllOption.In(lang.TermsOf(f.Options[0].Label))
}

// asksOfRecords reports whether a field may say which records are wanted.
func (f *Field) asksOfRecords() bool {
	if f.Role == RoleNone || f.arranges() || f.Name == "page" {
		return false
	}
	// A list of languages is a setting, unless it offers "All".
	about := lang.TermsOf(f.Label, strings.TrimSuffix(htmlform.OwnName(f.Name), "id")) // as in "langid"
	return f.offersAll() || !lang.Setting.In(about)
}

// takesText reports whether a field is a box for words.
func (f *Field) takesText() bool {
	return !f.arranges() && slices.Contains([]string{"", "text", "search", "textarea"}, f.Type) && len(f.Options) == 0
}

// isBlank reports whether the page has left a box empty, or a list at no choice. A tick box that is
// not ticked is a setting as much as one that is.
func (f *Field) isBlank() bool {
	if len(f.Options) == 0 {
		return strings.Join(f.Default, "") == ""
	}
	return slices.ContainsFunc(f.Options, func(o Option) bool { return o.Any && slices.Contains(f.Default, o.Value) })
}

// holdsStoredText reports whether a box comes filled with words that are no prompt, as "Enter a name"
// is under the label "Name". A value with digits may be a query's preset date or distance.
func (f *Field) holdsStoredText() bool {
	value := strings.Join(f.Default, " ")
	if f.Role == RoleNone || !f.takesText() {
		return false
	}
	if !words.HasWord(value) || strings.ContainsAny(value, "0123456789") {
		return false
	}
	said, caption := lang.TermsOf(value), lang.TermsOf(f.Label, f.Placeholder, htmlform.OwnName(f.Name)).Words()
	prompts := slices.ContainsFunc(said.Words(), func(word string) bool { return slices.Contains(caption, word) })
	return f.Role != RoleKeyword && !prompts && !lang.Search.In(said)
}

// asksHowOften finds the "Daily, Weekly" of an alert. A filter of periodicals also offers "Any".
func (f *Field) asksHowOften() bool {
	const maxOptions = 5
	if len(f.Options) < 2 || len(f.Options) > maxOptions || f.Multiple {
		return false
	}
	often := 0
	for _, o := range f.Options {
		if o.Any && lang.AllOption.In(lang.TermsOf(o.Label)) && !lang.Frequency.In(lang.TermsOf(o.Label)) {
			return false
		}
		if lang.Frequency.In(lang.TermsOf(o.Label)) {
			often++
		}
	}
	return often >= 2
}
