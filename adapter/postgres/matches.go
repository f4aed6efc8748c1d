package postgres

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// selectCandidates selects the records that a search may have. If exact, it has them all.
func selectCandidates(search store.Search) (s selection, exact bool) {
	if search.Wordless() {
		return selectRecords(search.Filter), search.Indexed()
	}
	all := textQueries(search.All)
	if len(all) == 0 {
		return selectRecords(search.Filter).and(`false`), true
	}
	phrases := spelled(slices.Concat(search.All, search.None))
	return selectMatches(search.Filter, all, textQueries(search.None)), search.Indexed() && len(phrases) == 0
}

func (b *backend) Matches(ctx context.Context, search store.Search) iter.Seq2[*store.Result, error] {
	s, exact := selectCandidates(search)
	skip := search.Offset
	if skip > 0 && exact { // then those before need not be read
		s, skip = s.and(`seq >= (SELECT seq `+s.sql+` ORDER BY seq LIMIT 1 OFFSET `+strconv.Itoa(skip)+`)`), 0
	}
	hasPhrases := phraseTest(search)
	return store.Kept(streamRows(ctx, b, resultTable, s), func(r *store.Result) bool { return search.Keeps(r) && hasPhrases(r) }, skip)
}

func (b *backend) Count(ctx context.Context, search store.Search) (int, error) {
	s, exact := selectCandidates(search)
	if search.Offset = 0; !exact {
		return store.CountAll(b.Matches(ctx, search))
	}
	counts, err := list(ctx, session{backend: b}, sqlrow.Column[int](`count(*)`), s.sql, s.args...)
	return first(counts), err
}
