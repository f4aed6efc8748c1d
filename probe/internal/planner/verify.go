package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// verifier checks a listing with a few narrow queries. A new record among their answers shows that the
// listing was silently capped, or that it did not match everything.
type verifier struct{ p *planner }

// enough is how many checks must find only known records.
const enough = 3

func (*verifier) name() string { return "check the listing" }

func (v *verifier) expectedGain() float64 { return mandatoryIf(v.p.listing != nil) }

func (v *verifier) step(ctx context.Context) error {
	p, s := v.p, v.p.listing
	if err := p.splitEarlier(ctx); err != nil {
		return err
	}
	if hides, err := v.hidesOlder(ctx); hides || err != nil {
		p.mark(s.reading, IsSettled)
		p.setSize(0)
		p.listing = nil
		return err
	}
	doubtful := s.capped && !s.split
	passed, witnesses, wanted := 0, 0, v.checksWanted(doubtful)
	for i, q := range v.checks(doubtful) {
		if s.partial || passed == wanted || i >= enough && passed == 0 && !doubtful || p.history.static(enough+1) {
			break
		}
		r, err := p.read(ctx, Trial, q, func(r reading) bool { return r.gain > 0 || !doubtful && r.pages >= 2 })
		switch {
		case err != nil:
			return err
		case r.gain > 0 && s.prefixes != nil && s.prefixes.hasNewLetters():
			return s.prefixes.walkFromTheTop(ctx, p, nil)
		case r.gain > 0:
			p.cap.certain = p.cap.certain || doubtful && p.cap.most == s.records
			return v.reject(ctx, doubtful && p.cap.most == s.records)
		case r.records > 0 && r.fingerprint != s.fingerprint:
			passed, witnesses = passed+1, witnesses+r.records
		}
	}
	unchecked := doubtful && passed == 0 && !p.history.static(enough)
	switch {
	case s.partial, unchecked && slices.ContainsFunc(p.dimensions(), func(d dimension) bool { return d.divides(s.query) }):
		return v.reject(ctx, doubtful)
	case s.unfinished && !s.split:
		return v.reject(ctx, false)
	case passed > 0:
		p.mark(s.reading, IsUncapped)
	}
	if !s.checked && len(p.variations.queue) > 0 {
		s.checked = true
		return nil // the other settings go first
	}
	if s.needsValue || s.tooMany && s.presumed {
		p.session.Presume(witnesses)
	}
	return p.conclude(Complete)
}

// checksWanted is fewer where the site's own count has borne the listing out.
func (v *verifier) checksWanted(doubtful bool) int {
	p, s := v.p, v.p.listing
	switch counted := s.exact && s.total == p.session.Found() && !doubtful; {
	case s.walked, counted && s.split && len(s.query) == 0:
		return 0
	case counted && s.records > smallTotal, p.box == nil && !doubtful && !s.needsValue && !s.presumed:
		return enough - 1
	}
	return enough
}

// hidesOlder reports whether a range of dates that is left open shows only the latest records.
func (v *verifier) hidesOlder(ctx context.Context) (bool, error) {
	p, s := v.p, v.p.listing
	for _, span := range p.spans {
		if span.dates == nil || span.constrained || span.hidesOlder || span.isOneDay() {
			continue
		}
		today, days := dayOf(p.session.Today()), span.positions(s.reading)
		if len(days) == 0 && !span.preset || len(days) > 0 && (slices.Min(days) < today-2*yearDays || s.records > len(s.sample) && !span.preset) {
			continue
		}
		if err := p.settleLayout(ctx, span, s.reading); err != nil || span.inert {
			return false, err
		}
		r, err := p.read(ctx, Trial, span.closed(s.query, max(span.first, newYearsDay(1970)), slices.Min(append(days, today))-1), afterOnePage)
		span.hidesOlder = r.gain > 0 && (!s.capped || s.split) || r.refused && span.preset
		return span.hidesOlder, err
	}
	return false, nil
}

// checks lists narrow queries. Options cost more than words, so they come first only for a listing that is in doubt.
func (v *verifier) checks(doubtful bool) []formmodel.Query {
	p, s := v.p, v.p.listing
	var checks []formmodel.Query
	if doubtful && len(p.spans) > 0 && (p.spans[0].dates == nil || p.spans[0].dates.settled) {
		checks = append(checks, p.spans[0].half(s.reading))
	}
	if p.box == nil {
		return append(checks, p.narrowQueries(s.reading)...)
	}
	return append(p.narrowQueries(s.reading), checks...)
}

// narrowQueries should each match about a page of a listing's records: by words in the main box, by
// those of another box's own column, or by options.
func (p *planner) narrowQueries(within reading) (queries []formmodel.Query) {
	const maxFacets = 2
	for _, k := range p.keywords {
		if x := p.listing.prefixes; k.field != p.box && k.own.isEmpty() || x != nil && x.field == k.field || len(queries) > 0 || strings.Contains(preset(k.field), "=") {
			continue
		}
		for _, word := range k.narrow(2 * enough) {
			q := query.With(nil, k.field.Name, word)
			if p.listing.walked {
				q = query.Merged(within.query, q)
			}
			queries = append(queries, q)
		}
	}
	if p.box != nil && (within.records > largeCap || !within.capped && within.pages != 1) {
		return queries
	}
	for _, f := range p.facets[:min(maxFacets, len(p.facets))] {
		for _, i := range []int{len(f.values) - 1, len(f.values) / 2} {
			queries = append(queries, query.With(within.query, f.name, f.values[i]))
		}
	}
	return queries
}

// reject reads the listing in parts if it was capped, and otherwise leaves the form to other tactics.
func (v *verifier) reject(ctx context.Context, capped bool) error {
	p, s := v.p, v.p.listing
	if capped {
		p.cap.size = s.records
		return p.splitListing(ctx)
	}
	if p.cap.wrongTotals || !s.partial && !s.unfinished {
		p.setSize(0)
	}
	if s.walked {
		return p.conclude(Complete) // no other query would be taken; the ledger has the gaps
	}
	p.listing = nil
	return nil
}
