package planner

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// Enumerate reads all the matches of every combination of a recipe's axes.
func Enumerate(ctx context.Context, s Session, axes []fit.Axis) error {
	p := blankPlanner(s)
	p.forTask, p.tactic, p.base = true, "the recipe", query.Merged(p.widest)
	for _, axis := range axes {
		first, err := p.firstOf(ctx, axis)
		if err != nil {
			return err
		}
		p.base = query.Merged(p.base, first) // so that a required field counts as filled
		p.fixed = slices.DeleteFunc(p.fixed, func(a *fixedChoice) bool { return first[a.name] != nil })
	}
	if err := p.fillRequired(ctx); err != nil {
		return err
	}
	axes = slices.SortedStableFunc(slices.Values(axes), func(a, b fit.Axis) int { return depthOf(a) - depthOf(b) })
	if err := p.combine(ctx, formmodel.Query{}, axes); err != nil {
		return err
	}
	if err := p.halveEarlier(ctx); err != nil {
		return err
	}
	if err := p.splitEarlier(ctx); err != nil {
		return err
	}
	p.confirm()
	if !p.limitedByValues() && !p.variations.leftSome() {
		s.Cover()
	}
	return nil
}

// depthOf puts last the axes that are divided further where an answer is capped.
func depthOf(axis fit.Axis) int {
	switch {
	case axis.Each.Prefixes > 0:
		return 2
	case axis.Until != nil:
		return 1
	}
	return 0
}

func (p *planner) firstOf(ctx context.Context, axis fit.Axis) (formmodel.Query, error) {
	for q, err := range p.queriesOf(ctx, axis) {
		return q, err
	}
	p.session.Note("the table has no value for %q", fieldName(axis.Field))
	return nil, NoValue
}

func (p *planner) queriesOf(ctx context.Context, axis fit.Axis) iter.Seq2[formmodel.Query, error] {
	return func(yield func(formmodel.Query, error) bool) {
		for q := range axis.Queries(p.session.Today()) {
			if !yield(q, nil) {
				return
			}
		}
		if !axis.Each.Table {
			return
		}
		for value, err := range p.session.Values(ctx, axis.Field) {
			if !value.Learned && !yield(query.With(nil, axis.Field.Name, value.Text), err) {
				return
			}
		}
	}
}

// combine reads q with every combination of the axes' values.
func (p *planner) combine(ctx context.Context, q formmodel.Query, axes []fit.Axis) error {
	if len(axes) == 0 {
		return p.readEverySetting(ctx, q)
	}
	axis := axes[0]
	if axis.Until != nil && len(axes) == 1 {
		_, err := p.readSpans(ctx, q, axis)
		return err
	}
	if axis.Each.Prefixes > 0 {
		if walked, err := p.walkWithin(ctx, q, axes); walked || err != nil {
			return err
		}
		p.session.Doubt("%q was asked only for the letters a to z, and was not seen to match the start of a name", fieldName(axis.Field))
	}
	for part, err := range p.queriesOf(ctx, axis) {
		if err == nil {
			err = p.combine(ctx, query.Merged(q, part), axes[1:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// walkWithin walks the last axis's prefixes within q, in the letters that the records have, if its box matches them.
func (p *planner) walkWithin(ctx context.Context, q formmodel.Query, axes []fit.Axis) (walked bool, err error) {
	x := p.prefixesOf(axes[0].Field.Name)
	if x == nil || len(axes) > 1 {
		return false, nil
	}
	if !x.tested {
		x.least = axes[0].Each.Prefixes
	}
	if err := x.test(ctx, p, reading{}); err != nil || !x.works {
		return false, err
	}
	x.walked = 0
	err = x.walkFromTheTop(ctx, p, q)
	for err == nil && len(p.variations.queue) > 0 {
		err = p.variations.step(ctx)
	}
	return true, err
}
