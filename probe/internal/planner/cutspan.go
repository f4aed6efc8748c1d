package planner

import (
	"context"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// A site may answer a long range of dates with only its last or first few months, and the total that it
// states is then that of the shortened range. So a listing whose queries stated long ranges is checked by
// asking for the stretches in which it has no record: a site that shortens those too shows new ones.
// The dates are then walked in windows no longer than some answer has been seen to cover.

const (
	shortRange    = 31 // days, which every site is taken to honour until one has shortened a range
	shortestRange = 6
	pagesToCheck  = 3
)

// daysSeen are the dates of the records that queries with a range of dates have brought.
type daysSeen struct {
	days      map[int64]bool
	low, high int64 // of the answer being read
	longest   int64 // the most days between two records of one answer
}

// noteDays enters the dates of a page of r, for each range that all queries state.
func (p *planner) noteDays(r *reading, records []response.Record) {
	for _, s := range p.spans {
		if s.dates == nil || !s.constrained && len(p.base[s.low]) == 0 {
			continue
		}
		seen := &s.seen
		if seen.days == nil {
			seen.days = map[int64]bool{}
		}
		if r.pages == 1 {
			seen.low, seen.high = s.last, s.first
		}
		for _, day := range s.positions(reading{sample: records}) {
			seen.days[day], seen.low, seen.high = true, min(seen.low, day), max(seen.high, day)
			seen.longest = max(seen.longest, seen.high-seen.low)
		}
	}
}

// stretch is a range of days, with both its ends.
type stretch struct{ from, to int64 }

// checkLongRanges reports whether the site has shortened the listing's dates, and then reads what it left out.
func (p *planner) checkLongRanges(ctx context.Context) (shortened bool, err error) {
	for _, s := range p.spans {
		stated := s.constrained || len(p.base[s.low]) > 0
		if s.dates == nil || !stated || s.inert || s.isOneDay() || p.listing.walked && s.walkedBy <= shortRange && !s.shortened {
			continue
		}
		shown, asked, err := p.findLeftOut(ctx, s)
		if err != nil {
			return false, err
		}
		if shown.gain > 0 {
			return true, p.walkShortened(ctx, s, shown, asked)
		}
	}
	return false, nil
}

// findLeftOut returns an answer with new records from a stretch that the listing should have covered, if there is one.
func (p *planner) findLeftOut(ctx context.Context, s *span) (r reading, asked stretch, err error) {
	within := p.listing.query
	if x := p.listing.prefixes; x != nil {
		within = x.tried.query
	}
	for _, alternatives := range s.bareStretches(dayOf(p.session.Today()), p.session.Found()) {
		for _, asked = range alternatives {
			if p.listing.walked {
				asked.from = max(asked.from, asked.to-s.walkedBy)
			}
			if asked.from, asked.to = max(asked.from, s.first), min(asked.to, s.last); asked.from > asked.to {
				continue
			}
			r, err = p.check(ctx, s.closed(within, asked.from, asked.to), func(r reading) bool { return r.gain > 0 || r.pages >= pagesToCheck })
			if err != nil || r.gain > 0 {
				return r, asked, err
			}
			if r.records > 0 && r.fingerprint != p.listing.fingerprint {
				break
			}
		}
	}
	return reading{}, asked, nil
}

// bareStretches lists the checks to make. Each is some stretches, of which the first that has records decides.
// They include the known records at their ends, so an empty answer shows that the records' dates are not
// the ones that the form selects by, or that the site keeps the start of a range. A short stretch, and fixed
// distances from today, then stand in.
func (s *span) bareStretches(today int64, found int) [][]stretch {
	if found == 0 {
		return [][]stretch{{{today - shortRange + 1, today}}}
	}
	older := []stretch{{s.first, today - yearDays - 1}, {s.first, today - 3*shortRange}, {s.first, today - shortRange}, {today - 2*shortRange, today - shortRange}}
	days := slices.Sorted(maps.Keys(s.seen.days))
	if len(days) == 0 {
		return [][]stretch{older}
	}
	checks := [][]stretch{slices.Insert(older, 0, stretch{s.first, days[0]}, stretch{days[0] - shortRange + 1, days[0]})}
	var longest stretch
	for i, day := range days {
		next := today
		if i+1 < len(days) {
			next = days[i+1]
		}
		if next-day > longest.to-longest.from {
			longest = stretch{day, next}
		}
	}
	if longest.to-longest.from > shortRange {
		checks = append(checks, []stretch{longest})
	}
	return checks
}

// walkShortened walks the dates of a site that has shortened them, as an answer for the asked stretch has shown.
func (p *planner) walkShortened(ctx context.Context, s *span, shown reading, asked stretch) error {
	const doubt = "the site shortens a long range of dates, and how long a one it takes is not known"
	p.setSize(0)
	if s.shortened || len(p.listing.query) > 0 || p.listing.prefixes != nil {
		p.session.Doubt(doubt)
		return p.conclude(Exhausted)
	}
	s.shortened = true
	w := &dateWalk{p: p, span: s, width: shortestRange}
	if days := s.positions(shown); len(days) > 0 && slices.Min(days) >= asked.from && slices.Max(days) <= asked.to {
		w.width = max(w.width, s.seen.longest*3/4) // the dates shown may be a little off those that select
		w.knownBack = max(0, dayOf(p.session.Today())-slices.Min(slices.Collect(maps.Keys(s.seen.days))))
	} else {
		p.session.Doubt(doubt)
	}
	p.session.Note("the site shortens a long range of dates, so it was asked for %d days at a time", w.width+1)
	return w.walkBothWays(ctx)
}
