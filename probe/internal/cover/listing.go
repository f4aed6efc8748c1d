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
// answer. Otherwise they go on until they have brought back as many of its records as the checker asks for.

const (
	cheapCheck   = 30 // requests, within which all of an answer is checked
	checkRows    = 30 // that a narrower answer should have
	maxCheckRows = 150
)

// listingChecker is the remedy for an answer that may not be all that it seems.
type listingChecker struct {
	search
	failedChecks int // the checks in a row that brought back no record; after a few, none is made any more
}

// checking is the check of one answer.
type checking struct {
	search
	task        *task
	reason      proof.Reason
	seen        ledger.Set // the records that narrower answers have brought back
	foundNew    bool       // some have brought a record that no other answer had
	sameAnswers int        // narrower queries that were answered as the whole is
	isNarrowed  bool       // some narrower query was answered otherwise, so it is only a field that the site ignores
}

// verify checks the answer that an objection is about.
func (l *listingChecker) verify(ctx context.Context, o proof.Objection) error {
	const maxFruitless = 3
	t := l.tree.taskOf(o)
	if t == nil || l.failedChecks >= maxFruitless || t.region().StandsAlone() {
		return nil
	}
	c := &checking{search: l.search, task: t, reason: o.Reason}
	if o.Reason != proof.MatchesAll && (!l.site.Ledger.MayBeCapped(o.Answer) || l.site.Ledger.Cap() == o.Answer.Rows) {
		return nil // the checks of another answer have settled it
	}
	l.failedChecks++
	err := c.run(ctx)
	if c.seen.Len() > 0 {
		l.failedChecks = 0
	}
	return err
}

func (c *checking) run(ctx context.Context) error {
	knewPrefixes := c.cutters.hasPrefixBox()
	// A letter has to be checked by words in any case, and they check its answer for a cap as well.
	if c.reason != proof.MatchesAll && c.task.region().Wording().Letter() == "" {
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
	if c.reason != proof.MatchesAll && !knewPrefixes && c.cutters.hasPrefixBox() {
		return c.goThrough(ctx)
	}
	return nil
}

// isOver reports whether the objection has gone, or the search has shown that it ignores its query.
func (c *checking) isOver() bool {
	const maxSameAnswers = 3
	isOpen := func(o proof.Objection) bool {
		return o.Node == c.task.node && (o.Reason == proof.Unchecked || o.Reason == proof.NotCapped)
	}
	if c.reason == proof.MatchesAll {
		enough := proof.RecordsToConfirmWildcard
		if c.task.region().Wording().Letter() != "" {
			enough = proof.RecordsToConfirm(c.site.Found())
		}
		return c.sameAnswers >= maxSameAnswers || c.foundNew || c.seen.Len() >= enough
	}
	return c.sameAnswers >= maxSameAnswers && !c.isNarrowed || !slices.ContainsFunc(c.tree.check(c.task), isOpen)
}

// goThrough asks for all the parts of the cheapest cut, if that is cheap.
func (c *checking) goThrough(ctx context.Context) error {
	parts := c.halves()
	for _, list := range c.site.Space.Lists {
		hasFewerParts := parts == nil || list.Len < len(parts)
		if c.cutters.ofList(list).divides(c.task.region()) && hasFewerParts && list.Len > 1 {
			parts = slices.Collect(c.options(list))
		}
	}
	if parts == nil {
		parts = c.longerPrefixes()
	}
	if len(parts)+c.task.answer.Pages > cheapCheck {
		return nil
	}
	for _, part := range parts {
		a, err := c.read(ctx, part, func(a survey.Answer) bool { return a.New > 0 || c.isSameAnswer(a) && a.Exact })
		if err != nil || a.New > 0 || a.End >= ledger.Failed {
			return err
		}
		if c.note(a); c.sameAnswers > 1 {
			c.sameAnswers = 0 // it is this list that the site ignores
			break
		}
	}
	return nil
}

// draw asks for one source's regions, while they bring back further records of the answer.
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
			isTooLong := a.Pages >= maxPages || a.Total > max(maxCheckRows, 2*c.site.PageSize())
			return a.New > 0 || isTooLong || c.isSameAnswer(a) // one new record settles the check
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
		isRefused := err == nil && a.End == ledger.Refused
		if w, ok := bound.(space.Window); ok && !w.Closed && isRefused {
			w.Closed = true
			a, err = c.site.Read(ctx, ledger.Needed, region.With(w), leave)
			c.cutters.ofRange(w.Range).paired = err == nil && a.End != ledger.Refused
		}
	}
	return a, err
}

// isSameAnswer reports whether a narrower query was answered just as the whole was.
func (c *checking) isSameAnswer(a survey.Answer) bool {
	return a.Rows > 0 && c.task.answer.Observation != nil && a.Fingerprint == c.task.answer.Fingerprint
}

// note takes in a narrower answer, and reports whether it has confirmed a further record.
func (c *checking) note(a survey.Answer) bool {
	if c.isSameAnswer(a) && !c.site.Ledger.IsWhole(a.Observation) {
		c.sameAnswers++
		return false
	}
	c.isNarrowed = true
	confirms := c.reason == proof.MatchesAll || c.site.Ledger.IsWhole(a.Observation) && proof.CanConfirm(a.Observation, c.task.answer.Observation)
	return confirms && c.seen.Add(a.Records) > 0
}

// sources yields the kinds of narrower region, the most promising first.
func (c *checking) sources(ctx context.Context) iter.Seq[iter.Seq[space.Region]] {
	return func(yield func(iter.Seq[space.Region]) bool) {
		for _, source := range narrowings(c.search, c.task, c.reason != proof.MatchesAll) {
			if !yield(source) {
				return
			}
		}
		for _, box := range c.site.Space.Boxes {
			x := c.cutters.ofBox(box)
			if box.ForCodes || c.task.region().Sets(&box.Field) {
				continue
			}
			if x.test(ctx, c.task) != nil || !x.works {
				continue // an error has ended the session, so the next request returns it again
			}
			if !yield(x.likelyPrefixes(c.task)) {
				return
			}
		}
	}
}

func (c *checking) options(list *space.List) iter.Seq[space.Region] {
	return c.cutters.ofList(list).fromTheEnd(c.task.region(), nil)
}

// longerPrefixes cuts the answer's region by one more letter, or returns nil if no box is known to take that.
func (c *checking) longerPrefixes() (parts []space.Region) {
	for _, box := range c.site.Space.Boxes {
		x, region := c.cutters.ofBox(box), c.task.region()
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
	region := c.task.region()
	for _, dimension := range c.site.Space.Ranges {
		r := c.cutters.ofRange(dimension)
		if !r.canPlaceWindows(region) {
			continue
		}
		outer := r.Within(region)
		middle := outer.From + (outer.To-outer.From)/2
		if positions := slices.Sorted(slices.Values(r.Positions(c.task.answer.Sample))); len(positions) > 0 {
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
