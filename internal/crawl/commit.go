package crawl

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Commit keeps the step, even if the crawl is being stopped, and then tells the caller.
func (v *visit) Commit(ctx context.Context) error {
	step := v.step
	v.step = store.Step{}
	var err error
	if v.durable != nil {
		step, err = v.storable(step)
	}
	step = v.withoutSecrets(step)
	if err == nil && v.refreshing {
		step, err = v.refresh.changes.Hold(context.WithoutCancel(ctx), step)
	}
	if err != nil {
		return err
	}
	return v.commit(ctx, step)
}

// commit is Commit for a step that is ready to be stored.
func (v *visit) commit(ctx context.Context, step store.Step) error {
	lasting := context.WithoutCancel(ctx)
	err := v.site.Commit(lasting, step)
	if err == nil {
		err = v.run.learning.shareIfDue(lasting)
	}
	if err != nil {
		return err
	}
	return v.run.report(ctx)
}

// storable adds the bookmark to a step, and takes the forms' hidden values and sessions out of it.
func (v *visit) storable(step store.Step) (_ store.Step, err error) {
	for i, form := range step.Forms {
		step.Forms[i].Model = withoutHiddenValues(form.Model)
		step.Forms[i].Model.Action = v.client.SafeURL(form.Model.Action, form.Model)
	}
	if step.Page != nil || len(step.Queued) > 0 {
		step.Bookmark, err = json.Marshal(bookmark{
			Position: v.explorer.Position, Text: string(v.text.words), Terms: v.terms.step, Help: v.text.helpURL, LostPage: v.turns.lostPage,
			Revisited: v.refresh.revisited, Explored: v.refresh.explored, FirstRun: v.refresh.firstRun,
		})
	}
	return step, err
}

func withoutHiddenValues(model *formmodel.Form) *formmodel.Form {
	bare := &formmodel.Form{
		Page: model.Page, Index: model.Index, Action: model.Action, Method: model.Method,
		Fields: slices.Clone(model.Fields), Buttons: model.Buttons, Before: model.Before,
	}
	for i, field := range bare.Fields {
		if field.Type == "hidden" {
			bare.Fields[i] = &formmodel.Field{Name: field.Name, Type: field.Type}
		}
	}
	return bare
}
