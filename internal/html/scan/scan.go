// Package scan reads a page in one pass without building its tree, which is all that exploring
// needs of most pages.
package scan

import (
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/hypermedia"
	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// MaxLinks is how many distinct links are read from a page. A sitemap file may hold as many.
const MaxLinks = 50_000

// maxMetas is how many named <meta> elements are read from a page. A paper may have one for each author.
const maxMetas = 20_000

// Lengths, in bytes.
const (
	maxBase   = 2048 // a longer <base> is ignored: each link would hold a copy
	maxTitle  = 300
	maxText   = 2000
	maxReused = 1 << 20 // a larger page's memory is not kept for the next
	shellText = 200     // a page with less may be only a shell for scripts to fill
)

// Page is what one pass finds. None of its strings keeps the page in memory.
type Page struct {
	Title        string
	Text         string          // the start of the visible text
	Sketch       Sketch          // of all the visible text
	Links        []frontier.Link // frames too; without rel=nofollow links, fragments or repeats
	Controls     []Control       // the links that seem to act, which are not among Links
	TooManyLinks bool            // those past MaxLinks were left out
	Metas        []robots.Meta   // those that may be for robots
	Forms        []Form
	Scripts      int
	NeedsScripts bool // it has a search box outside any form, or is all but empty until scripts run

	// Weaker signs, which only a page with scripts has:
	SearchSlot bool  // an empty element is named for a search, or for an application
	MoreButton bool  // a button offers more results
	Unfinished []int // the forms that have an empty list, a box with no name, or a script to go to
}

// Read scans the page at url as a browser with scripts off would. contentType is its header.
func Read(url, contentType string, body []byte) Page {
	markup, charset := dom.Decode(body, contentType)
	s := scanners.Get().(*scanner)
	if len(markup) <= maxReused {
		defer s.recycle()
	}
	s.lexer.Rest = hypermedia.Plain(markup)
	s.run()

	base := url
	if s.base != nil && len(s.base) <= maxBase {
		if resolved, err := weburl.Resolve(url, string(s.base)); err == nil {
			base = resolved
		}
	}
	resolver := weburl.NewResolver(base, charset)
	s.links.close(len(s.text))

	p := s.page
	p.Text, p.Sketch = string(s.text.clip(maxText)), sketch(s.text)
	links, marked := s.links.resolve(url, resolver, s.text)
	p.Links, p.Controls = separateControls(url, links, marked)
	p.TooManyLinks = s.links.overflowed
	p.Forms = s.forms.describe(url, base, resolver)
	for _, frame := range s.inlineFrames {
		inner := scanner{lexer: lex.Lexer{Rest: frame}}
		inner.run()
		p.Forms = append(p.Forms, inner.forms.describe(url, base, resolver)...)
	}
	isShell := len(s.text)-s.fallbackText < shellText && len(p.Forms) == 0 && len(links) <= 1
	p.NeedsScripts = s.forms.hasLooseSearchBox() || p.Scripts > 0 && isShell
	if p.Scripts > 0 {
		p.Unfinished = s.forms.unfinished()
	} else {
		p.SearchSlot, p.MoreButton = false, false
	}
	return p
}

type scanner struct {
	lexer lex.Lexer
	page  Page
	text  text
	links links
	forms forms
	base  []byte
	attrs attributes // reused for each tag

	inlineFrames [][]byte // the markup of each srcdoc

	templates    int // open ones, whose content is inert
	drawings     int // open <svg> elements
	inNoscript   bool
	fallbackText int // bytes of text that a browser with scripts would not show
	buttonText   int // where the last button's text begins
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// recycle keeps the scanner's buffers for another page.
func (s *scanner) recycle() {
	clear(s.links.found)
	clear(s.links.byHref)
	*s = scanner{text: s.text[:0], links: links{found: s.links.found[:0], byHref: s.links.byHref}}
	scanners.Put(s)
}

func (s *scanner) run() {
	for inOption := false; len(s.lexer.Rest) > 0; {
		raw, t := s.lexer.Next()
		if len(raw) > 0 && !inOption && s.templates == 0 {
			s.addText(raw)
		}
		inOption = t.Name == atom.Option && !t.End
		switch {
		case t.End:
			s.end(t.Name)
		case t.SelfClosing && (s.drawings > 0 || t.Name == atom.Svg): // only there does "/>" close
		case holdsRawText(t.Name):
			s.start(t.Name)
			s.readRawText(t.Name)
		case t.Name != 0:
			s.start(t.Name)
		}
	}
}

func (s *scanner) addText(raw []byte) {
	before := len(s.text)
	s.text.addEscaped(raw)
	if s.inNoscript {
		s.fallbackText += len(s.text) - before
	}
}

func (s *scanner) readRawText(element atom.Atom) {
	raw := s.lexer.RawText(element)
	if element == atom.Title && s.page.Title == "" && s.drawings == 0 && s.templates == 0 {
		var title text
		title.addEscaped(raw)
		s.page.Title = string(title.clip(maxTitle))
	}
}

func (s *scanner) attributes() *attributes {
	s.attrs.read(s.lexer.Attributes)
	return &s.attrs
}

func (s *scanner) start(tag atom.Atom) {
	if tag == atom.Template {
		s.templates++
	}
	if s.templates > 0 {
		return
	}
	if !isInline(tag) {
		s.text.space()
	}
	switch tag {
	case atom.A:
		s.links.open(s.attributes(), len(s.text))
	case atom.Area:
		s.links.addArea(s.attributes(), len(s.text))
	case atom.Frame, atom.Iframe:
		a := s.attributes()
		s.links.addFrame(a, len(s.text))
		if len(a.srcdoc) > 0 {
			s.inlineFrames = append(s.inlineFrames, a.srcdoc)
		}
	case atom.Img, atom.I:
		if s.links.wantsLabel(len(s.text)) {
			s.links.label(s.attributes())
		}
	case atom.Form:
		s.forms.open(s.attributes())
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		s.forms.addControl(tag, s.attributes())
		s.buttonText = len(s.text)
	case atom.Div, atom.Section, atom.Main, atom.Aside:
		s.noteSlot()
	case atom.Option:
		s.forms.addOption()
	case atom.Meta:
		if a := s.attributes(); len(a.name) > 0 && len(s.page.Metas) < maxMetas {
			s.page.Metas = append(s.page.Metas, robots.Meta{Name: string(a.name), Content: string(a.content)})
		}
	case atom.Base:
		if s.base == nil {
			s.base = s.attributes().href
		}
	case atom.Script:
		s.page.Scripts++
	case atom.Noscript:
		s.inNoscript = true
	case atom.Svg:
		s.drawings++
	default:
	}
}

func (s *scanner) end(tag atom.Atom) {
	if s.templates > 0 {
		if tag == atom.Template {
			s.templates--
		}
		return
	}
	switch tag {
	case atom.A, atom.Td, atom.Li:
		s.links.close(len(s.text))
	case atom.Form:
		s.forms.close()
	case atom.Button:
		s.noteButton()
	case atom.Noscript:
		s.inNoscript = false
	case atom.Svg:
		s.drawings = max(s.drawings-1, 0)
	default:
	}
	if !isInline(tag) {
		s.text.space()
	}
}
