package paging

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// "Include expired" and "Notify me" may both be the search's own address with one parameter added. No
// list of verbs can tell them apart in every language, so a link is not trusted for lacking a known verb.
// Something has to speak for it: its words, the name of what it changes, or its place among tabs.

// SaysShows reports whether a link's label, or a name in its markup or address, is about showing records.
func SaysShows(label string, names ...string) bool {
	said := lang.Read(label)
	opensWithVerb := len(said.Words) > 0 && lang.Show.Has(said.Words[0]) && !lang.Submit.Has(said.Words[0])
	if opensWithVerb || lang.AllOption.Has(said.Text) || lang.Viewing.In(said.Terms) {
		return true
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(nameWords(name), func(word string) bool { return lang.ViewingParameter.Has(word) || lang.Viewing.Has(word) })
	})
}

// bracketedCount matches the end of "Lapsed (40)".
var bracketedCount = regexp.MustCompile(`[(\[]\d[\d,. ]*[)\]]$`)

// shows reports whether something speaks for a control's only showing another part of the answer.
func (g *Pager) shows(c control, changed url.Values) bool {
	var names []string
	for name := range changed {
		names = append(names, name)
	}
	return SaysShows(c.label, names...) || bracketedCount.MatchString(c.label) || g.isTab(c.node)
}

// isTab reports whether a control stands in a row of short items of which just one is marked as open.
func (g *Pager) isTab(n *outline.Node) bool {
	if n.Attr("role") == "tab" {
		return true
	}
	item := n
	if parent := n.Parent; parent != nil && parent.Parent != nil && strings.TrimSpace(g.page.Raw(parent)) == strings.TrimSpace(g.page.Raw(n)) {
		item = parent
	}
	var classes []int // how many each item has
	open := 0
	for other := &g.page.Nodes[item.Parent.Index+1]; other != nil; other = g.page.After(other) {
		if other.Len() > maxLabel || len(classes) == maxOffers {
			return false
		}
		if g.firstIn(other, isOpen) != nil || g.standsForOpenTab(other, item) {
			open++
		}
		classes = append(classes, len(strings.Fields(other.Attr("class"))))
	}
	if open == 0 && item.Tag == atom.Li { // the open one may be marked by a class in any language
		fewest := slices.Min(classes)
		open = len(slices.DeleteFunc(slices.Clone(classes), func(count int) bool { return count == fewest }))
	}
	return len(classes) > 1 && open == 1
}

// standsForOpenTab reports whether an element beside an item is like it, but leads nowhere. "Tools:" and
// "140 results" are not.
func (g *Pager) standsForOpenTab(other, item *outline.Node) bool {
	text := strings.TrimSpace(g.page.Raw(other))
	isAlike := other.Tag == item.Tag || other.Tag == atom.B || other.Tag == atom.Strong
	isLabel := text == "" || strings.HasSuffix(text, ":") || strings.ContainsAny(text, "0123456789")
	return isAlike && !isLabel && g.firstIn(other, isControl) == nil
}
