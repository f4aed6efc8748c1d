package planner

import (
	"context"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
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
	return p.cap.overflows(r) && slices.ContainsFunc(by, func(d dimension) bool { return d.divides(r.query) })
}

// readAll reads all the matches of q, in parts if it is capped.
func (p *planner) readAll(ctx context.Context, q formmodel.Query, by []dimension) (reading, error) {
	r, err := p.read(ctx, q, func(r reading) bool { return p.willSplit(r, by) })
	if err != nil {
		return r, err
	}
	return p.readRest(ctx, r, by)
}

// readRest gets what is missing from r, and adds that to its counts.
func (p *planner) readRest(ctx context.Context, r reading, by []dimension) (reading, error) {
	found, requests := p.session.Found(), p.session.Status().Requests
	for _, s := range p.spans {
		s.inspect(r)
	}
	var err error
	switch {
	case r.capped:
		err = p.split(ctx, r, by)
	case r.unfinished && p.listing != nil:
		p.listing.partial = true
	}
	r.gain += p.session.Found() - found
	r.requests += p.session.Status().Requests - requests
	return r, err
}

// split reads a capped query in parts. Records with no value in one dimension are in none of its
// parts, so when those do not add up, the next dimension has a turn, and at last words have.
func (p *planner) split(ctx context.Context, whole reading, by []dimension) error {
	if p.cap.size > 0 {
		p.session.Note("the site shows at most %d matches of a query", p.cap.size)
	}
	by = slices.DeleteFunc(slices.Clone(by), func(d dimension) bool { return !d.divides(whole.query) })
	var unmet []dimension // those that found nothing, as a model may without its make
	found, divided := p.session.Found()-whole.gain, false
	for len(by) > 0 && !p.repeatsOtherForms() {
		i := p.bestDimension(whole, by)
		d := by[i]
		by = slices.Delete(by, i, i+1)
		before := p.session.Found()
		t, err := d.divide(ctx, p, whole, slices.Concat(by, unmet))
		if err != nil || p.addsUp(whole, t) || p.cap.trusts(whole) && p.session.Found()-found >= whole.total {
			return err
		}
		if divided && p.session.Found() == before {
			break
		}
		divided = divided || t.matches > 0
		if t.matches == 0 {
			unmet = append(unmet, d)
		}
	}
	return p.readUnsplittable(ctx, whole)
}

// readUnsplittable gets what it can of a query that no field splits, and tells if that is not all.
func (p *planner) readUnsplittable(ctx context.Context, whole reading) error {
	var err error
	if whole.unfinished && !p.repeatsOtherForms() {
		if whole, err = p.read(ctx, whole.query, toTheEnd); err != nil || !whole.capped {
			return err
		}
	}
	if (p.cap.size > 0 || whole.tooMany) && !p.repeatsOtherForms() {
		if all, err := p.splitByWords(ctx, whole); all || err != nil {
			return err
		}
		p.session.Note("%s has more matches than the site shows, and cannot be split further", query.Describe(query.Merged(p.base, whole.query)))
	}
	if p.listing != nil {
		p.listing.partial = true
	}
	return nil
}

// division is what the parts of a query came to.
type division struct {
	matches   int
	leavesOut bool // some of the query's records seem to be in no part
}

func (t division) plus(u division) division {
	return division{t.matches + u.matches, t.leavesOut || u.leavesOut}
}

// addsUp reports whether the parts hold all of the whole. Parts may overlap, so more is no proof.
func (p *planner) addsUp(whole reading, t division) bool {
	if p.cap.trusts(whole) {
		return t.matches == whole.total || t.matches > whole.total && !t.leavesOut
	}
	return t.matches >= whole.records && (t.matches > 0 || !whole.tooMany) && !t.leavesOut
}

// hasRecordsInNoPart reports whether some record of a query has come from no other, after its parts were read.
func (p *planner) hasRecordsInNoPart(whole reading) bool {
	return slices.ContainsFunc(whole.sample, func(r response.Record) bool { return p.session.TimesSeen(query.RecordKey(r)) == 1 })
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
	size := max(p.cap.size, whole.records, 1)
	const partsOfAPart, partsOfAll = 3, 20 // guesses, where no total tells
	parts := partsOfAPart
	switch {
	case whole.total > size:
		parts = p.cap.deflate(whole.total) / size
	case p.listing != nil && whole.fingerprint == p.listing.fingerprint:
		parts = partsOfAll
	}
	merits := make([]int, len(by))
	for i, d := range by {
		merits[i] = d.merit(whole, parts)
	}
	return slices.Index(merits, slices.Max(merits))
}
