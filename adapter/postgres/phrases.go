package postgres

// A tsvector keeps only a word's first 255 positions, and none past 16,383, so in a long record it
// cannot tell which words stand in a row. Of such a record the index is asked only whether it has
// the words, and the phrases are then looked for in the record itself.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// lacksPositions is the condition on a record r that its vector has reached one of those limits.
// Too few bytes for so many words spare most records the look inside.
var lacksPositions = fmt.Sprintf(`octet_length(r.title) + octet_length(r.text) + octet_length(r.fields::text) >= %[1]d
	AND EXISTS (SELECT FROM unnest(r.words) w WHERE cardinality(w.positions) >= %[1]d OR %[2]d = ANY (w.positions))`, maxPositions, maxPosition)

// mayMatch is the condition that a record may match, given a search's phrases as tsqueries.
func mayMatch(all, none []string) (condition string, args []any) {
	const matches = `words @@ ?::text::tsquery`
	exact := allBut(all, none)
	noWords := slices.DeleteFunc(slices.Clone(none), func(query string) bool { return strings.Contains(query, followedBy) })
	anyOrder := strings.ReplaceAll(allBut(all, noWords), followedBy, " & ")
	if anyOrder == exact {
		return matches, []any{anyOrder}
	}
	return matches + ` AND (` + matches + ` OR ` + lacksPositions + `)`, []any{anyOrder, exact}
}

func allBut(all, none []string) string {
	query := strings.Join(all, " & ")
	if len(none) > 0 {
		query += " & !(" + strings.Join(none, " | ") + ")"
	}
	return query
}

// phraseTest returns the test of whether a record has a search's phrases of several words, and none
// of those that it excludes. It is nil if the search has no such phrase.
func phraseTest(search store.Search) func(*store.Result) bool {
	all, none := spelled(search.All), spelled(search.None)
	if len(all)+len(none) == 0 {
		return nil
	}
	return func(r *store.Result) bool {
		title, text, fields := store.IndexedText(r)
		whole := " " + title + " ¶ " + text + " ¶ " + fields + " "
		has := func(phrase string) bool { return strings.Contains(whole, phrase) }
		return !slices.ContainsFunc(none, has) && !slices.ContainsFunc(all, func(phrase string) bool { return !has(phrase) })
	}
}

// spelled writes the phrases of several words as they stand in [store.IndexedText].
func spelled(phrases []store.Phrase) (texts []string) {
	for _, phrase := range phrases {
		tokens := store.Tokens(strings.Join(phrase.Tokens, " "))
		if len(tokens) < 2 {
			continue
		}
		text := " " + strings.Join(tokens, " ")
		if !phrase.Prefix {
			text += " "
		}
		texts = append(texts, text)
	}
	return texts
}
