package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// A lone box is the dearest kind of search to go through, and is often a side search or the short form of a
// fuller one. So one that exploring meets waits while the site has unvisited links that speak of searching.
// The box on a page that the caller gave is what they came for, and does not wait.

// postponeBoxes keeps the lone boxes among the forms that a link led to, and returns the others.
func (e *exploration) postponeBoxes(link frontier.Link, found []*harvest) []*harvest {
	v := e.visit
	isCallersPage := link.From == ""
	goesOnExploring := v.isSeed() && !v.refreshing && v.run.purpose != toLookUp
	if isCallersPage || !goesOnExploring {
		return found
	}
	return slices.DeleteFunc(found, func(h *harvest) bool {
		model := h.form.Model
		// A form that needs the browser's page, or a step that was just taken, has to be asked while that holds.
		isPlain := h.selector != "" && model.Before == nil
		waits := isPlain && len(visibleFields(model)) == 1 && isKeywordBox(model)
		if waits {
			e.postponed = append(e.postponed, h)
		}
		return waits
	})
}

// nextLink returns the link to follow next, having asked the boxes that have nothing left to wait for.
func (e *exploration) nextLink(ctx context.Context) (_ frontier.Link, ok bool, _ error) {
	v := e.visit
	if v.run.purpose == toLookUp {
		return v.run.opening.nextLink(ctx, v)
	}
	if len(e.postponed) > 0 {
		if link, ok := v.explorer.NextSearchLink(); ok {
			return link, true, nil
		}
	}
	due := e.postponed
	e.postponed = nil
	if err := harvestAll(ctx, due); err != nil {
		return frontier.Link{}, false, err
	}
	return v.explorer.Next(ctx)
}
