package probe

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// Task is the strategy for a caller who wants only what their table describes, such as Toyotas near
// one postal code. It asks for [Session.Assignments], best first, or if there are none for
// [Session.Values], one field at a time. An answer that is capped is split to get all of it.
type Task struct{}

// Probe asks for each of the value source's queries.
func (Task) Probe(ctx context.Context, s *Session) error {
	p, err := newPlanner(ctx, s)
	if err != nil {
		return err
	}
	p.thorough = true
	asked := false
	// A value that only lets a search through would, on its own, ask for everything.
	criteria := slices.DeleteFunc(slices.Clone(p.Form().Fields), func(f *formmodel.Field) bool {
		return mentions(f, codeLabels) && len(p.Form().Fields) > 1
	})
	for i, queries := range p.tableQueries(ctx, criteria) {
		for q, err := range queries {
			if err == nil {
				err = p.fulfil(ctx, q)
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
		s.note("the table has no value for any field of this form")
		return stopped(NoValue)
	}
	return nil
}

// fulfil reads all the matches of q, at every setting of the fields that it leaves to narrow the answer.
func (p *planner) fulfil(ctx context.Context, q formmodel.Query) error {
	r, err := p.harvest(ctx, q, p.dimensions())
	p.variations.offer(r)
	for err == nil && len(p.variations.queue) > 0 {
		err = p.variations.play(ctx)
	}
	return err
}

// tableQueries returns the value source's queries: first for the whole form, then for each field.
func (p *planner) tableQueries(ctx context.Context, fields []*formmodel.Field) []iter.Seq2[formmodel.Query, error] {
	lists := []iter.Seq2[formmodel.Query, error]{func(yield func(formmodel.Query, error) bool) {
		for assignment, err := range p.Assignments(ctx) {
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
			for value, err := range p.Values(ctx, field) {
				if value.Learned && p.thorough {
					continue // a task is for the caller's own values
				}
				if !yield(with(nil, field.Name, value.Text), err) {
					return
				}
			}
		})
	}
	return lists
}

// openFields returns the fields that no split goes through and that are not filled already.
func (p *planner) openFields() []*formmodel.Field {
	return slices.DeleteFunc(slices.Clone(p.Form().Fields), func(f *formmodel.Field) bool {
		isEnd := func(s *span) bool { return f.Name == s.low || f.Name == s.high }
		return len(f.Options) > 0 || len(p.base[f.Name]) > 0 || slices.ContainsFunc(p.spans, isEnd)
	})
}

// listed asks a list of queries for as long as they pay.
type listed struct {
	*planner
	next  func() (formmodel.Query, error, bool)
	stop  func()
	gauge gauge
	free  int // queries in a row that cost nothing, being known or impossible
	dry   bool
}

func newListed(p *planner, queries iter.Seq2[formmodel.Query, error]) *listed {
	l := &listed{planner: p}
	l.next, l.stop = iter.Pull2(queries)
	return l
}

func (l *listed) promise() float64 {
	const maxFree = 1000
	if l.dry || l.free > maxFree {
		return 0
	}
	return l.gauge.promise(10)
}

func (l *listed) play(ctx context.Context) error {
	q, err, ok := l.next()
	if l.dry = !ok; l.dry || err != nil {
		return err
	}
	r, err := l.harvest(ctx, q, l.dimensions())
	if l.free++; r.requests > 0 {
		l.free = 0
	}
	l.gauge.add(r.gain, r.requests)
	return err
}
