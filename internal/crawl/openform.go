package crawl

import (
	"context"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lookup"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// openForm is one of a search's forms.
type openForm struct {
	*harvest
	route  *route // that leads to it, and the place of its recipe
	place  int
	fields lookup.Fields

	lookups    *lookup.Asker // nil until it is ready
	rehearsals int
	records    int // that the judge has in its memory
}

// maxRemembered bounds the records in the judge's memory, so that a search may stay open for ever.
// Past it, the judge forgets them and learns the form's answers anew.
const maxRemembered = 5000

func (f *openForm) lookUp(ctx context.Context, values map[string]string) (lookup.Outcome, error) {
	query, err := f.fields.Query(values)
	if err == nil {
		err = f.resume(ctx)
	}
	if err == nil {
		err = f.settleDoubt(ctx, query)
	}
	if err != nil {
		return lookup.Outcome{}, err
	}
	f.forgetLastLookup()
	missing := f.files.missing()
	out, err := f.lookups.Ask(ctx, query)
	f.output.release(true)
	f.records += f.output.table.Counts().Records
	if err = errors.Join(err, f.visit.Commit(ctx)); err == nil && out.Status != lookup.NotFound {
		err = f.selectors.misfit()
	}
	if errors.As(err, new(*recipe.Error)) { // the next answer may well fit
		err = fmt.Errorf("%w: %w", lookup.ErrNoAnswer, err)
	}
	if lacking := f.details.counts.Failed + f.details.counts.Partial + f.files.missing() - missing; out.Status == lookup.Found && lacking > 0 {
		out.Status, out.Cause = lookup.Partial, english.Count(lacking, "page")+" of its records, or their documents, could not be read"
	}
	return out, err
}

// resume takes the recipe's steps again if another's have been taken since, as the session may hold what they chose.
func (f *openForm) resume(ctx context.Context) (err error) {
	wasOvertaken := f.visit.turns.route != f.route
	f.takeTurn()
	if wasOvertaken {
		_, err = f.loader.reload(ctx)
	}
	return err
}

// settleDoubt has a form that may store what it is sent tried with a made-up word (storing.go). The caller's
// own value cannot tell: a search that is kept in the session then lists it on its page too, as a match.
func (f *openForm) settleDoubt(ctx context.Context, query formmodel.Query) error {
	request, impossible := f.model().Request(query)
	if canAsk := impossible == nil; !canAsk || f.storing.doubtfulWord(probe.Question{Query: query, Request: request}) == "" {
		return nil
	}
	const maxRehearsals = 3 // a site that refuses every made-up word is then watched with the caller's own, as in a crawl
	if f.rehearsals++; f.rehearsals > maxRehearsals {
		return nil
	}
	return f.lookups.Rehearse(ctx, query)
}

// takeTurn has the visit go by this form's recipe.
func (f *openForm) takeTurn() { f.visit.turns.route, f.visit.turns.place = f.route, f.place }

// getReady does, once, what a crawl does before its first query.
func (f *openForm) getReady(ctx context.Context) (isReady bool, err error) {
	if f.lookups != nil {
		return true, nil
	}
	f.takeTurn()
	if err := f.openOutput(ctx); err != nil {
		return false, err
	}
	f.text = string(f.visit.text.words)
	f.prepare()
	if isReady, err = f.loader.open(ctx); !isReady || err != nil {
		return false, err
	}
	if err := f.asker.FillLists(ctx); err != nil {
		return false, err
	}
	f.fields = lookupFieldsOf(f.harvest)
	f.lookups = lookup.New(lookup.Form{
		Target: f.lookupTarget, Renew: f.loader.renewSession, Forget: f.asker.Forget, LookOfPage: f.lookOfPage, Now: f.visit.run.parts.Now,
	})
	return true, nil
}

func (f *openForm) lookOfPage(ctx context.Context) (uint64, error) {
	if f.caller != nil || f.asker.InBrowser() {
		return 0, nil
	}
	page, err := f.tracedAsk(ctx, probe.Question{Page: 1, Request: client.Get(f.form.Model.Page)})
	return private.Of(&page).Look, err
}

func (f *openForm) lookupTarget(wantsRecords bool) probe.Target {
	target := f.target()
	target.Coverage = 0
	if !wantsRecords {
		target.Ask = f.Send
	}
	target.Ask = f.triage.watched(target.Ask)
	return target
}

// forgetLastLookup keeps what has been learned of the site, and drops what is known of its records.
func (f *openForm) forgetLastLookup() {
	if f.records > maxRemembered {
		f.asker.Forget()
		f.records, f.details.listed, f.details.acting = 0, listedRecords{}, actingLinks{}
	}
	f.asker.BeginRefresh() // a record may have been edited since it last came
	styles := f.output.table.State()
	styles.Counts = columns.Counts{}
	table, _ := columns.New(f.visit.recipe(), styles) // that cannot fail, since openOutput has made one of the same recipe
	*f.output = output{activeForm: f.activeForm, selectors: f.selectors, table: table}
	f.details.counts = detailCounts{}
	f.selectors.forgetMisses()
}

func lookupFieldsOf(h *harvest) lookup.Fields {
	var fixed formmodel.Query
	if r := h.visit.turns.current(); r != nil && !recipeinfo.IsLearned(r, "fixed") {
		if plan, err := fit.Resolve(r, h.model()); err == nil { // the form was admitted, so it fits
			fixed = plan.Fixed
		}
	}
	return lookup.FieldsOf(h.model(), h.visit.run.plan.Table, fixed)
}
