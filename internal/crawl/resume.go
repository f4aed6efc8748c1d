package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/discovery"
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
	FirstRun  int             `json:",omitzero"` // that reached the site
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
		if err := v.refresh.begin(ctx, history.Forms); err != nil {
			return nil, err
		}
	}
	v.explorer.Position, v.text.words, v.refreshing = mark.Position, []byte(mark.Text), history.Run > 0
	v.terms.step, v.turns.lostPage, v.text.helpURL = mark.Terms, mark.LostPage, mark.Help
	v.refresh.visited, v.refresh.runNumber, v.refresh.revisited, v.refresh.explored = history.Visited, history.Run, mark.Revisited, mark.Explored
	v.refresh.firstRun = mark.FirstRun
	if len(history.Visited) == 0 {
		v.refresh.firstRun = history.Run
	}
	v.client.Resume(history.Problems)
	v.explorer.Enter(history.Queue, history.Visited)
	for _, form := range history.Forms {
		v.yield.count(form)
		if before := form.Model.Before; v.terms.step == nil && len(before) > 0 && before[0].Terms {
			v.terms.step = &before[0]
		}
	}
	return v.forms.restore(history.Forms), nil
}
