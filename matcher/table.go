// Package matcher holds the label/value table: which field of a form is which attribute, how
// relevant a form is, and which values are worth asking for. It needs no crawler.
package matcher

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// Value is something to put in a field.
type Value struct {
	Text       string  `json:"text"`
	Confidence float64 `json:"confidence"` // from 0 to 1; in a table built in code, 0 means 1
}

// Attribute is one property of the things a caller looks for, such as a car's make.
type Attribute struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
	Weight  float64  `json:"weight"` // how specific it is to the domain; 0 means the default
	Values  []Value  `json:"values"`
}

// Table is the default value source. Its zero value is an empty table. It is safe for concurrent
// use.
type Table struct{}

// New returns a table of the given attributes.
func New(attributes ...Attribute) (*Table, error) { panic("unbuilt") }

// Attributes returns a copy of the table's attributes, with what has been learned.
func (t *Table) Attributes() []Attribute { panic("unbuilt") }

// Match is how a form fits a table.
type Match struct {
	Relevance  float64
	Relevant   bool              // Relevance reaches the threshold, or the table is empty
	Attributes map[string]string // attribute names by field name
}

// Match tells which of form's fields are which attributes.
func (t *Table) Match(form *formmodel.Form) Match { panic("unbuilt") }

// Values yields what the table has for field, best first. For a field with options, each Text is
// an option's value.
func (t *Table) Values(ctx context.Context, form *formmodel.Form, field *formmodel.Field) iter.Seq2[Value, error] {
	panic("unbuilt")
}

// Assignment is a way to fill a form from the table.
type Assignment struct {
	Query formmodel.Query
	Rank  float64
}

// Assignments yields the ways to fill form's matched fields together, best first. The values of
// one row stay together.
func (t *Table) Assignments(ctx context.Context, form *formmodel.Form) iter.Seq2[Assignment, error] {
	panic("unbuilt")
}

// Lesson is something a value source can learn from: a form that was found, when Query is nil, or
// the answer to a query.
type Lesson struct {
	Form    *formmodel.Form
	Query   formmodel.Query
	Good    bool                // the answer had records
	Records []map[string]string // their fields
}

// Learn adds the values in a lesson to the table, and moves the confidence of those that were asked.
func (t *Table) Learn(ctx context.Context, lesson Lesson) error { panic("unbuilt") }
