package hypermedia

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An answer may be bare rows, for a table on the page that asked. Only that table names their columns.
// This file keeps each table's row of names, and puts it above such rows.

// maxHead is the most bytes of a row of names.
const maxHead = 16 << 10

// tables are a page's tables, numbered from 1.
type tables struct {
	page    []byte
	heads   []string       // the markup of each table's row of names, or empty
	ofID    map[string]int // the table of each element with an id
	current int            // the table that the tokens are in, or 0

	rowStart int  // where in the page the current row begins
	hasNames bool // the current row has a th
	hasData  bool // or a td
}

func (t *tables) start(tag html.Token, at int) {
	switch tag.DataAtom {
	case atom.Table:
		t.heads = append(t.heads, "")
		t.current = len(t.heads)
	case atom.Tbody:
		t.endRow(at)
	case atom.Tr:
		t.endRow(at)
		t.rowStart = at
	case atom.Th:
		t.hasNames = true
	case atom.Td:
		t.hasData = true
	default:
	}
	if id := attrs(tag.Attr).text("id"); id != "" && t.current > 0 {
		t.ofID[id] = t.current
	}
}

func (t *tables) end(tag html.Token, end int) {
	switch tag.DataAtom {
	case atom.Tr, atom.Thead:
		t.endRow(end)
	case atom.Table:
		t.current = 0
	default:
	}
}

func (t *tables) endRow(end int) {
	isHead := t.hasNames && !t.hasData && end-t.rowStart <= maxHead
	if isHead && t.current > 0 && t.heads[t.current-1] == "" {
		t.heads[t.current-1] = string(t.page[t.rowStart:end])
	}
	t.hasNames, t.hasData = false, false
}

// headFor returns the row of names of the table that a request targets, or else of the one that it stands in,
// or else of the page's only table.
func (t *tables) headFor(s Stated) string {
	switch {
	case t.ofID[s.target] > 0:
		return t.heads[t.ofID[s.target]-1]
	case s.table > 0:
		return t.heads[s.table-1]
	case len(t.heads) == 1:
		return t.heads[0]
	}
	return ""
}

// InTable puts an answer that is bare rows in a table, under a row of names. ok is false for any other.
func InTable(answer []byte, head string) (_ []byte, ok bool) {
	for z := html.NewTokenizer(bytes.NewReader(answer)); ; {
		switch kind := z.Next(); {
		case kind == html.CommentToken, kind == html.TextToken && len(bytes.TrimSpace(z.Raw())) == 0:
		case kind == html.StartTagToken && slices.Contains([]atom.Atom{atom.Tr, atom.Tbody}, z.Token().DataAtom):
			return slices.Concat([]byte("<table><thead>"+head+"</thead><tbody>"), answer, []byte("</table>")), true
		default:
			return nil, false
		}
	}
}
