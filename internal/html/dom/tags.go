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

// contents are what a start tag brings with it. They last until the next tag is read.
type contents struct {
	attributes []lex.Attribute
	rawText    []byte // of a script or the like
}

// tags finds the tags that the parser will, at a small part of the cost of parsing.
func tags(text []byte) iter.Seq2[element, contents] {
	return func(yield func(element, contents) bool) {
		foreign := 0 // open svg and math elements, in which no element holds raw text
		for l := (lex.Lexer{Rest: text}); len(l.Rest) > 0; {
			start := len(text) - len(l.Rest)
			before, t := l.Next()
			if t.NameEnd == 0 {
				continue
			}
			start += len(before)
			e := element{tag{start, start + t.NameEnd, len(text) - len(l.Rest), t.Attributes, t.Name, t.End, t.SelfClosing}, traits[t.Name]}
			held := contents{attributes: l.Attributes}
			switch {
			case e.traits&foreignRoot != 0 && t.End:
				foreign = max(0, foreign-1)
			case e.traits&foreignRoot != 0 && !t.SelfClosing:
				foreign++
			case e.traits&rawText != 0 && !t.End && (foreign == 0 || !t.SelfClosing):
				held.rawText = l.RawText(t.Name)
			}
			if !yield(e, held) || t.Name == atom.Plaintext {
				return
			}
		}
	}
}
