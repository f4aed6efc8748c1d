package planner

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// dateWalk empties a form that insists on dates. It asks for all of time at once if it can. Where the
// site limits a range's length, it finds that limit and walks windows of it, back from today and then
// forward, until the records have run out at both ends. Neighbouring windows share a day, since an
// end may be left out.
type dateWalk struct {
	p     *planner
	span  *span
	width int64 // the days from a window's first to its last
	done  bool

	knownBack int64 // days before today in which records are known, so that windows there bring nothing new
}

// usualWidths are tried after any that the page or a refusal names.
var usualWidths = []int{3650, 365, 180, 90, 31, 30, 27, 14, 6, 1, 0}

const (
	yearDays = 365
	// Records have run out after so many empty windows, and at least so many empty days, and several
	// times the longest empty stretch among them.
	emptyWindows, emptyDays, gapFactor = 10, 60, 4
	futureWindows                      = 2
	// Single windows are then asked ever further off, in case there is an older run of records.
	farthestYears = 64
)

func (*dateWalk) name() string { return "walk the dates" }

func (w *dateWalk) expectedGain() float64 {
	p := w.p
	if w.done || p.listing != nil || !p.matchAll.begun || p.repeatsOtherForms() {
		return 0
	}
	for _, s := range p.spans {
		if s.dates == nil || s.inert {
			continue
		}
		insisted := s.preset || p.session.Form().Field(s.low).Required
		if insisted && (p.box == nil || !p.box.Required) || len(p.matchAll.trials) == 0 && p.session.Found() == 0 && p.box == nil || s.hidesOlder {
			w.span = s
			return mandatory
		}
	}
	return 0
}

func (w *dateWalk) step(ctx context.Context) error {
	p, s := w.p, w.span
	w.done = true
	if err := p.settleLayout(ctx, s, p.opening); err != nil || s.inert {
		return err
	}
	today, base := min(dayOf(p.session.Today()), s.last), p.base
	named := p.opening.reason
	for _, all := range [][2]int64{{s.first, s.last}, {max(s.first, newYearsDay(1970)), today}} {
		if s.isOneDay() {
			break
		}
		p.base = s.closed(base, all[0], all[1])
		r, err := p.read(ctx, Trial, nil, func(r reading) bool { return p.willSplit(r, p.dimensions()) })
		if err == nil && r.hasMatches() {
			s.first, s.last = all[0], all[1]
			w.constrain(base)
			return p.takeAsListing(ctx, r)
		}
		p.base, named = base, r.reason
		if err != nil {
			return err
		}
		if !r.rejected() && p.box != nil { // the dates are right, and the form wants words as well
			p.base = query.Merged(base, s.whole())
			return nil
		}
	}
	if wanted, err := w.wantsOnlyWords(ctx, today, named); wanted || err != nil {
		p.base = query.Merged(base, s.whole())
		return err
	}
	if found, err := w.findWidth(ctx, today, named+" "+p.opening.reason); err != nil || !found {
		if s.preset {
			p.session.Doubt("the dates that the form is preset to could not be widened")
			p.base = query.Merged(base)
			maps.DeleteFunc(p.base, func(name string, _ []string) bool { return slices.Contains(s.names, name) })
			p.matchAll.trials = slices.Insert(p.matchAll.trials, 0, p.opening.query)
		}
		return err
	}
	return w.walkBothWays(ctx)
}

// walkBothWays reads the form in windows of the walk's width.
func (w *dateWalk) walkBothWays(ctx context.Context) error {
	p, s := w.p, w.span
	today := min(dayOf(p.session.Today()), s.last)
	p.listing, s.paired, s.constrained, s.walkedBy = &listing{split: true, walked: true}, true, true, w.width
	oldest, err := w.walk(ctx, today, -1)
	if err != nil {
		return err
	}
	newest, err := w.walk(ctx, today, 1)
	day := func(n int64) string { return time.Unix(n*secondsADay, 0).UTC().Format(time.DateOnly) }
	p.session.Note("every day from %s to %s was asked, and single windows before that had no records", day(oldest), day(newest))
	return err
}

// wantsOnlyWords reports whether the widest dates were refused for want of a word: a single day is
// refused in the same words, and the widest are taken with one.
func (w *dateWalk) wantsOnlyWords(ctx context.Context, today int64, refusal string) (bool, error) {
	p := w.p
	if p.box == nil || w.span.isOneDay() {
		return false, nil
	}
	r, err := p.read(ctx, Trial, w.span.closed(nil, today, today), afterOnePage)
	if err != nil || !r.refused || r.reason != refusal {
		return false, err
	}
	r, err = p.read(ctx, Trial, query.With(w.span.whole(), p.box.Name, nonsense), afterOnePage)
	return err == nil && !r.rejected(), err
}

// constrain notes that every query states the dates from now on. If the form would take another field
// in their place, that may reach records with no date.
func (w *dateWalk) constrain(open formmodel.Query) {
	p, s := w.p, w.span
	s.constrained = true
	if !p.session.Form().Field(s.low).Required && !s.hidesOlder && len(p.facets)+len(p.texts) > 0 {
		p.narrowBase(open, s.low)
	}
}

// findWidth looks for the longest window that the site takes.
func (w *dateWalk) findWidth(ctx context.Context, today int64, refusal string) (found bool, err error) {
	const maxNamed = 2
	var widths []int
	named := numbersIn(refusal+" "+w.p.said(), 5, yearDays+1)
	for _, n := range named[:min(len(named), maxNamed)] {
		widths = append(widths, n, n-1)
	}
	widths = append(widths, usualWidths...)
	if w.span.isOneDay() {
		widths = []int{0}
	}
	refused := math.MaxInt
	for _, width := range widths {
		if width >= refused {
			continue
		}
		w.width = int64(width)
		r, err := w.p.read(ctx, Trial, w.span.closed(nil, today-w.width, today), w.p.cap.overflows)
		if err != nil || !r.rejected() {
			return err == nil, err
		}
		if r.refused {
			refused = width
		}
	}
	return false, nil
}

// walk reads windows from a day on, in one direction, and returns how far it asked every day.
func (w *dateWalk) walk(ctx context.Context, from, way int64) (reached int64, err error) {
	s, step := w.span, max(w.width, 1)
	var empty, longestGap int64 // in days
	if way < 0 {
		empty = -w.knownBack
	}
	at := from
	for at > s.first && way < 0 || at < s.last && way > 0 {
		if empty >= enoughEmptyDays(way, step, longestGap) {
			if way > 0 {
				break
			}
			older, found, err := w.lookFurther(ctx, at)
			if err != nil || !found {
				return at, err
			}
			empty, longestGap = older-at, 0 // walk on at least that far
		}
		found, next := w.p.session.Found(), at+way*step
		r, err := w.readWindow(ctx, at, at+way*w.width)
		if err != nil {
			return at, err
		}
		if r.refused && !r.failed {
			if way > 0 {
				break // many sites take no day after today
			}
			var bounded bool
			if next, bounded, err = w.readToBound(ctx, at); err != nil || bounded {
				return next, err
			}
		}
		at, empty = next, empty+step
		if w.p.session.Found() > found {
			longestGap, empty = max(longestGap, min(empty-step, yearDays), 1), min(empty, 0)
		}
	}
	return at, nil
}

// readWindow reads all the matches between two days, given in either order.
func (w *dateWalk) readWindow(ctx context.Context, from, to int64) (reading, error) {
	p, s := w.p, w.span
	from, to = max(min(from, to), s.first), min(max(from, to), s.last)
	r, err := p.read(ctx, Needed, s.closed(nil, from, to), p.cap.overflows)
	switch {
	case err != nil, r.failed: // it stays a gap
		return r, err
	case r.refused:
		p.mark(r, IsSettled) // the walk has not passed it
		return r, nil
	}
	p.variations.offer(r)
	return r, w.readRest(ctx, r, from, to)
}

// readToBound reads back from a day through a window that was refused, as one is that lies partly
// before the site's earliest day. It reports how far it got, and whether there is such a bound there:
// the refusal may also have been a passing one, in words that we do not know.
func (w *dateWalk) readToBound(ctx context.Context, at int64) (reached int64, bounded bool, err error) {
	for width := w.width / 2; width > 0; width /= 2 {
		r, err := w.readWindow(ctx, at, at-width)
		if err != nil {
			return at, false, err
		}
		if !r.refused {
			at -= width
		}
	}
	r, err := w.readWindow(ctx, at, at-min(w.width, 1))
	if err != nil || !r.refused || r.failed {
		return at - 1, false, err
	}
	// A day that has been read should still be taken.
	if r, err = w.p.check(ctx, w.span.closed(nil, at+1, at+1), afterOnePage); r.refused && at < dayOf(w.p.session.Today()) {
		w.p.session.Doubt("the site began to refuse dates that it had taken, so older ones were not asked")
	}
	return at, true, err
}

// readRest divides a window that is too full.
func (w *dateWalk) readRest(ctx context.Context, r reading, from, to int64) error {
	p := w.p
	if r.capped && from < to {
		t, err := w.span.walk(ctx, p, r, from, to, p.dimensions())
		if err != nil || p.addsUp(r, t) {
			p.settle(r, t)
			return err
		}
	}
	_, err := p.readRest(ctx, r, p.dimensions())
	return err
}

// lookFurther asks single windows at doubling distances before a day, and returns the start of the first with records.
func (w *dateWalk) lookFurther(ctx context.Context, at int64) (day int64, found bool, err error) {
	for years := int64(1); years <= farthestYears && at-years*yearDays-w.width >= w.span.first; years *= 2 {
		day = at - years*yearDays - w.width
		r, err := w.p.check(ctx, w.span.closed(nil, day, day+w.width), afterOnePage)
		if err != nil || r.hasMatches() || r.refused {
			return day, r.hasMatches(), err
		}
	}
	return 0, false, nil
}

// enoughEmptyDays is the stretch without records after which they are taken to have run out.
func enoughEmptyDays(way, step, longestGap int64) int64 {
	if way > 0 && longestGap == 0 {
		return futureWindows * step
	}
	return max(emptyWindows*min(step, yearDays), emptyDays, gapFactor*longestGap)
}
