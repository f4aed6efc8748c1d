package formmodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Some values take several fields: a date its day, month and year, and a condition its column,
// operator and value. Lists are known by what they offer, which holds in any language.

var (
	operatorSigns = words.Set(`= == != <> < > <= >= ≠ ≤ ≥ ~`)
)

func datePartIn(t terms) Part {
	switch day, month, year := lang.Day.In(t), lang.Month.In(t), lang.Year.In(t); {
	case day && !month && !year:
		return fieldpart.Day
	case month && !day && !year:
		return fieldpart.Month
	case year && !day && !month:
		return fieldpart.Year
	}
	return fieldpart.None
}

// datePart is the part of a date that a field may hold.
func (s subject) datePart() Part {
	if s.Type != "select" {
		if !s.control.isTyped() {
			return fieldpart.None
		}
		name := termsOf(ownName(s.Name)).Words()
		return cmp.Or(datePartIn(termsOf(s.control.placeholder)), datePartIn(termsOf(name[max(0, len(name)-1):]...)),
			datePartIn(termsOf(s.Label)), datePartIn(termsOf(name...)))
	}
	const months, minDays, days, firstYear, lastYear = 12, 28, 31, 1000, 2200
	var all, small, years int
	for i, o := range s.Options {
		n, isNumber := leadingInt(o.Label)
		switch {
		case o.Any || i == 0 && !isNumber && len(s.Options) != months:
			continue // a prompt
		case isNumber && n >= 1 && n <= days:
			small++
		case isNumber && n >= firstYear && n <= lastYear:
			years++
		}
		all++
	}
	switch {
	case all > 0 && years == all:
		return fieldpart.Year
	case all >= minDays && small == all:
		return fieldpart.Day
	case all == months:
		return fieldpart.Month
	}
	return fieldpart.None
}

// markDates finds each run of three fields that is one date, and pairs those that bound a range. It
// returns the other fields.
func markDates(fields []subject) (others []subject) {
	var previous []subject // the date just before, if it is not yet paired
	for len(fields) > 0 {
		date := fields[:min(3, len(fields))]
		if !markDate(date) {
			if !fields[0].control.checkable() {
				previous = nil
			}
			others, fields = append(others, fields[0]), fields[1:]
			continue
		}
		if fields = fields[len(date):]; previous != nil && pairDates(previous, date) {
			date = nil
		}
		previous = date
	}
	return others
}

func markDate(three []subject) bool {
	var parts []Part
	for _, s := range three {
		part := s.datePart()
		if part == fieldpart.None || slices.Contains(parts, part) {
			return false
		}
		parts = append(parts, part)
	}
	if len(parts) < 3 {
		return false
	}
	for i, s := range three {
		s.Role, s.Group, s.Part = RoleDate, three[0].Name, parts[i]
		if said := termsOf(s.Label); len(said.Words()) == 0 || len(said.Words()) == 1 && datePartIn(said) != fieldpart.None {
			s.Label = cmp.Or(keepIf(three[0].Label, datePartIn(termsOf(three[0].Label)) == fieldpart.None), s.Label)
		}
	}
	return true
}

// pairDates makes two dates a range if the second says that it is an end, or has no name of its own.
func pairDates(low, high []subject) bool {
	lowEnd, highEnd := low[0].end(), high[0].end()
	unnamed := high[0].Label == "" || high[0].Label == low[0].Label || len(high[0].Label) <= len("und")
	if lowEnd == RoleRangeHigh || highEnd == RoleRangeLow || highEnd == RoleNone && !unnamed {
		return false
	}
	for _, l := range low {
		h := high[slices.IndexFunc(high, func(h subject) bool { return h.Part == l.Part })]
		l.Role, l.Partner = RoleRangeLow, h.Name
		h.Role, h.Partner = RoleRangeHigh, l.Name
	}
	return true
}

// markConditions finds each list of operators, with the value after it and any list of columns before it.
func markConditions(fields []subject) {
	for i := 0; i+1 < len(fields); i++ {
		operator, value := fields[i], fields[i+1]
		if !operator.offersOperators() || value.control.checkable() || value.Group != "" || value.offersOperators() {
			continue
		}
		row := fields[i : i+2]
		operator.Part, value.Part = fieldpart.Operator, fieldpart.Value
		if i > 0 && fields[i-1].Type == "select" && fields[i-1].Group == "" && operator.Label == "" || i > 0 && fields[i-1].isColumnOf(operator) {
			row, fields[i-1].Part = fields[i-1:i+2], fieldpart.Column
		}
		for _, s := range row {
			s.Group = row[0].Name
		}
		if value.Label == "" || value.Type == "select" && operator.Label != "" && row[0].Part == fieldpart.Operator && len(value.Label) < len(operator.Label) {
			value.Label = operator.Label
		}
	}
}

func (s subject) isColumnOf(operator subject) bool {
	return s.Type == "select" && s.Group == "" && (lang.Column.In(s.caption) || s.Label == operator.Label)
}

func (s subject) offersOperators() bool {
	const maxOptions, maxWords = 40, 5
	if s.Type != "select" || s.Multiple || s.Group != "" || len(s.Options) > maxOptions {
		return false
	}
	found := 0
	for _, o := range s.Options {
		said := termsOf(o.Label)
		if operatorSigns[strings.TrimSpace(o.Label)] || operatorSigns[o.Value] ||
			lang.Comparison.In(said) && len(said.Words()) <= maxWords && !strings.ContainsAny(o.Label, "0123456789") {
			found++
		}
	}
	return found >= 2 && 2*found >= len(s.Options)
}

// joinsConditions reports whether a list offers only "and", "or" and "not".
func joinsConditions(s subject) bool {
	found := 0
	for _, o := range s.Options {
		said := termsOf(o.Label).Words()
		if slices.ContainsFunc(said, func(word string) bool { return !lang.Connective.Has(word) }) {
			return false
		}
		found += min(1, len(said))
	}
	return found >= 2 && s.Type == "select"
}
