package source

import (
	"cmp"
	"strconv"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/guess"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// State puts an axis of a recipe in the place of the form's own dimension. What the recipe lists is then
// all that there is, so a crawl goes through it as it does through any field that the form insists on.
// An axis that takes a table's values must have been given them.
func State(s *space.Space, axis fit.Axis, today time.Time) {
	field := fieldOf(axis.Field)
	field.Required = true
	var list *space.List
	switch each := axis.Each; {
	case each.Prefixes > 0:
		box := cmp.Or(s.Box(field.Name), newBox(axis.Field))
		s.Remove(field.Name)
		box.Stated, s.Boxes = each.Prefixes, append(s.Boxes, box)
		return
	case each.Dates != nil && axis.Until != nil:
		s.Remove(field.Name)
		s.Remove(axis.Until.Name)
		s.Ranges = append(s.Ranges, statedDates(field, axis, today))
		return
	case each.Dates != nil:
		first, last, layout := axis.Days(today)
		list = counted(field, int(space.DayOf(last)-space.DayOf(first))+1, func(i int) string { return first.AddDate(0, 0, i).Format(layout) })
	case each.Numbers != nil:
		from, step := each.Numbers.From, max(each.Numbers.Step, 1)
		list = counted(field, int(uint(each.Numbers.To-from)/uint(step))+1, func(i int) string { return strconv.Itoa(from + i*step) })
	default:
		list = space.ListOf(field, axis.Values)
	}
	list.Stated = true
	s.Require(list)
}

func counted(field space.Field, n int, value func(int) string) *space.List {
	return &space.List{Field: field, Len: n, Option: func(i int) space.Option {
		return space.Option{Label: value(i), Values: space.One(field.Name, value(i))}
	}}
}

func statedDates(field space.Field, axis fit.Axis, today time.Time) *space.Range {
	first, last, layout := axis.Days(today)
	field.Names = append(field.Names, axis.Until.Name)
	r := &space.Range{Field: field, First: space.DayOf(first), Last: space.DayOf(last), Step: 1, Column: columnOf(axis.Field)}
	all := r.Last - r.First + 1
	r.Span, r.Width = max(1, min(cmp.Or(int64(axis.Each.Dates.Days), all), all)), max(1, all/2)
	settled := guess.Settled(layout)
	useLayout(r, &settled, [2]dateEnd{{fieldpart.None: axis.Field}, {fieldpart.None: axis.Until}})
	return r
}
