package recordpages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// This file joins a record's further pages to its first. It also tells the pages that must not be joined: a notice
// from the site, or another record.

// maxCells bounds a record's tables, as it does those of one page.
const maxCells = 50_000

// joined is a record with the pages that have been added to it.
type joined struct {
	response.Record
	tabs  []string // by table, the tab that it is on
	kinds []string // by table: see [kindOf]
	cells int
}

func newJoined(first response.Record) joined {
	j := joined{Record: first, tabs: make([]string, len(first.Tables))}
	j.Fields = map[string]string{}
	maps.Copy(j.Fields, first.Fields)
	j.Tables, j.Links = slices.Clone(first.Tables), slices.Clone(first.Links)
	for _, table := range first.Tables {
		j.kinds = append(j.kinds, kindOf(table))
	}
	return j
}

// add joins a page to the record, and reports whether it had anything new. Its text becomes a line of its own.
func (j *joined) add(page response.Record, step Step) bool {
	if page.Text == "" || slices.Contains(strings.Split(j.Text, "\n"), page.Text) {
		return false
	}
	j.Text += "\n" + page.Text
	tab := step.tab
	for name, value := range page.Fields {
		switch was, has := j.Fields[name]; {
		case !has:
			j.Fields[name] = value
		case was != value && step.number == 1 && strings.Contains(page.Text, name): // two tabs may each have a "Name"
			j.Fields[tab+": "+name] = cmp.Or(j.Fields[tab+": "+name], value)
		}
	}
	for _, link := range page.Links {
		if !slices.Contains(j.Links, link) {
			j.Links = append(j.Links, link)
		}
	}
	known, nth := len(j.Tables), map[string]int{}
	for _, table := range page.Tables {
		j.addTable(table, tab, known, nth[kindOf(table)])
		nth[kindOf(table)]++
	}
	return true
}

// kindOf is the same for each page of a table, whose name may say which rows it shows.
func kindOf(t response.Table) string {
	return strings.Join(slices.Concat(wording(t.Name), []string{""}, t.Columns), "\x00")
}

// addTable takes the nth table of its kind on a page. It goes on with one of the known tables that is on the same
// tab. Many pages repeat a table whole, which adds nothing.
func (j *joined) addTable(table response.Table, tab string, known, nth int) {
	at := -1
	for i, t := range j.Tables[:known] {
		if j.kinds[i] != kindOf(table) {
			continue
		}
		if holdsRun(t.Rows, table.Rows) {
			return
		}
		if j.tabs[i] == tab {
			if nth == 0 {
				at = i
			}
			nth--
		}
	}
	for _, row := range table.Rows {
		j.cells += len(row)
	}
	if at >= 0 {
		j.Tables[at].Rows = slices.Concat(j.Tables[at].Rows, table.Rows)
		return
	}
	j.tabs, j.kinds = append(j.tabs, tab), append(j.kinds, kindOf(table))
	table.Name = cmp.Or(table.Name, tab)
	j.Tables = append(j.Tables, table)
}

func holdsRun(rows, run []map[string]string) bool {
	for i := 0; i+len(run) <= len(rows); i++ {
		if slices.EqualFunc(rows[i:i+len(run)], run, maps.Equal) {
			return true
		}
	}
	return false
}

// isBare holds for a page with no table and no value that stands by a label.
func isBare(page response.Record) bool {
	for name := range page.Fields {
		if strings.Contains(page.Text, name) {
			return false
		}
	}
	return len(page.Tables) == 0
}

// isNotice reports whether a page with nothing labelled says that the site has failed, or has no tie to the record:
// neither its heading, nor a link back to it.
func (w *Walk) isNotice(page Page) bool {
	const longest = 1000 // bytes of text
	if !isBare(page.Read) || len(page.Read.Text) > longest {
		return false
	}
	said := lang.Read(page.Read.Text).Terms
	for _, trouble := range []*lang.Concept{lang.Failure, lang.Closed, lang.TooFast, lang.Stale, lang.SignInRequired} {
		if trouble.In(said) && !trouble.In(lang.Read(w.first.Read.Text).Terms) {
			return true
		}
	}
	linksBack := slices.ContainsFunc(page.Scan.Links, func(l frontier.Link) bool { return l.URL != page.URL && w.key.isIn(l.URL) })
	return !linksBack && page.Scan.Title != w.first.Scan.Title
}

// isOtherRecord reports whether a page has other values than the first for most of their labels. A line
// such as "Showing: 11 to 20" differs too, but only in its numbers.
func (w *Walk) isOtherRecord(page response.Record) bool {
	shared, differing, isReworded := 0, 0, false
	for name, value := range page.Fields {
		if was, has := w.first.Read.Fields[name]; has && strings.Contains(page.Text, name) {
			if shared++; was != value {
				differing, isReworded = differing+1, isReworded || !slices.Equal(wording(was), wording(value))
			}
		}
	}
	return 2*differing > shared && isReworded
}

// wording is a text's words that have no digits.
func wording(text string) []string { return slices.DeleteFunc(words.Split(text), words.HasDigit) }
