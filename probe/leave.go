package probe

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/trial"
)

// leaving records that the crawl has had [Adaptive] leave a form early, as it does with one that only repeats
// another form. Package trial has the reasons.
type leaving struct {
	judge    trial.Judge // nil outside a crawl
	stop     Stop        // empty if the form was not left
	requests int         // that the session had made by then
}

// onTrial does the default strategy's work, unless the crawl has it leave the form.
func (s *Session) onTrial(ctx context.Context, work func(context.Context) error) error {
	judge := s.left.judge
	if judge == nil {
		return work(ctx)
	}
	defer judge.End()
	err := judge.Begin(ctx, s.sender.requests == 0)
	if err == nil {
		err = work(ctx)
	}
	switch {
	case errors.Is(err, trial.ErrCopy):
		s.left.stop = Duplicate
	case errors.Is(err, trial.ErrSetAside):
		s.left.stop, s.sender.end = Exhausted, nil
	default:
		return err
	}
	s.left.requests = s.sender.requests
	return nil
}

// wasLeft reports whether the form was left, and no strategy has asked it anything since.
func (s *Session) wasLeft() bool { return s.left.stop != "" && s.left.requests == s.sender.requests }
