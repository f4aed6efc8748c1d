package formmodel

import (
	"slices"
	"strings"
)

// wrappedBy reports whether a form wraps the page: it carries a framework's view state, or it holds
// nearly all the page, navigation included.
func (p *page) wrappedBy(form *formSite) bool {
	const share, minLinks = 0.8, 8
	if slices.ContainsFunc(form.controls, func(c *controlSite) bool {
		return c.kind == "hidden" && (strings.HasPrefix(c.name, "__VIEWSTATE") || c.name == "__EVENTTARGET" || strings.HasSuffix(c.name, ".faces.ViewState"))
	}) {
		return true
	}
	if len(p.forms) > 2 || float64(form.end-form.start) < share*float64(len(p.items)) {
		return false
	}
	links := 0
	for _, it := range p.items[form.start:form.end] {
		if it.style&styleLink != 0 {
			links++
		}
	}
	return links >= minLinks
}

// Focus returns f, unless f wraps a whole page. Then it returns the same form with only the fields
// and buttons around its search button; the other controls are sent as the page has them, and cannot
// be set or pressed. Hidden fields stay. A page with no search in it is returned whole.
func (f *Form) Focus() *Form {
	if f.markup == nil || !f.markup.wraps || len(f.markup.inFocus) < len(f.markup.controls) {
		return f
	}
	group := searchGroup(f.markup.controls)
	if group == nil {
		return f
	}
	m := *f.markup
	m.evidence = evidence{} // it describes the page
	m.inFocus = slices.DeleteFunc(slices.Clone(m.controls), func(c *control) bool { return c.kind != "hidden" && !group[c] })
	focused := *f
	focused.markup = &m
	focused.describe()
	return &focused
}

// searchGroup is the largest group of controls around a search button or, failing any, a search box.
func searchGroup(controls []*control) map[*control]bool {
	const maxAnchors = 8
	var best []*control
	for _, isAnchor := range [...]func(*control) bool{(*control).isSearchButton, (*control).isSearchBox} {
		tried := 0
		for i, c := range controls {
			if tried < maxAnchors && isAnchor(c) {
				tried++
				if group := groupAround(controls, i); countFillable(group) > countFillable(best) {
					best = group
				}
			}
		}
		if best == nil {
			continue
		}
		// Only a search button may come first, since the first is the one that is pressed.
		group, pressable := map[*control]bool{}, false
		for _, c := range best {
			pressable = pressable || c.submits() && (c.isSearchButton() || goWords.in(termsOf(c.label)))
			group[c] = pressable || !c.submits()
		}
		return group
	}
	return nil
}

func countFillable(controls []*control) int {
	n := 0
	for _, c := range controls {
		if c.fillable() {
			n++
		}
	}
	return n
}

// groupAround widens from an anchor, one enclosing element at a time, until the next would take in
// something that is no part of a search, or lies beyond a menu.
func groupAround(controls []*control, anchor int) []*control {
	start, end := anchor, anchor+1
	for start > 0 || end < len(controls) {
		wideStart, wideEnd := widen(controls, start, end)
		if countFillable(controls[start:end]) > 0 &&
			(slices.ContainsFunc(controls[wideStart+1:start+1], followsMenu) || slices.ContainsFunc(controls[end:wideEnd], followsMenu)) {
			break
		}
		if slices.ContainsFunc(controls[wideStart:start], (*control).isForeign) || slices.ContainsFunc(controls[end:wideEnd], (*control).isForeign) {
			if countFillable(controls[start:end]) > 0 {
				break
			}
			// Everything shares one element, so the search is what follows the last other button.
			for start > wideStart && (!controls[start-1].isButton() || !controls[start-1].isForeign()) {
				start--
			}
			break
		}
		start, end = wideStart, wideEnd
	}
	return controls[start:end]
}

func followsMenu(c *control) bool {
	const menuLinks = 6
	return c.linksBefore >= menuLinks
}

// widen gives the controls of the smallest element that holds more than controls[start:end].
func widen(controls []*control, start, end int) (int, int) {
	depth := 0
	if start > 0 {
		depth = controls[start].depthShared
	}
	if end < len(controls) {
		depth = max(depth, controls[end].depthShared)
	}
	for start > 0 && controls[start].depthShared >= depth {
		start--
	}
	for end < len(controls) && controls[end].depthShared >= depth {
		end++
	}
	return start, end
}

func (c *control) isSearchButton() bool {
	if !c.isButton() || c.disabled || c.kind == "reset" || c.acts() || clearWords.in(termsOf(c.label)) {
		return false
	}
	said := termsOf(c.label, ownName(c.name), keepIf(c.attributes, !hasWord(c.label)))
	return searchWords.in(said) || filterWords.in(said)
}

func (c *control) isSearchBox() bool {
	return c.isBox() && c.isField() && (c.kind == "search" || searchWords.in(c.caption()) || keywordWords.in(c.caption()))
}

// isForeign reports whether a control belongs to some other part of the page than the search at hand.
func (c *control) isForeign() bool {
	if c.submits() {
		label := termsOf(c.label)
		return c.acts() || !goWords.in(label) && !clearWords.in(label)
	}
	return c.isButton() && c.acts() || c.hazard() != "" || c.asksEmail()
}
