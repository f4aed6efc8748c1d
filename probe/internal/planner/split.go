package planner

import (
	"cmp"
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

func (p *planner) dimensions() []dimension {
	var all []dimension
	for _, f := range p.facets {
		all = append(all, f)
	}
	for _, s := range p.spans {
		if !s.isOneDay() {
			all = append(all, s)
		}
	}
	for _, x := range p.prefixes {
		if x.isLikely(p) {
			all = append(all, x)
		}
	}
	if p.negation.operator != "" {
		all = append(all, &p.negation)
	}
	return all
}

// willSplit reports whether r is bound to be split, so that its further pages would be read twice.
func (p *planner) willSplit(r reading, by []dimension) bool {
	return p.cap.overflows(r) && slices.ContainsFunc(by, func(d dimension) bool { return d.divides(r.query) })
}

// readAll reads all the matches of q, in parts if it is capped.
func (p *planner) readAll(ctx context.Context, q formmodel.Query, by []dimension) (reading, error) {
	r, err := p.read(ctx, Needed, q, func(r reading) bool { return p.willSplit(r, by) })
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
	p.mark(r, IsNeeded)
	var err error
	switch {
	case r.capped || r.broken:
		err = p.split(ctx, r, by)
	case r.unfinished && p.listing != nil:
		p.listing.partial = true
	case r.records >= minCap && r.records == p.cap.most:
		p.atLongest = append(slices.DeleteFunc(p.atLongest, func(o part) bool { return o.records < r.records }), part{r, by})
	}
	r.gain += p.session.Found() - found
	r.requests += p.session.Status().Requests - requests
	return r, err
}

// part is a reading, and the dimensions that are left to split it by.
type part struct {
	reading
	by []dimension
}

// splitEarlier splits the answers that were read before it was known that their length is the cap.
func (p *planner) splitEarlier(ctx context.Context) error {
	for len(p.atLongest) > 0 && p.cap.certain {
		earlier := p.atLongest[0]
		p.atLongest = p.atLongest[1:]
		if earlier.records == p.cap.size && (!earlier.exact || !p.cap.totalsPassCap) {
			earlier.capped = true
			if err := p.split(ctx, earlier.reading, earlier.by); err != nil {
				return err
			}
		}
	}
	return nil
}

// split reads a capped query in parts. Records with no value in one dimension are in none of its
// parts, so when those do not add up, the next dimension has a turn, and at last words have.
func (p *planner) split(ctx context.Context, whole reading, by []dimension) error {
	if p.cap.trusts(whole) && whole.total < 2*p.cap.size { // two orders cost less than any split
		if all, err := p.readOtherEnd(ctx, whole); all || err != nil {
			return err
		}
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
		if err != nil {
			return err
		}
		if p.addsUp(whole, t) || p.cap.trusts(whole) && p.session.Found()-found >= whole.total {
			p.settle(whole, t)
			p.noteSplit(d)
			return nil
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

// settle notes that a query's parts hold all of it, and what they show of the cap.
func (p *planner) settle(whole reading, t division) {
	p.mark(whole, IsSettled)
	switch {
	case whole.tooMany || whole.broken:
	case t.matches == whole.records && !whole.unfinished && !p.cap.certain:
		p.cap.size, p.cap.refuted = 0, whole.records
		p.mark(whole, IsUncapped)
		return // it was whole by itself
	case t.matches > whole.records && !whole.unfinished && whole.records == p.cap.most:
		p.cap.size, p.cap.certain = whole.records, true
	}
	if p.cap.certain && !whole.broken {
		p.session.Note("the site shows at most %d matches of a query", p.cap.size)
	}
	// If the site shows nothing of the whole and has no other field, such a record cannot be had at all.
	if t.needsValueIn != "" && !p.cap.trusts(whole) && (!whole.tooMany || len(p.facets)+len(p.spans)+len(p.texts) > 1) {
		p.session.Presume(whole.records, mayLackValue)
		p.relyOn(t.needsValueIn)
		if p.listing != nil {
			p.listing.presumed = true
		}
	}
}

// readUnsplittable gets what it can of a query that no field splits, and tells if that is not all.
func (p *planner) readUnsplittable(ctx context.Context, whole reading) error {
	var err error
	if whole.unfinished && !whole.broken && !p.repeatsOtherForms() {
		if whole, err = p.read(ctx, Needed, whole.query, toTheEnd); err != nil || !whole.capped {
			return err
		}
	}
	if (p.cap.size > 0 || whole.tooMany || whole.broken) && !p.repeatsOtherForms() {
		found := p.session.Found()
		for _, remedy := range []func(context.Context, reading) (bool, error){p.readOtherEnd, p.splitByWords} {
			if all, err := remedy(ctx, whole); all || err != nil {
				return err
			}
		}
		p.cap.certain = p.cap.certain || p.session.Found() > found && whole.records == p.cap.size
		if p.cap.certain {
			p.mark(whole, IsCapped)
		}
	}
	if p.listing != nil && (p.cap.certain || whole.tooMany || whole.broken || whole.total > whole.records || whole.fingerprint == p.listing.fingerprint) {
		p.listing.partial = true
	}
	return nil
}

// division is what the parts of a query came to.
type division struct {
	matches      int
	needsValueIn string // a record with no value in this field would be in no part
	leavesOut    bool   // some of the query's records seem to be in no part
}

func (t division) plus(u division) division {
	return division{t.matches + u.matches, cmp.Or(t.needsValueIn, u.needsValueIn), t.leavesOut || u.leavesOut}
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
	if i := p.preferredDimension(by); i >= 0 {
		return i
	}
	// A field that every query states anyway loses no further record, and leaves the others to check by.
	// A part that is too full must cost only one request, or windows would be too dear.
	if i := slices.IndexFunc(by, p.reliesOn); i >= 0 && p.openBase != nil && whole.tooMany {
		return i
	}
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
