package cover

import (
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A window is sized to hold a little less than the cap, which wastes fewer requests than halving. The
// size comes from two guesses: how dense the last window was, and where the records of an answer that
// was too full lay. Where a like region has been walked before, as last year's cars before this
// year's, the spread of its records is a better guide.

// sizing is what one walk along a range leaves for the next.
type sizing struct {
	width       int64   // of the first window that had records
	weight      float64 // the matches that a sampled record stood for
	spread      []int64 // where the records of the last long walk lay, in order
	knowsColumn bool    // a window has confirmed where records show their value
}

// course is how far a walk has come, and what it knows of the way ahead.
type course struct {
	first, last int64
	from        int64      // where the next window begins
	ahead       []overfull // nested, the narrowest last
	density     float64    // matches for each step, lately; 0 before the first window
	matches     int
	places      []int64 // of the records that have been left behind
	sparse      int     // windows in a row that were nearly empty
}

// overfull is a stretch from the window's start on that was too full.
type overfull struct {
	to        int64
	total     int     // as stated; 0 if that tells nothing
	positions []int64 // where its sampled records lie that are still ahead, in order
	weight    float64 // a first guess at how many matches a position stands for
	passed    int     // positions that have been left behind
	read      int     // matches that have been left behind
	entered   bool    // some window has been left behind
}

const (
	surpriseWeight       = 1.4       // a window that was meant to fit is seldom far too full
	trustedPositions     = 6         // so many positions say as much as any other guess
	fillWithTotals       = 0.88      // of the cap, that a window aims at: an overflow then costs one request
	fillBlind            = 0.72      // the same where it costs all of the window's pages
	mostBlind            = 0.85      // and the most that the last window is then trusted with
	capOverLongest       = 1.25      // a guess at a cap that shows nothing when it is passed
	wideWindow           = 20        // steps, of which one more makes little difference
	strayOneIn           = 10        // more records outside their window show that the column is the wrong one
	tieDamping           = 0.7       // bounds how much one full window shrinks the next
	minSpread, maxSpread = 100, 5000 // records, of which a walk's spread is kept
)

// left guesses how many matches are still ahead in a stretch, or is infinite if nothing tells.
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

// push notes that the stretch up to a place is too full.
func (w *walk) push(a survey.Answer, to int64, weight float64) {
	c := overfull{to: to, positions: w.steps(a.Sample), weight: weight}
	if w.capacity.overflows(a) {
		c.total = w.site.Ledger.Deflated(a.Total)
	}
	sampled, isOrdered := len(c.positions), direction(c.positions) != 0 // then they are no fair sample
	c.positions = slices.DeleteFunc(c.positions, func(at int64) bool { return at < w.from || at > to })
	slices.Sort(c.positions)
	isAstray := sampled-len(c.positions) > sampled/strayOneIn
	if isOrdered || isAstray {
		c.positions = nil
	}
	if isAstray && len(w.ahead) > 0 && a.Fingerprint == w.d.whole.answer.Fingerprint {
		w.hasNoEffect = true // the window has the whole's records, which lie outside it
	}
	w.ahead = append(slices.DeleteFunc(w.ahead, func(c overfull) bool { return c.to <= to }), c)
}

// room is how many records a window should aim at, and the most that it should be expected to hold.
// An overflow costs more when no total tells of it.
func (w *walk) room() (aim, most float64) {
	l := w.site.Ledger
	size := float64(max(l.Cap(), w.capacity.stated, l.Longest(), 1))
	if w.d.whole.answer.Rows == 0 {
		size = max(size, capOverLongest*float64(max(l.Longest(), minTelling))) // the cap is somewhere above the longest answer
	}
	if l.TotalsHold() && l.LeastTotal() > l.Longest() {
		return fillWithTotals * size, size
	}
	return fillBlind * size, mostBlind * size
}

// end picks where the next window ends.
func (w *walk) end() int64 {
	aim, most := w.room()
	c := &w.ahead[len(w.ahead)-1]
	left := c.left()
	// Windows that keep coming back nearly empty show that the guess was too high, unless a total or a position supports it.
	isOverrated := w.sparse >= 2 && (len(c.positions) == 0 || !w.site.Ledger.TotalsHold())
	if c.entered && (left <= most || isOverrated) {
		return c.to
	}
	share := 0.5 // of the stretch
	if !math.IsInf(left, 1) {
		share = 1 / max(2, math.Ceil(left/aim))
		aim = left * share
	}
	width := w.width(c, share, aim)
	if end, ok := w.bySpread(aim); ok {
		width = end - float64(w.from)
	}
	to := w.from + int64(min(width, float64(c.to-w.from)))
	if !w.Discrete && to-w.from > wideWindow && to%5 == 0 {
		to++ // windows share their ends, and many records share a round number
	}
	if !c.entered {
		to = min(to, c.to-max(1, (c.to-w.from)/10)) // whatever the positions say, it must narrow
	}
	return min(max(to, w.from+w.least()), c.to)
}

// width is that of a window that should hold aim records, which are a share of those left in a stretch.
func (w *walk) width(c *overfull, share, aim float64) float64 {
	byDensity, byShare := aim/w.density, float64(c.to-w.from)*share
	switch {
	case len(c.positions) > 0:
		n := share * float64(len(c.positions))
		width := w.reach(c.positions, n)
		if trust := n / (n + trustedPositions); c.entered && w.sparse == 0 {
			return math.Pow(width, trust) * math.Pow(byDensity, 1-trust)
		}
		return width
	case c.entered:
		return byDensity
	case len(w.ahead) == 1 && w.density == 0:
		return min(byShare, float64(w.sizing.width))
	case c.to*w.unit >= w.Last: // the range's own end is far beyond any record
		return min(byShare, max(byDensity, float64(w.from-w.First/w.unit)))
	}
	return byShare
}

// bySpread is where a window should end to hold aim records, if they are spread like those of the last
// walk but for a factor. That comes from how far this walk has got, or at first from its sample's median.
func (w *walk) bySpread(aim float64) (end float64, ok bool) {
	whole, spread := &w.ahead[0], w.sizing.spread
	isCounted := whole.total > 0 && w.site.Ledger.IsCount(w.d.whole.answer.Observation) && !w.hasBlanks
	isOnCourse := len(w.ahead) == 1 && w.sparse == 0 && w.first*w.unit <= w.First
	canScale := len(spread) > 0 && spread[0] > 0 // a factor means nothing for values around zero
	if !isCounted || !isOnCourse || !canScale {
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

// pass moves on from a window that has been read.
func (w *walk) pass(a survey.Answer, to, next int64) {
	aim, _ := w.room()
	n := w.site.Ledger.Matches(a.Observation)
	if w.matches == 0 && n > 0 && w.unit == w.Step {
		w.sizing.width = max(1, to-w.First/w.unit)
	}
	w.matches += n
	if len(w.places) < maxSpread {
		w.places = append(w.places, w.steps(a.Sample)...)
	}
	w.sparse++
	if float64(n) > aim/4 {
		w.sparse = 0
	}
	// A window grows at most threefold, and one that is full of ties says little of the next.
	w.density = min(max(float64(n), aim/3), aim/tieDamping) / float64(max(to-w.from+1-w.least(), 1))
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

// finish leaves what the walk has learned for the next.
func (w *walk) finish() {
	if len(w.places) >= minSpread && len(w.places) < maxSpread && w.unit == w.Step {
		w.sizing.spread = slices.Sorted(slices.Values(w.places))
	}
	w.sizing.weight = max(surpriseWeight, float64(w.matches)/float64(max(w.site.Ledger.Longest(), 1)))
}
