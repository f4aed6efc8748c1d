package sqlite

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// selectCandidates selects a search's records but for the conditions on their fields. They come in
// the order of the column seq without being sorted.
func (b *backend) selectCandidates(search store.Search) (s selection, seq string) {
	if search.Wordless() {
		return b.selectRecords("", search.Filter), "r.seq"
	}
	if match := matchExpression(search); match != "" {
		return b.selectMatches(search.Filter, match), "search.rowid"
	}
	return from("records r").and(`false`), "r.seq"
}

func (b *backend) Matches(ctx context.Context, search store.Search) iter.Seq2[*store.Result, error] {
	s, seq := b.selectCandidates(search)
	skip := search.Offset
	if skip > 0 && search.Indexed() { // then those before need not be read
		first := `(SELECT ` + seq + ` ` + s.sql + ` ORDER BY ` + seq + ` LIMIT 1 OFFSET ?)`
		s, skip = s.and(seq+` >= `+first, slices.Concat(s.args, []any{skip})...), 0
	}
	return store.Kept(streamBy(ctx, b, b.results, s, seq), search.Keeps, skip)
}

func (b *backend) Count(ctx context.Context, search store.Search) (int, error) {
	if search.Offset = 0; !search.Indexed() {
		return store.CountAll(b.Matches(ctx, search))
	}
	s, _ := b.selectCandidates(search)
	counts, err := list(ctx, b, sqlrow.Column[int](`count(*)`), s.sql, s.args...)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}
