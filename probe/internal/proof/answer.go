package proof

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/roundcap"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// endReasons are the objections to an answer that was not read to its last page.
var endReasons = map[ledger.End]Reason{
	ledger.Unfinished: NotAsked,
	ledger.Capped:     Capped,
	ledger.TooMany:    Capped,
	ledger.Stuck:      Stuck,
	ledger.Failed:     Failed,
	ledger.Refused:    Refused,
	ledger.Forbidden:  Forbidden,
	ledger.Blocked:    Blocked,
}

// answerChecker judges single answers: whether one was read to its end, was cut by a cap, or is really empty.
type answerChecker struct {
	*pass
	noMatch       *ledger.Observation // see lookOfNoMatch
	soughtNoMatch bool
}

// answer judges a region by its own answer alone.
func (c *answerChecker) answer(here Objection, inside []*ledger.Observation) standing {
	o := here.Answer
	switch {
	case o == nil:
		return objecting(here.because(NotAsked))
	case o.End == ledger.Unfinished && c.ledger.Overflows(o):
		return objecting(here.because(Capped))
	case o.End != ledger.LastPage:
		return objecting(here.because(endReasons[o.End]))
	}
	s := c.lastPage(here, inside)
	s.skipped = o.Skipped
	if len(s.objections) == 0 {
		c.evidence.answers++
	}
	return s
}

// lastPage judges an answer that was read until it offered no further page.
func (c *answerChecker) lastPage(here Objection, inside []*ledger.Observation) standing {
	o := here.Answer
	mayBeCapped := c.ledger.MayBeCapped(o)
	switch {
	case mayBeCapped && c.ledger.Cap() == o.Rows && !meets(o, inside):
		return objecting(here.because(Capped))
	case mayBeCapped && c.ledger.Cap() == o.Rows: // its two ends have met
		return standing{}
	case here.Found > o.Expected(): // a narrower answer had a record that this one lacks
		return objecting(here.because(Contradicted))
	case here.Found < o.Expected(): // some of its rows repeated others
		return objecting(here.because(Short))
	case o.Silent:
		return c.silence(here)
	}
	var s standing
	if mayBeCapped {
		s = c.longestAnswer(here, inside)
	}
	switch {
	case !o.IsShort(), c.isRoundedFrom(o, o.Rows): // the total has no more to add
	case c.totalsAreGuesses() || !o.Exact:
		s.objections = append(s.objections, here.assuming(TotalIsGuess, o.Total-o.Rows))
	default:
		s.objections = append(s.objections, here.because(Short))
	}
	return s
}

// RecordsToConfirm is how many of an answer's records must come back from narrower queries to show that no cap cut it.
// If a cap hid one record in twenty, so many would include one of those, at 95%.
func RecordsToConfirm(records int) int {
	const enough = 60
	return min(enough, (records+1)/2)
}

// CanConfirm reports whether a narrower answer could have shown a record that a cap hid from a wider one.
// A word is taken from the wider answer's own records. If its matches stand side by side there, it is one
// that they are sorted by, or that only one record has, and it would never have found a hidden one.
func CanConfirm(narrower, wider *ledger.Observation) bool {
	isByWord := slices.ContainsFunc(narrower.Region.Bounds(), func(b space.Bound) bool {
		_, isWords := b.(space.Words)
		return isWords && wider.Region.Bound(b.Name()) == nil
	})
	if !isByWord || len(narrower.Records) == 0 {
		return true
	}
	own := ledger.SetOf(narrower)
	first := slices.IndexFunc(wider.Records, own.Has)
	run := wider.Records[max(first, 0):min(len(wider.Records), max(first, 0)+own.Len())]
	return first < 0 || own.Lacks(run) > 0
}

// longestAnswer judges an answer that is as long as any, on a site that has shown no cap. Only narrower
// answers that were whole can speak for it, since a hidden record would come last in them too. That
// none of them had a record which this one lacks is known by now.
func (c *answerChecker) longestAnswer(here Objection, inside []*ledger.Observation) standing {
	const someConfirmed = 10
	o := here.Answer
	var confirmed ledger.Set
	for _, narrower := range inside {
		if c.ledger.IsWhole(narrower) && CanConfirm(narrower, o) {
			confirmed.Add(narrower.Records)
		}
	}
	// The site has counted just as many matches as its pages list. That takes several pages, since the total
	// on a lone page may only count the rows that it shows.
	meetsOwnTotal := o.Exact && o.Total == o.Rows && o.Pages > 1
	switch {
	case confirmed.Len() >= RecordsToConfirm(len(o.Records)):
		c.evidence.longest, c.evidence.confirmed = o.Rows, confirmed.Len()
		return standing{}
	case meetsOwnTotal && !c.space.CanNarrow() && !roundcap.IsUsual(o.Total):
		// Rule 1 holds. Only a narrower query could show the total to be a ceiling, and the search has none.
		c.evidence.totals++
		return standing{}
	case confirmed.Len() >= someConfirmed:
		return objecting(here.assuming(NotCapped, 3*o.Rows/confirmed.Len())) // the rule of three
	case c.looksLikeCap(o):
		return objecting(here.because(Unchecked))
	}
	return objecting(here.assuming(NotCapped, o.Rows))
}

// looksLikeCap reports whether it would be rash even to assume that the longest answer is whole.
func (c *answerChecker) looksLikeCap(longest *ledger.Observation) bool {
	const (
		manyTies = 3
		tieProne = 5 // records; shorter answers often have one length by chance
	)
	ties, hasShorter := map[uint64]bool{}, false
	for _, o := range c.ledger.Observations() {
		hasShorter = hasShorter || o.Rows > 0 && c.ledger.IsWhole(o)
		if o.Rows == longest.Rows && len(ties) < manyTies {
			ties[o.Fingerprint] = true
		}
	}
	if len(ties) == manyTies && longest.Rows >= tieProne {
		return true // several different answers end at just this length
	}
	isCounted := longest.Exact && longest.Total == longest.Rows
	// A list that nothing can narrow, and that is longer than pages are, may be taken at its word.
	const longestPage = 100
	isWholeList := !c.space.CanNarrow() && longest.Rows > longestPage && !roundcap.IsUsual(longest.Rows)
	// A shorter answer shows that the site does not cut them all to one length.
	seemsWhole := hasShorter || isCounted || isWholeList
	return !seemsWhole && !c.stated
}

// meets reports whether a capped answer and one in the opposite order overlap, so that together they
// have the whole list. The second then ends with the last records of the first, backwards.
func meets(first *ledger.Observation, inside []*ledger.Observation) bool {
	const minOverlap = 2 // one record in common may be chance
	return slices.ContainsFunc(inside, func(second *ledger.Observation) bool {
		if second == first || len(second.Records) == 0 || !second.Region.Equals(first.Region) {
			return false
		}
		at := slices.Index(first.Records, second.Records[len(second.Records)-1])
		overlap := len(first.Records) - at
		if at < 0 || overlap < minOverlap || overlap > len(second.Records) {
			return false
		}
		end := slices.Clone(second.Records[len(second.Records)-overlap:])
		slices.Reverse(end)
		return slices.Equal(first.Records[at:], end)
	})
}

// silence judges a page that listed no records and did not say why. It may mean "no match" in words
// that we do not know, or "you have used up today's searches".
func (c *answerChecker) silence(here Objection) standing {
	o := here.Answer
	if !c.ledger.WorkedAfter(o) {
		return objecting(here.because(NotUnderstood))
	}
	switch look := c.lookOfNoMatch(); {
	case look == nil:
		return objecting(here.assuming(SilenceIsEmpty, 0))
	case look.Silent && look.Look == o.Look:
		return standing{}
	}
	return objecting(here.because(NotUnderstood))
}

// lookOfNoMatch is an answer that is known to mean "no match", or nil: one that said so, or that was
// given for a word that no record has.
func (c *answerChecker) lookOfNoMatch() *ledger.Observation {
	if !c.soughtNoMatch {
		c.soughtNoMatch = true
		for _, o := range c.ledger.Observations() {
			isEmpty := o.End == ledger.LastPage && o.Rows == 0
			showsLook := o.Silent && AsksNonsense(o.Region)
			isFirstToSaySo := !o.Silent && c.noMatch == nil
			if isEmpty && (showsLook || isFirstToSaySo) {
				c.noMatch = o
			}
		}
	}
	return c.noMatch
}

// AsksNonsense reports whether a region is known to have no record.
func AsksNonsense(r space.Region) bool {
	return slices.ContainsFunc(r.Bounds(), func(b space.Bound) bool {
		words, ok := b.(space.Words)
		return ok && words.Text == space.Nonsense
	})
}
