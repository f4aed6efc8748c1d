package crawl

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A site may answer for a record's own page with a notice, a sign-in or its home page, and HTTP 200.
// No word of such a page is needed to know it. It lacks the labels that the other records' pages have,
// it does not name the record as they do, and it says little of what the store has from the real page.

const (
	leastTemplate = 3    // pages, before anything is usual
	maxLabels     = 512  // that are counted
	maxNotice     = 1000 // bytes of text
)

// detailPage is what came back for a record's own page.
type detailPage struct {
	labels  []string // of the fields and tables that it adds to the listed record
	words   map[string]bool
	length  int  // of the record's text with it
	names   bool // it has most words of the record's title, or of its row
	strayed bool // the request was redirected to a page whose title is not the record's
}

func newDetailPage(listed, full response.Record, start scan.Page, redirected bool) detailPage {
	p := detailPage{length: len(full.Text)}
	own := response.Record{Title: start.Title + " " + start.Text, Fields: map[string]string{}, Tables: full.Tables}
	if full.Text != listed.Text {
		own.Text = full.Text
	}
	for name, value := range full.Fields {
		if _, wasListed := listed.Fields[name]; !wasListed {
			p.labels, own.Fields[name] = append(p.labels, name), value
		}
	}
	for _, table := range full.Tables {
		p.labels = append(p.labels, table.Columns...)
	}
	p.words = wordSet(own)
	p.names = isNamedIn(p.words, listed)
	p.strayed = redirected && !hasMost(wordSet(response.Record{Title: start.Title}), words.Split(listed.Title))
	return p
}

func wordSet(r response.Record) map[string]bool {
	texts := append([]string{r.Title, r.Text}, slices.Collect(maps.Values(r.Fields))...)
	for _, table := range r.Tables {
		for _, row := range table.Rows {
			texts = slices.AppendSeq(texts, maps.Values(row))
		}
	}
	set := map[string]bool{}
	for word := range words.SplitSeq(strings.Join(texts, " ")) {
		set[word] = true
	}
	return set
}

func isNamedIn(page map[string]bool, listed response.Record) bool {
	return hasMost(page, words.Split(listed.Title)) || hasMost(page, words.Split(listed.Text))
}

func hasMost(set map[string]bool, wanted []string) bool {
	found := 0
	for _, word := range wanted {
		if set[word] {
			found++
		}
	}
	return 2*found > len(wanted)
}

// detailTemplate is what a form's records' own pages have had in common.
type detailTemplate struct {
	pages, named int
	labels       map[string]int // on how many of them each was
}

func (t *detailTemplate) learn(p detailPage) {
	t.pages++
	if p.names {
		t.named++
	}
	if t.labels == nil {
		t.labels = map[string]int{}
	}
	for _, label := range slices.Compact(slices.Sorted(slices.Values(p.labels))) {
		if t.labels[label] > 0 || len(t.labels) < maxLabels {
			t.labels[label]++
		}
	}
}

func (t *detailTemplate) usualLabels() (usual []string) {
	for label, pages := range t.labels {
		if t.pages >= leastTemplate && 2*pages > t.pages {
			usual = append(usual, label)
		}
	}
	return usual
}

// fits reports whether a page is the listed record's own. stored is what the store has of it, without its listed fields, or nil.
func (t *detailTemplate) fits(p detailPage, listed response.Record, stored *store.Result) bool {
	usual, has := t.usualLabels(), map[string]bool{}
	for _, label := range p.labels {
		has[label] = true
	}
	if hasMost(has, usual) { // it has the template of the other records' pages
		return true
	}
	details := storedDetails(listed, stored)
	if len(details) == 0 {
		// There is nothing to lose, and a site may have pages of several kinds.
		usuallyNamed := t.pages >= leastTemplate && 10*t.named >= 9*t.pages
		return p.names || !usuallyNamed || p.length > maxNotice
	}
	wasNamed := stored.Text != listed.Text && isNamedIn(wordSet(response.Record{Text: stored.Text}), listed)
	switch {
	case !p.names && wasNamed: // the record's real page named it
		return false
	case hasMost(p.words, details): // it still says most of what is stored
		return true
	case !p.names, p.strayed: // nothing ties it to the record
		return false
	}
	// The record has been rewritten, or the site has a new template. A notice under the record's
	// heading would be much shorter, or have no labelled values.
	hadLabels := len(usual)+len(stored.Tables)+len(stored.Fields) > 0
	return 2*p.length >= len(stored.Text) && (len(p.labels) > 0 || !hadLabels)
}

// storedDetails are the words that the store has of a record, and that its row lacks.
func storedDetails(listed response.Record, stored *store.Result) []string {
	if stored == nil {
		return nil
	}
	all, inRow := wordSet(stored.Record), wordSet(listed)
	maps.DeleteFunc(all, func(word string, _ bool) bool { return inRow[word] })
	return slices.Collect(maps.Keys(all))
}

// withoutListedFields leaves a stored record the fields that its row does not give, under any column's name.
func withoutListedFields(stored *store.Result, listed response.Record, stated []recipe.Column) *store.Result {
	if stored == nil {
		return nil
	}
	own := *stored
	own.Fields = maps.Clone(stored.Fields)
	for name := range listed.Fields {
		delete(own.Fields, name)
	}
	for _, c := range stated {
		if _, text := columns.Pick(listed, c); text != "" {
			delete(own.Fields, c.Name)
			delete(own.Fields, c.Name+"_currency")
		}
	}
	return &own
}

// hadPage reports whether a stored record has plainly been read from a page of its own.
func hadPage(listed response.Record, stored *store.Result) bool {
	return stored != nil && (len(stored.Tables) > 0 || len(stored.Text) > 2*len(listed.Text))
}
