// Package lex cuts markup into text and tags by the HTML rules. It exists for speed: html.Tokenizer
// reads byte by byte and allocates for each attribute, and alone costs about as much as a whole scan
// of a page. Package scan's FuzzLexer holds the two to the same tags and attributes.
package lex

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// Lexer reads markup from the start of Rest. It copies nothing.
type Lexer struct {
	Rest       []byte
	Attributes []Attribute // of the last tag
}

// maxAttributes is how many of a tag's attributes are kept.
const maxAttributes = 10_000

// Attribute is as written, and part of the page's memory.
type Attribute struct{ Key, Value []byte }

// Tag is a start or end tag. Its zero value is a comment, or the end of the page.
type Tag struct {
	Name        atom.Atom // zero if unknown
	NameEnd     int       // counted from its "<"
	Attributes  int
	End         bool
	SelfClosing bool
}

// Next returns the text up to the next tag or comment, and that tag. One that is cut short is dropped.
func (l *Lexer) Next() ([]byte, Tag) {
	all := l.Rest
	for at := 0; ; at++ {
		i := indexOpener(all[at:])
		if at += i; i < 0 || at+2 >= len(all) {
			l.Rest = nil
			return all, Tag{}
		}
		switch after := all[at+1:]; {
		case isLetter(after[0]):
			return all[:at], l.readTag(after, false)
		case after[0] == '/' && isLetter(after[1]):
			return all[:at], l.readTag(after[1:], true)
		case after[0] == '!' || after[0] == '?' || after[0] == '/':
			l.Rest = afterComment(after)
			return all[:at], Tag{}
		}
	}
}

// indexOpener is the offset of the first "<", or -1. Often one tag follows another at once.
func indexOpener(b []byte) int {
	if len(b) > 0 && b[0] == '<' {
		return 0
	}
	return bytes.IndexByte(b, '<')
}

func (l *Lexer) readTag(b []byte, end bool) Tag {
	l.Attributes = l.Attributes[:0]
	name, i := readName(b)
	t := Tag{Name: name, NameEnd: len("<") + i, End: end}
	if end {
		t.NameEnd++
	}
	for {
		gap := i
		if i = skipTo(b, i, ^(space | slash)); i == len(b) {
			l.Rest = nil
			return Tag{}
		}
		if b[i] == '>' {
			l.Rest = b[i+1:]
			t.SelfClosing = i > gap && b[i-1] == '/'
			return t
		}
		keyEnd := skipTo(b, i+1, space|slash|closer|equals)
		key, value := b[i:keyEnd], b[keyEnd:keyEnd]
		if i = skipTo(b, keyEnd, ^space); i < len(b) && b[i] == '=' {
			value, i = readValue(b, skipTo(b, i+1, ^space))
		}
		t.Attributes++
		if len(l.Attributes) < maxAttributes {
			l.Attributes = append(l.Attributes, Attribute{key, value})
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

// RawText takes the content of an element that holds no markup, up to its end tag. Within "<!--"
// and "-->", a script may write a whole script element of its own.
func (l *Lexer) RawText(element atom.Atom) []byte {
	all, name := l.Rest, element.String()
	var escaped, nested bool
	for at := 0; ; at++ {
		i := bytes.IndexByte(all[at:], '<')
		if i < 0 {
			l.Rest = nil
			return all
		}
		if escaped && bytes.Contains(all[at:at+i], []byte("-->")) {
			escaped, nested = false, false
		}
		at += i
		switch after := all[at+1:]; {
		case len(after) > 0 && after[0] == '/' && startsWithName(after[1:], name):
			if !nested {
				l.Rest = all[at:]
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

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsSpace reports whether a byte is white space in HTML.
func IsSpace(c byte) bool { return classes[c] == space }
