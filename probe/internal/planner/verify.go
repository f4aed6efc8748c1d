package planner

import (
	"context"
	"maps"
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
	passed, witnesses, failed := 0, 0, false
	checks, wanted := v.checks(doubtful)
	for i, q := range checks {
		if s.partial || passed == wanted || i >= enough && passed == 0 && !doubtful || p.history.static(enough+1) {
			break
		}
		r, err := p.read(ctx, Check, q, func(r reading) bool {
			return r.gain > 0 || !doubtful && r.pages >= 2 || s.exact && r.exact && r.total == p.knownMatches(s.reading, q)
		})
		failed = failed || r.failed || r.broken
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
	if failed && passed < wanted && (doubtful || passed == 0) {
		p.session.Doubt("the site failed on the queries that were to check the listing")
	}
	return v.decide(ctx, doubtful, passed, witnesses)
}

// decide accepts or rejects a listing after so many checks, with so many records, have found nothing new.
func (v *verifier) decide(ctx context.Context, doubtful bool, passed, witnesses int) error {
	p, s := v.p, v.p.listing
	unchecked := doubtful && passed == 0 && !p.history.static(enough)
	switch {
	case s.partial, unchecked && slices.ContainsFunc(p.dimensions(), func(d dimension) bool { return d.divides(s.query) }):
		return v.reject(ctx, doubtful)
	case s.unfinished && !s.split:
		return v.reject(ctx, false)
	case passed > 0:
		p.mark(s.reading, IsUncapped)
	}
	if shortened, err := p.checkLongRanges(ctx); shortened || err != nil {
		return err
	}
	if !s.checked && len(p.variations.queue) > 0 {
		s.checked = true
		return nil // the other settings go first
	}
	if err := p.lookForBlanks(ctx, witnesses); err != nil {
		return err
	}
	if doubtful && passed > 0 && !s.exact && IsUsualLimit(s.records) && len(p.facets)+len(p.spans) == 0 {
		p.session.Presume(witnesses, "the listing ends where a cap would, and the site states no total")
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
		r, err := p.check(ctx, span.closed(s.query, max(span.first, newYearsDay(1970)), slices.Min(append(days, today))-1), afterOnePage)
		span.hidesOlder = r.gain > 0 && (!s.capped || s.split) || r.refused && !r.failed && span.preset
		return span.hidesOlder, err
	}
	return false, nil
}

// checks lists narrow queries, and says how many must pass. Options cost more than words, so they come
// first only for a listing that is in doubt.
func (v *verifier) checks(doubtful bool) (checks []formmodel.Query, wanted int) {
	p, s := v.p, v.p.listing
	if doubtful && s.records <= largeCap && (!s.exact || IsUsualLimit(s.records)) {
		if checks, wanted = p.broadQueries(s.reading); len(checks) > 0 {
			return checks, wanted
		}
	}
	if doubtful && len(p.spans) > 0 && (p.spans[0].dates == nil || p.spans[0].dates.settled) {
		checks = append(checks, p.spans[0].half(s.reading))
	}
	if p.box == nil {
		return append(checks, p.narrowQueries(s.reading)...), v.checksWanted(doubtful)
	}
	return append(p.narrowQueries(s.reading), checks...), v.checksWanted(doubtful)
}

// broadQueries check a listing that ends just where a cap would. The cap may hide a single record, so
// between them they match all of the listing if they can, and otherwise nearly all.
func (p *planner) broadQueries(within reading) (queries []formmodel.Query, wanted int) {
	const maxOptions, broadShare, broadPages = 30, 0.7, 3
	for _, s := range p.spans {
		if halves := s.halves(within); halves != nil {
			return halves, len(halves)
		}
	}
	for _, f := range p.facets {
		if len(f.values) <= maxOptions && f.divides(within.query) && (queries == nil || len(f.values) < len(queries)) {
			queries = f.options(within.query)
		}
	}
	if queries != nil || p.box == nil || strings.Contains(preset(p.box), "=") {
		return queries, len(queries)
	}
	for _, word := range p.keywords[0].matching(2*enough, min(broadShare*float64(p.lexicon.Len()), float64(broadPages*p.history.pageSize))) {
		queries = append(queries, query.With(nil, p.box.Name, word))
	}
	return queries, enough
}

// knownMatches is how many of a listing's records should match a check, or -1 if they do not show it.
// Where the site's total is the same, the check's further pages can hold nothing new.
func (p *planner) knownMatches(within reading, check formmodel.Query) int {
	if len(within.sample) < within.records {
		return -1
	}
	for _, s := range p.spans {
		for i, half := range s.halves(within) {
			if maps.EqualFunc(half, check, slices.Equal) {
				positions := slices.Sorted(slices.Values(s.positions(within)))
				middle := positions[len(positions)/2]
				return len(slices.DeleteFunc(positions, func(at int64) bool { return i == lowEnd && at > middle || i == highEnd && at < middle }))
			}
		}
	}
	if p.box != nil && len(check) == 1 && len(check[p.box.Name]) == 1 && p.lexicon.Len() == within.records {
		return p.lexicon.Count(check[p.box.Name][0])
	}
	return -1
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
