package postgres

// This file asks the full-text index, which is on the tsvector in each record's column words.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// index implements [sqlread.Index].
type index struct{ backend *backend }

func (index) Match(search store.Search) (sqlread.Match, bool) {
	all := sqlread.Terms(search.All, textQuery)
	if len(all) == 0 {
		return sqlread.Match{}, false
	}
	condition, args := mayMatch(all, sqlread.Terms(search.None, textQuery))
	return sqlread.Match{Condition: condition, Args: args, Seq: `r.seq`, Confirm: phraseTest(search)}, true
}

func (i index) Rank(ctx context.Context, read func(sqlrow.Rows) error, search store.Search, columns string, matches sqlread.Selection) error {
	// Each word is scored alone: given them all, ts_rank goes only by how close together they stand.
	anyWord := strings.ReplaceAll(strings.Join(sqlread.Terms(search.All, textQuery), " | "), followedBy, " | ")
	// The 1 has ts_rank divide by the logarithm of the record's length. OFFSET 0 keeps the subquery
	// apart, so that only numbers are sorted.
	statement, args := rebind(`SELECT `+columns+`, score FROM (
			SELECT seq, ts_rank(words, ?::text::tsquery, 1)::float8 AS score `+matches.SQL+` ORDER BY score DESC, seq OFFSET 0
		) best JOIN hiddenweb.records r ON r.seq = best.seq ORDER BY score DESC, best.seq`, slices.Concat([]any{anyWord}, matches.Args))

	return i.backend.retry(ctx, nil, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, i.backend.pool, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, `DECLARE hits NO SCROLL CURSOR FOR `+statement, args...); err != nil {
				return err
			}
			hits := newCursor(func() pgx.Rows {
				rows, _ := tx.Query(ctx, fmt.Sprintf(`FETCH %d FROM hits`, sqlread.BatchRows)) // the rows hold the error
				return rows
			})
			err := read(hits)
			hits.Close()
			if err != nil {
				return err
			}
			return hits.Err()
		})
	})
}

// cursor gives a cursor's batches as one run of rows.
type cursor struct {
	pgx.Rows // the present batch
	fetch    func() pgx.Rows
}

func newCursor(fetch func() pgx.Rows) *cursor { return &cursor{fetch(), fetch} }

func (c *cursor) Next() bool {
	if c.Rows.Next() {
		return true
	}
	if c.Err() != nil || c.CommandTag().RowsAffected() == 0 {
		return false
	}
	c.Rows = c.fetch()
	return c.Rows.Next()
}

// followedBy joins the words of a phrase in a tsquery.
const followedBy = " <-> "

// textQuery writes a phrase as a tsquery, in which no text is an operator.
func textQuery(phrase store.Phrase) string {
	words := make([]string, len(phrase.Tokens))
	for i, token := range phrase.Tokens {
		words[i] = "'" + lexeme(token) + "'"
	}
	query := strings.Join(words, followedBy)
	if phrase.Prefix {
		query += ":*"
	}
	return query
}
