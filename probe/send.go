package probe

import (
	"context"
	"fmt"
	"maps"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// merged returns a new query with the values of all the given ones. Later ones win.
func merged(queries ...formmodel.Query) formmodel.Query {
	all := formmodel.Query{}
	for _, q := range queries {
		maps.Copy(all, q)
	}
	return all
}

// request fills the form with q, at the largest page size known. It leaves out any links that q names.
func (s *sender) request(q formmodel.Query) (formmodel.Request, error) {
	fields, _ := space.SplitLinks(space.Query(merged(q, s.fixed)))
	request, err := s.buttons.on(s.form).Request(merged(s.size.choice, formmodel.Query(fields)))
	if err != nil {
		return request, fmt.Errorf("probe: %w: %s: %w", ErrImpossible, fields, err)
	}
	return s.size.apply(request, formmodel.Query(fields)), nil
}

// send asks for the first page of a query.
func (s *sender) send(ctx context.Context, q formmodel.Query) (Answer, error) {
	request, err := s.request(q)
	if err != nil {
		return Answer{}, err
	}
	_, links := space.SplitLinks(space.Query(q))
	if len(links) == 0 {
		return s.search(ctx, q, request)
	}
	if direct, ok := s.links.Direct(request, links); ok {
		return s.ask(ctx, Question{Query: q, Page: 1, Request: direct})
	}
	return s.sendThroughSession(ctx, q, request)
}

// search submits the form.
func (s *sender) search(ctx context.Context, q formmodel.Query, request formmodel.Request) (Answer, error) {
	s.tokens.Uses++
	a, err := s.ask(ctx, Question{Query: q, Page: 1, Request: request})
	switch {
	case err != nil:
		return a, err
	case s.size.mayBeRefused(s.form, a):
		return s.sendAtPresetSize(ctx, q)
	case s.buttons.isInDoubt(a):
		return s.sendByOtherButton(ctx, q, a)
	case !a.Stale:
		s.size.observe(request, a.Verdict == response.Error && !a.TooMany)
	}
	return a, nil
}
