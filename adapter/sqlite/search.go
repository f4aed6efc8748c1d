package sqlite

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

func (b *backend) Search(ctx context.Context, search store.Search) (hits []store.Hit, err error) {
	match := matchExpression(search)
	if match == "" || search.Limit <= 0 {
		return nil, nil
	}
	// The index sorts its matches, and a record is read only when its turn comes.
	s := b.selectMatches(search.Filter, match)
	skip := search.Offset
	err = b.each(ctx, func(rows *sql.Rows) error {
		var hit store.Hit
		if err := rows.Scan(append(b.results.Targets(&hit.Result), &hit.Score)...); err != nil {
			return err
		}
		if !search.Keeps(&hit.Result) {
			return nil
		}
		if skip > 0 {
			skip--
			return nil
		}
		if hits = append(hits, hit); len(hits) == search.Limit {
			return errEnough
		}
		return nil
	}, `SELECT `+b.results.Columns+`, -search.rank `+s.sql+` ORDER BY search.rank`, s.args...)
	return hits, err
}

func (b *backend) selectMatches(filter store.Filter, match string) selection {
	return b.selectRecords("search CROSS JOIN ", filter).and(`r.seq = search.rowid AND search MATCH ?`, match)
}

// matchExpression is a search in FTS5's syntax, or empty if it has no token to look for.
func matchExpression(search store.Search) string {
	all, none := quote(search.All), quote(search.None)
	if len(all) == 0 {
		return ""
	}
	match := "(" + strings.Join(all, " AND ") + ")"
	if len(none) > 0 {
		match += " NOT (" + strings.Join(none, " OR ") + ")"
	}
	return match
}

// quote makes each distinct phrase a string, in which nothing is an operator.
func quote(phrases []store.Phrase) []string {
	var quoted []string
	for _, phrase := range phrases {
		// Tokens hold no quote and no NUL, so splitting again makes any text safe.
		tokens := store.Tokens(strings.Join(phrase.Tokens, " "))
		if len(tokens) == 0 {
			continue
		}
		text := `"` + strings.Join(tokens, " ") + `"`
		if phrase.Prefix {
			text += "*"
		}
		quoted = append(quoted, text)
	}
	slices.Sort(quoted)
	return slices.Compact(quoted)
}
