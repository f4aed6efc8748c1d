package scan

import (
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

// maxName is the length of the longest attribute name that matters here.
const maxName = len("placeholder")

// lowerName is name in lower case, written to buf. It is empty if name does not fit.
func lowerName(buf *[maxName]byte, name []byte) []byte {
	if len(name) > maxName {
		return nil
	}
	for i, c := range name {
		if isUpper(c) {
			c += 'a' - 'A'
		}
		buf[i] = c
	}
	return buf[:len(name)]
}

// isInline reports whether a tag may stand in the middle of a word.
func isInline(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.I, atom.U, atom.Em, atom.Strong, atom.Span, atom.Font, atom.Mark, atom.Small,
		atom.Big, atom.Sub, atom.Sup, atom.Abbr, atom.Code, atom.Wbr:
		return true
	default:
		return false
	}
}

// holdsRawText reports whether an element's content is neither markup nor part of the page's prose.
func holdsRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Iframe, atom.Noembed, atom.Textarea, atom.Title, atom.Xmp:
		return true
	default:
		return false
	}
}

// attributes are those of a tag that the scan has a use for. An absent one is nil.
type attributes struct {
	href, src, srcdoc, rel      []byte
	alt, title, ariaLabel       []byte
	id, name, kind, value, form []byte
	action, method              []byte
	content, placeholder, class []byte

	written []lex.Attribute // all of them, until the next tag is read
}

// read replaces a by a tag's attributes. Of two with one name, the first counts.
func (a *attributes) read(written []lex.Attribute) {
	*a = attributes{written: written}
	var buf [maxName]byte
	for _, attr := range written {
		if field := a.field(lowerName(&buf, attr.Key)); field != nil && *field == nil {
			*field = unescapeValue(attr.Value)
		}
	}
}

func (a *attributes) field(key []byte) *[]byte {
	switch string(key) {
	case "href":
		return &a.href
	case "src":
		return &a.src
	case "srcdoc":
		return &a.srcdoc
	case "rel":
		return &a.rel
	case "alt":
		return &a.alt
	case "title":
		return &a.title
	case "aria-label":
		return &a.ariaLabel
	case "id":
		return &a.id
	case "class":
		return &a.class
	case "name":
		return &a.name
	case "type":
		return &a.kind
	case "value":
		return &a.value
	case "form":
		return &a.form
	case "action":
		return &a.action
	case "method":
		return &a.method
	case "content":
		return &a.content
	case "placeholder":
		return &a.placeholder
	}
	return nil
}

// label is what stands for an element that has no text.
func (a *attributes) label() []byte {
	for _, label := range [...][]byte{a.ariaLabel, a.alt, a.title} {
		if len(label) > 0 {
			return label
		}
	}
	return nil
}
