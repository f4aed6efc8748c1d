package space

import (
	"maps"
	"slices"
	"strings"
)

// Region is a part of a space. Its zero value is all that the search shows in its first variant.
// A region is never changed: its methods return new ones.
type Region struct {
	bounds []Bound // one for each dimension that it narrows, in the order of their names
	// wording changes how the region is asked for, but not which records it has.
	wording Query
}

// Bound narrows one dimension. It is a [Choice], [Window], [Prefixes], [Words], [Value] or [Link].
type Bound interface {
	// Name is that of the dimension.
	Name() string
	// holds reports whether every record within another bound on the same dimension is within this one.
	holds(Bound) bool
	write(Query)
}

// With returns the region with a further bound, which takes the place of any on the same dimension.
func (r Region) With(b Bound) Region {
	r = r.Without(b.Name())
	if choice, ok := b.(Choice); ok && choice.List.Preset && choice.Index == 0 {
		return r // it holds anyway
	}
	at, _ := slices.BinarySearchFunc(r.bounds, b.Name(), byName)
	r.bounds = slices.Insert(r.bounds, at, b)
	return r
}

// WithValues returns the region with some fields set to just the given values.
func (r Region) WithValues(q Query) Region {
	for _, name := range slices.Sorted(maps.Keys(q)) {
		r = r.With(Value{Field: name, Values: q[name]})
	}
	return r
}

// Without returns the region with a dimension left open.
func (r Region) Without(name string) Region {
	r.bounds = slices.DeleteFunc(slices.Clone(r.bounds), func(b Bound) bool { return b.Name() == name })
	return r
}

// Reworded returns the same region, asked for with further values: another order, or a wildcard.
func (r Region) Reworded(q Query) Region {
	r.wording = Merged(r.wording, q)
	return r
}

// Plain returns the region without its wording.
func (r Region) Plain() Region { return Region{bounds: r.bounds} }

// Wording is the part of the region's wording that no bound overrides.
func (r Region) Wording() Query {
	wording := Merged(r.wording)
	for _, b := range r.bounds {
		delete(wording, b.Name())
	}
	return wording
}

// Bound is the region's bound on a dimension, or nil if that is open.
func (r Region) Bound(name string) Bound {
	if at, ok := slices.BinarySearchFunc(r.bounds, name, byName); ok {
		return r.bounds[at]
	}
	return nil
}

// Bounds are all of them. The caller must not change the slice.
func (r Region) Bounds() []Bound { return r.bounds }

// Sets reports whether the region narrows any of a dimension's parameters.
func (r Region) Sets(f *Field) bool {
	return slices.ContainsFunc(r.bounds, func(b Bound) bool { return slices.Contains(f.Names, b.Name()) })
}

// Contains reports whether every record of another region is one of this region's.
func (r Region) Contains(inner Region) bool {
	for _, b := range r.bounds {
		if theirs := inner.Bound(b.Name()); theirs == nil || !b.holds(theirs) {
			return false
		}
	}
	for _, b := range inner.bounds {
		if IsVariant(b) && r.Bound(b.Name()) == nil {
			return false
		}
	}
	return true
}

// Equals reports whether two regions have the same records, however they are worded.
func (r Region) Equals(other Region) bool {
	return len(r.bounds) == len(other.bounds) && r.Contains(other) && other.Contains(r)
}

// IsVariant reports whether a bound shows other records than the search does without it, where every
// other bound shows fewer.
func IsVariant(b Bound) bool {
	switch b := b.(type) {
	case Choice:
		return b.List.Preset
	case Link:
		return true
	}
	return false
}

func byName(b Bound, name string) int { return strings.Compare(b.Name(), name) }

// Value sets a field to values that a caller gave, or that are being tried. Nothing is known of what
// they mean, so no other value lies within it.
type Value struct {
	Field  string
	Values []string
}

// Name is the field's.
func (v Value) Name() string { return v.Field }

func (v Value) holds(b Bound) bool {
	other, ok := b.(Value)
	return ok && slices.Equal(v.Values, other.Values)
}

func (v Value) write(q Query) { q[v.Field] = v.Values }
