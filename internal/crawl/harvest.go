package crawl

import (
	"cmp"
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/ask"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// harvest is the work on one form, from the time that it is found until its report is stored. It runs the
// strategy (session.go), keeps what the answers hold (records.go), and has a part for each further job.
type harvest struct {
	*activeForm
	depth        int  // of its page
	wasFirstStep bool // an earlier visit found that it leads to other forms

	loader    *formLoader
	triage    *triage
	storing   *storingCheck
	ownTable  *ownTableCheck
	selectors *selectorChecks
	details   *detailReader
	files     *formFiles
	output    *output
	leftOut   *leftOutNotes
	refresh   *formRefresh

	selector string         // that finds the form on its page; empty if none is known
	earlier  *recipe.Recipe // that an earlier visit learned
	text     string         // the site's words when the form was first asked; later pages say less of it
	resumed  bool           // the page that an earlier visit was delivering has been recalled
}

func newHarvest(v *visit, form store.Form, depth int) *harvest {
	f := &activeForm{visit: v, form: form}
	h := &harvest{
		activeForm: f, depth: depth,
		loader:    &formLoader{activeForm: f},
		storing:   &storingCheck{activeForm: f},
		ownTable:  &ownTableCheck{activeForm: f},
		selectors: &selectorChecks{activeForm: f},
		files:     &formFiles{activeForm: f},
		leftOut:   &leftOutNotes{activeForm: f},
	}
	h.triage = &triage{activeForm: f, storing: h.storing, empties: map[string]probe.Answer{}}
	h.output = &output{activeForm: f, selectors: h.selectors}
	h.details = &detailReader{activeForm: f, files: h.files, output: h.output}
	h.refresh = &formRefresh{harvest: h}
	return h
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
	if v.run.purpose == toLookUp {
		return v.run.opening.offer(ctx, h)
	}
	if err := h.openOutput(ctx); err != nil {
		return err
	}
	if v.run.purpose == toDryRun {
		return showFirstRequests(ctx, h)
	}
	if h.isDone() {
		if h.form.State.IsLeft() {
			v.yield.setAside = append(v.yield.setAside, h)
		}
		h.noteBlock()
		return nil
	}
	if isLeft, err := h.refresh.leaveUnlessDue(ctx); isLeft || err != nil {
		return err
	}
	if h.isHTMLForm() {
		if done, err := goThroughChoices(ctx, h); done {
			return err
		}
	}
	if err := v.text.readHelp(ctx, h.form.Model); err != nil {
		return err
	}
	h.text = cmp.Or(h.text, string(v.text.words))
	h.prepare()
	h.form.State = ""
	report, err := traced(ctx, v.run.parts.Trace.StartForm, h.form, h.attempt)
	return h.conclude(ctx, report, err)
}

// conclude stores how the form stands, whether or not err has cut its work short.
func (h *harvest) conclude(ctx context.Context, report probe.Report, err error) error {
	v := h.visit
	if h.form.State.IsLeft() {
		v.yield.setAside = append(v.yield.setAside, h)
	}
	if errors.Is(err, errStores) || errors.Is(err, errKeepsWords) {
		h.form.Skipped, report, err = err.Error(), probe.Report{}, nil
	}
	if misfit := h.selectors.misfit(); misfit != nil {
		err, report.Stop = cmp.Or(err, misfit), "" // the form is still to be asked
		if h.journal != nil {
			h.journal.Misread()
		}
	}
	report = h.completed(report, err)
	if report.Records > 0 {
		v.yield.asked = append(v.yield.asked, h)
	}
	h.asker.Finish(ctx)
	h.form.Report, h.asker, h.journal = report, nil, nil
	h.noteBlock()
	v.yield.count(h.form)
	v.client.Log.InfoContext(ctx, "form done", "form", h.form.ID, "queries", report.Queries, "records", report.Records, "stop", report.Stop)
	h.save(ctx)
	commitErr := v.Commit(ctx)
	if err == nil || errors.Is(err, store.ErrBudget) { // a spent budget is an ordinary end, and must not hide a failure
		return cmp.Or(commitErr, err)
	}
	return err
}

// prepare gives the form the means to be asked: an asker of its kind, and a journal if there is a store.
func (h *harvest) prepare() {
	v, r := h.visit, h.visit.run
	links := &discovery.AnswerLinks{Site: v.explorer, Depth: h.depth, NoRecords: r.plan.Details}
	h.details.acting = actingLinks{}
	h.files.open()
	site := ask.Site{
		Shared: &v.shared, Client: v.client, Tab: v.tab, Judge: h.selectors.judge, Match: r.plan.Table.Match, Attributes: r.attributes,
		Results: func(resp *fetch.Response, records []response.Record) {
			if r.plan.Details || h.refresh.update != nil {
				h.details.noteListed(resp, records)
			}
			if h.files.fetcher != nil {
				h.files.fetcher.See(resp, len(records))
			}
			if v.turns.route == nil && v.run.purpose != toLookUp {
				links.Follow(h.form.Model, resp, records)
			}
		},
		AdviseBrowser: v.exploring.adviseBrowser, Intercept: v.terms.intercept, LeftOut: h.leftOut.add,
		Forms: v.forms.on, IsKnown: h.isKnown, Reload: h.loader.fetchAfresh, Pause: v.pause,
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

// noteBlock tells the client that the site has blocked the form, in this visit or an earlier one.
func (h *harvest) noteBlock() {
	if h.form.Report.Stop == probe.Blocked {
		h.visit.client.NoteBlock(h.form.Model.Action)
	}
}

// isKnown reports whether a form on an answer is the search itself, or one that the site shows elsewhere too.
func (h *harvest) isKnown(form *formmodel.Form) bool {
	return h.visit.forms.ids[h.visit.forms.inRegister(formID(form))] || form.Key() == h.form.Model.Key()
}

// openOutput readies the form's output, once, and counts the form among those of the recipe's turn.
func (h *harvest) openOutput(ctx context.Context) error {
	if h.output.table != nil {
		return nil
	}
	if err := h.output.open(ctx); err != nil {
		return err
	}
	h.earlier, h.visit.turns.opened = h.form.Report.Recipe, append(h.visit.turns.opened, h)
	return nil
}
