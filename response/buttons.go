package response

import "github.com/hiddenweb-go/hiddenweb/internal/paging"

// A button after the last record may load more, or may only copy the list. The form's other answers can
// tell: a button that is also there when no more could follow is a part of the template.

// buttonMemory has, by a button's name, what the pages that had it were like.
type buttonMemory map[uint64]buttonHistory

type buttonHistory struct {
	mostRows   int  // on a page that had the button
	isTemplate bool // it has been seen where it could not have brought more records
}

// hasUnexplainedButton reports whether the page offers something after its list that may bring more records.
func hasUnexplainedButton(a *answer, controls *paging.Pager, hasNext bool) (found bool) {
	seen := buttonMemory{}
	if a.Memory != nil {
		if a.Memory.buttons == nil {
			a.Memory.buttons = seen
		}
		seen = a.Memory.buttons
	}
	for _, button := range controls.Unexplained() {
		name, rows := hashText(button.Name), len(a.list.Items)
		h, isKnown := seen[name]
		// Of two last pages with different lengths, the shorter is not full, so no more could follow it.
		// And where a link leads to the next page, the button is for something else.
		if hasNext || isKnown && rows != h.mostRows {
			h.isTemplate = true
		}
		h.mostRows = max(h.mostRows, rows)
		if isKnown || len(seen) < maxKinds {
			seen[name] = h
		}
		found = found || button.SaysMore || !h.isTemplate
	}
	return found
}
