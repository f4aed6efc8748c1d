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

func readSheet(text string) (*Table, error) {
	rows, err := sheet.Open(sheet.TextOf(text), definesAttributes)
	if err != nil {
		return nil, err
	}
	header := rows.Header
	t := &Table{}
	reader := t.rowReader
	if definesAttributes(header) {
		reader = t.definitionReader
	}
	add, err := reader(header)
	if err != nil {
		return nil, sheet.AtLine(header.Number, err)
	}
	for line, err := range rows.Rows() {
		if err != nil {
			return nil, err
		}
		if err := add(line); err != nil {
			return nil, sheet.AtLine(line.Number, err)
		}
	}
	if len(t.given.list) == 0 {
		return nil, sheet.AtLine(header.Number, errors.New("the table has a header but no attributes"))
	}
	t.weigh()
	return t, nil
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
