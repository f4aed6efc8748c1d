package response

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/region"
)

// readDetail reads a page that is about one record.
func readDetail(p *outline.Page) Record {
	main := mainContent(p)
	r := Record{Title: strings.Clone(p.Title), Text: contentText(p, main), Fields: map[string]string{}}
	for _, n := range p.Below(main) {
		if n.Tag == atom.H1 && n.Len() > 0 && (n.Zone&outline.Chrome == 0 || n.LinkText == 0) {
			r.Title = outline.Line(p.Raw(&n))
			break
		}
	}
	reader := fieldReader{page: p}
	for _, f := range reader.read(region.Item{First: main, Last: main}) {
		r.Fields[f.name] = f.value
	}
	return r
}

// mainContent is the outermost element that is marked as the content and holds much of the prose.
func mainContent(p *outline.Page) *outline.Node {
	root := &p.Nodes[0]
	for i := range p.Nodes {
		n := &p.Nodes[i]
		marked := n.Hints&outline.Main != 0 || n.Tag == atom.Article
		if marked && n.Tag != atom.Body && n.Zone&outline.Chrome == 0 && (n.Len()-n.LinkText)*3 > root.Len()-root.LinkText {
			return n
		}
	}
	return root
}

// contentText is an element's text without the menus, sidebars and skip links inside it.
func contentText(p *outline.Page, main *outline.Node) string {
	var parts []string
	from := main.From
	for i := main.Index + 1; i < main.End; i++ {
		n := &p.Nodes[i]
		if n.Hints&outline.Chrome != 0 || strings.HasPrefix(n.Href, "#") && strings.Contains(p.Raw(n), " to ") {
			parts = append(parts, p.Text[from:n.From])
			from, i = n.To, n.End-1
		}
	}
	return strings.Clone(dom.Collapse(strings.Join(append(parts, p.Text[from:main.To]), " ")))
}
