package cover

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// A box that finds a bare "*" in its records has no wildcards, and matches any part of a text. Where
// texts are long, they all have the commonest letter of their language, which then lists everything.
// That is only ever an assumption, and words without the letter put it to the test (proof/whole.go).

// offerLetter makes that letter the next wording to try, given the records that were found by a sign.
func (o *opening) offerLetter(records []space.Record) {
	letter, ok := pervadingLetter(records)
	if !ok || slices.ContainsFunc(o.wordings, func(q space.Query) bool { return q.Letter() != "" }) {
		return
	}
	o.wordings = append(o.wordings, space.One(o.site.Space.Main.Name, letter))
	o.untried.Prefer(len(o.wordings) - 1)
}

// seekShortRecords searches by words if many records of a letter's answer have only just enough of it. Others
// then lack it, and the few words of a check would miss them, since a short record has few words.
func (o *opening) seekShortRecords(ctx context.Context, root *task) error {
	const rareOneIn = 50
	letter, records := o.wording.Letter(), root.answer.Sample
	if letter == "" || len(records) == 0 {
		return nil
	}
	withCount, sum := map[int]int{}, 0
	for _, record := range records {
		n := strings.Count(strings.ToLower(record.Prose()), letter)
		withCount[n], sum = withCount[n]+1, sum+n
	}
	least := slices.Min(slices.Collect(maps.Keys(withCount))) // more than one, where every record has a label with the letter
	if isFarBelowMean := 2*least*len(records) < sum; !isFarBelowMean || withCount[least]*rareOneIn <= len(records) {
		return nil
	}
	return o.words.Search(ctx, root.region(), o.site.IsCopy)
}

// pervadingLetter returns the commonest letter of some records, if they have it so often that a record
// without it would be a rarity.
func pervadingLetter(records []space.Record) (letter string, ok bool) {
	const leastMean = 6 // times in a record; by chance, one in 400 would then lack it
	counts := map[rune]int{}
	for _, record := range records {
		for _, r := range strings.ToLower(record.Prose()) {
			if unicode.IsLetter(r) {
				counts[r]++
			}
		}
	}
	if len(counts) == 0 {
		return "", false
	}
	best := slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b rune) int { return counts[a] - counts[b] })
	return string(best), counts[best] >= leastMean*len(records)
}
