package planner

import (
	"context"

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
	s := v.p.listing
	doubtful := s.capped && !s.split
	passed := 0
	for _, q := range v.checks(doubtful) {
		if s.partial || passed == enough || v.p.history.static(enough+1) {
			break
		}
		r, err := v.p.read(ctx, q, func(r reading) bool { return r.gain > 0 || !doubtful && r.pages >= 2 })
		switch {
		case err != nil:
			return err
		case r.gain > 0:
			return v.reject(ctx, doubtful && v.p.cap.most == s.records)
		case r.records > 0 && r.fingerprint != s.fingerprint:
			passed++
		}
	}
	if s.partial || doubtful && passed == 0 && !v.p.history.static(enough) && len(v.p.spans) > 0 {
		return v.reject(ctx, doubtful)
	}
	if s.unfinished && !s.split {
		return v.reject(ctx, false) // a page failed, and took the rest with it
	}
	if s.tooMany {
		return v.p.conclude(Exhausted) // with no sight of the whole, nothing shows that the parts add up to it
	}
	return v.p.conclude(Complete)
}

// checks lists narrow queries. Options cost more than words, so they are kept for a listing that is in doubt.
func (v *verifier) checks(doubtful bool) []formmodel.Query {
	var checks []formmodel.Query
	if (doubtful || v.p.listing.pages == 1) && !v.p.listing.split && (v.p.box == nil || v.p.listing.records <= largeCap) {
		for _, f := range v.p.facets[:min(2, len(v.p.facets))] {
			for _, i := range []int{len(f.values) - 1, len(f.values) / 2} {
				checks = append(checks, query.With(v.p.listing.query, f.name, f.values[i]))
			}
		}
	}
	if doubtful && len(v.p.spans) > 0 {
		checks = append([]formmodel.Query{v.p.spans[0].half(v.p.listing.reading)}, checks...)
	}
	if v.p.box == nil {
		return checks
	}
	var byWord []formmodel.Query
	for _, word := range v.p.keywords[0].narrow(2 * enough) {
		byWord = append(byWord, query.With(nil, v.p.box.Name, word))
	}
	return append(byWord, checks...)
}

// reject reads the listing in parts if it was capped, and otherwise leaves the form to other tactics.
func (v *verifier) reject(ctx context.Context, capped bool) error {
	if capped {
		v.p.cap.size = v.p.listing.records
		return v.p.splitListing(ctx)
	}
	if v.p.cap.wrongTotals || !v.p.listing.partial && !v.p.listing.unfinished {
		v.p.setSize(0)
	}
	v.p.listing = nil
	return nil
}
