package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file guesses what an element is for from its tag and attributes, and whether it is visible. Class names
// are mostly English even on a page that is not, so they serve in any language.

// Hint is a set of guesses at an element's purpose, from its tag, role, class and id.
type Hint uint32

// The hints.
const (
	Menu      Hint = 1 << iota // navigation, facets
	Aside                      // sidebars, sliders, related things
	Banner                     // the page's header or footer
	Advert                     // an advertisement
	Main                       // the main content
	Result                     // a search result, or a list of them
	Item                       // one thing of a list
	Title                      // a heading or name
	Byline                     // who, when and where filed
	Pager                      // the controls that turn pages
	Next                       // the way to the next page
	Previous                   // the way to the previous page, or to the first or last
	Current                    // marked as current or disabled
	Alert                      // an error or warning
	Highlight                  // a matched word
	Captcha                    // a test that the visitor is a person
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
	class  uint32 // see [Node.Class]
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
		if isTextBox(kind) {
			n.Fields = 1
		}
	case atom.Html, atom.Body:
		return true // A whole page is hidden only until a script has run.
	}
	if !hidden {
		return true
	}
	// A lenient outline shows a hidden table, unless it is a menu or a message that waits for its turn.
	return b.page.lenient && n.Hints&(Chrome|Alert) == 0 && holdsTable(n.HTML)
}

// isTextBox reports whether an input of a type, in lower case, is one that words are typed into.
func isTextBox(kind string) bool {
	switch kind {
	case "", "text", "search", "password", "email":
		return true
	}
	return false
}

// naming is readNames, remembered for the page.
func (b *builder) naming(names string) naming {
	name, ok := b.names[names]
	if !ok {
		name = readNames(names)
		b.names[names] = name
	}
	return name
}

// readNames reads an attribute that has names parted by spaces.
func readNames(names string) naming {
	var out naming
	shownAtSomeWidth := false
	for name := range strings.FieldsSeq(names) {
		out.hidden = out.hidden || lang.HiddenClass.Has(name)
		shownAtSomeWidth = shownAtSomeWidth || dependsOnWidth(name)
		hints, class := readName(name)
		if name == "has-error" {
			hints = Alert
		}
		out.hints |= hints
		if out.class == 0 {
			out.class = class
		}
	}
	out.hidden = out.hidden && !shownAtSomeWidth
	return out
}

// dependsOnWidth reports whether a class shows an element on some screens, as the last does in
// "hidden md:block" and in "d-none d-md-block".
func dependsOnWidth(name string) bool {
	return strings.Contains(name, ":") || strings.HasPrefix(name, "d-") && name != "d-none"
}

// readName returns the hints of the words in one name such as "searchResult-2", and a hash of its letters.
// The hash is 0 for a name that says what state an element is in, since that differs among the rows of one list.
// It runs for every name on a page, so it splits the words itself and allocates nothing.
func readName(name string) (hints Hint, class uint32) {
	const fnvPrime = 16777619
	var buf [24]byte
	word, namesState, count := buf[:0], false, 0
	for i := 0; i <= len(name); i++ {
		var c byte // 0 past the end, which ends the last word
		if i < len(name) {
			c = name[i]
		}
		upper := 'A' <= c && c <= 'Z'
		letter := upper || 'a' <= c && c <= 'z'
		opensCamelWord := upper && i > 0 && name[i-1] >= 'a'
		if len(word) > 0 && (!letter || opensCamelWord) {
			// A blog gives each post classes such as "tag-menu", which tell of its subject and not of its purpose.
			if count == 0 && i < len(name) && lang.TaxonomyClass.Has(string(word)) {
				return 0, 0
			}
			hint := hintWords[string(word)]
			if start := i - len(word); start > 0 && isDigit(name[start-1]) {
				hint &^= Advert // This "ad" is part of a hexadecimal key.
			}
			hints |= hint
			namesState = namesState || lang.StateClass.Has(string(word))
			word, count = word[:0], count+1
		}
		if letter {
			word = append(word, c|0x20) // in lower case
			class = (class ^ uint32(c)) * fnvPrime
		}
	}
	if strings.HasPrefix(name, "ui-widget") {
		hints &^= Aside // jQuery UI calls everything a widget.
	}
	if namesState {
		class = 0
	}
	return hints, class
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
