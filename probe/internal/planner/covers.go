package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// Covers reports whether some queries, each read whole, leave out nothing that a form can show: one of
// them is open, or they go through the one choice that the form insists on.
func Covers(form *formmodel.Form, queries []formmodel.Query) bool {
	c := readControls(form)
	asked := map[uint64]bool{}
	for _, q := range queries {
		asked[query.Key(form, q)] = true
	}
	if !asked[query.Key(form, c.widest)] || len(c.fixed) > 1 || c.box != nil && preset(c.box) != "" {
		return false
	}
	for _, choice := range c.fixed {
		for _, setting := range choice.settings {
			if choice.box || !asked[query.Key(form, query.With(c.widest, choice.name, setting...))] {
				return false
			}
		}
	}
	return true
}

// Narrows reports whether a query asks only part of a collection for its words, by its own choices or by presets.
func Narrows(form *formmodel.Form, q formmodel.Query) bool {
	return slices.ContainsFunc(form.Fields, func(f *formmodel.Field) bool {
		values, set := q[f.Name]
		if !set {
			values = f.Default
		}
		_, isMode := anyWordOption(f)
		if len(values) == 0 || values[0] == "" || isMode || !slices.Contains(narrowingRoles, f.Role) {
			return false
		}
		return len(f.Options) == 0 || slices.Contains(choices(f), values[0])
	})
}

var narrowingRoles = []formmodel.Role{formmodel.RoleFilter, formmodel.RoleRangeLow, formmodel.RoleRangeHigh, formmodel.RoleDate}

// Splitter reads queries whole for another strategy, and keeps what it learns of the site between them.
type Splitter struct{ p *planner }

// NewSplitter returns a splitter that sends only what it is given, and narrower queries.
func NewSplitter(s Session) *Splitter {
	p := blankPlanner(s)
	p.forTask, p.tactic = true, "split a capped answer"
	return &Splitter{p}
}

// ReadAll reads all the matches of q, in parts if it is capped.
func (s *Splitter) ReadAll(ctx context.Context, q formmodel.Query) error {
	_, err := s.p.readAll(ctx, q, s.p.dimensions())
	return err
}
