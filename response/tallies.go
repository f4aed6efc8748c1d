package response

import (
	"slices"
	"strings"
	"unicode"
)

// Some searches end their list by telling where the matches were: "7 hits in titles", "12 hits in texts".
// A record may be counted in several of these tallies, so neither one of them nor their sum is the total, and
// "0 hits in titles" does not mean that nothing matches.

// withoutTallies takes such lines out of the notices of a page with so much text, unless they all say zero.
func withoutTallies(notices []notice, textLength int) []notice {
	for i := range notices {
		end := i + 1
		for end < len(notices) && areTallies(notices[end-1], notices[end]) {
			end++
		}
		countsSome := slices.ContainsFunc(notices[i:end], func(n notice) bool { return n.count.Total > 0 })
		// Counts in the first half of a page are those of the lists that follow them.
		endsContent := 2*notices[end-1].end > textLength
		if end-i > 1 && countsSome && endsContent {
			return slices.Delete(notices, i, end)
		}
	}
	return notices
}

// areTallies reports whether two lines are neighbouring counts that open with the same word, and go on differently.
func areTallies(first, second notice) bool {
	if first.count.Weight == 0 || second.count.Weight == 0 {
		return false
	}
	if first.node.Parent != second.node.Parent || second.end-first.end > len(second.text)+adjacentLines {
		return false
	}
	ours, theirs := wordsAfterNumber(first.text), wordsAfterNumber(second.text)
	return min(len(ours), len(theirs)) > 1 && ours[0] == theirs[0] && !slices.Equal(ours, theirs)
}

// adjacentLines is the most white space between two lines that have nothing else between them.
const adjacentLines = 4

// wordsAfterNumber returns nil for a line that does not begin with a number.
func wordsAfterNumber(line string) []string {
	rest := strings.TrimLeftFunc(line, unicode.IsDigit)
	if rest == line {
		return nil
	}
	return strings.Fields(rest)
}
