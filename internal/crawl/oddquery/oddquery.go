// Package oddquery makes control queries: those that are sent only to see what the site does with them.
//
// [Different] and [ByKeyword] serve to find out whether an answer depends on its query at all. [Unmatched] makes
// the stronger promise that no record matches, and so never falls back on a choice from a list.
package oddquery

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Different is a query whose answer should differ from that of base. It has a made-up word in the form's first
// text box, or else the last option of a list. It is nil if the form has neither.
func Different(form *formmodel.Form, base formmodel.Query) formmodel.Query {
	const leastOptions = 2
	return vary(form, base, leastOptions, func(f *formmodel.Field) bool { return f.Type == "text" || f.Type == "search" })
}

// ByKeyword is a query whose answer should differ from most others. It is more cautious than [Different]: the word
// goes only into a keyword box, since a box for a date may refuse it, and a list must have more than "all" and
// one option, since that one may have every record.
func ByKeyword(form *formmodel.Form) formmodel.Query {
	const leastOptions = 3
	return vary(form, nil, leastOptions, func(f *formmodel.Field) bool { return f.Role == formmodel.RoleKeyword })
}

func vary(form *formmodel.Form, base formmodel.Query, leastOptions int, takesWord func(*formmodel.Field) bool) (byOption formmodel.Query) {
	for _, field := range form.Fields {
		if takesWord(field) {
			return with(base, field, words.Nonsense)
		}
		if n := len(field.Options); n >= leastOptions && field.Role == formmodel.RoleFilter {
			byOption = with(base, field, field.Options[n-1].Value)
		}
	}
	return byOption
}

func with(base formmodel.Query, field *formmodel.Field, value string) formmodel.Query {
	query := formmodel.Query{}
	maps.Copy(query, base)
	query[field.Name] = []string{value}
	return query
}

// Unmatched is a query with one of its texts replaced by one that no record has, or nil if the form takes none.
// name is that of the field, or empty for any.
func Unmatched(form *formmodel.Form, query formmodel.Query, name string) formmodel.Query {
	var unfilled formmodel.Query
	for _, field := range form.Fields {
		if !takesAnyText(field) || name != "" && field.Name != name {
			continue
		}
		odd := with(query, field, oddLike(strings.Join(query[field.Name], " ")))
		switch _, err := form.Request(odd); {
		case err != nil:
		case len(query[field.Name]) > 0:
			return odd
		case unfilled == nil:
			unfilled = odd
		}
	}
	return unfilled
}

// takesAnyText is false for a choice, a date and the end of a range, in which no value is sure to match nothing.
func takesAnyText(field *formmodel.Field) bool {
	return len(field.Options) == 0 && field.Partner == "" && slices.Contains([]string{"text", "search", "number", "tel", "textarea"}, field.Type)
}

// oddLike keeps the shape of a long number, since a site may refuse any other. A short one is likely to be some record's.
func oddLike(text string) string {
	const oddDigits, leastDigits = "9873", 4
	digits := 0
	odd := strings.Map(func(r rune) rune {
		if !unicode.IsDigit(r) {
			return r
		}
		digits++
		return rune(oddDigits[(digits-1)%len(oddDigits)])
	}, text)
	if digits < leastDigits {
		return words.Nonsense
	}
	return odd
}
