package sheet

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
)

const maxColumns = 256

// Sheet is a user's table. It holds a few lines, however many the text has, and reads the rest when asked.
type Sheet struct {
	Header Line

	splitter *splitter
	units    []string // the cells of a row that gives the columns' units, or nil
}

// Open finds a text's separator and header. isHeader is as for [Split]. No units stand under a header that it knows.
func Open(text Text, isHeader func(Line) bool) (*Sheet, error) {
	s := &Sheet{splitter: newSplitter(text, isHeader)}
	top, err := s.splitter.fromHeader(isHeader, titleLines+unitSample)
	if err != nil {
		return nil, err
	}
	if s.Header = top[0]; len(s.Header.Cells) > maxColumns {
		return nil, AtLine(s.Header.Number, fmt.Errorf("a table may have at most %d columns", maxColumns))
	}
	if !isHeader(s.Header) {
		s.units = unitsLine(top)
	}
	return s, nil
}

// Rows yields the lines that hold data, and can be read more than once. An error is the last that it yields.
func (s *Sheet) Rows() iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		if err := s.refuseTotal(); err != nil {
			yield(Line{}, err)
			return
		}
		for line, err := range s.splitter.lines() {
			if err != nil {
				yield(Line{}, err)
				return
			}
			if line.Number <= s.Header.Number || s.isHeading(line) {
				continue
			}
			if err := fits(line, s.Header); err != nil {
				yield(Line{}, AtLine(line.Number, err))
				return
			}
			if !yield(line, nil) {
				return
			}
		}
	}
}

// isHeading knows the header and the units anywhere, since sheets that were joined repeat both.
func (s *Sheet) isHeading(line Line) bool {
	if s.Header.Filled() == 1 { // one cell in another case may well be a value
		return slices.Equal(line.Cells, s.Header.Cells)
	}
	return slices.EqualFunc(line.Cells, s.Header.Cells, strings.EqualFold) || slices.Equal(line.Cells, s.units)
}

// footLines is how far from a sheet's end its total may stand, with notes under it.
const footLines = 3

var totalLabel = regexp.MustCompile(`(?i)^((grand|sub)[ -]?)?(totals?|totale|totaal|totaux|sum|summe|gesamt|suma|somme|average|count)\s*:?$`)

// refuseTotal refuses a line at the foot that sums up those above: a word such as "Total", and then
// only numbers. It is not dropped, since that word may also be a name.
func (s *Sheet) refuseTotal() error {
	var foot []Line // with the line above it, which is the first row in a short sheet
	for line, err := range s.splitter.lines() {
		if err != nil {
			return err
		}
		if line.Number > s.Header.Number {
			foot = append(foot[max(0, len(foot)-footLines):], line)
		}
	}
	for _, line := range foot[min(1, len(foot)):] {
		hasNumber := line.Filled() > 1
		worded := slices.DeleteFunc(line.Cells, func(cell string) bool { return !hasLetter(cell) || cell[0] == '=' })
		if hasNumber && len(worded) == 1 && totalLabel.MatchString(worded[0]) {
			return AtLine(line.Number, fmt.Errorf("%q looks like a row of totals: delete it, or move it to the top if it is data", worded[0]))
		}
	}
	return nil
}

// fits refuses a line that has a cell under no heading.
func fits(l, header Line) error {
	for i, cell := range l.Cells {
		if cell != "" && header.Cell(i) == "" {
			return fmt.Errorf("%q is in column %d, which has no heading in line %d: add one, or put quotes around a cell that holds the separator",
				cell, i+1, header.Number)
		}
	}
	return nil
}
