package cover

import (
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// divider reads a region whole. It asks for the region, and if the answer is capped it cuts the region and
// does the same for each part. This is the main loop of a cover. Which dimension to cut along is chosen in cutters.go.
type divider struct {
	search
	divided      map[uint64]*task // the tasks that have been cut, by the keys of their regions
	failedOrders int              // other sort orders that have shown nothing new: see readOtherEnd
}

func newDivider(s search) *divider { return &divider{search: s, divided: map[uint64]*task{}} }

// readAll reads all the matches of a region, in parts if it is capped. The answer's counts include the parts'.
func (d *divider) readAll(ctx context.Context, purpose ledger.Purpose, region space.Region) (survey.Answer, error) {
	if t := d.divided[d.site.Space.Key(region)]; t != nil && t.answer.Observation != nil {
		a := t.answer
		a.New, a.Requests = 0, 0
		return a, nil
	}
	t := d.tree.newTask(region, purpose)
	found, requests := d.site.Found(), d.site.Status().Requests
	err := d.close(ctx, t)
	if errors.Is(err, errRepeats) {
		err = nil // the caller is looking for records of the search's own
	}
	// A value that the site does not take is no loss.
	if a := t.answer; purpose == ledger.Needed && a.Observation != nil && a.End != ledger.Refused {
		d.tree.Wanted = append(d.tree.Wanted, t.node)
	}
	a := t.answer
	a.New, a.Requests = d.site.Found()-found, d.site.Status().Requests-requests
	return a, err
}

// close asks for a task's region, and cuts it if the answer does not have all of it.
func (d *divider) close(ctx context.Context, t *task) (err error) {
	defer func() {
		if t.parent != nil {
			t.answer.Sample = nil // a large crawl has thousands of parts
		}
	}()
	if len(t.first) > 0 {
		if ok, err := d.cutFirst(ctx, t); ok || err != nil {
			return err
		}
	}
	if t.parent == nil {
		err = sizeUpVariants(ctx, d.site, d.tree, t)
	}
	if err == nil {
		err = d.ask(ctx, t, func(a survey.Answer) bool { return d.cutters.willCut(t, a) })
	}
	if err != nil {
		return err
	}
	a := t.answer
	brokeOff := a.End == ledger.Failed && a.Rows > 0 // a later page failed, and the parts need fewer pages each
	mayBeRefusedForSize := a.End == ledger.Refused && t.mayHaveTooMany()
	if d.capacity.isFull(a) || brokeOff || mayBeRefusedForSize {
		return d.divide(ctx, t)
	}
	return nil
}

// ask reads a task's region until leave says to stop. It returns errRepeats if the search only repeats another form.
func (d *divider) ask(ctx context.Context, t *task, leave survey.Leave) error {
	if d.site.RepeatsOtherForms() && t.answer.Observation != nil || d.site.IsCopy() {
		return errRepeats
	}
	a, err := d.site.Read(ctx, t.purpose, t.region(), leave)
	if err != nil {
		return err
	}
	if a.Observation != t.answer.Observation || len(a.Sample) > 0 {
		t.answer = a
	}
	if d.site.RepeatsOtherForms() {
		return errRepeats
	}
	return nil
}

// cutFirst cuts a task by the first dimension that has to be stated.
func (d *divider) cutFirst(ctx context.Context, t *task) (ok bool, err error) {
	ok, err = d.cutBy(ctx, t, t.first[0])
	t.isDivided = t.isDivided || ok
	return ok, err
}

// divide reads a region in parts. Records with no value in one dimension are in none of its parts, so
// where some are known to be left, the next dimension has a turn. At last other orders and words have.
func (d *divider) divide(ctx context.Context, t *task) error {
	t.isDivided, t.first = true, nil
	if !t.isSecondWay {
		d.divided[d.site.Space.Key(t.region())] = t
	}
	l := d.site.Ledger
	if l.IsCount(t.answer.Observation) && t.answer.Total < 2*l.Cap() { // two orders cost less than any cut
		if isClosed, err := d.readOtherEnd(ctx, t); isClosed || err != nil {
			return err
		}
	}
	avoided := t.avoid
	defer func() { t.avoid = avoided }()
	for left := d.cutters.available(t, t.region()); len(left) > 0; {
		at := d.cutters.best(t, left)
		by, found, isFurther := left[at], d.site.Found(), len(t.node.Cuts) > 0
		left = slices.Delete(left, at, at+1)
		ok, err := d.cutBy(ctx, t, by)
		switch {
		case err != nil:
			return err
		case !ok:
			continue
		case !d.leavesRecordsOut(t, by):
			return nil
		case isFurther && d.site.Found() == found:
			left = nil
		}
		t.avoid = append(slices.Clip(t.avoid), by)
	}
	return d.readUncut(ctx, t)
}

// leavesRecordsOut reports whether a region is known to have records that its cuts so far lack.
func (d *divider) leavesRecordsOut(t *task, latest cutter) bool {
	return slices.ContainsFunc(d.tree.check(t), func(o proof.Objection) bool {
		if o.Reason == proof.NoneBlank {
			return o.Strays > 0 && o.Field == latest.field() && len(t.node.Cuts) == 1
		}
		return o.Node == t.node && o.Reason.Allows() < proof.Estimated
	})
}

// errSecondWayFails gives up a second way through a region, since a part of it cannot be read whole.
var errSecondWayFails = errors.New("a part cannot be cut")

// readUncut gets what it can of a region that no dimension has closed.
func (d *divider) readUncut(ctx context.Context, t *task) error {
	switch {
	case t.isSecondWay && len(t.node.Cuts) == 0:
		return errSecondWayFails
	case t.isSecondWay, !t.answer.HasMatches():
		return nil
	}
	if err := d.ask(ctx, t, survey.ToTheEnd); err != nil || len(d.tree.check(t)) == 0 {
		return err
	}
	if isClosed, err := d.readOtherEnd(ctx, t); isClosed || err != nil {
		return err
	}
	// The words of a whole variant are the worklist's to ask for, and a box that takes prefixes finds no word inside a name.
	isWhole := t.parent == nil && !d.tree.Stated && slices.Contains(d.tree.Roots, t.node)
	if isWhole || t.region().StandsAlone() || d.cutters.hasPrefixBox() {
		return nil
	}
	d.site.Tactic = "words within a part"
	return d.words.Within(ctx, t.answer)
}

// cutBy makes one cut, and closes its parts. A cut that the site does not follow is taken out again.
func (d *divider) cutBy(ctx context.Context, t *task, by cutter) (ok bool, err error) {
	making := &division{divider: d, whole: t, by: by, cut: &proof.Cut{By: by.field()}}
	t.node.Cuts = append(t.node.Cuts, making.cut)
	ok, err = by.cut(ctx, making)
	isNotFollowed := !ok && err == nil
	if isNotFollowed || errors.Is(err, errSecondWayFails) || len(making.cut.Parts) == 0 {
		t.node.Cuts = t.node.Cuts[:len(t.node.Cuts)-1]
	}
	return ok && err == nil, err
}
