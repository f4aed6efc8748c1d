package archive

import (
	"bufio"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxCell is the most UTF-16 code units in a spreadsheet's cell. Excel spills a longer one into
// the rows below.
const maxCell = 32_767

// sheet writes CSV that a spreadsheet reads as it was meant. It does without encoding/csv, which
// rewrites the line breaks inside cells when rows end in CRLF.
type sheet struct {
	Tally
	out  *bufio.Writer
	line []byte // reused
}

func (s *sheet) begin(header []string) error {
	if _, err := s.out.WriteString("\uFEFF"); err != nil { // or Excel takes the file for a legacy encoding
		return err
	}
	return s.writeRow(header)
}

func (s *sheet) writeRow(cells []string) error {
	s.line = s.line[:0]
	for i, cell := range cells {
		if i > 0 {
			s.line = append(s.line, ',')
		}
		cell = inert(cell)
		// A spreadsheet that expects semicolons reads on past our comma, and "-5,1+A1" is a formula.
		if i == 0 && len(cells) > 1 && beginsWithSign(cell) {
			cell = "'" + cell
		}
		cell, cut := fitCell(cell)
		if cut {
			s.TooLong++
		}
		if strings.ContainsAny(cell, "\",;\t\r\n") { // an import may split at semicolons and tabs too
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		s.line = append(s.line, cell...)
	}
	s.line = append(s.line, "\r\n"...)
	_, err := s.out.Write(s.line)
	return err
}

// formulaSigns begin a formula. East Asian spreadsheets accept the full-width ones.
const formulaSigns = "=+-@＝＋－＠"

var negativeNumber = regexp.MustCompile(`^-(\d+([.,]\d+)*|\.\d+)([eE][-+]?\d+|%)?$`)

// cellBreaks are where a spreadsheet that expects semicolons or tabs begins a new cell. Quotes do not
// stop it, since they count only at what it takes for the start of a cell.
const cellBreaks = ";\t\r\n"

// inert keeps text from running as a formula, even after an import has split or trimmed it.
func inert(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	if !strings.ContainsAny(text, formulaSigns) {
		return text
	}
	var out strings.Builder
	if beginsWithSign(text) && !negativeNumber.MatchString(text) {
		out.WriteByte('\'')
	}
	for {
		end := strings.IndexAny(text, cellBreaks)
		if end < 0 {
			return out.String() + text
		}
		out.WriteString(text[:end+1])
		text = text[end+1:]
		part := text
		if next := strings.IndexAny(text, cellBreaks); next >= 0 {
			part = text[:next]
		}
		// A negative number is no exception here, since the rest of the row may be joined to it.
		if beginsWithSign(strings.TrimLeft(part, `" `)) { // a doubled quote there reads as an empty text
			out.WriteByte('\'')
		}
	}
}

func beginsWithSign(cell string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r)
	}))
	return strings.ContainsRune(formulaSigns, first)
}

func fitCell(text string) (fitted string, cut bool) {
	if len(text) <= maxCell {
		return text, false
	}
	units, end := 0, 0
	for i, r := range text {
		if units < maxCell { // there is room for an ellipsis here
			end = i
		}
		if units += utf16.RuneLen(r); units > maxCell {
			return text[:end] + "…", true
		}
	}
	return text, false
}
