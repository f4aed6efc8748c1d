package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// facet is a choice that can be left open. It divides a query by its options.
type facet struct {
	name   string
	values []string
	labels map[string]string // by value
	inert  bool              // its options were found to make no difference
}

func newFacet(field *formmodel.Field) *facet {
	f := &facet{name: field.Name, values: choices(field), labels: map[string]string{}}
	for _, option := range field.Options {
		f.labels[option.Value] = option.Label
	}
	return f
}

// options are q with each of the facet's values.
func (f *facet) options(q formmodel.Query) (parts []formmodel.Query) {
	for _, value := range f.values {
		parts = append(parts, query.With(q, f.name, value))
	}
	return parts
}

func (f *facet) merit(_ reading, parts int) int { return meritOfOptions(len(f.values), parts) }

func (f *facet) divides(q formmodel.Query) bool { return !f.inert && len(q[f.name]) != 1 }

func (f *facet) divide(ctx context.Context, p *planner, whole reading, rest []dimension) (division, error) {
	const maxRefusals = 3
	t := division{needsValueIn: f.name}
	var twins []reading // parts that look like the whole: one may be it, but two show that the field does not narrow
	var refused []reading
	for _, value := range f.likeliest(whole) {
		r, err := p.read(ctx, Needed, query.With(whole.query, f.name, value), func(r reading) bool { return p.willSplit(r, rest) })
		switch {
		case err != nil:
			return t, err
		case r.refused:
			refused = append(refused, r)
			if len(refused) == maxRefusals && t.matches == 0 {
				for _, r := range refused {
					p.mark(r, IsSettled) // it is the field that the site refuses, and the whole stays open
				}
				return t, nil
			}
		case r.capped && (r.fingerprint == whole.fingerprint || p.cap.trusts(whole) && r.total == whole.total):
			twins = append(twins, r)
			if len(twins) == 2 {
				f.inert = true
				p.mark(twins[0], IsSettled)
				p.mark(twins[1], IsSettled)
				return division{}, nil
			}
		default:
			if _, err = p.readRest(ctx, r, rest); err != nil {
				return t, err
			}
			t.matches += p.cap.matches(r)
		}
		if p.cap.trusts(whole) && t.matches == whole.total && !p.hasRecordsInNoPart(whole) {
			break // the other options have nothing
		}
	}
	for _, r := range twins {
		if _, err := p.readRest(ctx, r, rest); err != nil {
			return t, err
		}
		t.matches += p.cap.matches(r)
	}
	t.leavesOut = p.hasRecordsInNoPart(whole)
	return t, nil
}

// likeliest puts first the options that a query's records mention, such as the models of its make.
func (f *facet) likeliest(whole reading) []string {
	const maxText, maxUnordered = 1 << 15, 30
	if len(f.values) <= maxUnordered {
		return f.values // neighbours are alike, which helps to size their windows
	}
	var text strings.Builder
	for _, record := range whole.sample {
		if text.Len() < maxText {
			text.WriteString(record.Title + " " + record.Text + " ")
		}
	}
	var mentioned, others []string
	for _, value := range f.values {
		if strings.Contains(text.String(), f.labels[value]) {
			mentioned = append(mentioned, value)
		} else {
			others = append(others, value)
		}
	}
	return slices.Concat(mentioned, others)
}
