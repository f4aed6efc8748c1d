package probe

import (
	"context"
	"fmt"
	"maps"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// submitter fills in the form and gets the first page of a query. It finds out on the way how the site wants
// that done: with which button (buttons.go), at which page size (pagesize.go) and with how fresh a token (token.go).
type submitter struct {
	sender *sender
	form   *formmodel.Form // as it was last loaded

	tokens  tokens
	size    pageSize
	buttons buttons
	links   *source.Links
	held    *heldSearch // nil if there has been none
}

// merged returns a new query with the values of all the given ones. Later ones win.
func merged(queries ...formmodel.Query) formmodel.Query {
	all := formmodel.Query{}
	for _, q := range queries {
		maps.Copy(all, q)
	}
	return all
}

// request fills the form with q, at the largest page size known. It leaves out any links that q names.
func (s *submitter) request(q formmodel.Query) (formmodel.Request, error) {
	fields, _ := space.SplitLinks(space.Query(merged(q, s.sender.fixed)))
	request, err := s.buttons.on(s.form).Request(merged(s.size.choice, formmodel.Query(fields)))
	if err != nil {
		return request, fmt.Errorf("probe: %w: %s: %w", ErrImpossible, fields, err)
	}
	return s.size.apply(request, formmodel.Query(fields)), nil
}

// send asks for the first page of a query.
func (s *submitter) send(ctx context.Context, q formmodel.Query) (Answer, error) {
	request, err := s.request(q)
	if err != nil {
		return Answer{}, err
	}
	_, links := space.SplitLinks(space.Query(q))
	if len(links) == 0 {
		return s.search(ctx, q, request)
	}
	if direct, ok := s.links.Direct(request, links); ok {
		return s.sender.ask(ctx, Question{Query: q, Page: 1, Request: direct})
	}
	return s.sendThroughSession(ctx, q, request)
}

// search submits the form.
func (s *submitter) search(ctx context.Context, q formmodel.Query, request formmodel.Request) (Answer, error) {
	s.tokens.Uses++
	a, err := s.sender.ask(ctx, Question{Query: q, Page: 1, Request: request})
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

// sendAtPresetSize asks again with the form's own size, and keeps to that if it is answered.
func (s *submitter) sendAtPresetSize(ctx context.Context, q formmodel.Query) (Answer, error) {
	choice := s.size.choice
	s.size.choice = nil
	s.size.doubts++
	a, err := s.send(ctx, q)
	if err != nil || a.Verdict == response.Error && !a.TooMany {
		s.size.choice = choice
	}
	return a, err
}

// sendByOtherButton asks again by each other button, and keeps to the first that brings records.
func (s *submitter) sendByOtherButton(ctx context.Context, q formmodel.Query, first Answer) (Answer, error) {
	b := &s.buttons
	b.isTrying, b.doubts = true, b.doubts+1
	defer func() { b.isTrying = false }()
	candidates := b.choice.Candidates()
	for _, place := range candidates[1:] {
		b.choice.Prefer(place)
		if a, err := s.submit(ctx, q); err != nil || a.Verdict == response.Results {
			return a, err
		}
	}
	b.choice.Prefer(candidates[0])
	return first, nil
}
