package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// unit matches "(anything)", "[anything]", "%", "km", "€/m²" and "l/100 km".
	unit = regexp.MustCompile(`(?i)^(\(.+\)|\[.+\]|(in |en )?(\p{Sc}|%|‰|°[cf]?|[kcmµ]?[mgl][23²³]?|[km]?wh?|[kmg](b|hz)|t|ha|s|h|min|v|` +
		`cc|hp|bhp|ps|cv|nm|rpm|mph|mpg|mi|miles|(sq\.? ?)?ft|in|inch(es)?|lbs?|oz|pcs|years?|months?|days?|` +
		`eur|usd|gbp|chf|sek|nok|dkk|pln|czk|huf|cad|aud|jpy|euros?|kr|zł)\.?( ?/.+)?)$`)
	// noUnit matches what such a row has in its other columns: a dash, or the row's own label.
	noUnit = regexp.MustCompile(`(?i)^(\p{Pd}+|n/a|text|units?|unités?|unità|unidad(es?)?|einheit(en)?|eenheid|enhet|jednostka):?$`)
)

const unitSample = 50 // lines that show whether a column holds numbers

// unitsLine returns the cells of the line under a sheet's header if it gives the columns' units, or
// else nil. It has a unit over a column of numbers, and nothing that could be a value of its column.
func unitsLine(lines []Line) []string {
	if len(lines) < 3 || lines[0].Filled() < 2 {
		return nil
	}
	line, body := lines[1], lines[2:min(len(lines), unitSample)]
	found := false
	for i, cell := range line.Cells {
		overNumbers := !isNumeric(cell) && holdsNumbers(body, i)
		switch {
		case unit.MatchString(cell):
			found = found || overNumbers
		case cell != "" && !overNumbers && !noUnit.MatchString(cell):
			return nil
		}
	}
	if !found {
		return nil
	}
	return line.Cells
}

// holdsNumbers reports whether most of a column's filled cells are numbers.
func holdsNumbers(lines []Line, column int) bool {
	filled := slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return l.Cell(column) == "" })
	numbers := 0
	for _, line := range filled {
		if isNumeric(line.Cell(column)) {
			numbers++
		}
	}
	return 2*numbers > len(filled)
}

func isNumeric(cell string) bool {
	return !hasLetter(cell) && strings.ContainsFunc(cell, unicode.IsDigit)
}

func hasLetter(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }
