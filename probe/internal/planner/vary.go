package planner

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// fixedChoice is a field that narrows every answer, because it has no option for "any" or must be filled.
// Or it only seems to, and changes the order or the look.
type fixedChoice struct {
	name     string
	box      bool       // it takes any text, so there may be more values than the source has
	settings [][]string // other than the one that queries have
	paid     bool       // some setting brought new records
	idle     int        // settings in a row that brought only known records, or were refused
	empty    int        // settings in a row that had no records
}

// spent reports whether the field has shown that it is not worth varying.
func (a *fixedChoice) spent() bool {
	const (
		idleOncePaid = 25 // its settings may overlap for a long stretch, as postal codes do
		idleAtFirst  = 2  // then it only sorts, or changes the look
		emptyAtFirst = 30 // many settings of a true filter have nothing
	)
	if a.paid {
		return a.idle >= idleOncePaid
	}
	return a.idle >= idleAtFirst || a.empty >= emptyAtFirst
}

// variations asks a good query again at the other settings of each fixed choice, and goes on to combine
// only those that bring new records.
type variations struct {
	p     *planner
	queue []variation
	rate  gainRate
}

// variation is a query that is yet to be varied along the fixed choices from one on.
type variation struct {
	reading
	choice int
}

func (v *variations) offer(r reading) { v.push(r, 0) }

func (v *variations) push(r reading, choice int) {
	if choice < len(v.p.fixed) {
		r.sample = nil
		v.queue = append(v.queue, variation{r, choice})
	}
}

func (*variations) name() string { return "other settings" }

func (v *variations) expectedGain() float64 {
	if len(v.queue) == 0 || v.p.listing != nil || v.p.box == nil {
		return mandatoryIf(len(v.queue) > 0)
	}
	const patience = 10
	return v.rate.expectedGain(patience)
}

func (v *variations) step(ctx context.Context) error {
	from := v.queue[0]
	v.queue = v.queue[1:]
	v.push(from.reading, from.choice+1)
	a := v.p.fixed[from.choice]
	for _, setting := range a.settings {
		if a.spent() || len(from.query[a.name]) > 0 {
			break
		}
		r, err := v.try(ctx, from.reading, a, setting)
		if err != nil {
			return err
		}
		v.rate.add(r.gain, r.requests)
		switch {
		case r.gain > 0:
			a.paid, a.idle, a.empty = true, 0, 0
			v.p.setSize(0)
		case r.records > 0 || r.refused:
			a.idle++
			continue
		default:
			a.empty++
		}
		v.push(r, from.choice+1)
	}
	return nil
}

// try reads one setting, but no further than its first pages if it looks like the same records again.
func (v *variations) try(ctx context.Context, from reading, a *fixedChoice, setting []string) (reading, error) {
	same := func(r reading) bool {
		return r.gain == 0 && r.total <= from.total && (!a.paid || r.total == from.total && r.exact)
	}
	r, err := v.p.read(ctx, query.With(from.query, a.name, setting...), func(r reading) bool {
		return v.p.willSplit(r, v.p.dimensions()) || same(r) && r.pages >= 2
	})
	if err != nil || same(r) {
		return r, err
	}
	return v.p.readRest(ctx, r, v.p.dimensions())
}
