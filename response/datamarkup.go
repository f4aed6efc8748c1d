package response

import (
	"html"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// Data that is meant for a page often holds HTML: in single cells, or as the whole list.

const htmlType = "text/html; charset=utf-8"

var (
	// markup needs an end tag or a common empty element, so that "a <b" and "<none>" stay text.
	markup = regexp.MustCompile(`(?i)</(?:a|b|i|u|p|em|strong|mark|span|div|small|font|time|button|label|su[bp]|h[1-6]|li|t[dr]|article)>|<br ?/?>|<(?:img|input) `)
	entity = regexp.MustCompile(`&#?\w+;`)
)

func hasMarkup(text string) bool { return strings.Contains(text, "<") && markup.MatchString(text) }

// cellLink is a link that fills a cell. Its title is empty if its words name no record.
type cellLink struct{ address, title string }

// stripMarkup turns fields that are HTML into their text. It returns the link that is likeliest to be the record's own.
func stripMarkup(x *Exchange, fields object, order []string) (link cellLink) {
	var plain []string
	for _, name := range order {
		if !hasMarkup(fields[name]) {
			plain = append(plain, name)
			continue
		}
		doc, err := dom.Parse(x.URL, htmlType, []byte(fields[name]))
		if err != nil {
			continue // it stays as it was sent
		}
		page := outline.New(doc)
		fields[name] = outline.Line(page.Text)
		if found := linkFilling(page); link.address == "" || link.title == "" && found.title != "" {
			link = found
		}
	}
	if link.address == "" {
		return link
	}
	for _, name := range plain { // the row is written for a page, so its other cells are escaped too
		if strings.Contains(fields[name], "&") {
			fields[name] = entity.ReplaceAllStringFunc(fields[name], html.UnescapeString)
		}
	}
	return link
}

// linkFilling passes over a link in a sentence, which leads to something else, and one that acts.
func linkFilling(cell *outline.Page) cellLink {
	n := region.MainLink(cell, &cell.Nodes[0])
	if n == nil || 2*n.Len() < len(strings.TrimSpace(cell.Text)) || region.Acts(cell, n, n.Href) {
		return cellLink{}
	}
	link := cellLink{address: strings.Clone(cell.Resolve(n.Href))}
	if label := outline.Line(cell.Label(n)); textkind.IsName(label) && !textkind.IsGeneric(label) {
		link.title = label
	}
	return link
}

// readMarkup reads an answer whose list is HTML in a string. It reports false if it has none.
func (a dataAnswer) readMarkup() (Judgement, bool) {
	hasFailed := a.Status >= http.StatusBadRequest || a.flagsFailure() || a.errorText() != ""
	if hasFailed || len(a.list.Rows) > 0 {
		return Judgement{}, false
	}
	fragment := longestMarkup(a.root)
	if fragment == "" {
		return Judgement{}, false
	}
	if strings.HasPrefix(strings.TrimSpace(fragment), "<tr") { // outside a table, a parser drops rows
		fragment = "<table>" + fragment + "</table>"
	}
	page := *a.Exchange
	page.Body, page.Header = []byte(fragment), http.Header{"Content-Type": {htmlType}}
	out := readPage(&page, a.rules)
	if out.Verdict == Results {
		a.readPaging(&out)
	}
	return out, out.Verdict == Results || out.Cause == "" && a.total.Matches == 0
}

// longestMarkup is the longest string of HTML in a value. An array of such strings counts as one.
func longestMarkup(value any) (longest string) {
	switch v := value.(type) {
	case string:
		if hasMarkup(v) {
			return v
		}
	case []any:
		var parts []string
		for _, element := range v {
			if text, _ := element.(string); hasMarkup(text) {
				parts = append(parts, text)
			}
		}
		return strings.Join(parts, "\n")
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if inner := longestMarkup(v[name]); len(inner) > len(longest) {
				longest = inner
			}
		}
	}
	return longest
}
