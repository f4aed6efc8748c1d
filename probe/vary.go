package probe

import (
	"context"
)

// axis is a field that narrows every answer, because it has no option for "any" or must be filled.
// Or it only seems to, and changes the order or the look.
type axis struct {
	name     string
	box      bool       // it takes any text, so there may be more values than the source has
	settings [][]string // other than the one that queries have
	proven   bool       // some setting brought new records
	idle     int        // settings in a row that brought only known records, or were refused
	empty    int        // settings in a row that had no records
}

// spent reports whether the axis has shown that it is not worth varying.
func (a *axis) spent() bool {
	if a.proven {
		return a.idle >= 25
	}
	return a.idle >= 2 || a.empty >= 30
}

// variations asks a good query again at the other settings of each axis, and goes on to combine
// only those axes that bring new records.
type variations struct {
	*planner
	queue []variation
	gauge gauge
}

// variation is a query that is yet to be varied along the axes from one on.
type variation struct {
	reading
	axis int
}

func (v *variations) offer(r reading) { v.push(r, 0) }

func (v *variations) push(r reading, axis int) {
	if axis < len(v.axes) {
		r.sample = nil
		v.queue = append(v.queue, variation{r, axis})
	}
}

func (v *variations) promise() float64 {
	if len(v.queue) == 0 || v.sweep != nil || v.box == nil {
		return dueIf(len(v.queue) > 0)
	}
	return v.gauge.promise(10)
}

func (v *variations) play(ctx context.Context) error {
	from := v.queue[0]
	v.queue = v.queue[1:]
	v.push(from.reading, from.axis+1)
	a := v.axes[from.axis]
	for _, setting := range a.settings {
		if a.spent() || len(from.query[a.name]) > 0 {
			break
		}
		r, err := v.try(ctx, from.reading, a, setting)
		if err != nil {
			return err
		}
		v.gauge.add(r.gain, r.requests)
		switch {
		case r.gain > 0:
			a.proven, a.idle, a.empty, v.census.whole = true, 0, 0, 0
		case r.records > 0 || r.refused:
			a.idle++
			continue
		default:
			a.empty++
		}
		v.push(r, from.axis+1)
	}
	return nil
}

// try reads one setting, but no further than its first pages if it looks like the same records again.
func (v *variations) try(ctx context.Context, from reading, a *axis, setting []string) (reading, error) {
	same := func(r reading) bool {
		return r.gain == 0 && r.total <= from.total && (!a.proven || r.total == from.total && r.exact)
	}
	r, err := v.read(ctx, with(from.query, a.name, setting...), func(r reading) bool {
		return v.willSplit(r, v.dimensions()) || same(r) && r.pages >= 2
	})
	if err != nil || same(r) {
		return r, err
	}
	return v.complete(ctx, r, v.dimensions())
}
