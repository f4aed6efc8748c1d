// Package formmodel reads a page's forms: their fields and labels, what each form is for, and the
// request that a browser with scripts off would send. It needs no crawler.
package formmodel

import "cmp"

// Form is one form of a page. It is not changed after parsing, and is safe for concurrent use.
// One that is written as a literal or decoded from JSON works from its exported fields alone.
type Form struct {
	Page    string   // the URL it was found on
	Index   int      // its place among the page's forms, from 0; those in inline frames come last
	Action  string   // the absolute URL it is sent to
	Method  string   // "GET" or "POST"
	Fields  []*Field // in document order, hidden ones too; buttons are not fields
	Buttons []Button // the submit buttons, in document order
	Before  []Step   `json:",omitempty"` // what a crawl did to be shown it; parsing leaves it empty

	Language string `json:",omitempty"` // the lang attribute that it stands under, such as "pl" or "pt-BR"

	formLink
	markup *markup // nil unless the form was parsed
}

// Field is a control, or a group of radio buttons or checkboxes that share a name.
type Field struct {
	Name     string
	Type     string // an input's type, "select" or "textarea"
	Label    string // what a person would read as its name
	Role     Role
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

// Part is what a field holds of a value that takes several fields. For a date it is "day", "month" or
// "year". For a condition such as "title contains fish" it is "column", "operator" or "value". It is
// empty for a field that holds its value alone.
type Part string

// Option is one choice of a select, or one radio button or checkbox of a group.
type Option struct {
	Value string
	Label string
	Any   bool // it stands for no choice: "All makes", "-- choose --"
}

// Button is a control that submits its form.
type Button struct {
	Name, Value string
	Label       string
	Disabled    bool // it cannot be pressed
}

// Role is the part that a field plays in a search.
type Role string

// The roles of fields.
const (
	RoleNone      Role = ""
	RoleKeyword   Role = "keyword"
	RoleFilter    Role = "filter"
	RoleRangeLow  Role = "range-low"
	RoleRangeHigh Role = "range-high"
	RoleDate      Role = "date"
	RolePageSize  Role = "page-size"
	RoleSort      Role = "sort"
	RoleSQL       Role = "sql" // a box for a raw SQL condition: it takes only what the user states
)

// Query holds values by field name. Fields that it does not name keep their defaults. Naming a
// submit button, with its value, presses that button instead of the one that searches.
type Query map[string][]string

// Request is what a browser would send.
type Request struct {
	Method      string
	URL         string // without a fragment
	ContentType string // empty for GET
	Body        []byte
}

// Field returns the first field of that name, or nil. A visible one comes before its hidden twin.
func (f *Form) Field(name string) *Field {
	var hidden *Field
	for _, field := range f.Fields {
		if field == nil || field.Name != name {
			continue
		}
		if field.Type != "hidden" {
			return field
		}
		hidden = cmp.Or(hidden, field)
	}
	return hidden
}
