package scan

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// lexer cuts markup into text and tags by the HTML rules. It exists for speed: html.Tokenizer reads
// byte by byte and allocates for each attribute, and alone costs about as much as a whole scan.
// FuzzLexer holds the two to the same tags and attributes.
type lexer struct {
	rest  []byte
	attrs []attribute // of the last tag
}

// maxAttributes is how many of a tag's attributes are read.
const maxAttributes = 10_000

// attribute is as written, and part of the page's memory.
type attribute struct{ key, value []byte }

type tag struct {
	name        atom.Atom // zero if unknown, and for a comment
	end         bool
	selfClosing bool
}

// next returns the text up to the next tag or comment, and that tag. One that is cut short is dropped.
func (l *lexer) next() ([]byte, tag) {
	all := l.rest
	for at := 0; ; at++ {
		i := bytes.IndexByte(all[at:], '<')
		if at += i; i < 0 || at+2 >= len(all) {
			l.rest = nil
			return all, tag{}
		}
		switch after := all[at+1:]; {
		case isLetter(after[0]):
			return all[:at], l.readTag(after)
		case after[0] == '/' && isLetter(after[1]):
			t := l.readTag(after[1:])
			return all[:at], tag{name: t.name, end: true}
		case after[0] == '!' || after[0] == '?' || after[0] == '/':
			l.rest = afterComment(after)
			return all[:at], tag{}
		}
	}
}

func (l *lexer) readTag(b []byte) tag {
	l.attrs = l.attrs[:0]
	i := skipTo(b, 0, space|slash|closer)
	name := tagName(b[:i])
	for {
		gap := i
		if i = skipTo(b, i, ^(space | slash)); i == len(b) {
			l.rest = nil
			return tag{}
		}
		if b[i] == '>' {
			l.rest = b[i+1:]
			return tag{name: name, selfClosing: i > gap && b[i-1] == '/'}
		}
		end := skipTo(b, i+1, space|slash|closer|equals)
		key, value := b[i:end], b[end:end]
		if i = skipTo(b, end, ^space); i < len(b) && b[i] == '=' {
			value, i = readValue(b, skipTo(b, i+1, ^space))
		}
		if len(l.attrs) < maxAttributes {
			l.attrs = append(l.attrs, attribute{key, value})
		}
	}
}

func readValue(b []byte, i int) (value []byte, end int) {
	if i == len(b) || b[i] != '"' && b[i] != '\'' {
		end = skipTo(b, i, space|closer)
		return b[i:end], end
	}
	n := bytes.IndexByte(b[i+1:], b[i])
	if n < 0 {
		return nil, len(b)
	}
	return b[i+1:][:n], i + n + 2
}

// afterComment skips what follows a "<" that opens a comment, a doctype or the like.
func afterComment(b []byte) []byte {
	if !bytes.HasPrefix(b, []byte("!--")) {
		_, after, _ := bytes.Cut(b, []byte(">"))
		return after
	}
	for rest := b; ; {
		before, after, ok := bytes.Cut(rest, []byte(">"))
		overlaps := len(b)-len(after) < len("!----!>")
		if !ok || bytes.HasSuffix(before, []byte("--")) || bytes.HasSuffix(before, []byte("--!")) && !overlaps {
			return after
		}
		rest = after
	}
}

// rawText takes the content of an element that holds no markup, up to its end tag. Within "<!--"
// and "-->", a script may write a whole script element of its own.
func (l *lexer) rawText(element atom.Atom) []byte {
	all, name := l.rest, element.String()
	var escaped, nested bool
	for at := 0; ; at++ {
		i := bytes.IndexByte(all[at:], '<')
		if i < 0 {
			l.rest = nil
			return all
		}
		if escaped && bytes.Contains(all[at:at+i], []byte("-->")) {
			escaped, nested = false, false
		}
		at += i
		switch after := all[at+1:]; {
		case len(after) > 0 && after[0] == '/' && startsWithName(after[1:], name):
			if !nested {
				l.rest = all[at:]
				return all[:at]
			}
			nested = false
		case element == atom.Script && bytes.HasPrefix(after, []byte("!--")):
			escaped = true
		case escaped && startsWithName(after, name):
			nested = true
		}
	}
}

func startsWithName(b []byte, name string) bool {
	return len(b) > len(name) && classes[b[len(name)]]&(space|slash|closer) != 0 && bytes.EqualFold(b[:len(name)], []byte(name))
}

// class is a set of kinds of byte.
type class uint8

const (
	plain class = 1 << iota
	space
	slash
	closer
	equals
)

var classes = func() (table [256]class) {
	for c := range table {
		table[c] = plain
	}
	for _, c := range " \t\n\f\r" {
		table[c] = space
	}
	table['/'], table['>'], table['='] = slash, closer, equals
	return table
}()

// skipTo is the offset of the first byte from i on that is in the class, or b's length.
func skipTo(b []byte, i int, stop class) int {
	for i < len(b) && classes[b[i]]&stop == 0 {
		i++
	}
	return i
}

func isLetter(c byte) bool { return isUpper(c &^ 0x20) }
