package cover

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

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

// cuttersFor are those that may cut a task's region.
func (c *Cover) cuttersFor(t *task, region space.Region) (all []cutter) {
	if region.StandsAlone() {
		return nil
	}
	s := c.site.Space
	for _, list := range s.Lists {
		all = append(all, c.listCutter(list))
	}
	for _, r := range s.Ranges {
		all = append(all, c.rangeCutter(r))
	}
	for _, box := range s.Boxes {
		if x := c.prefixCutter(box); x.isLikely() {
			all = append(all, x)
		}
	}
	if s.Main != nil {
		all = append(all, c.negation(s.Main))
	}
	return slices.DeleteFunc(all, func(by cutter) bool { return slices.Contains(t.avoid, by) || !by.divides(region) })
}

// willCut reports whether an answer is bound to be cut, so that its further pages would be read twice.
func (c *Cover) willCut(t *task, a survey.Answer) bool {
	return c.overflows(a) && len(c.cuttersFor(t, a.Region)) > 0
}

// overflows reports whether an answer's total is over the cap, or over the one that a recipe states.
func (c *Cover) overflows(a survey.Answer) bool {
	l := c.site.Ledger
	if l.Cap() == 0 && c.known.Cap >= l.Longest() {
		return c.known.Cap > 0 && l.Deflated(a.Total) > c.known.Cap
	}
	return l.Overflows(a.Observation)
}

// isFull reports whether an answer has more matches than the site shows.
func (c *Cover) isFull(a survey.Answer) bool {
	reachesStated := a.Rows == c.known.Cap && a.Rows > 0 && a.Rows == c.site.Ledger.Longest()
	return c.site.Ledger.IsFull(a.Observation) || a.End == ledger.Unfinished && c.overflows(a) || reachesStated
}

// close asks for a task's region, and cuts it if the answer does not have all of it.
func (c *Cover) close(ctx context.Context, t *task) (err error) {
	defer func() {
		if t.parent != nil {
			t.answer.Sample = nil // a large crawl has thousands of parts
		}
	}()
	if len(t.first) > 0 {
		if ok, err := c.cutFirst(ctx, t); ok || err != nil {
			return err
		}
	}
	if t.parent == nil {
		err = c.sizeUpVariants(ctx, t)
	}
	if err == nil {
		err = c.ask(ctx, t, func(a survey.Answer) bool { return c.willCut(t, a) })
	}
	if err != nil {
		return err
	}
	a := t.answer
	brokeOff := a.End == ledger.Failed && a.Rows > 0
	if c.isFull(a) || brokeOff || a.End == ledger.Refused && t.mayHaveTooMany() {
		return c.divide(ctx, t)
	}
	return nil
}

// mayHaveTooMany reports whether a refusal may mean "too many matches", in words that we do not know.
// It cannot, once the site has answered for a wider region.
func (t *task) mayHaveTooMany() bool {
	const maxDepth = 3 // of refusals within refusals, each of which costs some requests
	depth := 0
	for whole := t.parent; whole != nil; whole = whole.parent {
		if a := whole.answer; a.Observation != nil && a.End != ledger.Refused {
			return false
		}
		depth++
	}
	return depth > 0 && depth <= maxDepth
}

func (c *Cover) ask(ctx context.Context, t *task, leave survey.Leave) error {
	if c.site.RepeatsOtherForms() && t.answer.Observation != nil || c.site.IsCopy() {
		return errRepeats
	}
	a, err := c.site.Read(ctx, t.purpose, t.region(), leave)
	if err != nil {
		return err
	}
	if a.Observation != t.answer.Observation || len(a.Sample) > 0 {
		t.answer = a
	}
	if c.site.RepeatsOtherForms() {
		return errRepeats
	}
	return nil
}

// cutFirst cuts a task by the first dimension that has to be stated.
func (c *Cover) cutFirst(ctx context.Context, t *task) (ok bool, err error) {
	ok, err = c.cutBy(ctx, t, t.first[0])
	t.isDivided = t.isDivided || ok
	return ok, err
}

// divide reads a region in parts. Records with no value in one dimension are in none of its parts, so
// where some are known to be left, the next dimension has a turn. At last other orders and words have.
func (c *Cover) divide(ctx context.Context, t *task) error {
	t.isDivided, t.first = true, nil
	if !t.isSpare {
		c.divided[c.site.Space.Key(t.region())] = t
	}
	l := c.site.Ledger
	if l.IsCount(t.answer.Observation) && t.answer.Total < 2*l.Cap() { // two orders cost less than any cut
		if isClosed, err := c.readOtherEnd(ctx, t); isClosed || err != nil {
			return err
		}
	}
	avoided := t.avoid
	defer func() { t.avoid = avoided }()
	for left := c.cuttersFor(t, t.region()); len(left) > 0; {
		at := c.bestCutter(t, left)
		by, found, isFurther := left[at], c.site.Found(), len(t.node.Cuts) > 0
		left = slices.Delete(left, at, at+1)
		ok, err := c.cutBy(ctx, t, by)
		switch {
		case err != nil:
			return err
		case !ok:
			continue
		case !c.leavesRecordsOut(t, by):
			return nil
		case isFurther && c.site.Found() == found:
			left = nil
		}
		t.avoid = append(slices.Clip(t.avoid), by)
	}
	return c.readUncut(ctx, t)
}

// leavesRecordsOut reports whether a region is known to have records that its cuts so far lack.
func (c *Cover) leavesRecordsOut(t *task, latest cutter) bool {
	return slices.ContainsFunc(c.check(t), func(o proof.Objection) bool {
		if o.Reason == proof.NoneBlank {
			return o.Strays > 0 && o.Field == latest.field() && len(t.node.Cuts) == 1
		}
		return o.Node == t.node && o.Reason.Allows() < proof.Estimated
	})
}

func (c *Cover) check(t *task) []proof.Objection {
	return proof.CheckNode(c.site.Space, c.site.Ledger, t.node)
}

// errSpareWay gives up a second way through a region, since a part of it cannot be read whole.
var errSpareWay = errors.New("a part cannot be cut")

// readUncut gets what it can of a region that no dimension has closed.
func (c *Cover) readUncut(ctx context.Context, t *task) error {
	switch {
	case t.isSpare && len(t.node.Cuts) == 0:
		return errSpareWay
	case t.isSpare, !t.answer.HasMatches():
		return nil
	}
	if err := c.ask(ctx, t, survey.ToTheEnd); err != nil || len(c.check(t)) == 0 {
		return err
	}
	if isClosed, err := c.readOtherEnd(ctx, t); isClosed || err != nil {
		return err
	}
	// The words of a whole variant are the worklist's to ask for, and a box that takes prefixes finds no word inside a name.
	isWhole := t.parent == nil && !c.tree.Stated && slices.Contains(c.tree.Roots, t.node)
	if isWhole || t.region().StandsAlone() || c.hasPrefixBox() {
		return nil
	}
	c.site.Tactic = "words within a part"
	return c.words.Within(ctx, t.answer)
}

func (t *task) root() *task {
	for t.parent != nil {
		t = t.parent
	}
	return t
}

// bestCutter is the place of the cheapest.
func (c *Cover) bestCutter(t *task, cutters []cutter) int {
	for _, name := range c.known.Split {
		if at := slices.IndexFunc(cutters, func(by cutter) bool { return slices.Contains(by.field().Names, name) }); at >= 0 {
			return at
		}
	}
	const partsOfAPart, partsOfAll = 3, 20 // guesses, where no total tells
	parts, size := partsOfAPart, max(c.site.Ledger.Cap(), c.site.Ledger.Longest(), 1)
	switch {
	case t.answer.Observation != nil && t.answer.Total > size:
		parts = c.site.Ledger.Deflated(t.answer.Total) / size
	case t.isSpare && t.parent == nil:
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

func narrows(b space.Bound) bool { return !space.IsVariant(b) }

// cutBy makes one cut, and closes its parts. A cut that the site does not follow is taken out again.
func (c *Cover) cutBy(ctx context.Context, t *task, by cutter) (ok bool, err error) {
	d := &division{Cover: c, whole: t, by: by, cut: &proof.Cut{By: by.field()}}
	t.node.Cuts = append(t.node.Cuts, d.cut)
	ok, err = by.cut(ctx, d)
	if !ok && err == nil || errors.Is(err, errSpareWay) || len(d.cut.Parts) == 0 {
		t.node.Cuts = t.node.Cuts[:len(t.node.Cuts)-1]
	}
	return ok && err == nil, err
}
