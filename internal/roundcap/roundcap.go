// Package roundcap tells whether the length of an answer is one that a person would choose as a cap.
//
// A site may show only the first 100 or 500 matches of a query, and not say so. A round length is no evidence
// of such a cap, since a register may have just 100 records, and a cap may be 99. It only says that the answer
// deserves a second look. There are three tests, because a second look costs something different in each place,
// and the more it costs, the fewer lengths are suspected:
//
//	                    suspects               and a wrong suspicion costs
//	IsUsual             twelve lengths         the word "proven", for good
//	MayHideGrowth       multiples of 25        reading a part of the search again
//	MayEndLookup        multiples of 10 or 25  a few narrower queries
package roundcap

import "slices"

var usualCaps = []int{50, 100, 200, 250, 300, 400, 500, 1000, 2000, 2500, 5000, 10_000}

// IsUsual reports whether a length is so often a cap that it cannot be believed without a check. The checker
// of completeness asks this of a search that no query can narrow, where no check can be made.
func IsUsual(length int) bool { return slices.Contains(usualCaps, length) }

// MayHideGrowth reports whether an answer that an incremental run compares may have stopped at a cap. New
// records would then leave its length as it is.
func MayHideGrowth(length int) bool { return length > 0 && length%25 == 0 }

// MayEndLookup reports whether the answer to a look-up may have been cut off. Look-ups have short answers,
// and no other queries to compare them with, so small caps such as 10 or 20 are suspected too.
//
// isCounted says that the site states just this length as its exact total. A total may itself stop at the
// cap, but only at a large one.
func MayEndLookup(length int, isCounted bool) bool {
	if isCounted {
		return length >= 100 && length%50 == 0
	}
	return length >= 10 && (length%10 == 0 || length%25 == 0)
}
