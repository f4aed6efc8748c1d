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
func (c *Cover) sizeUp(a survey.Answer) (wait bool) {
	const largestCeiling = 1000 // a total that ends in a zero and is no more than this may be where the site stops counting
	if c.hasTarget() && len(c.site.Space.Presets) > 0 {
		return a.Exact
	}
	mayBeCeiling := a.Total%10 == 0 && a.Total <= largestCeiling && !c.site.Ledger.Overflows(a.Observation)
	if a.Exact && !mayBeCeiling {
		c.site.Size = max(c.site.Size, a.Total)
	}
	return false
}

func (c *Cover) hasTarget() bool {
	coverage := c.site.Status().Coverage
	return coverage > 0 && coverage < 1
}

// sizeUpVariants counts a root at each option of the presets, if a target needs that.
func (c *Cover) sizeUpVariants(ctx context.Context, root *task) error {
	const maxOptions = 30
	first, ok := c.site.Known(root.region())
	if !c.hasTarget() || !ok || !first.Exact || len(c.site.Space.Presets) == 0 || len(c.tree.Roots) > 1 {
		return nil
	}
	size := first.Total
	for _, preset := range c.site.Space.Presets {
		if preset.Len > maxOptions {
			return nil
		}
		total, err := c.count(ctx, func(yield func(space.Region) bool) {
			for i := 0; i < preset.Len && yield(root.region().With(space.Choice{List: preset, Index: i})); {
				i++
			}
		})
		if err != nil {
			return err
		}
		size = size * max(total, first.Total) / first.Total
	}
	c.site.Size = size
	return nil
}

// sizeUpParts counts the parts of a root that has no total of its own, if a target needs that.
func (d *division) sizeUpParts(ctx context.Context, parts iter.Seq[space.Region]) (err error) {
	isOnlyRoot := d.whole.parent == nil && len(d.site.Space.Presets) == 0
	if isOnlyRoot && d.hasTarget() && d.site.Size == 0 {
		d.site.Size, err = d.count(ctx, parts)
	}
	return err
}

// count adds up the matches of some regions from their first pages. It returns 0 if one does not tell.
func (c *Cover) count(ctx context.Context, regions iter.Seq[space.Region]) (total int, err error) {
	counted := map[uint64]bool{} // two letters, or two options, may be one to the site
	for region := range regions {
		a, err := c.site.Read(ctx, ledger.Trial, region, survey.AfterOnePage)
		if err != nil || !a.Exact && (a.End != ledger.LastPage || c.site.Ledger.IsFull(a.Observation)) {
			return 0, err
		}
		if !counted[a.Fingerprint] {
			total, counted[a.Fingerprint] = total+max(a.Total, a.Rows), true
		}
	}
	return total, nil
}
