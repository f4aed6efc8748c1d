package paging

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A pager may be only a list to choose from. "Rate this page" from 1 to 5 is such a list too, and acts.
// So counting from 1 is not enough: the options, the list's name or its caption must say "page" and no more.

// menuCandidate finds a list of pages, and its way to the following one. It gets the least score that is
// followed, so any link or button that leads on goes first.
func menuCandidate(g *gate) (Candidate, bool) {
	page := g.search.currentPage()
	for i := range g.page.Nodes {
		n := &g.page.Nodes[i]
		if n.Tag != atom.Select || g.records.contain(n) {
			continue
		}
		if g.search.form != nil && g.search.hasField(n.Attr("name")) {
			continue // Choosing from one of the search's own lists would change the query.
		}
		options, selected := optionsOf(n)
		if selected != page-1 || len(options) <= page || !listsPages(g.page, n, options) {
			continue
		}
		following := options[page]
		c := control{node: n, label: following.label, byNumbers: true}
		if g.partOfTask(c) {
			continue
		}
		d := unknownStyle
		if r := optionRequest(&g.requests, n, following); r != nil {
			d = g.admit(c, r, "a menu of pages")
		}
		signals := []string{"the following option", d.note}
		return Candidate{Label: c.label, Score: nextThreshold, Signals: signals, Request: d.request, Scripted: d.needsBrowser}, true
	}
	return Candidate{}, false
}

// optionRequest returns what choosing an option sends, or nil. Its value is either an address or a value for its form.
func optionRequest(b *requestBuilder, menu *outline.Node, chosen option) *controlRequest {
	value := cmp.Or(chosen.value, chosen.label)
	if strings.ContainsAny(value, "?/") {
		return b.visit(value)
	}
	if form := b.formAround(menu); form != nil && menu.Attr("name") != "" {
		return b.choose(menu, form, []script.Assignment{{Name: menu.Attr("name"), Value: value}})
	}
	return nil
}

// option is one choice of a select. Its value is empty if it states none.
type option struct{ label, value string }

func optionsOf(menu *outline.Node) (options []option, selected int) {
	for n := range menu.HTML.Descendants() {
		if n.DataAtom != atom.Option || n.FirstChild == nil {
			continue
		}
		if dom.HasAttr(n, "selected") {
			selected = len(options)
		}
		options = append(options, option{dom.Collapse(n.FirstChild.Data), dom.Attr(n, "value")})
	}
	return options, selected
}

// listsPages reports whether a list's options are ranges of records, or count from 1 and are said to be pages.
func listsPages(p *outline.Page, menu *outline.Node, options []option) bool {
	if areEvenRanges(options) {
		return true
	}
	allSayPage := true
	for i, o := range options {
		if said := lang.Read(o.label).Words; len(said) > 1 && lang.Page.Has(said[0]) {
			if said[1] != strconv.Itoa(i+1) {
				return false
			}
			continue
		}
		if pageNumber(o.label) != i+1 {
			return false
		}
		allSayPage = false
	}
	return allSayPage || isNamedPage(menu.Attr("name")) || isCaptionedPage(p, menu, len(options))
}

// areEvenRanges holds for "1 - 10", "11 - 20", "21 - 24".
func areEvenRanges(options []option) bool {
	const leastSize = 5
	size := 0
	for i, o := range options {
		ends := lang.Read(o.label).Words
		if len(ends) != 2 {
			return false
		}
		first, last := pageNumber(ends[0]), pageNumber(ends[1])
		size = cmp.Or(size, last)
		fitsPage := first <= last && last <= first+size-1
		if size < leastSize || first != i*size+1 || !fitsPage {
			return false
		}
	}
	return true
}

// isNamedPage holds for "page" and "ctl00$ddlPage", but not for "pageRating".
func isNamedPage(name string) bool {
	said := slices.DeleteFunc(nameWords(name[strings.LastIndexAny(name, "$:")+1:]), func(word string) bool { return lang.MenuName.Has(word) })
	return len(said) == 1 && lang.Page.Has(said[0])
}

// isCaptionedPage holds for "Page [ ]" at the start of a line, and for "… page [ ] of 9" where it has nine options.
func isCaptionedPage(p *outline.Page, menu *outline.Node, options int) bool {
	text := p.Text
	before := strings.TrimRight(text[max(0, menu.From-maxLabel):menu.From], " :\n")
	said := nameWords(before[strings.LastIndexByte(before, '\n')+1:])
	if len(said) == 0 || !lang.Page.Has(said[len(said)-1]) || strings.HasSuffix(before, "?") {
		return false
	}
	after := lang.Read(text[menu.To:min(len(text), menu.To+numberGap)]).Words
	return len(said) == 1 || slices.Contains(after[:min(len(after), 2)], strconv.Itoa(options))
}
