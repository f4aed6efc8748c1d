package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// templates looks for the fewest choices that a form must have before it answers: single ones, then
// pairs, then threes. The first set that works is asked in every combination, and the other fields
// stay open unless a cap calls for them.
type templates struct {
	p     *planner
	queue [][]*facet
	wide  bool // a range over everything has been tried
}

const maxTemplates = 10

func newTemplates(p *planner) *templates {
	t := &templates{p: p, wide: len(p.spans) == 0 || p.spans[0].dates != nil && p.box == nil}
	if p.box != nil && p.box.Required {
		t.wide = true
		return t
	}
	facets := slices.Clone(p.facets)
	slices.SortStableFunc(facets, func(a, b *facet) int { return len(a.values) - len(b.values) })
	for _, f := range facets {
		t.queue = append(t.queue, []*facet{f})
	}
	if p.box != nil { // it is more likely words that the form wants
		t.queue = t.queue[:min(len(t.queue), 3)]
		return t
	}
	for i := 0; i < len(t.queue) && len(t.queue) < maxTemplates; i++ {
		if set := t.queue[i]; len(set) < 3 {
			for _, f := range facets[slices.Index(facets, set[len(set)-1])+1:] {
				t.queue = append(t.queue, append(slices.Clone(set), f))
			}
		}
	}
	t.queue = t.queue[:min(len(t.queue), maxTemplates)]
	return t
}

func (*templates) name() string { return "the fewest choices" }

func (t *templates) expectedGain() float64 {
	return mandatoryIf((len(t.queue) > 0 || !t.wide) && t.p.listing == nil && t.p.cap.size == 0 && !t.p.repeatsOtherForms())
}

func (t *templates) step(ctx context.Context) error {
	if !t.wide {
		return t.tryRange(ctx)
	}
	set := t.queue[0]
	t.queue = t.queue[1:]
	if works, err := t.test(ctx, set); err != nil || !works {
		t.p.templatesFailed = len(t.queue) == 0
		return err
	}
	t.queue, t.p.listing = nil, &listing{split: true}
	if len(t.p.facets) > len(set) || len(t.p.texts)+len(t.p.spans) > 0 {
		t.p.listing.needsValue = true
		for _, f := range set {
			t.p.relyOn(f.name)
		}
	}
	if len(set) == 1 {
		withdraw, err := t.p.sizeByParts(ctx, set[0].options(nil))
		if err != nil {
			return err
		}
		defer withdraw()
	}
	return t.expand(ctx, nil, set)
}

// tryRange states a range that leaves nothing out, for forms that want any one field filled.
func (t *templates) tryRange(ctx context.Context) error {
	t.wide = true
	if err := t.p.settleLayout(ctx, t.p.spans[0], t.p.opening); err != nil {
		return err
	}
	base, all := t.p.base, t.p.spans[0].whole()
	t.p.base = query.Merged(base, all)
	r, err := t.p.read(ctx, Trial, nil, func(r reading) bool { return t.p.willSplit(r, t.p.dimensions()) })
	if err != nil || r.gain == 0 && !r.tooMany {
		t.p.base = base
		return err
	}
	if len(t.p.texts)+len(t.p.facets) > 0 {
		t.p.narrowBase(base, t.p.spans[0].low)
	}
	return t.p.takeAsListing(ctx, r)
}

// test reports whether some of a few settings of the fields bring new records.
func (t *templates) test(ctx context.Context, set []*facet) (bool, error) {
	samples := 4
	if t.p.box != nil {
		samples = 2
	}
	for i := range samples {
		q := formmodel.Query{}
		for _, f := range set {
			q[f.name] = []string{f.values[i*len(f.values)/samples]}
		}
		r, err := t.p.read(ctx, Trial, q, func(r reading) bool { return t.p.willSplit(r, t.p.dimensions()) })
		if err != nil || r.refused || r.gain > 0 {
			return r.gain > 0, err
		}
	}
	return false, nil
}

func (t *templates) expand(ctx context.Context, q formmodel.Query, set []*facet) error {
	if len(set) == 0 {
		r, err := t.p.readAll(ctx, q, t.p.dimensions())
		t.p.variations.offer(r)
		return err
	}
	for _, value := range set[0].values {
		if err := t.expand(ctx, query.With(q, set[0].name, value), set[1:]); err != nil {
			return err
		}
	}
	return nil
}
