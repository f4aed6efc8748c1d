package response

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file reads a record's own page: its main content, without the menus and sidebars around it.

// Details returns r with its own page read into it. x is the answer to a request for r.URL. The page's text replaces
// a shorter snippet, and its fields, tables and links are added. The ID stays, and so do the title and the fields
// that r has. If the page is an HTTP error or no HTML, r is returned as it is, with an error.
func (j Judge) Details(ctx context.Context, r Record, x *Exchange) (Record, error) {
	if err := ctx.Err(); err != nil {
		return r, err
	}
	j, x = j.guidedBy(x)
	rules, err := j.compile()
	if err != nil {
		return r, err
	}
	if x.Status >= http.StatusBadRequest {
		return r, fmt.Errorf("read %s: %s", x.URL, byStatus(x.Status).Reason)
	}
	if kind := x.Header.Get("Content-Type"); kind != "" && !strings.Contains(strings.ToLower(kind)+http.DetectContentType(x.Body), "html") {
		return r, fmt.Errorf("read %s: it is %s, %w", x.URL, kind, dom.ErrNotHTML)
	}
	page, err := parsePage(x)
	if err != nil {
		return r, err
	}
	own := readDetail(x, page, rules)
	maps.Copy(own.Fields, r.Fields)
	r.Title, r.Fields = cmp.Or(r.Title, own.Title), own.Fields
	r.Tables, r.Links = own.Tables, joinLinks(x, r.Links, own.Links)
	if len(own.Text) > len(r.Text) {
		r.Text = own.Text
	}
	addPanes(x, &r, page, rules)
	return r, nil
}

// readDetail reads a page that is about one record.
func readDetail(x *Exchange, p *outline.Page, rules rules) Record {
	main := mainContent(p)
	r := Record{Title: strings.Clone(p.Title), Text: contentText(p, main), Fields: map[string]string{}}
	for _, n := range p.Below(main) {
		isSiteName := n.Zone&outline.Chrome != 0 && n.LinkText > 0 // A logo in the banner links to the home page.
		if n.Tag == atom.H1 && n.Len() > 0 && !isSiteName {
			r.Title = outline.Line(p.Raw(&n))
			break
		}
	}
	r.Tables, r.Links = readTables(x, p, main), contentLinks(x, p, main)
	reader := fieldReader{page: p, attributes: x.Attributes}
	for _, f := range reader.read(region.Item{First: main, Last: main}) {
		r.Fields[f.name] = f.value
	}
	reader.fields = reader.fields[:0]
	reader.icons(region.Item{First: main, Last: main})
	for _, f := range reader.fields {
		if f.name != iconField && !slices.ContainsFunc(r.Tables, func(t Table) bool { return slices.Contains(t.Columns, f.name) }) {
			r.imply(f)
		}
	}
	if reader.overflowed {
		leaveOut(x, maxFieldsNote)
	}
	r.URL = strings.Clone(weburl.WithoutFragment(x.URL))
	readLinkedData(p).describe(&r, x)
	rules.filter(&r, p, p.Nodes)
	return r
}

// mainContent is the outermost element that is marked as the content and holds more than a third of the page's prose.
// Failing that, it is the whole page.
func mainContent(p *outline.Page) *outline.Node {
	root := &p.Nodes[0]
	for i := range p.Nodes {
		n := &p.Nodes[i]
		marked := n.Hints&outline.Main != 0 || n.Tag == atom.Article
		if !marked || n.Tag == atom.Body || n.Zone&outline.Chrome != 0 {
			continue
		}
		if (n.Len()-n.LinkText)*3 > root.Len()-root.LinkText {
			return n
		}
	}
	return root
}

// surroundsContent reports whether an element inside main is a menu, a sidebar, a small form or a skip link.
func surroundsContent(p *outline.Page, main, n *outline.Node) bool {
	if n.Hints&outline.Chrome != 0 {
		return true
	}
	if n.Tag == atom.Form && n.Fields > 0 {
		return n.Len()*2 < main.Len() || n.Zone&outline.Byline != 0
	}
	return strings.HasPrefix(n.Href, "#") && strings.Contains(p.Raw(n), " to ")
}

// contentText is an element's text without the menus, sidebars, small forms and skip links inside it.
func contentText(p *outline.Page, main *outline.Node) string {
	var parts []string
	from := main.From
	for i := main.Index + 1; i < main.End; i++ {
		if n := &p.Nodes[i]; surroundsContent(p, main, n) {
			parts = append(parts, p.Text[from:n.From])
			from, i = n.To, n.End-1
		}
	}
	return strings.Clone(dom.Collapse(strings.Join(append(parts, p.Text[from:main.To]), " ")))
}
