package fit

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/typed"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Axis is an entry of Each, found in a form.
type Axis struct {
	Each   recipe.Each
	Field  *formmodel.Field
	Until  *formmodel.Field // for spans of dates, or nil
	Values []string         // for options and values, as they are sent
}

// Days are the first and last day of an axis of dates, and the layout in which the form takes them.
// now is the day that "today" stands for.
func (a Axis) Days(now time.Time) (first, last time.Time, layout string) {
	d := a.Each.Dates
	first, _ = typed.ReadDay(d.From, now) // all three were validated
	last, _ = typed.ReadDay(d.To, now)
	layout, _ = typed.GoLayout(cmp.Or(d.Layout, "yyyy-mm-dd"))
	if a.Field.Type == "date" {
		layout = time.DateOnly // whatever a browser shows, this is what it sends
	}
	return first, last, layout
}

// First is the axis's part of its first query. It is nil for a table's values, which are the job's.
func (a Axis) First(now time.Time) formmodel.Query {
	one := func(value string) formmodel.Query { return formmodel.Query{a.Field.Name: {value}} }
	switch e := a.Each; {
	case e.Dates != nil:
		first, last, layout := a.Days(now)
		q := one(first.Format(layout))
		if days := e.Dates.Days; days > 0 && float64(days) <= last.Sub(first).Hours()/24 {
			last = first.AddDate(0, 0, days-1)
		}
		if a.Until != nil {
			q[a.Until.Name] = []string{last.Format(layout)}
		}
		return q
	case e.Prefixes > 0:
		return one(strings.Repeat("a", e.Prefixes))
	case e.Numbers != nil:
		return one(strconv.Itoa(e.Numbers.From))
	case len(a.Values) > 0:
		return one(a.Values[0])
	}
	return nil
}
