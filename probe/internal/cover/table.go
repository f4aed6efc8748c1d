package cover

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// This file is the work of probe.Task: it reads only what the caller's table of values describes.

// Table reads all the matches of the caller's own queries: its ways to fill the whole form, or if
// there are none, its values for one field at a time. Nothing is claimed beyond those.
func (c *Cover) Table(ctx context.Context, fields []string) error {
	required := requirements{search: c.search, nearby: c.nearby, forTable: true}
	if err := required.fill(ctx); err != nil {
		return err
	}
	c.tree.Stated, c.site.Tactic = true, "the table"
	if err := c.closeEach(ctx, c.site.Assignments(ctx)); err != nil {
		return err
	}
	if len(c.tree.Roots) == 0 {
		if err := c.closeEach(ctx, c.ownValues(ctx, fields)); err != nil {
			return err
		}
	}
	if len(c.tree.Roots) == 0 {
		c.site.Note("the table has no value for any field of this form")
		return survey.NoValue
	}
	return c.work.run(ctx)
}

// closeEach makes a root of each query, and reads all of its matches.
func (c *Cover) closeEach(ctx context.Context, queries iter.Seq2[space.Query, error]) error {
	for q, err := range queries {
		if err == nil {
			err = c.divider.close(ctx, c.tree.addRoot(c.site.Space.Narrowed(q)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ownValues yields a query for each of the caller's values, leaving out those that were learned from records.
func (c *Cover) ownValues(ctx context.Context, fields []string) iter.Seq2[space.Query, error] {
	return func(yield func(space.Query, error) bool) {
		for _, name := range fields {
			// A value that only lets a search through, as a postal code does, would by itself ask for everything.
			if len(fields) > 1 && c.onlyAdmits(name) {
				continue
			}
			for value, err := range c.site.Values(ctx, name) {
				if !value.Learned && !yield(space.One(name, value.Text), err) {
					return
				}
			}
		}
	}
}

// onlyAdmits reports whether a field is one that a search needs filled, but that does not say what is wanted.
func (c *Cover) onlyAdmits(name string) bool {
	for _, preset := range c.site.Space.Presets {
		if preset.Name == name {
			return preset.Endless && preset.Required
		}
	}
	box := c.site.Space.Box(name)
	return box != nil && box.ForCodes
}
