package paging

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A task is anything else on a page that a visitor steps through with "Next": a poll, a basket, a sign-up.
// Using its control could act on the site. This file looks for the signs of one, in what a control would
// send and in the markup around it.

// leadsToTask reports whether what is new in a request names a task.
func (g *gate) leadsToTask(r *controlRequest) bool {
	s := &g.search
	isTaskOrStep := func(word string) bool { return (lang.Task.Has(word) || lang.Step.Has(word)) && !s.isFor(word) }
	if slices.ContainsFunc(s.newPathWords(r.request.URL), isTaskOrStep) {
		return true
	}
	if r.withPageNumbers() {
		return false
	}
	for name, values := range s.changes(r) {
		value := values[0]
		// A postback names the control that was clicked, as in "ctl00$poll$btnNext".
		if name == postBackTarget && mentions(value, lang.Task) && !mentions(value, lang.Answer) {
			return true
		}
		// A form around the whole page sends the fields of every box on it, whichever control is used.
		if g.wrapsRecords(r) || s.hasField(name) {
			continue
		}
		if mentions(name, lang.Task) || g.isTaskWord(value) {
			return true
		}
	}
	return false
}

// isTaskWord reports whether a word names a task, and is not there just because it was searched for.
func (g *gate) isTaskWord(word string) bool { return lang.Task.Has(word) && !g.search.isFor(word) }

// partOfTask reports whether a control's own markup, or a small box around it that holds no record, says
// that it does something else. It needs no request, so it also serves for controls that have none.
func (g *gate) partOfTask(c control) bool {
	if IsMarkedAsActing(c.node) || mentions(c.label, lang.Task) {
		return true
	}
	if c.withPageNumbers() {
		return false
	}
	const maxLevels, maxBoxNodes = 4, 60
	for n, up := c.node, 0; n != nil && up < maxLevels; n, up = n.Parent, up+1 {
		if n.End-n.Index >= maxBoxNodes || g.records.areInside(n) {
			break // This is a part of the page's layout, and its names say nothing of the control.
		}
		if mentions(n.Attr("class")+" "+n.Attr("id")+" "+n.Attr("name")+" "+path.Base(n.Attr("action")), lang.Task) {
			return true
		}
		if n.Hints&outline.Pager != 0 {
			return false
		}
		if up > 0 && g.isTaskBox(n) {
			return true
		}
	}
	return false
}

// IsMarkedAsActing reports whether a script sends a control by another method than GET, or asks for a confirmation first.
func IsMarkedAsActing(n *outline.Node) bool {
	if method := n.Attr("data-method") + n.Attr("data-turbo-method"); method != "" && !strings.EqualFold(method, "get") {
		return true
	}
	return slices.ContainsFunc(n.HTML.Attr, func(a html.Attribute) bool { return acting.AsksFirst(a.Key, a.Val) })
}

// isTaskBox reports whether a box has a heading that names a task, or puts a question and is not the search.
func (g *gate) isTaskBox(box *outline.Node) bool {
	takesReply := false
	for i := box.Index + 1; i < box.End; i++ {
		n := &g.page.Nodes[i]
		switch {
		case n.Hints&outline.Title != 0 || n.Tag == atom.Legend:
			if n.Parent == box && slices.ContainsFunc(nameWords(g.page.Raw(n)), g.isTaskWord) {
				return true
			}
		case g.isSearchBox(n):
			return false
		case n.Tag == atom.Textarea || n.Tag == atom.Input && strings.EqualFold(n.Attr("type"), "radio"):
			takesReply = takesReply || !g.search.hasSetting(n.Attr("name"))
		}
	}
	return takesReply && strings.Contains(g.page.Raw(box), "?")
}

// isSearchBox reports whether an element is a text box or a list that the search's form has, and that takes one value.
func (g *gate) isSearchBox(n *outline.Node) bool {
	if n.Fields == 0 || g.search.form == nil {
		return false
	}
	name := n.Attr("name")
	return name != "" && g.search.hasField(name) && !g.search.form.Field(name).Multiple
}
