package cover

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/guess"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// opening finds out how a search can be asked for everything. One query that matches all reads each
// record once, which nothing can beat, so the candidates for that come first. Failing those, it looks
// for the fewest dimensions that have to be stated before the site answers.
type opening struct {
	search
	divider *divider
	known   Known

	wordings []space.Query     // the queries that may match everything: the empty one, "*", and the like
	untried  guess.Choice[int] // the indexes of the wordings that are yet to be tried
	// dateErrors are the refusals of dates that were asked with no word. They say nothing of wildcards.
	dateErrors int
	// What has worked, and so serves for the search's other variants too.
	wording space.Query // the query that lists everything
	way     []cutter    // the dimensions that every query has to state
	chosen  space.Query // the lists of which every query chooses all options

	hasSoughtWay bool
}

// restart forgets the trials so far. The lists of which all options are chosen stay so, since the space has them.
func (o *opening) restart() {
	*o = opening{search: o.search, divider: o.divider, known: o.known, chosen: o.chosen}
}

// open works on the root of the first variant.
func (o *opening) open(ctx context.Context, root *task) error {
	s := o.site.Space
	for _, r := range s.Ranges {
		if r.Required {
			if err := o.cutters.ofRange(r).settleLayout(ctx, root); err != nil {
				return err
			}
		}
	}
	if o.way = o.statedWay(); o.tree.Stated {
		o.site.Tactic = "the recipe"
		return o.closeRoot(ctx, root)
	}
	o.chooseAllAsKnown()
	if box := s.Box(o.known.Prefixes); box != nil {
		x := o.cutters.ofBox(box)
		x.least = o.known.Letters
		if went, err := o.goBy(ctx, root, x); went || err != nil {
			return err
		}
	}
	if len(o.known.MatchAll) > 0 {
		o.wordings = append(o.wordings, o.known.MatchAll)
	}
	if s.Main == nil || !s.Main.Required || strings.ContainsAny(s.Main.Preset, space.Wildcards) {
		o.wordings = append(o.wordings, nil)
	}
	o.wordings = append(o.wordings, s.StandIns...)
	for i := range o.wordings {
		o.untried.Add(i)
	}
	return o.tryWordings(ctx, root)
}

// statedWay is the dimensions that a recipe cuts by. Those that can be cut further come last.
func (o *opening) statedWay() (way []cutter) {
	for _, r := range o.site.Space.Ranges {
		if r.Span > 0 {
			way = append(way, o.cutters.ofRange(r))
		}
	}
	for _, box := range o.site.Space.Boxes {
		if box.Stated > 0 {
			way = append(way, o.cutters.ofBox(box))
		}
	}
	return way
}

// closeRoot works on the root of a variant as was done for the first.
func (o *opening) closeRoot(ctx context.Context, root *task) error {
	if !root.region().StandsAlone() {
		root.node.Region, root.first = root.region().Reworded(o.wording), o.way
	}
	return o.divider.close(ctx, root)
}

// tryWordings goes on with the queries that may match everything, and then with the other ways in.
func (o *opening) tryWordings(ctx context.Context, root *task) error {
	for tried := 0; ; tried++ {
		i, ok := o.untried.Current()
		// A recipe that names fields to cut by, and no query for everything, has most likely found none.
		namesOnlyCuts := len(o.known.Split) > 0 && len(o.known.MatchAll) == 0
		hasKnownWay := namesOnlyCuts && tried == 1 && !o.hasSoughtWay
		if !ok || o.refusesWildcards() || hasKnownWay {
			o.hasSoughtWay = true
			return o.findWay(ctx, root)
		}
		o.untried.Refute() // it gets one chance
		if err := o.tryOrdinaryWordIfDue(ctx, tried); err != nil {
			return err
		}
		lists, err := o.tryWording(ctx, root, o.wordings[i])
		if err != nil {
			return err
		}
		if lists {
			o.wording = o.wordings[i]
			if err := o.closeRoot(ctx, root); err != nil {
				return err
			}
			if err := o.chooseAllIfWider(ctx, root); err != nil {
				return err
			}
			return o.seekShortRecords(ctx, root)
		}
		if len(o.wordings[i]) == 0 {
			before := o.site.Status().Errors
			if went, err := o.goByInsistedDates(ctx, root); went || err != nil {
				return err
			}
			o.dateErrors += o.site.Status().Errors - before
		}
	}
}

// refusesWildcards reports whether the site has refused so much that ordinary queries should go first.
func (o *opening) refusesWildcards() bool {
	const maxRefused = 3
	status := o.site.Status()
	return o.site.Space.Main != nil && !status.Answered && status.Errors-o.dateErrors >= maxRefused
}

// tryOrdinaryWordIfDue asks a lone box for an ordinary word before the less likely wildcards, so that a search
// that works is soon known for one.
func (o *opening) tryOrdinaryWordIfDue(ctx context.Context, tried int) error {
	const likelyWordings = 2
	if s := o.site.Space; tried != likelyWordings || len(s.Lists)+len(s.Ranges) > 0 {
		return nil
	}
	return o.words.Glance(ctx)
}

// tryWording reports whether a query seems to list everything.
func (o *opening) tryWording(ctx context.Context, root *task, wording space.Query) (lists bool, err error) {
	if o.site.RepeatsOtherForms() {
		return false, errRepeats
	}
	o.site.Tactic = "match everything"
	isLiteral := func(a survey.Answer) bool {
		return o.site.Space.Main != nil && wording.Letter() == "" && quotes(a.Sample, wording[o.site.Space.Main.Name])
	}
	trial := &task{node: root.node}
	a, err := o.site.Read(ctx, ledger.Trial, root.region().Plain().Reworded(wording), func(a survey.Answer) bool {
		if isLiteral(a) {
			return true
		}
		return sizeUp(o.site, a) || o.cutters.willCut(trial, a)
	})
	if err != nil {
		return false, err
	}
	if isLiteral(a) {
		if strings.ContainsAny(wording[o.site.Space.Main.Name][0], space.Wildcards) {
			o.offerLetter(a.Sample)
		}
		return false, nil
	}
	if a.End == ledger.Forbidden && len(o.untried.Candidates()) > 0 {
		return false, nil // a site may keep crawlers from its whole list, and not from a search that matches all of it
	}
	// An answer of one page with nothing new is what the site shows for whatever it does not understand.
	// One that came from the ledger cannot have anything new, so that is not held against it.
	isLong := a.Pages > 1 || o.site.Ledger.IsFull(a.Observation)
	bringsMore := a.New > 0 || isLong || a.Requests == 0
	return a.HasMatches() && bringsMore, nil
}

// quotes reports whether there are several records, and nearly all have the first word or sign that was typed.
// The site has then searched for it, and not taken it for an operator.
func quotes(records []space.Record, typed []string) bool {
	const several = 5 // fewer may have a sign such as "*" by chance
	if len(records) < several || len(typed) == 0 || typed[0] == "" {
		return false
	}
	first, _, _ := strings.Cut(strings.ToLower(typed[0]), " ")
	lacking := 0
	for _, r := range records {
		if !strings.Contains(strings.ToLower(r.Title+" "+r.Text), first) {
			lacking++
		}
	}
	return lacking*several <= len(records) // an excerpt may leave out the place that matched
}

// goByInsistedDates cuts by a range of dates that the page requires or has preset.
func (o *opening) goByInsistedDates(ctx context.Context, root *task) (went bool, err error) {
	for _, r := range o.site.Space.Ranges {
		if r.HasDates() && (r.Required || r.Narrowed) {
			return o.goBy(ctx, root, o.cutters.ofRange(r))
		}
	}
	return false, nil
}

// findWay looks for dimensions to cut by, where no query lists everything. If there are none, the root
// stays open, and is left to words.
func (o *opening) findWay(ctx context.Context, root *task) error {
	ways, err := o.ways(ctx)
	if err != nil {
		return err
	}
	o.wording, root.node.Region = nil, root.region().Plain()
	for _, way := range ways {
		if went, err := o.goBy(ctx, root, way...); went || err != nil {
			return err
		}
	}
	return nil
}

// ways lists the sets of dimensions that may make the site answer, the cheapest first.
func (o *opening) ways(ctx context.Context) (ways [][]cutter, err error) {
	const maxRanges, maxBoxes = 2, 4
	s := o.site.Space
	if s.Main == nil || !s.Main.Required {
		for _, r := range s.Ranges[:min(len(s.Ranges), maxRanges)] {
			ways = append(ways, []cutter{wholeRange{o.cutters.ofRange(r)}})
		}
		ways = append(ways, o.setsOfLists()...)
		for _, r := range s.Ranges[:min(len(s.Ranges), maxRanges)] {
			ways = append(ways, []cutter{o.cutters.ofRange(r)})
		}
	}
	// The caller's own values are what they asked for, so those go before any prefix.
	hasOwnValues, err := sample.HasOwnValues(ctx, o.site)
	for _, box := range s.Boxes[:min(len(s.Boxes), maxBoxes)] {
		isAskable := s.Main == nil || !s.Main.Required || box == s.Main
		if x := o.cutters.ofBox(box); isAskable && !hasOwnValues && x.isLikely() {
			ways = append(ways, []cutter{x})
		}
	}
	return ways, err
}

// setsOfLists are single lists, then pairs, then threes. Beside a box for keywords it is more likely a
// word that the site wants, so only a few single ones are tried.
func (o *opening) setsOfLists() (sets [][]cutter) {
	const maxSets, maxBesideBox, maxSize = 10, 3, 3
	lists := slices.SortedStableFunc(slices.Values(o.site.Space.Lists), func(a, b *space.List) int { return a.Len - b.Len })
	var singles []cutter
	for _, list := range lists {
		singles = append(singles, o.cutters.ofList(list))
		sets = append(sets, singles[len(singles)-1:len(singles):len(singles)])
	}
	if o.site.Space.Main != nil {
		return sets[:min(len(sets), maxBesideBox)]
	}
	for i := 0; i < len(sets) && len(sets) < maxSets && len(sets[i]) < maxSize; i++ {
		last := slices.Index(singles, sets[i][len(sets[i])-1])
		for _, further := range singles[last+1:] {
			sets = append(sets, append(slices.Clone(sets[i]), further))
		}
	}
	return sets[:min(len(sets), maxSets)]
}

// goBy cuts a root by some dimensions without asking for it, and reports whether the site answered that way.
func (o *opening) goBy(ctx context.Context, root *task, way ...cutter) (went bool, err error) {
	if works, err := o.answersBy(ctx, root, way); !works || err != nil {
		return false, err
	}
	if a, ok := o.site.Known(root.region()); ok {
		root.answer = a
	}
	root.first = way
	if went, err = o.divider.cutFirst(ctx, root); went {
		o.way = way
	}
	root.first = nil
	return went, err
}

// answersBy reports whether a few settings of some lists bring matches. Other dimensions test themselves as they cut.
func (o *opening) answersBy(ctx context.Context, root *task, way []cutter) (bool, error) {
	const maxRefused = 2
	samples, refused := 4, 0
	if o.site.Space.Main != nil {
		samples = 2
	}
	o.site.Tactic = "the fewest choices"
	for i := 0; i < samples && refused < maxRefused; i++ {
		region := root.region()
		for _, by := range way {
			options, isList := by.(*listCutter)
			if !isList {
				return true, nil
			}
			// It begins at the far end, where a list has its rarer options, which are the least likely to be too many.
			region = region.With(space.Choice{List: options.list, Index: options.list.Len - 1 - i*options.list.Len/samples})
		}
		part := &task{node: root.node, avoid: way}
		a, err := o.site.Read(ctx, ledger.Trial, region, func(a survey.Answer) bool { return o.cutters.willCut(part, a) })
		if err != nil || a.HasMatches() {
			return err == nil, err
		}
		if a.End >= ledger.Failed {
			refused++
		}
	}
	return false, nil
}

// walkedBox is the box by whose prefixes the search was gone through, if it was.
func (o *opening) walkedBox() (*prefixCutter, bool) {
	if len(o.way) == 0 {
		return nil, false
	}
	x, ok := o.way[0].(*prefixCutter)
	return x, ok
}
