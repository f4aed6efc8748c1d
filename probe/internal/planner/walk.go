package planner

import (
	"context"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// walk moves a window along a span, from the low end to the high, and sizes it to hold a little less
// than the cap. That wastes fewer requests than halving. The size comes from two guesses: how dense
// the last window was, and where the records of an answer that was too full lay. Where a like query has
// been walked before, as last year's cars before this year's, the spread of its records is a better guide.
type walk struct {
	span    *span
	planner *planner
	parent  reading
	rest    []dimension

	from      int64
	ahead     []overfull // nested, the narrowest last
	density   float64    // matches for each step of the scale, lately; 0 before the first window
	matches   int
	places    []int64         // of the records that have been left behind
	behind    map[uint64]bool // the records of the last window
	sparse    int             // windows in a row that were nearly empty
	fruitless int             // windows in a row that were refused, or were too full and yet had nothing new
	alike     int             // narrowest windows in a row that had the same answer as the whole
}

// overfull is a stretch from the window's start on that was too full.
type overfull struct {
	to        int64
	total     int     // as stated; 0 if that tells nothing
	positions []int64 // where its sampled records lie that are still ahead, in order
	weight    float64 // a first guess at how many matches a mark stands for
	passed    int     // positions that have been left behind
	read      int     // matches that have been left behind
	entered   bool    // some window has been left behind
}

const (
	surpriseWeight       = 1.4  // a window that was meant to fit is seldom far too full
	trustedPositions     = 6    // so many positions say as much as any other guess
	fillWithTotals       = 0.88 // of the cap, that a window aims at: an overflow then costs one request
	fillBlind            = 0.72 // the same where it costs all of the window's pages
	mostBlind            = 0.85 // and the most that the last window is then trusted with
	capOverLongest       = 1.25 // a guess at a cap that shows nothing when it is passed
	wideWindow           = 20   // steps, of which one more makes little difference
	strayOneIn           = 10   // more records outside their window show that the column is the wrong one
	tieDamping           = 0.7  // bounds how much one full window shrinks the next
	maxFruitlessRun      = 12
	minSpread, maxSpread = 100, 5000 // records, of which a walk's spread is kept
)

// left guesses how many matches are still ahead in c, or is infinite if nothing tells.
func (c *overfull) left() float64 {
	switch {
	case c.total > c.read:
		return float64(c.total - c.read)
	case c.passed+len(c.positions) == 0:
		return math.Inf(1)
	}
	weight := (c.weight*trustedPositions + float64(c.read)) / float64(trustedPositions+c.passed)
	return (float64(len(c.positions)) + 0.5) * max(weight, 1)
}

// walk reads the matches of whole that lie between two places on the scale.
func (s *span) walk(ctx context.Context, p *planner, whole reading, from, to int64, rest []dimension) (division, error) {
	w := walk{span: s, planner: p, parent: whole, rest: rest, from: from}
	w.push(whole, to, s.weight)
	for len(w.ahead) > 0 && !s.inert && w.fruitless < maxFruitlessRun {
		if err := w.advance(ctx); err != nil {
			return division{}, err
		}
	}
	if len(w.places) >= minSpread && len(w.places) < maxSpread {
		s.spread = slices.Sorted(slices.Values(w.places))
	}
	s.weight = max(surpriseWeight, float64(w.matches)/float64(max(whole.records, p.cap.size, 1)))
	return division{matches: w.matches, leavesOut: len(w.ahead) > 0 || s.hasBlanks || p.hasRecordsInNoPart(whole)}, nil
}

// push notes that the stretch up to a place is too full.
func (w *walk) push(r reading, to int64, weight float64) {
	c := overfull{to: to, positions: w.span.positions(r), weight: weight}
	if w.planner.cap.overflows(r) {
		c.total = w.planner.cap.deflate(r.total)
	}
	sampled := len(c.positions)
	ordered := direction(c.positions) != 0 // then they are not a fair sample
	c.positions = slices.DeleteFunc(c.positions, func(m int64) bool { return m < w.from || m > to })
	slices.Sort(c.positions)
	if astray := sampled - len(c.positions); ordered || astray > sampled/strayOneIn {
		c.positions = nil
		w.span.inert = w.span.inert || len(w.ahead) > 0 && astray > sampled/strayOneIn && r.fingerprint == w.parent.fingerprint && r.total == w.parent.total
	}
	w.ahead = append(slices.DeleteFunc(w.ahead, func(c overfull) bool { return c.to <= to }), c)
}

// room is how many records a window should aim at, and the most that it should be expected to hold.
// An overflow costs more when no total tells of it.
func (w *walk) room() (aim, most float64) {
	l := &w.planner.cap
	size := float64(max(l.size, w.parent.records, 1))
	if l.allOrNothing {
		size = max(size, capOverLongest*float64(max(l.most, 2*minCap))) // the cap is somewhere above the longest answer
	}
	if l.totalsPassCap && !l.wrongTotals {
		return fillWithTotals * size, size
	}
	return fillBlind * size, mostBlind * size
}

// least is the width of a window that cannot be narrowed.
func (w *walk) least() int64 {
	if w.span.discrete {
		return 0
	}
	return 1
}

// end picks where the next window ends.
func (w *walk) end() int64 {
	aim, most := w.room()
	c := &w.ahead[len(w.ahead)-1]
	left := c.left()
	if c.entered && (left <= most || len(c.positions) == 0 && w.sparse >= 2) {
		return c.to
	}
	share := 0.5 // of the stretch
	if !math.IsInf(left, 1) {
		share = 1 / max(2, math.Ceil(left/aim))
		aim = left * share
	}
	width := min(float64(c.to-w.from)*share, float64(w.span.width))
	switch byDensity := aim / w.density; {
	case len(c.positions) > 0:
		n := share * float64(len(c.positions))
		width = w.reach(c.positions, n)
		if trust := n / (n + trustedPositions); c.entered && w.sparse == 0 {
			width = math.Pow(width, trust) * math.Pow(byDensity, 1-trust)
		}
	case c.entered:
		width = byDensity
	case len(w.ahead) > 1 || w.density > 0:
		width = float64(c.to-w.from) * share
		if c.to == w.span.last {
			width = min(width, max(byDensity, float64(w.from-w.span.first)))
		}
	}
	if end, ok := w.bySpread(aim); ok {
		width = end - float64(w.from)
	}
	to := w.from + int64(min(width, float64(c.to-w.from)))
	if !w.span.discrete && to-w.from > wideWindow && to%5 == 0 {
		to++ // windows share their ends, and many records share a round number
	}
	if !c.entered {
		to = min(to, c.to-max(1, (c.to-w.from)/10)) // whatever the positions say, it must narrow
	}
	return min(max(to, w.from+w.least()), c.to)
}

// bySpread is where a window should end to hold aim records, if they are spread like those of the last
// walk but for a factor. That comes from how far this walk has got, or at first from its sample's median.
func (w *walk) bySpread(aim float64) (end float64, ok bool) {
	whole, spread := &w.ahead[0], w.span.spread
	counted := whole.total > 0 && w.planner.cap.trusts(w.parent) && !w.span.hasBlanks
	onCourse := len(w.ahead) == 1 && w.sparse == 0 && len(w.parent.query[w.span.low]) == 0
	if !counted || !onCourse || len(spread) == 0 || spread[0] <= 0 {
		return 0, false
	}
	quantile := func(records float64) float64 {
		return float64(spread[min(int(records/float64(whole.total)*float64(len(spread))), len(spread)-1)])
	}
	factor := float64(w.from) / quantile(float64(whole.read))
	if !whole.entered {
		if len(whole.positions) < trustedPositions {
			return 0, false
		}
		factor = float64(whole.positions[len(whole.positions)/2]) / float64(spread[len(spread)/2])
	}
	end = factor * quantile(float64(whole.read)+aim)
	return end, end > float64(w.from)
}

// reach is the width of a window that holds n of the positions.
func (w *walk) reach(positions []int64, n float64) float64 {
	i, before := int(n), w.from
	if i > 0 {
		before = positions[i-1]
	}
	return float64(before-w.from) + (n-float64(i))*float64(positions[i]-before) + float64(w.least())
}

func (w *walk) advance(ctx context.Context) error {
	p, to := w.planner, w.end()
	narrowest := to-w.from <= w.least()
	r, err := p.read(ctx, Needed, w.span.window(w.parent.query, w.from, to), func(r reading) bool {
		return !narrowest && p.cap.overflows(r) || p.willSplit(r, w.rest)
	})
	w.discover(r, to)
	switch {
	case err != nil:
		return err
	case r.refused:
		p.mark(r, IsSettled) // the stretch is still ahead
		w.fruitless += maxFruitlessRun / 3
		w.span.paired = w.span.paired || w.from == w.span.first || to == w.span.last
		return nil
	case r.capped && !narrowest:
		p.mark(r, IsSettled) // likewise
		w.push(r, to, surpriseWeight)
		return nil
	case r.capped && !w.span.discrete && !w.span.listed:
		return w.splitTies(ctx, r, to)
	}
	if r, err = w.settle(ctx, r); err == nil {
		w.pass(r, to, to+1-w.least())
	}
	return err
}

// discover looks for the column when names have not shown it. It is the one by which all of a
// window's records lie in the window, and many of the whole's do not.
func (w *walk) discover(r reading, to int64) {
	if w.span.known || len(r.sample) < minCap {
		return
	}
	inside := func(c column, r reading) (n int) {
		for _, record := range r.sample {
			if value, ok := c.value(record); ok && w.span.place(value) >= w.from && w.span.place(value) <= to {
				n++
			}
		}
		return n
	}
	for _, c := range append([]column{w.span.column}, columnsOf(r.sample[0])...) {
		if inside(c, r) == len(r.sample) && 4*inside(c, w.parent) < 3*len(w.parent.sample) {
			w.span.column, w.span.known = c, true
			return
		}
	}
}

// settle completes a window that will not be narrowed.
func (w *walk) settle(ctx context.Context, r reading) (reading, error) {
	w.alike++
	if !r.capped || r.fingerprint != w.parent.fingerprint {
		w.alike = 0
	}
	w.span.inert = w.alike >= 2
	if w.span.inert {
		w.planner.mark(r, IsSettled)
		return r, nil
	}
	return w.planner.readRest(ctx, r, w.rest)
}

// splitTies reads a narrowest window that is too full: its records have fractions, or else many of them
// have the value at one of its ends.
func (w *walk) splitTies(ctx context.Context, full reading, to int64) error {
	p := w.planner
	found := p.session.Found()
	if fine, ok := w.span.finer(full); ok {
		t, err := fine.walk(ctx, p, full, w.from*hundredths, to*hundredths, w.rest)
		if err != nil || t.matches > 0 {
			if p.addsUp(full, t) {
				p.mark(full, IsSettled)
			}
			full.gain, full.total = full.gain+p.session.Found()-found, t.matches
			w.pass(full, to, to)
			return err
		}
	}
	var ends division
	for _, at := range []int64{w.from, to} {
		r, err := p.read(ctx, Needed, w.span.closed(w.parent.query, at, at), func(r reading) bool { return p.willSplit(r, w.rest) })
		if err == nil {
			r, err = w.settle(ctx, r)
		}
		if err != nil {
			return err
		}
		ends.matches += r.matches()
	}
	var err error
	next := to
	ends.leavesOut = p.hasRecordsInNoPart(full)
	if p.addsUp(full, ends) {
		p.mark(full, IsSettled)
		full.total, next = ends.matches, min(to+1, w.span.last)
		full.gain += p.session.Found() - found
	} else {
		full, err = p.readRest(ctx, full, w.rest)
	}
	w.pass(full, to, next)
	return err
}

// finer returns the span in hundredths, if some of a reading's values lie between its steps.
func (s *span) finer(r reading) (*span, bool) {
	for _, record := range r.sample {
		if value, ok := s.column.value(record); ok && s.divisible && value != math.Floor(value) {
			fine := *s
			fine.scale = s.inHundredths()
			return &fine, true
		}
	}
	return nil, false
}

// overlap counts the records that a window shares with the last, at the end that they have in common.
func (w *walk) overlap(r reading) (n int) {
	keys := make(map[uint64]bool, len(r.sample))
	for _, record := range r.sample {
		key := query.RecordKey(record)
		keys[key] = true
		if w.behind[key] {
			n++
		}
	}
	w.behind = keys
	return n
}

// pass moves on from a window that has been read.
func (w *walk) pass(r reading, to, next int64) {
	aim, _ := w.room()
	n := w.planner.cap.matches(r)
	if w.matches == 0 && n > 0 {
		w.span.width = max(1, to-w.span.first) // a better guess for the next walk
	}
	w.matches += n - w.overlap(r)
	if len(w.places) < maxSpread {
		w.places = append(w.places, w.span.positions(r)...)
	}
	if r.gain > 0 {
		w.fruitless = 0
	} else if r.capped {
		w.fruitless++
	}
	w.sparse++
	if float64(n) > aim/4 {
		w.sparse = 0
	}
	// A window grows at most threefold, and one that is full of ties says little of the next.
	w.density = min(max(float64(n), aim/3), aim/tieDamping) / float64(to-w.from+1-w.least())
	w.from = next
	for i := range w.ahead {
		c := &w.ahead[i]
		behind, _ := slices.BinarySearch(c.positions, to+1)
		c.positions, c.passed, c.read, c.entered = c.positions[behind:], c.passed+behind, c.read+n, true
	}
	w.ahead = slices.DeleteFunc(w.ahead, func(c overfull) bool { return c.to <= to || c.to < next })
	// The end of a stretch is no place to stop at, so a remnant goes into the next window.
	for top := len(w.ahead) - 1; top > 0; top-- {
		if left := w.ahead[top].left(); left > aim/2 && !math.IsInf(left, 1) {
			break
		}
		w.ahead = w.ahead[:top]
	}
}
