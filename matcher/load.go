package matcher

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

const (
	maxFileBytes = 32 << 20
	// maxJSONValues is more than a saved table of maxFileBytes can have.
	maxJSONValues = 4_000_000
)

// Load is [Read] for a file. Its errors name the file.
func Load(path string) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	t, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Read reads a table of up to 32 MiB in CSV, TSV or JSON, and tells the format, the separator and
// the encoding from the content. A sheet has one of two shapes. This one defines attributes, and
// needs only its first and last columns:
//
//	attribute,aliases,weight,values
//	Make,Manufacturer|Brand,0.6,Ford|Honda
//
// In any other, the header names the attributes, and a row's values belong together:
//
//	Make,Model
//	Ford,Focus
//
// JSON is in the format of [Table.MarshalJSON].
func Read(r io.Reader) (*Table, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("a table may have at most %d MiB", maxFileBytes>>20)
	}
	text, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	text = unfenced(text)
	if startsJSON.MatchString(text) {
		if strings.Count(text, ",") > maxJSONValues {
			return nil, fmt.Errorf("a JSON table may have at most %d values", maxJSONValues)
		}
		return readJSON([]byte(text))
	}
	if err := sheet.CheckCells(text, ",;\t|\n"); err != nil {
		return nil, err
	}
	return readSheet(text)
}

var (
	// JSON is known under comments too, so that the error is about them.
	startsJSON = regexp.MustCompile(`^(?:\s|(?://|#).*\n|/\*(?s:.*?)\*/)*(\{|\[\s*[\[\]{"])`)
	// Zipped workbooks, the older binary ones, and those saved as XML or as a web page.
	startsWorkbook = regexp.MustCompile(`(?i)^(PK\x03\x04|\s*<(\?xml|!doctype|html|table))`)

	// Line ends of any system; and marks that cannot be seen, yet would make two equal names differ.
	plainText = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\x1a", "")
)

// unfenced blanks the Markdown fence around a table that was pasted from a page. Lines keep their numbers.
func unfenced(text string) string {
	const fence = "```"
	opening, _, _ := strings.Cut(text, "\n")
	inner, closed := strings.CutSuffix(strings.TrimRight(text[len(opening):], " \n"), "\n"+fence)
	if closed && strings.HasPrefix(opening, fence) {
		return inner
	}
	return text
}

// decodeText returns a file's text, with Unix line ends.
func decodeText(data []byte) (string, error) {
	if startsWorkbook.Match(data) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", errors.New("this is a workbook or a web page: open it in your spreadsheet program and save it as CSV")
	}
	data, _ = dom.Decode(data, "")
	text := norm.NFC.String(plainText.Replace(string(data)))
	if i := strings.IndexAny(text, "\x00\ufffd"); i >= 0 {
		line := 1 + strings.Count(text[:i], "\n")
		return "", sheet.AtLine(line, errors.New("not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252: save the table as CSV in UTF-8"))
	}
	return text, nil
}
