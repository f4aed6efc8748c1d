package paging

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/text/phrase"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// An answer may be shared out among tabs that the form has no field for: "Current (110)", "Archive (70)".
// The page's total is then only the open tab's. Facets look the same, but none of them is open until a
// person picks one, or else they set a field of the form.

// Tabs are the counted parts of an answer.
type Tabs struct {
	Open  int                // the matches in the tab that is shown
	Total int                // and in all of them
	Next  *formmodel.Request // for the following tab that has any, or nil
}

type tab struct {
	count   int
	open    bool
	saysAll bool
	request *formmodel.Request // nil for the open one
}

const maxTabs = 8

var (
	// tabLabel matches "Archive (1,270)", and "Archive 1270" where the count is a badge.
	tabLabel = regexp.MustCompile(`^(\pL[^\d(\[]*?)\s*[(\[]?(\d[\d,. ]*)[)\]]?$`)
	allWords = phrase.NewSet(`all, everything, alle, alles, gesamt, tous, toutes, tout, todos, todas, todo, tudo, tutti, tutte, tutto,
		alla, allt, kaikki, wszystk*, vše*, összes, tümü, όλα, все, всі, すべて, 全て, 全部, 전체`)
)

// ReadTabs reports whether a page shows one tab of several, none of which holds the others.
func ReadTabs(p *outline.Page, answer Answer) (Tabs, bool) {
	for i := range p.Nodes {
		open := &p.Nodes[i]
		if open.Len() > maxLabel || open.Parent == nil || !isOpen(open) || !tabLabel.MatchString(p.Raw(open)) {
			continue
		}
		for open.Parent.Parent != nil && p.Raw(open.Parent) == p.Raw(open) {
			open = open.Parent
		}
		if row := withoutAll(newPager(p, answer).tabsBeside(open)); row != nil {
			return sumTabs(row), true
		}
	}
	return Tabs{}, false
}

func isOpen(n *outline.Node) bool {
	return n.Hints&outline.Current != 0 && !isDisabled(n) || n.Attr("aria-selected") == "true"
}

// tabsBeside reads the row that the open tab stands in, or returns nil if it is no row of tabs.
func (g *Pager) tabsBeside(open *outline.Node) (row []tab) {
	for n := &g.page.Nodes[open.Parent.Index+1]; n != nil; n = g.page.After(n) {
		label := tabLabel.FindStringSubmatch(g.page.Raw(n))
		if label == nil || len(row) == maxTabs {
			return nil
		}
		t := tab{count: leadingNumber(strings.ReplaceAll(label[2], " ", "")), open: n == open, saysAll: allWords.Opens(phrase.Read(label[1]))}
		if !t.open && t.count > 0 {
			if t.request = g.sameSearch(n); t.request == nil {
				return nil
			}
		}
		row = append(row, t)
	}
	return row
}

// sameSearch is the request of a tab's link, if that leaves every field of the form as it is.
func (g *Pager) sameSearch(tab *outline.Node) *formmodel.Request {
	at := slices.IndexFunc(g.page.Nodes[tab.Index:tab.End], func(n outline.Node) bool { return n.Tag == atom.A && isPlainLink(&n) })
	if at < 0 {
		return nil
	}
	link := &g.page.Nodes[tab.Index+at]
	request := g.follow(link, link.Href)
	if request == nil || !g.staysOnPath(request.URL) {
		return nil
	}
	here, there := weburl.Parameters(g.page.URL), weburl.Parameters(request.URL)
	for _, parameters := range []url.Values{here, there} {
		for name := range parameters {
			if g.isSearchField(name) && here.Get(name) != there.Get(name) && !g.arranges(name) {
				return nil
			}
		}
	}
	return request
}

// arranges reports whether a field of the form only sorts an answer, or sizes its pages.
func (g *Pager) arranges(name string) bool {
	if g.answer.Form == nil {
		return setsSize(name)
	}
	role := g.answer.Form.Field(name).Role
	return role == formmodel.RoleSort || role == formmodel.RolePageSize
}

// withoutAll drops a tab that holds the others, by its name or its count. If that one is open, it returns nil.
func withoutAll(row []tab) []tab {
	sum, filled := 0, 0
	for _, t := range row {
		sum, filled = sum+t.count, filled+min(t.count, 1)
	}
	at := slices.IndexFunc(row, func(t tab) bool { return t.saysAll || filled > 2 && 2*t.count == sum })
	if at >= 0 && !row[at].open {
		return slices.Delete(row, at, at+1)
	}
	if at >= 0 || len(row) < 2 {
		return nil
	}
	return row
}

func sumTabs(row []tab) (tabs Tabs) {
	passed := false
	for _, t := range row {
		tabs.Total += t.count
		if t.open {
			tabs.Open, passed = t.count, true
		} else if passed && tabs.Next == nil {
			tabs.Next = t.request
		}
	}
	return tabs
}
