package crawl

import (
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
)

// statedDays are the dates that a recipe goes through. Their ends may move with the calendar, as "today-7" does.
type statedDays struct {
	axes []fit.Axis
	now  time.Time
}

func statedDaysOf(f *activeForm) statedDays {
	days := statedDays{now: f.visit.run.parts.Now()}
	if r := f.visit.turns.current(); r != nil {
		plan, _ := fit.Resolve(r, f.model()) // the session reports a recipe that does not fit
		days.axes = slices.DeleteFunc(plan.Each, func(axis fit.Axis) bool { return axis.Each.Dates == nil })
	}
	return days
}

// moving reports which ends of an axis will be other days in a year.
func (d statedDays) moving(axis fit.Axis) (firstMoves, lastMoves bool) {
	first, last, _ := axis.Days(d.now)
	nextFirst, nextLast, _ := axis.Days(d.now.AddDate(1, 0, 0))
	return !first.Equal(nextFirst), !last.Equal(nextLast)
}

// startMoves reports whether records drop out of the job as they grow old.
func (d statedDays) startMoves() bool {
	return slices.ContainsFunc(d.axes, func(axis fit.Axis) bool {
		firstMoves, _ := d.moving(axis)
		return firstMoves
	})
}

// listGrows reports whether there are further days to ask for, in a field that takes no range.
func (d statedDays) listGrows() bool {
	return slices.ContainsFunc(d.axes, func(axis fit.Axis) bool {
		_, lastMoves := d.moving(axis)
		return lastMoves && axis.Until == nil
	})
}

// hasLapsed reports whether a query begins before the first day that the recipe had at some time.
func (d statedDays) hasLapsed(query formmodel.Query, at time.Time) bool {
	return slices.ContainsFunc(d.axes, func(axis fit.Axis) bool {
		first, _, layout := axis.Days(at.In(d.now.Location()))
		return slices.ContainsFunc(query[axis.Field.Name], func(value string) bool {
			day, err := time.ParseInLocation(layout, value, first.Location())
			return err == nil && day.Before(first)
		})
	})
}
