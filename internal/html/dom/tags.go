package dom

import (
	"bytes"
	"iter"

	"golang.org/x/net/html/atom"
)

// tag is the place of a start or end tag in a page's source.
type tag struct {
	start, nameEnd, end  int
	atom                 atom.Atom // 0 for a name that HTML does not know
	closing, selfClosing bool
}

func (t tag) name(text []byte) []byte { return bytes.TrimLeft(text[t.start:t.nameEnd], "</") }

// tags finds the tags that html.Tokenizer would. It copies nothing and skips text with IndexByte,
// which makes a look at the whole page cheap next to parsing it.
func tags(text []byte) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		foreign := 0 // open svg and math elements, in which no element holds raw text
		for t, ok := nextTag(text, 0); ok && yield(t); {
			at := t.end
			switch {
			case is(t.atom, foreignRoot) && t.closing:
				foreign = max(0, foreign-1)
			case is(t.atom, foreignRoot) && !t.selfClosing:
				foreign++
			case is(t.atom, rawText) && !t.closing && (foreign == 0 || !t.selfClosing):
				at = rawTextEnd(text, at, t.atom)
			}
			t, ok = nextTag(text, at)
		}
	}
}

func nextTag(text []byte, at int) (tag, bool) {
	for {
		at = after(text, at, "<")
		rest := text[at:]
		switch {
		case len(rest) < 2:
			return tag{}, false
		case isLetter(rest[0]), rest[0] == '/' && isLetter(rest[1]):
			return readTag(text, at-1)
		case bytes.HasPrefix(rest, []byte("!--")):
			at = commentEnd(text, at+1)
		case rest[0] == '!', rest[0] == '?', rest[0] == '/':
			at = after(text, at, ">")
		}
	}
}

// after is the offset that follows the next mark, or the end of text.
func after(text []byte, at int, mark string) int {
	if i := bytes.Index(text[at:], []byte(mark)); i >= 0 {
		return at + i + len(mark)
	}
	return len(text)
}

func commentEnd(text []byte, dashes int) int {
	for at := dashes; at < len(text); {
		at = after(text, at, ">")
		if bytes.HasSuffix(text[dashes:at], []byte("-->")) || bytes.HasSuffix(text[dashes+2:at], []byte("--!>")) {
			return at
		}
	}
	return len(text)
}

func readTag(text []byte, start int) (tag, bool) {
	t := tag{start: start, closing: text[start+1] == '/'}
	at := start + 1
	if t.closing {
		at++
	}
	var buffer [16]byte
	name := buffer[:0]
	for ; at < len(text) && !endsName(text[at]); at++ {
		if c := text[at]; len(name) < len(buffer) {
			if isLetter(c) {
				c |= 0x20
			}
			name = append(name, c)
		}
	}
	t.atom, t.nameEnd = atom.Lookup(name), at
	for ; at < len(text); at++ {
		switch text[at] {
		case '=':
			at = valueEnd(text, at+1) - 1
		case '>':
			t.end, t.selfClosing = at+1, text[at-1] == '/'
			return t, true
		}
	}
	return t, false
}

func valueEnd(text []byte, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	if at < len(text) && text[at] == '"' {
		return after(text, at+1, `"`)
	}
	if at < len(text) && text[at] == '\'' {
		return after(text, at+1, `'`)
	}
	for at < len(text) && !isSpace(text[at]) && text[at] != '>' {
		at++
	}
	return at
}

// rawTextEnd finds the end tag of an element whose content is not markup. A script that writes
// another from inside <!-- --> does not end at the inner one's end tag.
func rawTextEnd(text []byte, at int, element atom.Atom) int {
	name := element.String()
	comment, nested := 0, false // comment is the offset at which the latest <!-- ends
	for element != atom.Plaintext && at < len(text) {
		at = after(text, at, "<")
		rest := text[at:]
		switch {
		case len(rest) > 0 && rest[0] == '/' && startsWithName(rest[1:], name):
			if !nested || at > comment {
				return at - 1
			}
			nested = false
		case element == atom.Script && at > comment && bytes.HasPrefix(rest, []byte("!--")):
			comment, nested = after(text, at, "-->"), false
		case at < comment && startsWithName(rest, name):
			nested = true
		}
	}
	return len(text)
}

func startsWithName(text []byte, name string) bool {
	return len(text) > len(name) && endsName(text[len(name)]) && bytes.EqualFold(text[:len(name)], []byte(name))
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }
func endsName(c byte) bool { return isSpace(c) || c == '/' || c == '>' }
