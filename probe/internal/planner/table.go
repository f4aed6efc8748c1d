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
				err = p.readEverySetting(ctx, q)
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
func (p *planner) tableQueries(ctx context.Context, fields []*formmodel.Field) []iter.Seq2[formmodel.Query, error] {
	lists := []iter.Seq2[formmodel.Query, error]{func(yield func(formmodel.Query, error) bool) {
		for assignment, err := range p.session.Assignments(ctx) {
			if !yield(assignment.Query, err) {
				return
			}
		}
	}}
	for _, field := range fields {
		if field.Type == "hidden" {
			continue
		}
		lists = append(lists, func(yield func(formmodel.Query, error) bool) {
			for value, err := range p.session.Values(ctx, field) {
				if value.Learned && p.forTask {
					continue // a task is for the caller's own values
				}
				if !yield(query.With(nil, field.Name, value.Text), err) {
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
		isEnd := func(s *span) bool { return f.Name == s.low || f.Name == s.high }
		return len(f.Options) > 0 || len(p.base[f.Name]) > 0 || slices.ContainsFunc(p.spans, isEnd)
	})
}

// listed asks a list of queries for as long as they pay.
type listed struct {
	p     *planner
	next  func() (formmodel.Query, error, bool)
	stop  func()
	rate  gainRate
	free  int // queries in a row that cost nothing, being known or impossible
	ended bool
}

func newListed(p *planner, queries iter.Seq2[formmodel.Query, error]) *listed {
	l := &listed{p: p}
	l.next, l.stop = iter.Pull2(queries)
	return l
}

func (*listed) name() string { return "the value source" }

func (l *listed) expectedGain() float64 {
	const maxFree, patience = 1000, 10
	if l.ended || l.free > maxFree {
		return 0
	}
	return l.rate.expectedGain(patience)
}

func (l *listed) step(ctx context.Context) error {
	q, err, ok := l.next()
	l.ended = !ok
	if l.ended || err != nil {
		return err
	}
	r, err := l.p.readAll(ctx, q, l.p.dimensions())
	l.free++
	if r.requests > 0 {
		l.free = 0
	}
	l.rate.add(r.gain, r.requests)
	return err
}
