package probe

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// A dimension divides a capped query into narrower ones.
type dimension interface {
	// parts is how many it would make, or 0 if it can make as many as are needed.
	parts() int
	// divides reports whether it can narrow q.
	divides(q formmodel.Query) bool
	// divide reads whole in parts, splitting them further by rest. It returns their matches in all.
	divide(ctx context.Context, p *planner, whole reading, rest []dimension) (int, error)
}

func (c *controls) dimensions() []dimension {
	var all []dimension
	for _, f := range c.facets {
		all = append(all, f)
	}
	for _, s := range c.spans {
		all = append(all, s)
	}
	return all
}

// willSplit reports whether r is bound to be split, so that its further pages would be read twice.
func (p *planner) willSplit(r reading, by []dimension) bool {
	return p.limit.overflows(r) && slices.ContainsFunc(by, func(d dimension) bool { return d.divides(r.query) })
}

// harvest reads all the matches of q, in parts if it is capped.
func (p *planner) harvest(ctx context.Context, q formmodel.Query, by []dimension) (reading, error) {
	r, err := p.read(ctx, q, func(r reading) bool { return p.willSplit(r, by) })
	if err != nil {
		return r, err
	}
	return p.complete(ctx, r, by)
}

// complete gets what is missing from r, and adds that to its counts.
func (p *planner) complete(ctx context.Context, r reading, by []dimension) (reading, error) {
	found, requests := p.census.found(), p.requests
	var err error
	switch {
	case r.capped:
		err = p.split(ctx, r, by)
	case r.unfinished && p.sweep != nil:
		p.sweep.partial = true
	}
	r.gain += p.census.found() - found
	r.requests += p.requests - requests
	return r, err
}

// split reads a capped query in parts. Records with no value in one dimension are in none of its
// parts, so when those do not add up, the next dimension has a turn.
func (p *planner) split(ctx context.Context, whole reading, by []dimension) error {
	if p.limit.size > 0 {
		p.note("the site shows at most %d matches of a query", p.limit.size)
	}
	by = slices.DeleteFunc(slices.Clone(by), func(d dimension) bool { return !d.divides(whole.query) })
	divided := false
	for len(by) > 0 && !p.echoing() {
		i := p.bestDimension(whole, by)
		d := by[i]
		by = slices.Delete(by, i, i+1)
		matches, err := d.divide(ctx, p, whole, by)
		if err != nil {
			return err
		}
		if matches >= whole.total && matches >= whole.records || matches > 0 && (!whole.exact || p.limit.unsound) {
			return nil
		}
		divided = divided || matches > 0
	}
	if p.sweep != nil {
		p.sweep.partial = true
	}
	if divided || p.echoing() {
		return nil
	}
	if p.limit.size > 0 {
		p.note("%s has more matches than the site shows, and cannot be split further", describe(merged(p.base, whole.query)))
	}
	if !whole.unfinished {
		return nil
	}
	_, err := p.read(ctx, whole.query, toTheEnd)
	return err
}

// bestDimension picks the cheapest split. Each part ends on a page that is half empty, so the best
// options are as many as can be while their parts stay large; failing that a range, which can cut
// parts to size; failing that the fewest options.
func (p *planner) bestDimension(whole reading, by []dimension) int {
	size := max(p.limit.size, whole.records, 1)
	matches := whole.total
	if matches <= size {
		matches = 4 * size
		if p.sweep != nil && whole.print == p.sweep.print {
			matches = 15 * size // a whole collection is taken to be larger than its parts
		}
	}
	merit := func(d dimension) int {
		if n := d.parts(); n*size <= 2*matches {
			return n
		}
		return -d.parts()
	}
	best := 0
	for i, d := range by {
		if merit(d) > merit(by[best]) {
			best = i
		}
	}
	return best
}

// facet is a choice that can be left open. It divides a query by its options.
type facet struct {
	name   string
	values []string
	idle   bool // its options were found to make no difference
}

func (f *facet) parts() int { return len(f.values) }

func (f *facet) divides(q formmodel.Query) bool { return !f.idle && len(q[f.name]) == 0 }

func (f *facet) divide(ctx context.Context, p *planner, whole reading, rest []dimension) (int, error) {
	matches, alike := 0, 0
	for i, value := range f.values {
		r, err := p.harvest(ctx, with(whole.query, f.name, value), rest)
		if err != nil {
			return 0, err
		}
		matches += r.matches()
		// A control that only sorts, or does nothing, gives the whole again for every option.
		if r.capped && r.total == whole.total && (i == 0 || r.gain == 0 || r.print == whole.print) {
			alike++
		}
		if i == 1 && alike == 2 {
			f.idle = r.print == whole.print || whole.total > p.limit.size
			if f.idle {
				break
			}
		}
		if whole.exact && p.limit.candid && !p.limit.unsound && matches == whole.total && alike == 0 {
			break // the other options have nothing
		}
	}
	return matches, nil
}
