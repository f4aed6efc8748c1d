package matcher

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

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

// JSON is known under comments too, so that the error is about them.
var startsJSON = regexp.MustCompile(`^(?:\s|(?://|#).*\n|/\*(?s:.*?)\*/)*(\{|\[\s*[\[\]{"])`)

func decodeText(data []byte) (string, error) {
	text, err := sheet.Decode(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	var whole strings.Builder
	_, err = io.Copy(&whole, text())
	return whole.String(), err
}
