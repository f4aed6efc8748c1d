package outline

import (
	"math/bits"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Hint is a set of guesses at an element's purpose, from its tag, role, class and id.
type Hint uint32

// The hints.
const (
	Menu      Hint = 1 << iota // navigation, facets
	Aside                      // sidebars, sliders, related things
	Banner                     // the page's header or footer
	Advert                     //
	Main                       // the main content
	Result                     // a search result, or a list of them
	Item                       // one thing of a list
	Title                      // a heading or name
	Byline                     // who, when and where filed
	Pager                      //
	Next                       //
	Previous                   // also first and last
	Current                    // marked as current or disabled
	Alert                      // an error or warning
	Highlight                  // a matched word
	Captcha                    //
	Offer                      // suggested in place of matches, or beside them

	// Chrome is what surrounds the content.
	Chrome = Menu | Aside | Banner | Advert
)

var hintWords = index(map[Hint]*lang.Concept{
	Menu:      lang.MenuClass,
	Aside:     lang.AsideClass,
	Banner:    lang.BannerClass,
	Advert:    lang.AdvertClass,
	Main:      lang.MainClass,
	Result:    lang.ResultClass,
	Item:      lang.ItemClass,
	Title:     lang.TitleClass,
	Byline:    lang.BylineClass,
	Pager:     lang.PagerClass,
	Next:      lang.NextClass,
	Previous:  lang.PreviousClass,
	Current:   lang.CurrentClass,
	Alert:     lang.AlertClass,
	Highlight: lang.HighlightClass,
	Captcha:   lang.CaptchaClass,
})

func index(lists map[Hint]*lang.Concept) map[string]Hint {
	hints := map[string]Hint{}
	for hint, list := range lists {
		for _, word := range list.Entries() {
			hints[word] |= hint
		}
	}
	return hints
}

func tagHints(tag atom.Atom) Hint {
	switch tag {
	case atom.Nav, atom.Menu:
		return Menu
	case atom.Aside, atom.Dialog:
		return Aside
	case atom.Header, atom.Footer:
		return Banner
	case atom.Main:
		return Main
	case atom.Article:
		return Item
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return Title
	case atom.Mark:
		return Highlight
	}
	return 0
}

// naming is what a class or id attribute says.
type naming struct {
	hints  Hint
	class  uint32
	hidden bool
}

// describe reads an element's attributes, and reports whether it is visible.
func (b *builder) describe(n *Node) bool {
	n.Hints = tagHints(n.Tag)
	hidden, kind := false, ""
	for _, a := range n.HTML.Attr {
		switch a.Key {
		case "class":
			name := b.naming(a.Val)
			n.Hints, n.Class, hidden = n.Hints|name.hints, name.class, hidden || name.hidden
		case "id", "role", "rel", "itemprop":
			n.Hints |= readNames(a.Val).hints
		case "name", "src":
			if (n.Tag == atom.Input || n.Tag == atom.Img) && strings.Contains(a.Val, "aptcha") {
				n.Hints |= Captcha
			}
		case "href":
			if n.Tag == atom.A {
				n.Href = strings.TrimSpace(a.Val)
			}
		case "hidden", "style":
			hidden = hidden || dom.VisibilityBy(a) == dom.Removed
		case "onclick":
			n.Scripted = true
		case "type":
			kind = strings.ToLower(a.Val)
		case "disabled", "aria-current":
			n.Hints |= Current
		}
	}
	switch n.Tag {
	case atom.Img:
		n.Images = 1
	case atom.Select, atom.Textarea:
		n.Fields = 1
	case atom.Input:
		hidden = hidden || kind == "hidden"
		if kind == "" || kind == "text" || kind == "search" || kind == "password" || kind == "email" {
			n.Fields = 1
		}
	case atom.Html, atom.Body:
		return true // hidden only until a script has run
	}
	return !hidden || b.page.lenient && n.Hints&(Chrome|Alert) == 0 && holdsTable(n.HTML)
}

func (b *builder) naming(names string) naming {
	name, ok := b.names[names]
	if !ok {
		name = readNames(names)
		b.names[names] = name
	}
	return name
}

func readNames(names string) naming {
	var out naming
	shown := false
	for name := range strings.FieldsSeq(names) {
		out.hidden = out.hidden || lang.HiddenClass.Has(name)
		shown = shown || strings.Contains(name, ":") || strings.HasPrefix(name, "d-") && name != "d-none"
		hints, class := readName(name)
		if name == "has-error" {
			hints = Alert
		}
		out.hints |= hints
		if out.class == 0 {
			out.class = class
		}
	}
	out.hidden = out.hidden && !shown // hidden on small screens only
	return out
}

// readName splits one name such as "searchResult-2" into words.
func readName(name string) (hints Hint, class uint32) {
	var buf [24]byte
	word, state, count := buf[:0], false, 0
	for i := 0; i <= len(name); i++ {
		var c byte
		if i < len(name) {
			c = name[i]
		}
		upper := 'A' <= c && c <= 'Z'
		letter := upper || 'a' <= c && c <= 'z'
		if len(word) > 0 && (!letter || upper && name[i-1] >= 'a') {
			if count == 0 && i < len(name) && lang.TaxonomyClass.Has(string(word)) {
				return 0, 0
			}
			hint := hintWords[string(word)]
			if start := i - len(word); start > 0 && isDigit(name[start-1]) {
				hint &^= Advert // the "ad" of a hexadecimal key
			}
			hints |= hint
			state = state || lang.StateClass.Has(string(word))
			word, count = word[:0], count+1
		}
		if letter {
			word = append(word, c|0x20)
			class = (class ^ uint32(c)) * 16777619
		}
	}
	if strings.HasPrefix(name, "ui-widget") {
		hints &^= Aside // jQuery UI calls everything that
	}
	if state {
		class = 0
	}
	return hints, class
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Shape is a Bloom filter of the tags and classes in a subtree.
type Shape [2]uint64

// With adds a child and its subtree.
func (s Shape) With(child *Node) Shape {
	if child.Hints&Highlight == 0 {
		bit := (uint32(child.Tag)*2654435761 ^ child.Class*2246822519) >> 25
		s[bit>>6] |= 1 << (bit & 63)
	}
	return Shape{s[0] | child.Shape[0], s[1] | child.Shape[1]}
}

// Size is roughly how many kinds of element the subtree has.
func (s Shape) Size() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// Likeness is the share of their kinds of element that two subtrees have in common.
func (s Shape) Likeness(t Shape) float64 {
	either := Shape{s[0] | t[0], s[1] | t[1]}.Size()
	if either == 0 {
		return 1
	}
	return float64(Shape{s[0] & t[0], s[1] & t[1]}.Size()) / float64(either)
}
