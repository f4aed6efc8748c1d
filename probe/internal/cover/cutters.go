package cover

import (
	"context"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A region that is too large is cut along one dimension: by the options of a list (lists.go), by windows of a
// range (ranges.go), by prefixes in a box (prefixes.go) or by the box's "not" (negation.go). This file keeps
// the one cutter of each dimension, and chooses among them.

// A cutter cuts regions along one dimension, and keeps what the site has shown of that dimension.
type cutter interface {
	field() *space.Field
	// divides reports whether it can narrow a region.
	divides(space.Region) bool
	// merit ranks it for a task that needs about so many parts.
	merit(whole *task, parts int) int
	// cut adds parts to a division. It reports false if the site does not narrow by the dimension.
	cut(context.Context, *division) (ok bool, err error)
}

// Merits that are not a count of options.
const (
	firstChoice = math.MaxInt
	lastResort  = math.MinInt
)

// meritOfOptions ranks a cut into n parts, where the cap calls for some number. Each part ends on a
// page that is half empty, so the best options are as many as can be while their parts stay large;
// failing that a range, of merit 0, which can cut parts to size; failing that the fewest options.
func meritOfOptions(n, parts int) int {
	if n <= 2*parts {
		return n
	}
	return -n
}

// cutters has the cutter of each dimension of a search. Each is made when it is first needed.
type cutters struct {
	site      *survey.Site
	capacity  capacity
	preferred []string // the names of the fields that a recipe cuts by, best first

	byField map[*space.Field]cutter
	negator *negation // the main box has this second cutter, besides the one for its prefixes
}

func newCutters(site *survey.Site, capacity capacity, preferred []string) *cutters {
	return &cutters{site: site, capacity: capacity, preferred: preferred, byField: map[*space.Field]cutter{}}
}

func (c *cutters) ofList(list *space.List) *listCutter {
	if c.byField[&list.Field] == nil {
		c.byField[&list.Field] = &listCutter{list: list}
	}
	return c.byField[&list.Field].(*listCutter)
}

func (c *cutters) ofRange(r *space.Range) *rangeCutter {
	if c.byField[&r.Field] == nil {
		x := &rangeCutter{site: c.site, capacity: c.capacity, Range: r, sizing: sizing{width: r.Width, weight: 2}}
		if r.Span > 0 {
			x.isLimited, x.stride, x.ends = true, r.Span-1, endsIncluded
		}
		c.byField[&r.Field] = x
	}
	return c.byField[&r.Field].(*rangeCutter)
}

func (c *cutters) ofBox(box *space.Box) *prefixCutter {
	if c.byField[&box.Field] == nil {
		c.byField[&box.Field] = &prefixCutter{site: c.site, box: box, least: max(min(max(box.MinLength, 1), maxLeast), box.Stated)}
	}
	return c.byField[&box.Field].(*prefixCutter)
}

// hasPrefixBox reports whether the first box for words is known to match the start of a name.
func (c *cutters) hasPrefixBox() bool {
	at := slices.IndexFunc(c.site.Space.Boxes, func(b *space.Box) bool { return !b.ForCodes })
	return at >= 0 && c.ofBox(c.site.Space.Boxes[at]).works
}

func (c *cutters) negation(box *space.Box) *negation {
	if c.negator == nil || c.negator.box != box {
		c.negator = &negation{box: box}
	}
	return c.negator
}

// observe has the cutters learn from a page.
func (c *cutters) observe(region space.Region, page survey.Page) {
	const maxRanges = 2
	for _, r := range c.site.Space.Ranges[:min(len(c.site.Space.Ranges), maxRanges)] {
		if r.HasDates() {
			c.ofRange(r).days.add(page.Observation, r.Positions(page.Records))
		}
	}
	for _, box := range c.site.Space.Boxes {
		c.ofBox(box).learn(region, page.Records)
	}
}

// available returns the cutters that may cut a region for a task.
func (c *cutters) available(t *task, region space.Region) (all []cutter) {
	if region.StandsAlone() {
		return nil
	}
	s := c.site.Space
	for _, list := range s.Lists {
		all = append(all, c.ofList(list))
	}
	for _, r := range s.Ranges {
		all = append(all, c.ofRange(r))
	}
	for _, box := range s.Boxes {
		if x := c.ofBox(box); x.isLikely() {
			all = append(all, x)
		}
	}
	if s.Main != nil {
		all = append(all, c.negation(s.Main))
	}
	return slices.DeleteFunc(all, func(by cutter) bool { return slices.Contains(t.avoid, by) || !by.divides(region) })
}

// willCut reports whether an answer is bound to be cut, so that its further pages would be read twice.
func (c *cutters) willCut(t *task, a survey.Answer) bool {
	return c.capacity.overflows(a) && len(c.available(t, a.Region)) > 0
}

// best returns the index of the cutter that the recipe prefers, or else of the one that should cost fewest requests.
func (c *cutters) best(t *task, cutters []cutter) int {
	for _, name := range c.preferred {
		if at := slices.IndexFunc(cutters, func(by cutter) bool { return slices.Contains(by.field().Names, name) }); at >= 0 {
			return at
		}
	}
	const partsOfAPart, partsOfAll = 3, 20 // guesses at how many parts are needed, where no total tells
	parts, size := partsOfAPart, max(c.site.Ledger.Cap(), c.site.Ledger.Longest(), 1)
	switch {
	case t.answer.Observation != nil && t.answer.Total > size:
		parts = c.site.Ledger.Deflated(t.answer.Total) / size
	case t.isSecondWay && t.parent == nil:
		parts = c.site.Found() / size
	case t.parent == nil && !slices.ContainsFunc(t.region().Bounds(), narrows):
		parts = partsOfAll
	}
	merits := make([]int, len(cutters))
	for i, by := range cutters {
		merits[i] = by.merit(t, parts)
	}
	return slices.Index(merits, slices.Max(merits))
}

// narrows reports whether a bound selects some of the records, and is not another variant of the search.
func narrows(b space.Bound) bool { return !space.IsVariant(b) }
