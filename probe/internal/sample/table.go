package sample

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// tableQuery is a query from the value source.
type tableQuery struct {
	query   space.Query
	learned bool
}

// HasOwnValues reports whether the caller has given values for some box. Keywords do not count, since
// they only say where to begin.
func HasOwnValues(ctx context.Context, site *survey.Site) (bool, error) {
	for _, box := range site.Space.Boxes {
		if box == site.Space.Main && !box.ForNames {
			continue
		}
		for value, err := range site.Values(ctx, box.Name) {
			if err != nil || !value.Learned {
				return err == nil, err
			}
			break
		}
	}
	return false, nil
}

// tableQueries returns the value source's queries: first for the whole form, then for each box.
func tableQueries(ctx context.Context, site *survey.Site, areLearned bool) []iter.Seq2[tableQuery, error] {
	lists := []iter.Seq2[tableQuery, error]{func(yield func(tableQuery, error) bool) {
		for q, err := range site.Assignments(ctx) {
			if !yield(tableQuery{q, areLearned}, err) {
				return
			}
		}
	}}
	for _, box := range site.Space.Boxes {
		lists = append(lists, func(yield func(tableQuery, error) bool) {
			for value, err := range site.Values(ctx, box.Name) {
				if !yield(tableQuery{space.One(box.Name, value.Text), value.Learned}, err) {
					return
				}
			}
		})
	}
	return lists
}

// listed asks the value source's queries. The caller's own are asked while they keep bringing records,
// however many match nothing, as most in a list of prefixes do. Learned ones go on while they pay.
type listed struct {
	*search
	next  func() (tableQuery, error, bool)
	stop  func()
	rate  gainRate
	ahead *tableQuery // drawn, and not yet asked
	err   error       // of drawing it
	ended bool
	own   bool // it has had a value of the caller's own
	free  int  // queries in a row that cost nothing, being known or impossible
	empty int  // the caller's queries in a row that matched nothing
}

func newListed(x *search, queries iter.Seq2[tableQuery, error]) *listed {
	l := &listed{search: x}
	l.next, l.stop = iter.Pull2(queries)
	return l
}

func (*listed) name() string { return "the value source" }

// peek draws the next query, if there is one.
func (l *listed) peek() *tableQuery {
	if l.ahead == nil && !l.ended {
		q, err, ok := l.next()
		if l.ended, l.err = !ok, err; ok {
			l.ahead, l.own = &q, l.own || !q.learned
		}
	}
	return l.ahead
}

// hasMore reports whether a value of the caller's own is left.
func (l *listed) hasMore() bool { return l.own && l.peek() != nil && !l.ahead.learned }

func (l *listed) expectedGain() float64 {
	const maxFree, patience, maxEmpty = 1000, 10, 200
	neverMatches := l.empty > 3*patience && !l.rate.hasGained
	isGoingNowhere := l.free > maxFree || l.empty > maxEmpty || neverMatches // a value source may have no end
	if l.ended || isGoingNowhere {
		return 0
	}
	gain := l.rate.expectedGain(patience)
	if gain > 0 && l.own && l.rate.fruitless < patience {
		return max(gain, 2*negligible)
	}
	return gain
}

func (l *listed) step(ctx context.Context) error {
	q := l.peek()
	l.ahead = nil
	if q == nil || l.err != nil {
		return l.err
	}
	region, purpose := l.region, ledger.Needed
	for _, bound := range l.site.Space.Narrowed(q.query).Bounds() {
		region = region.With(bound)
	}
	if q.learned {
		purpose = ledger.Sample
	}
	a, err := l.ReadAll(ctx, purpose, region)
	if err != nil {
		return err
	}
	l.free, l.empty = l.free+1, l.empty+1
	if a.Requests > 0 {
		l.free = 0
	}
	if a.HasMatches() {
		l.empty = 0
	}
	if a.HasMatches() || q.learned || a.End >= ledger.Failed {
		l.rate.add(a.New, a.Requests)
	}
	return nil
}
