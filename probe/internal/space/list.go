package space

import "slices"

// List is a dimension with a fixed set of options.
type List struct {
	Field
	// Len and Option give the options. A recipe may list a million numbers, so they are not kept.
	Len    int
	Option func(index int) Option

	// Preset says that the list cannot be left open, so that each option is a variant of the search.
	Preset bool
	// Switch says that it is a lone checkbox. Its other state usually shows more or fewer of the same
	// records, where another option of a select usually shows different ones.
	Switch bool
	// Stated says that a recipe asks for every option.
	Stated bool
	// Endless says that it is a box with some values to try, and that the site would take others too.
	Endless bool
	// All is the switch that chooses every option, if the list takes several and comes with none chosen.
	All *List
}

// Option is one setting of a list.
type Option struct {
	Label  string
	Values Query
}

// NewList returns a list of the given options.
func NewList(f Field, options []Option) *List {
	return &List{Field: f, Len: len(options), Option: func(index int) Option { return options[index] }}
}

// find returns the option that a query chooses.
func (l *List) find(q Query) (index int, ok bool) {
	const maxSearched = 10_000
	if _, named := q[l.Name]; !named {
		return 0, false
	}
	for index := range min(l.Len, maxSearched) {
		values := l.Option(index).Values
		if !slices.ContainsFunc(l.Names, func(name string) bool { return !sameValues(values[name], q[name]) }) {
			return index, true
		}
	}
	return 0, false
}

// Choice is one option of a list.
type Choice struct {
	List  *List
	Index int
}

// Name is the list's.
func (c Choice) Name() string { return c.List.Name }

func (c Choice) holds(b Bound) bool {
	other, ok := b.(Choice)
	return ok && other == c
}

func (c Choice) write(q Query) { q.set(c.List.Option(c.Index).Values) }

// ListOf returns a list that sets one parameter to each of some values.
func ListOf(f Field, values []string) *List {
	return &List{Field: f, Len: len(values), Option: func(index int) Option {
		return Option{Label: values[index], Values: One(f.Name, values[index])}
	}}
}
