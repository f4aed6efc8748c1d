package sqlite

// This file asks the full-text index, which is the FTS5 table named search.

import (
	"context"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// index implements [sqlread.Index].
type index struct{ db sqlrow.Querier }

func (index) Match(search store.Search) (sqlread.Match, bool) {
	all, none := sqlread.Terms(search.All, quote), sqlread.Terms(search.None, quote)
	if len(all) == 0 {
		return sqlread.Match{}, false
	}
	expression := "(" + strings.Join(all, " AND ") + ")"
	if len(none) > 0 {
		expression += " NOT (" + strings.Join(none, " OR ") + ")"
	}
	return sqlread.Match{
		Joined:    `search CROSS JOIN `,
		Condition: `r.seq = search.rowid AND search MATCH ?`,
		Args:      []any{expression},
		Seq:       `search.rowid`,
	}, true
}

// Rank leaves the sorting to the index, whose rank is lower for a better match.
func (i index) Rank(ctx context.Context, read func(sqlrow.Rows) error, _ store.Search, columns string, matches sqlread.Selection) error {
	return i.db.Query(ctx, read, `SELECT `+columns+`, -search.rank `+matches.SQL+` ORDER BY search.rank`, matches.Args...)
}

// quote makes a phrase a string in FTS5's syntax, in which nothing is an operator.
func quote(phrase store.Phrase) string {
	text := `"` + strings.Join(phrase.Tokens, " ") + `"`
	if phrase.Prefix {
		text += "*"
	}
	return text
}
