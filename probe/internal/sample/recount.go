package sample

import (
	"context"
	"math"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// recount ends a search by words with a few narrow ones, each read whole, if the answers so far give
// no basis for an estimate: long answers are left early or capped, and show mostly the same records.
type recount struct {
	*search
	words []string
	begun bool
}

func (*recount) name() string { return "check the estimate" }

func (c *recount) expectedGain() float64 {
	isOver := c.begun && len(c.words) == 0
	needsEstimate := c.site.Size == 0 && c.site.Found() >= fairSample && !c.site.RepeatsOtherForms()
	if c.main() == nil || isOver || !needsEstimate {
		return 0
	}
	return math.Nextafter(negligible, 1)
}

func (c *recount) step(ctx context.Context) error {
	const (
		maxWords = 8
		fill     = 0.6 // of a page, so that a word seldom needs a second
		maxPages = 3
	)
	k := c.main()
	if !c.begun {
		c.begun, c.words = true, k.matching(maxWords, min(0.25, fill*float64(c.site.PageSize())/float64(c.site.Found())))
	}
	if _, hasEstimate := c.site.Ledger.Unseen(c.site.Ledger.Observations()); hasEstimate || len(c.words) == 0 {
		c.words = nil
		return nil
	}
	word := c.words[0]
	c.words = c.words[1:]
	k.use(word)
	_, err := c.site.Read(ctx, ledger.Sample, k.with(word), func(a survey.Answer) bool { return a.Pages >= maxPages })
	return err
}
