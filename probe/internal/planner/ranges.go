package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// span is a pair of fields for the two ends of a range. It divides a query into windows. It needs no
// bounds: the first window and the last are left open.
type span struct {
	low, high   string
	names       []string // of all its fields
	dates       *dates   // nil for numbers
	constrained bool     // every query states it, so every record that can be had has a value in it
	hidesOlder  bool     // left open, it shows only the latest records
	preset      bool     // the page narrows it
	scale
	column    column  // where records show their value
	known     bool    // a window has borne that out
	weight    float64 // the matches that a sampled record stood for in the last walk
	spread    []int64 // where the records of the last long walk lay, in order
	inert     bool    // it was found to make no difference
	paired    bool    // the site refused one end without the other
	hasBlanks bool    // some records have no value, and so are in no window

	seen      daysSeen
	walkedBy  int64 // the width of the windows, if all of its dates were walked
	shortened bool  // the site answers a long range of dates with a part of it
}

// newSpan returns the range that a field is an end of, or nil. A lone date is a range of one day.
func newSpan(form *formmodel.Form, end *formmodel.Field) *span {
	low, high := end, form.Field(end.Partner)
	switch {
	case high == nil && end.Role == formmodel.RoleDate && (end.Required || preset(end) != ""):
		high = low
	case high == nil || high == low:
		return nil
	case end.Role == formmodel.RoleRangeHigh:
		low, high = high, low
	}
	s := &span{low: low.Name, high: high.Name, names: []string{low.Name, high.Name}, column: columnOf(low), weight: 2}
	if s.dates = newDates(form, low, high); s.dates != nil {
		s.scale, s.names = s.dates.scale(), s.dates.names()
		s.column.shape, s.column.parse = dateShape, s.dates.read
		return s
	}
	var ok bool
	if s.scale, ok = scaleOf(low, high); !ok || low == high {
		return nil
	}
	return s
}

func (s *span) isOneDay() bool { return s.low == s.high }

func (s *span) divides(q formmodel.Query) bool { return !s.inert && len(q[s.low])+len(q[s.high]) == 0 }

func (s *span) merit(whole reading, parts int) int {
	s.inspect(whole)
	switch {
	case s.hasBlanks:
		return lastResort
	case s.listed:
		return meritOfOptions(int(s.last-s.first), parts)
	case direction(s.positions(whole)) != 0:
		return firstChoice
	}
	return 0
}

// positions returns where on the scale a reading's records lie, in their order, or nil if they do not show it.
func (s *span) positions(r reading) []int64 {
	var positions []int64
	for _, record := range r.sample {
		if value, ok := s.column.value(record); ok {
			positions = append(positions, s.place(value))
		}
	}
	if 2*len(positions) < len(r.sample) {
		return nil
	}
	return positions
}

// inspect looks among a reading's records for some that have no value.
func (s *span) inspect(r reading) {
	if !s.hasBlanks && s.divides(r.query) && len(r.sample) >= minCap {
		n := len(s.positions(r))
		s.hasBlanks = n > 0 && n < len(r.sample)
	}
}

// half narrows a reading's query to a half of the range in which a cap would have hidden records.
func (s *span) half(r reading) formmodel.Query {
	positions := s.positions(r)
	if len(positions) == 0 {
		return s.window(r.query, min(s.first+s.width, s.last), s.last)
	}
	middle := slices.Sorted(slices.Values(positions))[len(positions)/2]
	if middle = min(max(middle, s.first), s.last); direction(positions) < 0 {
		return s.window(r.query, s.first, middle)
	}
	return s.window(r.query, middle, s.last)
}

// halves divides a reading's query at the middle of its records, or returns nil if it cannot.
func (s *span) halves(r reading) []formmodel.Query {
	positions := slices.Sorted(slices.Values(s.positions(r)))
	if len(positions) == 0 || s.isOneDay() || s.hasBlanks || !s.divides(r.query) || s.dates != nil && !s.dates.settled {
		return nil
	}
	middle := positions[len(positions)/2]
	if middle <= max(positions[0], s.first) || middle >= min(positions[len(positions)-1], s.last) {
		return nil
	}
	return []formmodel.Query{s.window(r.query, s.first, middle), s.window(r.query, middle, s.last)}
}

// whole states the widest range.
func (s *span) whole() formmodel.Query { return s.closed(nil, s.first, s.last) }

func (s *span) closed(q formmodel.Query, from, to int64) formmodel.Query {
	return s.withEnd(s.withEnd(q, lowEnd, from), highEnd, to)
}

// The ends of a range.
const (
	lowEnd = iota
	highEnd
)

func (s *span) withEnd(q formmodel.Query, end int, at int64) formmodel.Query {
	if s.dates != nil {
		return query.Merged(q, s.dates.write(end, at))
	}
	return query.With(q, []string{s.low, s.high}[end], s.format(at))
}

// window narrows q to a range. An end that is the scale's own stays as q has it.
func (s *span) window(q formmodel.Query, from, to int64) formmodel.Query {
	if s.paired {
		return s.closed(q, from, to)
	}
	if from != s.first {
		q = s.withEnd(q, lowEnd, from)
	}
	if to != s.last {
		q = s.withEnd(q, highEnd, to)
	}
	return q
}

func (s *span) divide(ctx context.Context, p *planner, whole reading, rest []dimension) (t division, err error) {
	if err := p.settleLayout(ctx, s, whole); err != nil || s.inert {
		return division{}, err
	}
	if !s.constrained {
		defer func() { t.needsValueIn = s.low }()
	}
	if way := direction(s.positions(whole)); way != 0 && !s.listed {
		return s.followOrder(ctx, p, whole, way, rest)
	}
	t, err = s.walk(ctx, p, whole, s.first, s.last, rest)
	if err == nil && s.discrete && !s.hasBlanks && !s.inert && !p.addsUp(whole, t) {
		s.discrete = false // a window must have left out its upper end, so they need to overlap
		t, err = s.walk(ctx, p, whole, s.first, s.last, rest)
	}
	return t, err
}

// direction is 1 for positions in rising order, -1 for falling, and 0 for any other or too few to tell.
func direction(positions []int64) int {
	if len(positions) < minCap || len(slices.Compact(slices.Clone(positions))) < 4 {
		return 0
	}
	if slices.IsSorted(positions) {
		return 1
	}
	if slices.IsSortedFunc(positions, func(a, b int64) int { return int(b - a) }) {
		return -1
	}
	return 0
}

// followOrder reads an answer that is in the order of the range. The cap then wastes nothing: each query
// starts where the last was cut off.
func (s *span) followOrder(ctx context.Context, p *planner, whole reading, way int, rest []dimension) (division, error) {
	var all division
	from, to := s.first, s.last
	for r := whole; ; {
		var err error
		if r.unfinished || from != s.first || to != s.last {
			if r, err = p.read(ctx, Needed, s.window(whole.query, from, to), toTheEnd); err != nil {
				return all, err
			}
			if r.capped && (from != s.first || to != s.last) {
				p.mark(r, IsSettled) // the next window takes over where it was cut off
			}
		}
		if !r.capped {
			return all.plus(division{matches: r.matches(), leavesOut: s.hasBlanks || r.refused || r.unfinished}), nil
		}
		positions := s.positions(r)
		if len(positions) == 0 || len(r.sample) < r.records || slices.Min(positions) < from || slices.Max(positions) > to {
			t, err := s.walk(ctx, p, r, from, to, rest)
			return all.plus(t), err
		}
		edge := positions[len(positions)-1]
		all.matches += slices.Index(positions, edge)
		if positions[0] == edge { // ties fill the answer, and must be split another way
			t, err := s.walk(ctx, p, r, edge, min(edge+1, to), rest)
			if all, edge = all.plus(t), edge+int64(way); err != nil || edge < from || edge > to {
				return all, err
			}
		}
		wider := to - from
		if way > 0 {
			from = edge
		} else {
			to = min(to, edge+1)
		}
		if to-from == wider || direction(positions) == -way {
			t, err := s.walk(ctx, p, r, from, to, rest)
			return all.plus(t), err
		}
	}
}
