// Package typed reads the values of a column as numbers, dates and the like, and writes each in one
// canonical form. Some texts have two readings, as 03/04/2024 and 1.234 do. A column has one style, which
// its layout or locale states, or else its own values that have only one reading decide.
package typed

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A style is one way to read a column. It is spelt as a layout that states it.
type style = string

// kind is a type of column.
type kind struct {
	name   string
	styles []style
	// read gives a value's canonical text under a style, which is empty for a kind that has none.
	read func(r *Reader, text string, s style) (string, bool)
}

var kinds = []kind{
	{"text", nil, func(_ *Reader, text string, _ style) (string, bool) { return text, true }},
	{"integer", numberStyles, func(_ *Reader, text string, s style) (string, bool) { return readInteger(text, s) }},
	{"decimal", numberStyles, func(_ *Reader, text string, s style) (string, bool) { return readDecimal(text, s) }},
	{"money", numberStyles, func(_ *Reader, text string, s style) (string, bool) { return readMoney(text, s) }},
	{"date", dateStyles, (*Reader).readDate},
	{"boolean", nil, func(_ *Reader, text string, _ style) (string, bool) { return readBoolean(text) }},
	{"url", nil, func(r *Reader, text string, _ style) (string, bool) { return readURL(r.Base, text) }},
}

// Reader reads one column. It is not safe for concurrent use.
type Reader struct {
	State
	Base string // the address that relative URLs start from

	kind     kind
	language string // of month names; empty for any
	region   string // of the locale, if it has one
	stated   bool   // the style comes from the caller

	spelledYearFirst bool // in "24 Mar 05", the year is 24
}

// State is what a reader has found out. It is plain data, so that it can be stored.
type State struct {
	Layout string         `json:",omitzero"`  // the column's style, once it is settled
	Votes  map[string]int `json:",omitempty"` // until then, how many values fit each style
}

// NewReader checks a column's type, layout and locale, any of which may be empty.
func NewReader(typeName, layout, locale string) (*Reader, error) {
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == typeName || typeName == "" })
	if i < 0 {
		return nil, fmt.Errorf("there is no type %q; the types are text, integer, decimal, money, date, boolean, url", typeName)
	}
	r := &Reader{kind: kinds[i]}
	if r.kind.styles == nil && layout+locale != "" {
		return nil, fmt.Errorf("layout and locale are for numbers and dates, and its type is %s", r.kind.name)
	}
	ofLocale, ofLayout := numberStyleIn, numberStyleOf
	if r.kind.name == "date" {
		ofLocale, ofLayout = dateStyleIn, dateStyleOf
	}
	if locale != "" {
		tag, err := language.Parse(locale)
		if err != nil {
			return nil, fmt.Errorf("the locale %q is not one such as de or en-GB", locale)
		}
		base, _, region := tag.Raw()
		r.language, r.region, r.Layout = base.String(), region.String(), ofLocale(tag)
		r.spelledYearFirst = spellsYearFirst(tag)
	}
	if layout != "" {
		var err error
		if r.Layout, err = ofLayout(layout); err != nil {
			return nil, err
		}
		r.spelledYearFirst = r.Layout == yearFirst
	}
	r.stated = r.Layout != ""
	return r, nil
}

// Observe counts a value as evidence of the column's style.
func (r *Reader) Observe(text string) {
	if r.Layout != "" {
		return
	}
	fitting := slices.DeleteFunc(slices.Clone(r.kind.styles), func(s style) bool {
		_, ok := r.kind.read(r, strings.TrimSpace(text), s)
		return !ok
	})
	if len(fitting) == len(r.kind.styles) {
		return
	}
	for _, s := range fitting {
		if r.Votes == nil {
			r.Votes = map[string]int{}
		}
		r.Votes[s]++
	}
}

// Settle fixes the style for good, if more of the observed values fit one than any other.
func (r *Reader) Settle() {
	if leaders := r.candidates(); len(leaders) == 1 && r.Layout == "" && len(r.Votes) > 0 {
		r.State = State{Layout: leaders[0]}
	}
}

// candidates are the styles that the column may have.
func (r *Reader) candidates() []style {
	if r.Layout != "" || r.kind.styles == nil {
		return []style{r.Layout}
	}
	most := 0
	for _, votes := range r.Votes {
		most = max(most, votes)
	}
	return slices.DeleteFunc(slices.Clone(r.kind.styles), func(s style) bool { return r.Votes[s] < most })
}

// Outcome is how reading a value went.
type Outcome uint8

// The outcomes.
const (
	Parsed    Outcome = iota
	Unparsed          // it is not of the column's type and style
	Ambiguous         // it has two readings, and the style is not settled
)

// Read returns a value's canonical text, or else the text as it is.
func (r *Reader) Read(text string) (string, Outcome) {
	var readings []string
	for _, s := range r.candidates() {
		if value, ok := r.kind.read(r, strings.TrimSpace(text), s); ok && !slices.Contains(readings, value) {
			readings = append(readings, value)
		}
	}
	switch len(readings) {
	case 0:
		return text, Unparsed
	case 1:
		return readings[0], Parsed
	}
	return text, Ambiguous
}

func readBoolean(text string) (string, bool) {
	word := strings.ToLower(strings.TrimSuffix(text, "."))
	return fmt.Sprint(lang.Yes.Has(word)), lang.Yes.Has(word) || lang.No.Has(word)
}

// readURL takes a text for a relative address only if it looks like one: "n/a" and "none" do not.
func readURL(base, text string) (string, bool) {
	if strings.HasPrefix(text, "www.") {
		text = "https://" + text
	}
	if strings.ContainsAny(text, " \n") || !strings.ContainsAny(text, ".?") && !strings.HasPrefix(text, "/") && (len(text) <= 3 || !strings.Contains(text, "/")) {
		return "", false
	}
	address, err := weburl.Resolve(base, text)
	return address, err == nil
}
