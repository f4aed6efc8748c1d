package planner

import (
	"context"
	"math"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// recount ends a search by words with a few narrow ones, each read whole, if the answers so far give
// no basis for an estimate: long answers are left early or capped, and show mostly the same records.
type recount struct {
	p     *planner
	words []string
	begun bool
}

const maxRecounts = 8

func (*recount) name() string { return "check the estimate" }

func (c *recount) expectedGain() float64 {
	p := c.p
	if p.box == nil || c.begun && len(c.words) == 0 || p.session.Found() < fairSample || p.size > 0 || p.repeatsOtherForms() {
		return 0
	}
	return math.Nextafter(negligible, 1)
}

func (c *recount) step(ctx context.Context) error {
	p, k := c.p, c.p.keywords[0]
	if !c.begun {
		c.begun, c.words = true, k.narrow(maxRecounts)
	}
	if len(c.words) == 0 || p.session.HasEstimate() {
		c.words = nil
		return nil
	}
	word := c.words[0]
	c.words = c.words[1:]
	k.use(word)
	_, err := p.read(ctx, Sample, query.With(nil, p.box.Name, word), func(r reading) bool { return r.pages > 2 })
	return err
}
