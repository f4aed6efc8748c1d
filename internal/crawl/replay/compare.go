package replay

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// This file compares a stored record with a new reading of it, and tells an edit from what only follows the search,
// such as a rank or an excerpt.

// Rules say what a job takes its records to be.
type Rules struct {
	// Columns says that the recipe states its columns. A record's title and text then follow the site's
	// template, and a difference in them is no change.
	Columns bool
	// Keyed says that IDs come from a key, so that two IDs are never one record.
	Keyed bool
	// Forms are the site's, by ID.
	Forms map[string]*formmodel.Form

	numbering map[string]string // by form, the field that only numbers its rows
	isCurrent map[string]bool   // by form, whether all its stored records were read as records are now
}

// These match what a record shows of the search rather than of itself, such as a "Score" field or a leading "3. ".
var (
	rankingName = regexp.MustCompile(`(?i)rank|score|relevan|match|hits|snippet|excerpt`)
	rankingText = regexp.MustCompile(`(?i)^\d+\.\s|\d+\s?%|(rank|score|relevance)\W{0,3}[\d.]+`)
)

// maxFact is the longest field that is taken not to be an excerpt.
const maxFact = 80

// difference is how two readings of a record differ, their addresses aside.
type difference struct {
	certain bool      // the record has changed
	times   []newTime // it has if one of these is not the site's time stamp
	layout  bool      // something differs that the job does not count
}

func (d difference) none() bool { return !d.certain && len(d.times) == 0 && !d.layout }

// compare holds a new reading of a record against the stored one. Excerpts follow the query, so they
// count only if that was the same.
func (r Rules) compare(old, now *store.Result) (d difference) {
	like := r.likenessOf(old, now)
	sameQuery := like == sameWording
	now, d.layout = withoutFurtherReading(old, now, r.isCurrent[old.Form])
	note := func(part, was, is string) {
		times, onlyTimes := newTimes(now.Form+" "+part, was, is, now.Source.FetchedAt)
		d.times, d.certain = append(d.times, times...), d.certain || !onlyTimes
	}
	d.certain = !slices.Equal(contentsOf(old.Files), contentsOf(now.Files))
	for name, value := range now.Fields {
		if was := old.Fields[name]; was != value && name != r.numbering[now.Form] && r.counts(name, was, value, sameQuery) {
			note("field "+name, was, value)
		}
	}
	if r.Columns {
		for name := range old.Fields {
			if _, has := now.Fields[name]; !has {
				d.certain = true
			}
		}
		d.certain = d.certain || len(old.Tables)+len(now.Tables) > 0 && !reflect.DeepEqual(old.Tables, now.Tables)
		d.layout = d.layout || old.Title != now.Title || old.Text != now.Text
		return d
	}
	d.certain = d.certain || old.Title != now.Title
	oldText, text := r.textOf(old), r.textOf(now)
	if like.showsEdit(wordsOf(oldText), wordsOf(text)) {
		note("text", withoutRank(oldText), withoutRank(text))
	}
	return d
}

// contentsOf tells which documents a record has, wherever they are and in whatever order.
func contentsOf(files []response.File) []string {
	var sums []string
	for _, file := range files {
		sums = append(sums, file.SHA256)
	}
	slices.Sort(sums)
	return slices.Compact(sums)
}

// isStored reports whether a reading has nothing to add to the stored one, which may be nil.
func (r Rules) isStored(old, now *store.Result) bool {
	return old != nil && hasSameAddresses(old, now) && r.compare(old, now).none()
}

// hasSameAddresses reports whether two readings lead to the same places. If they do not, the later addresses
// are stored, but that is no change: many sites put a search's key or a token in every link.
func hasSameAddresses(old, now *store.Result) bool {
	return old.URL == now.URL && slices.Equal(old.Links, now.Links) && slices.Equal(old.Files, now.Files)
}

// counts reports whether a field's two values are the record's own, and not the search's.
func (r Rules) counts(name, was, is string, sameQuery bool) bool {
	switch {
	case r.Columns && sameQuery:
		return true
	case rankingName.MatchString(name):
		return false
	case r.Columns:
		return !isExcerpt(was) && !isExcerpt(is)
	}
	return sameQuery || was != "" && max(len(was), len(is)) <= maxFact
}

func isExcerpt(text string) bool {
	return strings.Contains(text, "...") || strings.Contains(text, "…")
}

func withoutRank(text string) string { return rankingText.ReplaceAllString(text, "") }

// wordsOf are a record's words but for its rank, in an order that does not follow the page's columns.
func wordsOf(text string) []string { return slices.Sorted(strings.FieldsSeq(withoutRank(text))) }

// hasMoved reports whether a record's address is of a new kind, as "/permits/view/7" is after "/record/7".
// Words with digits, and the values of parameters, are left out: many sites put a search's key or a rank there.
func hasMoved(old, now *store.Result) bool {
	for _, r := range []*store.Result{old, now} {
		if r.URL == "" || r.URL == r.Source.URL { // the site showed no link, or jumped to the record
			return false
		}
	}
	kind := func(address string) []string {
		address, _, _ = strings.Cut(weburl.WithoutFragment(address), "?")
		address, _, _ = strings.Cut(address, ";")
		return slices.DeleteFunc(words.Split(address), words.HasDigit)
	}
	return !slices.Equal(kind(old.URL), kind(now.URL))
}

// WithStoredLinks gives a row's links those that the store has from the record's own page. A stored link
// with the words of one of the row's is that link as it was then, perhaps with another search's key.
func WithStoredLinks(listed, stored []response.Link) []response.Link {
	inRow := map[string]int{}
	for _, link := range listed {
		inRow[link.Text]++
	}
	links := slices.Clone(listed)
	for _, link := range stored {
		if inRow[link.Text]--; inRow[link.Text] < 0 && !slices.Contains(listed, link) {
			links = append(links, link)
		}
	}
	return links
}

// keepDetails gives a record whose own page was not read what the store has from that page.
func keepDetails(now, old *store.Result) {
	fields := map[string]string{}
	maps.Copy(fields, old.Fields)
	maps.Copy(fields, now.Fields)
	now.Fields, now.Tables = fields, old.Tables
	now.Links = WithStoredLinks(now.Links, old.Links)
	now.Files = store.WithStoredFiles(now.Files, old.Files, weburl.Redact)
	if len(old.Text) > len(now.Text) {
		now.Text = old.Text
	}
}
