package cover

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// variantFinder has the remedies for the variants of a search, such as a tab for expired licences or the other
// setting of "active only". It tries whether each shows records of its own, and goes through those that do.
type variantFinder struct {
	search
	opening    *opening
	applied    applications
	emptyRoots int // the variants that were added while the search had listed no record
}

// addVariant goes through a variant that shows records of its own.
func (v *variantFinder) addVariant(ctx context.Context, o proof.Objection) error {
	const maxEmptyRoots = 60 // of a search that has never listed a record
	if v.site.Found() == 0 && !v.tree.Stated {
		if v.emptyRoots++; v.emptyRoots > maxEmptyRoots {
			return nil
		}
	}
	region := o.Region.Plain()
	hasNoWayIn := len(o.Region.Wording()) == 0 && len(v.opening.way) == 0 // neither a wildcard nor a cut
	if hasNoWayIn && !v.tree.Stated && v.tree.isUnlisted(v.tree.Roots[0]) {
		v.tree.addRoot(region) // no query lists the first variant, so this one is left to words as well
		return nil
	}
	return v.opening.closeRoot(ctx, v.tree.addRoot(region))
}

// tryVariant asks again, in a variant, for regions that have been read without it, until the checker
// knows whether it adds records.
func (v *variantFinder) tryVariant(ctx context.Context, o proof.Objection) error {
	const maxTrials = 16
	if link, ok := o.Variant.(space.Link); ok && link.StandsAlone() {
		_, err := v.site.Read(ctx, ledger.Needed, space.Region{}.With(link), func(a survey.Answer) bool { return a.New == 0 })
		return err
	}
	// Until words have been through a search that no query lists, any answer at all has unseen records.
	if first := v.tree.Roots[0]; len(first.Cuts) == 0 && v.tree.isUnlisted(first) && !v.applied[wordsOf(v.site.Space, first)] {
		return nil
	}
	trials := 0
	for base, err := range v.bases(ctx, o.Variant) {
		if err != nil || trials == maxTrials || !proof.IsUndecided(v.site.Space, v.site.Ledger, o.Variant) {
			return err
		}
		v.site.Tactic, trials = tryOffers, trials+1
		a, err := v.compare(ctx, base, o.Variant)
		if root := v.tree.Roots[0].Region; err == nil && !a.HasMatches() && root.Wording().Letter() != "" {
			// The variant found nothing here, so it may select other records altogether. It is tried on the widest
			// query too, which is otherwise left out for a form that is listed by a letter.
			a, err = v.compare(ctx, trialBase{root, true, 1}, o.Variant)
		}
		if err != nil {
			return err
		}
		// A page that is forbidden, or that is not understood, would be so for every other query too.
		if a.End == ledger.Forbidden || a.Silent && v.site.Found() > 0 {
			return nil
		}
	}
	return nil
}

// compare asks for a region in a variant. One with records of its own is read on, since it will be needed.
func (v *variantFinder) compare(ctx context.Context, base trialBase, variant space.Bound) (survey.Answer, error) {
	t := &task{node: &proof.Node{Region: base.region.With(variant)}}
	return v.site.Read(ctx, ledger.Needed, t.region(), func(a survey.Answer) bool {
		switch {
		case a.New > 0:
			return !base.isRoot || v.cutters.willCut(t, a)
		case a.Exact && base.isRoot && base.maxPages == 1:
			return true // the totals may decide
		}
		return a.Pages >= base.maxPages
	})
}

// trialBase is a region to try a variant on.
type trialBase struct {
	region   space.Region
	isRoot   bool
	maxPages int // that are read while they have nothing new
}

// bases yields the regions on which a variant shows most for least. The root goes first, since one page of
// it often decides. Then come small answers that can be read whole, since further records may come
// last. If there are none, the whole root is read again.
func (v *variantFinder) bases(ctx context.Context, variant space.Bound) iter.Seq2[trialBase, error] {
	return func(yield func(trialBase, error) bool) {
		isOpen := func(r space.Region) bool { return r.Bound(variant.Name()) == nil }
		root := v.tree.tasks[v.tree.Roots[max(0, slices.IndexFunc(v.tree.Roots, func(n *proof.Node) bool { return isOpen(n.Region) }))]]
		a, isAsked := v.site.Known(root.region())
		isListed := isAsked && a.HasMatches()
		// The first page of a long answer with no total cannot show that a variant adds no records. It may still
		// happen to show a new one, so it is asked wherever a proof is possible. For a form that is listed by a
		// letter none is, and the request is saved.
		isLongAndUncounted := isListed && !a.Exact && a.Pages > 1
		isSpared := isLongAndUncounted && root.region().Wording().Letter() != ""
		triesRoot := !isSpared && (isListed || v.site.Found() == 0)
		if triesRoot && !yield(trialBase{root.region(), true, 1}, nil) {
			return
		}
		for _, o := range v.smallAnswers() {
			if isOpen(o.Region) && !yield(trialBase{region: o.Region, maxPages: o.Pages + 1}, nil) {
				return
			}
		}
		for _, source := range narrowings(v.search, root, true) {
			if !v.newBases(ctx, source, yield) {
				return
			}
		}
		if isListed {
			yield(trialBase{root.region(), true, a.Pages + 1}, nil)
		} else if part := v.widestPart(root); part != nil && isOpen(part.Region) {
			yield(trialBase{part.Region, true, part.Pages + 1}, nil)
		}
	}
}

// newBases asks for the regions of a source while their answers are small, and yields each. It reports whether to go on.
func (v *variantFinder) newBases(ctx context.Context, source iter.Seq[space.Region], yield func(trialBase, error) bool) bool {
	maxPages := max(2, maxCheckRows/v.site.PageSize()/2)
	for region := range source {
		small, err := v.site.Read(ctx, ledger.Trial, region, func(a survey.Answer) bool { return a.Pages >= maxPages })
		switch {
		case err != nil:
			yield(trialBase{}, err)
			return false
		case small.Requests == 0: // it has had its turn among the small answers
		case small.Rows == 0 || !v.site.Ledger.IsWhole(small.Observation):
			return true
		case !yield(trialBase{region: region, maxPages: maxPages + 1}, nil):
			return false
		}
	}
	return true
}

// widestPart is the longest answer inside a root that the site would not list as it is, or nil.
func (v *variantFinder) widestPart(root *task) (widest *ledger.Observation) {
	for _, o := range v.site.Ledger.Observations() {
		isLonger := widest == nil || o.Rows > widest.Rows
		if isLonger && o.Rows > 0 && root.region().Contains(o.Region) {
			widest = o
		}
	}
	return widest
}

// smallAnswers are whole ones in the first variant, those with the most records for a request first.
func (v *variantFinder) smallAnswers() []*ledger.Observation {
	small := slices.DeleteFunc(slices.Clone(v.site.Ledger.Observations()), func(o *ledger.Observation) bool {
		isLarge := o.Pages > 1 && o.Rows > maxCheckRows
		if isOutdated := v.site.Ledger.Of(v.site.Space.Key(o.Region)) != o; isOutdated {
			return true
		}
		// A wildcard that was searched for as a sign is no word, and a variant may find nothing by it for that reason alone.
		if wording := o.Region.Wording(); v.opening.wording.Letter() != "" && len(wording) > 0 && wording.Letter() == "" {
			return true
		}
		isSmallAndWhole := o.Rows > 0 && !isLarge && v.site.Ledger.IsWhole(o)
		return !isSmallAndWhole || slices.ContainsFunc(o.Region.Bounds(), space.IsVariant)
	})
	slices.SortStableFunc(small, func(a, b *ledger.Observation) int { return cmp.Compare(b.Rows*a.Pages, a.Rows*b.Pages) })
	return small
}
