package crawl

import (
	"context"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/ask"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// activeForm is a form as all the parts of its harvest share it: what the store keeps of it, and the means to ask it.
type activeForm struct {
	visit    *visit
	form     store.Form
	restored bool // it came from the store, and may have a journal

	caller  *calls.Caller // of the request that the form stands for; nil for an HTML form
	listing listing       // of the list that it stands for, if it does

	// These are nil unless it is being asked.
	asker   *ask.Asker
	journal *replay.Journal // also nil if nothing is kept
}

// isHTMLForm is false for a form that stands for a request to an API, or for a list.
func (f *activeForm) isHTMLForm() bool { return f.form.Source == nil && !f.form.IsList }

// isDone reports whether an earlier visit has done all there is to do with the form.
func (f *activeForm) isDone() bool {
	last := f.form.Report
	return last.Stop != "" && last.Stop != probe.BudgetSpent && !store.WorthRetrying(last)
}

// objection is the safety rules' to the form, or empty. A request has passed rules of its own: the caller
// has stated it, or a search that passed these has made it.
func (f *activeForm) objection() string {
	source := f.form.Source
	if source == nil {
		if f.form.Class.Kind != formmodel.Search && onlyAcceptsTerms(f.form.Model) {
			return f.visit.terms.skipReason()
		}
		return f.form.Model.Refusal(f.form.Class)
	}
	if search, err := api.New(source); err == nil && api.Acts(search.First(nil), nil) {
		return client.ErrActs.Error()
	}
	return ""
}

// model is the form as a strategy is to see it. A dry run has no asker.
func (f *activeForm) model() *formmodel.Form {
	if f.asker == nil {
		return f.form.Model
	}
	return f.asker.Form()
}

// save puts the form in the step, when it is found and when it is done.
func (f *activeForm) save(ctx context.Context) {
	f.visit.step.Forms = append(f.visit.step.Forms, f.form)
	f.visit.yield.note(f.form)
	if trace := f.visit.run.parts.Trace.Form; trace != nil {
		trace(ctx, f.form)
	}
}

// tracedAsk sends one question to the site, and keeps none of its records.
func (f *activeForm) tracedAsk(ctx context.Context, q probe.Question) (probe.Answer, error) {
	return traced(ctx, f.visit.run.parts.Trace.StartQuery, q, func(ctx context.Context) (probe.Answer, error) { return f.asker.Ask(ctx, q) })
}

// publicURL is an address as a recipe may have it.
func (f *activeForm) publicURL(address string) string {
	return f.visit.client.SafeURL(weburl.WithoutSecrets(address), f.form.Model)
}

// Commit stores the visit's step.
func (f *activeForm) Commit(ctx context.Context) error { return f.visit.Commit(ctx) }

// Write adds an entry of the form's journal to the step.
func (f *activeForm) Write(entry store.Entry) {
	if entry.Answer != nil {
		f.dropTokens(&entry)
	}
	f.visit.step.Journal = append(f.visit.step.Journal, entry)
}

// dropTokens keeps tokens out of the journal. A request that holds one is left without its address, so
// that its query is begun again to get there.
func (f *activeForm) dropTokens(entry *store.Entry) {
	c, model, answer := f.visit.client, f.form.Model, *entry.Answer
	switch next := answer.Next; {
	case next == nil:
	case f.asker.InBrowser(): // the way on lies in the state of the page's scripts
		answer.Next = ask.Unaddressed()
	case f.caller == nil && c.HoldsToken(*next, model): // a caller adds its tokens only when it sends a request
		if next.Method == http.MethodGet {
			entry.BareNext = c.WithoutTokens(next.URL, model)
		}
		answer.Next = ask.Unaddressed()
	}
	if answer.Larger != nil && c.HoldsToken(*answer.Larger, model) {
		answer.Larger = ask.Unaddressed()
	}
	answer.URL, answer.Offers = c.SafeURL(answer.URL, model), slices.Clone(answer.Offers)
	for i, offer := range answer.Offers {
		answer.Offers[i].URL = c.WithoutTokens(offer.URL, model)
	}
	entry.Answer = &answer
}

// keepState writes what a part must still know after a restart, if there is a journal. It replaces the key's last state.
func (f *activeForm) keepState(key, state string) {
	if f.journal != nil {
		f.Write(store.Entry{Form: f.form.ID, Key: key, Text: state})
	}
}

// recallState returns the entry that an earlier visit of this run wrote under a key, or nil. The visit must have a store.
func (f *activeForm) recallState(ctx context.Context, key string) (*store.Entry, error) {
	return f.visit.durable.Recall(ctx, f.form.ID, key)
}
