package store

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Tokens are the words that text is indexed and searched by: letters, digits and marks, in lower
// case and without accents. Every store indexes the same ones, so a query finds the same in each.
// In scripts without spaces each character is a token, and a word is searched for as a phrase.
func Tokens(text string) []string {
	var spaced strings.Builder
	for _, r := range plainLetters.Replace(words.Fold(text)) {
		if words.Unspaced(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return words.Split(spaced.String())
}

// plainLetters are the letters that people type without their stroke or ligature.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ")

// FieldKey is the form in which a field's name or value is compared: case, accents and spacing aside.
func FieldKey(text string) string { return strings.Join(strings.Fields(words.Fold(text)), " ") }

// IndexedText is what a store indexes of a result: [Tokens] with spaces between. A pilcrow, which is
// in no token, stands between the values of fields, so that a phrase does not run across two.
func IndexedText(r *Result) (title, text, fields string) {
	spaced := func(text string) string { return strings.Join(Tokens(text), " ") }
	values := make([]string, 0, len(r.Fields))
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		values = append(values, spaced(r.Fields[name]))
	}
	return spaced(r.Title), spaced(r.Text), strings.Join(values, " ¶ ")
}

// HasFields reports whether a record's fields are what [Filter.Fields] asks for.
func (f Filter) HasFields(fields map[string]string) bool {
wanted:
	for wantedName, wantedValue := range f.Fields {
		wantedName, wantedValue = FieldKey(wantedName), FieldKey(wantedValue)
		for name, value := range fields {
			if FieldKey(name) == wantedName && FieldKey(value) == wantedValue {
				continue wanted
			}
		}
		return false
	}
	return true
}
