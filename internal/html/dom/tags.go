package dom

import (
	"bytes"
	"iter"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

// tag is the place of a start or end tag in a page's source.
type tag struct {
	start, nameEnd, end  int
	attributes           int
	atom                 atom.Atom // 0 for a name that HTML does not know
	closing, selfClosing bool
}

func (t tag) name(text []byte) []byte { return bytes.TrimLeft(text[t.start:t.nameEnd], "</") }

// tags finds the tags that the parser will, at a small part of the cost of parsing.
func tags(text []byte) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		foreign := 0 // open svg and math elements, in which no element holds raw text
		for l := (lex.Lexer{Rest: text}); len(l.Rest) > 0; {
			start := len(text) - len(l.Rest)
			before, t := l.Next()
			if t.NameEnd == 0 {
				continue
			}
			start += len(before)
			if !yield(tag{start, start + t.NameEnd, len(text) - len(l.Rest), t.Attributes, t.Name, t.End, t.SelfClosing}) || t.Name == atom.Plaintext {
				return
			}
			switch {
			case is(t.Name, foreignRoot) && t.End:
				foreign = max(0, foreign-1)
			case is(t.Name, foreignRoot) && !t.SelfClosing:
				foreign++
			case is(t.Name, rawText) && !t.End && (foreign == 0 || !t.SelfClosing):
				l.RawText(t.Name)
			}
		}
	}
}
