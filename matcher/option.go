package matcher

import (
	"cmp"
	"math"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// speller turns a table's value into what one field sends for it.
type speller struct {
	field *formmodel.Field
	end   formmodel.Role
	// Options' values, by ever looser keys.
	byLabel, byValue, byLetters, byFirstWord index
	spans                                    []optionSpan
}

type optionSpan struct {
	span
	value string
}

// index finds an option's value by a key. A key that leads to two values holds nil.
type index map[string]*string

func (x index) add(key, value string) {
	if old, ok := x[key]; !ok && key != "" {
		x[key] = &value
	} else if old != nil && *old != value {
		x[key] = nil
	}
}

func newSpeller(field *formmodel.Field) *speller {
	s := &speller{field: field, end: endOf(field), byLabel: index{}, byValue: index{}, byLetters: index{}, byFirstWord: index{}}
	for _, option := range field.Options {
		if option.Any {
			continue
		}
		text := optionText(option)
		for _, key := range []string{identity(option.Label), identity(text)} {
			if s.byLabel[key] == nil { // of options that read the same, a person takes the first
				s.byLabel.add(key, option.Value)
			}
		}
		s.byValue.add(identity(option.Value), option.Value)
		s.byLetters.add(letters(text), option.Value)
		if first, _, ok := strings.Cut(strings.ReplaceAll(text, "-", " "), " "); ok && hasLetter(first) {
			s.byFirstWord.add(letters(first), option.Value)
		}
		if span, ok := parseSpan(text); ok {
			s.spans = append(s.spans, optionSpan{span, option.Value})
		}
	}
	return s
}

// spell returns what to send for text, or false if the field has no way to ask for it.
func (s *speller) spell(text string) (string, bool) {
	if !hasOptions(s.field) {
		return s.typed(text)
	}
	key, loose := identity(text), letters(text)
	value := cmp.Or(s.byLabel[key], s.byLetters[loose])
	want, isSpan := parseSpan(text)
	if value == nil && (!isSpan || s.spans == nil) { // where options read as numbers, their values are mere codes
		value = s.byValue[key]
	}
	if value = cmp.Or(value, s.byFirstWord[loose]); value != nil {
		return *value, true
	}
	if !isSpan {
		return "", false
	}
	return s.covering(want)
}

func hasOptions(field *formmodel.Field) bool { return field.Type == "select" || len(field.Options) > 0 }

// typed keeps text as it is, unless the box wants a bare number or one end of a range.
func (s *speller) typed(text string) (string, bool) {
	numeric := s.field.Type == "number" || s.field.Type == "range"
	if !numeric && s.end == "" || bareNumber.MatchString(text) {
		return text, true
	}
	want, ok := parseSpan(text)
	switch {
	case !ok:
		return text, !numeric
	case s.end == formmodel.RoleRangeLow:
		return formatNumber(want.low)
	case s.end == formmodel.RoleRangeHigh, want.low == want.high:
		return formatNumber(want.high)
	}
	return "", false
}

// covering returns the tightest option that leaves out nothing of want. At one end of a range, a
// lone number is a bound.
func (s *speller) covering(want span) (string, bool) {
	var best *optionSpan
	for _, option := range s.spans {
		switch {
		case s.end == formmodel.RoleRangeLow && option.low == option.high:
			option.high = math.Inf(1)
		case s.end == formmodel.RoleRangeHigh && option.low == option.high:
			option.low = math.Inf(-1)
		}
		if option.holds(want) && (best == nil || best.holds(option.span) && best.span != option.span) {
			best = &option
		}
	}
	if best == nil {
		return "", false
	}
	return best.value, true
}

// optionText is what an option reads as, without a count such as that of "Ford (120)".
func optionText(option formmodel.Option) string {
	return words.WithoutCount(tidy(cmp.Or(option.Label, option.Value)))
}

// letters drops case, accents, spaces and punctuation, but for what tells C from C++ or 1.5 from 15.
func letters(text string) string {
	if !hasLetter(text) {
		return ""
	}
	var out strings.Builder
	afterDigit := false
	for _, r := range words.Fold(text) {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) || r == '+' || r == '#' || afterDigit && r == '.' {
			out.WriteRune(r)
		}
		afterDigit = unicode.IsDigit(r)
	}
	return out.String()
}
