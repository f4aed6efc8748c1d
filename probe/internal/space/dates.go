package space

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
)

const secondsADay = 24 * 60 * 60

// Layouts are the ways to write a date, the commoner first.
var Layouts = []string{
	time.DateOnly, "02/01/2006", "01/02/2006", "02.01.2006", "02-01-2006", "01-02-2006", "2006/01/02", "2006.01.02", "02-Jan-2006", "02 Jan 2006",
	minguo + "2006/01/02", minguo + "2006.01.02", minguo + "2006-01-02", buddhist + "02/01/2006", buddhist + "2006-01-02",
}

// A layout that begins with one of these marks counts its years in that era.
const (
	minguo   = "M:"
	buddhist = "B:"
)

// eraOf returns a layout without its mark, and what to add to its years for those of the common era.
func eraOf(layout string) (plain string, offset int) {
	for mark, offset := range map[string]int{minguo: 1911, buddhist: -543} {
		if plain, ok := strings.CutPrefix(layout, mark); ok {
			return plain, offset
		}
	}
	return layout, 0
}

// FirstDay is the earliest day that a layout can write. A site may take no year of one digit.
func FirstDay(layout string) int64 {
	_, offset := eraOf(layout)
	return NewYearsDay(max(offset, 0) + 10)
}

// FormatDay writes a date.
func FormatDay(layout string, t time.Time) string {
	plain, offset := eraOf(layout)
	if offset == 0 {
		return t.Format(layout)
	}
	return strings.Replace(t.Format(strings.Replace(plain, "2006", "Y", 1)), "Y", strconv.Itoa(t.Year()-offset), 1)
}

var (
	// DateShape finds a date in any of the layouts.
	DateShape = regexp.MustCompile(`\b\d{4}[-./]\d\d[-./]\d\d|\b1\d\d[-./][01]\d[-./][0-3]\d\b|\b\d\d?[-./]\d\d?[-./]\d{4}|\b\d\d?[- ][A-Z][a-z]{2}[- ]\d{4}`)
	// datePattern finds "MM/DD/YYYY", "TT.MM.JJJJ" and "jj/mm/aaaa".
	datePattern = regexp.MustCompile(`(?i)(\pL{2,4})([-./])(\pL{2})[-./](\pL{2,4})`)
	dateParts   = map[string]string{
		"dd": "02", "tt": "02", "jj": "02", "gg": "02", "дд": "02", "mm": "01", "мм": "01",
		"yyyy": "2006", "jjjj": "2006", "aaaa": "2006", "rrrr": "2006", "åååå": "2006", "гггг": "2006",
	}
	longNumber = regexp.MustCompile(`\d{3,4}`)
	unpadded   = strings.NewReplacer("02", "2", "01", "1")
)

// DayOf is the place of a time's day, in its own zone, in a range of dates.
func DayOf(t time.Time) int64 { return certificate.DayOf(t) }

// Date is the day at a place in a range of dates.
func Date(day int64) time.Time { return time.Unix(day*secondsADay, 0).UTC() }

// NewYearsDay is the place of a year's first day.
func NewYearsDay(year int) int64 {
	return DayOf(time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC))
}

// ParseDay reads a date, with or without leading zeros.
func ParseDay(layout, date string) (day int64, ok bool) {
	const latestYear = 2300 // a later one is of another era
	plain, offset := eraOf(layout)
	if offset != 0 {
		year := longNumber.FindString(date)
		n, _ := strconv.Atoi(year) // 0 if it has none, and then the date is not read
		if n+offset < 1900 || n+offset > latestYear {
			return 0, false
		}
		date = strings.Replace(date, year, strconv.Itoa(n+offset), 1)
	}
	t, err := time.Parse(unpadded.Replace(plain), date)
	return DayOf(t), err == nil && t.Year() <= latestYear
}

// SpeltLayout is the layout that a text gives as a pattern, such as "dd/mm/yyyy", or empty.
func SpeltLayout(text string) string {
	for _, m := range datePattern.FindAllStringSubmatch(strings.ToLower(text), -1) {
		layout := strings.Join([]string{dateParts[m[1]], dateParts[m[3]], dateParts[m[4]]}, m[2])
		if len(layout) == len(time.DateOnly) {
			return layout
		}
	}
	return ""
}

// FittingLayouts are those that can read every date in a text. It is empty if the text has no date.
func FittingLayouts(text string) []string {
	const maxExamples = 100
	examples := DateShape.FindAllString(text, maxExamples)
	return slices.DeleteFunc(slices.Clone(Layouts), func(layout string) bool {
		return len(examples) == 0 || slices.ContainsFunc(examples, func(date string) bool {
			_, ok := ParseDay(layout, date)
			return !ok
		})
	})
}
