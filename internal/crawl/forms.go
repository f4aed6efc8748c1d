package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// A job keeps every form that it notes, so a site has room for only so many.
const (
	maxSiteForms    = 200     // of other kinds than search: shops give every page one of its own
	maxSiteSearches = 1000    // forms in all, past which searches are left too
	largeForm       = 1000    // fields and options
	maxLargeForms   = 300_000 // the fields and options of all of a site's large forms
)

// siteForms are the forms that a site has shown, and what was decided of them.
type siteForms struct {
	visit     *visit
	shown     shownForms
	ids       map[string]bool
	suited    int
	fallbacks []*harvest
	sought    []*harvest // stored ones, whose page is gone
	large     int        // the fields and options of the large ones

	calledLists []*calls.Caller // that pages without a search have loaded

	renderer browse.Renderer
	suspects browse.Suspects
}

func newSiteForms(v *visit) *siteForms {
	return &siteForms{visit: v, shown: shownForms{}, ids: map[string]bool{}, renderer: browse.Renderer{Tab: v.tab}}
}

// add notes the forms that are new, with mark before their IDs, and returns those to ask.
func (f *siteForms) add(ctx context.Context, models []*formmodel.Form, mark string, depth int) ([]*harvest, error) {
	v := f.visit
	var found []*harvest
	var noRoom error
	for _, model := range models {
		id := mark + f.idOf(model)
		if i := slices.IndexFunc(f.sought, func(h *harvest) bool { return h.form.ID == id }); i >= 0 {
			h := f.sought[i]
			h.form.Model, h.loader.loaded = v.terms.forSearch(model), true
			found, f.sought = append(found, h), slices.Delete(f.sought, i, i+1)
		}
		if f.ids[id] {
			continue
		}
		if model.Before == nil {
			model.Before = v.terms.before()
		}
		model = v.terms.forSearch(model)
		class, err := f.classify(ctx, model)
		if err != nil {
			return nil, err
		}
		if len(f.ids) >= maxSiteForms && class.Kind != formmodel.Search {
			continue
		}
		if err := f.makeRoom(model); err != nil {
			noRoom = cmp.Or(noRoom, fmt.Errorf("form %d was left: %w", model.Index, err))
			continue
		}
		f.ids[id] = true
		h := newHarvest(v, store.Form{
			ID: id, Site: v.site.Name(), Model: model, Class: class, Match: v.run.plan.Table.Match(model),
		}, depth)
		if mark == "" && class.Kind == formmodel.Search {
			h.selector = recipes.Selector(model, models)
		}
		if v.turns.route != nil && v.turns.route.formID == id {
			h.form.Class, h.form.Match.Relevant = v.turns.route.class, true
		}
		ask, err := f.admit(ctx, h)
		if err != nil {
			return nil, err
		}
		if ask && !v.lists.holdsBack(h) {
			found = append(found, h)
		}
	}
	if noRoom != nil {
		v.client.Problem(ctx, models[0].Page, noRoom)
	}
	return found, nil
}

// makeRoom counts a new form against the site's limits.
func (f *siteForms) makeRoom(model *formmodel.Form) error {
	size := len(model.Fields)
	for _, field := range model.Fields {
		size += len(field.Options)
	}
	switch {
	case len(f.ids) >= maxSiteSearches:
		return fmt.Errorf("the site is over the limit of %d forms", maxSiteSearches)
	case size < largeForm:
	case f.large+size > maxLargeForms:
		return fmt.Errorf("the site's large forms are over the limit of %d fields and options", maxLargeForms)
	default:
		f.large += size
	}
	return nil
}

func (f *siteForms) classify(ctx context.Context, model *formmodel.Form) (formmodel.Class, error) {
	class, err := f.visit.run.parts.Classify(ctx, model)
	if err != nil {
		return class, fmt.Errorf("classify form %d of %s: %w", model.Index, model.Page, err)
	}
	return class, nil
}

// claim reports whether this site is the first of the job to show a form.
func (f *siteForms) claim(ctx context.Context, id string) (bool, error) {
	if shared, ok := f.visit.site.(store.SharedSite); ok {
		return shared.ClaimForm(ctx, id)
	}
	_, taken := f.visit.run.formIDs.LoadOrStore(id, true)
	return !taken, nil
}

// admit puts a new form in the step, with the reason if it is skipped, and reports whether to ask it now.
func (f *siteForms) admit(ctx context.Context, h *harvest) (ask bool, err error) {
	v, form := f.visit, &h.form
	if ours, err := f.claim(ctx, form.ID); !ours {
		return false, err
	}
	d := f.place(h, h.objection())
	form.Skipped, form.State = d.skipped, d.state
	v.client.Log.InfoContext(ctx, "form found", "form", form.ID, "page", weburl.Redact(form.Model.Page), "kind", form.Class.Kind, "skipped", form.Skipped)
	h.save(ctx)
	if !d.suits {
		return false, nil
	}
	return d.skipped == "" && v.run.purpose != toLocate, v.run.values.Learn(ctx, matcher.Lesson{Form: form.Model})
}

// place decides on a form, and counts it among those that suit the job or keeps it as a fallback.
func (f *siteForms) place(h *harvest, refusal string) decision {
	form := h.form
	isNewHTMLForm := !h.restored && form.Source == nil
	if r := f.visit.turns.current(); r != nil && refusal == "" && isNewHTMLForm {
		if _, err := fit.Resolve(r, form.Model); err != nil {
			refusal = "the recipe does not fit it: " + err.Error()
		}
	}
	_, isFirstStep := formops.SoleChoice(form.Model)
	leadsToForms := form.Source == nil && (isFirstStep || h.wasFirstStep)
	if leadsToForms && f.visit.run.purpose != toLocate {
		refusal, form.Match.Relevant = "", true // the forms behind it will tell
	}
	d := decide(form, refusal, f.visit.client.MaySubmit(form.Model), f.visit.run.purpose == toLocate)
	if f.visit.run.plan.Recipe != nil && d.state == store.Unsure {
		d.state = "" // the recipe says which search the job is after
	}
	if d.suits {
		f.suited++
	}
	if d.fallback {
		f.fallbacks = append(f.fallbacks, h)
	}
	return d
}

// restore takes up the store's forms, and returns those to ask now.
func (f *siteForms) restore(forms []store.Form) (due []*harvest) {
	v := f.visit
	for _, form := range forms {
		f.ids[form.ID] = true
		v.yield.note(form)
		v.run.formIDs.Store(form.ID, true)
		h := newHarvest(v, form, 0)
		h.restored = true
		if form.IsList {
			if v.lists.restore(h) && v.run.purpose != toLocate {
				due, f.suited = append(due, h), f.suited+1
			}
			continue
		}
		// A stored model lacks some of what the safety rules go by, so one that has passed them stays passed.
		h.wasFirstStep = form.State == store.FirstStep
		if h.wasFirstStep {
			if !v.refreshing {
				continue
			}
			h.form.Skipped, h.form.State = "", "" // it may have new choices
		}
		chosen, refusal := h.form.Skipped == "", ""
		if !chosen {
			refusal = h.objection()
		}
		// A fallback has its turn when exploring ends. A refresh has no such end, and asks it now.
		waitsAsFallback := f.place(h, refusal).fallback && !v.refreshing
		if !chosen || waitsAsFallback || v.run.purpose == toLocate {
			continue
		}
		mayWait := v.run.plan.Recipe == nil && form.Report.Queries == 0
		if !mayWait || !v.lists.holdsBack(h) {
			due = append(due, h)
		}
	}
	return due
}

func (f *siteForms) hasSearch() bool { return f.suited+len(f.fallbacks) > 0 }

// dueFallbacks are the forms that are too small to show their topic, on a site that the caller chose,
// if it has none that suits the table better.
func (f *siteForms) dueFallbacks() []*harvest {
	if f.suited > 0 || f.visit.run.purpose == toLocate || !f.visit.isSeed() {
		return nil
	}
	for _, h := range f.fallbacks {
		h.loader.overtaken = slices.ContainsFunc(h.form.Model.Before, isChoice)
		h.form.Skipped = ""
	}
	return f.fallbacks
}
