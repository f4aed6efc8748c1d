package cover

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A crawl with a target coverage has to know how many records there are before it has read them, and
// any crawl tells its progress by that. The figure only guides the work: it is no part of a proof.

// sizeUp takes a listing's total for the size of the collection. It reports whether reading should wait
// until the search's other variants have been counted too.
func sizeUp(site *survey.Site, a survey.Answer) (wait bool) {
	const largestCeiling = 1000 // a total that ends in a zero and is no more than this may be where the site stops counting
	if hasTarget(site) && len(site.Space.Presets) > 0 {
		return a.Exact
	}
	mayBeCeiling := a.Total%10 == 0 && a.Total <= largestCeiling && !site.Ledger.Overflows(a.Observation)
	if a.Exact && !mayBeCeiling {
		site.Size = max(site.Size, a.Total)
	}
	return false
}

// hasTarget reports whether the crawl is to stop at some share of the records.
func hasTarget(site *survey.Site) bool {
	coverage := site.Status().Coverage
	return coverage > 0 && coverage < 1
}

// sizeUpVariants counts a root at each option of the presets, if a target needs that.
func sizeUpVariants(ctx context.Context, site *survey.Site, tree *taskTree, root *task) error {
	const maxOptions = 30
	if !hasTarget(site) || len(site.Space.Presets) == 0 {
		return nil
	}
	if len(tree.Roots) > 1 {
		return nil // the first root has been counted for them all
	}
	first, ok := site.Known(root.region())
	if !ok || !first.Exact {
		return nil
	}
	size := first.Total
	for _, preset := range site.Space.Presets {
		if preset.Len > maxOptions {
			return nil
		}
		total, err := countMatches(ctx, site, func(yield func(space.Region) bool) {
			for i := 0; i < preset.Len && yield(root.region().With(space.Choice{List: preset, Index: i})); {
				i++
			}
		})
		if err != nil {
			return err
		}
		size = size * max(total, first.Total) / first.Total
	}
	site.Size = size
	return nil
}

// sizeUpParts counts the parts of a root that has no total of its own, if a target needs that.
func (d *division) sizeUpParts(ctx context.Context, parts iter.Seq[space.Region]) (err error) {
	isOnlyRoot := d.whole.parent == nil && len(d.site.Space.Presets) == 0
	if isOnlyRoot && hasTarget(d.site) && d.site.Size == 0 {
		d.site.Size, err = countMatches(ctx, d.site, parts)
	}
	return err
}

// countMatches adds up the matches of some regions from their first pages. It returns 0 if one does not tell.
func countMatches(ctx context.Context, site *survey.Site, regions iter.Seq[space.Region]) (total int, err error) {
	counted := map[uint64]bool{} // two letters, or two options, may be one to the site
	for region := range regions {
		a, err := site.Read(ctx, ledger.Trial, region, survey.AfterOnePage)
		if err != nil {
			return 0, err
		}
		if wasReadWhole := a.End == ledger.LastPage && !site.Ledger.IsFull(a.Observation); !a.Exact && !wasReadWhole {
			return 0, nil
		}
		if !counted[a.Fingerprint] {
			total, counted[a.Fingerprint] = total+max(a.Total, a.Rows), true
		}
	}
	return total, nil
}
