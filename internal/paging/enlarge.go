package paging

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A search form may have its own field for the size of a page: a list, a box, or a pair of lists for the
// rows and columns of a grid. This file finds the values that ask for the most records.

// maxSize is the most records that are asked for in one page. More would be a burden on the site.
const maxSize = 1000

// LargestChoice sets a form's controls for the size of a page at their largest.
func LargestChoice(form *formmodel.Form) formmodel.Query {
	choice := formmodel.Query{}
	for _, field := range form.Fields {
		if field.Role != formmodel.RolePageSize || field.Type == "hidden" {
			continue
		}
		if value, size := largest(field, maxSize); size > 0 {
			choice[field.Name] = []string{value}
		}
	}
	rows, columns := gridFields(form)
	if rows != nil {
		choice[rows.Name], choice[columns.Name] = largestGrid(rows, columns)
	}
	return choice
}

// largest is the value of a field that asks for the most records, up to a limit, and their number.
func largest(field *formmodel.Field, limit int) (value string, size int) {
	if len(field.Options) == 0 {
		return largestTyped(field, limit)
	}
	for _, option := range field.Options {
		if n := optionSize(option); n > size && n <= limit {
			value, size = option.Value, n
		}
	}
	return value, size
}

// largestTyped is largest for a text box. It keeps to the box's max attribute, or to a bound in its label,
// as in "Rows (up to 200)". A box with neither must already hold a number, or it may be for something else.
func largestTyped(field *formmodel.Field, limit int) (value string, size int) {
	preset, bound := presetSize(field), leadingNumber(field.Max)
	for _, word := range lang.Read(field.Label).Words {
		if n := leadingNumber(word); field.Max == "" && n >= preset {
			bound = max(bound, n)
		}
	}
	if bound == 0 && preset > 0 {
		bound = limit
	}
	if size = min(bound, limit); size <= preset {
		return "", 0
	}
	return strconv.Itoa(size), size
}

func optionSize(option formmodel.Option) int {
	return cmp.Or(leadingNumber(option.Label), leadingNumber(option.Value))
}

// presetSize is the number that a field has until it is changed, or 0.
func presetSize(field *formmodel.Field) int {
	if len(field.Default) != 1 {
		return 0
	}
	for _, option := range field.Options {
		if option.Value == field.Default[0] {
			return optionSize(option)
		}
	}
	return leadingNumber(field.Default[0])
}

// gridFields are the two lists that set a page's size as rows by columns, or nil.
func gridFields(form *formmodel.Form) (rows, columns *formmodel.Field) {
	for _, field := range form.Fields {
		switch {
		case len(field.Options) < 2 || presetSize(field) == 0 || presetSize(field) > maxSize:
			// It offers no choice of a size.
		case mentions(field.Name, lang.Rows):
			rows = field
		case mentions(field.Name, lang.Columns):
			columns = field
		}
	}
	if rows == nil || columns == nil || presetSize(rows)*presetSize(columns) > maxSize {
		return nil, nil
	}
	return rows, columns
}

func largestGrid(rows, columns *formmodel.Field) (rowsValue, columnsValue []string) {
	down, size := largest(rows, maxSize/presetSize(columns))
	across, _ := largest(columns, maxSize/size)
	return []string{down}, []string{across}
}

// leadingNumber reads "100", "1,000 items" and "100件".
func leadingNumber(text string) int {
	text = strings.TrimSpace(text)
	n, _ := wholeNumber(text[:len(text)-len(strings.TrimLeft(text, "0123456789,."))])
	return n
}

// SizeParameter compares the address of a first page, which showed so many records, with that of a larger
// page. It returns the parameter that asks for the larger size, or nothing unless just one could be it.
func SizeParameter(first, larger string, shown int) (name, value string) {
	was, now := weburl.Parameters(first), weburl.Parameters(larger)
	for candidate := range now {
		if n, _ := strconv.Atoi(now.Get(candidate)); n > shown && now.Get(candidate) != was.Get(candidate) {
			if name != "" {
				return "", ""
			}
			name = candidate
		}
	}
	return name, now.Get(name)
}
