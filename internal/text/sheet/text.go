package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Text returns a new reader of a text, from its beginning. So a file can be checked before it is used, and
// never be in memory.
type Text func() io.Reader

// TextOf is a text that is in memory.
func TextOf(text string) Text { return func() io.Reader { return strings.NewReader(text) } }

const (
	headBytes    = 1024 // tell what kind of file it is
	maxLineBytes = 32 << 20
)

var (
	// Zipped workbooks, the older binary ones, and those saved as XML or as a web page.
	startsWorkbook = regexp.MustCompile(`(?i)^(PK\x03\x04|\s*<(\?xml|!doctype|html|table))`)

	// Marks that cannot be seen, yet would make two equal names differ.
	invisible = strings.NewReplacer("\ufeff", "", "\u200b", "", "\x1a", "")
)

// Decode returns a file's text in UTF-8, with Unix line ends. Its readers fail at a line that is not text.
func Decode(file io.ReaderAt) (Text, error) {
	raw := func() io.Reader { return io.NewSectionReader(file, 0, math.MaxInt64) }
	head, err := io.ReadAll(io.LimitReader(raw(), headBytes))
	if err != nil {
		return nil, err
	}
	if startsWorkbook.Match(head) || bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")) {
		return nil, errors.New("this is a workbook or a web page: open it in your spreadsheet program and save it as CSV")
	}
	decoding := encoding.Nop
	if _, err := io.Copy(io.Discard, transform.NewReader(raw(), encoding.UTF8Validator)); err != nil {
		decoding, _, _ = charset.DetermineEncoding(head, "")
	}
	return func() io.Reader {
		lines := bufio.NewScanner(decoding.NewDecoder().Reader(raw()))
		lines.Buffer(nil, maxLineBytes+1)
		lines.Split(splitAtLineEnd)
		return &plainReader{lines: lines}
	}, nil
}

// splitAtLineEnd knows the line ends of any system, and leaves them on their lines.
func splitAtLineEnd(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	const longest = "\r\r\n"
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case len(data) == 0, !atEOF && (end < 0 || len(data)-end < len(longest)):
		return 0, nil, nil
	case end < 0:
		advance = len(data)
	case bytes.HasPrefix(data[end:], []byte(longest)):
		advance = end + len(longest)
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		advance = end + len("\r\n")
	default:
		advance = end + 1
	}
	return advance, data[:advance], nil
}

// plainReader tidies a text a line at a time.
type plainReader struct {
	lines    *bufio.Scanner
	number   int
	isFenced bool
	unread   string
	err      error
}

func (r *plainReader) Read(p []byte) (int, error) {
	for r.unread == "" {
		if r.err != nil {
			return 0, r.err
		}
		r.unread, r.err = r.next()
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *plainReader) next() (string, error) {
	if r.number++; !r.lines.Scan() {
		if errors.Is(r.lines.Err(), bufio.ErrTooLong) {
			return "", AtLine(r.number, fmt.Errorf("a line may have at most %d MiB", maxLineBytes>>20))
		}
		return "", cmp.Or(r.lines.Err(), io.EOF)
	}
	line := norm.NFC.String(invisible.Replace(r.lines.Text()))
	if strings.ContainsAny(line, "\x00\ufffd") { // the latter also finds bytes that are not UTF-8
		return "", AtLine(r.number, errors.New("not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252: save the table as CSV in UTF-8"))
	}
	if r.isFence(line) {
		return "\n", nil
	}
	if bare := strings.TrimRight(line, "\r\n"); bare != line {
		return bare + "\n", nil
	}
	return line, nil
}

// isFence knows the Markdown fence around a table that was pasted from a page.
func (r *plainReader) isFence(line string) bool {
	const fence = "```"
	if r.number == 1 {
		r.isFenced = strings.HasPrefix(line, fence)
		return r.isFenced
	}
	return r.isFenced && strings.TrimSpace(line) == fence
}
