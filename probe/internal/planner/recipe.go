package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// A recipe tells the planner where to begin, and the planner tells what it has confirmed in the same
// terms. What a recipe says only changes the order of the trials: a listing is checked as ever, so one
// that has stopped matching everything is found out, and the other trials then have their turn.

// Known is what a recipe says, or will say, of how to ask a form.
type Known struct {
	MatchAll formmodel.Query // a query that listed everything
	Prefixes string          // the box to walk by its beginnings
	Letters  int             // of the shortest
	Split    []string        // the fields to split by, best first
	Cap      int
}

// follow puts what is known before the trials.
func (p *planner) follow() {
	known := p.session.Known()
	if len(known.MatchAll) > 0 {
		p.matchAll.trials = slices.Insert(p.matchAll.trials, 0, known.MatchAll)
	}
	if x := p.prefixesOf(known.Prefixes); x != nil {
		x.least, x.named = known.Letters, true
	}
}

func (p *planner) prefixesOf(name string) *prefixes {
	if i := slices.IndexFunc(p.prefixes, func(x *prefixes) bool { return x.field.Name == name }); i >= 0 {
		return p.prefixes[i]
	}
	return nil
}

// namedPrefixes walks the box that a recipe names, before any other trial.
type namedPrefixes struct{ prefixWalk }

func (w *namedPrefixes) expectedGain() float64 {
	return mandatoryIf(!w.done && slices.ContainsFunc(w.p.prefixes, func(x *prefixes) bool { return x.named }))
}

func (w *namedPrefixes) step(ctx context.Context) error {
	return w.walkBest(ctx, []*prefixes{w.p.prefixesOf(w.p.session.Known().Prefixes)})
}

// confirm tells the session what has worked.
func (p *planner) confirm() {
	known := Known{Split: p.splitBy}
	if p.cap.certain {
		known.Cap = p.cap.size
	}
	switch s := p.listing; {
	case s == nil || s.walked:
	case s.prefixes != nil:
		known.Prefixes, known.Letters = s.prefixes.field.Name, s.prefixes.least
	default:
		known.MatchAll = s.query
	}
	p.session.Confirm(known)
}

// noteSplit keeps the field of a dimension whose parts held all of a query.
func (p *planner) noteSplit(d dimension) {
	if names := fieldsOf(d); len(names) > 0 && !slices.Contains(p.splitBy, names[0]) {
		p.splitBy = slices.Insert(p.splitBy, 0, names[0]) // an outer split ends after its inner ones
	}
}

// preferredDimension is the place of the one that the recipe names first, or -1.
func (p *planner) preferredDimension(by []dimension) int {
	for _, name := range p.session.Known().Split {
		if i := slices.IndexFunc(by, func(d dimension) bool { return slices.Contains(fieldsOf(d), name) }); i >= 0 {
			return i
		}
	}
	return -1
}

func fieldsOf(d dimension) []string {
	switch d := d.(type) {
	case *facet:
		return []string{d.name}
	case *span:
		return d.names
	case *prefixes:
		return []string{d.field.Name}
	}
	return nil
}
