package probe

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// span is a pair of fields for the two ends of a range. It divides a query by moving a window from
// the low end to the high, sized by how dense the last one was. That wastes fewer requests than
// halving, and needs no bounds: the first window and the last are left open.
type span struct {
	low, high string
	scale
	idle bool // it was found to make no difference
}

func newSpan(form *formmodel.Form, end *formmodel.Field) *span {
	low, high := end, form.Field(end.Partner)
	if high == nil || high == low {
		return nil
	}
	if end.Role == formmodel.RoleRangeHigh {
		low, high = high, low
	}
	s, ok := scaleOf(low, high)
	if !ok {
		return nil
	}
	return &span{low: low.Name, high: high.Name, scale: s}
}

func (s *span) parts() int { return 0 }

func (s *span) divides(q formmodel.Query) bool { return !s.idle && len(q[s.low])+len(q[s.high]) == 0 }

// whole states the widest range.
func (s *span) whole() formmodel.Query { return s.closed(nil, s.first, s.last) }

func (s *span) closed(q formmodel.Query, from, to int64) formmodel.Query {
	return with(with(q, s.low, s.format(from)), s.high, s.format(to))
}

// window narrows q to a range, and leaves open an end that is the scale's own.
func (s *span) window(q formmodel.Query, from, to int64) formmodel.Query {
	q = s.closed(q, from, to)
	if from == s.first {
		delete(q, s.low)
	}
	if to == s.last {
		delete(q, s.high)
	}
	return q
}

func (s *span) divide(ctx context.Context, p *planner, whole reading, rest []dimension) (int, error) {
	const maxBarrenWindows = 12
	w := walk{span: s, planner: p, parent: whole, rest: rest, from: s.first, step: s.width}
	w.ahead = []crowd{{to: s.last, matches: whole.total}}
	for !w.done && !s.idle && w.barren < maxBarrenWindows {
		if err := w.advance(ctx); err != nil {
			return 0, err
		}
	}
	if !w.done && !s.idle {
		return min(w.matches, max(whole.total-1, 0)), nil // it gave up, so the parts do not add up
	}
	return w.matches, nil
}

// walk is one pass of a window along a span.
type walk struct {
	*span
	planner *planner
	parent  reading
	rest    []dimension

	from, step int64
	ahead      []crowd // nested, the narrowest last
	matches    int
	sparse     int // windows in a row that were nearly empty
	barren     int // windows in a row that had records, but no new ones
	alike      int // least windows in a row that had the same answer as the whole
	done       bool
}

// crowd is a stretch from the window's start on that was too full.
type crowd struct {
	to      int64
	matches int // still unread in it; 0 or less if that is not known
}

// room is how many records a window should aim at. An overflow costs more when no total tells of it.
func (w *walk) room() (aim, limit float64) {
	limit = float64(max(w.planner.limit.size, w.parent.records, 1))
	if w.planner.limit.candid {
		return 0.85 * limit, limit
	}
	return 0.65 * limit, limit
}

// least is the width of a window that cannot be narrowed.
func (w *walk) least() int64 {
	if w.discrete {
		return 0
	}
	return 1
}

// end picks where the next window ends.
func (w *walk) end() int64 {
	aim, limit := w.room()
	next := w.ahead[len(w.ahead)-1]
	known := next.matches > 0 && w.planner.limit.candid
	to := w.from + max(w.step, w.least())
	switch {
	case known && float64(next.matches) <= limit, !known && w.sparse >= 2:
		w.sparse = 0
		return next.to
	case to < next.to:
		return to
	case known:
		return min(next.to, w.from+max(w.least(), int64(float64(next.to-w.from)*min(0.5, aim/float64(next.matches)))))
	}
	return min(next.to, w.from+max(w.least(), (next.to-w.from)/2))
}

func (w *walk) advance(ctx context.Context) error {
	p, to := w.planner, w.end()
	narrowest := to-w.from <= w.least()
	r, err := p.read(ctx, w.window(w.parent.query, w.from, to), func(r reading) bool {
		return !narrowest && p.limit.overflows(r) || p.willSplit(r, w.rest)
	})
	aim, _ := w.room()
	switch {
	case err != nil:
		return err
	case r.refused:
		w.barren += 4
		return nil
	case r.capped && !narrowest:
		if top := len(w.ahead) - 1; to == w.ahead[top].to {
			w.ahead[top].matches = r.total
			if !p.limit.overflows(r) {
				w.ahead[top].matches = 0
			}
			return nil
		}
		w.ahead = append(w.ahead, crowd{to: to, matches: r.total})
		w.step = int64(float64(to-w.from) * min(0.7, aim/max(float64(r.total), 1)))
		if r.total <= r.records {
			w.step = (to - w.from) / 2
		}
		return nil
	case r.capped && !w.discrete:
		return w.untie(ctx, r, to)
	}
	if r, err = w.settle(ctx, r); err == nil {
		w.pass(r, to, to+1-w.least())
	}
	return err
}

// settle completes a window that will not be narrowed.
func (w *walk) settle(ctx context.Context, r reading) (reading, error) {
	if w.alike++; !r.capped || r.print != w.parent.print {
		w.alike = 0
	}
	if w.idle = w.alike >= 2; w.idle {
		return r, nil
	}
	return w.planner.complete(ctx, r, w.rest)
}

// untie reads a narrowest window that is too full, which it mostly is because many records have the
// value at one of its ends.
func (w *walk) untie(ctx context.Context, crowded reading, to int64) error {
	p, matches, gain := w.planner, 0, 0
	for _, at := range []int64{w.from, to} {
		r, err := p.read(ctx, w.closed(w.parent.query, at, at), func(r reading) bool { return p.willSplit(r, w.rest) })
		if err == nil {
			r, err = w.settle(ctx, r)
		}
		if err != nil {
			return err
		}
		matches, gain = matches+r.matches(), gain+r.gain
	}
	if matches >= crowded.matches() {
		crowded.gain, crowded.total = crowded.gain+gain, matches
		w.pass(crowded, to, min(to+1, w.last))
		return nil
	}
	crowded, err := p.complete(ctx, crowded, w.rest)
	w.pass(crowded, to, to)
	return err
}

// pass moves on from a window that has been read, and sizes the next.
func (w *walk) pass(r reading, to, next int64) {
	aim, _ := w.room()
	n := r.matches()
	if w.matches == 0 && n > 0 {
		w.width = max(1, to-w.first) // a better guess for the next walk
	}
	w.matches += n
	if r.gain > 0 {
		w.barren = 0
	} else if n > 0 {
		w.barren++
	}
	if w.sparse++; float64(n) > aim/4 {
		w.sparse = 0
	}
	growth := min(3, aim/float64(max(n, 1)))
	w.step = int64(float64(to-w.from+1-w.least())*growth+0.5) - 1 + w.least()
	w.from, w.done = next, to == w.last
	for len(w.ahead) > 1 && w.ahead[len(w.ahead)-1].to < w.from+w.least() {
		w.ahead = w.ahead[:len(w.ahead)-1]
	}
	for i := range w.ahead {
		w.ahead[i].matches -= n
	}
}
