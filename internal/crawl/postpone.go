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
func (v *visit) postponeBoxes(link frontier.Link, found []*harvest) []*harvest {
	if link.From == "" || !v.isSeed() || v.refreshing || v.run.opening != nil {
		return found
	}
	return slices.DeleteFunc(found, func(h *harvest) bool {
		model := h.form.Model
		// A form that needs the browser's page, or a step that was just taken, has to be asked while that holds.
		isPlain := h.selector != "" && model.Before == nil
		waits := isPlain && len(visibleFields(model)) == 1 && isKeywordBox(model)
		if waits {
			v.postponed = append(v.postponed, h)
		}
		return waits
	})
}

// nextLink returns the link to follow next, having asked the boxes that have nothing left to wait for.
func (v *visit) nextLink(ctx context.Context) (_ frontier.Link, ok bool, _ error) {
	if o := v.run.opening; o != nil {
		return o.nextLink(ctx, v)
	}
	if len(v.postponed) > 0 {
		if link, ok := v.explorer.NextSearchLink(); ok {
			return link, true, nil
		}
	}
	due := v.postponed
	v.postponed = nil
	if err := harvestAll(ctx, due); err != nil {
		return frontier.Link{}, false, err
	}
	return v.explorer.Next(ctx)
}
