// Package space describes what can be asked of a search, apart from how a question is sent.
//
// A [Space] has dimensions. A register with a select for the town, two boxes for dates and one for a
// name has a [List], a [Range] and a [Box]. A [Region] narrows some of them, and stands for the
// records that match:
//
//	var all space.Region
//	hythe := all.With(space.Choice{List: towns, Index: 7})
//	spring := hythe.With(space.Window{Range: dates, From: march, To: june})
//
//	hythe.Contains(spring) // true
//	s.Query(spring)        // town=Hythe, from=2024-03-01, to=2024-06-01
//
// Some controls cannot be left open: a pair of radio buttons for "active" and "expired", or a row of
// tabs above the answer. Each of their settings is a variant of the search. A region that names no
// variant stands for what the search shows at first, and does not contain the other variants.
package space

import (
	"slices"
	"strings"
)

// Space is everything that can be asked of one search.
type Space struct {
	Lists   []*List // that can be left open
	Presets []*List // that cannot, so that their first options hold until a region chooses others
	Ranges  []*Range
	Boxes   []*Box // the main one first
	Main    *Box   // the box for keywords, or nil

	// StandIns may each match every record, where the search takes no empty query. The likeliest is first.
	StandIns []Query
	// Orders are the other ways to sort an answer.
	Orders []Query
	// AnyWord has the main box match any of its words. It is empty if the search has no such switch.
	AnyWord Query
	// OtherModes are that switch's further settings. One may be "Boolean", under which operators work.
	OtherModes []Query
	Syntax     Syntax
	// Language is that of the page, such as "pt-BR", or empty.
	Language string

	// Defaults are what the search sends for a field that a query does not name.
	Defaults Query
	// Opening undoes what the page has narrowed, such as a select that comes set to "active".
	Opening Query
	// Withheld tells a person of options that are never chosen, though only they may list some records.
	Withheld []string
}

// Field is what every dimension has.
type Field struct {
	Name  string
	Label string   // for a person
	Names []string // of all the parameters that it sets
	// Required says that the search answers no query without it. Then no record can be had that
	// lacks a value there.
	Required bool
}

// Query is the values that ask for a region.
func (s *Space) Query(r Region) Query {
	q := Merged(s.Opening)
	for _, preset := range s.Presets {
		for name, values := range preset.Option(0).Values {
			if preset.Stated || !slices.Equal(values, s.Defaults[name]) {
				q[name] = values
			}
		}
	}
	for _, dimension := range s.Ranges {
		if dimension.Required {
			dimension.Whole().write(q)
		}
	}
	q.set(r.wording)
	for _, bound := range r.bounds {
		bound.write(q)
	}
	s.appendWords(q)
	return q
}

// Appended begins the name of a value that is no field's, but is typed after whatever the main box holds.
const Appended = " word "

func (s *Space) appendWords(q Query) {
	if s.Main == nil {
		return
	}
	var names []string
	for name := range q {
		if strings.HasPrefix(name, Appended) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		q[s.Main.Name] = []string{strings.TrimSpace(strings.Join(slices.Concat(q[s.Main.Name], q[name]), " "))}
		delete(q, name)
	}
}

// Key is the same for regions that are asked for in the same way.
func (s *Space) Key(r Region) uint64 { return s.Query(r).Key(s.Defaults) }

// RegionOf is the region that a query asks for, if every field that it does not name has its default.
func (s *Space) RegionOf(q Query) Region {
	base, differing := s.Query(Region{}), Query{}
	for name := range Merged(base, q) {
		if asked := q.valueOr(s.Defaults, name); !sameValues(asked, base.valueOr(s.Defaults, name)) {
			differing[name] = asked
		}
	}
	return s.Narrowed(differing)
}

// Narrowed is the region in which some fields have the given values, and all others are open.
func (s *Space) Narrowed(q Query) Region {
	var r Region
	rest := Merged(q)
	for name, values := range q {
		if link, ok := linkOf(name, values); ok {
			r = r.With(link)
			delete(rest, name)
		}
	}
	for _, lists := range [][]*List{s.Lists, s.Presets} {
		for _, list := range lists {
			// A preset's first option stays a plain value, so that the region is not taken to leave it open.
			if index, ok := list.find(q); ok && (index > 0 || !list.Preset) {
				r = r.With(Choice{List: list, Index: index})
				rest.remove(list.Names)
			}
		}
	}
	return r.WithValues(rest)
}

// Withhold adds a note to Withheld, unless it is empty or there already.
func (s *Space) Withhold(note string) {
	if note != "" && !slices.Contains(s.Withheld, note) {
		s.Withheld = append(s.Withheld, note)
	}
}

// Box returns the box of that name, or nil.
func (s *Space) Box(name string) *Box {
	for _, box := range s.Boxes {
		if box.Name == name {
			return box
		}
	}
	return nil
}

// Promote makes a box the main one.
func (s *Space) Promote(box *Box) {
	others := slices.DeleteFunc(s.Boxes, func(b *Box) bool { return b == box })
	s.Main, s.Boxes = box, slices.Insert(others, 0, box)
}

// Remove drops the dimensions that set a parameter, so that another can take their place.
func (s *Space) Remove(name string) {
	s.Lists = slices.DeleteFunc(s.Lists, func(l *List) bool { return slices.Contains(l.Names, name) })
	s.Presets = slices.DeleteFunc(s.Presets, func(l *List) bool { return slices.Contains(l.Names, name) })
	s.Ranges = slices.DeleteFunc(s.Ranges, func(r *Range) bool { return slices.Contains(r.Names, name) })
	s.Boxes = slices.DeleteFunc(s.Boxes, func(b *Box) bool { return b.Name == name })
	s.StandIns = slices.DeleteFunc(s.StandIns, func(q Query) bool { return q[name] != nil })
	if s.Main != nil && s.Main.Name == name {
		s.Main = nil
	}
}

// Require has every query choose one of a list's options from now on.
func (s *Space) Require(list *List) {
	s.Remove(list.Name)
	list.Preset, s.Presets = true, append(s.Presets, list)
}

// CanNarrow reports whether the search has any dimension besides boxes for codes, such as a record's number.
func (s *Space) CanNarrow() bool {
	takesWords := slices.ContainsFunc(s.Boxes, func(b *Box) bool { return !b.ForCodes })
	return takesWords || len(s.Lists)+len(s.Presets)+len(s.Ranges) > 0
}
