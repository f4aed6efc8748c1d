package probe

import (
	"context"
	"math"
	"slices"
)

// walk moves a window along a span, from the low end to the high, and sizes it to hold a little less
// than the cap. That wastes fewer requests than halving. The size comes from two guesses: how dense
// the last window was, and where the records of an answer that was too full lay.
type walk struct {
	*span
	planner *planner
	parent  reading
	rest    []dimension

	from    int64
	ahead   []crowd // nested, the narrowest last
	density float64 // matches for each step of the scale, lately; 0 before the first window
	matches int
	behind  map[uint64]bool // the records of the last window
	sparse  int             // windows in a row that were nearly empty
	barren  int             // windows in a row that were refused, or were too full and yet had nothing new
	alike   int             // narrowest windows in a row that had the same answer as the whole
}

// crowd is a stretch from the window's start on that was too full.
type crowd struct {
	to      int64
	total   int     // as stated; 0 if that tells nothing
	marks   []int64 // where its sampled records lie that are still ahead, in order
	weight  float64 // a first guess at how many matches a mark stands for
	passed  int     // marks that have been left behind
	read    int     // matches that have been left behind
	entered bool    // some window has been left behind
}

const (
	surpriseWeight = 1.4 // a window that was meant to fit is seldom far too full
	trustedMarks   = 6   // so many marks say as much as any other guess
	maxBarrenRun   = 12
)

// left guesses how many matches are still ahead in c, or is infinite if nothing tells.
func (c *crowd) left() float64 {
	switch {
	case c.total > c.read:
		return float64(c.total - c.read)
	case c.passed+len(c.marks) == 0:
		return math.Inf(1)
	}
	weight := (c.weight*trustedMarks + float64(c.read)) / float64(trustedMarks+c.passed)
	return (float64(len(c.marks)) + 0.5) * max(weight, 1)
}

// walk reads the matches of whole that lie between two places on the scale.
func (s *span) walk(ctx context.Context, p *planner, whole reading, from, to int64, rest []dimension) (division, error) {
	w := walk{span: s, planner: p, parent: whole, rest: rest, from: from}
	w.push(whole, to, s.weight)
	for len(w.ahead) > 0 && !s.idle && w.barren < maxBarrenRun {
		if err := w.advance(ctx); err != nil {
			return division{}, err
		}
	}
	s.weight = max(surpriseWeight, float64(w.matches)/float64(max(whole.records, p.limit.size, 1)))
	return division{matches: w.matches, leaky: len(w.ahead) > 0 || s.gaps || p.orphans(whole)}, nil
}

// push notes that the stretch up to a place is too full.
func (w *walk) push(r reading, to int64, weight float64) {
	c := crowd{to: to, marks: w.marks(r), weight: weight}
	if w.planner.limit.overflows(r) {
		c.total = w.planner.limit.deflate(r.total)
	}
	sampled := len(c.marks)
	ordered := direction(c.marks) != 0 // then they are not a fair sample
	c.marks = slices.DeleteFunc(c.marks, func(m int64) bool { return m < w.from || m > to })
	slices.Sort(c.marks)
	if astray := sampled - len(c.marks); ordered || astray > sampled/10 {
		c.marks = nil
		w.idle = w.idle || len(w.ahead) > 0 && astray > sampled/10 && r.print == w.parent.print && r.total == w.parent.total
	}
	w.ahead = append(slices.DeleteFunc(w.ahead, func(c crowd) bool { return c.to <= to }), c)
}

// room is how many records a window should aim at, and the most that it should be expected to hold.
// An overflow costs more when no total tells of it.
func (w *walk) room() (aim, most float64) {
	l := &w.planner.limit
	size := float64(max(l.size, w.parent.records, 1))
	if l.withholds {
		size = max(size, 1.25*float64(max(l.most, 2*minCap))) // the cap is somewhere above the longest answer
	}
	if l.candid && !l.unsound {
		return 0.88 * size, size
	}
	return 0.72 * size, 0.85 * size
}

// least is the width of a window that cannot be narrowed.
func (w *walk) least() int64 {
	if w.discrete {
		return 0
	}
	return 1
}

// end picks where the next window ends.
func (w *walk) end() int64 {
	aim, most := w.room()
	c := &w.ahead[len(w.ahead)-1]
	left := c.left()
	if c.entered && (left <= most || len(c.marks) == 0 && w.sparse >= 2) {
		return c.to
	}
	share := 0.5 // of the crowd
	if !math.IsInf(left, 1) {
		share = 1 / max(2, math.Ceil(left/aim))
		aim = left * share
	}
	width := min(float64(c.to-w.from)*share, float64(w.width))
	switch byDensity := aim / w.density; {
	case len(c.marks) > 0:
		n := share * float64(len(c.marks))
		width = w.reach(c.marks, n)
		if trust := n / (n + trustedMarks); c.entered && w.sparse == 0 {
			width = math.Pow(width, trust) * math.Pow(byDensity, 1-trust)
		}
	case c.entered:
		width = byDensity
	case len(w.ahead) > 1 || w.density > 0:
		width = float64(c.to-w.from) * share
		if c.to == w.last {
			width = min(width, max(byDensity, float64(w.from-w.first)))
		}
	}
	to := w.from + int64(min(width, float64(c.to-w.from)))
	if !w.discrete && to-w.from > 20 && to%5 == 0 {
		to++ // windows share their ends, and many records share a round number
	}
	if !c.entered {
		to = min(to, c.to-max(1, (c.to-w.from)/10)) // whatever the marks say, it must narrow
	}
	return min(max(to, w.from+w.least()), c.to)
}

// reach is the width of a window that holds n of the marks.
func (w *walk) reach(marks []int64, n float64) float64 {
	i, before := int(n), w.from
	if i > 0 {
		before = marks[i-1]
	}
	return float64(before-w.from) + (n-float64(i))*float64(marks[i]-before) + float64(w.least())
}

func (w *walk) advance(ctx context.Context) error {
	p, to := w.planner, w.end()
	narrowest := to-w.from <= w.least()
	r, err := p.read(ctx, w.window(w.parent.query, w.from, to), func(r reading) bool {
		return !narrowest && p.limit.overflows(r) || p.willSplit(r, w.rest)
	})
	w.discover(r, to)
	switch {
	case err != nil:
		return err
	case r.refused:
		w.barren += maxBarrenRun / 3
		w.paired = w.paired || w.from == w.first || to == w.last
		return nil
	case r.capped && !narrowest:
		w.push(r, to, surpriseWeight)
		return nil
	case r.capped && !w.discrete && !w.listed:
		return w.untie(ctx, r, to)
	}
	if r, err = w.settle(ctx, r); err == nil {
		w.pass(r, to, to+1-w.least())
	}
	return err
}

// discover looks for the column when names have not shown it. It is the one by which all of a
// window's records lie in the window, and many of the whole's do not.
func (w *walk) discover(r reading, to int64) {
	if w.known || len(r.sample) < minCap {
		return
	}
	inside := func(c column, r reading) (n int) {
		for _, record := range r.sample {
			if value, ok := c.value(record); ok && w.place(value) >= w.from && w.place(value) <= to {
				n++
			}
		}
		return n
	}
	for _, c := range append([]column{w.column}, columnsOf(r.sample[0])...) {
		if inside(c, r) == len(r.sample) && 4*inside(c, w.parent) < 3*len(w.parent.sample) {
			w.column, w.known = c, true
			return
		}
	}
}

// settle completes a window that will not be narrowed.
func (w *walk) settle(ctx context.Context, r reading) (reading, error) {
	if w.alike++; !r.capped || r.print != w.parent.print {
		w.alike = 0
	}
	if w.idle = w.alike >= 2; w.idle {
		return r, nil
	}
	return w.planner.complete(ctx, r, w.rest)
}

// untie reads a narrowest window that is too full: its records have fractions, or else many of them
// have the value at one of its ends.
func (w *walk) untie(ctx context.Context, crowded reading, to int64) error {
	p := w.planner
	found := p.census.found()
	if fine, ok := w.finer(crowded); ok {
		t, err := fine.walk(ctx, p, crowded, w.from*hundredths, to*hundredths, w.rest)
		if err != nil || t.matches > 0 {
			crowded.gain, crowded.total = crowded.gain+p.census.found()-found, t.matches
			w.pass(crowded, to, to)
			return err
		}
	}
	var ends division
	for _, at := range []int64{w.from, to} {
		r, err := p.read(ctx, w.closed(w.parent.query, at, at), func(r reading) bool { return p.willSplit(r, w.rest) })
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
	if ends.leaky = p.orphans(crowded); p.addsUp(crowded, ends) {
		crowded.total, next = ends.matches, min(to+1, w.last)
		crowded.gain += p.census.found() - found
	} else {
		crowded, err = p.complete(ctx, crowded, w.rest)
	}
	w.pass(crowded, to, next)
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
		key := recordKey(record)
		if keys[key] = true; w.behind[key] {
			n++
		}
	}
	w.behind = keys
	return n
}

// pass moves on from a window that has been read.
func (w *walk) pass(r reading, to, next int64) {
	aim, _ := w.room()
	n := w.planner.limit.matches(r)
	if w.matches == 0 && n > 0 {
		w.width = max(1, to-w.first) // a better guess for the next walk
	}
	w.matches += n - w.overlap(r)
	if r.gain > 0 {
		w.barren = 0
	} else if r.capped {
		w.barren++
	}
	if w.sparse++; float64(n) > aim/4 {
		w.sparse = 0
	}
	// A window grows at most threefold, and one that is full of ties says little of the next.
	w.density = min(max(float64(n), aim/3), aim/0.7) / float64(to-w.from+1-w.least())
	w.from = next
	for i := range w.ahead {
		c := &w.ahead[i]
		behind, _ := slices.BinarySearch(c.marks, to+1)
		c.marks, c.passed, c.read, c.entered = c.marks[behind:], c.passed+behind, c.read+n, true
	}
	w.ahead = slices.DeleteFunc(w.ahead, func(c crowd) bool { return c.to <= to || c.to < next })
	// The end of a crowd is no place to stop at, so a remnant goes into the next window.
	for top := len(w.ahead) - 1; top > 0; top-- {
		if left := w.ahead[top].left(); left > aim/2 && !math.IsInf(left, 1) {
			break
		}
		w.ahead = w.ahead[:top]
	}
}
