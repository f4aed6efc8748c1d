package cover

import (
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// To check an answer, or to try a variant, a cover needs queries whose answers are short enough to be read
// whole. This file thinks of such queries: rare words, narrow windows, single options and prefixes.

// narrowings are the kinds of region inside a task's that should each have a page or two of records.
// Words go without the task's wildcard, so that they check it too.
func narrowings(s search, t *task, withFields bool) (sources []iter.Seq[space.Region]) {
	const maxLists = 3
	region, size := t.region(), s.site.Found()
	if t.answer.Observation != nil && t.answer.Rows > 0 && t.parent != nil {
		size = t.answer.Rows
	}
	share := min(1.0/3, float64(max(checkRows, min(s.site.PageSize()*3/4, maxCheckRows/2)))/float64(max(size, 1)))
	for _, words := range s.words.Narrowing(share) {
		sources = append(sources, func(yield func(space.Region) bool) {
			for word := range words {
				if !proof.TestsLetter(word, t.region().Wording().Letter()) {
					continue
				}
				if region.Bound(word.Name()) != nil || !yield(region.Plain().With(word)) {
					return
				}
			}
		})
	}
	if !withFields {
		region = region.Plain()
	}
	for _, r := range s.site.Space.Ranges {
		if x := s.cutters.ofRange(r); x.canPlaceWindows(region) {
			sources = append(sources, x.narrowWindows(region, t.answer.Sample, share))
		}
	}
	// The lists with the most options have the smallest parts.
	lists := slices.SortedStableFunc(slices.Values(s.site.Space.Lists), func(a, b *space.List) int { return b.Len - a.Len })
	lists = slices.DeleteFunc(lists, func(list *space.List) bool { return !s.cutters.ofList(list).divides(region) })
	for _, list := range lists[:min(len(lists), maxLists)] {
		sources = append(sources, s.cutters.ofList(list).fromTheEnd(region, t.answer.Sample))
	}
	return sources
}

// fromTheEnd yields a region with each option: first those that some records mention, and in a short
// list the last first, since a cap hides the last of a sorted answer.
func (l *listCutter) fromTheEnd(region space.Region, records []space.Record) iter.Seq[space.Region] {
	choices := l.likeliest(records)
	if l.list.Len <= maxUnordered {
		slices.Reverse(choices)
	}
	return func(yield func(space.Region) bool) {
		for i := 0; i < len(choices) && yield(region.With(choices[i])); {
			i++
		}
	}
}

// canPlaceWindows reports whether a window can be asked for without first finding out how dates are written.
func (r *rangeCutter) canPlaceWindows(region space.Region) bool {
	return r.divides(region) && (!r.HasDates() || r.Layout.Confirmed())
}

// narrowWindows yields windows that should each have a share of some records, from the two ends inwards.
func (r *rangeCutter) narrowWindows(region space.Region, records []space.Record, share float64) iter.Seq[space.Region] {
	positions := slices.Sorted(slices.Values(r.Positions(records)))
	width, outer := max(1, int(share*float64(len(positions)))), r.Within(region)
	at := func(i int) int64 { return floorDiv(positions[i], r.Step) * r.Step }
	return func(yield func(space.Region) bool) {
		from, to := outer.From, outer.To
		for low, high := width, len(positions)-1-width; low <= high+width && low < len(positions); low, high = low+width, high-width {
			if !yield(region.With(r.window(region, at(high), to))) || !yield(region.With(r.window(region, from, at(low)))) {
				return
			}
			from, to = at(low), at(high)
		}
	}
}

// likelyPrefixes yields a task's region with the beginnings that its records have, the last first.
func (x *prefixCutter) likelyPrefixes(t *task) iter.Seq[space.Region] {
	var stems []string
	for _, record := range slices.Backward(t.answer.Sample) {
		if name := []rune(x.names.of(record)); len(name) >= x.least && !slices.ContainsFunc(name[:x.least], isSpecial) {
			stems = appendNew(stems, string(name[:x.least]))
		}
	}
	return func(yield func(space.Region) bool) {
		for i := 0; i < len(stems) && yield(t.region().With(x.prefix(stems[i]))); {
			i++
		}
	}
}
