package recordpages

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A record's page has other links about the same record, and some of them act: "Watch", "Reserve", in any
// language. What sets tabs apart is that they are a choice, of which the page in hand is one. So a link is a
// tab only if it stands in a bar that shows which item is the current one, or that the markup calls tabs.

const (
	maxTabLabel = 60 // bytes
	barLevels   = 4  // how far a bar may stand above its link
)

// isTab takes a link that is about the page's record.
func isTab(p *outline.Page, link *outline.Node) bool {
	label := p.Label(link)
	if len(words.Split(label)) == 0 || len(label) > maxTabLabel || strings.Trim(label, "0123456789") == "" {
		return false
	}
	if link.Zone&outline.Pager != 0 || paging.MayAct(p, link) || changesView(p, link) {
		return false
	}
	item := link
	for up := 0; up < barLevels && item.Parent != nil && item.Tag != atom.Th; item, up = item.Parent, up+1 {
		if isCalledTab(item) {
			return true
		}
		if bar := item.Parent; p.Raw(bar) != p.Raw(item) {
			return isCalledTab(bar) && isBar(p, bar) || showsCurrent(p, bar, item)
		}
	}
	return false
}

// changesView holds for a link to the same content in another language, order or format.
func changesView(p *outline.Page, link *outline.Node) bool {
	if link.Attr("hreflang")+link.Attr("lang")+link.Attr("download") != "" {
		return true
	}
	return slices.ContainsFunc(changedParts(p.URL, p.Resolve(link.Href)), func(name string) bool {
		return lang.ViewParameter.Has(strings.ToLower(name))
	})
}

// isCalledTab is false for a pane, whose links are content.
func isCalledTab(n *outline.Node) bool {
	if role := n.Attr("role"); role != "" {
		return role == "tab" || role == "tablist"
	}
	return slices.ContainsFunc(strings.Fields(strings.ToLower(n.Attr("class")+" "+n.Attr("id"))), func(name string) bool {
		return lang.TabClass.Has(name[strings.LastIndexAny(name, "-_")+1:])
	})
}

// isBar holds for an element that has only short items, and marks between them.
func isBar(p *outline.Page, bar *outline.Node) bool {
	const separator = 4 // bytes
	loose := bar.Len()
	for n := &p.Nodes[bar.Index+1]; n != nil; n = p.After(n) {
		if n.Len() > maxTabLabel || n.Fields > 0 {
			return false
		}
		loose -= n.Len() + separator
	}
	return loose <= 0
}

// showsCurrent reports whether one other item of a bar stands for the page in hand: it links to it, is marked as
// current, or is the only one that is no link. A label before a value or before buttons, such as "Actions:", is none.
func showsCurrent(p *outline.Page, bar, item *outline.Node) bool {
	if !isBar(p, bar) {
		return false
	}
	var unlinked []*outline.Node
	links := 0
	for n := &p.Nodes[bar.Index+1]; n != nil; n = p.After(n) {
		switch {
		case len(words.Split(p.Raw(n))) == 0:
		case n != item && isCurrent(p, n):
			return true
		case n.LinkText == 0:
			unlinked = append(unlinked, n)
		default:
			links++
		}
	}
	if len(unlinked) != 1 || strings.ContainsAny(p.Raw(unlinked[0]), ":：") {
		return false
	}
	switch tag := unlinked[0].Tag; tag {
	case atom.Li:
		return item.Tag == atom.Li
	case atom.B, atom.Strong, atom.Span, atom.A, atom.Td:
		return links > 1 && isOneChoice(p, bar)
	}
	return false
}

// isCurrent reports whether an item of a bar is marked as the current one, or links to the page in hand.
func isCurrent(p *outline.Page, item *outline.Node) bool {
	return slices.ContainsFunc(p.Nodes[item.Index:item.End], func(n outline.Node) bool {
		if n.Hints&outline.Current != 0 && !strings.Contains(n.Attr("class"), "disabled") || n.Attr("aria-selected") == "true" {
			return true
		}
		// In a table's row, a link to the page itself is the record's name, and no tab.
		isPlainLink := n.Href != "" && n.Href[0] != '#' && !n.Scripted
		return isPlainLink && item.Parent.Tag != atom.Tr && p.Resolve(n.Href) == weburl.WithoutFragment(p.URL)
	})
}

// isOneChoice reports whether a bar's links all set the same part of the page's address.
func isOneChoice(p *outline.Page, bar *outline.Node) bool {
	var first []string
	for _, n := range p.Below(bar) {
		if n.Href == "" {
			continue
		}
		changed := changedParts(p.URL, p.Resolve(n.Href))
		if len(changed) != 1 || first != nil && !slices.Equal(first, changed) {
			return false
		}
		first = changed
	}
	return true
}
