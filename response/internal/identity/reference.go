package identity

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// A record that is shown in place of a list has no address of its own: the page's is the search's. So it is
// known by its reference, such as a case's number. It is the same record as a row of another answer if both
// begin with that reference, and the row's title is one of its values.

// isInPlace reports whether an answer's only record is its whole page, at the search's own address.
func (x *Answer) isInPlace(r recordid.Row) bool {
	if x.Form == nil || r.URL != weburl.WithoutFragment(x.URL) || weburl.Split(x.URL).Path != weburl.Split(x.Form.Action).Path {
		return false
	}
	labelled := 0
	for name := range r.Fields {
		if strings.Contains(r.Text, name) {
			labelled++
		}
	}
	sent := weburl.Parameters(x.URL)
	return labelled > 1 && (x.Form.Method == http.MethodPost || slices.ContainsFunc(slices.Collect(maps.Keys(x.Query)), sent.Has))
}

// inPlaceID does not depend on the query that found the record.
func (x *Answer) inPlaceID(r recordid.Row) string {
	if reference := referenceIn(r.Text); reference != "" {
		return x.Scope.Unlinked(reference + "\x00" + r.Title)
	}
	return x.Scope.Unlinked(LastingText(r.Text))
}

// referenceIn is the first word of a text that has enough digits to be a reference and is no date, or empty.
func referenceIn(text string) string {
	const shortest, leastDigits = 5, 3
	for word := range strings.FieldsSeq(text) {
		digits := 0
		for _, r := range word {
			if textkind.IsDigit(r) {
				digits++
			}
		}
		if word = strings.Trim(word, ",.:;()#"); digits >= leastDigits && len(word) >= shortest && !textkind.IsDate(word) {
			return word
		}
	}
	return ""
}

// referenceKeys join a record's reference with each text that may be its title in a list.
func referenceKeys(r recordid.Row, isInPlace bool) []uint64 {
	reference := referenceIn(r.Text)
	if reference == "" {
		return nil
	}
	keys := []uint64{extend(0, reference, r.Title)}
	if isInPlace {
		for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
			keys = append(keys, extend(0, reference, r.Fields[name]))
		}
	}
	return keys
}
