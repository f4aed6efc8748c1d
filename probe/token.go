package probe

import (
	"context"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// tokens finds out whether a form's tokens are good for one submission only.
type tokens struct {
	uses  int // submissions since the form was loaded
	spent int // times in a row that a token failed on its second use
}

// oneTime takes two failures as proof, since one may be a token that ran out of time.
func (t *tokens) oneTime() bool { return t.spent >= 2 }

// submit asks for a query's first page, with a token that the site accepts.
func (s *Session) submit(ctx context.Context, q formmodel.Query) (Answer, error) {
	if _, err := s.request(q); err != nil {
		return Answer{}, err
	}
	if s.tokens.oneTime() && s.tokens.uses > 0 {
		return s.reloadAndSend(ctx, q)
	}
	a, err := s.send(ctx, q)
	if err != nil || !a.Stale {
		return a, err
	}
	if s.tokens.uses == 2 {
		s.tokens.spent++
	} else {
		s.tokens.spent = 0
	}
	return s.reloadAndSend(ctx, q)
}

func (s *Session) reloadAndSend(ctx context.Context, q formmodel.Query) (Answer, error) {
	if err := s.reload(ctx); err != nil {
		return Answer{}, err
	}
	return s.send(ctx, q)
}

func (s *Session) reload(ctx context.Context) error {
	if err := s.mayAsk(ctx); err != nil || s.target.Reload == nil {
		return err
	}
	form, err := s.target.Reload(ctx)
	if err != nil {
		return s.stop(err)
	}
	s.requests++
	s.tokens.uses = 0
	if form != nil {
		s.form = form
	}
	return nil
}

func (s *Session) send(ctx context.Context, q formmodel.Query) (Answer, error) {
	request, err := s.request(q)
	if err != nil {
		return Answer{}, err
	}
	s.tokens.uses++
	a, err := s.ask(ctx, Question{Query: q, Page: 1, Request: request})
	if err == nil && s.size.mayBeRefused(s.form, a) {
		return s.sendAtPresetSize(ctx, q)
	}
	if err == nil && !a.Stale {
		s.size.observe(request, a.Verdict == response.Error && !a.TooMany)
	}
	return a, err
}

// request fills the form with q, at the largest page size known.
func (s *Session) request(q formmodel.Query) (formmodel.Request, error) {
	q = query.Merged(q, s.guide.fixed)
	request, err := s.form.Request(query.Merged(s.size.choice, q))
	if err != nil {
		return request, fmt.Errorf("probe: %w: %s: %w", ErrImpossible, query.Describe(q), err)
	}
	return s.size.apply(request, q), nil
}
