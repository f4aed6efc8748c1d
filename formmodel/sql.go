package formmodel

import (
	"regexp"
	"slices"
	"strings"
)

// Some searches have a box whose text goes into the site's SQL as it is. A trial word there is a piece
// of a statement and no search term, so the box has a role of its own, which a crawl does not fill.

var (
	clauseWords = newVocabulary(`where clause condition* expression* statement filter* query criteri* raw custom *bedingung* klausel
		abfrage requête condición cláusula consulta condição condizione clausola voorwaarde warunek услови* запрос`)
	whereClause = newVocabulary(`where_clause whereclause where_condition* where_klausel where_bedingung clause_where cláusula_where
		clausola_where sqlwhere wheresql sqlquery sqlfilter rawsql custom_where extra_where raw_where`)
	// sqlExample finds a comparison that only SQL writes so, as in "name LIKE 'A%'".
	sqlExample = regexp.MustCompile(`\w\s+(LIKE\s+['"]|IS\s+(NOT\s+)?NULL\b)|^\w+\s*=\s*'`)
)

// takesSQL reads each of a box's texts alone: one that is named "query" and says "Search the SQL
// manual" takes words.
func takesSQL(s subject) bool {
	if !s.control.isBox() && s.Type != "textarea" {
		return false
	}
	// "Where" alone asks for a place.
	if s.Label == "WHERE" || ownName(s.Name) == "_where" {
		return true
	}
	texts := append(strings.Split(s.Hint, "; "), s.Label, s.Placeholder, ownName(s.Name))
	return slices.ContainsFunc(texts, namesSQL)
}

func namesSQL(text string) bool {
	said := termsOf(text)
	if strings.Contains(string(said), " sql ") && (said == " sql " || clauseWords.in(said)) {
		return true
	}
	return whereClause.in(said) || sqlExample.MatchString(text)
}
