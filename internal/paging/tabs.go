package paging

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// An answer may be shared out among tabs that the form has no field for: "Current (110)", "Archive (70)".
// The page's total is then only the open tab's. Facets look the same, but none of them is open until a
// person picks one, or else they set a field of the form. A tab that a safe link opens is tried like any
// other link. The counts are read here for the sake of the rest, whose matches are known to be left.

// Tabs are the counted parts of an answer.
type Tabs struct {
	Open   int // the matches in the tab that is shown
	Closed int // the matches in the tabs that none of the page's [Offers] opens
}

type tab struct {
	count   int
	open    bool
	saysAll bool // its label is a word such as "All"
	offered bool // its link is among the page's [Offers]
}

// maxTabs is the most tabs in a row. A longer row is a menu of facets.
const maxTabs = 8

// tabLabel matches "Archive (1,270)", and "Archive 1270" where the count is a badge.
var tabLabel = regexp.MustCompile(`^(\pL[^\d(\[]*?)\s*[(\[]?(\d[\d,. ]*)[)\]]?$`)

// ReadTabs reports whether a page shows one tab of several, none of which holds the others.
func ReadTabs(p *outline.Page, answer Answer) (Tabs, bool) {
	var g *gate
	for i := 1; i < len(p.Nodes); i++ {
		first := &p.Nodes[i]
		isFirstOfSeveral := first.IsFirstChild() && p.After(first) != nil
		if !isFirstOfSeveral || !endsInCount(p, first) || answer.InRecord(first) {
			continue
		}
		if g == nil {
			g = newGate(p, answer)
		}
		if row := withoutAll(rowOfTabs(g, first)); row != nil {
			return sumTabs(row), true
		}
	}
	return Tabs{}, false
}

// endsInCount is a quick test that spares most elements the matching of tabLabel.
func endsInCount(p *outline.Page, n *outline.Node) bool {
	text := p.Raw(n)
	return text != "" && len(text) <= maxLabel && strings.ContainsAny(text[len(text)-1:], "0123456789)]")
}

// rowOfTabs reads an element and its siblings, or returns nil unless they are tabs of which one is open.
// That one is marked so, or else is the only one that has matches and leads nowhere.
func rowOfTabs(g *gate, first *outline.Node) (row []tab) {
	var links []*outline.Node
	opened := 0
	for n := first; n != nil; n = g.page.After(n) {
		label := tabLabel.FindStringSubmatch(g.page.Raw(n))
		if label == nil || len(row) == maxTabs {
			return nil
		}
		t := tab{count: leadingNumber(strings.ReplaceAll(label[2], " ", "")), saysAll: lang.AllTab.Opens(lang.Read(label[1]).Terms)}
		link := firstIn(g.page, n, isControl)
		t.open = firstIn(g.page, n, isOpen) != nil || link == nil && t.count > 0
		if t.open {
			opened++
		}
		row, links = append(row, t), append(links, link)
	}
	if opened != 1 {
		return nil
	}
	for i, t := range row {
		if t.open || t.count == 0 {
			continue
		}
		if !keepsFields(g, links[i]) {
			return nil
		}
		if isPlainLink(links[i]) {
			link, isOffered := offerReader{g}.link(links[i])
			row[i].offered = isOffered && link.URL != ""
		}
	}
	return row
}

// keepsFields reports whether a tab's control leaves every field of the form as it is. Only a plain link
// shows what it sends, so any other control is believed unless it is part of another task.
func keepsFields(g *gate, link *outline.Node) bool {
	if !isPlainLink(link) {
		return !g.partOfTask(controlAt(g.page, link))
	}
	request := g.admitAddress(link, link.Href)
	if request == nil {
		return false
	}
	here, there, repeatsField := weburl.Parameters(g.page.URL), weburl.Parameters(request.URL), false
	for _, parameters := range []url.Values{here, there} {
		for name := range parameters {
			if !g.search.hasField(name) || g.search.onlyArranges(name) {
				continue
			}
			if here.Get(name) != there.Get(name) {
				return false
			}
			repeatsField = repeatsField || there.Has(name)
		}
	}
	return repeatsField || g.search.staysOnPath(request.URL)
}

// withoutAll drops a tab that holds the others, by its name or its count. If that one is open, it returns nil.
func withoutAll(row []tab) []tab {
	sum, filled := 0, 0
	for _, t := range row {
		sum, filled = sum+t.count, filled+min(t.count, 1)
	}
	// A tab that holds the rest has half of the sum. But so has each of just two tabs with the same count.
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
	for _, t := range row {
		if t.open {
			tabs.Open = t.count
		} else if !t.offered {
			tabs.Closed += t.count
		}
	}
	return tabs
}
