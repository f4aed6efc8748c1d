// Package fieldpart names the values of formmodel.Field.Part, which says what a field holds of a value
// that takes several fields. The constants have no type, so that formmodel can use them too.
package fieldpart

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
