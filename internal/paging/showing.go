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
// This file looks for a sign in its favour: its words, the name of what it changes, or its place among tabs.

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

// onlyShows reports whether there is a sign that a control only shows another part of the answer.
// changed are the parameters by which its request differs from the search.
func onlyShows(p *outline.Page, c control, changed url.Values) bool {
	var names []string
	for name := range changed {
		names = append(names, name)
	}
	return SaysShows(c.label, names...) || bracketedCount.MatchString(c.label) || isTab(p, c.node)
}

// isTab reports whether a control stands in a row of short items of which just one is marked as open.
func isTab(p *outline.Page, n *outline.Node) bool {
	if n.Attr("role") == "tab" {
		return true
	}
	item := n // the control, or the element that only wraps it
	if parent := n.Parent; parent != nil && parent.Parent != nil && strings.TrimSpace(p.Raw(parent)) == strings.TrimSpace(p.Raw(n)) {
		item = parent
	}
	const maxTabs = 300
	var classes []int // how many class names each item has
	open := 0
	for other := &p.Nodes[item.Parent.Index+1]; other != nil; other = p.After(other) {
		if other.Len() > maxLabel || len(classes) == maxTabs {
			return false
		}
		if firstIn(p, other, isOpen) != nil || standsForOpenTab(p, other, item) {
			open++
		}
		classes = append(classes, len(strings.Fields(other.Attr("class"))))
	}
	// The open item may be marked by a class in any language, and then has more classes than the rest.
	if open == 0 && item.Tag == atom.Li {
		fewest := slices.Min(classes)
		open = len(slices.DeleteFunc(slices.Clone(classes), func(count int) bool { return count == fewest }))
	}
	return len(classes) > 1 && open == 1
}

// standsForOpenTab reports whether an element beside an item is like it, but leads nowhere, as
// the open tab often does. A caption such as "Tools:" or "140 results" is not one.
func standsForOpenTab(p *outline.Page, other, item *outline.Node) bool {
	text := strings.TrimSpace(p.Raw(other))
	isAlike := other.Tag == item.Tag || other.Tag == atom.B || other.Tag == atom.Strong
	isLabel := text == "" || strings.HasSuffix(text, ":") || strings.ContainsAny(text, "0123456789")
	return isAlike && !isLabel && firstIn(p, other, isControl) == nil
}
