// Package fieldpart names the values of formmodel.Field.Part, which says what a field holds of a value
// that takes several fields. The constants have no type, so that formmodel can use them too.
package fieldpart

import "github.com/hiddenweb-go/hiddenweb/internal/lang"

// None is the part of a field that holds its value alone.
const None = ""

// The parts of a date.
const (
	Day   = "day"
	Month = "month"
	Year  = "year"
)

// The parts of a condition, such as "title contains fish".
const (
	Column   = "column"
	Operator = "operator"
	Value    = "value"
)

// OfDate is the part of a date that a label or a name speaks of. It is None for one that speaks of
// several, as "Day, month and year" does.
func OfDate(said lang.Terms) string {
	switch day, month, year := lang.Day.In(said), lang.Month.In(said), lang.Year.In(said); {
	case day && !month && !year:
		return Day
	case month && !day && !year:
		return Month
	case year && !day && !month:
		return Year
	}
	return None
}
