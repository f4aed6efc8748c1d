package data

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A list of records may be written in four ways: as an array of objects, as an array of arrays of cells, as an
// object with one array for each field, or as an object of records by their keys. This file reads each into rows.

// arrayRows reads an array of objects, or of arrays of cells. Coordinates and a chart's points are arrays
// of arrays too, so those need named columns beside them, or a place where records are likely.
func arrayRows(elements []any, parent map[string]any, isLikely bool) (rows []Row) {
	width := 0
	for _, element := range elements {
		switch v := element.(type) {
		case map[string]any:
			rows = append(rows, Row{Values: v})
		case []any:
			width = max(width, len(v))
		}
	}
	if len(rows) > 0 || width < 2 {
		return rows
	}
	heads := columnHeads(parent, width)
	if heads == nil && !isLikely {
		return nil
	}
	columns := columnNames(heads, width)
	for _, element := range elements {
		if cells, _ := element.([]any); len(cells) > 0 {
			rows = append(rows, tableRow(columns, cells))
		}
	}
	return rows
}

func tableRow[T any](columns []string, cells []T) Row {
	row := Row{Values: make(map[string]any, len(cells)), Columns: columns}
	for i, cell := range cells {
		row.Values[columns[i]] = cell
	}
	return row
}

// columnNames gives each column a name of its own: its head, or else its place.
func columnNames(heads []string, width int) []string {
	columns, taken := make([]string, width), map[string]bool{}
	for i := range columns {
		if i < len(heads) {
			columns[i] = heads[i]
		}
		for n := i + 1; columns[i] == "" || taken[columns[i]]; n += width {
			columns[i] = "column " + strconv.Itoa(n)
		}
		taken[columns[i]] = true
	}
	return columns
}

// columnHeads are the names that stand beside a table's rows, or nil.
func columnHeads(parent map[string]any, width int) (heads []string) {
	for _, name := range sortedKeys(parent) {
		columns, _ := parent[name].([]any)
		if len(columns) != width || !lang.JSONColumns.Has(PlainKey(name)) {
			continue
		}
		for _, column := range columns {
			head, _ := column.(string)
			described, _ := column.(map[string]any)
			for _, key := range lang.JSONTitle.Entries() {
				text, _ := described[key].(string)
				head = cmp.Or(head, text)
			}
			heads = append(heads, head)
		}
		break
	}
	return heads
}

// objectRows reads an object that is itself a list, or returns nil.
func objectRows(members map[string]any, isLikely bool) []Row {
	if rows := columnRows(members); rows != nil {
		return rows
	}
	return keyedRows(members, isLikely)
}

// columnRows reads an object with one array for each field. Two menus may have one length by chance, so it takes three.
func columnRows(members map[string]any) (rows []Row) {
	const fewest = 3
	if len(members) < fewest {
		return nil
	}
	length := -1
	for _, value := range members {
		cells, ok := value.([]any)
		isUneven := length >= 0 && len(cells) != length
		if !ok || isUneven || slices.ContainsFunc(cells, isContainer) {
			return nil
		}
		length = len(cells)
	}
	for range length {
		rows = append(rows, Row{Values: make(map[string]any, len(members))})
	}
	for name, value := range members {
		cells, _ := value.([]any)
		for i, cell := range cells {
			rows[i].Values[name] = cell
		}
	}
	return rows
}

// keyedRows reads an object of records by their keys. An envelope's members are objects too, but their
// keys are words, and they are not alike.
func keyedRows(members map[string]any, isLikely bool) (rows []Row) {
	areNumbered, areAlike := true, isLikely && len(members) > 1
	for name, value := range members {
		values, _ := value.(map[string]any)
		if len(values) == 0 || holdsList(values) {
			return nil
		}
		rows = append(rows, Row{Values: values, Key: name})
		areNumbered = areNumbered && strings.ContainsAny(name, "0123456789")
		areAlike = areAlike && len(values) > 1 && sameKeys(values, rows[0].Values)
	}
	if !areNumbered && !areAlike {
		return nil
	}
	if len(rows) == 1 && !isLikely {
		return nil // One key with a digit, such as "v2", makes no list.
	}
	// Shorter keys go first, which puts numbers in their order.
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(len(a.Key)-len(b.Key), strings.Compare(a.Key, b.Key)) })
	// Keys that count from 0 are only places in the list, and do not identify the records.
	if _, arePlaces := members["0"]; arePlaces {
		for i := range rows {
			rows[i].Key = ""
		}
	}
	return rows
}

// holdsList reports whether an object has a member under a usual key for records, as an envelope does.
func holdsList(members map[string]any) bool {
	for name, value := range members {
		if isContainer(value) && lang.JSONList.Has(PlainKey(name)) {
			return true
		}
	}
	return false
}

func sameKeys(a, b map[string]any) bool {
	for name := range a {
		if _, ok := b[name]; !ok {
			return false
		}
	}
	return len(a) == len(b)
}
