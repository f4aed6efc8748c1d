package api

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// What a parameter is called ranks the guesses of what it does, and rules out changing one that may act.

var (
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	isoDate    = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ]\d\d:.*)?$`)
	otherDate  = regexp.MustCompile(`^\d{1,2}[./-]\d{1,2}[./-]\d{4}$`)
)

// pathOf splits "search[value]" and "search.value" alike.
func pathOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// ownWords are those of the last part of a name that is no place in an array.
func ownWords(name string) []string {
	for _, part := range slices.Backward(pathOf(name)) {
		if !jsonNumber.MatchString(part) {
			return lang.NameWords(part)
		}
	}
	return nil
}

// isCalled reports whether the last part of a name is one of a concept's entries, or has one among its words.
func isCalled(name string, concept *lang.Concept) bool {
	own := ownWords(name)
	return concept.Has(strings.Join(own, "")) || concept.In(lang.Join(own...))
}

func namesSize(name string) bool {
	return isCalled(name, lang.SizeParameter) || isCalled(name, lang.PageSize) || isCalled(name, lang.LeadingRows)
}

func namesPosition(name string) bool {
	return isCalled(name, lang.PositionParameter) || isCalled(name, lang.Page) || weburl.MentionsPosition(strings.Join(ownWords(name), ""))
}

// namesCursor holds for "after" and "endCursor", but not for "issuedAfter".
func namesCursor(name string) bool {
	own := ownWords(name)
	return lang.CursorParameter.Has(strings.Join(own, "")) || slices.ContainsFunc(own, func(word string) bool {
		return lang.CursorParameter.Has(word) && !lang.Low.Has(word)
	})
}

// isCursor reports whether a parameter is named like a cursor, and holds no date.
func isCursor(p Parameter) bool {
	return namesCursor(p.Name) && !isoDate.MatchString(p.Value()) && !otherDate.MatchString(p.Value())
}

func namesKeyword(name string) bool {
	own := strings.Join(ownWords(name), "")
	return lang.KeywordField.Has(own) || lang.Search.In(lang.Join(ownWords(name)...)) || isCalled(name, lang.Keyword) || own == "query"
}

// mayBeChanged reports whether nothing in a parameter's name speaks of a command or of a secret.
func mayBeChanged(name string) bool {
	own := ownWords(name)
	joined := strings.Join(own, "")
	return !NamesSecret(name) && !acting.Identifier(own) && !lang.CommandParameter.Has(joined)
}

// stemOf is the same for "categories", "category" and "categoryId".
func stemOf(own []string) string {
	own = slices.DeleteFunc(slices.Clone(own), func(word string) bool { return word == "id" || word == "ids" })
	for i, word := range own {
		own[i] = words.Stem(word)
	}
	return strings.Join(own, " ")
}
