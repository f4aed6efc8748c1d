package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A first form may only choose a term or a register, and answer with the real search form. Whether a
// form with one choice is such a form is told by its answers. The form behind each choice is then a
// form of its own, and is asked at once, since the site may keep the choice in its session.

const (
	maxChoiceSteps = 3
	choicesTried   = 2 // that lead to no form, before a form is taken for an ordinary one
)

// chooser goes through the choices of one form.
type chooser struct {
	*harvest
	field *formmodel.Field
	used  bool // the form has been sent since it was fetched

	led    int      // choices that led to a search form
	missed []string // the labels of the others
}

// goThroughChoices reports whether the form has been dealt with. If not, it is an ordinary search.
func goThroughChoices(ctx context.Context, h *harvest) (done bool, err error) {
	model := h.form.Model
	field, isFirstStep := formops.SoleChoice(model)
	switch {
	case field == nil:
		return false, nil
	case strings.HasPrefix(h.form.ID, scriptedMark): // the choices are made without a browser
		return false, nil
	case len(model.Before) > maxChoiceSteps: // forms that lead on for ever are a trap
		return false, nil
	case h.form.Report.Queries > 0: // an earlier visit has found it to be an ordinary search
		return false, nil
	}
	c := &chooser{harvest: h, field: field, used: h.restored && !h.loader.loaded}
	if c.used {
		if err := c.refetch(ctx); err != nil {
			return true, err
		}
	}
	for _, option := range c.field.Options {
		if option.Any {
			continue
		}
		listsRecords, err := c.try(ctx, option)
		if err != nil {
			return true, err
		}
		hasHadItsTries := !isFirstStep && len(c.missed) == choicesTried
		if c.led == 0 && (listsRecords || hasHadItsTries) {
			break
		}
	}
	return c.settle(ctx)
}

func (c *chooser) refetch(ctx context.Context) error {
	model, err := c.visit.steps.fetchAgain(ctx, c.form.Model, c.form.ID)
	if err != nil {
		return c.visit.client.Survive(ctx, c.form.Model.Page, err)
	}
	c.form.Model, c.used = model, false
	if field, _ := formops.SoleChoice(model); field != nil {
		c.field = field
	}
	return nil
}

// try makes one choice, and asks the search forms that it leads to.
func (c *chooser) try(ctx context.Context, option formmodel.Option) (listsRecords bool, err error) {
	v := c.visit
	if c.used && slices.ContainsFunc(c.form.Model.Fields, func(f *formmodel.Field) bool { return f.Type == "hidden" }) {
		if err := c.refetch(ctx); err != nil { // for new tokens
			return false, err
		}
	}
	first := c.form.Model
	button, _ := first.SearchButton()
	step := formmodel.Step{Page: first.Page, Form: first.Key(), Values: formmodel.Query{c.field.Name: {option.Value}}, Press: button.Label}
	c.used = true
	resp, err := v.steps.choose(ctx, first, step.Values)
	if err != nil {
		c.missed = append(c.missed, option.Label)
		return false, v.client.Survive(ctx, v.client.SafeURL(first.Action, first), err)
	}
	behind, err := c.searchesOn(ctx, resp, step)
	if err == nil && c.led == 0 && first.Refusal(c.form.Class) == "" {
		listsRecords, err = c.listsRecords(ctx, resp, step.Values)
	}
	if err != nil || listsRecords || len(behind) == 0 {
		c.missed = append(c.missed, option.Label)
		return listsRecords, err
	}
	c.led++
	v.text.note(v.client.Scan(resp).Page, resp.Body)
	found, err := v.forms.add(ctx, behind, "", c.depth+1)
	if err == nil {
		err = v.Commit(ctx)
	}
	if err != nil {
		return false, err
	}
	return false, harvestAll(ctx, found)
}

// searchesOn returns the forms of a page that a step led to, less those that the site shows without it.
func (c *chooser) searchesOn(ctx context.Context, resp *fetch.Response, step formmodel.Step) (behind []*formmodel.Form, err error) {
	v := c.visit
	steps := append(slices.Clone(c.form.Model.Before), step)
	for _, form := range v.forms.on(ctx, resp) {
		key := form.Key()
		if slices.ContainsFunc(steps, func(s formmodel.Step) bool { return s.Form == key }) || v.forms.ids[v.forms.inRegister(formID(form))] && isKeywordBox(form) {
			continue
		}
		class, err := v.forms.classify(ctx, form)
		if err != nil {
			return nil, err
		}
		if formops.Continues(form, c.form.Model) && form.Refusal(class) != "" {
			continue // it is no search of its own, and is sent on the way to each answer
		}
		if _, isFirstStep := formops.SoleChoice(form); isFirstStep || class.Kind == formmodel.Search {
			form.Before = steps
			behind = append(behind, form)
		}
	}
	return behind, nil
}

func (c *chooser) listsRecords(ctx context.Context, resp *fetch.Response, query formmodel.Query) (bool, error) {
	judgement, err := c.visit.judge(ctx, &response.Exchange{
		URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body,
		Request: client.Get(resp.URL), Form: c.form.Model, Query: query, Page: 1, Memory: &response.Memory{},
	})
	if err != nil {
		return false, fmt.Errorf("judge %s: %w", weburl.Redact(resp.URL), err)
	}
	return judgement.Verdict == response.Results, nil
}

// settle notes what came of the choices. One that led nowhere may have had records, so the form
// then counts as failing and not as skipped.
func (c *chooser) settle(ctx context.Context) (done bool, err error) {
	form := &c.form
	leadsToNoForm := c.led == 0 && !c.wasFirstStep
	switch refusal := form.Model.Refusal(form.Class); {
	case leadsToNoForm && refusal == "" && form.Match.Relevant:
		return false, nil
	case leadsToNoForm:
		d := decide(*form, refusal, nil, false)
		form.Skipped, form.State = d.skipped, d.state
	case len(c.missed) > 0:
		form.Report.Stop = probe.Failing
		form.Report.Notes = append(form.Report.Notes, fmt.Sprintf("%d of its choices led to no search form, such as %q", len(c.missed), c.missed[0]))
	default:
		form.Skipped, form.State = "it only leads to the search forms behind its choices", store.FirstStep
	}
	c.visit.forms.suited-- // the forms behind it count in its place
	c.save(ctx)
	return true, c.visit.Commit(ctx)
}
