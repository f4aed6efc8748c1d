// Package proof decides whether a search has given all of its records. Nothing else says "proven".
//
// A strategy hands in a [Tree]: the regions that it set out to read, and how it cut those that were
// too large. [Check] takes nothing on trust from it. It looks each region up in the ledger, and makes
// an [Objection] wherever the observations fall short. Take a register that shows 100 matches at most:
//
//	everything          lists 100, and states 260     capped, but 260 records lie beneath it
//	├─ town=Ashby       lists 70                      shorter than the longest answer, so whole
//	├─ town=Brook       lists 90                      the same
//	└─ town=Hythe       lists 100, and states 100     as many as it states
//
// That is a proof. Without the totals it would be none: Hythe may have more, and a record with no town
// would be in no part. The rules are these.
//
//  1. An answer has ended if its exact total is met, or nothing that its pages offer is unexplained (variants.go).
//  2. An answer is empty if it says so, or if it looks like the answer to a word that no record has, and
//     the site has listed records since (answer.go).
//  3. An answer is not capped if a longer one was seen, or narrower ones bring back its records and no others (answer.go).
//  4. The parts of a cut leave no value out. A record may be blank in the dimension, until a total or
//     another way through the region rules that out (cut.go).
//  5. An exact total that is no ceiling closes a region once as many records lie beneath it (region.go).
//  6. A record that turns up inside a region that lacked it opens the region again (answer.go, cut.go).
//  7. A step by induction, such as "there are no older records", is an assumption. It gives an estimate (reasons.go).
//  8. What the site states beyond what was read is a gap (whole.go). The crawl adds what it knows of other forms.
//
// The package knows no HTML, no language of a site, and nothing of how queries are chosen.
package proof

import (
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Tree is how a strategy went through a search. Its zero value proves nothing.
type Tree struct {
	// Roots are the whole of the search, once for each of its variants that shows records of its own.
	Roots []*Node
	// Stated says that a caller or a recipe chose the roots, so that nothing is claimed beyond them.
	Stated bool
	// Wanted are further regions that a caller asked for. What they lack is a gap, unless the roots have it.
	Wanted []*Node
}

// Node is a region, and the ways in which it was cut.
type Node struct {
	Region space.Region
	Cuts   []*Cut
	// Passed is set if the region was not asked for, because a sorted answer had gone past it before it was cut off.
	Passed *Passing
}

// Passing is a sorted answer, of which the first Records have all that a passed region has.
type Passing struct {
	Region  space.Region
	Records int
}

// Cut is some parts of a region that differ in one dimension.
type Cut struct {
	By    *space.Field
	Parts []*Node
}

// Word is how sure it is that every record was found.
type Word uint8

// The words, from the worst.
const (
	Incomplete Word = iota // something is known to be missing
	Unknown                // nothing shows how many records there are
	Estimated              // nothing is missing if the assumptions hold
	Proven
)

// Verdict is what [Check] found.
type Verdict struct {
	Word       Word // the worst that any objection allows
	Objections []Objection
	Evidence   []string // why it is proven, for a person
	Most       int      // the records that there may be if an assumption fails
}

// Check judges a tree by the ledger.
func Check(s *space.Space, l *ledger.Ledger, t *Tree) Verdict {
	c := newChecker(s, l, t.Stated)
	objections := c.tree(t)
	if c.regions.exceeded > 0 {
		// A total has turned out to be wrong, so other regions may have been closed by wrong ones.
		c = newChecker(s, l, t.Stated)
		c.doubtsTotals = true
		objections = c.tree(t)
	}
	v := Verdict{Word: Proven, Objections: objections, Most: l.Found() + allowance(objections)}
	for _, o := range objections {
		v.Word = min(v.Word, o.Reason.Allows())
	}
	if v.Word == Proven {
		v.Evidence = c.evidence.sentences(l.Found())
	}
	return v
}

// CheckNode makes the objections to one region and its parts, for a strategy that is at work on it.
func CheckNode(s *space.Space, l *ledger.Ledger, n *Node) []Objection {
	c := newChecker(s, l, false)
	inside := within(n.Region, l.Observations())
	return withBlanks(n, inside, c.regions.region(n, inside))
}

// pass is what the parts of a checker share while they go over a tree once.
type pass struct {
	space  *space.Space
	ledger *ledger.Ledger
	stated bool // see [Tree.Stated]

	doubtsTotals bool // an earlier pass has found a region with more records than its exact total
	evidence     evidence
}

// answerTo is the latest observation of a region, or nil.
func (p *pass) answerTo(r space.Region) *ledger.Observation { return p.ledger.Of(p.space.Key(r)) }

// totalsAreGuesses also goes by the regions that hold more than their totals, which the ledger cannot see.
func (p *pass) totalsAreGuesses() bool { return p.ledger.TotalsAreGuesses() || p.doubtsTotals }

// isRoundedFrom reports whether a total is just what a site that rounds to tens would state for so many
// records, as 240 is for 237.
func (p *pass) isRoundedFrom(o *ledger.Observation, records int) bool {
	const ten = 10
	// That a site rounds, and has not merely listed too few, shows where it has listed more than it stated.
	hasRoundedDown := p.ledger.HasUnderstated() || p.doubtsTotals
	isNextTen := o.Total%ten == 0 && o.Total > records && o.Total-records <= ten/2
	return hasRoundedDown && isNextTen
}

// within picks the observations whose records all belong to a region.
func within(r space.Region, observations []*ledger.Observation) (inside []*ledger.Observation) {
	for _, o := range observations {
		if r.Contains(o.Region) {
			inside = append(inside, o)
		}
	}
	return inside
}
