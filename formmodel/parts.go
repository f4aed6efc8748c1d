package formmodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Some values take several fields: a date its day, month and year, and a condition its column,
// operator and value. Lists are known by what they offer, which holds in any language.

// dateParts is the number of fields that hold one date.
const dateParts = 3

func datePartIn(texts ...string) Part { return Part(fieldpart.OfDate(lang.TermsOf(texts...))) }

// datePart is the part of a date that a field may hold.
func (s input) datePart() Part {
	if s.Type == "select" {
		return datePartOffered(s.Options)
	}
	if !s.control.IsTyped() {
		return fieldpart.None
	}
	// In "birth_day_year" the last word says which part it is.
	name := lang.TermsOf(htmlform.OwnName(s.Name)).Words()
	return cmp.Or(datePartIn(s.control.Placeholder), datePartIn(name[max(0, len(name)-1):]...), datePartIn(s.Label), datePartIn(name...))
}

// datePartOffered knows years and days by their numbers, and months by there being twelve.
func datePartOffered(options []Option) Part {
	const months, minDays, maxDays, firstYear, lastYear = 12, 28, 31, 1000, 2200
	var all, days, years int
	for i, o := range options {
		n, isNumber := words.LeadingInt(o.Label)
		isPrompt := i == 0 && !isNumber && len(options) != months // "Day", but not "January"
		switch {
		case o.Any || isPrompt:
			continue
		case isNumber && n >= 1 && n <= maxDays:
			days++
		case isNumber && n >= firstYear && n <= lastYear:
			years++
		}
		all++
	}
	switch {
	case all > 0 && years == all:
		return fieldpart.Year
	case all >= minDays && days == all:
		return fieldpart.Day
	case all == months:
		return fieldpart.Month
	}
	return fieldpart.None
}

// markDates finds each run of three fields that is one date, and pairs those that bound a range. It
// returns the other fields.
func markDates(fields []input) (others []input) {
	var previous []input // the date just before, if it is not yet paired
	for len(fields) > 0 {
		date := fields[:min(dateParts, len(fields))]
		if !markDate(date) {
			if !fields[0].control.IsCheckable() {
				previous = nil // Only options, such as "between", may stand between the ends of a range.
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

// markDate reports whether some fields are a day, a month and a year in any order, and marks them if so.
func markDate(three []input) bool {
	var parts []Part
	for _, s := range three {
		part := s.datePart()
		if part == fieldpart.None || slices.Contains(parts, part) {
			return false
		}
		parts = append(parts, part)
	}
	if len(parts) < dateParts {
		return false
	}
	for i, s := range three {
		s.Role, s.Group, s.Part = RoleDate, three[0].Name, parts[i]
		// A part that says nothing, or only "Month", takes the name of the whole date from the first.
		length := len(lang.TermsOf(s.Label).Words())
		isUnnamed := length == 0 || length == 1 && datePartIn(s.Label) != fieldpart.None
		if isUnnamed && datePartIn(three[0].Label) == fieldpart.None {
			s.Label = cmp.Or(three[0].Label, s.Label)
		}
	}
	return true
}

// pairDates makes two dates a range if the second says that it is an end, or has no name of its own.
func pairDates(low, high []input) bool {
	lowEnd, highEnd := low[0].end(), high[0].end()
	if lowEnd == RoleRangeHigh || highEnd == RoleRangeLow {
		return false
	}
	const maxConjunction = len("und") // So short a label only joins the two.
	hasOwnName := high[0].Label != low[0].Label && len(high[0].Label) > maxConjunction
	if highEnd == RoleNone && hasOwnName {
		return false
	}
	for _, l := range low {
		pairEnds(l, high[slices.IndexFunc(high, func(h input) bool { return h.Part == l.Part })])
	}
	return true
}

// markConditions finds each list of operators, with the value after it and any list of columns before it.
func markConditions(fields []input) {
	for i := 0; i+1 < len(fields); i++ {
		operator, value := fields[i], fields[i+1]
		if !operator.offersOperators() || !value.mayBeOperand() {
			continue
		}
		row := fields[i : i+2]
		operator.Part, value.Part = fieldpart.Operator, fieldpart.Value
		hasColumn := i > 0 && fields[i-1].isColumnOf(operator)
		if hasColumn {
			row, fields[i-1].Part = fields[i-1:i+2], fieldpart.Column
		}
		for _, s := range row {
			s.Group = row[0].Name
		}
		// In "Status [is] [Open]" the label stands before the operator. A list may have got a lesser one from its prompt.
		hasLesserLabel := value.Type == "select" && !hasColumn && len(value.Label) < len(operator.Label)
		if value.Label == "" || hasLesserLabel {
			value.Label = operator.Label
		}
	}
}

func (s input) mayBeOperand() bool {
	return !s.control.IsCheckable() && s.Group == "" && !s.offersOperators()
}

// isColumnOf reports whether a list says which column the operator after it compares. An operator with
// a label of its own is on a column that the label names, unless the list says that it is of columns.
func (s input) isColumnOf(operator input) bool {
	if s.Type != "select" || s.Group != "" {
		return false
	}
	return operator.Label == "" || operator.Label == s.Label || lang.Column.In(s.caption)
}

// offersOperators reports whether at least half of a list's options compare.
func (s input) offersOperators() bool {
	const maxOptions = 40
	isFreeList := s.Type == "select" && !s.Multiple && s.Group == ""
	if !isFreeList || len(s.Options) > maxOptions {
		return false
	}
	found := 0
	for _, o := range s.Options {
		if isOperator(o) {
			found++
		}
	}
	return found >= 2 && 2*found >= len(s.Options)
}

var operatorSigns = words.Set(`= == != <> < > <= >= ≠ ≤ ≥ ~`)

// isOperator holds for ">=" and "begins with", but not for "less than 500", which is a whole condition.
func isOperator(o Option) bool {
	const maxWords = 5
	if operatorSigns[strings.TrimSpace(o.Label)] || operatorSigns[o.Value] {
		return true
	}
	said := lang.TermsOf(o.Label)
	return lang.Comparison.In(said) && len(said.Words()) <= maxWords && !strings.ContainsAny(o.Label, "0123456789")
}

// joinsConditions reports whether a list offers only "and", "or" and "not".
func joinsConditions(s input) bool {
	found := 0
	for _, o := range s.Options {
		said := lang.TermsOf(o.Label).Words()
		if slices.ContainsFunc(said, func(word string) bool { return !lang.Connective.Has(word) }) {
			return false
		}
		found += min(1, len(said))
	}
	return found >= 2 && s.Type == "select"
}
