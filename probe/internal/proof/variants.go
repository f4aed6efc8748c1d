package proof

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// A search has variants: the other options of a control that cannot be left open, and the links on its
// answers that nothing explains. Most only sort, narrow or change the look. Some show records that the
// search otherwise hides, as a tab for expired licences does. So each must be tried, and one that
// brings an unseen record must be gone through whole, as a root of its own.

const (
	// A family with more variants than these is judged by a few of them. It is then a long list of
	// languages, of facets or of letters, whose members all behave alike.
	shortList, shortRowOfLinks, fewVariants = 6, 10, 3
	// recordsToCompare is how many records the queries must have on which a variant added nothing. A
	// variant that added one record in seventeen would have shown that, at 95%.
	recordsToCompare = 50
	// maxMissing bounds the missing roots that one check names.
	maxMissing = 1000
)

// variantChecker judges whether every variant has been tried, and gone through if it had to be.
type variantChecker struct {
	*pass
	answers *answerChecker
}

// family is the variants that differ in one control.
type family struct {
	name, label string
	size        int
	variant     func(int) space.Bound
	list        *space.List // nil for links
}

func (f family) isLong() bool { return f.size > shortRowOfLinks || f.list != nil && f.size > shortList }

// outcome is what the trials of one variant have shown.
type outcome struct {
	matters      bool // it shows records of its own
	settled      bool // it is known to show none
	seemsSettled bool // it seems to show none, but that rests on too few records, a page that was not understood, or a failed request
	unread       bool // its page was not understood
	barred       bool // the crawl may not ask for it
	same         bool // some answer was just what it is without the variant
}

// judge objects to the variants that were not tried, and to those that matter and are no roots.
func (c *variantChecker) judge(roots []*Node) (objections []Objection) {
	isRoot := map[uint64]bool{}
	for _, root := range roots {
		isRoot[c.space.Key(root.Region.Plain())] = true
	}
	for _, link := range c.ledger.Links.Unfollowed() {
		objections = append(objections, Objection{Label: link.Label}.assuming(NotFollowed, c.ledger.Found()))
	}
	missing := 0
	for _, f := range c.families() {
		if f.list != nil && !slices.ContainsFunc(roots, func(root *Node) bool { return !root.Region.Sets(&f.list.Field) }) {
			continue // the caller has chosen its options
		}
		matters, untried := c.judgeFamily(f)
		objections = append(objections, untried...)
		for region := range c.rootsFor(f, matters, roots) {
			if key := c.space.Key(region.Plain()); !isRoot[key] {
				isRoot[key], missing = true, missing+1
				objections = append(objections, Objection{Reason: MissingVariant, Region: region, Label: f.label})
			}
			if missing >= maxMissing {
				break
			}
		}
	}
	return objections
}

func (c *variantChecker) families() (all []family) {
	for _, list := range c.space.Presets {
		variant := func(i int) space.Bound { return space.Choice{List: list, Index: i + 1} }
		all = append(all, family{name: list.Name, label: list.Label, size: list.Len - 1, variant: variant, list: list})
	}
	for _, kind := range c.ledger.Links.Kinds() {
		if !kind.Pages {
			variant := func(i int) space.Bound { return kind.Links[i] }
			all = append(all, family{name: kind.Links[0].Name(), label: kind.Label, size: len(kind.Links), variant: variant})
		}
	}
	return all
}

// judgeFamily tells which variants of a family matter, and objects to those that have yet to show it.
func (c *variantChecker) judgeFamily(f family) (matters func(space.Bound) bool, objections []Objection) {
	every := func(space.Bound) bool { return true }
	if f.list != nil && f.list.Stated {
		return every, nil
	}
	outcomes := c.tryFamily(f)
	anyMatters, allSame, settled := false, true, 0
	for _, o := range outcomes {
		anyMatters, allSame = anyMatters || o.matters, allSame && o.same
		if o.settled && !o.matters {
			settled++
		}
	}
	for v, o := range outcomes {
		if o.unread && anyMatters { // others of its family have records of their own, so it has to answer for itself as a root
			outcomes[v] = outcome{matters: true}
		}
	}
	objections = c.endless(f, outcomes, anyMatters)
	if anyMatters && f.isLong() {
		return every, objections
	}
	due := []int{0, f.size - 1, f.size / 2}
	if !f.isLong() {
		due = make([]int, f.size)
		for i := range due {
			due[i] = i
		}
	} else if settled >= fewVariants {
		due = nil
		// If those few changed nothing at all, the control has no say in which records are shown.
		if !allSame && len(outcomes) < f.size {
			objections = append(objections, Objection{Label: f.label}.assuming(OthersAddNothing, c.ledger.Found()/rareOneIn))
		}
	}
	for _, i := range due {
		here := Objection{Variant: f.variant(i), Label: f.label}
		switch o := outcomes[here.Variant]; {
		case o.matters:
		case o.settled:
			c.evidence.variants++
		case o.barred:
			objections = append(objections, here.assuming(NotFollowed, c.ledger.Found()))
		case o.seemsSettled:
			objections = append(objections, here.assuming(AddsNothing, c.ledger.Found()/rareOneIn))
		default:
			objections = append(objections, here.because(Untried))
		}
	}
	return func(v space.Bound) bool { return outcomes[v].matters }, objections
}

// endless objects to a family with more members than we have: a required box such as a postal code,
// unless it can be emptied or makes no difference, or links of which there were too many to keep.
func (c *variantChecker) endless(f family, outcomes map[space.Bound]outcome, anyMatters bool) []Objection {
	objection := []Objection{{Reason: Endless, Label: f.label, Found: f.size + 1}}
	if f.list == nil {
		if anyMatters && c.ledger.Links.Kind(f.variant(0).(space.Link).Kind).Lost {
			return objection
		}
		return nil
	}
	anySame := false
	for v, o := range outcomes {
		isEmptied := slices.Equal(f.list.Option(v.(space.Choice).Index).Values[f.name], []string{""})
		if isEmptied && o.matters {
			return nil
		}
		anySame = anySame || o.same
	}
	mayNarrow := anyMatters || !anySame // only an answer that stayed the same shows that the box makes no difference
	if f.list.Endless && mayNarrow && c.ledger.Found() > 0 {
		return objection
	}
	return nil
}

// tryFamily gathers what the ledger says of each variant of a family.
func (c *variantChecker) tryFamily(f family) map[space.Bound]outcome {
	var without ledger.Set // the records that the search shows with none of them
	trials := map[space.Bound][]*ledger.Observation{}
	for _, o := range c.ledger.Observations() {
		if b := o.Region.Bound(f.name); b != nil && space.IsVariant(b) {
			trials[b] = append(trials[b], o)
		} else if !o.Retracted {
			without.Add(o.Records)
		}
	}
	outcomes := map[space.Bound]outcome{}
	for v, observations := range trials {
		outcomes[v] = c.tryVariant(f, observations, &without)
	}
	return outcomes
}

// tryVariant compares each answer in a variant with the answer to the same query without it.
func (c *variantChecker) tryVariant(f family, trials []*ledger.Observation, without *ledger.Set) (out outcome) {
	// An option with no records has shown that its list narrows the search. It may have some once another list is changed too.
	narrowsIfEmpty := f.list != nil && !f.list.Switch && !f.list.Endless
	var compared ledger.Set
	for _, o := range trials {
		base := c.answerTo(o.Region.Without(f.name))
		link, isLink := o.Region.Bound(f.name).(space.Link)
		isEmpty := o.End == ledger.LastPage && o.Rows == 0
		switch {
		case without.Lacks(o.Records) > 0:
			out.matters = true
		case o.End == ledger.Forbidden, o.End == ledger.Blocked:
			out.barred = true
		case o.End == ledger.Failed: // an option that fails is a gap, but a link may just be broken
			out.matters, out.seemsSettled = out.matters || !isLink, true
		case isLink && link.StandsAlone(): // it has no query to compare, and what it listed was known
			out.settled = true
		case base == nil || !base.HasMatches(): // it was tried because nothing has been found yet
			mayHaveRecordsElsewhere := without.Len() == 0 && narrowsIfEmpty && isEmpty
			out.matters = out.matters || mayHaveRecordsElsewhere
			out.settled = out.settled || without.Len() == 0
		case c.hasMoreThan(o, base), isEmpty && narrowsIfEmpty && !o.Silent:
			out.matters = true
		case o.End == ledger.Refused: // the site does not take it
			out.settled = true
		case o.Silent && len(c.answers.silence(Objection{Answer: o}).objections) > 0: // it may list records in a way that we cannot read
			out.seemsSettled, out.unread = true, true
		case c.countsTheSame(o, base):
			out.settled = out.settled || base.Total >= min(recordsToCompare, without.Len())
			compared.Add(base.Records)
		case o.End == ledger.LastPage && !c.ledger.IsFull(o): // it was read whole, and had nothing new
			compared.Add(base.Records)
		}
		repeatsBase := base != nil && o.HasMatches() && o.Fingerprint == base.Fingerprint
		out.same = out.same || repeatsBase
	}
	out.seemsSettled = out.seemsSettled || compared.Len() > 0
	out.settled = out.settled || compared.Len() > 0 && compared.Len() >= min(recordsToCompare, without.Len())
	return out
}

// hasMoreThan reports whether the site says that one answer has more matches than another.
func (c *variantChecker) hasMoreThan(o, base *ledger.Observation) bool {
	if o.End == ledger.TooMany {
		return base.End != ledger.TooMany
	}
	bothAreExact := o.Exact && base.Exact
	return bothAreExact && o.Total > base.Total && !c.totalsAreGuesses()
}

// countsTheSame reports whether the totals show, without further pages, that a variant has what its base has.
// A smaller total shows nothing, since those may be other records.
func (c *variantChecker) countsTheSame(o, base *ledger.Observation) bool {
	haveSameTotal := o.Exact && base.Exact && o.Total == base.Total
	// A site that stops counting at its cap states that same total for every large answer.
	isCeiling := c.ledger.IsFull(base) && base.Total <= c.ledger.Cap()
	return haveSameTotal && c.ledger.TotalsHold() && !isCeiling
}

// rootsFor yields the regions that must be roots: each root in each variant that matters.
func (c *variantChecker) rootsFor(f family, matters func(space.Bound) bool, roots []*Node) func(func(space.Region) bool) {
	return func(yield func(space.Region) bool) {
		if f.list == nil && f.variant(0).(space.Link).StandsAlone() {
			roots = []*Node{{}}
		}
		for _, root := range roots {
			for v := range c.variantsOf(root.Region, f) {
				if matters(v) && !yield(root.Region.With(v)) {
					return
				}
			}
		}
	}
}

// variantsOf yields the variants of a family that a root can have. A link is one only if the root's own answers offer it.
func (c *variantChecker) variantsOf(root space.Region, f family) func(func(space.Bound) bool) {
	return func(yield func(space.Bound) bool) {
		if root.StandsAlone() || f.list != nil && root.Sets(&f.list.Field) {
			return
		}
		if f.list != nil || f.variant(0).(space.Link).StandsAlone() {
			for i := 0; i < f.size && yield(f.variant(i)); {
				i++
			}
			return
		}
		offered := map[space.Link]bool{}
		for _, o := range within(root, c.ledger.Observations()) {
			for _, link := range o.Links {
				if link.Name() != f.name || offered[link] {
					continue
				}
				if offered[link] = true; !yield(link) {
					return
				}
			}
		}
	}
}

// IsUndecided reports whether the trials of a variant have yet to show if it adds records.
func IsUndecided(s *space.Space, l *ledger.Ledger, variant space.Bound) bool {
	c := newChecker(s, l, false).variants
	for _, f := range c.families() {
		if f.name == variant.Name() {
			_, objections := c.judgeFamily(f)
			return slices.ContainsFunc(objections, func(o Objection) bool { return o.Variant == variant })
		}
	}
	return false
}
