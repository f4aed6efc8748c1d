package incremental

import (
	"cmp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/roundcap"
)

// node is a region of the stored tree, with what a run needs to know of it.
type node struct {
	query formmodel.Query
	span  *certificate.Span // if it is a window of its parent's cut
	by    string            // the field of that cut
	cuts  []*cut            // none for a leaf

	// isCounted says that the site states its total. surplus is by how much that has exceeded its records,
	// as it does if the site lists some of them twice.
	isCounted bool
	surplus   int

	listed        []number // of a leaf, in the site's order
	isApproximate bool     // those may be more or fewer than its own, as when they were taken from a wider answer
	checked       minute   // when a leaf was last compared with the site
	newestFirst   bool     // new records have been seen to come at the top of a leaf

	isVisited   bool // in this run
	isReadWhole bool // of a leaf: every page of it was read in this run
	hasShrunk   bool // of a leaf: it lacks some of its old records, or is a half of one that may
	hasFailed   bool // it, or a part of it, could not be compared in this run
}

// cut is the parts of a node by one field. Windows are in rising order.
type cut struct {
	by, layout string
	parts      []*node
}

func (n *node) isLeaf() bool { return len(n.cuts) == 0 }

// mayHideGrowth reports whether a root has no total, or one that may have stopped at a ceiling.
func (n *node) mayHideGrowth() bool {
	listed, _ := recordsIn(n)
	return !n.isCounted || roundcap.MayHideGrowth(len(listed)+n.surplus)
}

func (c *cut) isByWindows() bool {
	return len(c.parts) > 0 && !slices.ContainsFunc(c.parts, func(part *node) bool { return part.span == nil })
}

func (c *cut) isByDates() bool { return c.isByWindows() && c.layout != "" }

// eachLeaf calls do with the leaves at and below some nodes.
func eachLeaf(nodes []*node, do func(*node)) {
	for _, n := range nodes {
		if n.isLeaf() {
			do(n)
		}
		for _, c := range n.cuts {
			eachLeaf(c.parts, do)
		}
	}
}

// set is a set of records.
type set []uint64

func (s *set) add(n number) (isNew bool) {
	if missing := int(n/64) + 1 - len(*s); missing > 0 {
		*s = append(*s, make([]uint64, missing)...)
	}
	isNew = !s.has(n)
	(*s)[n/64] |= 1 << (n % 64)
	return isNew
}

func (s *set) has(n number) bool { return int(n/64) < len(*s) && (*s)[n/64]&(1<<(n%64)) != 0 }

// recordsIn returns the different records that some nodes have, in their order.
func recordsIn(nodes ...*node) (listed []number, have set) {
	eachLeaf(nodes, func(leaf *node) {
		for _, n := range leaf.listed {
			if have.add(n) {
				listed = append(listed, n)
			}
		}
	})
	return listed, have
}

// roots turns the stored tree into nodes. It reports false unless their leaves were read whole, and have every record.
func (p *Past) roots() (roots []*node, ok bool) {
	if p.tree == nil || len(p.tree.Roots) == 0 {
		return nil, false
	}
	for _, region := range p.tree.Roots {
		root, ok := p.nodeOf(region)
		if !ok {
			return nil, false
		}
		roots = append(roots, root)
	}
	listed, _ := recordsIn(roots...)
	return roots, len(listed) == len(p.records.all)
}

// nodeOf keeps as little of a region's tree as has all of its records: its own answer if that is whole, and
// otherwise those of its cuts that add some.
func (p *Past) nodeOf(region certificate.Region) (_ *node, ok bool) {
	n := &node{
		query: region.Query, span: region.Span, isCounted: region.Stated > 0,
		checked: cmp.Or(region.Checked, minuteOf(p.At)), newestFirst: region.NewestFirst,
	}
	listed := p.listings[queryText(region.Query)]
	if n.isApproximate = region.ShownBy != nil; n.isApproximate {
		listed = p.listings[queryText(*region.ShownBy)]
	}
	switch {
	case n.isApproximate && len(listed) >= region.Listed, region.IsWhole && len(listed) == region.Listed:
		n.listed = listed[:region.Listed]
	case !p.addCuts(n, region.Cuts):
		return nil, false
	}
	if listed, _ := recordsIn(n); n.isCounted {
		n.surplus = region.Stated - len(listed)
	}
	return n, true
}

func (p *Past) addCuts(n *node, cuts []certificate.Cut) (ok bool) {
	had := -1
	for _, stored := range cuts {
		c, isWhole := p.cutOf(stored)
		if !isWhole {
			continue
		}
		n.cuts = append(n.cuts, c)
		if listed, _ := recordsIn(n); len(listed) > had {
			had = len(listed)
		} else {
			n.cuts = n.cuts[:len(n.cuts)-1]
		}
	}
	return len(n.cuts) > 0
}

func (p *Past) cutOf(stored certificate.Cut) (_ *cut, ok bool) {
	c := &cut{by: stored.By, layout: stored.Layout}
	for _, region := range stored.Parts {
		if region.IsRefused && region.Span != nil {
			continue // the site has no such dates, or none yet
		}
		part, ok := p.nodeOf(region)
		if !ok {
			return nil, false
		}
		part.by, c.parts = c.by, append(c.parts, part)
	}
	if c.isByWindows() {
		slices.SortStableFunc(c.parts, func(a, b *node) int { return cmp.Compare(a.span.From, b.span.From) })
	}
	return c, len(c.parts) > 0
}

// regionsOf undoes [Past.roots].
func regionsOf(nodes []*node) []certificate.Region {
	regions := make([]certificate.Region, len(nodes))
	for i, n := range nodes {
		listed, _ := recordsIn(n)
		region := certificate.Region{Query: n.query, Span: n.span, Asked: n.isLeaf() || n.isCounted, NewestFirst: n.newestFirst}
		if n.isCounted {
			region.Stated = len(listed) + n.surplus
		}
		if n.isLeaf() {
			region.IsWhole, region.Listed, region.Checked = true, len(listed), n.checked
		}
		if n.isApproximate {
			region.ShownBy = &region.Query // the journal now has its listing under its own query
		}
		for _, c := range n.cuts {
			region.Cuts = append(region.Cuts, certificate.Cut{By: c.by, Layout: c.layout, Parts: regionsOf(c.parts)})
		}
		regions[i] = region
	}
	return regions
}
