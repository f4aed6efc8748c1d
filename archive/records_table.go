package archive

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
)

const (
	rowsPerPage  = 50
	shownColumns = 12 // a record's own page has the rest
)

// recordPages serves the records that a visitor selects: as a table with choices that narrow it (records_facets.go),
// each on a page of its own (records_page.go), or all as a file (download.go).
type recordPages struct{ reader store.Reader }

// recordTable is one page of a selection.
type recordTable struct {
	selection
	Title       string
	Demo        bool
	Total       int
	First, Last int // of the rows, from 1
	Page, Pages int
	Chosen      []choice // what narrows the selection; each leads to the selection without it
	Facets      []facet
	MoreFacets  []facet // that take a click
	Surveyed    int     // the records from which the menus have their values, if those are not all
	FieldsLeft  bool    // the records have more fields than were looked at for menus
	Columns     some[string]
	Rows        []rowView
}

type rowView struct {
	Title, Text []Span
	Page, Link  string // the addresses of the record's page here, and on its site
	Cells       []cell
}

type cell struct {
	Name  string
	Value []Span
}

// tablePage shows the best matches first, or without words the records as they were stored.
func (rp recordPages) tablePage(ctx context.Context, s selection, page int) ([]byte, error) {
	search, jobs, err := s.search(ctx, rp.reader)
	if err != nil {
		return nil, err
	}
	t := &recordTable{selection: s, Demo: len(jobs) == 1 && isDemo(jobs[0])}
	if t.Total, err = rp.reader.Count(ctx, search); err != nil {
		return nil, err
	}
	if err := rp.offerChoices(ctx, t, search, jobs); err != nil {
		return nil, err
	}
	t.Pages = (t.Total + rowsPerPage - 1) / rowsPerPage
	t.Page = max(min(page, t.Pages), 1)
	search.Offset, search.Limit = (t.Page-1)*rowsPerPage, rowsPerPage
	records, err := rp.readPage(ctx, search, s.Text != "")
	if err != nil {
		return nil, err
	}
	t.First, t.Last = search.Offset+1, search.Offset+len(records)
	t.layOut(records, parseQuery(s.Text).All)
	t.Title = t.headline()
	return render("records", t)
}

func (rp recordPages) readPage(ctx context.Context, search store.Search, bestFirst bool) (records []*store.Result, _ error) {
	if bestFirst {
		hits, err := rp.reader.Search(ctx, search)
		for i := range hits {
			records = append(records, &hits[i].Result)
		}
		return records, err
	}
	for record, err := range rp.reader.Matches(ctx, search) {
		if err != nil {
			return nil, err
		}
		if records = append(records, record); len(records) == search.Limit {
			break
		}
	}
	return records, nil
}

// layOut makes columns of the page's commonest fields, since another site's pages have others. A
// field that only repeats the title gets none.
func (t *recordTable) layOut(records []*store.Result, phrases []store.Phrase) {
	filled := map[string]int{}
	for _, record := range records {
		for name, value := range record.Fields {
			if value != "" && value != record.Title {
				filled[name]++
			}
		}
	}
	names := commonestFirst(filled)
	t.Columns = first(shownColumns, names, short)
	for _, record := range records {
		row := rowView{Title: marked(cmp.Or(short(record.Title), "Untitled"), phrases), Page: t.With("record", record.ID) + "&from=" + origin(record)}
		if t.Page > 1 {
			row.Page += "&page=" + strconv.Itoa(t.Page)
		}
		if !t.Demo {
			row.Link = linkTo(record.URL).Href
		}
		var shown []pair
		for _, name := range names[:len(t.Columns.Shown)] {
			shown = append(shown, pair{name, record.Fields[name]})
			row.Cells = append(row.Cells, cell{short(name), marked(short(record.Fields[name]), phrases)})
		}
		row.Text = excerpt(prose(record.Text, record.Title, shown), phrases)
		t.Rows = append(t.Rows, row)
	}
}

// excerpt is where a text best matches a search, or else how it begins.
func excerpt(text string, phrases []store.Phrase) []Span {
	best := passage{text: text}
	if len(phrases) > 0 {
		best = bestPassage(text, phrases)
	}
	spans := best.spans(best.bounds())
	for i := range spans {
		spans[i].Text = long(spans[i].Text)
	}
	return spans
}

func commonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
	})
}

func (t *recordTable) headline() string {
	switch {
	case !t.Narrowed():
		return english.Count(t.Total, "record")
	case t.Total == 0:
		return "No matches"
	case t.Total == 1:
		return "1 match"
	}
	return english.Number(t.Total) + " matches"
}

// Turn is the address of the page that is some pages on, or empty if there is none.
func (t *recordTable) Turn(by int) string {
	if page := t.Page + by; page >= 1 && page <= t.Pages {
		return t.With("page", strconv.Itoa(page))
	}
	return ""
}
