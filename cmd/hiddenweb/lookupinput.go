package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/text/sheet"
)

// lookupInput is the table of --input. All of it has been checked, so that a bad line is refused before anything is sent.
type lookupInput struct {
	*sheet.Sheet
	name  string
	rows  int
	close func()
}

func openLookupInput(path string, stdin io.Reader) (*lookupInput, error) {
	file, closeFile, err := openToReread(path, stdin)
	if err != nil {
		return nil, err
	}
	in := &lookupInput{name: path, close: closeFile}
	if path == "-" {
		in.name = "standard input"
	}
	if err := in.check(file); err != nil {
		closeFile()
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	return in, nil
}

// openToReread opens a file. What can be read only once, such as a pipe, is copied to a temporary one.
func openToReread(path string, stdin io.Reader) (_ *os.File, closeFile func(), _ error) {
	source := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, nil, err
		}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file, func() { _ = file.Close() }, nil
		}
		defer file.Close() //nolint:errcheck // only read
		source = file
	}
	copied, err := os.CreateTemp("", "hiddenweb-input-")
	if err != nil {
		return nil, nil, err
	}
	// Where an open file can lose its name, not even a kill leaves the user's rows behind.
	isNamed := os.Remove(copied.Name()) != nil
	closeFile = func() {
		if _ = copied.Close(); isNamed {
			_ = os.Remove(copied.Name())
		}
	}
	if _, err := io.Copy(copied, source); err != nil {
		closeFile()
		return nil, nil, err
	}
	return copied, closeFile, nil
}

func (in *lookupInput) check(file io.ReaderAt) error {
	text, err := sheet.Decode(file)
	if err != nil {
		return err
	}
	if in.Sheet, err = sheet.Open(text, func(sheet.Line) bool { return false }); err != nil {
		return err
	}
	headings := in.headings()
	for i, heading := range headings {
		if slices.ContainsFunc(headings[:i], func(earlier string) bool { return strings.EqualFold(earlier, heading) }) {
			return sheet.AtLine(in.Header.Number, fmt.Errorf("two columns are headed %q", heading))
		}
	}
	for _, err := range in.Rows() {
		if err != nil {
			return err
		}
		in.rows++
	}
	if in.rows == 0 {
		return sheet.AtLine(in.Header.Number, errors.New("the table has headings but no rows: the first row must name the columns"))
	}
	return nil
}

func (in *lookupInput) headings() []string {
	return slices.DeleteFunc(slices.Clone(in.Header.Cells), func(cell string) bool { return cell == "" })
}

// searchColumns returns the column of each heading that names a field. It says which do not, so that a slip is seen.
func searchColumns(stderr io.Writer, in *lookupInput, search *hiddenweb.Search) map[string]int {
	fields, columns := *private.Of(search), map[string]int{}
	var carried []string
	for i, heading := range in.Header.Cells {
		switch {
		case heading == "":
		case fields.Takes(heading):
			columns[heading] = i
		default:
			carried = append(carried, strconv.Quote(heading))
		}
	}
	if len(carried) > 0 {
		fmt.Fprintf(stderr, "Carried through and not searched by, since no one field has the name: %s.\n", strings.Join(carried, ", "))
	}
	return columns
}

// inputRow is a JSON object whose keys are in the order of the file's columns.
type inputRow struct{ header, line sheet.Line }

func (r inputRow) MarshalJSON() ([]byte, error) {
	var object bytes.Buffer
	out, separator := jsonLines(&object), "{"
	for i, heading := range r.header.Cells {
		if heading == "" {
			continue
		}
		object.WriteString(separator)
		err := out.Encode(heading)
		object.WriteString(":")
		if err := errors.Join(err, out.Encode(r.line.Cell(i))); err != nil {
			return nil, err
		}
		separator = ","
	}
	object.WriteString("}")
	return object.Bytes(), nil
}
