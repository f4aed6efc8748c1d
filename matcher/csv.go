package matcher

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// sheetLine is a row that is not blank.
type sheetLine struct {
	number   int
	cells    []string // trimmed, up to the last that is filled
	width    int      // with the blank cells at its end
	afterGap bool     // a blank row is above it
}

func (l sheetLine) cell(i int) string {
	if i < len(l.cells) {
		return l.cells[i]
	}
	return ""
}

func (l sheetLine) filled() int {
	n := 0
	for _, cell := range l.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

const (
	sampleLines = 50 // the separator is told from so many
	titleLines  = 10 // and the header is among so many
)

var sepLine = regexp.MustCompile(`(?i)^"?sep=([^"\n])"?[,;\t]*\n`)

// splitSheet returns a sheet's lines from the header on.
func splitSheet(text string) ([]sheetLine, error) {
	var separator rune
	if found := sepLine.FindStringSubmatch(text); found != nil {
		separator, text = []rune(found[1])[0], text[len(found[0])-1:]
		if err := checkCells(text, found[1]+"\n"); err != nil { // it may be none of the usual ones
			return nil, err
		}
	} else {
		separator = guessSeparator(text)
	}
	lines, err := splitLines(text, separator, len(text))
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, errors.New("the table is empty")
	}
	start := findHeader(lines)
	if start == 1 && lines[0].width == 1 && !lines[1].afterGap && !lines[1].definesAttributes() &&
		strings.Count(text, ",") == strings.Count(text, ", ") && separator == ',' {
		return nil, atLine(lines[1].number, fmt.Errorf(
			"%q may be a title, or head one column of values with commas: put a blank line under a title, or quotes around such values", lines[0].cells[0]))
	}
	return lines[start:], nil
}

// guessSeparator picks the separator that shows a known header, or else that gives the most lines
// the width of their header. A tie goes to the one least often found in text.
func guessSeparator(text string) rune {
	best, most := ',', 0
	for _, separator := range "\t;," {
		lines, _ := splitLines(text, separator, sampleLines) // what comes before an error will do
		if len(lines) == 0 {
			continue
		}
		lines = lines[findHeader(lines):]
		if lines[0].definesAttributes() {
			return separator
		}
		even := 0
		for _, line := range lines {
			if line.width > 1 && line.width == lines[0].width {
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
func findHeader(lines []sheetLine) int {
	top := lines[:min(len(lines), titleLines)]
	if i := slices.IndexFunc(top, sheetLine.definesAttributes); i >= 0 {
		return i
	}
	widest := 0
	for i, line := range top {
		if i > 0 && line.afterGap && (line.filled() > widest || line.filled() == widest && !slices.ContainsFunc(top[:i], sheetLine.couldBeHeader)) {
			return i
		}
		widest = max(widest, line.filled())
	}
	// Without a gap, a title is known by being alone in its line, over lines that mostly are not.
	wide := func(l sheetLine) bool { return l.filled() > 1 }
	i := slices.IndexFunc(top, wide)
	if i > 0 && (i <= 3 || lines[0].width > 1) && !slices.ContainsFunc(top[i:], func(l sheetLine) bool { return l.width == 1 }) {
		return i
	}
	return 0
}

// couldBeHeader reports whether every cell is short and has words, as labels are and titles seldom.
func (l sheetLine) couldBeHeader() bool {
	return !slices.ContainsFunc(l.cells, func(cell string) bool {
		return cell != "" && (!hasLetter(cell) || len(strings.Fields(cell)) > maxNameTerms)
	})
}

// splitLines reads up to limit lines. With an error come the lines before it.
func splitLines(text string, separator rune, limit int) ([]sheetLine, error) {
	lines, err := scanLines(text, separator, limit, false)
	if err == nil {
		return lines, nil
	}
	// People type 15" for inches. Let them, unless a quote then swallows lines.
	if lax, laxErr := scanLines(text, separator, limit, true); errors.Is(err, csv.ErrBareQuote) && laxErr == nil {
		return lax, nil
	}
	if e, ok := errors.AsType[*csv.ParseError](err); ok {
		err = atLine(e.StartLine, errors.New(`a quote is not closed, or has text after it: inside quotes, write a quote as ""`))
	}
	return lines, err
}

func scanLines(text string, separator rune, limit int, lax bool) ([]sheetLine, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, lax
	reader.TrimLeadingSpace = separator != '\t'
	var lines []sheetLine
	for last := 0; len(lines) < limit; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return lines, err
		}
		line := sheetLine{width: len(cells)}
		line.number, _ = reader.FieldPos(0)
		for i, cell := range cells {
			if lax && strings.Contains(cell, "\n") {
				return lines, csv.ErrQuote
			}
			if cells[i] = plainCell(cell); cells[i] != "" {
				line.cells = cells[:i+1]
			}
		}
		if line.cells != nil {
			line.afterGap, last = line.number > last+1, line.number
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
