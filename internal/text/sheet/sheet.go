// Package sheet splits CSV as people and spreadsheets write it: with any usual separator, and perhaps under a title.
package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Line is a row that is not blank.
type Line struct {
	Number   int
	Cells    []string // trimmed, up to the last that is filled
	Width    int      // with the blank cells at its end
	AfterGap bool     // a blank row is above it
}

// Cell is empty past the line's end.
func (l Line) Cell(i int) string {
	if i < len(l.Cells) {
		return l.Cells[i]
	}
	return ""
}

// Filled counts the cells that are not empty.
func (l Line) Filled() int {
	n := 0
	for _, cell := range l.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

const (
	labelWords  = 3  // a label seldom has more
	sampleLines = 50 // the separator is told from so many
	titleLines  = 10 // and the header is among so many
)

var sepLine = regexp.MustCompile(`(?i)^"?sep=([^"\n])"?[,;\t]*\n`)

// Split returns a sheet's lines from the header on. isHeader knows a header by its words, where the caller can.
func Split(text string, isHeader func(Line) bool) ([]Line, error) {
	var separator rune
	if found := sepLine.FindStringSubmatch(text); found != nil {
		separator, text = []rune(found[1])[0], text[len(found[0])-1:]
		if err := CheckCells(text, found[1]+"\n"); err != nil { // it may be none of the usual ones
			return nil, err
		}
	} else {
		separator = guessSeparator(text, isHeader)
	}
	lines, err := splitLines(text, separator, len(text))
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, errors.New("the table is empty")
	}
	start := findHeader(lines, isHeader)
	if start == 1 && lines[0].Width == 1 && !lines[1].AfterGap && !isHeader(lines[1]) &&
		strings.Count(text, ",") == strings.Count(text, ", ") && separator == ',' {
		return nil, AtLine(lines[1].Number, fmt.Errorf(
			"%q may be a title, or head one column of values with commas: put a blank line under a title, or quotes around such values", lines[0].Cells[0]))
	}
	return lines[start:], nil
}

// guessSeparator picks the separator that shows a known header, or else that gives the most lines
// the width of their header. A tie goes to the one least often found in text.
func guessSeparator(text string, isHeader func(Line) bool) rune {
	best, most := ',', 0
	for _, separator := range "\t;," {
		lines, _ := splitLines(text, separator, sampleLines) // what comes before an error will do
		if len(lines) == 0 {
			continue
		}
		lines = lines[findHeader(lines, isHeader):]
		if isHeader(lines[0]) {
			return separator
		}
		even := 0
		for _, line := range lines {
			if line.Width > 1 && line.Width == lines[0].Width {
				even++
			}
		}
		if even > most {
			best, most = separator, even
		}
	}
	return best
}

// findHeader returns the index of the header, which may stand under a title.
func findHeader(lines []Line, isHeader func(Line) bool) int {
	top := lines[:min(len(lines), titleLines)]
	if i := slices.IndexFunc(top, isHeader); i >= 0 {
		return i
	}
	widest := 0
	for i, line := range top {
		if i > 0 && line.AfterGap && (line.Filled() > widest || line.Filled() == widest && !slices.ContainsFunc(top[:i], Line.couldBeHeader)) {
			return i
		}
		widest = max(widest, line.Filled())
	}
	// Without a gap, a title is known by being alone in its line, over lines that mostly are not.
	wide := func(l Line) bool { return l.Filled() > 1 }
	i := slices.IndexFunc(top, wide)
	if i > 0 && (i <= 3 || lines[0].Width > 1) && !slices.ContainsFunc(top[i:], func(l Line) bool { return l.Width == 1 }) {
		return i
	}
	return 0
}

// couldBeHeader reports whether every cell is short and has words, as labels are and titles seldom.
func (l Line) couldBeHeader() bool {
	return !slices.ContainsFunc(l.Cells, func(cell string) bool {
		return cell != "" && (!strings.ContainsFunc(cell, unicode.IsLetter) || len(strings.Fields(cell)) > labelWords)
	})
}

// splitLines reads up to limit lines. With an error come the lines before it.
func splitLines(text string, separator rune, limit int) ([]Line, error) {
	lines, err := scanLines(text, separator, limit, false)
	if err == nil {
		return lines, nil
	}
	// People type 15" for inches. Let them, unless a quote then swallows lines.
	if lax, laxErr := scanLines(text, separator, limit, true); errors.Is(err, csv.ErrBareQuote) && laxErr == nil {
		return lax, nil
	}
	if e, ok := errors.AsType[*csv.ParseError](err); ok {
		err = AtLine(e.StartLine, errors.New(`a quote is not closed, or has text after it: inside quotes, write a quote as ""`))
	}
	return lines, err
}

func scanLines(text string, separator rune, limit int, lax bool) ([]Line, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, lax
	reader.TrimLeadingSpace = separator != '\t'
	var lines []Line
	for last := 0; len(lines) < limit; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return lines, err
		}
		line := Line{Width: len(cells)}
		line.Number, _ = reader.FieldPos(0)
		for i, cell := range cells {
			if lax && strings.Contains(cell, "\n") {
				return lines, csv.ErrQuote
			}
			if cells[i] = plainCell(cell); cells[i] != "" {
				line.Cells = cells[:i+1]
			}
		}
		if line.Cells != nil {
			line.AfterGap, last = line.Number > last+1, line.Number
			lines = append(lines, line)
		}
	}
	return lines, nil
}

// plainCell trims a cell, and unwraps ="02134", by which exports keep a leading zero.
func plainCell(cell string) string {
	cell = strings.TrimSpace(cell)
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return cell[2 : len(cell)-1]
	}
	return cell
}

// A cell may be one byte of a file, and hundreds in memory, so cells have a limit of their own.
const maxCells = 1_000_000

// CheckCells refuses a text with too many separators, before any memory is spent on what lies between them.
func CheckCells(text, separators string) error {
	cells := 0
	for _, separator := range separators {
		cells += strings.Count(text, string(separator))
	}
	if cells > maxCells {
		return fmt.Errorf("a sheet may have at most %d cells or values, empty ones included, and this one has %d separators", maxCells, cells)
	}
	return nil
}

// AtLine says where an error is.
func AtLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }
