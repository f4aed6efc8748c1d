package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// bookmark is the part of a visit that its pages, links and forms do not tell.
type bookmark struct {
	discovery.Position
	Text      string
	Terms     *formmodel.Step `json:",omitempty"` // by which the site's terms were accepted
	Help      string          `json:",omitempty"` // the address of the page that may tell how to search
	LostPage  string          `json:",omitempty"`
	Revisited revisitMark     `json:",omitzero"`
	Explored  time.Time       `json:",omitzero"` // when its pages were last read
}

// restore sets the visit as the store has it, and returns the forms that are to be asked.
func (v *visit) restore(ctx context.Context) ([]*harvest, error) {
	if v.durable == nil {
		return nil, nil
	}
	history, err := v.durable.History(ctx)
	if err != nil {
		return nil, err
	}
	var mark bookmark
	if history.Bookmark != nil {
		if err := json.Unmarshal(history.Bookmark, &mark); err != nil {
			return nil, fmt.Errorf("the store's state of %s is damaged: %w", v.site.Name(), err)
		}
	}
	if history.Run > 0 {
		v.client.SeekCopies()
		if err := v.beginRefresh(ctx, history.Forms); err != nil {
			return nil, err
		}
	}
	v.explorer.Position, v.text, v.refreshing = mark.Position, []byte(mark.Text), history.Run > 0
	v.terms.step, v.lostPage, v.help.url = mark.Terms, mark.LostPage, mark.Help
	v.visited, v.runNumber, v.revisited, v.explored = history.Visited, history.Run, mark.Revisited, mark.Explored
	v.client.Resume(history.Problems)
	v.explorer.Enter(history.Queue, history.Visited)
	for _, form := range history.Forms {
		v.noteYield(form)
		if before := form.Model.Before; v.terms.step == nil && len(before) > 0 && before[0].Terms {
			v.terms.step = &before[0]
		}
	}
	return v.forms.restore(history.Forms), nil
}

// storable adds the bookmark to a step, and takes the forms' hidden values and sessions out of it.
func (v *visit) storable(step store.Step) (_ store.Step, err error) {
	for i, form := range step.Forms {
		step.Forms[i].Model = withoutHiddenValues(form.Model)
		step.Forms[i].Model.Action = v.client.SafeURL(form.Model.Action, form.Model)
	}
	if step.Page != nil || len(step.Queued) > 0 {
		step.Bookmark, err = json.Marshal(bookmark{v.explorer.Position, string(v.text), v.terms.step, v.help.url, v.lostPage, v.revisited, v.explored})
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
