package paging

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// pageMenu finds a list to choose a page from, as in "Page [2] of 9", and its way to the following one.
// It weighs the least that is followed, so any link or button that leads on goes first.
func (g *Pager) pageMenu() (Candidate, bool) {
	for i := range g.page.Nodes {
		n := &g.page.Nodes[i]
		if n.Tag != atom.Select || g.answer.InRecord(n) || !g.choosesPosition(n) {
			continue
		}
		label, value := followingOption(n, max(g.answer.Page, 1))
		c := control{node: n, label: label, amid: true}
		if value == "" || g.partOfTask(c) {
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
		return Candidate{Label: label, Score: nextThreshold, Signals: []string{"the following option", u.note}, Request: u.request, Scripted: u.unknown}, true
	}
	return Candidate{}, false
}

// choosesPosition tells a menu of pages from one of marks or months, by its name or the word before it.
func (g *Pager) choosesPosition(menu *outline.Node) bool {
	before := nameWords(g.page.Text[max(0, menu.From-maxGap):menu.From])
	said := slices.Concat(nameWords(menu.Attr("name")), before[max(0, len(before)-1):])
	return menu.Zone&outline.Pager != 0 || slices.ContainsFunc(said, func(word string) bool { return positionWords[word] && !vagueWords[word] })
}

// vagueWords name a position, but also a range's first month or day.
var vagueWords = words.Set(`from start first after von ab inicio debut`)

// followingOption is the one after a page's own, in a menu that counts from 1 and stands at that page.
func followingOption(menu *outline.Node, page int) (label, value string) {
	place, selected := 0, 1
	for option := range menu.HTML.Descendants() {
		if option.DataAtom != atom.Option || option.FirstChild == nil {
			continue
		}
		place++
		text := strings.TrimSpace(option.FirstChild.Data)
		if pageNumber(text) != place {
			return "", ""
		}
		if dom.HasAttr(option, "selected") {
			selected = place
		}
		if place == page+1 {
			label, value = text, cmp.Or(dom.Attr(option, "value"), text)
		}
	}
	if selected != page {
		return "", ""
	}
	return label, value
}
