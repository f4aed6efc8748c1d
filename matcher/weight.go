package matcher

import (
	"cmp"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Default weights. Two specific attributes make a form relevant, and the commonplace ones, all
// together, do not.
const (
	specificWeight    = 0.35
	commonplaceWeight = 0.1
	commonplaceTotal  = 0.3
)

// commonplace words label the fields of forms in every domain.
var commonplace = stems(lang.CommonLabel)

func (a *attribute) isCommonplace() bool {
	return !slices.ContainsFunc(a.labels[0].terms, func(t term) bool { return !commonplace[t.stem] })
}

// weigh gives a weight to each attribute that has none from the caller. In a small table the
// defaults grow until the total is 1, so that a form with half of the table is relevant.
func (t *Table) weigh() {
	var common, total float64
	for _, a := range t.given.list {
		if !a.stated && a.isCommonplace() {
			common++
		}
	}
	for _, a := range t.given.list {
		if !a.stated {
			a.weight = specificWeight
			if a.isCommonplace() {
				a.weight = min(commonplaceWeight, commonplaceTotal/common)
			}
		}
		total += a.weight
	}
	for _, a := range t.given.list {
		if !a.stated {
			a.weight = math.Round(a.weight/min(total, 1)*1000) / 1000
		}
	}
}

// seeds returns the attributes whose values are worth a keyword search: those with over half the
// greatest weight among the ones that have values, the most specific first.
func (t *Table) seeds() []*attribute {
	seeds := slices.DeleteFunc(slices.Clone(t.given.list), func(a *attribute) bool { return len(a.given) == 0 })
	slices.SortStableFunc(seeds, func(a, b *attribute) int { return cmp.Compare(b.weight, a.weight) })
	if i := slices.IndexFunc(seeds, func(a *attribute) bool { return a.weight <= seeds[0].weight/2 }); i > 0 {
		return seeds[:i]
	}
	return seeds
}
