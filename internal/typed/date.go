package typed

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A date's style is the order of its parts. Any separator will do, and a month may be a name.
const (
	dayFirst   style = "dd/mm/yyyy"
	monthFirst style = "mm/dd/yyyy"
	yearFirst  style = "yyyy-mm-dd"
)

var dateStyles = []style{dayFirst, monthFirst, yearFirst}

var (
	layoutPart = regexp.MustCompile(`y+|m+|d+|[^ ,./-]`)
	goParts    = map[string]string{"yyyy": "2006", "yy": "06", "mmmm": "January", "mmm": "Jan", "mm": "01", "m": "1", "dd": "02", "d": "2"}
)

// GoLayout turns a layout such as "dd/mm/yyyy" into one for package time.
func GoLayout(layout string) (string, error) {
	if _, err := dateStyleOf(layout); err != nil {
		return "", err
	}
	return layoutPart.ReplaceAllStringFunc(strings.ToLower(layout), func(part string) string { return goParts[part] }), nil
}

func dateStyleOf(layout string) (style, error) {
	var order []byte
	for _, part := range layoutPart.FindAllString(strings.ToLower(layout), -1) {
		if goParts[part] == "" {
			part = "?"
		}
		order = append(order, part[0])
	}
	if s, ok := map[string]style{"dmy": dayFirst, "mdy": monthFirst, "ymd": yearFirst}[string(order)]; ok {
		return s, nil
	}
	return "", fmt.Errorf("the layout %q is not one such as dd/mm/yyyy, m/d/yy, yyyy-mm-dd or d mmm yyyy", layout)
}

// dateToken matches a number or a word. Thai shortens words with dots inside them, as in "มี.ค.".
var dateToken = regexp.MustCompile(`\d+|\p{Thai}+(?:\.\p{Thai}+)*|[\pL\pM]+`)

func (r *Reader) readDate(text string, s style) (string, bool) {
	text, clock, ok := cutClock(text)
	if !ok {
		return "", false
	}
	parts, ok := r.splitDate(text)
	if !ok {
		return "", false
	}
	yearText, month, day, ok := r.arrange(text, parts.numbers, parts.month, s)
	if !ok {
		return "", false
	}
	year, ok := r.gregorianYear(yearText, parts.month != 0)
	t, err := time.Parse("2006-1-2", fmt.Sprintf("%d-%s-%s", year, month, day))
	if !ok || err != nil {
		return "", false
	}
	// Short weekdays are also other words: "to" is Thursday in Finnish, but "to 5 May 2024" is no date.
	for _, word := range parts.weekdays {
		if !slices.Contains(calendarNames().weekdays[word], t.Weekday()) {
			return "", false
		}
	}
	return t.Format(time.DateOnly) + clock, true
}

// dateParts are what a date's text holds.
type dateParts struct {
	numbers  []string
	month    time.Month // if it is a name
	weekdays []string   // the other words, which have to name the date's weekday
}

// splitDate keeps every word that may matter, since "before 3 May 2024" is not that day.
func (r *Reader) splitDate(text string) (parts dateParts, ok bool) {
	const maxLength = 160 // bytes, of which a Thai letter takes three
	if len(text) > maxLength || strings.ContainsAny(text, "<>~?") {
		return parts, false
	}
	monthName := ""
	for _, token := range dateTokens(text) {
		if isNumber(token) {
			parts.numbers = append(parts.numbers, token)
			continue
		}
		names := calendarNames()
		switch month := names.month(token, r.language); {
		case month != 0:
			if monthName != "" { // "mar" may also be a Tuesday
				parts.weekdays = append(parts.weekdays, monthName)
			}
			parts.month, monthName = month, token
		case !names.fillers[token]:
			parts.weekdays = append(parts.weekdays, token)
		}
	}
	return parts, true
}

// splitDigits splits a date of eight digits. If its fifth and sixth can be a month, the year is in front,
// whatever the style: at the end it would be before 1300.
func splitDigits(digits string) []string {
	if digits[4:6] <= "12" {
		return []string{digits[:4], digits[4:6], digits[6:]}
	}
	return []string{digits[:2], digits[2:4], digits[4:]}
}

// arrange tells which number is which. A named month, or a year of four digits in front, needs no style.
func (r *Reader) arrange(text string, n []string, named time.Month, s style) (year, month, day string, ok bool) {
	if len(n) == 1 && len(n[0]) == 8 && named == 0 {
		n = splitDigits(n[0])
	}
	if named != 0 && len(n) == 2 {
		if len(n[0]) == 4 || len(n[1]) != 4 && r.spelledYearFirst {
			return n[0], strconv.Itoa(int(named)), n[1], true
		}
		return n[1], strconv.Itoa(int(named)), n[0], true
	}
	switch {
	case named != 0 || len(n) != 3:
		return "", "", "", false
	case len(n[0]) == 4:
		return n[0], n[1], n[2], true
	case s == dayFirst:
		return n[2], n[1], n[0], true
	case s == monthFirst: // which nobody writes with dots, unless they say so
		return n[2], n[0], n[1], r.stated || !strings.Contains(text, ".")
	}
	return n[0], n[1], n[2], r.stated || strings.Contains(text, "-")
}
