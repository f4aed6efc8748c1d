// Package probe decides which queries to send to a search form, and when to stop.
//
// A [Strategy] chooses the queries. It hands each to a [Session], which fills in the form, reads every page
// of the answer and keeps to the budget. The default strategy, [Adaptive], tries to get every record. This
// one asks for two years only:
//
//	twoYears := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
//		for _, year := range []string{"2023", "2024"} {
//			if _, err := s.Submit(ctx, formmodel.Query{"year": {year}}); err != nil {
//				return err
//			}
//		}
//		return nil
//	})
//	engine, err := hiddenweb.New(hiddenweb.Config{Strategy: twoYears})
//
// Whichever strategy asks a form, its [Report] says how sure it is that every record was found.
// A crawl calls [Run] for each form. Call it yourself only if you make the requests yourself.
package probe

import "context"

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
