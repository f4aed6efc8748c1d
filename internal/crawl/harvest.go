package crawl

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/ask"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/incremental"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/trial"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// harvest is the work on one form: it is the [probe.Target] that the strategy asks.
type harvest struct {
	visit    *visit
	form     store.Form
	depth    int  // of its page
	restored bool // the form came from the store, and may have a journal
	loaded   bool // but this visit has fetched it already

	wasFirstStep bool // an earlier visit found that it leads to other forms
	overtaken    bool // other choices have been made since the one that led to it

	details   detailCounts
	template  detailTemplate
	files     *formFiles // nil if the job wants none
	triage    triage
	output    output
	selectors selectorChecks
	leftOut   []string       // a note for each limit that has kept a part of a record out
	selector  string         // that finds the form on its page; empty if none is known
	earlier   *recipe.Recipe // that an earlier visit learned
	text      string         // the site's words when the form was first asked; later pages say less of it

	caller  *calls.Caller // of the request that the form stands for; nil for an HTML form
	listing listing       // of the list that it stands for, if it does

	// While it runs:
	resumed   bool // the page that an earlier visit was delivering has been recalled
	asker     *ask.Asker
	acting    actingLinks
	listed    listedRecords
	linkShape string            // of a record on the latest page
	journal   *replay.Journal   // nil if nothing is kept
	past      *incremental.Past // nil unless the run is incremental
	night     *incremental.Night
}

func harvestAll(ctx context.Context, all []*harvest) error {
	for _, h := range all {
		if err := h.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// run asks the form, unless an earlier visit has done all there is to do with it.
func (h *harvest) run(ctx context.Context) error {
	v := h.visit
	if v.run.opening != nil {
		return v.run.opening.offer(ctx, h)
	}
	if err := h.openOutput(ctx); err != nil {
		return err
	}
	if v.run.plan.DryRun {
		return h.rehearse(ctx)
	}
	if h.isDone() {
		if h.form.State.IsLeft() {
			v.setAside = append(v.setAside, h)
		}
		h.noteBlock()
		return nil
	}
	if isResting, err := h.rest(ctx); isResting || err != nil {
		return err
	}
	if h.form.Source == nil && !h.form.IsList {
		if done, err := h.goThroughChoices(ctx); done {
			return err
		}
	}
	if err := h.readHelp(ctx); err != nil {
		return err
	}
	h.text = cmp.Or(h.text, string(v.text))
	h.prepare()
	h.form.State = ""
	report, err := traced(ctx, v.run.parts.Trace.StartForm, h.form, h.attempt)
	if h.form.State.IsLeft() {
		v.setAside = append(v.setAside, h)
	}
	if errors.Is(err, errStores) || errors.Is(err, errKeepsWords) {
		h.form.Skipped, report, err = err.Error(), probe.Report{}, nil
	}
	if misfit := h.selectorError(); misfit != nil {
		err, report.Stop = cmp.Or(err, misfit), "" // the form is still to be asked
		if h.journal != nil {
			h.journal.Misread()
		}
	}
	report = h.completed(report, err)
	if report.Records > 0 {
		v.asked = append(v.asked, h)
	}
	h.asker.Finish(ctx)
	h.form.Report, h.asker, h.journal = report, nil, nil
	h.noteBlock()
	v.noteYield(h.form)
	v.client.Log.InfoContext(ctx, "form done", "form", h.form.ID, "queries", report.Queries, "records", report.Records, "stop", report.Stop)
	h.save(ctx)
	if commitErr := v.Commit(ctx); err == nil || commitErr != nil && errors.Is(err, store.ErrBudget) {
		return commitErr
	}
	return err
}

// isDone reports whether an earlier visit has done all there is to do with the form.
func (h *harvest) isDone() bool {
	last := h.form.Report
	return last.Stop != "" && last.Stop != probe.BudgetSpent && !store.WorthRetrying(last)
}

// objection is the safety rules' to the form, or empty. A request has passed rules of its own: the caller
// has stated it, or a search that passed these has made it.
func (h *harvest) objection() string {
	source := h.form.Source
	if source == nil {
		if h.form.Class.Kind != formmodel.Search && onlyAcceptsTerms(h.form.Model) {
			return h.visit.terms.skipReason()
		}
		return h.form.Model.Refusal(h.form.Class)
	}
	if search, err := api.New(source); err == nil && api.Acts(search.First(nil), nil) {
		return client.ErrActs.Error()
	}
	return ""
}

func (h *harvest) prepare() {
	v, r := h.visit, h.visit.run
	links := &discovery.AnswerLinks{Site: v.explorer, Depth: h.depth, NoRecords: r.plan.Details}
	h.acting = actingLinks{}
	h.openFiles()
	site := ask.Site{
		Shared: &v.shared, Client: v.client, Tab: v.tab, Judge: h.judge, Match: r.plan.Table.Match, Attributes: r.attributes,
		Results: func(resp *fetch.Response, records []response.Record) {
			if r.plan.Details || h.night != nil {
				h.noteListed(resp, records)
			}
			if h.files != nil {
				h.files.See(resp, len(records))
			}
			if v.route == nil && v.run.opening == nil {
				links.Follow(h.form.Model, resp, records)
			}
		},
		AdviseBrowser: v.adviseBrowser, Intercept: v.terms.intercept, LeftOut: h.noteLeftOut,
		Forms: v.formsOn, IsKnown: h.isKnown, Reload: h.fetchAfresh, Pause: v.pause,
		Key: fit.Key(v.recipe()),
	}
	switch {
	case h.form.IsList:
		h.asker = ask.NewList(site, &h.form)
	case h.form.Source == nil:
		h.asker = ask.New(site, &h.form)
	default:
		h.caller = cmp.Or(h.caller, v.newCaller(h.form.Source))
		h.asker = ask.NewCaller(site, &h.form, h.caller)
	}
	if v.durable != nil {
		h.journal = replay.NewJournal(v.durable, h.form.ID, h, h.restored, statedSelectors(h.visit.recipe()), r.parts.Now)
	}
}

// save puts the form in the step, when it is found and when it is done.
func (h *harvest) save(ctx context.Context) {
	h.visit.step.Forms = append(h.visit.step.Forms, h.form)
	h.visit.proof.note(h.form)
	if trace := h.visit.run.parts.Trace.Form; trace != nil {
		trace(ctx, h.form)
	}
}

func (h *harvest) noteBlock() {
	if h.form.Report.Stop == probe.Blocked {
		h.visit.client.NoteBlock(h.form.Model.Action)
	}
}

// attempt opens the form, and runs the strategy or the refresh on it.
func (h *harvest) attempt(ctx context.Context) (report probe.Report, err error) {
	report = h.form.Report
	ready, err := h.open(ctx)
	if err == nil && ready {
		err = h.recallEarlier(ctx)
	}
	if err == nil && ready {
		err = h.asker.FillLists(ctx)
	}
	switch {
	case err != nil:
	case !ready:
		if h.visit.refreshing {
			h.journal = nil // an outcome in it would take the place of the last run's whole journal
		}
		report.Stop, report.Completeness = probe.Failing, probe.Incomplete
		report.Gaps = []probe.Gap{{Cause: probe.GapFailed, Detail: "the form could not be fetched again"}}
	case h.visit.refreshing:
		return h.refresh(ctx)
	default:
		return h.probe(ctx, h.visit.run.parts.Strategy)
	}
	return report, err
}

// open takes the form to the browser if it was found there, and fetches it afresh if it came from the store.
func (h *harvest) open(ctx context.Context) (ready bool, err error) {
	if h.caller != nil {
		return h.openRequest(ctx)
	}
	if strings.HasPrefix(h.form.ID, scriptedMark) {
		return h.asker.UseBrowser(ctx)
	}
	if (!h.restored || h.loaded) && !h.overtaken {
		return true, nil
	}
	stored := h.form.Model
	model, err := h.reload(ctx)
	if err != nil || model == stored {
		return false, err
	}
	if h.form.IsList {
		return true, nil
	}
	// The page may have changed since the form was stored, and so may the safety rules.
	if why := refusalOf(h.form); why != "" {
		return false, h.visit.client.Survive(ctx, model.Page, client.Refusal(why))
	}
	return true, nil
}

// model is the form as a strategy is to see it. A dry run has no asker.
func (h *harvest) model() *formmodel.Form {
	if h.asker == nil {
		return h.form.Model
	}
	return h.asker.Form()
}

func (h *harvest) target() probe.Target {
	r := h.visit.run
	return probe.Target{
		Form: h.model(), Recipe: h.visit.givenRecipe(), Ask: h.ask,
		Reload: func(ctx context.Context) (*formmodel.Form, error) {
			_, err := h.reload(ctx)
			return h.model(), err
		},
		Values: func(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
			return r.values.Values(ctx, h.model(), field)
		},
		Assignments: func(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
			return r.values.Assignments(ctx, h.model())
		},
		Progress: func(report probe.Report) { h.form.Report = report },
		Text:     h.text, MaxRequests: r.plan.FormRequests, Coverage: r.plan.Coverage,
		Patience: r.parts.Patience,
		Today:    r.parts.Now(), // in a replay, in the recording's time zone
	}
}

// probe runs one session of a strategy.
func (h *harvest) probe(ctx context.Context, strategy probe.Strategy) (_ probe.Report, err error) {
	target := h.target()
	if h.journal != nil {
		if target, err = h.journal.Wrap(ctx, target); err != nil {
			return h.form.Report, err
		}
		if h.restored || h.visit.refreshing {
			target.Ask = h.creditingOwnRecords(target.Ask)
		}
	}
	target.Ask = h.watched(target.Ask)
	if h.night != nil {
		target = h.night.Watch(target)
	}
	onTrial := &formTrial{harvest: h}
	var tree *certificate.Tree
	ctx = trial.WithJudge(ctx, onTrial)
	if h.journal != nil {
		ctx = certificate.WithKeeper(ctx, func(kept certificate.Tree) { tree = &kept })
	}
	report, err := probe.Run(ctx, strategy, target)
	report = onTrial.noted(report)
	if tree != nil {
		tree.Choices = incremental.ChoicesOf(target.Form, tree)
		h.journal.NoteTree(*tree)
	}
	// What the engine remembers of a host may keep a request's context, which must not keep the whole visit.
	onTrial.harvest, tree = nil, nil
	h.release(err == nil || h.journal == nil) // otherwise they wait in the store
	return report, err
}

// ask is what the journal does for a question, where there is no journal.
func (h *harvest) ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	answer, err := h.Send(ctx, q)
	if err == nil {
		answer, err = h.Keep(ctx, q, answer)
	}
	if err != nil {
		return probe.Answer{}, err
	}
	return answer, h.Commit(ctx)
}

func (h *harvest) Send(ctx context.Context, q probe.Question) (probe.Answer, error) {
	if err := h.recallUnfinished(ctx); err != nil {
		return probe.Answer{}, err
	}
	if err := h.visit.pause(ctx, q.Pause); err != nil {
		return probe.Answer{}, err
	}
	h.visit.client.NoteSearch(q.Query)
	answer, err := h.askWatchingPage(ctx, q)
	if err != nil {
		return answer, err
	}
	// A link in a record becomes part of a query, which is stored with its records and in the journal's keys.
	offers := private.Of(&answer).Offers
	for i, offer := range offers {
		if offer.InRecord {
			offers[i].URL = h.visit.client.WithoutTokens(offer.URL, h.form.Model)
		}
	}
	return h.withoutOwnTable(ctx, q, answer)
}

// pause gives a site some time, unless there is none behind the fetcher.
func (v *visit) pause(ctx context.Context, d time.Duration) error {
	if d <= 0 || v.run.parts.NeverWait {
		return nil
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h *harvest) Commit(ctx context.Context) error { return h.visit.Commit(ctx) }

// Write keeps tokens out of the journal. A request that holds one is left without its address, so
// that its query is begun again to get there.
func (h *harvest) Write(entry store.Entry) {
	if entry.Answer != nil {
		c, answer := h.visit.client, *entry.Answer
		if answer.Next != nil && (h.asker.InBrowser() || h.caller == nil && c.HoldsToken(*answer.Next, h.form.Model)) {
			if answer.Next.Method == http.MethodGet && !h.asker.InBrowser() {
				entry.BareNext = c.WithoutTokens(answer.Next.URL, h.form.Model)
			}
			answer.Next = ask.Unaddressed()
		}
		if answer.Larger != nil && c.HoldsToken(*answer.Larger, h.form.Model) {
			answer.Larger = ask.Unaddressed()
		}
		answer.URL, answer.Offers = c.SafeURL(answer.URL, h.form.Model), slices.Clone(answer.Offers)
		for i, offer := range answer.Offers {
			answer.Offers[i].URL = c.WithoutTokens(offer.URL, h.form.Model)
		}
		entry.Answer = &answer
	}
	h.visit.step.Journal = append(h.visit.step.Journal, entry)
}

// renewSession leaves the site's HTTP session for a fresh one, and fetches the form in that.
func (h *harvest) renewSession(ctx context.Context) error {
	v := h.visit
	v.client.Renew()
	v.terms.acceptedBy = ""
	if v.route == nil { // a route takes its own steps
		if err := v.terms.resume(ctx); err != nil {
			return err
		}
	}
	_, err := h.reload(ctx)
	return err
}

// reload keeps the form that it has if the page has failed, or has lost the form.
func (h *harvest) reload(ctx context.Context) (*formmodel.Form, error) {
	if err := h.visit.terms.acceptPending(ctx); err != nil {
		return h.form.Model, err
	}
	if h.caller != nil {
		h.caller.Forget()
		return h.form.Model, nil
	}
	if h.form.IsList {
		err := h.reloadList(ctx)
		return h.form.Model, h.visit.client.Survive(ctx, h.form.Model.Page, err)
	}
	if h.asker.InBrowser() {
		h.asker.ReloadBrowser()
		return h.form.Model, nil
	}
	err := h.fetchAfresh(ctx)
	return h.form.Model, h.visit.client.Survive(ctx, h.form.Model.Page, err)
}
