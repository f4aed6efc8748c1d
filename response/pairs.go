package response

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// A label needs no colon, as in <span>Town</span><span>York</span>. This file knows such a label by its coming again
// in record after record, each time before a value.

// pairs yields the elements that may be a label, each with its value. They are the children of a box
// that has text in an even number of children, and nowhere else.
func (r *fieldReader) pairs(nodes []outline.Node, yield func(label, value *outline.Node)) {
	var filled []*outline.Node
	for i := range nodes {
		box := &nodes[i]
		if box.End < box.Index+3 || box.Href != "" || box.Fields > 0 {
			continue
		}
		filled = filled[:0]
		covered := 0
		for n := &r.page.Nodes[box.Index+1]; n != nil; n = r.page.After(n) {
			if r.page.Raw(n) != "" {
				filled, covered = append(filled, n), covered+n.Len()+2
			}
		}
		if len(filled)%2 != 0 || covered < box.Len()-4 {
			continue
		}
		for j := 0; j < len(filled); j += 2 {
			label := filled[j]
			text := r.page.Raw(label)
			isLink := label.LinkText > 0 && label.Tag != atom.Td // A cell's label may link to its explanation.
			if !isLink && textkind.IsLabel(text) && !strings.ContainsAny(text, ":：\n") {
				yield(label, filled[j+1])
			}
		}
	}
}

// learnLabels finds the texts that most of the first records have before a value. There must be two such texts, and
// one of their values must vary, or they may be badges such as "In stock".
func (r *fieldReader) learnLabels(items []region.Item) {
	const sample = 6
	if items = items[:min(len(items), sample)]; len(items) < 2 || region.Header(r.page, items[0].First) != nil {
		return
	}
	counts, values, varies := map[string]int{}, map[string]string{}, map[string]bool{}
	for _, item := range items {
		r.pairs(r.page.Nodes[item.First.Index:item.Last.End], func(label, value *outline.Node) {
			name, text := r.page.Raw(label), r.page.Raw(value)
			if value.LinkText > 0 && values[name] == text && value.Tag == atom.A { // a button, not a value
				return
			}
			varies[name] = varies[name] || counts[name] > 0 && values[name] != text
			counts[name], values[name] = counts[name]+1, text
		})
	}
	r.labels = map[string]bool{}
	varied := false
	for name, count := range counts {
		if count > 1 && count*2 > len(items) {
			r.labels[strings.Clone(name)], varied = true, varied || varies[name]
		}
	}
	if len(r.labels) < 2 || !varied {
		clear(r.labels)
	}
}

// readPairs reads labels without a colon. In a list, a text that has not been learned as a label must be styled like one
// that has. A lone record has no list to learn from, so it must have two pairs that the markup shows to be such.
func (r *fieldReader) readPairs(nodes []outline.Node) {
	if r.labels != nil && len(r.labels) == 0 {
		return
	}
	var found [][2]*outline.Node
	var class uint32
	r.pairs(nodes, func(label, value *outline.Node) {
		isStyledAsLabel := class != 0 && label.Class == class && value.Class != class
		switch {
		case r.labels[r.page.Raw(label)]:
			class = label.Class
		case r.labels != nil && !isStyledAsLabel:
			return
		case r.labels == nil && !isMarkedLabel(r.page, label, value):
			return
		}
		found = append(found, [2]*outline.Node{label, value})
	})
	for _, pair := range found {
		if len(found) > 1 || r.labels != nil {
			r.add(r.page.Raw(pair[0]), r.page.Raw(pair[1]))
		}
	}
}

// isMarkedLabel reports whether the markup alone shows that one element labels the next.
func isMarkedLabel(p *outline.Page, label, value *outline.Node) bool {
	if label.Tag != atom.Td {
		return label.Tag == atom.Label || isSetApart(p, label, value)
	}
	// Two cells are a pair if they are all of their row, and the table has no header that makes them columns.
	const maxIndent = 3 // bytes
	fillsRow := value.End == value.Parent.End && label.From-label.Parent.From <= maxIndent
	return fillsRow && region.Header(p, label.Parent) == nil && !isBold(p, value)
}

func isBoldTag(tag atom.Atom) bool { return tag == atom.B || tag == atom.Strong }

// isBold reports whether an element is bold, or has all its text in a first child that is.
func isBold(p *outline.Page, n *outline.Node) bool {
	if !isBoldTag(n.Tag) && n.End > n.Index+1 && p.Raw(&p.Nodes[n.Index+1]) == p.Raw(n) {
		n = &p.Nodes[n.Index+1]
	}
	return isBoldTag(n.Tag)
}

// minList is the fewest records from which anything is learned. What fewer have in common may be chance.
const minList = 3

// recallLabels has a short list read by the labels of the form's longer ones, so that a record has the same
// fields in both. Otherwise it keeps the labels that this list has shown.
func (m *rowMemory) recallLabels(r *fieldReader, records int) {
	switch {
	case m == nil:
	case records < minList && m.labels != nil:
		r.labels = m.labels
	case records >= minList && len(r.labels) > 0:
		m.labels = r.labels
	}
}
