package cover

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A caller's own strategy sends queries and builds no tree. This file builds one from its queries afterwards.

// Infer returns the roots of the tree that a caller's own queries make, so that the checker can judge
// those too. A region counts as cut where the caller has asked for it at every option of a list.
func Infer(site *survey.Site, asked []*proof.Node) (roots []*proof.Node) {
	byVariant := map[uint64][]*proof.Node{}
	var variants []space.Region
	for _, n := range asked {
		var variant space.Region
		for _, b := range n.Region.Bounds() {
			if space.IsVariant(b) {
				variant = variant.With(b)
			}
		}
		key := site.Space.Key(variant)
		if byVariant[key] == nil {
			variants = append(variants, variant)
		}
		byVariant[key] = append(byVariant[key], n)
	}
	for _, variant := range variants {
		root, _ := infer(site.Space, variant, byVariant[site.Space.Key(variant)])
		roots = append(roots, root)
	}
	return roots
}

// infer returns the node of a region, and reports whether the nodes inside it cover it.
func infer(s *space.Space, region space.Region, inside []*proof.Node) (_ *proof.Node, isCovered bool) {
	n := &proof.Node{Region: region}
	if at := slices.IndexFunc(inside, func(asked *proof.Node) bool { return asked.Region.Equals(region) }); at >= 0 {
		n.Cuts, isCovered = slices.Clone(inside[at].Cuts), true
	}
	for _, list := range s.Lists {
		if region.Sets(&list.Field) || list.Len > len(inside) {
			continue
		}
		cut := &proof.Cut{By: &list.Field}
		for i := range list.Len {
			part := region.With(space.Choice{List: list, Index: i})
			itsOwn := slices.DeleteFunc(slices.Clone(inside), func(asked *proof.Node) bool { return !part.Contains(asked.Region) })
			node, ok := infer(s, part, itsOwn)
			if !ok {
				break
			}
			cut.Parts = append(cut.Parts, node)
		}
		if len(cut.Parts) == list.Len {
			n.Cuts, isCovered = append(n.Cuts, cut), true
		}
	}
	return n, isCovered
}
