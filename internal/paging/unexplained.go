package paging

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A link after the last record can be tried, but a button that a script works cannot, and it may load more
// records in any language or by a picture. So it is not asked whether such a control leads on, but whether
// anything shows that it does not.

// A Button is a control after the records that is no plain link, and that nothing on its page explains.
type Button struct {
	Name     string // the same for that control on other answers
	SaysMore bool   // its words or its class say that it shows more
}

// Unexplained are such controls.
func (g *Pager) Unexplained() (buttons []Button) {
	last := g.answer.Last
	for i := last.End; i < len(g.page.Nodes) && g.isNear(&g.page.Nodes[i]); i++ {
		n := &g.page.Nodes[i]
		if n.Len() > maxLabel || n.Zone&^last.Zone&outline.Chrome != 0 && n.Zone&outline.Pager == 0 {
			continue
		}
		if isPlainLink(n) {
			i = n.End - 1
			continue
		}
		c := control{node: n, label: g.page.Label(n)}
		saysMore := saysMore(c)
		wrapsControl := g.firstIn(n, isControl) != nil
		if !isControl(n) && (wrapsControl || !saysMore && n.Attr("role") != "button") {
			continue
		}
		if !isDisabled(n) && !g.partOfTask(c) && (saysMore || !g.explains(c)) {
			name := n.Tag.String() + " " + n.Attr("class") + " " + strings.Join(nameWords(c.label), " ")
			buttons = append(buttons, Button{Name: name, SaysMore: saysMore})
		}
		i = n.End - 1
	}
	return buttons
}

func saysMore(c control) bool {
	said := lang.Read(c.label)
	isNamedSo := slices.ContainsFunc(nameWords(c.node.Attr("class")+" "+c.node.Attr("id")), lang.MoreClass.Has)
	if !isControl(c.node) { // "No more results" is only a remark
		return isNamedSo && !lang.NoResults.In(said.Terms) && c.label != "" || lang.LoadMore.Has(said.Text)
	}
	return isNamedSo || lang.LoadMore.In(said.Terms) || lang.More.Has(said.Text)
}

// explains reports whether the page shows what a control is for, and that is not more records.
func (g *Pager) explains(c control) bool {
	n := c.node
	if at := slices.IndexFunc(g.controls, func(known control) bool { return known.node == n }); at >= 0 {
		c = g.controls[at]
	}
	// The parts of a pager have been weighed as such. That includes the dead "Next" of a last page.
	if score, _ := g.weigh(c); c.number > 0 || c.amid || score >= nextThreshold {
		return true
	}
	if leadsBack := (n.Hints|n.Parent.Hints)&outline.Previous != 0 || isArrow(c.label, "<‹«←◀◄"); leadsBack {
		return true
	}
	if isAnchor := len(n.Href) > 1 && n.Href[0] == '#' && !n.Scripted; isAnchor || strings.EqualFold(n.Attr("type"), "reset") {
		return true
	}
	said := lang.Read(c.label + " " + n.Attr("title") + " " + strings.Join(nameWords(n.Attr("class")+" "+n.Attr("onclick")), " ")).Terms
	label := lang.Read(c.label).Terms
	if lang.OtherFormat.In(said) || slices.ContainsFunc([]*lang.Concept{lang.Back, lang.Sort, lang.Search}, func(words *lang.Concept) bool { return words.In(label) }) {
		return true
	}
	return MayAct(g.page, n) || g.sendsFields(n)
}

// sendsFields reports whether a control belongs to a form that has something to fill in, and not the records.
func (g *Pager) sendsFields(n *outline.Node) bool {
	for ; n != nil && !g.holdsRecords(n); n = n.Parent {
		if n.Tag == atom.Form {
			return n.Fields > 0
		}
	}
	return false
}
