package htmlform

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// In ASP.NET and its like, one form wraps the whole page, with its login, its poll and its search. This
// file finds the controls of the search. It starts at a button that searches, and widens from there, one
// enclosing element at a time, until it meets a control of something else.

// Focus returns a copy of a form that wraps its page, with only its search and its hidden fields in focus.
// It returns nil if the form wraps no page, or has no search in it.
func (m *Form) Focus() *Form {
	if !m.Wraps {
		return nil
	}
	group := m.searchGroup()
	if group == nil {
		return nil
	}
	focused := *m
	focused.outlying = outlyingFields(m.Controls, group)
	focused.Evidence = Evidence{} // it describes the page, and not the search
	focused.InFocus = slices.DeleteFunc(slices.Clone(m.Controls), func(c *Control) bool {
		return c.Kind != "hidden" && !group[c] && !focused.outlying[c]
	})
	focused.scripted = slices.DeleteFunc(slices.Clone(m.scripted), func(c *Control) bool { return !group[c] && !group[c.follows] })
	return &focused
}

// outlyingFields are the boxes and lists that run on from a search on either side, in other elements
// than its own, and that no other button claims. A heading or a menu ends the run.
func outlyingFields(controls []*Control, group map[*Control]bool) map[*Control]bool {
	first, last := len(controls), -1
	for i, c := range controls {
		if _, ok := group[c]; ok {
			first, last = min(first, i), i
		}
	}
	outlying := map[*Control]bool{}
	for _, c := range slices.Concat(controls[runStart(controls, first):first], runAfter(controls[last+1:])) {
		if mayFilter(c) {
			outlying[c] = true
		}
	}
	return outlying
}

// runStart is where the run of fields begins that leads up to a place.
func runStart(controls []*Control, start int) int {
	for ; start > 0 && !beginsSection(controls[start]); start-- {
		if c := controls[start-1]; c.IsButton() || c.isForeign() || c.isSearchBox() {
			break // It is the end of another form.
		}
	}
	return start
}

// runAfter is the run of controls that follows a search, or none if another form claims them.
func runAfter(following []*Control) []*Control {
	for i, c := range following {
		if beginsSection(c) {
			return following[:i]
		}
		if c.Kind == "file" || !c.isForeign() {
			continue
		}
		// A foreign button with no fields before it may be the search's own "Export", and claims nothing.
		if c.IsFillable() || countFillable(following[:i]) > 0 {
			return nil
		}
	}
	return following
}

// mayFilter reports whether a control beside a search may be a part of it, as a menu of languages is not.
func mayFilter(c *Control) bool {
	if !c.IsFillable() || c.IsCheckable() || c.isForeign() {
		return false
	}
	caption := c.Caption()
	return !lang.Setting.In(caption) || caption.HasAny(lang.Sort, lang.PageSize)
}

func beginsSection(c *Control) bool { return c.afterHeading || followsMenu(c) }

// followsMenu reports whether so many links stand before a control that it is in another part of the page.
func followsMenu(c *Control) bool {
	const menuLinks = 6
	return c.linksBefore >= menuLinks
}

// searchGroup is the largest group of controls around a search button or link or, failing any, a search box.
// A control of the group that must not be pressed is there with the value false.
func (m *Form) searchGroup() map[*Control]bool {
	buttons := m.searchButtons()
	if m.Chosen != nil {
		buttons = []int{m.placeOf(m.Chosen)}
	}
	best := m.largestAround(buttons)
	if best == nil {
		best = m.largestAround(placesOf(m.Controls, (*Control).isSearchBox))
	}
	if best == nil {
		return nil
	}
	// Only a search button may come first, so that no other is pressed for want of one.
	group, pressable := map[*Control]bool{}, false
	for _, c := range best {
		pressable = pressable || c == m.Chosen || sendsSearch(c)
		group[c] = pressable || !c.Submits()
	}
	return group
}

func sendsSearch(c *Control) bool {
	if !c.Submits() {
		return false
	}
	return c.IsSearchButton() || lang.Go.In(lang.TermsOf(c.Label)) || c.OnlySubmits()
}

// searchButtons are the places of the buttons and links that say they search.
func (m *Form) searchButtons() []int {
	places := placesOf(m.Controls, (*Control).IsSearchButton)
	for _, c := range m.scripted {
		if c.follows != nil && c.IsSearchButton() && !c.isAuxiliary() {
			places = append(places, m.placeOf(c))
		}
	}
	return slices.DeleteFunc(places, func(at int) bool { return at < 0 })
}

// maxAnchors bounds the buttons, and the links, from which a search is looked for. A list may have one in every row.
const maxAnchors = 8

func placesOf(controls []*Control, test func(*Control) bool) (places []int) {
	for i, c := range controls {
		if len(places) < maxAnchors && test(c) {
			places = append(places, i)
		}
	}
	return places
}

// largestAround is the group with the most fields, of those around some places.
func (m *Form) largestAround(anchors []int) (best []*Control) {
	for _, at := range anchors[:min(len(anchors), 2*maxAnchors)] {
		if group := groupAround(m.Controls, at); countFillable(group) > countFillable(best) && !helpsLargerForm(m.Controls, at) {
			best = group
		}
	}
	return best
}

func countFillable(controls []*Control) int {
	n := 0
	for _, c := range controls {
		if c.IsFillable() {
			n++
		}
	}
	return n
}

// groupAround widens from an anchor, one enclosing element at a time, until the next would take in
// something that is no part of a search, or lies beyond a menu.
func groupAround(controls []*Control, anchor int) []*Control {
	start, end := anchor, anchor+1
	for start > 0 || end < len(controls) {
		wideStart, wideEnd := widen(controls, start, end)
		hasFields := countFillable(controls[start:end]) > 0
		if hasFields && (slices.ContainsFunc(controls[wideStart+1:start+1], followsMenu) || slices.ContainsFunc(controls[end:wideEnd], followsMenu)) {
			break
		}
		isButtonBar := countFillable(controls[wideStart:wideEnd]) == 0
		if !isButtonBar && (holdsForeign(controls[wideStart:start]) || holdsForeign(controls[end:wideEnd])) {
			if hasFields {
				return withOwnSubmit(controls[wideStart:wideEnd], start-wideStart, end-wideStart)
			}
			// Everything shares one element, so the search is what follows the last other button.
			for start > wideStart && (!controls[start-1].IsButton() || !controls[start-1].isForeign()) {
				start--
			}
			break
		}
		start, end = wideStart, wideEnd
	}
	return controls[start:end]
}

func holdsForeign(controls []*Control) bool {
	return slices.ContainsFunc(controls, (*Control).isForeign)
}

// withOwnSubmit takes the group controls[start:end], if it has no button, on to the one that sends it.
func withOwnSubmit(controls []*Control, start, end int) []*Control {
	if slices.ContainsFunc(controls[start:end], (*Control).IsButton) {
		return controls[start:end]
	}
	if at := plainSubmitIn(controls[end:]); at >= 0 {
		// The button also sends the fields before the group, back to a heading or to another form.
		for ; start > 0 && !controls[start].afterHeading; start-- {
			if c := controls[start-1]; c.IsButton() || c.isForeign() {
				break
			}
		}
		return controls[start : end+at+1]
	}
	// A button that searches may stand in one bar with others, such as "Save this search", and after them.
	for i := end; i < len(controls) && controls[i].IsButton() && !controls[i].afterHeading; i++ {
		if controls[i].IsSearchButton() {
			return controls[start : i+1]
		}
	}
	return controls[start:end]
}

// plainSubmitIn is the place of a plain "Submit" that only fields lie before, or -1. After a heading, a
// menu or choices alone, such a button is another form's, such as a poll's.
func plainSubmitIn(following []*Control) int {
	isBoxOrList := func(c *Control) bool { return c.IsFillable() && !c.IsCheckable() }
	for i, c := range following {
		if beginsSection(c) {
			break
		}
		isPlainSubmit := c.Submits() && c.OnlySubmits()
		if isPlainSubmit && (i == 0 || slices.ContainsFunc(following[:i], isBoxOrList)) {
			return i
		}
		if c.isForeign() {
			break
		}
	}
	return -1
}

// widen gives the controls of the smallest element that holds more than controls[start:end].
func widen(controls []*Control, start, end int) (int, int) {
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
