package scan

import "golang.org/x/net/html/atom"

// tagName reads the name at the start of raw, without the copy that the tokenizer would make.
func tagName(raw []byte) atom.Atom {
	var name [len("blockquote")]byte // none that matters here is longer
	for i, c := range raw {
		switch {
		case c <= ' ' || c == '/' || c == '>':
			return atom.Lookup(name[:i])
		case i == len(name):
			return 0
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		}
		name[i] = c
	}
	return 0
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

// hidesText reports whether the text that follows a start tag is no part of the page's prose.
func hidesText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Iframe, atom.Noembed, atom.Textarea, atom.Option:
		return true
	default:
		return false
	}
}

// attributes are those of a tag that the scan has a use for. An absent one is nil.
type attributes struct {
	href, src, rel              []byte
	alt, title, ariaLabel       []byte
	id, name, kind, value, form []byte
	action, method              []byte
	content, placeholder        []byte
}

// attributes reads the current tag's. Each costs two allocations, so few tags are asked.
func (s *scanner) attributes() *attributes {
	a := &s.attrs
	*a = attributes{}
	for more := true; more; {
		var key, value []byte
		key, value, more = s.z.TagAttr()
		if field := a.field(key); field != nil {
			*field = value
		}
	}
	return a
}

func (a *attributes) field(key []byte) *[]byte {
	switch string(key) {
	case "href":
		return &a.href
	case "src":
		return &a.src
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
