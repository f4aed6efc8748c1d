package crawl

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/trial"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Trace is told what the loop decides. Any of its functions may be nil.
type Trace struct {
	Form    func(context.Context, store.Form)
	Answer  func(ctx context.Context, form string, q probe.Question, a probe.Answer)
	Finding func(context.Context, handoff.Finding)

	StartSite  func(ctx context.Context, site string) (context.Context, func(error))
	StartForm  func(context.Context, store.Form) (context.Context, func(probe.Report, error))
	StartQuery func(context.Context, probe.Question) (context.Context, func(probe.Answer, error))
}

func (t Trace) site(ctx context.Context, site string) (context.Context, func(error)) {
	if t.StartSite == nil {
		return ctx, func(error) {}
	}
	return t.StartSite(ctx, site)
}

// traced runs work within the stage that start begins, if there is such a function.
func traced[Subject, Outcome any](ctx context.Context, start func(context.Context, Subject) (context.Context, func(Outcome, error)),
	subject Subject, work func(context.Context) (Outcome, error),
) (outcome Outcome, err error) {
	if start != nil {
		var end func(Outcome, error)
		ctx, end = start(ctx, subject)
		defer func() { end(outcome, failure(err)) }()
	}
	return work(ctx)
}

// failure is nil for the errors that only say that it is time to stop.
func failure(err error) error {
	if errors.Is(err, store.ErrBudget) || errors.Is(err, trial.ErrSetAside) || errors.As(err, new(store.Postponed)) {
		return nil
	}
	return err
}
