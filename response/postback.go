package response

import (
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// In an ASP.NET grid, a row's link has no address: it posts the whole page back. This file finds the postback that
// only shows a row's record, so that a crawl can read that record's page.

// viewingPostback matches the code of a link that posts back with no command, or with one that only shows a row,
// as in __doPostBack('grid','Select$3').
var viewingPostback = regexp.MustCompile(`(?i)^\s*__doPostBack\(\s*['"][\w$:]+['"]\s*,\s*['"]((select|view|show|open|details?)\$\d+)?['"]\s*\);?$`)

// openers returns [handoff.Notes.Open] for records that are still in the list's order, or nil if no row needs it.
func openers(a *answer, records []Record) func(string) *formmodel.Request {
	links := map[string]*outline.Node{}
	reader := linkReader{rowList{a.page, a.list.Items, a.asked}}
	var labels map[string]int
	for i, r := range records {
		if r.URL != "" {
			continue
		}
		if labels == nil {
			labels = reader.linkLabels()
		}
		if n := reader.viewingLink(i, r.Title, labels); n != nil && links[r.ID] == nil {
			links[r.ID] = n
		}
	}
	if len(links) == 0 {
		return nil
	}
	controls := a.controls()
	return func(id string) *formmodel.Request {
		if links[id] == nil {
			return nil
		}
		return controls.Named(links[id]).Request
	}
}

// linkLabels counts the page's links by their text.
func (l linkReader) linkLabels() map[string]int {
	labels := map[string]int{}
	for i := range l.page.Nodes {
		if n := &l.page.Nodes[i]; n.Href != "" {
			labels[l.page.Label(n)]++
		}
	}
	return labels
}

// viewingLink is the nth row's postback that says "details", or that is the row's own name or number.
// A command would read the same in other rows.
func (l linkReader) viewingLink(nth int, title string, labels map[string]int) *outline.Node {
	items := l.items
	for i := items[nth].First.Index; i < items[nth].Last.End; i++ {
		n := &l.page.Nodes[i]
		code, isScript := weburl.ScriptCode(n.Href)
		if !isScript || n.Attr("onclick") != "" || !viewingPostback.MatchString(code) {
			continue
		}
		label := l.page.Label(n)
		isRare := len(items) >= minList && labels[label]*2 <= len(items)
		isOwnName := isRare && outline.Line(label) == title
		isOwnNumber := labels[label] == 1 && textkind.IsCode(label)
		if isOwnName || isOwnNumber || lang.ViewLabel.Has(strings.ToLower(strings.Trim(label, " .…»›>→"))) {
			return n
		}
	}
	return nil
}
