package planner

import (
	"regexp"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

var (
	// datePattern finds "MM/DD/YYYY", "TT.MM.JJJJ" and "jj/mm/aaaa".
	datePattern = regexp.MustCompile(`(?i)(\pL{2,4})([-./])(\pL{2})[-./](\pL{2,4})`)
	dateParts   = map[string]string{
		"dd": "02", "tt": "02", "jj": "02", "gg": "02", "дд": "02", "mm": "01", "мм": "01",
		"yyyy": "2006", "jjjj": "2006", "aaaa": "2006", "rrrr": "2006", "åååå": "2006", "гггг": "2006",
	}

	dateShape = regexp.MustCompile(`\b\d{4}[-./]\d\d[-./]\d\d|\b\d\d[-./]\d\d[-./]\d{4}`)
	// exampleLayouts are tried on an example date, which must fit only one of them.
	exampleLayouts = []string{"02.01.2006", "02/01/2006", "01/02/2006", "02-01-2006", "01-02-2006", "2006/01/02", "2006.01.02"}
)

// shownLayout is the way to write a date that a box shows by a pattern or an example, or empty.
func shownLayout(f *formmodel.Field) string {
	if f.Type != "text" {
		return ""
	}
	hints := f.Placeholder + " " + f.Label + " " + strings.Join(f.Default, " ")
	for _, m := range datePattern.FindAllStringSubmatch(strings.ToLower(hints), -1) {
		layout := strings.Join([]string{dateParts[m[1]], dateParts[m[3]], dateParts[m[4]]}, m[2])
		if len(layout) == len(time.DateOnly) {
			return layout
		}
	}
	var fits []string
	for _, layout := range exampleLayouts {
		if _, err := time.Parse(layout, dateShape.FindString(hints)); err == nil {
			fits = append(fits, layout)
		}
	}
	if len(fits) != 1 {
		return ""
	}
	return fits[0]
}

// dayReader counts days from 1970 to a text's first date, written in the layout or as ISO 8601 has it.
func dayReader(layout string) func(string) (float64, bool) {
	return func(text string) (float64, bool) {
		date := dateShape.FindString(text)
		t, err := time.Parse(layout, date)
		if err != nil {
			t, err = time.Parse(time.DateOnly, date)
		}
		return float64(t.Unix() / secondsADay), err == nil && date != ""
	}
}
