package matcher

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

// The columns of a sheet that defines attributes.
const (
	attributeColumn  = "attribute"
	aliasesColumn    = "aliases"
	weightColumn     = "weight"
	valuesColumn     = "values"
	confidenceColumn = "confidence"
)

var columnNames = map[string]string{
	"attribute": attributeColumn, "attributes": attributeColumn, "label": attributeColumn, "labels": attributeColumn,
	"aliases": aliasesColumn, "alias": aliasesColumn,
	"weight": weightColumn, "weights": weightColumn,
	"values": valuesColumn, "value": valuesColumn,
	"confidence": confidenceColumn,
}

const maxColumns = 256

func readSheet(text string) (*Table, error) {
	lines, err := sheet.Split(text, definesAttributes)
	if err != nil {
		return nil, err
	}
	header := lines[0]
	t := &Table{}
	var add func(sheet.Line) error
	switch {
	case len(header.Cells) > maxColumns:
		err = fmt.Errorf("a table may have at most %d columns", maxColumns)
	case definesAttributes(header):
		add, err = t.definitionReader(header)
	default:
		add, err = t.rowReader(header)
	}
	if err != nil {
		return nil, sheet.AtLine(header.Number, err)
	}
	if err := refuseTotal(lines[1:]); err != nil {
		return nil, err
	}
	units := unitsLine(lines)
	for _, line := range lines[1:] {
		if slices.EqualFunc(line.Cells, header.Cells, strings.EqualFold) || slices.Equal(line.Cells, units) {
			continue // sheets that were joined repeat both
		}
		if err = fits(line, header); err == nil {
			err = add(line)
		}
		if err != nil {
			return nil, sheet.AtLine(line.Number, err)
		}
	}
	if len(t.given.list) == 0 {
		return nil, sheet.AtLine(header.Number, errors.New("the table has a header but no attributes"))
	}
	t.weigh()
	return t, nil
}

// footLines is how far from a sheet's end its total may stand, with notes under it.
const footLines = 3

var totalLabel = regexp.MustCompile(`(?i)^((grand|sub)[ -]?)?(totals?|totale|totaal|totaux|sum|summe|gesamt|suma|somme|average|count)\s*:?$`)

// refuseTotal refuses a line at the foot that sums up those above: a word such as "Total", and then
// only numbers. It is not dropped, since that word may also be a name.
func refuseTotal(body []sheet.Line) error {
	for i, line := range body {
		if i == 0 || i < len(body)-footLines {
			continue
		}
		worded := slices.DeleteFunc(slices.Clone(line.Cells), func(cell string) bool { return !hasLetter(cell) || cell[0] == '=' })
		if len(worded) == 1 && totalLabel.MatchString(worded[0]) {
			return sheet.AtLine(line.Number, fmt.Errorf("%q looks like a row of totals: delete it, or move it to the top if it is data", worded[0]))
		}
	}
	return nil
}

// fits refuses a line that has a cell under no heading.
func fits(l, header sheet.Line) error {
	for i, cell := range l.Cells {
		if cell != "" && header.Cell(i) == "" {
			return fmt.Errorf("%q is in column %d, which has no heading in line %d: add one, or put quotes around a cell that holds the separator",
				cell, i+1, header.Number)
		}
	}
	return nil
}

func hasColumn(l sheet.Line, column string) bool {
	return slices.ContainsFunc(l.Cells, func(cell string) bool { return columnNames[identity(cell)] == column })
}

func definesAttributes(l sheet.Line) bool {
	return hasColumn(l, attributeColumn) && hasColumn(l, valuesColumn)
}

// rowReader defines the attributes that header names, and returns a function that adds a row.
func (t *Table) rowReader(header sheet.Line) (func(sheet.Line) error, error) {
	isAttribute := func(cell string) bool { return identity(cell) == attributeColumn }
	if slices.ContainsFunc(header.Cells, isAttribute) || hasColumn(header, attributeColumn) && hasColumn(header, aliasesColumn) {
		return nil, errors.New(`a sheet of attributes needs a "values" column, though it may be blank`)
	}
	if hasColumn(header, aliasesColumn) && hasColumn(header, valuesColumn) {
		return nil, errors.New(`a sheet of attributes needs an "attribute" column`)
	}
	for _, name := range header.Cells {
		switch key := identity(name); {
		case key == "":
		case !hasLetter(name):
			return nil, fmt.Errorf("%q is not a label: the first row must name the columns", name)
		case t.given.byKey[key] != nil:
			return nil, fmt.Errorf("two columns are headed %q", name)
		default:
			t.given.ensure(key, name)
		}
	}
	return func(line sheet.Line) error {
		values := map[string]string{}
		for i, cell := range line.Cells {
			if cell != "" {
				values[header.Cells[i]] = cell
			}
		}
		return t.addRow(values)
	}, nil
}

// definitionReader returns a function that adds the attribute which a line defines.
func (t *Table) definitionReader(header sheet.Line) (func(sheet.Line) error, error) {
	places, err := placeColumns(header)
	if err != nil {
		return nil, err
	}
	return func(line sheet.Line) error {
		cell := func(column string) string {
			if i, ok := places[column]; ok {
				return line.Cell(i)
			}
			return ""
		}
		weight, err := parseAmount(weightColumn, cell(weightColumn))
		if err != nil {
			return err
		}
		confidence, err := parseAmount(confidenceColumn, cell(confidenceColumn))
		if err != nil {
			return err
		}
		def := savedAttribute{Name: cell(attributeColumn), Aliases: splitList(cell(aliasesColumn)), Weight: weight}
		for _, text := range splitList(cell(valuesColumn)) {
			def.Values = append(def.Values, savedValue{Text: text, Confidence: confidence})
		}
		return t.define(def)
	}, nil
}

// placeColumns finds the columns that we know. Others, such as notes, are the caller's own.
func placeColumns(header sheet.Line) (map[string]int, error) {
	places := map[string]int{}
	for i, cell := range header.Cells {
		column, known := columnNames[identity(cell)]
		if earlier, repeated := places[column]; repeated {
			return nil, fmt.Errorf("%q and %q are the same column: keep one", header.Cells[earlier], cell)
		}
		if known {
			places[column] = i
			continue
		}
		for _, column := range []string{aliasesColumn, weightColumn, confidenceColumn} {
			if isSlip(identity(cell), column) {
				return nil, fmt.Errorf("unknown column %q: did you mean %q?", cell, column)
			}
		}
	}
	return places, nil
}

func splitList(cell string) []string {
	return strings.FieldsFunc(cell, func(r rune) bool { return r == '|' || r == '\n' })
}

var amount = regexp.MustCompile(`^([-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?)[\s\p{Zs}]*(%?)$`)

// parseAmount reads 0.6, 0,6 or 60%. A blank cell gives nil.
func parseAmount(column, cell string) (*float64, error) {
	if cell == "" {
		return nil, nil
	}
	if parts := amount.FindStringSubmatch(cell); parts != nil {
		if n, err := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64); err == nil {
			if parts[2] != "" {
				n /= 100
			}
			return &n, nil
		}
	}
	return nil, fmt.Errorf("%s %q is not a number: write one such as 0.6, or leave it blank", column, cell)
}
