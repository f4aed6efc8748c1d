package sqlread

// This file lists, counts and searches records. The database narrows them as far as its indexes can,
// and what no index holds, such as the field that a word is in, is tested in each record as it is read.

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// Records implements [store.Reader].
func (r Reader) Records(ctx context.Context, filter store.Filter) iter.Seq2[*store.Result, error] {
	return r.Matches(ctx, store.Search{Filter: filter})
}

// Matches implements [store.Reader].
func (r Reader) Matches(ctx context.Context, search store.Search) iter.Seq2[*store.Result, error] {
	c := r.candidates(search)
	s, skip := c.Selection, search.Offset
	if skip > 0 && c.exact { // then the records before the offset need not be read
		first := `SELECT ` + c.seq + ` ` + s.SQL + ` ORDER BY ` + c.seq + ` LIMIT 1 OFFSET ` + strconv.Itoa(skip)
		s, skip = s.and(c.seq+` >= (`+first+`)`, s.Args...), 0
	}
	return store.Kept(stream(ctx, r.db, r.results(), s, c.seq, BatchRows), c.keeps, skip)
}

// Count implements [store.Reader].
func (r Reader) Count(ctx context.Context, search store.Search) (int, error) {
	if c := r.candidates(search); c.exact {
		return count(ctx, r.db, c.Selection)
	}
	search.Offset = 0
	return store.CountAll(r.Matches(ctx, search))
}

// Search implements [store.Reader].
func (r Reader) Search(ctx context.Context, search store.Search) (hits []store.Hit, err error) {
	match, hasTokens := r.dialect.Index.Match(search)
	if !hasTokens || search.Limit <= 0 {
		return nil, nil
	}
	c, results := r.matching(search, match), r.results()
	readPage := func(rows sqlrow.Rows) error {
		hits = nil
		for skip := search.Offset; len(hits) < search.Limit && rows.Next(); {
			var hit store.Hit
			if err := rows.Scan(append(results.Targets(&hit.Result), &hit.Score)...); err != nil {
				return err
			}
			if !c.keeps(&hit.Result) {
				continue
			}
			if skip > 0 {
				skip--
				continue
			}
			hits = append(hits, hit)
		}
		return nil
	}
	err = r.dialect.Index.Rank(ctx, readPage, search, results.Columns, c.Selection)
	return hits, err
}

func (r Reader) results() sqlrow.Table[store.Result] {
	if r.dialect.Lacks.Sources {
		return r.dialect.Results(`'{}'`)
	}
	return r.dialect.Results(`r.source`)
}

// candidates are the records that a search may have.
type candidates struct {
	Selection
	seq   string                   // see [Match.Seq]
	keeps func(*store.Result) bool // whether the search has a candidate
	exact bool                     // it has them all, so keeps need not be asked
}

func (r Reader) candidates(search store.Search) candidates {
	if search.Wordless() {
		return candidates{r.selectRecords("", search.Filter), `r.seq`, search.Keeps, search.Indexed()}
	}
	if match, hasTokens := r.dialect.Index.Match(search); hasTokens {
		return r.matching(search, match)
	}
	return candidates{from(r.table(`records r`)).and(`false`), `r.seq`, search.Keeps, true}
}

func (r Reader) matching(search store.Search, match Match) candidates {
	s := r.selectRecords(match.Joined, search.Filter).and(match.Condition, match.Args...)
	if match.Confirm == nil {
		return candidates{s, match.Seq, search.Keeps, search.Indexed()}
	}
	keeps := func(result *store.Result) bool { return search.Keeps(result) && match.Confirm(result) }
	return candidates{s, match.Seq, keeps, false}
}

// selectRecords selects as r, after the tables in joined, what a filter leaves in but for its Fields.
func (r Reader) selectRecords(joined string, filter store.Filter) Selection {
	s := from(joined + r.table(`records r`))
	isOfAllJobs := filter.Job == 0 && filter.Name == ""
	switch {
	case filter.Gone:
		s = r.ofEveryJob(s.and(`r.gone`), filter, `r.job`)
	case isOfAllJobs && !r.dialect.Lacks.Readings:
		// The view has no record that is gone. Without the condition, PostgreSQL expects twice the rows of
		// a table that it has not yet analysed, and may read it whole.
		s = from(joined+r.table(`current_records r`)).and(`NOT r.gone`).andIfSet(`r.site = ?`, filter.Site)
	default:
		s = r.ofJobOrLatest(s.and(`NOT r.gone`), filter, unlessExists(r.dialect.LaterRecord))
	}
	return r.ofFormAndID(s, filter)
}

// Terms writes each distinct phrase in an index's syntax, and leaves out those without a token. The
// phrases are split into tokens again, so whatever a caller put in them, write gets no quote, backslash or NUL.
func Terms(phrases []store.Phrase, write func(store.Phrase) string) []string {
	var terms []string
	for _, phrase := range phrases {
		if phrase.Tokens = store.Tokens(strings.Join(phrase.Tokens, " ")); len(phrase.Tokens) > 0 {
			terms = append(terms, write(phrase))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
