package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// A listing that was read by some field lacks any record with no value in it, and only a total for the
// whole form would show that. Where there is none, the form is gone through again another way: by the
// first letter of the name, which every record has, or else by each field that the listing did not rely
// on. The parts' totals are enough if they add up to the records in hand. Otherwise the parts are read,
// provided that the site is small or that records are known to be missing.

const (
	maxParts        = 60 // at a request or more each
	partsPerRequest = 3  // for each request so far, so that a check cannot dwarf the crawl
	maxPagesReread  = 40
)

const mayLackValue = "the site states no total for the whole form, so a record with an empty field may be in none of the parts that were read"

// partition is some queries that share out a form's records by one field.
type partition struct {
	base  formmodel.Query
	parts []formmodel.Query
	by    []dimension // that may split a part
}

// relyOn notes that some queries reach only the records with a value in a field.
func (p *planner) relyOn(field string) {
	if !slices.Contains(p.reliedOn, field) {
		p.reliedOn = append(p.reliedOn, field)
	}
}

func (p *planner) reliesOn(d dimension) bool {
	return slices.ContainsFunc(fieldsOf(d), func(field string) bool { return slices.Contains(p.reliedOn, field) })
}

// narrowBase notes that every query states some fields from now on, because the form insists on one field or another.
func (p *planner) narrowBase(open formmodel.Query, fields ...string) {
	if p.openBase == nil {
		p.openBase = query.Merged(open)
		p.session.Presume(0, mayLackValue)
	}
	for _, field := range fields {
		p.relyOn(field)
	}
}

// lookForBlanks settles what is presumed of a listing, of whose records so many were seen again by narrow queries.
func (p *planner) lookForBlanks(ctx context.Context, witnesses int) error {
	s := p.listing
	if p.openBase == nil && !s.needsValue && !s.presumed {
		return nil
	}
	p.tactic, p.sampling = "check by another field", true // a part that cannot be read leaves a doubt, not a gap
	defer func() { p.sampling = false }()
	found := p.session.Found()
	if p.openBase != nil {
		var err error
		if witnesses, err = p.openUp(ctx); err != nil {
			return err
		}
		if !s.needsValue && !s.presumed {
			p.session.Corroborate()
			return nil
		}
	}
	whole, byName, err := p.crossCheck(ctx)
	switch {
	case err != nil:
		return err
	case whole && (byName || p.session.Found() == found): // if some records lack one field, others may lack them all
		p.session.Corroborate()
		if p.session.Found() > found {
			p.setSize(0)
		}
		return nil
	case whole:
		p.setSize(0)
		p.session.Presume(found, mayLackValue)
		return nil
	}
	if p.session.Found() > found {
		p.setSize(0)
		p.session.Doubt("some records have no value in a field that the others were found by, and there may be more")
	} else if s.needsValue || s.tooMany {
		p.session.Presume(witnesses, mayLackValue)
	}
	return nil
}

// openUp asks a few narrow queries without the fields that all the others have stated, and counts their
// records. If the site refuses them, those fields are required after all, and no query could reach more.
func (p *planner) openUp(ctx context.Context) (witnesses int, err error) {
	narrow, queries := p.base, p.narrowQueries(reading{query: p.listing.query, pages: 1})
	queries = queries[max(0, len(queries)-enough+1):] // options come last, and are surer to match than words
	p.base = p.openBase
	required := len(queries) > 0
	for _, q := range queries {
		r, err := p.read(ctx, Check, q, afterOnePage)
		if err != nil {
			return 0, err
		}
		witnesses, required = witnesses+r.records, required && r.refused && !r.failed
	}
	if required {
		p.base = narrow
	} else {
		p.listing.needsValue = true
	}
	return witnesses, nil
}

// crossCheck reports whether the form was gone through whole by its other fields.
func (p *planner) crossCheck(ctx context.Context) (whole, byName bool, err error) {
	if slices.ContainsFunc(p.fixed, func(a *fixedChoice) bool { return a.paid && !slices.Contains(p.reliedOn, a.name) }) {
		return false, false, nil // it would have to be done at every setting
	}
	base, found := p.base, p.session.Found()
	defer func() { p.base = base }()
	partitions, byName, err := p.otherPartitions(ctx)
	for _, t := range partitions {
		if whole, err = p.goThrough(ctx, t, found); err != nil || !whole {
			return false, false, err
		}
	}
	return whole, byName, err
}

// otherPartitions returns none if they would cost too much, or if a box might reach what they cannot.
func (p *planner) otherPartitions(ctx context.Context) (all []partition, byName bool, err error) {
	if !p.cap.counts() && !p.isCheapToReread() {
		return nil, false, nil
	}
	affordable := min(maxParts, partsPerRequest*p.session.Status().Requests)
	if len(p.texts) > 0 {
		i := slices.IndexFunc(p.prefixes, func(x *prefixes) bool { return mentions(x.field, nameLabels) })
		if i < 0 || len(latin) > affordable {
			return nil, false, nil
		}
		x := p.prefixes[i]
		if err := x.test(ctx, p, reading{}); err != nil || !x.works || x.least > 1 {
			return nil, false, err
		}
		return []partition{{p.base, x.initials(), []dimension{x}}}, true, nil
	}
	others := slices.DeleteFunc(p.dimensions(), p.reliesOn)
	parts := 0
	for _, d := range others {
		t := partition{base: p.base, by: others}
		switch d := d.(type) {
		case *facet:
			t.parts = d.options(nil)
		case *span:
			if err := p.settleLayout(ctx, d, reading{}); err != nil {
				return nil, false, err
			}
			t.base, t.parts = query.Merged(p.base, d.whole()), []formmodel.Query{nil}
		}
		all, parts = append(all, t), parts+len(t.parts)
	}
	if parts > affordable {
		return nil, false, nil
	}
	return all, false, nil
}

func (p *planner) isCheapToReread() bool {
	return p.session.Found() <= maxPagesReread*p.history.pageSize
}

// goThrough reports whether every record of a partition is in hand when it ends. The listing had found so many.
func (p *planner) goThrough(ctx context.Context, t partition, found int) (whole bool, err error) {
	p.base = t.base
	if p.cap.counts() {
		total, err := p.countParts(ctx, t.parts)
		if err != nil || total == found && p.session.Found() == found {
			return true, err
		}
		if missing := total > found || p.session.Found() > found; !missing && !p.isCheapToReread() {
			return false, nil
		}
	}
	refusals := p.history.refusals
	defer func() { p.listing.partial = false }()
	for _, q := range t.parts {
		if _, err := p.readAll(ctx, q, t.by); err != nil || p.listing.partial || p.history.refusals > refusals {
			return false, err
		}
	}
	return true, nil
}

// countParts adds up the matches of some queries from their first pages. It returns 0 if one does not tell.
func (p *planner) countParts(ctx context.Context, parts []formmodel.Query) (total int, err error) {
	counted := map[uint64]bool{} // two letters may be one to the site
	for _, q := range parts {
		r, err := p.read(ctx, Trial, q, afterOnePage)
		if err != nil || r.refused || (r.unfinished || r.capped) && !r.exact {
			return 0, err
		}
		if !counted[r.fingerprint] {
			total, counted[r.fingerprint] = total+r.matches(), true
		}
	}
	return total, nil
}

// sizeByParts counts a collection that no one query lists, if a target coverage needs its size. It
// returns a function that withdraws the figure, which is no basis for a proof.
func (p *planner) sizeByParts(ctx context.Context, parts []formmodel.Query) (withdraw func(), err error) {
	if goal := p.session.Status().Coverage; goal == 0 || goal == 1 || len(p.fixed) > 0 {
		return func() {}, nil
	}
	total, err := p.countParts(ctx, parts)
	p.setSize(total)
	return func() { p.setSize(0) }, err
}
