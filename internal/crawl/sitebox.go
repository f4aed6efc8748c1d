package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A box that says "Search this site" may find the register's records, or only the site's help pages. So it
// waits until exploring ends. If the site has a list, and the box says that it has no match for a record of
// that, it is no search of the register.

// saysSiteSearch reports whether a form is one box whose own words say that it searches the site.
func saysSiteSearch(model *formmodel.Form) bool {
	fields := visibleFields(model)
	if len(fields) != 1 || fields[0].Role != formmodel.RoleKeyword {
		return false
	}
	button, _ := model.SearchButton()
	return lang.SiteSearch.In(lang.Read(fields[0].Label + " " + fields[0].Placeholder + " " + button.Label).Terms)
}

// holdsBack keeps such a box for later, and reports whether it did.
func (l *siteLists) holdsBack(h *harvest) bool {
	v := l.visit
	isExploring := v.turns.route == nil && !v.refreshing && v.run.purpose == toHarvest
	if !isExploring || !v.isSeed() {
		return false // no list will be met that the box could be held against
	}
	if h.form.Model.Before != nil {
		return false // the step that led to it has just been taken, and may not hold for long
	}
	if !saysSiteSearch(h.form.Model) {
		return false
	}
	l.boxes = append(l.boxes, h)
	return true
}

// askBoxes asks the boxes that have waited, but for those that miss the site's register.
func (l *siteLists) askBoxes(ctx context.Context) error {
	boxes := l.boxes
	l.boxes = nil
	for _, h := range boxes {
		misses, err := l.missesRegister(ctx, h)
		if err != nil {
			return err
		}
		if misses {
			h.form.Skipped = "it searches the site's pages, and does not find a record that the site lists"
			h.save(ctx)
			err = l.visit.Commit(ctx)
		} else {
			err = h.run(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// missesRegister asks a box for a listed record, if the lists are all that the site has to give.
func (l *siteLists) missesRegister(ctx context.Context, h *harvest) (bool, error) {
	i := slices.IndexFunc(l.waiting, func(list *harvest) bool { return len(list.listing.sample) > 0 })
	if i < 0 || l.visit.yield.records > 0 {
		return false, nil
	}
	q := formmodel.Query{visibleFields(h.form.Model)[0].Name: {l.waiting[i].listing.sample[0].Title}}
	request, impossible := h.form.Model.Request(q)
	if canAsk := impossible == nil; !canAsk {
		return false, nil
	}
	h.prepare()
	answer, err := h.tracedAsk(ctx, probe.Question{Query: q, Page: 1, Request: request})
	h.asker, h.journal = nil, nil
	return answer.Verdict == response.Empty && answer.Cause != response.Unrecognised, err
}
