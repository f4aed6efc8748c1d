package crawl

import (
	"context"
	"iter"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// withoutSecrets is a step as the store and the caller may see it: without the site's session IDs, and
// with placeholders for the seeds' keys.
func (v *visit) withoutSecrets(step store.Step) store.Step {
	keys, journal := v.run.plan.Secrets, step.Journal
	withoutSessions := func(text string) string { return weburl.WithoutSessions(text, v.client.CookieName) }
	step.Journal = nil
	step = secret.Rewrite(step, v.publicText)
	step.Journal = secret.Rewrite(journal, func(text string) string {
		// A resumed crawl knows its records by the journal's links, so they keep all that an ID rests on.
		if bare := withoutSessions(text); bare == text || !changesID(text, bare) {
			text = bare
		}
		return keys.Hide(text)
	})
	return step
}

// publicText is one text as [visit.withoutSecrets] leaves it.
func (v *visit) publicText(text string) string {
	return v.run.plan.Secrets.Hide(weburl.WithoutSessions(text, v.client.CookieName))
}

// changesID reports whether a text is a link that would give its record another ID once it is edited.
func changesID(text, edited string) bool {
	return strings.HasPrefix(text, "http") && response.Identify(response.Record{URL: text}) != response.Identify(response.Record{URL: edited})
}

// withKeys gives the addresses that the store returns the seeds' keys again.
func withKeys[T any](keys secret.Keys, stored T) T {
	if len(keys) == 0 {
		return stored
	}
	return secret.Rewrite(stored, keys.Reveal)
}

// revealingSite returns what was stored for resuming as the crawl first saw it. A record would
// otherwise come again under another ID, since its link would differ from that in the journal.
type revealingSite struct {
	store.DurableSite
	keys secret.Keys
}

func (s revealingSite) History(ctx context.Context) (store.History, error) {
	history, err := s.DurableSite.History(ctx)
	return withKeys(s.keys, history), err
}

func (s revealingSite) Recall(ctx context.Context, form, key string) (*store.Entry, error) {
	entry, err := s.DurableSite.Recall(ctx, form, key)
	return withKeys(s.keys, entry), err
}

func (s revealingSite) LastJournal(ctx context.Context, form string) iter.Seq2[*store.Entry, error] {
	return func(yield func(*store.Entry, error) bool) {
		for entry, err := range s.DurableSite.LastJournal(ctx, form) {
			if !yield(withKeys(s.keys, entry), err) {
				return
			}
		}
	}
}

// asStored is the visit's durable site with its placeholders left in, for comparing steps that have
// lost their secrets and for committing them later.
func (v *visit) asStored() store.DurableSite {
	site, _ := v.site.(store.DurableSite)
	return site
}

// hiding returns a trace that hides the keys from t.
func (t Trace) hiding(keys secret.Keys) Trace {
	if len(keys) == 0 {
		return t
	}
	hidden := Trace{StartForm: hidingStage(keys, t.StartForm), StartQuery: hidingStage(keys, t.StartQuery)}
	if start := hidden.StartQuery; start != nil {
		hidden.StartQuery = func(ctx context.Context, q probe.Question) (context.Context, func(probe.Answer, error)) {
			ctx, end := start(ctx, q)
			return ctx, func(a probe.Answer, err error) { end(withoutNotes(a), err) }
		}
	}
	if t.Form != nil {
		hidden.Form = func(ctx context.Context, form store.Form) { t.Form(ctx, secret.HideIn(keys, form)) }
	}
	if t.Finding != nil {
		hidden.Finding = func(ctx context.Context, f handoff.Finding) { t.Finding(ctx, secret.HideIn(keys, f)) }
	}
	if t.Answer != nil {
		hidden.Answer = func(ctx context.Context, form string, q probe.Question, a probe.Answer) {
			t.Answer(ctx, form, secret.HideIn(keys, q), secret.HideIn(keys, withoutNotes(a)))
		}
	}
	hidden.StartSite = t.StartSite // it is told only a site's name and the visit's error, which has no key
	return hidden
}

func hidingStage[Subject, Outcome any](keys secret.Keys, start func(context.Context, Subject) (context.Context, func(Outcome, error)),
) func(context.Context, Subject) (context.Context, func(Outcome, error)) {
	if start == nil {
		return nil
	}
	return func(ctx context.Context, subject Subject) (context.Context, func(Outcome, error)) {
		ctx, end := start(ctx, secret.HideIn(keys, subject))
		return ctx, func(outcome Outcome, err error) { end(secret.HideIn(keys, outcome), keys.HideError(err)) }
	}
}

// withoutNotes drops an answer's private part, in which keys cannot be hidden. A caller cannot name it, but could print it.
func withoutNotes(a probe.Answer) probe.Answer {
	*private.Of(&a) = handoff.Notes{}
	return a
}
