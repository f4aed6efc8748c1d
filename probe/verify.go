package probe

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// verifier checks a sweep with a few narrow queries. A new record among their answers shows that the
// sweep was silently capped, or that it did not match everything.
type verifier struct{ *planner }

func (v *verifier) promise() float64 { return dueIf(v.sweep != nil) }

func (v *verifier) play(ctx context.Context) error {
	const enough = 3
	s := v.sweep
	doubtful := s.capped && !s.split
	passed := 0
	for _, q := range v.checks(doubtful) {
		if s.partial || passed == enough || v.history.static(enough+1) {
			break
		}
		r, err := v.read(ctx, q, func(r reading) bool { return r.gain > 0 || !doubtful && r.pages >= 2 })
		switch {
		case err != nil:
			return err
		case r.gain > 0:
			return v.refute(ctx, doubtful && v.limit.most == s.records)
		case r.records > 0 && r.print != s.print:
			passed++
		}
	}
	if s.partial || doubtful && passed == 0 && !v.history.static(enough) && len(v.spans) > 0 {
		return v.refute(ctx, doubtful)
	}
	if s.unfinished && !s.split {
		return v.refute(ctx, false) // a page failed, and took the rest with it
	}
	if s.withheld {
		return v.conclude(Exhausted) // with no sight of the whole, nothing shows that the parts add up to it
	}
	return v.conclude(Complete)
}

// checks lists narrow queries. Options cost more than words, so they are kept for a sweep that is in doubt.
func (v *verifier) checks(doubtful bool) []formmodel.Query {
	var checks []formmodel.Query
	if (doubtful || v.sweep.pages == 1) && !v.sweep.split && (v.box == nil || v.sweep.records <= 1000) {
		for _, f := range v.facets[:min(2, len(v.facets))] {
			for _, i := range []int{len(f.values) - 1, len(f.values) / 2} {
				checks = append(checks, with(v.sweep.query, f.name, f.values[i]))
			}
		}
	}
	if doubtful && len(v.spans) > 0 {
		checks = append([]formmodel.Query{v.spans[0].half(v.sweep.reading)}, checks...)
	}
	if v.box == nil {
		return checks
	}
	var byWord []formmodel.Query
	for _, word := range v.keywords[0].narrow(6) {
		byWord = append(byWord, with(nil, v.box.Name, word))
	}
	return append(byWord, checks...)
}

// refute reads the sweep in parts if it was capped, and otherwise leaves the form to other tactics.
func (v *verifier) refute(ctx context.Context, capped bool) error {
	if capped {
		v.limit.size = v.sweep.records
		return v.splitSweep(ctx)
	}
	if v.limit.unsound || !v.sweep.partial && !v.sweep.unfinished {
		v.census.whole = 0
	}
	v.sweep = nil
	return nil
}
