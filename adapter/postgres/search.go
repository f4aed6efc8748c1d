package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

var hitTable = sqlrow.Table[store.Hit]{
	Columns: resultTable.Columns + `, score`,
	Targets: func(h *store.Hit) []any { return append(resultTable.Targets(&h.Result), &h.Score) },
}

func (b *backend) Search(ctx context.Context, search store.Search) (hits []store.Hit, err error) {
	all := textQueries(search.All)
	if len(all) == 0 || search.Limit <= 0 {
		return nil, nil
	}
	matches := selectMatches(search.Filter, all, textQueries(search.None))
	// Each word is scored alone: given them all, ts_rank goes only by how close together they stand.
	// Its 1 divides by the logarithm of the record's length. A record is read only when its turn comes.
	statement := fmt.Sprintf(`SELECT %s FROM (
			SELECT seq, ts_rank(words, $%d::text::tsquery, 1)::float8 AS score %s ORDER BY score DESC, seq OFFSET 0
		) best JOIN hiddenweb.records r ON r.seq = best.seq ORDER BY score DESC, best.seq`,
		hitTable.Columns, len(matches.args)+1, matches.sql)
	anyWord := strings.ReplaceAll(strings.Join(all, " | "), followedBy, " | ")

	err = b.retry(ctx, nil, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, b.pool, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, `DECLARE hits NO SCROLL CURSOR FOR `+statement, append(matches.args, anyWord)...)
			if err == nil {
				hits, err = fetchHits(ctx, tx, search)
			}
			return err
		})
	})
	return hits, err
}

// fetchHits reads the cursor hits until it has the search's page.
func fetchHits(ctx context.Context, tx pgx.Tx, search store.Search) (hits []store.Hit, err error) {
	hasPhrases := phraseTest(search)
	for skip := search.Offset; ; {
		rows, _ := tx.Query(ctx, fmt.Sprintf(`FETCH %d FROM hits`, batchRows)) // the rows hold the error
		batch, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (hit store.Hit, err error) {
			err = row.Scan(hitTable.Targets(&hit)...)
			return hit, err
		})
		if err != nil || len(batch) == 0 {
			return hits, err
		}
		for _, hit := range batch {
			if !search.Keeps(&hit.Result) || !hasPhrases(&hit.Result) {
				continue
			}
			if skip > 0 {
				skip--
			} else if hits = append(hits, hit); len(hits) == search.Limit {
				return hits, nil
			}
		}
	}
}

// followedBy joins the words of a phrase in a tsquery.
const followedBy = " <-> "

// textQueries writes each distinct phrase as a tsquery, in which no text is an operator.
func textQueries(phrases []store.Phrase) []string {
	var queries []string
	for _, phrase := range phrases {
		// Tokens hold no quote, backslash or NUL, so splitting again makes any text safe.
		tokens := store.Tokens(strings.Join(phrase.Tokens, " "))
		if len(tokens) == 0 {
			continue
		}
		for i, token := range tokens {
			tokens[i] = "'" + lexeme(token) + "'"
		}
		query := strings.Join(tokens, followedBy)
		if phrase.Prefix {
			query += ":*"
		}
		queries = append(queries, query)
	}
	slices.Sort(queries)
	return slices.Compact(queries)
}
