package response

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// A record's tabs may all be in its one page, which hides every pane but the first. A hidden element is such a
// pane if it stands beside one that is shown, and each has that role or a control that points at it.

const maxPanes = 32

// addPanes reads the hidden panes of a page into its record. The text of each becomes a line of its own.
func addPanes(x *Exchange, r *Record, p *outline.Page, rules rules) {
	labels := paneLabels(p)
	for _, pane := range hiddenPanes(p, labels) {
		doc := *p.Document
		doc.Root = &html.Node{Type: html.ElementNode, Data: "div", FirstChild: pane.FirstChild, LastChild: pane.LastChild}
		own := readDetail(x, outline.New(&doc), rules)
		if own.Text == "" {
			continue
		}
		r.Text, r.Links = r.Text+"\n"+own.Text, joinLinks(x, r.Links, own.Links)
		for name, value := range own.Fields {
			r.Fields[name] = cmp.Or(r.Fields[name], value)
		}
		for _, table := range own.Tables {
			table.Name = cmp.Or(table.Name, labels[dom.Attr(pane, "id")])
			r.Tables = append(r.Tables, table)
		}
	}
}

// paneLabels are the texts of the controls that point at elements of the page, by those elements' ids.
func paneLabels(p *outline.Page) map[string]string {
	labels := map[string]string{}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		id, isFragment := strings.CutPrefix(n.Href, "#")
		if !isFragment || id == "" {
			id = n.Attr("aria-controls")
		}
		if id != "" && n.Len() <= maxHead {
			labels[id] = outline.Line(p.Label(n))
		}
	}
	return labels
}

func hiddenPanes(p *outline.Page, labels map[string]string) (panes []*html.Node) {
	isPane := func(n *html.Node) bool {
		return n.Type == html.ElementNode && (dom.Attr(n, "role") == "tabpanel" || labels[dom.Attr(n, "id")] != "")
	}
	seen := map[*outline.Node]bool{}
	for i := 1; i < len(p.Nodes); i++ {
		shown := &p.Nodes[i]
		if box := shown.Parent; isPane(shown.HTML) && shown.Zone&outline.Chrome == 0 && !seen[box] {
			seen[box] = true
			for n := range box.HTML.ChildNodes() {
				isHidden := func() bool {
					return !slices.ContainsFunc(p.Below(box), func(m outline.Node) bool { return m.HTML == n })
				}
				isLikeShown := n.Data == shown.HTML.Data && isPane(n)
				if len(panes) < maxPanes && isLikeShown && isHidden() {
					panes = append(panes, n)
				}
			}
		}
	}
	return panes
}
