package proof

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// checker judges a search as a whole: its roots, its variants, and what the site has stated beyond them.
type checker struct {
	*pass
	regions  *regionChecker
	variants *variantChecker
}

func newChecker(s *space.Space, l *ledger.Ledger, stated bool) *checker {
	p := &pass{space: s, ledger: l, stated: stated}
	answers := &answerChecker{pass: p}
	return &checker{pass: p, regions: &regionChecker{pass: p, answers: answers}, variants: &variantChecker{pass: p, answers: answers}}
}

// tree makes every objection to a search as a whole.
func (c *checker) tree(t *Tree) (objections []Objection) {
	roots := t.Roots
	hasWhole := slices.ContainsFunc(roots, func(n *Node) bool { return len(n.Region.Bounds()) == 0 })
	if len(roots) == 0 || !hasWhole && !t.Stated {
		roots = append(slices.Clone(roots), &Node{})
	}
	for _, root := range roots {
		objections = append(objections, c.root(root)...)
	}
	if len(objections) > 0 {
		objections = append(objections, c.otherLosses(t.Wanted, objections)...)
	}
	objections = append(objections, c.variants.judge(roots)...)
	for _, note := range c.space.Withheld {
		objections = append(objections, Objection{Reason: Withheld, Label: note})
	}
	return append(objections, c.statedBeyond(objections)...)
}

// root judges one variant of the search.
func (c *checker) root(n *Node) []Objection {
	inside := within(n.Region, c.ledger.Observations())
	s := c.regions.region(n, inside)
	here := Objection{Region: n.Region, Node: n, Answer: c.answerTo(n.Region), Found: ledger.SetOf(inside...).Len()}
	switch {
	case c.ledger.Found() == 0 && !c.stated:
		// A search that has never listed a record may as well be one that we cannot work.
		return []Objection{here.because(Unlisted)}
	case here.Found > 0 && len(n.Cuts) == 0 && isNoListing(here.Answer, s):
		return []Objection{c.sampled(here, inside)}
	case here.Answer == nil && len(n.Cuts) == 0 && c.needsWords():
		return []Objection{c.foundByNoWord(here, inside)}
	case n.Region.Wording().Letter() != "" && here.Found > 0:
		s.objections = append(s.objections, c.byLetter(here, inside)...)
	case len(n.Region.Wording()) > 0 && !isWildcardConfirmed(inside, here.Found):
		s.objections = append(s.objections, here.assuming(MatchesAll, here.Found/rareOneIn))
	}
	return withBlanks(n, inside, s)
}

// isNoListing reports whether asking for a whole root does not list it, as when a search needs a word.
func isNoListing(o *ledger.Observation, s standing) bool {
	if len(s.objections) == 0 {
		return false
	}
	return o == nil || !o.HasMatches() || s.objections[0].Reason == Contradicted
}

// sampled judges a root that was searched by words. That can give an estimate, but never a proof.
func (c *checker) sampled(here Objection, inside []*ledger.Observation) Objection {
	narrowsOtherwise := func(b space.Bound) bool { return c.space.Box(b.Name()) == nil && here.Region.Bound(b.Name()) == nil }
	byWords := slices.DeleteFunc(slices.Clone(inside), func(o *ledger.Observation) bool {
		return slices.ContainsFunc(o.Region.Bounds(), narrowsOtherwise)
	})
	if unseen, ok := c.ledger.Unseen(byWords); ok {
		return here.assuming(Sampled, unseen)
	}
	return here.because(Unlisted)
}

// needsWords reports whether the search has records, but lists none until it is given a word.
func (c *checker) needsWords() bool {
	whole := c.answerTo(space.Region{})
	emptyQueryListsNothing := whole != nil && !whole.HasMatches()
	return emptyQueryListsNothing && !c.stated && slices.ContainsFunc(c.ledger.Observations(), func(o *ledger.Observation) bool {
		return o.Rows > 0 && len(o.Region.Bounds()) == 1 && asksForWord(o)
	})
}

func asksForWord(o *ledger.Observation) bool {
	return slices.ContainsFunc(o.Region.Bounds(), func(b space.Bound) bool {
		words, isWords := b.(space.Words)
		return isWords && words.Text != space.Nonsense
	})
}

// foundByNoWord judges a variant of such a search in which nothing has been found. That its empty query
// lists nothing would show nothing, so only a run of words that find nothing speaks for its being empty.
func (c *checker) foundByNoWord(here Objection, inside []*ledger.Observation) Objection {
	const leastWords = 10
	emptyAnswers := 0
	for _, o := range inside {
		if asksForWord(o) && o.End == ledger.LastPage {
			emptyAnswers++
		}
	}
	if emptyAnswers < leastWords {
		return here.because(Unlisted)
	}
	return here.assuming(Sampled, c.ledger.Found()/rareOneIn)
}

// RecordsToConfirmWildcard is how many records must have come without a root's wildcard, to show that it matches them all.
const RecordsToConfirmWildcard = 10

// isWildcardConfirmed reports whether queries without a root's wildcard have brought records, to compare with its own.
func isWildcardConfirmed(inside []*ledger.Observation, found int) bool {
	var confirmed ledger.Set
	for _, o := range inside {
		if len(o.Region.Wording()) == 0 {
			confirmed.Add(o.Records)
		}
	}
	return confirmed.Len() >= min(RecordsToConfirmWildcard, (found+1)/2)
}

// byLetter judges a root that a letter has listed. While few records confirm that, the objection names the
// box, which tells it from one about a cap that other queries have met.
func (c *checker) byLetter(here Objection, inside []*ledger.Observation) []Objection {
	confirmed := withoutLetter(inside, here.Region.Wording().Letter())
	assumed := here.assuming(MatchesAll, ruleOfThree(here.Found, confirmed, 0))
	if confirmed < RecordsToConfirm(here.Found) && c.space.Main != nil {
		assumed.Field = &c.space.Main.Field
	}
	if confirmed < min(RecordsToConfirmWildcard, (here.Found+1)/2) {
		return []Objection{assumed, here.because(Unlisted)}
	}
	return []Objection{assumed}
}

// TestsLetter reports whether a bound could find a record that lacks a letter. With no letter, any could.
func TestsLetter(b space.Bound, letter string) bool {
	words, isWords := b.(space.Words)
	return letter == "" || !isWords || !strings.Contains(strings.ToLower(words.Text), letter)
}

// withoutLetter counts the records that have come from queries which did not ask for a letter. Unlike a
// wildcard, a letter matches everything only by chance, so no number of them proves that it does.
func withoutLetter(inside []*ledger.Observation, letter string) int {
	var confirmed ledger.Set
	for _, o := range inside {
		hasLetter := slices.ContainsFunc(o.Region.Bounds(), func(b space.Bound) bool { return !TestsLetter(b, letter) })
		if len(o.Region.Wording()) == 0 && !hasLetter {
			confirmed.Add(o.Records)
		}
	}
	return confirmed.Len()
}

// otherLosses are those of the regions that a caller wanted, and of samples that broke off. A sample
// may be capped or left early, since others make up for that.
func (c *checker) otherLosses(wanted []*Node, made []Objection) (losses []Objection) {
	objected := map[*ledger.Observation]bool{}
	for _, o := range made {
		objected[o.Answer] = true
	}
	add := func(o Objection) {
		if o.Reason.Allows() == Incomplete && (o.Answer == nil || !objected[o.Answer]) {
			losses, objected[o.Answer] = append(losses, o), true
		}
	}
	for _, n := range wanted {
		for _, o := range c.regions.region(n, within(n.Region, c.ledger.Observations())).objections {
			add(o)
		}
	}
	for _, o := range c.ledger.Observations() {
		if o.Purpose != ledger.Sample || c.answerTo(o.Region) != o {
			continue
		}
		here := Objection{Region: o.Region, Answer: o, Found: len(o.Records)}
		missesItsTotal := c.ledger.IsWhole(o) && o.Exact && o.IsShort() // though no cap can have cut it
		switch {
		case o.End == ledger.Failed || o.End == ledger.Stuck:
			add(here.because(endReasons[o.End]))
		case missesItsTotal && !c.totalsAreGuesses():
			add(here.because(Short))
		}
	}
	return losses
}

// statedBeyond objects if the site has told of more records than were read, wherever it did so.
func (c *checker) statedBeyond(made []Objection) (objections []Objection) {
	var worst, largest *ledger.Observation
	skipped := 0
	for _, o := range c.ledger.Observations() {
		skipped += o.Skipped
		if o.Unread > 0 && (worst == nil || o.Unread > worst.Unread) {
			worst = o
		}
		if o.Exact && o.Total == c.ledger.LeastTotal() {
			largest = o
		}
	}
	if worst != nil {
		objections = append(objections, Objection{Reason: UnreadList, Region: worst.Region, Answer: worst, Found: len(worst.Records)})
	}
	hasLoss := slices.ContainsFunc(made, func(o Objection) bool { return o.Reason.Allows() == Incomplete })
	statesMore := largest != nil && !c.totalsAreGuesses() && largest.Total > c.ledger.Found()+skipped
	if statesMore && !hasLoss { // a loss that is known already would explain it
		objections = append(objections, Objection{Reason: Short, Region: largest.Region, Answer: largest, Found: c.ledger.Found()})
	}
	return objections
}

func (o Objection) because(r Reason) Objection {
	o.Reason = r
	return o
}

func (o Objection) assuming(r Reason, allowance int) Objection {
	o.Reason, o.Allowance = r, allowance
	return o
}
