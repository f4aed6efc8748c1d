package cover

import (
	"context"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// walk moves a window along a range, from the low end to the high. A window that turns out too full is
// dropped, and a narrower one takes its place. How wide to make each is in sizing.go.
type walk struct {
	*rangeCutter
	d    *division
	unit int64 // all the places here are in steps of this length
	course

	behind    *ledger.Set // the records of the last window
	fruitless int         // windows in a row that were refused, or were too full and yet had nothing new
	alike     int         // narrowest windows in a row that had the same answer as the whole
}

const maxFruitlessWindows = 12

// cutIntoWindows cuts a region that is too full into windows that fit.
func cutIntoWindows(ctx context.Context, r *rangeCutter, d *division) (bool, error) {
	outer := r.Within(d.whole.region())
	w := &walk{rangeCutter: r, d: d, unit: r.Step}
	if outer.To-outer.From <= r.Step && !r.Discrete {
		w.unit = 1
	}
	w.from, w.last = floorDiv(outer.From, w.unit), -floorDiv(-outer.To, w.unit)
	w.first = w.from
	w.push(d.whole.answer, w.last, r.sizing.weight)
	for len(w.ahead) > 0 && !r.hasNoEffect && w.fruitless < maxFruitlessWindows {
		if err := w.advance(ctx); err != nil {
			return false, err
		}
	}
	w.finish()
	return len(w.ahead) == 0 && !r.hasNoEffect, nil
}

func floorDiv(n, by int64) int64 { return int64(math.Floor(float64(n) / float64(by))) }

func (w *walk) part(from, to int64) *task {
	return w.d.part(w.window(w.d.whole.region(), from*w.unit, to*w.unit))
}

// steps are where some records lie.
func (w *walk) steps(records []space.Record) []int64 {
	positions := w.Positions(records)
	for i := range positions {
		positions[i] = floorDiv(positions[i], w.unit)
	}
	return positions
}

// least is the width of a window that cannot be narrowed.
func (w *walk) least() int64 {
	if w.Discrete && w.ends == endsIncluded {
		return 0
	}
	return 1
}

// isTooFull also holds for a refusal, where the whole was refused too: it then means "too many".
func (w *walk) isTooFull(t *task) bool {
	return w.capacity.isFull(t.answer) || t.answer.End == ledger.Refused && w.d.whole.answer.End == ledger.Refused
}

func (w *walk) advance(ctx context.Context) error {
	to := w.end()
	t, isNarrowest := w.part(w.from, to), to-w.from <= w.least()
	if isNarrowest {
		t.avoid = append(slices.Clip(t.avoid), w.d.by)
	}
	if err := w.d.lookUntil(ctx, t, func(a survey.Answer) bool { return w.d.cutters.willCut(t, a) }); err != nil {
		return err
	}
	w.discoverColumn(t.answer, to)
	switch {
	case w.isTooFull(t) && !isNarrowest:
		w.push(t.answer, to, surpriseWeight)
		return nil
	case t.answer.End == ledger.Refused && !w.isTooFull(t), t.answer.End == ledger.Forbidden:
		w.fruitless += maxFruitlessWindows / 3
		w.paired = w.paired || w.from == w.first || to == w.last
		return nil
	case w.isTooFull(t) && to > w.from && !w.hasFractions(t):
		if isSplit, err := w.splitEnds(ctx, to); isSplit || err != nil {
			return err
		}
	case w.isTooFull(t) && to > w.from:
		t.avoid = w.d.whole.avoid // it is cut again, in finer steps
	}
	if err := w.settle(ctx, t, to, to+1-w.least()); err != nil {
		return err
	}
	return w.learnEnds(ctx, t.answer, t.region())
}

// settle makes a window a part, and moves on from it.
func (w *walk) settle(ctx context.Context, t *task, to, next int64) error {
	w.alike++
	if !w.d.repeatsWhole(t.answer) {
		w.alike = 0
	}
	if w.hasNoEffect = w.hasNoEffect || w.alike >= 2; w.hasNoEffect {
		return nil
	}
	found, a := w.site.Found()-t.answer.New, t.answer
	if err := w.d.add(ctx, t); err != nil {
		return err
	}
	if w.site.Found() > found {
		w.fruitless = 0
	} else if w.isTooFull(t) && !t.isSecondWay && len(w.d.whole.node.Cuts) == 1 {
		w.fruitless++
	}
	w.pass(a, to, next)
	return nil
}

// hasFractions reports whether some of a window's values lie between two steps.
func (w *walk) hasFractions(t *task) bool {
	return w.unit > 1 && !w.Discrete && slices.ContainsFunc(w.Positions(t.answer.Sample), func(at int64) bool { return at%w.unit != 0 })
}

// splitEnds asks for each end of a narrowest window by itself, since many records may have one value.
// It reports false if the site does not count a window's ends in, so that this cannot be done.
func (w *walk) splitEnds(ctx context.Context, to int64) (bool, error) {
	if w.ends == endsLeftOut || w.Listed && !w.Discrete {
		return false, nil
	}
	points := []*task{w.part(w.from, w.from), w.part(to, to)}
	for _, point := range points {
		if err := w.d.look(ctx, point); err != nil {
			return false, err
		}
	}
	if w.ends == endsUnknown && !points[0].answer.HasMatches() && !points[1].answer.HasMatches() {
		w.ends = endsLeftOut
		return false, nil
	}
	w.ends = endsIncluded
	if err := w.settle(ctx, points[0], w.from, to); err != nil {
		return false, err
	}
	return true, w.settle(ctx, points[1], to, to+1)
}

// learnEnds finds out whether windows need to share their ends, once that has begun to cost many rows.
func (w *walk) learnEnds(ctx context.Context, a survey.Answer, region space.Region) error {
	const costlyOneIn = 8
	behind := w.behind
	w.behind = ledger.SetOf(a.Observation)
	if behind == nil || w.ends != endsUnknown || !w.Discrete {
		return nil
	}
	if shared := len(a.Records) - behind.Lacks(a.Records); shared == 0 || shared*costlyOneIn < len(a.Records) {
		return nil
	}
	at := w.Within(region).From
	point, err := w.site.Read(ctx, ledger.Trial, region.With(w.window(region, at, at)), survey.AfterOnePage)
	if err == nil && point.HasMatches() {
		w.ends = endsIncluded
		if len(w.ahead) > 0 && w.from < w.last {
			w.from++ // the last window has had it
		}
	}
	return err
}

// discoverColumn looks for the column when names have not shown it. It is the one by which all of a
// window's records lie in the window, and many of the whole's do not.
func (w *walk) discoverColumn(a survey.Answer, to int64) {
	if w.sizing.knowsColumn || len(a.Sample) < minTelling {
		return
	}
	inside := func(c space.Column, records []space.Record) (n int) {
		for _, record := range records {
			value, ok := c.Value(record)
			if at := floorDiv(w.Place(value), w.unit); ok && w.from <= at && at <= to {
				n++
			}
		}
		return n
	}
	for _, c := range append([]space.Column{w.Column}, space.NumberColumns(a.Sample[0])...) {
		if inside(c, a.Sample) == len(a.Sample) && 4*inside(c, w.d.sample()) < 3*len(w.d.sample()) {
			w.Column, w.sizing.knowsColumn = c, true
			return
		}
	}
}
