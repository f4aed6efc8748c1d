// Package sheet splits CSV as people and spreadsheets write it: with any usual separator, and perhaps under a title.
package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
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
	if sepLine.MatchString(text) { // the caller has counted only the usual separators
		if err := CheckCells(text, "\n"); err != nil {
			return nil, err
		}
	}
	return newSplitter(TextOf(text), isHeader).fromHeader(isHeader, math.MaxInt)
}

// splitter is a text, and how it is written.
type splitter struct {
	text      Text
	separator rune
	lax       bool // a quote inside a cell is text
}

func newSplitter(text Text, isHeader func(Line) bool) *splitter {
	first, _ := bufio.NewReader(text()).ReadString('\n') // an error comes again when the lines are read
	found := sepLine.FindStringSubmatch(first)
	if found == nil {
		return &splitter{text: text, separator: guessSeparator(text, isHeader)}
	}
	rest := func() io.Reader {
		r := bufio.NewReader(text())
		_, _ = r.Discard(len(first) - 1) // its line end stays, so that lines keep their numbers
		return r
	}
	return &splitter{text: rest, separator: []rune(found[1])[0]}
}

// fromHeader checks all of the text, and returns those of its first keep lines that are not above the header.
func (s *splitter) fromHeader(isHeader func(Line) bool, keep int) ([]Line, error) {
	lines, err := s.read(math.MaxInt, keep)
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, errors.New("the table is empty")
	}
	start := findHeader(lines, isHeader)
	isGuessedTitle := start == 1 && lines[0].Width == 1 && !lines[1].AfterGap && !isHeader(lines[1])
	if isGuessedTitle && s.separator == ',' && hasCommasOfProse(s.text) {
		return nil, AtLine(lines[1].Number, fmt.Errorf(
			"%q may be a title, or head one column of values with commas: put a blank line under a title, or quotes around such values", lines[0].Cells[0]))
	}
	return lines[start:], nil
}

// hasCommasOfProse reports whether a space follows every comma.
func hasCommasOfProse(text Text) bool {
	for r := bufio.NewReader(text()); ; {
		line, err := r.ReadString('\n')
		if strings.Count(line, ",") != strings.Count(line, ", ") {
			return false
		}
		if err != nil {
			return true
		}
	}
}

// guessSeparator picks the separator that shows a known header, or else that gives the most lines
// the width of their header. A tie goes to the one least often found in text.
func guessSeparator(text Text, isHeader func(Line) bool) rune {
	best, most := ',', 0
	for _, separator := range "\t;," {
		lines, _ := (&splitter{text: text, separator: separator}).read(sampleLines, sampleLines) // what comes before an error will do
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
		return cell != "" && (!hasLetter(cell) || len(strings.Fields(cell)) > labelWords)
	})
}

// read reads up to limit lines, settles how quotes are meant, and returns the first keep lines. With an error come
// the lines before it.
func (s *splitter) read(limit, keep int) ([]Line, error) {
	lines, err := s.collect(limit, keep)
	if errors.Is(err, csv.ErrBareQuote) {
		// People type 15" for inches. Let them, unless a quote then swallows lines.
		s.lax = true
		if lax, laxErr := s.collect(limit, keep); laxErr == nil {
			return lax, nil
		}
	}
	if e, ok := errors.AsType[*csv.ParseError](err); ok {
		err = AtLine(e.StartLine, errors.New(`a quote is not closed, or has text after it: inside quotes, write a quote as ""`))
	}
	return lines, err
}

func (s *splitter) collect(limit, keep int) (lines []Line, _ error) {
	for line, err := range s.lines() {
		if err != nil {
			return lines, err
		}
		if len(lines) < keep {
			lines = append(lines, line)
		}
		if limit--; limit == 0 {
			break
		}
	}
	return lines, nil
}

// lines reads the text from its beginning. An error is the last that it yields.
func (s *splitter) lines() iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		reader := csv.NewReader(s.text())
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = s.separator, -1, s.lax
		reader.TrimLeadingSpace = s.separator != '\t'
		for last := 0; ; {
			line, err := readLine(reader)
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Line{}, err)
				}
				return
			}
			if line.Cells == nil {
				continue
			}
			line.AfterGap, last = line.Number > last+1, line.Number
			if !yield(line, nil) {
				return
			}
		}
	}
}

// readLine returns a line without cells for a blank row.
func readLine(reader *csv.Reader) (Line, error) {
	cells, err := reader.Read()
	if err != nil {
		return Line{}, err
	}
	line := Line{Width: len(cells)}
	line.Number, _ = reader.FieldPos(0)
	for i, cell := range cells {
		if reader.LazyQuotes && strings.Contains(cell, "\n") {
			return Line{}, csv.ErrQuote
		}
		if cells[i] = plainCell(cell); cells[i] != "" {
			line.Cells = cells[:i+1]
		}
	}
	return line, nil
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
// A separator that the text declares counts too.
func CheckCells(text, separators string) error {
	if found := sepLine.FindStringSubmatch(text); found != nil && !strings.Contains(separators, found[1]) {
		separators += found[1]
	}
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
