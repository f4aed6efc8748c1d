package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// bookmark is the part of a visit that its pages, links and forms do not tell.
type bookmark struct {
	Pages, Fruitless int
	SitemapsRead     bool
	Origin           string
	Text             string
}

// work is all of a visit: what an earlier one left unfinished, and then exploring.
func (v *visit) work(ctx context.Context) error {
	if v.durable == nil {
		return v.explore(ctx)
	}
	history, err := v.durable.History(ctx)
	if err != nil {
		return err
	}
	unfinished, err := v.restore(history)
	if err != nil {
		return err
	}
	for _, h := range unfinished {
		if err := h.run(ctx); err != nil {
			return err
		}
	}
	if v.refreshing {
		return nil // the forms are known
	}
	return v.explore(ctx)
}

// restore sets the visit as it was, and returns the forms that were not finished.
func (v *visit) restore(history store.History) (unfinished []*harvest, err error) {
	var mark bookmark
	if history.Bookmark != nil {
		if err := json.Unmarshal(history.Bookmark, &mark); err != nil {
			return nil, fmt.Errorf("the store's state of %s is damaged: %w", v.site.Name(), err)
		}
	}
	v.pages, v.fruitless, v.sitemapsRead, v.ownOrigin, v.text = mark.Pages, mark.Fruitless, mark.SitemapsRead, mark.Origin, []byte(mark.Text)
	v.problems, v.refreshing = history.Problems, history.Run > 0
	for _, url := range history.Visited {
		v.queue.Skip(url)
	}
	for _, link := range history.Queue {
		v.queue.Push(link)
	}
	for _, form := range history.Forms {
		v.forms[form.ID] = true
		v.formIDs.Store(form.ID, true)
		if h := v.restoreForm(form); h != nil {
			unfinished = append(unfinished, h)
		}
	}
	return unfinished, nil
}

// restoreForm returns the form's harvest, if that is to go on now.
func (v *visit) restoreForm(form store.Form) *harvest {
	h := &harvest{visit: v, form: form, restored: true}
	h.records += form.Report.Records
	switch {
	case form.Skipped == "" && !form.Match.Relevant && !v.refreshing:
		v.spare = append(v.spare, h)
		return nil
	case form.Skipped == "":
		v.suited++
	case form.Model.Refusal(form.Class) != "":
		return nil
	case form.Match.Relevant:
		v.suited++
		return nil
	default:
		if v.obstacle(form.Model) == "" && isKeywordBox(form.Model) {
			v.spare = append(v.spare, h)
		}
		return nil
	}
	if v.Locating {
		return nil
	}
	return h
}

// finished reports whether an earlier visit has done all there is to do with the form.
func (h *harvest) finished() bool {
	stop := h.form.Report.Stop
	return stop != "" && stop != probe.BudgetSpent
}

// Once a site's queue is far longer than will be visited, a page adds only its first few new links.
const (
	fullQueue     = 100_000
	linksWhenFull = 100
)

// push queues a link, and notes it for the store.
func (v *visit) push(link frontier.Link) {
	if v.pushedAt != v.pages {
		v.pushedAt, v.pushed = v.pages, 0
	}
	if v.pushed >= linksWhenFull && v.queue.Len() >= max(fullQueue, v.SitePages) || !v.queue.Push(link) {
		return
	}
	if v.pushed++; v.durable != nil {
		v.step.Queued = append(v.step.Queued, link)
	}
}

// notePage completes the step's page with its part of the link graph.
func (v *visit) notePage(page frontier.Page) {
	if v.durable == nil || v.step.Page == nil {
		return
	}
	if page.URL != v.step.Page.URL {
		v.step.Page.Target = page.URL
	}
	for _, link := range page.Links {
		v.step.Page.Links = append(v.step.Page.Links, link.URL)
	}
}

// forKeeps adds the bookmark to a step, and takes the forms' hidden values and sessions out of it.
func (v *visit) forKeeps(step store.Step) (_ store.Step, err error) {
	for i, form := range step.Forms {
		step.Forms[i].Model = withoutHiddenValues(form.Model)
		step.Forms[i].Model.Action = (&harvest{visit: v, form: form}).safeURL(form.Model.Action)
	}
	if step.Page != nil || len(step.Queued) > 0 {
		step.Bookmark, err = json.Marshal(bookmark{v.pages, v.fruitless, v.sitemapsRead, v.ownOrigin, string(v.text)})
	}
	return step, err
}

func withoutHiddenValues(model *formmodel.Form) *formmodel.Form {
	bare := &formmodel.Form{
		Page: model.Page, Index: model.Index, Action: model.Action, Method: model.Method,
		Fields: slices.Clone(model.Fields), Buttons: model.Buttons,
	}
	for i, field := range bare.Fields {
		if field.Type == "hidden" {
			bare.Fields[i] = &formmodel.Field{Name: field.Name, Type: field.Type}
		}
	}
	return bare
}
