// Package matcher tells a crawl what to type into forms. A [Table] lists the attributes that you
// look for, such as a car's make, with values for each. The package finds which field of a form is
// which attribute, how relevant a form is, and which values are worth asking for.
//
//	table, err := matcher.Read(strings.NewReader("Make,Model\nFord,Focus\nHonda,Civic\n"))
//	if err != nil {
//		return err
//	}
//	job := hiddenweb.Job{Seeds: []string{"https://cars.example/"}, Table: table}
//
// Build a table in Go with [New], or read one from a spreadsheet or JSON file with [Load].
package matcher

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Value is something to put in a field.
type Value struct {
	Text       string  `json:"text"`
	Confidence float64 `json:"confidence"`        // from 0 to 1; in a table built in code, 0 means 1
	Learned    bool    `json:"learned,omitempty"` // it came from a site, not from the caller
}

// Attribute is one property of the things a caller looks for, such as a car's make.
type Attribute struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
	Weight  float64  `json:"weight"` // how specific it is to the domain; 0 means the default
	Values  []Value  `json:"values"`
	Learned bool     `json:"learned,omitempty"` // it came from a site, and has no say in relevance
}

// Table is the default value source. Its zero value is an empty table. It is safe for concurrent
// use; set its fields before you share it.
type Table struct {
	// Threshold is the relevance from which a form is relevant. The default is 0.5.
	Threshold float64
	// Ranking orders assignments. The default is [Weakest].
	Ranking Ranking
	// MinRank is the rank under which an assignment is dropped.
	MinRank float64

	mu      sync.RWMutex
	given   catalog // by name
	learned catalog // by the terms of the name
	rows    []row
	memo    memo
}

const defaultThreshold = 0.5

// row holds values that belong together. It is not changed once it is in a table.
type row map[*attribute]string

// New returns a table of the given attributes. Those of one name merge.
func New(attributes ...Attribute) (*Table, error) {
	t := &Table{}
	for _, a := range attributes {
		saved := savedAttribute{Name: a.Name, Aliases: a.Aliases, Weight: unlessZero(a.Weight), Learned: a.Learned}
		for _, v := range a.Values {
			saved.Values = append(saved.Values, savedValue{Text: v.Text, Confidence: unlessZero(v.Confidence), Learned: v.Learned})
		}
		if err := t.define(saved); err != nil {
			return nil, fmt.Errorf("matcher: %w", err)
		}
	}
	t.weigh()
	return t, nil
}

func unlessZero(x float64) *float64 {
	if x == 0 {
		return nil
	}
	return &x
}

// AddRow adds values that belong together, such as a make and one of its models, by attribute name
// or alias. A new name becomes an attribute, and an alias that two attributes share is an error.
func (t *Table) AddRow(values map[string]string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.weigh()
	t.memo = memo{}
	if err := t.addRow(values); err != nil {
		return fmt.Errorf("matcher: %w", err)
	}
	return nil
}

func (t *Table) addRow(values map[string]string) error {
	names := slices.Sorted(maps.Keys(values))
	keys := make([]string, len(names))
	seen := map[string]string{}
	for i, name := range names {
		key, err := t.keyOf(name)
		if err != nil {
			return err
		}
		if other, ok := seen[key]; ok {
			return fmt.Errorf("a row has both %q and %q, which are one attribute", other, name)
		}
		keys[i], seen[key] = key, name
	}
	r := row{}
	for i, name := range names {
		a := t.given.ensure(keys[i], name)
		if text := tidy(values[name]); text != "" {
			a.give(text, 1)
			r[a] = text
		}
	}
	if len(r) > 0 {
		t.rows = append(t.rows, r)
	}
	return nil
}

// keyOf returns the key of the given attribute that has this name or alias, or else a new key.
func (t *Table) keyOf(name string) (string, error) {
	key := identity(name)
	if key == "" {
		return "", errors.New("a row has a value without an attribute name")
	}
	if t.given.byKey[key] != nil {
		return key, nil
	}
	called := slices.DeleteFunc(slices.Clone(t.given.list), func(a *attribute) bool { return !a.isCalled(key) })
	switch len(called) {
	case 0:
		return key, nil
	case 1:
		return identity(called[0].name), nil
	}
	return "", fmt.Errorf("%q is an alias of both %q and %q: use the attribute's name", name, called[0].name, called[1].name)
}

// define adds an attribute, or adds to the one of that name.
func (t *Table) define(def savedAttribute) error {
	if err := def.check(); err != nil {
		return err
	}
	if def.Learned {
		t.recall(def)
		return nil
	}
	a := t.given.ensure(identity(def.Name), def.Name)
	if def.Weight != nil {
		if a.stated && a.weight != *def.Weight {
			return fmt.Errorf("attribute %q has two weights, %v and %v: keep one", a.name, a.weight, *def.Weight)
		}
		a.weight, a.stated = *def.Weight, true
	}
	for _, alias := range def.Aliases {
		a.addAlias(alias)
	}
	for _, v := range def.Values {
		if text := tidy(v.Text); text != "" && !v.Learned {
			a.give(text, v.confidence())
		}
		a.recall(v)
	}
	return nil
}

// Attributes returns a copy of the table's attributes, with the weights in use and what has been
// learned. The caller's attributes and values come first.
func (t *Table) Attributes() []Attribute {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var out []Attribute
	for i, a := range slices.Concat(t.given.list, t.learned.list) {
		out = append(out, Attribute{
			Name: a.name, Aliases: slices.Clone(a.aliases), Weight: a.weight,
			Values: a.values(), Learned: i >= len(t.given.list),
		})
	}
	return out
}

// catalog is a set of attributes that keeps their order.
type catalog struct {
	list  []*attribute
	byKey map[string]*attribute
}

func (c *catalog) ensure(key, name string) *attribute {
	if a := c.byKey[key]; a != nil {
		return a
	}
	a := &attribute{name: tidy(name), labels: []label{parseLabel(name)}, byText: map[string]*entry{}, unaccented: map[string]*entry{}}
	if c.byKey == nil {
		c.byKey = map[string]*attribute{}
	}
	c.list, c.byKey[key] = append(c.list, a), a
	return a
}

type attribute struct {
	name           string
	aliases        []string
	labels         []label // the name's, then the aliases'
	weight         float64
	stated         bool // the weight is the caller's, not a default
	given, learned []*entry
	byText         map[string]*entry
	unaccented     map[string]*entry // the caller's values, as sites often spell them
}

// entry is a value and how it has done.
type entry struct {
	text        string
	prior       float64 // its confidence before it was asked
	learned     bool
	asked, good int
}

// priorAnswers is how many answers a value's first confidence counts for.
const priorAnswers = 2

func (e *entry) confidence() float64 {
	return (e.prior*priorAnswers + float64(e.good)) / (priorAnswers + float64(e.asked))
}

func (a *attribute) isCalled(key string) bool {
	return identity(a.name) == key || slices.ContainsFunc(a.aliases, func(alias string) bool { return identity(alias) == key })
}

func (a *attribute) addAlias(alias string) {
	if key := identity(alias); key != "" && !a.isCalled(key) {
		a.aliases, a.labels = append(a.aliases, tidy(alias)), append(a.labels, parseLabel(alias))
	}
}

// give adds a value of the caller's, unless the caller has given it already.
func (a *attribute) give(text string, confidence float64) {
	key := identity(text)
	old := a.byText[key]
	if old != nil && !old.learned {
		return
	}
	if old != nil {
		a.learned = slices.DeleteFunc(a.learned, func(e *entry) bool { return e == old })
	}
	e := &entry{text: text, prior: confidence}
	a.given, a.byText[key] = append(a.given, e), e
	if plain := words.Fold(key); plain != key {
		a.unaccented[plain] = e
	}
}

// find returns the value that a site means by text, or nil.
func (a *attribute) find(text string) *entry {
	key := identity(text)
	return cmp.Or(a.byText[key], a.unaccented[key])
}

// values returns the caller's values and then the learned ones, each best first.
func (a *attribute) values() []Value { return slices.Concat(bestFirst(a.given), bestFirst(a.learned)) }

func bestFirst(entries []*entry) []Value {
	values := make([]Value, len(entries))
	for i, e := range entries {
		values[i] = Value{Text: e.text, Confidence: e.confidence(), Learned: e.learned}
	}
	slices.SortStableFunc(values, func(a, b Value) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return values
}

// tidy trims text and leaves single spaces in it.
func tidy(text string) string { return strings.Join(strings.Fields(text), " ") }

// identity is the same for two spellings of a name or value that differ only in case or spacing.
func identity(text string) string { return strings.ToLower(tidy(text)) }

// within reports whether x is from 0 to most, which NaN is not.
func within(x, most float64) bool { return x >= 0 && x <= most }

const unbounded = math.MaxFloat64
