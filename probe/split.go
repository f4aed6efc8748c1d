package probe

import (
	"context"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A dimension divides a capped query into narrower ones.
type dimension interface {
	// merit ranks it for a query that needs about so many parts.
	merit(whole reading, parts int) int
	// divides reports whether it can narrow q.
	divides(q formmodel.Query) bool
	// divide reads whole in parts, splitting them further by rest.
	divide(ctx context.Context, p *planner, whole reading, rest []dimension) (division, error)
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
	for _, s := range p.spans {
		s.inspect(r)
	}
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
// parts, so when those do not add up, the next dimension has a turn, and at last words have.
func (p *planner) split(ctx context.Context, whole reading, by []dimension) error {
	if p.limit.size > 0 {
		p.note("the site shows at most %d matches of a query", p.limit.size)
	}
	by = slices.DeleteFunc(slices.Clone(by), func(d dimension) bool { return !d.divides(whole.query) })
	var unmet []dimension // those that found nothing, as a model may without its make
	found, divided := p.census.found()-whole.gain, false
	for len(by) > 0 && !p.echoing() {
		i := p.bestDimension(whole, by)
		d := by[i]
		by = slices.Delete(by, i, i+1)
		before := p.census.found()
		t, err := d.divide(ctx, p, whole, slices.Concat(by, unmet))
		if err != nil || p.addsUp(whole, t) || p.limit.trusts(whole) && p.census.found()-found >= whole.total {
			return err
		}
		if divided && p.census.found() == before {
			break
		}
		if divided = divided || t.matches > 0; t.matches == 0 {
			unmet = append(unmet, d)
		}
	}
	return p.salvage(ctx, whole)
}

// salvage gets what it can of a query that no field splits, and tells if that is not all.
func (p *planner) salvage(ctx context.Context, whole reading) error {
	var err error
	if whole.unfinished && !p.echoing() {
		if whole, err = p.read(ctx, whole.query, toTheEnd); err != nil || !whole.capped {
			return err
		}
	}
	if (p.limit.size > 0 || whole.withheld) && !p.echoing() {
		if all, err := p.sift(ctx, whole); all || err != nil {
			return err
		}
		p.note("%s has more matches than the site shows, and cannot be split further", describe(merged(p.base, whole.query)))
	}
	if p.sweep != nil {
		p.sweep.partial = true
	}
	return nil
}

// division is what the parts of a query came to.
type division struct {
	matches int
	leaky   bool // some of the query's records seem to be in no part
}

func (t division) plus(u division) division {
	return division{t.matches + u.matches, t.leaky || u.leaky}
}

// addsUp reports whether the parts hold all of the whole. Parts may overlap, so more is no proof.
func (p *planner) addsUp(whole reading, t division) bool {
	if p.limit.trusts(whole) {
		return t.matches == whole.total || t.matches > whole.total && !t.leaky
	}
	return t.matches >= whole.records && (t.matches > 0 || !whole.withheld) && !t.leaky
}

// orphans reports whether some record of a query has come from no other, after its parts were read.
func (p *planner) orphans(whole reading) bool {
	return slices.ContainsFunc(whole.sample, func(r response.Record) bool { return p.census.captures[recordKey(r)] == 1 })
}

// Merits that are not a count of options.
const (
	firstChoice = math.MaxInt
	lastResort  = math.MinInt
)

// meritOfOptions ranks a split into n parts, where the cap calls for some number. Each part ends on a
// page that is half empty, so the best options are as many as can be while their parts stay large;
// failing that a range, of merit 0, which can cut parts to size; failing that the fewest options.
func meritOfOptions(n, parts int) int {
	if n <= 2*parts {
		return n
	}
	return -n
}

// bestDimension picks the cheapest split.
func (p *planner) bestDimension(whole reading, by []dimension) int {
	size := max(p.limit.size, whole.records, 1)
	parts := 3
	switch {
	case whole.total > size:
		parts = p.limit.deflate(whole.total) / size
	case p.sweep != nil && whole.print == p.sweep.print:
		parts = 20 // a whole collection is taken to be larger than its parts
	}
	merits := make([]int, len(by))
	for i, d := range by {
		merits[i] = d.merit(whole, parts)
	}
	return slices.Index(merits, slices.Max(merits))
}
