package probe

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/habit"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// tokens finds out whether a form's tokens are good for one submission only.
type tokens habit.Tokens

// oneTime takes two failures as proof, since one may be a token that ran out of time.
func (t *tokens) oneTime() bool { return t.Spent >= 2 }

// submit asks for a query's first page, with a token that the site accepts.
func (s *sender) submit(ctx context.Context, q formmodel.Query) (Answer, error) {
	if _, err := s.request(q); err != nil {
		return Answer{}, err
	}
	if s.tokens.oneTime() && s.tokens.Uses > 0 {
		return s.reloadAndSend(ctx, q)
	}
	a, err := s.send(ctx, q)
	if s.tokens.Uses == 1 {
		s.tokens.First = a.Reason
	}
	if err != nil || !a.Stale && !s.mayBeStale(a) {
		return a, err
	}
	uses := s.tokens.Uses
	again, err := s.reloadAndSend(ctx, q)
	switch {
	case !a.Stale && again.Verdict == response.Error && again.Reason == a.Reason:
		s.tokens.Innocent = append(s.tokens.Innocent, a.Reason)
		s.errors = max(s.errors-1, 0) // it is one refusal
	case uses == 2:
		s.tokens.Spent++
	default:
		s.tokens.Spent = 0
	}
	return again, err
}

// mayBeStale reports whether a refusal may be of a used token, in words that the judge does not know.
// A fresh form shows that, and is tried once for each wording.
func (s *sender) mayBeStale(a Answer) bool {
	const maxInnocent = 3 // a refusal that quotes the query is worded anew each time
	t := &s.tokens
	if a.Verdict != response.Error || a.TooMany || a.Forbidden || isDown(a) || s.end != nil || s.target.Reload == nil {
		return false
	}
	changed := t.Uses > 1 && (s.answered || a.Reason != t.First)
	return changed && len(t.Innocent) < maxInnocent && !slices.Contains(t.Innocent, a.Reason) && mayHoldToken(s.form)
}

// mayHoldToken reports whether a form has a hidden value that is named like a token, or is as long as one.
func mayHoldToken(form *formmodel.Form) bool {
	const shortestToken = 8
	return slices.ContainsFunc(form.Fields, func(f *formmodel.Field) bool {
		value := strings.Join(f.Default, "")
		return f.Type == "hidden" && value != "" &&
			(weburl.MentionsToken(f.Name) || len(value) >= shortestToken && (form.Method == http.MethodPost || strings.ContainsAny(value, "0123456789")))
	})
}

func (s *sender) reloadAndSend(ctx context.Context, q formmodel.Query) (Answer, error) {
	if err := s.reload(ctx); err != nil {
		return Answer{}, err
	}
	return s.send(ctx, q)
}

func (s *sender) reload(ctx context.Context) error {
	if err := s.mayAsk(ctx); err != nil || s.target.Reload == nil {
		return err
	}
	form, err := s.target.Reload(ctx)
	if err != nil {
		return s.stop(err)
	}
	s.requests++
	s.tokens.Uses = 0
	if form != nil {
		s.form = form
	}
	return nil
}
