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

// Many forms carry a hidden token, which the site takes only for a while or only once. A query that is refused
// for its token is sent again from a freshly loaded form. Once tokens are seen to last for one use, the form is
// loaded before every query.

// tokens finds out whether a form's tokens are good for one submission only.
type tokens habit.Tokens

// oneTime takes two failures as proof, since one may be a token that ran out of time.
func (t *tokens) oneTime() bool { return t.Spent >= 2 }

// submit asks for a query's first page, with a token that the site accepts.
func (s *submitter) submit(ctx context.Context, q formmodel.Query) (Answer, error) {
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
		s.sender.errors = max(s.sender.errors-1, 0) // the two answers are one refusal of the query
	case uses == 2:
		s.tokens.Spent++
	default:
		s.tokens.Spent = 0
	}
	return again, err
}

// mayBeStale reports whether a refusal may be of a used token, in words that the judge does not know.
// A fresh form shows that, and is tried once for each wording.
func (s *submitter) mayBeStale(a Answer) bool {
	const maxInnocent = 3 // a refusal that quotes the query is worded anew each time
	t := &s.tokens
	if !isRefusal(a) {
		return false
	}
	if s.sender.end != nil || s.sender.target.Reload == nil {
		return false // no fresh form can be had
	}
	// A token works on its first use, so the site must have answered otherwise then.
	changed := t.Uses > 1 && (s.sender.answered || a.Reason != t.First)
	isUntriedWording := len(t.Innocent) < maxInnocent && !slices.Contains(t.Innocent, a.Reason)
	return changed && isUntriedWording && mayHoldToken(s.form)
}

// mayHoldToken reports whether a form has a hidden value that is named like a token, or is as long as one.
func mayHoldToken(form *formmodel.Form) bool {
	const shortestToken = 8
	return slices.ContainsFunc(form.Fields, func(f *formmodel.Field) bool {
		value := strings.Join(f.Default, "")
		if f.Type != "hidden" || value == "" {
			return false
		}
		if weburl.MentionsToken(f.Name) {
			return true
		}
		// A form that is sent by GET seldom has a token, so a plain word such as "advanced" is not taken for one there.
		return len(value) >= shortestToken && (form.Method == http.MethodPost || strings.ContainsAny(value, "0123456789"))
	})
}

func (s *submitter) reloadAndSend(ctx context.Context, q formmodel.Query) (Answer, error) {
	if err := s.reload(ctx); err != nil {
		return Answer{}, err
	}
	return s.send(ctx, q)
}

func (s *submitter) reload(ctx context.Context) error {
	if err := s.sender.mayAsk(ctx); err != nil || s.sender.target.Reload == nil {
		return err
	}
	form, err := s.sender.target.Reload(ctx)
	if err != nil {
		return s.sender.stop(err)
	}
	s.sender.requests++
	s.tokens.Uses = 0
	if form != nil {
		s.form = form
	}
	return nil
}
