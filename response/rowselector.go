package response

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A crawl writes what it has learned into a recipe, which names the records by a CSS selector. This file looks for a
// selector that picks just the records that the judge found.

// selectorSearch counts the answers on which a selector was looked for, since that is costly.
type selectorSearch struct{ tries int }

const maxSelectorTries = 3

// giveUp drops the selector, for a form whose records are in several lists.
func (s *selectorSearch) giveUp(crawl *handoff.Memory) {
	crawl.RowSelector, s.tries = "", maxSelectorTries
}

// try looks for a selector of the records on the first few answers that list several records.
func (s *selectorSearch) try(crawl *handoff.Memory, page *outline.Page, list region.List) {
	if crawl.RowSelector == "" && s.tries < maxSelectorTries {
		s.tries++
		crawl.RowSelector = rowSelector(page, list.Items)
	}
}

// plainName is a class or an id that needs no escape, and has no number that may differ on the next page.
var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z_-]*$`)

// rowSelector tries ever narrower selectors, such as "tr", "#hits tr" and "#hits tbody > tr:has(td)".
func rowSelector(page *outline.Page, items []region.Item) string {
	if slices.ContainsFunc(items, func(it region.Item) bool { return it.First != it.Last || it.First.Parent == nil }) {
		return "" // a record of several elements
	}
	first := items[0].First
	row, parent := sharedSelector(items, 0), sharedSelector(items, 1)
	around := ""
	for up := 1; around == "" && ancestor(first, up) != nil; up++ {
		if s := sharedSelector(items, up); strings.ContainsAny(s, "#.") {
			around = s + " "
		}
	}
	if !strings.Contains(row, ".") && around == "" && parent != "tbody" {
		row = parent + " > " + row
	}
	for _, ending := range []string{"", ":has(td)", ":not(:first-child)", ":has(a)"} {
		for _, selector := range []string{around + row + ending, around + parent + " > " + row + ending} {
			matcher, err := cascadia.Parse(selector)
			if err == nil && slices.EqualFunc(rules{records: matcher}.list(page).Items, items, func(a, b region.Item) bool { return a.First == b.First }) {
				return selector
			}
		}
	}
	return ""
}

func ancestor(n *outline.Node, up int) *outline.Node {
	for ; n != nil && up > 0; up-- {
		n = n.Parent
	}
	return n
}

// sharedSelector names the element so many levels above each item, by an id or a class that all of them have.
func sharedSelector(items []region.Item, up int) string {
	allHave := func(attribute, name string) bool {
		return plainName.MatchString(name) && !slices.ContainsFunc(items, func(it region.Item) bool {
			n := ancestor(it.First, up)
			return n == nil || !slices.Contains(strings.Fields(n.Attr(attribute)), name)
		})
	}
	n := ancestor(items[0].First, up)
	if id := n.Attr("id"); allHave("id", id) {
		return "#" + id
	}
	for class := range strings.FieldsSeq(n.Attr("class")) {
		if allHave("class", class) {
			return n.HTML.Data + "." + class
		}
	}
	return n.HTML.Data
}
