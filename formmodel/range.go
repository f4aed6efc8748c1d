package formmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file pairs the fields that bound one quantity, such as "Price from [ ] to [ ]". Either end may be
// known by its name, by its label or only by its place.

// markRanges pairs neighbouring fields that bound one quantity, and marks bounds that stand alone.
func markRanges(fields []input) {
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

func pairEnds(low, high input) {
	low.Role, low.Partner = RoleRangeLow, high.Name
	high.Role, high.Partner = RoleRangeHigh, low.Name
}

// isJoinedRange holds for "Valor [ ] até [ ]", whether or not its words are known. One of them has to
// be: either the label names a quantity, or the word between the boxes names an upper end.
func isJoinedRange(low, high input) bool {
	if !high.control.Joined || low.Name == high.Name {
		return false
	}
	joint := lang.TermsOf(high.Label)
	if lang.High.In(joint) {
		if low.isOrdered() || high.isOrdered() {
			return true
		}
		isJourney := lang.Low.Has(strings.TrimSpace(string(lang.TermsOf(low.Label)))) // "From [ ] to [ ]"
		return !isJourney && low.Type != "select"
	}
	// In "Year [ ] month [ ]" the word is the second box's own label.
	isOwnLabel := lang.Quantity.In(joint) || datePartIn(high.Label) != fieldpart.None || strings.Contains(string(high.nameTerms()), string(joint))
	return low.isOrdered() && !isOwnLabel && !lang.Low.In(joint)
}

// pairDistantEnds joins bounds that are not neighbours, by the rest of their names.
func pairDistantEnds(fields []input) {
	lows := map[string]input{}
	for _, s := range fields {
		if s.Partner != "" || !s.isRangeEnd() || s.stem() == "" {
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

// nameTerms are the words of the field's name, or of the name under which its widget keeps its value.
func (s input) nameTerms() lang.Terms {
	name := cmp.Or(s.control.Twin, s.control).Name
	return lang.TermsOf(gluedEnd.ReplaceAllString(htmlform.OwnName(name), "$1$3$5 $2$4$6"))
}

func (s input) rangeTerms() lang.Terms { return s.nameTerms() + s.caption }

// end is the end of a range that the field's name, or else its label, speaks of.
func (s input) end() Role {
	for _, t := range [...]lang.Terms{s.nameTerms(), lang.TermsOf(s.control.Placeholder), s.labelTerms()} {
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
func (s input) labelTerms() lang.Terms {
	label := s.Label
	if s.Role == RoleDate {
		label = dateOf.ReplaceAllString(label, "$1")
	}
	return withoutInfinitive(lang.TermsOf(label))
}

var dateOf = regexp.MustCompile(`(?i)\sd[eua](\s+\pL{3})`)

// withoutInfinitive drops the "to" of "Year to search", which is no end of a range.
func withoutInfinitive(label lang.Terms) lang.Terms {
	before, after, found := strings.Cut(string(label), " to ")
	if next := lang.TermsOf(after); found && (lang.Search.In(next) || lang.Show.In(next)) {
		return lang.Terms(before + " " + after)
	}
	return label
}

// stem is the field's name without the words and digits that tell the ends apart.
func (s input) stem() string {
	return strings.Join(slices.DeleteFunc(s.nameTerms().Words(), func(word string) bool {
		return lang.Low.Has(word) || lang.High.Has(word) || slices.Contains([]string{"1", "2"}, word)
	}), " ")
}

// isOrdered reports whether the field holds a number or a date: a journey's From and To are no range.
func (s input) isOrdered() bool {
	switch {
	case s.control.IsCheckable():
		return false
	case s.Type == "select": // The middle option is no prompt.
		return len(s.Options) > 1 && strings.ContainsAny(s.Options[len(s.Options)/2].Label, "0123456789")
	case s.Role == RoleDate, s.Type == "number", s.Type == "range", s.Type == "time":
		return true
	}
	return lang.Quantity.In(s.caption) || lang.Quantity.In(s.nameTerms())
}

// isRange reports whether the field after an ordered one is its upper end.
func isRange(low, high input) bool {
	if low.Name == high.Name || high.control.IsCheckable() || (low.Type == "select") != (high.Type == "select") {
		return false
	}
	lowEnd, highEnd, sameStem := low.end(), high.end(), low.stem() == high.stem()
	switch {
	case lowEnd == RoleRangeHigh, highEnd == RoleRangeLow:
		return false
	case low.Role == RoleDate && high.Role == RoleDate:
		return true // two dates side by side, in whatever words
	case sameStem: // "year1" and "year2" are a range, unless each has a label of its own and none names an end.
		hasOwnLabel := high.Label != "" && high.Label != low.Label
		return lowEnd != RoleNone || highEnd != RoleNone || !hasOwnLabel
	}
	// "Price [ ] to [ ]": the second label says only which end it is.
	joint := lang.TermsOf(high.Label)
	return joint == " a " || len(joint.Words()) == 1 && lang.High.In(joint)
}
