package typed

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/goodsign/monday"
	"golang.org/x/text/language"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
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

var yearFirstLanguages = words.Set(`zh ja ko hu lt sv mn`)

// dateStyleIn is empty where the locale does not tell, as plain "en" does not.
func dateStyleIn(locale language.Tag) style {
	base, _, region := locale.Raw()
	switch place := region.String(); {
	case place == "US", place == "PH":
		return monthFirst
	case yearFirstLanguages[base.String()]:
		return yearFirst
	case place == "CA", place == "ZA", place == "ZZ" && base.String() == "en":
		return ""
	}
	return dayFirst
}

var (
	clockTime = regexp.MustCompile(`(?i)[T\s,]+(\d\d?):(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\.?|uhr|h)?\s*(Z|UTC|GMT)?$`) // " 2:05 pm"
	dateToken = regexp.MustCompile(`\d+|[\pL\pM]+`)
	// dateFillers are the words of a date that say nothing, as in "1st of May" and "3 de mayo de 2024".
	dateFillers = words.Set(`st nd rd th of the at de del er le am den um º r г года р 年 月 日`)
)

func (r *Reader) readDate(text string, s style) (string, bool) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.Format(time.RFC3339), true
	}
	clock := ""
	if at := clockTime.FindStringSubmatch(text); at != nil {
		var ok bool
		if clock, ok = readClock(at); !ok {
			return "", false
		}
		text = strings.TrimSuffix(text, at[0])
	}
	numbers, month, ok := r.dateParts(text)
	if !ok {
		return "", false
	}
	year, monthText, day, ok := r.arrange(text, numbers, month, s)
	if !ok {
		return "", false
	}
	layout := map[int]string{2: "06-1-2", 4: "2006-1-2"}[len(year)]
	t, err := time.Parse(layout, year+"-"+monthText+"-"+day)
	return t.Format(time.DateOnly) + clock, err == nil
}

// readClock writes what clockTime matched as "T14:05:00".
func readClock(at []string) (string, bool) {
	hour, _ := strconv.Atoi(at[1]) // they are digits
	second, _ := strconv.Atoi(at[3])
	if half := strings.ToLower(at[4]); half != "" {
		if hour > 12 {
			return "", false
		}
		hour = hour%12 + map[string]int{"p": 12}[half]
	}
	clock := fmt.Sprintf("T%02d:%s:%02d", hour, at[2], second)
	_, err := time.Parse("T"+time.TimeOnly, clock)
	if at[5] != "" {
		clock += "Z"
	}
	return clock, err == nil
}

// dateParts returns a date's numbers, and its month if that is a name. It fails on a word that is no
// part of a date, since "before 3 May 2024" is not that day.
func (r *Reader) dateParts(text string) (numbers []string, month time.Month, ok bool) {
	const maxLength = 80
	if len(text) > maxLength || strings.ContainsAny(text, "<>~?") {
		return nil, 0, false
	}
	for _, token := range dateToken.FindAllString(strings.ToLower(text), -1) {
		if token[0] <= '9' {
			numbers = append(numbers, token)
			continue
		}
		names := calendarNames()
		if named := names.month(token, r.language); named != 0 {
			month = named // the last, since "mar" may also be a Tuesday
		} else if !dateFillers[token] && !names.weekdays[words.Fold(token)] {
			return nil, 0, false
		}
	}
	return numbers, month, true
}

// arrange tells which number is which. A named month, or a year of four digits in front, needs no style.
func (r *Reader) arrange(text string, n []string, named time.Month, s style) (year, month, day string, ok bool) {
	if len(n) == 1 && len(n[0]) == 8 && named == 0 {
		if digits := n[0]; s == yearFirst {
			n = []string{digits[:4], digits[4:6], digits[6:]}
		} else {
			n = []string{digits[:2], digits[2:4], digits[4:]}
		}
	}
	if named != 0 && len(n) == 2 {
		if len(n[0]) == 4 || len(n[1]) != 4 && r.stated && s == yearFirst {
			slices.Reverse(n)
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

// names are the months and weekdays of every language that is known, without accents.
type names struct {
	months   map[string]map[string]time.Month // by name and language
	weekdays map[string]bool
}

// month is 0 if the name is none, or if languages differ on it and none is given.
func (n names) month(name, language string) (found time.Month) {
	byLanguage := n.months[words.Fold(name)]
	if month, ok := byLanguage[language]; ok {
		return month
	}
	for _, month := range byLanguage {
		if found != 0 && month != found {
			return 0
		}
		found = month
	}
	return found
}

var calendarNames = sync.OnceValue(func() names {
	n := names{months: map[string]map[string]time.Month{"sept": {"en": time.September}}, weekdays: map[string]bool{}}
	for _, locale := range monday.ListLocales() {
		for month := time.January; month <= time.December; month++ {
			day := time.Date(2024, month, int(month), 0, 0, 0, 0, time.UTC)
			for _, layout := range []string{"January", "Jan", "2 January 2006"} { // the last declines the name
				tokens := slices.DeleteFunc(dateToken.FindAllString(words.Fold(monday.Format(day, layout, locale)), -1), func(t string) bool { return t[0] <= '9' })
				if len(tokens) != 1 || dateFillers[tokens[0]] {
					continue
				}
				if n.months[tokens[0]] == nil {
					n.months[tokens[0]] = map[string]time.Month{}
				}
				n.months[tokens[0]][string(locale[:2])] = month
			}
		}
		for _, name := range slices.Concat(monday.GetLongDays(locale), monday.GetShortDays(locale)) {
			for _, token := range dateToken.FindAllString(words.Fold(name), -1) {
				n.weekdays[token] = true
			}
		}
	}
	return n
})
