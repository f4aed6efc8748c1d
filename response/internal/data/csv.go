package data

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

// This file reads an answer in CSV, as a site's export of its matches usually is.

var (
	// namesCSV matches "text/csv", "export.tsv" and "format=csv".
	namesCSV = regexp.MustCompile(`(?i)[./=-][ct]sv\b|(?:comma|tab)-separated`)
	// lineEnds makes every line end alike, and drops the mark with which DOS programs end a file.
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\x1a", "")
)

// IsCSV reports whether an answer is a table in plain text. Any text has commas, so its type, its file name
// or its address must say so.
func IsCSV(address string, header http.Header, body []byte) bool {
	if body = bytes.TrimLeft(body, "\ufeff \t\r\n"); len(body) == 0 || body[0] == '<' {
		return false
	}
	contentType := dom.ContentType(header)
	if strings.Contains(contentType, "html") {
		address = "" // An export that fails is often answered by a page, at the same address.
	}
	return namesCSV.MatchString(contentType + " " + header.Get("Content-Disposition") + " " + address)
}

// ParseCSV reads a table as an array of objects. Text that is no table, such as a message, comes back as a string.
func ParseCSV(text string) (root any, columns []string, err error) {
	text = lineEnds.Replace(text)
	// The values are counted before they are made, so that a huge answer is refused quickly.
	parts := perContainer * strings.Count(text, "\n")
	if parts+max(strings.Count(text, ","), strings.Count(text, ";"), strings.Count(text, "\t")) > dom.MaxParts {
		return nil, nil, errTooManyValues
	}
	lines, err := sheet.Split(text, func(sheet.Line) bool { return false })
	if err != nil {
		return nil, nil, err
	}
	header, body := lines[0], lines[1:]
	if len(body) == 0 && header.Width == 1 {
		return text, nil, nil
	}
	width := 0
	for _, line := range lines {
		width = max(width, len(line.Cells))
	}
	columns = columnNames(header.Cells, width)
	rows, inFooter := []any{}, false
	for i, line := range body {
		// A note under the table stands apart, and fills one cell.
		isNote := line.Filled() == 1 && header.Filled() > 1
		inFooter = (inFooter || line.AfterGap) && isNote
		// Some exports repeat the header, once for each page.
		if inFooter || slices.Equal(line.Cells, header.Cells) {
			continue
		}
		// A download that was cut short must not pass for a whole one. lines[i] is the line before this.
		endsMidLine := i == len(body)-1 && !strings.HasSuffix(text, "\n")
		if endsMidLine && line.Width < min(header.Width, lines[i].Width) {
			return nil, nil, sheet.AtLine(line.Number, fmt.Errorf("%w: %d of %d", errFewCells, line.Width, header.Width))
		}
		rows = append(rows, tableRow(columns, line.Cells).Values)
	}
	return rows, columns, nil
}

var errFewCells = errors.New("the last line has too few cells")
