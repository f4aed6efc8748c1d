package source

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/guess"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// dateEnd is the fields that take one date: a single box, or a day, a month and a year.
type dateEnd map[formmodel.Part]*formmodel.Field

func dateEndOf(form *formmodel.Form, field *formmodel.Field) dateEnd {
	end := dateEnd{field.Part: field}
	for _, other := range form.Fields {
		if field.Group != "" && other.Group == field.Group {
			end[other.Part] = other
		}
	}
	return end
}

// layOutDates makes r a range of days, and reports whether its fields take dates.
func layOutDates(r *space.Range, form *formmodel.Form, low, high *formmodel.Field) bool {
	const parts = 3
	ends := [2]dateEnd{dateEndOf(form, low), dateEndOf(form, high)}
	if low.Part != fieldpart.None && (len(ends[space.Low]) != parts || len(ends[space.High]) != parts) {
		return false
	}
	layout, ok := guessLayout(low, high)
	if !ok {
		return false
	}
	r.Names = nil
	for _, end := range ends {
		for _, field := range end {
			r.Names = append(r.Names, field.Name)
		}
	}
	r.Names = slices.Compact(slices.Sorted(slices.Values(r.Names)))
	r.First, r.Last = dateBounds(ends)
	if likeliest, ok := layout.Current(); ok {
		r.First = max(r.First, space.FirstDay(likeliest))
	}
	r.Width = max(1, (r.Last-r.First)/2)
	useLayout(r, &layout, ends)
	return true
}

// useLayout has a range write and read its days by whichever layout is current.
func useLayout(r *space.Range, layout *guess.Choice[string], ends [2]dateEnd) {
	current := func() string {
		if chosen, ok := layout.Current(); ok {
			return chosen
		}
		return time.DateOnly
	}
	r.Layout, r.Discrete = layout, true
	r.Place = func(day float64) int64 { return int64(day) }
	r.Write = func(end space.End, day int64) space.Query { return ends[end].write(space.Date(day), current()) }
	r.Column.Shape = space.DateShape
	r.Column.Parse = func(text string) (float64, bool) {
		date := space.DateShape.FindString(text)
		day, ok := space.ParseDay(current(), date)
		if !ok { // records may write their dates otherwise than the form does
			if fits := space.FittingLayouts(date); len(fits) == 1 {
				day, ok = space.ParseDay(fits[0], date)
			}
		}
		return float64(day), ok
	}
}

// guessLayout ranks the layouts by what the page says beside two fields. It reports false if they take no dates.
func guessLayout(low, high *formmodel.Field) (guess.Choice[string], bool) {
	var hints []string
	for _, f := range []*formmodel.Field{low, high} {
		hints = append(hints, f.Placeholder, f.Label, f.Hint, preset(f))
	}
	said := strings.Join(hints, " ")
	spelt, fitting := space.SpeltLayout(said), space.FittingLayouts(said)
	isCalledDate := low.Role == formmodel.RoleDate || mentions(low, dateLabels) || mentions(high, dateLabels)
	switch {
	case low.Type == "date" || low.Part != fieldpart.None:
		return guess.Settled(time.DateOnly), true
	case len(low.Options) > 0 || low.Type == "number":
		return guess.Choice[string]{}, false
	case spelt != "":
		return guess.Settled(spelt), true
	case len(fitting) == 1:
		return guess.Settled(fitting[0]), true
	}
	return guess.Among(slices.Concat(fitting, space.Layouts)...), len(fitting) > 0 || isCalledDate
}

// dateBounds are the days that the fields allow, or else all that a register is likely to have.
func dateBounds(ends [2]dateEnd) (first, last int64) {
	first, last = space.NewYearsDay(1800), space.NewYearsDay(2200)
	if year := ends[space.Low][fieldpart.Year]; year != nil && len(numericChoices(year)) > 0 {
		years := slices.Concat(numericChoices(year), numericChoices(ends[space.High][fieldpart.Year]))
		first, last = space.NewYearsDay(int(years[0].number)), space.NewYearsDay(int(years[len(years)-1].number)+1)-1
	}
	if box := ends[space.Low][fieldpart.None]; box != nil {
		if day, ok := space.ParseDay(time.DateOnly, box.Min); ok {
			first = day
		}
	}
	if box := ends[space.High][fieldpart.None]; box != nil {
		if day, ok := space.ParseDay(time.DateOnly, box.Max); ok {
			last = day
		}
	}
	return first, last
}

func (end dateEnd) write(t time.Time, layout string) space.Query {
	q := space.Query{}
	for part, field := range end {
		switch part {
		case fieldpart.Day:
			q[field.Name] = []string{numbered(field, t.Day(), 31)}
		case fieldpart.Month:
			q[field.Name] = []string{numbered(field, int(t.Month()), 12)}
		case fieldpart.Year:
			q[field.Name] = []string{numbered(field, t.Year(), 0)}
		default:
			q[field.Name] = []string{space.FormatDay(layout, t)}
		}
	}
	return q
}

// numbered is a field's value for the number n. A list that has all such numbers goes by place, since
// its options may be names or count from 0.
func numbered(field *formmodel.Field, n, all int) string {
	if options := field.Options; all > 0 && (len(options) == all || len(options) == all+1) {
		return options[len(options)-all+n-1].Value
	}
	for _, c := range numericChoices(field) {
		if int(c.number) == n {
			return c.value
		}
	}
	return fmt.Sprintf("%02d", n)
}
