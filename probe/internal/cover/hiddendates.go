package cover

import (
	"context"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// A site may answer an open range of dates with only the latest records, or a long range with only its
// last few months, and the total that it states is then that of the shorter range. No answer shows
// that by itself. So the stretches in which no record was found are asked for again on their own. If
// one has records, the checker opens the region that lacked them.

const (
	shortRange    = 31 // days, which every site is taken to honour until one has shortened a range
	shortestRange = 6
)

// daysSeen are the dates of the records so far.
type daysSeen struct {
	all       map[int64]bool
	answer    *ledger.Observation // that is being read
	low, high int64               // of that answer
	longest   int64               // the most days between two records of one answer
}

func (s *daysSeen) add(o *ledger.Observation, days []int64) {
	if len(days) == 0 {
		return
	}
	if s.all == nil {
		s.all = map[int64]bool{}
	}
	if o != s.answer {
		s.answer, s.low, s.high = o, days[0], days[0]
	}
	for _, day := range days {
		s.all[day], s.low, s.high = true, min(s.low, day), max(s.high, day)
	}
	s.longest = max(s.longest, s.high-s.low)
}

// dateCheck looks for the records that a site hides by shortening one range.
type dateCheck struct {
	*rangeCutter
	opening *opening // which is told if every root has to be cut into shorter windows
}

// checkDates asks for the stretches of a root's dates in which no record was found, and reports whether one had records.
func checkDates(ctx context.Context, s search, o *opening, root *task) (hidRecords bool, err error) {
	for _, dimension := range s.site.Space.Ranges {
		r := dateCheck{s.cutters.ofRange(dimension), o}
		if !r.mayHideDates(root) {
			continue
		}
		if err := r.settleLayout(ctx, root); err != nil || r.hasNoEffect {
			return false, err
		}
		if hidRecords, err = r.askEmptyStretches(ctx, root); hidRecords || err != nil {
			return hidRecords, err
		}
		if !r.isStated(root) {
			break // a site with many dates shortens by its first, if by any
		}
	}
	return false, nil
}

// isStated reports whether every query for a root had a window of the range.
func (r dateCheck) isStated(root *task) bool {
	isCutByRange := len(root.node.Cuts) > 0 && root.node.Cuts[0].By == r.field()
	return r.Required || isCutByRange && !root.hasMatches()
}

// mayHideDates reports whether the site may have shortened the range. One that was left open is suspected only if
// all the records are recent.
func (r dateCheck) mayHideDates(root *task) bool {
	const recentYears = 2
	_, isGiven := root.region().Bound(r.Name).(space.Value)
	switch {
	case !r.HasDates() || r.hasNoEffect || r.OneDay:
		return false // the form has no stretch of dates to shorten
	case isGiven || root.region().StandsAlone():
		return false // the caller has chosen the dates, or the root is a link that takes none
	case r.isLimited:
		return r.stride > shortRange
	case r.isStated(root) || r.Narrowed:
		return true
	}
	return len(r.days.all) > 0 && slices.Min(slices.Collect(maps.Keys(r.days.all))) >= r.site.Today-recentYears*yearDays
}

func (r dateCheck) askEmptyStretches(ctx context.Context, root *task) (hidRecords bool, err error) {
	const maxPages = 3
	r.site.Tactic = "check the dates"
	for _, alternatives := range r.emptyStretches(r.isStated(root)) {
		for _, w := range alternatives {
			if r.isLimited {
				w.From = max(w.From, w.To-r.stride)
			}
			if w.From > w.To {
				continue
			}
			a, err := r.site.Read(ctx, ledger.Needed, root.region().With(w), func(a survey.Answer) bool { return a.New > 0 || a.Pages >= maxPages })
			if err != nil {
				return false, err
			}
			if a.New > 0 {
				r.learnShortening(root, a, w)
				return true, nil
			}
			if a.Rows > 0 && (root.answer.Observation == nil || a.Fingerprint != root.answer.Fingerprint) {
				break
			}
		}
	}
	return false, nil
}

// emptyStretches lists the checks to make. Each is some stretches, of which the first that has records decides.
// They include the known records at their ends, so an empty answer shows that the records' dates are not
// the ones that the form selects by, or that the site keeps the start of a range. A short stretch, and fixed
// distances from today, then stand in.
func (r dateCheck) emptyStretches(isStated bool) [][]space.Window {
	stretch := func(from, to int64) space.Window {
		return space.Window{Range: r.Range, From: max(from, r.First), To: min(to, r.Last), Closed: true}
	}
	today, days := r.today(), slices.Sorted(maps.Keys(r.days.all))
	switch {
	case r.site.Found() == 0:
		return [][]space.Window{{stretch(today-shortRange+1, today)}}
	case !isStated:
		return [][]space.Window{{stretch(space.NewYearsDay(1970), slices.Min(append(days, today))-1)}}
	}
	older := []space.Window{
		stretch(r.First, today-yearDays-1), stretch(r.First, today-3*shortRange), stretch(r.First, today-shortRange), stretch(today-2*shortRange, today-shortRange),
	}
	if len(days) == 0 {
		return [][]space.Window{older}
	}
	checks := [][]space.Window{slices.Insert(older, 0, stretch(r.First, days[0]), stretch(days[0]-shortRange+1, days[0]))}
	longest := stretch(days[len(days)-1], today)
	for i, day := range days[1:] {
		if day-days[i] > longest.To-longest.From {
			longest = stretch(days[i], day)
		}
	}
	if longest.To-longest.From > shortRange {
		checks = append(checks, []space.Window{longest})
	}
	return checks
}

// learnShortening has a root that lacked the records of a stretch cut anew. If its dates were stated, it
// is cut into windows no longer than some answer has been seen to cover.
func (r dateCheck) learnShortening(root *task, shown survey.Answer, asked space.Window) {
	if !r.isStated(root) {
		return // the open range is like a capped answer
	}
	stride := int64(shortestRange)
	if days := r.Positions(shown.Sample); len(days) > 0 && slices.Min(days) >= asked.From && slices.Max(days) <= asked.To {
		stride = max(stride, r.days.longest*3/4) // the dates shown may be a little off those that select
	}
	if r.isLimited {
		stride = min(stride, r.stride/2)
	}
	r.isLimited, r.stride = true, stride
	r.site.Note("the site shortens a long range of dates, so it was asked for %d days at a time", stride+1)
	root.node.Cuts, root.first, r.opening.way = nil, []cutter{r.rangeCutter}, []cutter{r.rangeCutter}
}
