package formmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// markRanges pairs neighbouring fields that bound one quantity, and marks bounds that stand alone.
func markRanges(fields []subject) {
	for i := 0; i < len(fields); i++ {
		s := fields[i]
		if i+1 < len(fields) && isJoinedRange(s, fields[i+1]) {
			pairEnds(s, fields[i+1])
			i++
			continue
		}
		if !s.isOrdered() {
			continue
		}
		if i+1 < len(fields) {
			low, high := s, fields[i+1]
			if low.end() == RoleRangeHigh && high.end() == RoleRangeLow {
				low, high = high, low
			}
			if isRange(low, high) {
				pairEnds(low, high)
				i++
				continue
			}
		}
		if end := s.end(); end != RoleNone && s.Role != RoleDate && lang.Bound.In(s.rangeTerms()) {
			s.Role = end
		}
	}
	pairDistantEnds(fields)
}

func pairEnds(low, high subject) {
	low.Role, low.Partner = RoleRangeLow, high.Name
	high.Role, high.Partner = RoleRangeHigh, low.Name
}

// isJoinedRange holds for "Valor [ ] até [ ]", whether or not its words are known. One of them has to
// be: either the label names a quantity, or the word between the boxes names an upper end.
func isJoinedRange(low, high subject) bool {
	if !high.control.joined || low.Name == high.Name {
		return false
	}
	joint := termsOf(high.Label)
	if lang.High.In(joint) {
		isJourney := lang.Low.Has(strings.TrimSpace(string(termsOf(low.Label)))) // "From [ ] to [ ]"
		return low.isOrdered() || high.isOrdered() || !isJourney && low.Type != "select"
	}
	// In "Year [ ] month [ ]" the word is the second box's own label.
	isOwnLabel := lang.Quantity.In(joint) || datePartIn(joint) != fieldpart.None || strings.Contains(string(high.nameTerms()), string(joint))
	return low.isOrdered() && !isOwnLabel && !lang.Low.In(joint)
}

// pairDistantEnds joins bounds that are not neighbours, by the rest of their names.
func pairDistantEnds(fields []subject) {
	lows := map[string]subject{}
	for _, s := range fields {
		if s.Partner != "" || s.Role != RoleRangeLow && s.Role != RoleRangeHigh || s.stem() == "" {
			continue
		}
		if low, ok := lows[s.stem()]; ok && s.Role == RoleRangeHigh {
			low.Partner, s.Partner = s.Name, low.Name
			delete(lows, s.stem())
		} else if s.Role == RoleRangeLow {
			lows[s.stem()] = s
		}
	}
}

// gluedEnd finds the end in names such as "minprice" and "yearto".
var gluedEnd = regexp.MustCompile(`^(min|max|from|start|end)([a-z]{3,})$|^([a-z]+)(min|max|from|start|end|von|bis)$|^(price|year|date|to)(to|date|year)$`)

func (s subject) nameTerms() terms {
	name := cmp.Or(s.control.twin, s.control).name
	return termsOf(gluedEnd.ReplaceAllString(ownName(name), "$1$3$5 $2$4$6"))
}

func (s subject) rangeTerms() terms { return s.nameTerms() + s.caption }

// end is the end of a range that the field's name, or else its label, speaks of.
func (s subject) end() Role {
	for _, t := range [...]terms{s.nameTerms(), termsOf(s.control.placeholder), s.labelTerms()} {
		switch low, high := lang.Low.In(t), lang.High.In(t); {
		case low && !high:
			return RoleRangeLow
		case high && !low:
			return RoleRangeHigh
		}
	}
	return RoleNone
}

// labelTerms are the label's words, without the "de" of "Date de fin", which means "of" and not "from".
func (s subject) labelTerms() terms {
	label := s.Label
	if s.Role == RoleDate {
		label = dateOf.ReplaceAllString(label, "$1")
	}
	return withoutInfinitive(termsOf(label))
}

var dateOf = regexp.MustCompile(`(?i)\sd[eua](\s+\pL{3})`)

// withoutInfinitive drops the "to" of "Year to search", which is no end of a range.
func withoutInfinitive(label terms) terms {
	before, after, found := strings.Cut(string(label), " to ")
	if next := termsOf(after); found && (lang.Search.In(next) || lang.Show.In(next)) {
		return terms(before + " " + after)
	}
	return label
}

// stem is the field's name without the words and digits that tell the ends apart.
func (s subject) stem() string {
	return strings.Join(slices.DeleteFunc(s.nameTerms().Words(), func(word string) bool {
		return lang.Low.Has(word) || lang.High.Has(word) || word == "1" || word == "2"
	}), " ")
}

// isOrdered reports whether the field holds a number or a date: a journey's From and To are no range.
func (s subject) isOrdered() bool {
	switch {
	case s.control.checkable():
		return false
	case s.Type == "select":
		return len(s.Options) > 1 && strings.ContainsAny(s.Options[len(s.Options)/2].Label, "0123456789")
	}
	return s.Role == RoleDate || s.Type == "number" || s.Type == "range" || s.Type == "time" ||
		lang.Quantity.In(s.caption) || lang.Quantity.In(s.nameTerms())
}

func isRange(low, high subject) bool {
	if low.Name == high.Name || high.control.checkable() || (low.Type == "select") != (high.Type == "select") {
		return false
	}
	lowEnd, highEnd, sameStem := low.end(), high.end(), low.stem() == high.stem()
	switch {
	case lowEnd == RoleRangeHigh, highEnd == RoleRangeLow:
		return false
	case low.Role == RoleDate && high.Role == RoleDate:
		return true // two dates side by side, in whatever words
	case sameStem:
		return lowEnd != RoleNone || highEnd != RoleNone || high.Label == "" || high.Label == low.Label
	}
	// "Price [ ] to [ ]": the second label says only which end it is.
	joint := termsOf(high.Label)
	return joint == " a " || len(joint.Words()) == 1 && lang.High.In(joint)
}
