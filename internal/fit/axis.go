package fit

import (
	"cmp"
	"iter"
	"strconv"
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

// Queries yields the axis's part of each query, in order. Prefixes are of a to z. A table's values are
// the job's, so for one it yields nothing. now is the day that "today" stands for.
func (a Axis) Queries(now time.Time) iter.Seq[formmodel.Query] {
	return func(yield func(formmodel.Query) bool) {
		one := func(value string) bool { return yield(formmodel.Query{a.Field.Name: {value}}) }
		switch e := a.Each; {
		case e.Dates != nil:
			a.dates(now, yield)
		case e.Prefixes > 0:
			prefixes("", e.Prefixes, one)
		case e.Numbers != nil:
			step := max(e.Numbers.Step, 1)
			for n := e.Numbers.From; one(strconv.Itoa(n)) && uint(e.Numbers.To-n) >= uint(step); {
				n += step
			}
		default:
			for i := 0; i < len(a.Values) && one(a.Values[i]); {
				i++
			}
		}
	}
}

func prefixes(start string, more int, yield func(string) bool) bool {
	if more == 0 {
		return yield(start)
	}
	for letter := 'a'; letter <= 'z'; letter++ {
		if !prefixes(start+string(letter), more-1, yield) {
			return false
		}
	}
	return true
}

// maxDays is longer than any span of dates.
const maxDays = 4_000_000

// Spans yields an axis of dates as one axis for each of its queries, with its own first day, last day and length.
func (a Axis) Spans(now time.Time) iter.Seq[Axis] {
	return func(yield func(Axis) bool) {
		for from, last := range a.days(now) {
			span, dates := a, *a.Each.Dates
			dates.From, dates.To, dates.Days = from.Format(time.DateOnly), last.Format(time.DateOnly), int((last.Unix()-from.Unix())/(24*60*60))+1
			if span.Each.Dates = &dates; !yield(span) {
				return
			}
		}
	}
}

// days yields the first and last day of each span.
func (a Axis) days(now time.Time) iter.Seq2[time.Time, time.Time] {
	return func(yield func(time.Time, time.Time) bool) {
		d := a.Each.Dates
		from, _ := typed.ReadDay(d.From, now) // both were validated
		to, _ := typed.ReadDay(d.To, now)
		for !from.After(to) {
			last := from
			if a.Until != nil {
				last = from.AddDate(0, 0, min(cmp.Or(d.Days, maxDays), maxDays)-1)
			}
			if last.After(to) {
				last = to
			}
			if !yield(from, last) {
				return
			}
			from = last.AddDate(0, 0, 1)
		}
	}
}

func (a Axis) dates(now time.Time, yield func(formmodel.Query) bool) {
	layout, _ := typed.GoLayout(cmp.Or(a.Each.Dates.Layout, "yyyy-mm-dd")) // it was validated
	if a.Field.Type == "date" {
		layout = time.DateOnly // whatever a browser shows, this is what it sends
	}
	for from, last := range a.days(now) {
		q := formmodel.Query{a.Field.Name: {from.Format(layout)}}
		if a.Until != nil {
			q[a.Until.Name] = []string{last.Format(layout)}
		}
		if !yield(q) {
			return
		}
	}
}
