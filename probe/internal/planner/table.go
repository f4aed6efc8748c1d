package planner

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// Task asks for each of the value source's queries.
func Task(ctx context.Context, s Session) error {
	p, err := newPlanner(ctx, s)
	if err != nil {
		return err
	}
	p.forTask, p.tactic = true, "the table"
	asked := false
	// A value that only lets a search through would, on its own, ask for everything.
	criteria := slices.DeleteFunc(slices.Clone(p.session.Form().Fields), func(f *formmodel.Field) bool {
		return mentions(f, codeLabels) && len(p.session.Form().Fields) > 1
	})
	for i, queries := range p.tableQueries(ctx, criteria) {
		for q, err := range queries {
			if err == nil {
				err = p.readEverySetting(ctx, q.query)
			}
			if err != nil {
				return err
			}
			asked = true
		}
		if i == 0 && asked {
			break
		}
	}
	if !asked {
		s.Note("the table has no value for any field of this form")
		return NoValue
	}
	if err := p.splitEarlier(ctx); err != nil {
		return err
	}
	s.Cover()
	return nil
}

// readEverySetting reads all the matches of q, at every setting of the fields that it leaves to narrow the answer.
func (p *planner) readEverySetting(ctx context.Context, q formmodel.Query) error {
	r, err := p.readAll(ctx, q, p.dimensions())
	p.variations.offer(r)
	for err == nil && len(p.variations.queue) > 0 {
		err = p.variations.step(ctx)
	}
	return err
}

// tableQueries returns the value source's queries: first for the whole form, then for each field.
func (p *planner) tableQueries(ctx context.Context, fields []*formmodel.Field) []iter.Seq2[tableQuery, error] {
	lists := []iter.Seq2[tableQuery, error]{func(yield func(tableQuery, error) bool) {
		for assignment, err := range p.session.Assignments(ctx) {
			if !yield(tableQuery{assignment.Query, !p.forTask && !p.ownValues}, err) {
				return
			}
		}
	}}
	for _, field := range fields {
		if field.Type == "hidden" {
			continue
		}
		lists = append(lists, func(yield func(tableQuery, error) bool) {
			for value, err := range p.session.Values(ctx, field) {
				if value.Learned && p.forTask {
					continue // a task is for the caller's own values
				}
				if !yield(tableQuery{query.With(nil, field.Name, value.Text), value.Learned}, err) {
					return
				}
			}
		})
	}
	return lists
}

// openFields returns the fields that no split goes through and that are not filled already.
func (p *planner) openFields() []*formmodel.Field {
	return slices.DeleteFunc(slices.Clone(p.session.Form().Fields), func(f *formmodel.Field) bool {
		isEnd := func(s *span) bool { return slices.Contains(s.names, f.Name) }
		return len(f.Options) > 0 || len(p.base[f.Name]) > 0 || slices.ContainsFunc(p.spans, isEnd)
	})
}

// listed asks the value source's queries. The caller's own are asked while they keep bringing records,
// however many match nothing, as most in a list of prefixes do. Learned ones go on while they pay.
type listed struct {
	p     *planner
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

// tableQuery is a query from the value source.
type tableQuery struct {
	query   formmodel.Query
	learned bool
}

func newListed(p *planner, queries iter.Seq2[tableQuery, error]) *listed {
	l := &listed{p: p}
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

// lookForOwnValues draws each open field's first value, to see whether it is the caller's own.
func (p *planner) lookForOwnValues(ctx context.Context) error {
	for _, field := range p.openFields() {
		if field.Type == "hidden" || field.Role == formmodel.RoleKeyword && !mentions(field, nameLabels) {
			continue
		}
		for value, err := range p.session.Values(ctx, field) {
			if err != nil {
				return err
			}
			p.ownValues = p.ownValues || !value.Learned
			break
		}
	}
	return nil
}

func (l *listed) expectedGain() float64 {
	const maxFree, patience, maxEmpty = 1000, 10, 200
	if l.ended || l.free > maxFree || l.empty > maxEmpty || l.empty > 3*patience && !l.rate.paid {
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
	l.p.sampling = q.learned
	r, err := l.p.readAll(ctx, q.query, l.p.dimensions())
	l.p.sampling = false
	l.free++
	if r.requests > 0 {
		l.free = 0
	}
	if !r.hasMatches() {
		l.p.mark(r, IsSettled) // a value that the site does not take is no loss
		l.empty++
		if !q.learned && !r.refused {
			return err
		}
	} else {
		l.empty = 0
	}
	l.rate.add(r.gain, r.requests)
	return err
}
