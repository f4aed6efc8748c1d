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

// pageMenu finds a list of pages, and its way to the following one. It weighs the least that is
// followed, so any link or button that leads on goes first.
func (g *Pager) pageMenu() (Candidate, bool) {
	page := max(g.answer.Page, 1)
	for i := range g.page.Nodes {
		n := &g.page.Nodes[i]
		if n.Tag != atom.Select || g.answer.InRecord(n) || g.answer.Form != nil && g.isSearchField(n.Attr("name")) {
			continue
		}
		options, selected := optionsOf(n)
		if selected != page-1 || len(options) <= page || !g.listsPages(n, options) {
			continue
		}
		c, value := control{node: n, label: options[page].label, amid: true}, cmp.Or(options[page].value, options[page].label)
		if g.partOfTask(c) {
			continue
		}
		var t *turn
		if strings.ContainsAny(value, "?/") {
			t = g.visit(value)
		} else if form := g.formAround(n); form != nil && n.Attr("name") != "" {
			t = g.choose(n, form, []script.Assignment{{Name: n.Attr("name"), Value: value}})
		}
		u := use{note: "no known style", unknown: true}
		if t != nil {
			u = g.admit(c, t, "a menu of pages")
		}
		return Candidate{Label: c.label, Score: nextThreshold, Signals: []string{"the following option", u.note}, Request: u.request, Scripted: u.unknown}, true
	}
	return Candidate{}, false
}

// option is one of a select's. Its value is empty if it states none.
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

func (g *Pager) listsPages(menu *outline.Node, options []option) bool {
	if areEvenRanges(options) {
		return true
	}
	saysPage := true
	for i, o := range options {
		said := lang.Read(o.label).Words
		worded := len(said) > 1 && lang.Page.Has(said[0])
		saysPage = saysPage && worded
		if worded && said[1] != strconv.Itoa(i+1) || !worded && pageNumber(o.label) != i+1 {
			return false
		}
	}
	return saysPage || isNamedPage(menu.Attr("name")) || g.isCaptionedPage(menu, len(options))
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
		if size < leastSize || first != i*size+1 || last > first+size-1 || last < first {
			return false
		}
	}
	return true
}

func isNamedPage(name string) bool {
	said := slices.DeleteFunc(nameWords(name[strings.LastIndexAny(name, "$:")+1:]), func(word string) bool { return lang.MenuName.Has(word) })
	return len(said) == 1 && lang.Page.Has(said[0])
}

// isCaptionedPage holds for "Page [ ]" at the start of a line, and for "… page [ ] of 9" where it has nine options.
func (g *Pager) isCaptionedPage(menu *outline.Node, options int) bool {
	text := g.page.Text
	before := strings.TrimRight(text[max(0, menu.From-maxLabel):menu.From], " :\n")
	said := nameWords(before[strings.LastIndexByte(before, '\n')+1:])
	if len(said) == 0 || !lang.Page.Has(said[len(said)-1]) || strings.HasSuffix(before, "?") {
		return false
	}
	after := lang.Read(text[menu.To:min(len(text), menu.To+maxGap/2)]).Words
	return len(said) == 1 || slices.Contains(after[:min(len(after), 2)], strconv.Itoa(options))
}
