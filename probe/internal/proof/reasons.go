package proof

import (
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Every objection has a reason, and the reason decides the best that can still be said of the search. A loss makes
// it incomplete, a doubt makes it unknown, and an assumption makes it estimated.

// Objection is one thing that keeps a search from being proven.
type Objection struct {
	Reason Reason
	Region space.Region
	Node   *Node               // the region's node; nil if the tree has none
	Answer *ledger.Observation // the region's answer; nil if it was not asked
	Found  int                 // the records that are known to lie in it

	Field   *space.Field // the field that the objection is about, if any
	Variant space.Bound  // the variant that it is about, if any
	Label   string       // the field's or the variant's, or what the space says of a withheld option
	// Strays are the records of the region that are in none of its parts, and so are known to be blank in Field.
	Strays int
	// Allowance is how many records may be missing, if the objection is an assumption that fails.
	Allowance int
}

// Reason is the kind of an objection.
type Reason uint8

// The reasons that show a loss.
const (
	NotAsked      Reason = iota // the region was not asked for, or not read to its end
	Failed                      // a page of its answer failed
	Refused                     // the site did not take the query
	Forbidden                   // the crawl may not ask it
	Blocked                     // the site blocked the crawl
	Stuck                       // its next page could not be reached
	Capped                      // the site shows only some of its matches, and no cut reached the rest
	Short                       // it holds fewer records than the site states or lists
	NotUnderstood               // its page had no records, and nothing shows that it meant "no match"
	UnreadList                  // its answer has a further list
)

// The reasons that leave the number of records unknown.
const (
	Unlisted       Reason = iota + UnreadList + 1 // no query lists the root, and samples give no estimate
	Contradicted                                  // a record has turned up that its answer lacked
	Unchecked                                     // its answer is as long as any, and no narrower one confirms it
	Untried                                       // a variant was not tried
	MissingVariant                                // a variant shows records of its own, and is no root
	Endless                                       // a box narrows the search, and takes more values than were tried
	Withheld                                      // an option is never chosen
)

// The assumptions.
const (
	NoneBlank        Reason = iota + Withheld + 1 // every record has a value in Field that some part asks for
	NoneTwiceBlank                                // some records are blank in one field, but none in two
	NoneBeyond                                    // no record lies beyond the dates that were asked
	NotCapped                                     // the longest answer was not cut, though few narrower ones confirm that
	SilenceIsEmpty                                // a page that lists nothing means that nothing matches
	TotalIsGuess                                  // what an answer lacks of its total does not exist
	AddsNothing                                   // a variant that was tried only a little has no records of its own
	OthersAddNothing                              // the untried members of a long family are like those that were tried
	NotFollowed                                   // a link that cannot or may not be followed shows no further records
	MatchesAll                                    // a wildcard or an operator matches every record
	Sampled                                       // the records that no word has found are as few as recaptures suggest
)

// Allows is the best word that can be said while there is an objection for this reason.
func (r Reason) Allows() Word {
	switch {
	case r >= NoneBlank:
		return Estimated
	case r >= Unlisted:
		return Unknown
	}
	return Incomplete
}

const (
	// strayAllowance is added once for each assumption. Rare records, such as those with a mistyped
	// date, come by the handful even in a small register, so a share of its size would not do.
	strayAllowance = 10
	// rareOneIn is the share of the records that an assumption allows for where nothing measures it.
	rareOneIn = 50
)

// ruleOfThree is the most records of a kind that a collection may have, at 95%, if a sample had so many.
func ruleOfThree(collection, sampled, seen int) int {
	const smallestSample = 30 // a smaller one would allow for anything
	return collection * (seen + 3) / max(sampled, smallestSample)
}

// allowance is how many records the assumptions allow for together.
func allowance(objections []Objection) (records int) {
	type assumption struct {
		reason Reason
		field  *space.Field
	}
	made := map[assumption]bool{}
	for _, o := range objections {
		records += o.Allowance
		// The two that are measured come with a margin of their own.
		if o.Reason.Allows() == Estimated && o.Reason != Sampled && o.Reason != TotalIsGuess {
			made[assumption{o.Reason, o.Field}] = true
		}
	}
	return records + strayAllowance*len(made)
}
