package cover

import (
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// The longest answer may have been cut by a cap that the site does not mention, and a wildcard may not
// match everything. Narrower queries show which: if one brings a record that the answer lacks, it was
// not whole. A cap may hide a single record, so where it costs little, they go through all of the
// answer. Otherwise they go on until the checker has its witnesses.

const (
	cheapCheck   = 30 // requests, within which all of an answer is checked
	checkRows    = 30 // that a narrower answer should have
	maxCheckRows = 150
)

// checking is the work of bearing one answer out.
type checking struct {
	*worklist
	t        *task
	reason   proof.Reason
	seen     ledger.Set // the records that narrower answers have brought back
	foundNew bool       // some have brought a record that no other answer had
	twins    int        // narrower queries that were answered as the whole is
	heeds    bool       // some narrower query was answered otherwise, so it is only a field that the site ignores
}

func (w *worklist) bearOut(ctx context.Context, o proof.Objection) error {
	const maxInVain = 3
	t := w.taskOf(o)
	if t == nil || w.failedChecks >= maxInVain || t.region().StandsAlone() {
		return nil
	}
	c := &checking{worklist: w, t: t, reason: o.Reason}
	if o.Reason != proof.MatchesAll && (!w.site.Ledger.MayBeCapped(o.Answer) || w.site.Ledger.Cap() == o.Answer.Rows) {
		return nil // the checks of another answer have settled it
	}
	w.failedChecks++
	err := c.run(ctx)
	if c.seen.Len() > 0 {
		w.failedChecks = 0
	}
	return err
}

func (c *checking) run(ctx context.Context) error {
	knewPrefixes := c.hasPrefixBox()
	// A letter has to be checked by words in any case, and they bear its answer out as well.
	if c.reason != proof.MatchesAll && c.t.region().Wording().Letter() == "" {
		if err := c.goThrough(ctx); err != nil {
			return err
		}
	}
	for source := range c.sources(ctx) {
		if err := c.draw(ctx, source); err != nil || c.isOver() {
			return err
		}
	}
	// The checks may have shown that a box takes prefixes, and those lead to letters that the answer lacks.
	if c.reason != proof.MatchesAll && !knewPrefixes && c.hasPrefixBox() {
		return c.goThrough(ctx)
	}
	return nil
}

// isOver reports whether the objection has gone, or the search has shown that it ignores its query.
func (c *checking) isOver() bool {
	const maxTwins = 3
	isOpen := func(o proof.Objection) bool {
		return o.Node == c.t.node && (o.Reason == proof.Unchecked || o.Reason == proof.NotCapped)
	}
	if c.reason == proof.MatchesAll {
		enough := proof.StandInWitnesses
		if c.t.region().Wording().Letter() != "" {
			enough = proof.Witnesses(c.site.Found())
		}
		return c.twins >= maxTwins || c.foundNew || c.seen.Len() >= enough
	}
	return c.twins >= maxTwins && !c.heeds || !slices.ContainsFunc(c.check(c.t), isOpen)
}

// goThrough asks for all the parts of the cheapest cut, if that is cheap.
func (c *checking) goThrough(ctx context.Context) error {
	parts := c.halves()
	for _, list := range c.site.Space.Lists {
		if c.listCutter(list).divides(c.t.region()) && (parts == nil || list.Len < len(parts)) && list.Len > 1 {
			parts = slices.Collect(c.options(list))
		}
	}
	if parts == nil {
		parts = c.longerPrefixes()
	}
	if len(parts)+c.t.answer.Pages > cheapCheck {
		return nil
	}
	for _, part := range parts {
		a, err := c.read(ctx, part, func(a survey.Answer) bool { return a.New > 0 || c.isTwin(a) && a.Exact })
		if err != nil || a.New > 0 || a.End >= ledger.Failed {
			return err
		}
		if c.note(a); c.twins > 1 {
			c.twins = 0 // it is this list that the site ignores
			break
		}
	}
	return nil
}

// draw asks for one source's regions, while they bring witnesses.
func (c *checking) draw(ctx context.Context, source iter.Seq[space.Region]) error {
	const patience = 4
	maxPages := max(2, maxCheckRows/c.site.PageSize()/2)
	useless := 0
	for region := range source {
		if c.isOver() || useless == patience {
			return nil
		}
		c.site.Tactic = "check the listing"
		a, err := c.read(ctx, region, func(a survey.Answer) bool {
			return a.New > 0 || a.Pages >= maxPages || a.Total > max(maxCheckRows, 2*c.site.PageSize()) || c.isTwin(a)
		})
		if err != nil {
			return err
		}
		c.foundNew = c.foundNew || a.New > 0
		if useless++; c.note(a) {
			useless = 0
		}
	}
	return nil
}

// read asks for a narrower region. If the site refuses a window with an open end, it asks again with both.
func (c *checking) read(ctx context.Context, region space.Region, leave survey.Leave) (survey.Answer, error) {
	a, err := c.site.Read(ctx, ledger.Needed, region, leave)
	for _, bound := range region.Bounds() {
		if w, ok := bound.(space.Window); ok && !w.Closed && err == nil && a.End == ledger.Refused {
			w.Closed = true
			a, err = c.site.Read(ctx, ledger.Needed, region.With(w), leave)
			c.rangeCutter(w.Range).paired = err == nil && a.End != ledger.Refused
		}
	}
	return a, err
}

func (c *checking) isTwin(a survey.Answer) bool {
	return a.Rows > 0 && c.t.answer.Observation != nil && a.Fingerprint == c.t.answer.Fingerprint
}

// note takes in a narrower answer, and reports whether it has brought a further witness.
func (c *checking) note(a survey.Answer) bool {
	if c.isTwin(a) && !c.site.Ledger.IsWhole(a.Observation) {
		c.twins++
		return false
	}
	c.heeds = true
	isWitness := c.reason == proof.MatchesAll || c.site.Ledger.IsWhole(a.Observation) && proof.IsWitness(a.Observation, c.t.answer.Observation)
	return isWitness && c.seen.Add(a.Records) > 0
}

// sources yields the kinds of narrower region, the most promising first.
func (c *checking) sources(ctx context.Context) iter.Seq[iter.Seq[space.Region]] {
	return func(yield func(iter.Seq[space.Region]) bool) {
		for _, source := range c.narrowings(c.t, c.reason != proof.MatchesAll) {
			if !yield(source) {
				return
			}
		}
		for _, box := range c.site.Space.Boxes {
			x := c.prefixCutter(box)
			if box.ForCodes || c.t.region().Sets(&box.Field) || x.test(ctx, c.t) != nil || !x.works {
				continue // an error has ended the session, so the next request returns it again
			}
			if !yield(x.likelyPrefixes(c.t)) {
				return
			}
		}
	}
}

// narrowings are the kinds of region inside a task's that should each have a page or two of records.
// Words go without the task's wildcard, so that they check it too.
func (c *Cover) narrowings(t *task, withFields bool) (sources []iter.Seq[space.Region]) {
	const maxLists = 3
	region, size := t.region(), c.site.Found()
	if t.answer.Observation != nil && t.answer.Rows > 0 && t.parent != nil {
		size = t.answer.Rows
	}
	share := min(1.0/3, float64(max(checkRows, min(c.site.PageSize()*3/4, maxCheckRows/2)))/float64(max(size, 1)))
	for _, words := range c.words.Narrowing(share) {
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
	for _, r := range c.site.Space.Ranges {
		if x := c.rangeCutter(r); x.canPlaceWindows(region) {
			sources = append(sources, x.narrowWindows(region, t.answer.Sample, share))
		}
	}
	// The lists with the most options have the smallest parts.
	lists := slices.SortedStableFunc(slices.Values(c.site.Space.Lists), func(a, b *space.List) int { return b.Len - a.Len })
	lists = slices.DeleteFunc(lists, func(list *space.List) bool { return !c.listCutter(list).divides(region) })
	for _, list := range lists[:min(len(lists), maxLists)] {
		sources = append(sources, c.listCutter(list).fromTheEnd(region, t.answer.Sample))
	}
	return sources
}

func (c *checking) options(list *space.List) iter.Seq[space.Region] {
	return c.listCutter(list).fromTheEnd(c.t.region(), nil)
}

// longerPrefixes cuts the answer's region by one more letter, or returns nil if no box is known to take that.
func (c *checking) longerPrefixes() (parts []space.Region) {
	for _, box := range c.site.Space.Boxes {
		x, region := c.prefixCutter(box), c.t.region()
		if stem, ok := x.stemOf(region); ok && x.works && len(stem)+1 >= x.least {
			for _, letter := range space.Letters {
				parts = append(parts, region.With(x.prefix(stem+string(letter))))
			}
			break
		}
	}
	return parts
}

// halves cuts the answer's region at the middle of its records, or returns nil if no range can.
func (c *checking) halves() []space.Region {
	region := c.t.region()
	for _, dimension := range c.site.Space.Ranges {
		r := c.rangeCutter(dimension)
		if !r.canPlaceWindows(region) {
			continue
		}
		outer := r.Within(region)
		middle := outer.From + (outer.To-outer.From)/2
		if positions := slices.Sorted(slices.Values(r.Positions(c.t.answer.Sample))); len(positions) > 0 {
			middle = floorDiv(positions[len(positions)/2], r.Step) * r.Step
		} else if region.Bound(r.Name) == nil {
			continue
		}
		if outer.From < middle && middle < outer.To {
			return []space.Region{region.With(r.window(region, outer.From, middle)), region.With(r.window(region, middle, outer.To))}
		}
	}
	return nil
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
