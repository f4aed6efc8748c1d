package formmodel

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Some searches have a box whose text goes into the site's SQL as it is. A trial word there is a piece
// of a statement and no search term, so the box has a role of its own, which a crawl does not fill.

var (
	// sqlExample finds a comparison that only SQL writes so, as in "name LIKE 'A%'".
	sqlExample = regexp.MustCompile(`\w\s+(LIKE\s+['"]|IS\s+(NOT\s+)?NULL\b)|^\w+\s*=\s*'`)
)

// takesSQL reads each of a box's texts alone: one that is named "query" and says "Search the SQL
// manual" takes words.
func takesSQL(s input) bool {
	if !s.control.IsBox() && s.Type != "textarea" {
		return false
	}
	// "Where" alone asks for a place.
	if s.Label == "WHERE" || htmlform.OwnName(s.Name) == "_where" {
		return true
	}
	texts := append(strings.Split(s.Hint, "; "), s.Label, s.Placeholder, htmlform.OwnName(s.Name))
	return slices.ContainsFunc(texts, namesSQL)
}

func namesSQL(text string) bool {
	said := lang.TermsOf(text)
	if strings.Contains(string(said), " sql ") && (said == " sql " || lang.Clause.In(said)) {
		return true
	}
	return lang.WhereClause.In(said) || sqlExample.MatchString(text)
}
