// Package probe decides which queries to send to one form, and when to stop.
//
// A [Strategy] chooses queries and hands them to a [Session], which does the rest: requests, paging,
// tokens, budgets and counting. [Adaptive] is the default strategy.
package probe

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// Strategy chooses the queries for a form.
//
// Probe is called once a form, for several forms at a time. After a restart it is called again and
// its finished queries are answered from the store, so it should make the same choices when it is
// given the same answers.
type Strategy interface {
	Probe(context.Context, *Session) error
}

// StrategyFunc makes a function a Strategy.
type StrategyFunc func(context.Context, *Session) error

// Probe calls f.
func (f StrategyFunc) Probe(ctx context.Context, s *Session) error { return f(ctx, s) }

// Target is a form to be asked, and how far to go.
type Target struct {
	Form        *formmodel.Form
	Site        Site
	Text        string  // the site's own words, from the pages seen so far
	MaxRequests int     // 0 means no limit
	Coverage    float64 // the estimated share of the records to stop at; 0 means all
}

// Run has a strategy ask a form; nil means [Adaptive]. The report holds even when there is an error,
// which is the strategy's own or the Site's.
func Run(ctx context.Context, strategy Strategy, target Target) (Report, error) {
	switch {
	case target.Form == nil || target.Site == nil:
		return Report{}, errors.New("probe: a Target needs a Form and a Site")
	case target.MaxRequests < 0:
		return Report{}, errors.New("probe: Target.MaxRequests is negative")
	case !(target.Coverage >= 0 && target.Coverage <= 1):
		return Report{}, errors.New("probe: Target.Coverage is not a share from 0 to 1")
	case strategy == nil:
		strategy = Adaptive{}
	}
	s := newSession(target)
	err := s.finish(strategy.Probe(ctx, s))
	return s.Report(), err
}
