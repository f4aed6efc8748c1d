package replay

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A row shows more than its record: an excerpt follows the words that were asked for, and a running number follows
// the rows before it. Neither is a change.

// likeness is how far the queries of two readings differ.
type likeness int

const (
	otherWords   likeness = iota // or anything else that may show the record otherwise
	otherOptions                 // a site may leave out of its rows what has been chosen
	sameWording                  // they differ at most in a range, such as of dates
)

// likenessOf compares the queries by which two readings came.
func (r Rules) likenessOf(old, now *store.Result) likeness {
	form, like := r.Forms[now.Form], sameWording
	for _, name := range slices.Concat(slices.Collect(maps.Keys(old.Query)), slices.Collect(maps.Keys(now.Query))) {
		if slices.Equal(old.Query[name], now.Query[name]) {
			continue
		}
		if form == nil || old.Form != now.Form {
			return otherWords
		}
		switch field := form.Field(name); {
		case field == nil:
			return otherWords
		case field.Partner != "" || field.Role == formmodel.RoleDate:
		case field.Role == formmodel.RoleFilter && len(field.Options) > 0:
			like = otherOptions
		default:
			return otherWords
		}
	}
	return like
}

// showsEdit reports whether the sorted words of two readings differ by more than their queries explain.
func (l likeness) showsEdit(was, is []string) bool {
	switch l {
	case sameWording:
		return !slices.Equal(was, is)
	case otherOptions: // one text may only lack the option that was chosen, such as its town
		return hasOtherWords(was, is)
	default:
		return false
	}
}

// hasOtherWords reports whether each of two texts has a word that the other lacks. Both are sorted.
func hasOtherWords(was, is []string) bool {
	lacks := func(words, others []string) bool {
		return slices.ContainsFunc(others, func(word string) bool {
			_, has := slices.BinarySearch(words, word)
			return !has
		})
	}
	return lacks(was, is) && lacks(is, was)
}

// NotePage looks for a field that only numbers the rows of an answer. A record's own number may count up as
// evenly, but then it is never edited without breaking the run.
func (c *Changes) NotePage(form string, records []response.Record) {
	const leastRun = 3
	if len(records) < leastRun || c.rules.numbering[form] != "" {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(records[0].Fields)) {
		if countsUp(records, name) {
			c.rules.numbering[form] = name
			return
		}
	}
}

func countsUp(records []response.Record, field string) bool {
	first := 0
	for i, record := range records {
		n, err := strconv.Atoi(strings.Trim(record.Fields[field], "#.) "))
		if i == 0 {
			first = n
		}
		if err != nil || n != first+i {
			return false
		}
	}
	return true
}

// textOf is a reading's text without its running number.
func (r Rules) textOf(reading *store.Result) string {
	words := strings.Fields(reading.Text)
	if at := slices.Index(words, reading.Fields[r.numbering[reading.Form]]); at >= 0 {
		return strings.Join(slices.Delete(words, at, at+1), " ")
	}
	return reading.Text
}
