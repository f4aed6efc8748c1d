package cover

import (
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
)

// secondWay is the remedy for records that may be blank in a field. A register that was cut by town, for
// example, has shown no record without a town. Cutting it by year as well shows whether there are any.
type secondWay struct {
	search
	divider *divider
}

// goAnotherWay goes through a root again without a field that its cuts rely on, to find the records
// that are blank there or to show that there are none. That reads everything a second time, so it is
// done only for a small search, or where such records are known to exist.
func (w secondWay) goAnotherWay(ctx context.Context, o proof.Objection) error {
	const maxPages, fewParts, maxParts = 60, 20, 60
	root := w.tree.taskOf(o)
	if root == nil || o.Found > maxPages*w.site.PageSize() && o.Strays == 0 {
		return nil
	}
	var reliedOn []cutter
	for _, other := range w.tree.check(root) {
		if other.Reason == proof.NoneBlank {
			reliedOn = append(reliedOn, w.cutters.byField[other.Field])
		}
		if other.Reason.Allows() < proof.Estimated && o.Strays == 0 {
			return nil // no second way could make a proof of it
		}
	}
	if !slices.Contains(reliedOn, w.cutters.byField[o.Field]) {
		return nil // the way that was taken for another field has settled it
	}
	isCostly := func(by cutter) bool {
		switch by := by.(type) {
		case *listCutter:
			return by.list.Len > min(maxParts, max(fewParts, w.site.Status().Requests))
		case *prefixCutter:
			return by.test(ctx, root) != nil || by.least > 1 // an error has ended the session, so the next request returns it again
		}
		return false
	}
	// A way that avoids all the fields at once does for them all. One for a single field is worth its
	// requests only if it is known to have records to find.
	ways := [][]cutter{reliedOn}
	if o.Strays > 0 && len(reliedOn) > 1 {
		ways = append(ways, []cutter{w.cutters.byField[o.Field]})
	}
	for _, avoid := range ways {
		second := &task{node: root.node, answer: root.answer, purpose: root.purpose, avoid: avoid, isSecondWay: true}
		for left := w.cutters.available(second, root.region()); len(left) > 0; {
			at := w.cutters.best(second, left)
			by := left[at]
			if left = slices.Delete(left, at, at+1); isCostly(by) {
				continue
			}
			ok, err := w.divider.cutBy(ctx, second, by)
			if errors.Is(err, errSecondWayFails) {
				break
			}
			if ok || err != nil {
				return err
			}
		}
	}
	return nil
}
