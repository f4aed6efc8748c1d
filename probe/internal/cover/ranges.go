package cover

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// rangeCutter cuts a region into windows. Where an answer is too full, it sizes them to fit under the
// cap (windows.go), or follows the answer's order (order.go). Where the site limits how long a range
// may be, it strides through the dates (strides.go).
type rangeCutter struct {
	*space.Range
	site     *survey.Site
	capacity capacity

	hasNoEffect bool // it was found to make no difference
	paired      bool // the site refused one end without the other
	hasBlanks   bool // some records have no value, and so are in no window
	ends        ends
	isLimited   bool  // the site takes only windows of stride days
	stride      int64 // the days from such a window's first day to its last

	sizing sizing
	days   daysSeen
}

// ends is what is known of whether a window has the records that lie just at its ends.
type ends uint8

const (
	endsUnknown ends = iota // so neighbours have to share one
	endsIncluded
	endsLeftOut
)

// minTelling is how many records it takes to tell where the values of a range lie, or in which order an answer is.
const minTelling = 10

func (r *rangeCutter) field() *space.Field { return &r.Field }

func (r *rangeCutter) divides(region space.Region) bool {
	window, hasWindow := region.Bound(r.Name).(space.Window)
	if hasWindow {
		return !r.hasNoEffect && window.From < window.To
	}
	return !r.hasNoEffect && !r.OneDay && !region.Sets(r.field())
}

func (r *rangeCutter) merit(whole *task, parts int) int {
	positions := r.Positions(whole.answer.Sample)
	isNarrowed := whole.region().Bound(r.Name) != nil
	if !isNarrowed && len(whole.answer.Sample) >= minTelling && len(positions) > 0 {
		r.hasBlanks = r.hasBlanks || len(positions) < len(whole.answer.Sample)
	}
	switch {
	case r.hasBlanks && !isNarrowed:
		return lastResort
	case r.Listed:
		return meritOfOptions(int(r.Last-r.First), parts)
	case direction(positions) != 0:
		return firstChoice
	case isNarrowed && whole.answer.Rows == 0:
		// It loses no further record, and a window that is too full costs only one request.
		return firstChoice
	}
	return 0
}

func (r *rangeCutter) cut(ctx context.Context, d *division) (bool, error) {
	if err := r.settleLayout(ctx, d.whole); err != nil || r.hasNoEffect {
		return false, err
	}
	isNarrowed := d.whole.region().Bound(r.Name) != nil
	switch {
	case r.isLimited && !isNarrowed:
		return r.strides(ctx, d)
	case canFollowOrder(r, d):
		return true, followOrder(ctx, r, d)
	case isNarrowed || d.wholeMatches():
		return cutIntoWindows(ctx, r, d)
	}
	return r.cutUnanswered(ctx, d)
}

// cutUnanswered cuts a region that the site will not list. It may want the range stated, or a shorter one.
func (r *rangeCutter) cutUnanswered(ctx context.Context, d *division) (bool, error) {
	whole := d.part(r.Whole())
	if !r.OneDay {
		if err := d.lookUntil(ctx, whole, func(a survey.Answer) bool { return d.cutters.willCut(whole, a) }); err != nil {
			return false, err
		}
		mayWantMore := r.site.Space.Main != nil || !r.Required && !r.Narrowed // a word, or another field than this
		switch a := whole.answer; {
		case a.HasMatches():
			return true, d.add(ctx, whole)
		case !a.Rejected() && mayWantMore:
			return false, nil // the range is right, and the site wants something else as well
		case a.End == ledger.Refused:
			if takes, err := r.takesLongWindows(ctx, d); err != nil {
				return false, err
			} else if takes {
				d.whole.answer = a
				return cutIntoWindows(ctx, r, d)
			}
		}
	}
	if !r.HasDates() {
		return false, nil
	}
	if found, err := r.findStride(ctx, d, whole.answer); !found || err != nil {
		return false, err
	}
	return r.strides(ctx, d)
}

// takesLongWindows asks for a long stretch that can have few records. If that is taken, then it was not
// for its length that the whole range was refused, but for its matches.
func (r *rangeCutter) takesLongWindows(ctx context.Context, d *division) (bool, error) {
	const firstBusyYear = 1900
	window := space.Window{Range: r.Range, From: r.Last / 2, To: r.Last, Closed: true}
	if r.HasDates() {
		window.From, window.To = r.First, space.NewYearsDay(firstBusyYear)
	}
	if window.From >= window.To || r.Listed {
		return false, nil
	}
	a, err := r.site.Read(ctx, ledger.Trial, d.whole.region().With(window), survey.AfterOnePage)
	return err == nil && a.End < ledger.Failed, err
}

// window is a stretch of the range inside a region. Its ends are sent as the region's are.
func (r *rangeCutter) window(within space.Region, from, to int64) space.Window {
	outer := r.Within(within)
	from, to = max(from, outer.From), min(to, outer.To)
	return space.Window{Range: r.Range, From: from, To: to, Closed: outer.Closed || r.paired || from == to}
}

// direction is 1 for positions in rising order, -1 for falling, and 0 for any other or too few to tell.
func direction(positions []int64) int {
	const minDifferent = 4
	switch {
	case len(positions) < minTelling || len(slices.Compact(slices.Clone(positions))) < minDifferent:
		return 0
	case slices.IsSorted(positions):
		return 1
	case slices.IsSortedFunc(positions, func(a, b int64) int { return int(b - a) }):
		return -1
	}
	return 0
}

// wholeRange states a range that leaves nothing out, for a form that wants any one field filled.
type wholeRange struct{ *rangeCutter }

func (w wholeRange) cut(ctx context.Context, d *division) (bool, error) {
	if err := w.settleLayout(ctx, d.whole); err != nil || w.hasNoEffect || w.OneDay {
		return false, err
	}
	t := d.part(w.Whole())
	if err := d.look(ctx, t); err != nil || !t.answer.HasMatches() {
		return false, err
	}
	return true, d.add(ctx, t)
}
