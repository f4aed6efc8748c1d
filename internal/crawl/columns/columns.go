// Package columns gives a form's records the columns of its recipe, counts how full they are, and holds
// those counts against the recipe's expectations.
//
// For each page, call Observe with its records and then Apply on each that is new. A record that is not
// Ready has a value such as 03/04/2024 in a column whose style is still open. It is best held back until
// it is, or until the form is done; if it is applied sooner, that value keeps its text and is counted.
package columns

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/typed"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Table is the typed output of one form. It is not safe for concurrent use.
type Table struct {
	recipe  *recipe.Recipe
	readers []*typed.Reader // by column
	counts  Counts
	asText  map[string]bool // see State
}

// Counts are of the records that were applied.
type Counts struct {
	Records int
	Columns map[string]Count // by name; for a recipe without columns, of the site's own fields
}

// Plus adds up two forms' counts.
func (c Counts) Plus(other Counts) Counts {
	sum := Counts{c.Records + other.Records, map[string]Count{}}
	maps.Copy(sum.Columns, c.Columns)
	for name, b := range other.Columns {
		a := sum.Columns[name]
		sum.Columns[name] = Count{a.Filled + b.Filled, a.Unparsed + b.Unparsed, a.Ambiguous + b.Ambiguous, cmp.Or(a.Example, b.Example)}
	}
	return sum
}

// Count is how a column's values went. A record without a value is in none of the three.
type Count struct {
	Filled    int    // with a value of the column's type
	Unparsed  int    `json:",omitzero"`
	Ambiguous int    `json:",omitzero"`
	Example   string `json:",omitzero"` // the first value that kept its text
}

// State is all that a table has to be told after a restart. It is plain data.
type State struct {
	Counts Counts
	Styles map[string]typed.State
	// AsText are the columns of numbers that have let a value such as 1.234 out as text. A reader cannot
	// tell that from a number, so all like it stay text too, and are never read the other way.
	AsText map[string]bool `json:",omitempty"`
}

// New returns a recipe's table. state is the zero value, or what an earlier visit left.
func New(r *recipe.Recipe, state State) (*Table, error) {
	t := &Table{recipe: r, counts: Counts{state.Counts.Records, map[string]Count{}}, asText: map[string]bool{}}
	maps.Copy(t.counts.Columns, state.Counts.Columns)
	maps.Copy(t.asText, state.AsText)
	for _, c := range r.Columns {
		reader, err := typed.NewReader(string(c.Type), c.Layout, c.Locale)
		if err != nil {
			return nil, recipeinfo.Errorf(r, "columns", "%s: %v", c.Name, err)
		}
		if style := state.Styles[c.Name]; reader.Layout == "" {
			reader.State = typed.State{Layout: style.Layout, Votes: maps.Clone(style.Votes)}
		}
		t.readers = append(t.readers, reader)
	}
	return t, nil
}

// State shares nothing with the table.
func (t *Table) State() State {
	s := State{Counts: t.Counts(), Styles: map[string]typed.State{}, AsText: maps.Clone(t.asText)}
	for i, c := range t.recipe.Columns {
		s.Styles[c.Name] = typed.State{Layout: t.readers[i].Layout, Votes: maps.Clone(t.readers[i].Votes)}
	}
	return s
}

// Counts shares nothing with the table.
func (t *Table) Counts() Counts { return Counts{t.counts.Records, maps.Clone(t.counts.Columns)} }

// Observe takes records as evidence, and settles the style of each column that they decide.
func (t *Table) Observe(records ...response.Record) {
	for i, c := range t.recipe.Columns {
		if t.readers[i].Layout != "" {
			continue
		}
		for _, r := range records {
			_, text := Pick(r, c)
			t.readers[i].Observe(text)
		}
		t.readers[i].Settle()
	}
}

// Ready reports whether no value of the record would gain by waiting.
func (t *Table) Ready(r response.Record) bool {
	for i, c := range t.recipe.Columns {
		_, text := Pick(r, c)
		if _, outcome := t.readers[i].Read(text); outcome == typed.Ambiguous && !t.asText[c.Name] {
			return false
		}
	}
	return true
}

// Apply returns the record with the columns as its fields, and counts it. The site's other fields stay
// only if the columns were learned, or there are none. page is the address of the record's answer.
func (t *Table) Apply(r response.Record, page string) response.Record {
	t.counts.Records++
	if len(t.recipe.Columns) == 0 {
		t.countOwnFields(r)
		return r
	}
	fields, rest := map[string]string{}, maps.Clone(r.Fields)
	for i, c := range t.recipe.Columns {
		name, text := Pick(r, c)
		if delete(rest, name); strings.TrimSpace(text) == "" {
			continue
		}
		t.readers[i].Base = page
		value, outcome := t.read(i, text)
		fields[c.Name] = value
		t.count(c.Name, text, outcome)
		// An amount loses its "$" or "EUR" when it is parsed, so that goes in a field of its own, unless a column has the name.
		isAmount := c.Type == recipe.Money && outcome == typed.Parsed
		if unit := typed.Currency(text); isAmount && unit != "" && fields[c.Name+"_currency"] == "" {
			fields[c.Name+"_currency"] = unit
		}
	}
	if recipeinfo.IsLearned(t.recipe, "columns") && rest != nil {
		maps.Copy(rest, fields)
		fields = rest
	}
	r.Fields = fields
	return r
}

// Fill gives a record that has been applied the fields that it lacks, from an earlier reading that was
// applied too, and counts them.
func (t *Table) Fill(r response.Record, earlier map[string]string) {
	for name, value := range earlier {
		if _, has := r.Fields[name]; has {
			continue
		}
		r.Fields[name] = value
		isColumn := slices.ContainsFunc(t.recipe.Columns, func(c recipe.Column) bool { return c.Name == name })
		if isColumn || len(t.recipe.Columns) == 0 && len(t.counts.Columns) < maxCounted {
			t.count(name, value, typed.Parsed)
		}
	}
}

func (t *Table) read(column int, text string) (string, typed.Outcome) {
	c := t.recipe.Columns[column]
	if t.asText[c.Name] {
		unsettled, _ := typed.NewReader(string(c.Type), "", "") // the type was checked
		if _, outcome := unsettled.Read(text); outcome == typed.Ambiguous {
			return text, outcome
		}
	}
	value, outcome := t.readers[column].Read(text)
	if outcome == typed.Ambiguous && c.Type != recipe.Date {
		t.asText[c.Name] = true
	}
	return value, outcome
}

func (t *Table) count(name, text string, outcome typed.Outcome) {
	const maxExample = 60
	count := t.counts.Columns[name]
	switch outcome {
	case typed.Parsed:
		count.Filled++
	case typed.Unparsed:
		count.Unparsed++
	case typed.Ambiguous:
		count.Ambiguous++
	}
	if outcome != typed.Parsed && count.Example == "" {
		count.Example = strings.ToValidUTF8(text[:min(len(text), maxExample)], "")
	}
	t.counts.Columns[name] = count
}

// maxCounted bounds the site's own fields that are counted, beside those that are expected.
const maxCounted = 256

func (t *Table) countOwnFields(r response.Record) {
	for name := range t.recipe.Expect.Filled {
		if _, text := source(r, name); text != "" {
			t.count(name, text, typed.Parsed)
		}
	}
	for name, text := range r.Fields {
		_, expected := t.recipe.Expect.Filled[name]
		_, isCounted := t.counts.Columns[name]
		hasRoom := isCounted || len(t.counts.Columns) < maxCounted
		if text != "" && !expected && hasRoom {
			t.count(name, text, typed.Parsed)
		}
	}
}

// Settled returns the recipe's columns with the layouts that their values decided, to be saved.
func (t *Table) Settled() []recipe.Column {
	columns := slices.Clone(t.recipe.Columns)
	for i, c := range columns {
		if c.Layout == "" {
			columns[i].Layout = t.readers[i].Layout
		}
	}
	return columns
}
