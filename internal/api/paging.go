package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/jsonstring"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Page is the answer to a call.
type Page struct {
	response.Judgement
	Body []byte
	// Failed says that the site was down or turned the crawl away, so that the page shows nothing of the call.
	Failed bool
}

func (p Page) rows() int { return cmp.Or(p.Rows, len(p.Records)) }

func (p Page) lists() bool { return p.Verdict == response.Results && len(p.Records) > 0 }

// hasMore reports whether the page's total says that it is not the whole answer.
func (p Page) hasMore() bool { return p.Total > p.rows() }

// pager turns the pages of a call. It has no state: each page follows from the call for the one before.
type pager recipe.Paging

func (g pager) first() int {
	if g.First == nil {
		return 0
	}
	return *g.First
}

func (g pager) position() string { return g.Page + g.Offset + g.Cursor }

// begin sets a call to the first page, at the largest size.
func (g pager) begin(c Call) Call {
	switch {
	case g.Cursor != "":
		if c.Get(g.Cursor).Value() != "" {
			c = c.Without(g.Cursor)
		}
	case g.position() != "":
		c = c.withInteger(g.position(), g.first())
	}
	return g.sized(c, g.Rows)
}

func (g pager) sized(c Call, rows int) Call {
	switch {
	case rows == 0:
	case g.Size != "":
		return c.withInteger(g.Size, rows)
	case g.End != "":
		offset, _ := c.Get(g.Offset).integer()
		return c.withInteger(g.End, offset+rows)
	}
	return c
}

// next is the call for the page after one. Only a total or an empty page ends an answer, since a site
// may cut a page short, or drop some of its rows, without a word.
func (g pager) next(sent Call, page Page) (_ Call, ok bool) {
	if !page.lists() {
		return Call{}, false
	}
	at, _ := sent.Get(g.position()).integer()
	rows, before := page.rows(), 0
	switch {
	case g.Cursor != "":
		cursor := selectJSON(page.Body, g.From)
		more, isStated := saysMore(page.Body, g.From)
		isLast := cursor == "" || cursor == sent.Get(g.Cursor).Value() || isStated && !more
		return sent.withValues(g.Cursor, "", []string{cursor}), !isLast
	case g.Offset != "":
		span, _ := sent.Get(g.End).integer()
		before, sent = at-g.first(), sent.withInteger(g.Offset, at+rows)
		if g.End != "" {
			sent = g.sized(sent, span-at)
		}
	case g.Page != "":
		size, hasSize := sent.Get(g.Size).integer()
		if !hasSize || g.Size == "" {
			size = max(rows, g.Rows)
		}
		before, sent = (at-g.first())*size, sent.withInteger(g.Page, at+1)
		// A site that gives fewer rows than it was asked for may still count its pages by what it was asked for.
		if at == g.first() && rows < size {
			sent = g.sized(sent, rows)
		}
	default:
		return Call{}, false
	}
	return sent, page.Approximate || before+rows != page.Total
}

// selectJSON is the first text or number that a JSONPath picks, or empty.
func selectJSON(body []byte, expression string) string {
	path, err := jsonpath.Parse(expression)
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	var root any
	if err != nil || decoder.Decode(&root) != nil {
		return ""
	}
	for _, value := range path.Select(root) {
		switch value.(type) {
		case string, json.Number:
			return fmt.Sprint(value)
		}
	}
	return ""
}

// envelope lists the values of a JSON answer that stand in no list of records, by their JSONPaths. Of
// such a list it has the last element, whose values may be cursors, if withLast is set.
func envelope(body []byte, withLast bool) (all []Parameter) {
	root, err := parseJSON(body, false)
	if err != nil {
		return nil
	}
	var add func(path string, n *node)
	add = func(path string, n *node) {
		switch {
		case !n.kind.isBranch():
			all = append(all, parameterOf(path, n))
		case n.kind == object:
			for i, child := range n.children {
				add(path+pathStep(n.names[i]), child)
			}
		case len(n.children) == 1 && !n.isLeaf():
			add(path+"[0]", n.children[0])
		case len(n.children) > 1 && withLast:
			add(path+"[-1]", n.children[len(n.children)-1])
		}
	}
	add("$", root)
	return all
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func pathStep(name string) string {
	if plainName.MatchString(name) {
		return "." + name
	}
	return "[" + jsonstring.Quote(name) + "]"
}

// saysMore reads a flag such as "hasNextPage" beside a cursor. One elsewhere may be a facet's.
func saysMore(body []byte, cursor string) (more, isStated bool) {
	parentOf := func(path string) string { return path[:max(0, strings.LastIndexAny(path, ".["))] }
	for _, p := range envelope(body, false) {
		if p.kind == boolean && parentOf(p.Name) == parentOf(cursor) && lang.HasMore.Has(strings.Join(ownWords(p.Name), "")) {
			return p.Value() == "true", true
		}
	}
	return false, false
}
