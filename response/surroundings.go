package response

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// When nothing matches, the best list on the page is some part of the template: a panel of settings, or
// the latest news. It can be known in any language, since it also stood beside the records on an earlier answer.

// maxSurroundings bounds the lines that are remembered.
const maxSurroundings = 4096

// learnSurroundings remembers the lines outside the first list that is beyond doubt.
func (m *layoutMemory) learnSurroundings(a *answer) {
	if m.surroundings != nil {
		return
	}
	m.surroundings = map[uint64]bool{}
	items, text := a.list.Items, a.page.Text
	for _, part := range []string{text[:items[0].First.From], text[items[len(items)-1].Last.To:]} {
		for line := range strings.SplitSeq(part, "\n") {
			if len(m.surroundings) < maxSurroundings {
				m.surroundings[hashText(line)] = true
			}
		}
	}
}

// listsFormsOptions reports whether a list is only the labels of one of the form's rows of tick boxes or radio buttons.
func (f *listFinder) listsFormsOptions(list region.List) bool {
	if f.Form == nil || len(list.Items) < minList {
		return false
	}
	return slices.ContainsFunc(f.Form.Fields, func(field *formmodel.Field) bool {
		isNoOption := func(it region.Item) bool {
			if it.Link != nil || it.First.Tag == atom.Tr || !hasInput(it.First.HTML, field.Name) {
				return true // a row of records may have a tick box too
			}
			text := outline.Line(f.page.Text[it.First.From:it.Last.To])
			return !slices.ContainsFunc(field.Options, func(o formmodel.Option) bool { return o.Label == text })
		}
		return !slices.ContainsFunc(list.Items, isNoOption)
	})
}

func hasInput(item *html.Node, name string) bool {
	for n := range item.Descendants() {
		if n.DataAtom == atom.Input && dom.Attr(n, "name") == name {
			return true
		}
	}
	return false
}

// isSurrounding reports whether a list is a part of the form, or stands in a new place and says only what
// has stood beside the records.
func (f *listFinder) isSurrounding(list region.List) bool {
	if f.listsFormsOptions(list) {
		return true
	}
	m := f.layout
	if m == nil || m.surroundings == nil {
		return false
	}
	if len(list.Items) < minList || m.knows(list) {
		return false
	}
	return !slices.ContainsFunc(list.Items, func(it region.Item) bool {
		for line := range strings.SplitSeq(strings.TrimSpace(f.page.Text[it.First.From:it.Last.To]), "\n") {
			if !m.surroundings[hashText(line)] {
				return true
			}
		}
		return false
	})
}

// bestList is the likeliest list that is no part of the surroundings.
func (f *listFinder) bestList(prior region.Prior) region.List {
	const maxPassedOver = 3
	list := region.Find(f.page, prior)
	for range maxPassedOver {
		if list.Score < region.Plausible || !f.isSurrounding(list) {
			return list
		}
		refuted := map[uint64]bool{list.Path: true}
		maps.Copy(refuted, prior.Refuted)
		prior.Refuted = refuted
		list = region.Find(f.page, prior)
	}
	if f.isSurrounding(list) {
		return region.List{}
	}
	return list
}
