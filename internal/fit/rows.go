package fit

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// LeavesOutRows reports whether an answer has elements that stand among those which a selector picks, and are built
// like them, but are not picked. A selector with a condition, such as ":not(.closed)", leaves rows out on purpose.
func LeavesOutRows(selector string, x *response.Exchange) bool {
	matcher, err := cascadia.ParseGroup(selector)
	if err != nil || strings.Contains(selector, ":") {
		return false
	}
	doc, err := dom.Parse(x.URL, x.Header.Get("Content-Type"), x.Body)
	if err != nil {
		return false // the judge has said so
	}
	rows := cascadia.QueryAll(doc.Root, matcher)
	builds, parents := map[string]bool{}, map[*html.Node]bool{}
	for _, row := range rows {
		builds[buildOf(row)], parents[row.Parent] = true, true
	}
	leftOut := 0
	for parent := range parents {
		siblings := elementsIn(parent)
		if first := slices.IndexFunc(siblings, matcher.Match); siblings[first].DataAtom == atom.Tr {
			siblings = siblings[min(first, 1):] // a header may be built like any row
		}
		for _, n := range siblings {
			if !matcher.Match(n) && builds[buildOf(n)] && len(elementsIn(n)) > 1 {
				leftOut++
			}
		}
	}
	return leftOut > 0 && leftOut != len(rows) // with as many, each record goes on in a second element
}

// buildOf is an element's tag, and those of its children.
func buildOf(n *html.Node) string {
	tags := []string{n.Data}
	for _, child := range elementsIn(n) {
		tags = append(tags, child.Data)
	}
	return strings.Join(tags, " ")
}

func elementsIn(n *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(n.ChildNodes()), func(child *html.Node) bool { return child.Type != html.ElementNode })
}
