package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// A recipe's spans of dates are halved where an answer is capped. A site that says nothing of its cap, or
// shortens a long span, only gives that away later or when asked for less. So the spans that seemed whole
// are kept, and at the end the fullest is halved. If that brings new records, so are all that are like it.

// statedSpan is a span of a recipe's dates, and its answer.
type statedSpan struct {
	reading
	within formmodel.Query
	axis   fit.Axis
}

func (s statedSpan) days() int { return s.axis.Each.Dates.Days }

// readSpans reads q for each span of an axis of dates.
func (p *planner) readSpans(ctx context.Context, q formmodel.Query, axis fit.Axis) (t division, err error) {
	for part := range axis.Spans(p.session.Today()) {
		dates, _ := p.firstOf(ctx, part) // a span is one query
		r, err := p.read(ctx, Needed, query.Merged(q, dates), p.cap.overflows)
		if err != nil {
			return t, err
		}
		span, halves := statedSpan{r, q, part}, division{}
		if r.capped && span.days() > 1 {
			halves, err = p.halve(ctx, span)
		} else {
			err = p.readEverySetting(ctx, r.query)
			if span.sample = nil; span.days() > 1 {
				p.wholeSpans = append(p.wholeSpans, span)
			}
		}
		if err != nil {
			return t, err
		}
		t.matches += max(p.cap.matches(r), halves.matches)
	}
	return t, nil
}

func (p *planner) halve(ctx context.Context, span statedSpan) (division, error) {
	dates := *span.axis.Each.Dates
	dates.Days = (dates.Days + 1) / 2
	span.axis.Each.Dates = &dates
	halves, err := p.readSpans(ctx, span.within, span.axis)
	if err == nil && p.addsUp(span.reading, halves) {
		p.settle(span.reading, halves)
		form := p.session.Form()
		key := query.Key(form, span.query)
		p.atLongest = slices.DeleteFunc(p.atLongest, func(o part) bool { return query.Key(form, o.query) == key })
	}
	return halves, err
}

// halveEarlier halves the spans that seemed whole and may not be.
func (p *planner) halveEarlier(ctx context.Context) error {
	const minAlike = 5 // records; fewer are often the same number by chance
	tooFull, tooLong := 0, 0
	for len(p.wholeSpans) > 0 {
		if p.cap.certain && p.cap.size > 0 {
			tooFull = p.cap.size
		}
		at := slices.IndexFunc(p.wholeSpans, func(s statedSpan) bool {
			return s.records == tooFull && tooFull > 0 && (!s.exact || !p.cap.totalsPassCap) || s.days() >= tooLong && tooLong > 0
		})
		known := at >= 0
		if !known {
			most := slices.MaxFunc(p.wholeSpans, func(a, b statedSpan) int { return a.records - b.records }).records
			at = slices.IndexFunc(p.wholeSpans, func(s statedSpan) bool { return s.records == most })
		}
		span := p.wholeSpans[at]
		p.wholeSpans = slices.Delete(p.wholeSpans, at, at+1)
		likeCap := span.records == p.cap.most && (IsRound(span.records) ||
			span.records >= minAlike && slices.ContainsFunc(p.wholeSpans, func(s statedSpan) bool { return s.records == span.records }))
		if !known && (span.records == 0 || !likeCap && span.days() <= shortRange) {
			return nil
		}
		found := p.session.Found()
		if _, err := p.halve(ctx, span); err != nil {
			return err
		}
		switch {
		case known:
		case p.session.Found() == found:
			return nil
		case likeCap:
			tooFull = span.records
		default:
			p.cap.size, p.cap.certain, tooLong = 0, false, span.days()
		}
	}
	return nil
}
