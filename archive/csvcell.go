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
		cell, cut := fitCell(inert(cell))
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

// inert keeps text from running as a formula, even after an import has trimmed it.
func inert(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r)
	}))
	if strings.ContainsRune(formulaSigns, first) && !negativeNumber.MatchString(text) {
		return "'" + text
	}
	return text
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
