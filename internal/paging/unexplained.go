package paging

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A link after the last record can be tried, but a button that a script works cannot, and it may load more
// records in any language or by a picture. So this file does not ask whether such a control leads on, but
// whether anything shows that it does not.

// A Button is a control after the records that is no plain link, and that nothing on its page explains.
type Button struct {
	Name     string // the same for that control on other answers
	SaysMore bool   // its words or its class say that it shows more
}

func unexplainedButtons(f nextFinder) (buttons []Button) {
	g := f.gate
	p, last := g.page, g.records.last
	for i := last.End; i < len(p.Nodes) && g.records.areNear(&p.Nodes[i]); i++ {
		n := &p.Nodes[i]
		isElsewhere := n.Zone&^last.Zone&outline.Chrome != 0 && !inPagerZone(n)
		if n.Len() > maxLabel || isElsewhere {
			continue
		}
		if isPlainLink(n) {
			i = n.End - 1
			continue
		}
		c := controlAt(p, n)
		saysMore := saysMore(c)
		if !mayBeButton(p, n, saysMore) {
			continue
		}
		i = n.End - 1 // What is inside it is only its label.
		if isDisabled(n) || g.partOfTask(c) {
			continue
		}
		if saysMore || !isExplained(f, c) {
			name := n.Tag.String() + " " + n.Attr("class") + " " + strings.Join(nameWords(c.label), " ")
			buttons = append(buttons, Button{Name: name, SaysMore: saysMore})
		}
	}
	return buttons
}

// mayBeButton reports whether an element is a control, or looks like one. A script can make any element a
// button and leave no trace in the markup, as in <div class=load-more>.
func mayBeButton(p *outline.Page, n *outline.Node, saysMore bool) bool {
	if isControl(n) {
		return true
	}
	return (saysMore || n.Attr("role") == "button") && firstIn(p, n, isControl) == nil
}

// saysMore reports whether an element's words or names say that it shows more.
func saysMore(c control) bool {
	said := lang.Read(c.label)
	isNamedSo := mentions(c.node.Attr("class")+" "+c.node.Attr("id"), lang.MoreClass)
	if isControl(c.node) {
		return isNamedSo || lang.LoadMore.In(said.Terms) || lang.More.Has(said.Text)
	}
	// Any other element may be an empty placeholder, or only remark that there are "No more results".
	isRemark := c.label == "" || lang.NoResults.In(said.Terms)
	return isNamedSo && !isRemark || lang.LoadMore.Has(said.Text)
}

// isExplained reports whether the page shows what a control is for, and that is not more records.
func isExplained(f nextFinder, c control) bool {
	n := c.node
	if at := slices.IndexFunc(f.controls.all, func(known control) bool { return known.node == n }); at >= 0 {
		c = f.controls.all[at]
	}
	// The parts of a pager have been weighed as such. That includes the dead "Next" of a last page.
	if score, _ := f.weigh(c); c.number > 0 || c.byNumbers || score >= nextThreshold {
		return true
	}
	if leadsBack := (n.Hints|n.Parent.Hints)&outline.Previous != 0 || isArrow(c.label, "<‹«←◀◄"); leadsBack {
		return true
	}
	if isAnchor := len(n.Href) > 1 && n.Href[0] == '#' && !n.Scripted; isAnchor || strings.EqualFold(n.Attr("type"), "reset") {
		return true
	}
	return saysOtherPurpose(c) || MayAct(f.gate.page, n) || sendsFields(&f.gate.records, n)
}

// saysOtherPurpose reports whether a control says that it exports or prints, goes back, sorts or searches.
func saysOtherPurpose(c control) bool {
	n := c.node
	names := strings.Join(nameWords(n.Attr("class")+" "+n.Attr("onclick")), " ")
	if lang.OtherFormat.In(lang.Read(c.label + " " + n.Attr("title") + " " + names).Terms) {
		return true
	}
	label := lang.Read(c.label).Terms
	return lang.Back.In(label) || lang.Sort.In(label) || lang.Search.In(label)
}

// sendsFields reports whether a control belongs to a form that has something to fill in, and not the records.
func sendsFields(records *recordArea, n *outline.Node) bool {
	for ; n != nil && !records.areInside(n); n = n.Parent {
		if n.Tag == atom.Form {
			return n.Fields > 0
		}
	}
	return false
}
