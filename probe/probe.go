// Package probe decides which queries to send to one form, and when to stop.
//
// A [Strategy] chooses queries and hands them to a [Session], which does the rest: requests, paging,
// tokens, budgets and counting. [Adaptive] is the default strategy. A crawl calls [Run] for each form.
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
