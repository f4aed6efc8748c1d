package proof

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// regionChecker judges a region together with its parts (cut.go, windows.go).
type regionChecker struct {
	*pass
	answers *answerChecker

	exceeded  int                   // the regions that hold more records than their exact totals
	inclusive map[*space.Range]bool // see holdsBothEnds
}

// standing is how far a region is closed. With no objection and no blank field, it is closed for sure.
type standing struct {
	objections []Objection
	// blank are the fields in which a record needs a value to have been found. They become objections
	// only at the top, since a total or another way through a wider region may yet rule such records out.
	blank   []*space.Field
	strays  map[*space.Field]int // the records that were seen to be in no part of a cut by each
	skipped int                  // the rows that a total counts, and that stand for no record
}

func objecting(o Objection) standing { return standing{objections: []Objection{o}} }

// word is the best that the objections allow.
func (s standing) word() Word {
	word := Proven
	for _, o := range s.objections {
		word = min(word, o.Reason.Allows())
	}
	return word
}

// region judges a node, given the observations that lie inside it. A region is closed by its total,
// by its own answer, or by its parts.
func (c *regionChecker) region(n *Node, inside []*ledger.Observation) standing {
	here := Objection{Region: n.Region, Node: n, Answer: c.answerTo(n.Region)}
	if here.Answer != nil && !slices.Contains(inside, here.Answer) {
		inside = append(slices.Clip(inside), here.Answer) // another region was asked for by the same query
	}
	here.Found = ledger.SetOf(inside...).Len()
	own := c.answers.answer(here, inside)
	if len(own.objections) == 0 {
		return own
	}
	s := own
	if len(n.Cuts) > 0 {
		s = c.cuts(here, inside)
	}
	o := here.Answer
	if o == nil || !o.HasMatches() {
		return s
	}
	isCovered := len(n.Cuts) > 0 && s.word() >= Estimated
	switch accounted := here.Found + s.skipped; {
	case c.meetsTotal(o, accounted, inside, isCovered):
		c.evidence.totals++
		return standing{skipped: s.skipped}
	case !isCovered && own.word() > s.word(): // its own answer says more than its unfinished parts
		return own
	case !isCovered: // the parts' objections stand, and a shortfall would only repeat them
	case c.isRoundedFrom(o, accounted) && o.Expected() <= here.Found: // the parts have all that the total stands for
	case o.Exact && o.Total > accounted && c.totalsAreGuesses():
		s.objections = append(s.objections, here.assuming(TotalIsGuess, o.Total-accounted))
	case o.Exact && o.Total > accounted, o.Expected() > here.Found: // the rest are blank, which is then no assumption but a loss
		s.objections, s.blank = append(s.objections, here.because(Short)), nil
	}
	return s
}

// meetsTotal reports whether a region has just as many records as the site has counted in it.
func (c *regionChecker) meetsTotal(o *ledger.Observation, found int, inside []*ledger.Observation, isCovered bool) bool {
	if !c.ledger.IsCount(o) {
		return false
	}
	if found > o.Total {
		c.exceeded++
	}
	if found != o.Total || c.doubtsTotals {
		return false
	}
	// A total that ends in a zero may be rounded, and then the records pass it on their way up. So it
	// counts only if they have come to rest there.
	return c.ledger.IsSure(o.Total) || isCovered || hasSettled(inside)
}

// hasSettled reports whether the latest answers inside a region have listed only known records.
func hasSettled(inside []*ledger.Observation) bool {
	const enough = 20
	var found ledger.Set
	sinceNew := 0
	for _, o := range inside {
		sinceNew += len(o.Records)
		if found.Add(o.Records) > 0 {
			sinceNew = 0
		}
	}
	return sinceNew >= min(enough, found.Len())
}

// withBlanks turns a region's blank fields into assumptions. The answers that did not rely on a field
// show how rare a record without it must be.
func withBlanks(n *Node, inside []*ledger.Observation, s standing) []Objection {
	found := ledger.SetOf(inside...).Len()
	for _, field := range s.blank {
		unreliant := slices.DeleteFunc(slices.Clone(inside), func(o *ledger.Observation) bool { return o.Region.Sets(field) })
		s.objections = append(s.objections, Objection{
			Reason: NoneBlank, Region: n.Region, Node: n, Found: found, Field: field, Label: field.Label, Strays: s.strays[field],
			Allowance: ruleOfThree(found, ledger.SetOf(unreliant...).Len(), s.strays[field]),
		})
	}
	return s.objections
}
