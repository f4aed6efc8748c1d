package formmodel

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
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
	if f.markup == nil || !f.markup.wraps || f.markup.whole != nil {
		return f
	}
	group := f.markup.searchGroup()
	if group == nil {
		return f
	}
	m := *f.markup
	m.outlying = outlyingFields(m.controls, group)
	m.evidence, m.whole = evidence{}, f // the evidence describes the page
	m.inFocus = slices.DeleteFunc(slices.Clone(m.controls), func(c *control) bool { return c.kind != "hidden" && !group[c] && !m.outlying[c] })
	m.scripted = slices.DeleteFunc(slices.Clone(m.scripted), func(c *control) bool { return !group[c] && !group[c.follows] })
	focused := *f
	focused.markup = &m
	focused.describe()
	return &focused
}

// outlyingFields are the boxes and lists that run on from a search on either side, in other elements
// than its own, and that no other button claims. A heading or a menu ends the run.
func outlyingFields(controls []*control, group map[*control]bool) map[*control]bool {
	first, last := len(controls), -1
	for i, c := range controls {
		if _, ok := group[c]; ok {
			first, last = min(first, i), i
		}
	}
	begins := func(c *control) bool { return c.afterHeading || followsMenu(c) }
	start, end := first, last+1
	for start > 0 && !begins(controls[start]) && !controls[start-1].isButton() && !controls[start-1].isForeign() && !controls[start-1].isSearchBox() {
		start--
	}
	for ; end < len(controls) && !begins(controls[end]); end++ {
		if c := controls[end]; c.kind != "file" && c.isForeign() && (c.fillable() || countFillable(controls[last+1:end]) > 0) {
			end = last + 1
			break
		}
	}
	outlying := map[*control]bool{}
	for _, c := range slices.Concat(controls[start:first], controls[last+1:end]) {
		if c.fillable() && !c.checkable() && !c.isForeign() && (!lang.Setting.In(c.caption()) || lang.Sort.In(c.caption()) || lang.PageSize.In(c.caption())) {
			outlying[c] = true
		}
	}
	return outlying
}

// searchGroup is the largest group of controls around a search button or link or, failing any, a search box.
func (m *markup) searchGroup() map[*control]bool {
	buttons := m.searchButtons()
	if m.chosen != nil {
		buttons = []int{m.placeOf(m.chosen)}
	}
	best := m.largestAround(buttons)
	if best == nil {
		best = m.largestAround(placesOf(m.controls, (*control).isSearchBox))
	}
	if best == nil {
		return nil
	}
	// Only a search button may come first, so that no other is pressed for want of one.
	group, pressable := map[*control]bool{}, false
	for _, c := range best {
		pressable = pressable || c == m.chosen || c.submits() && (c.isSearchButton() || lang.Go.In(termsOf(c.label)) || c.onlySubmits())
		group[c] = pressable || !c.submits()
	}
	return group
}

// searchButtons are the places of the buttons and links that say they search.
func (m *markup) searchButtons() []int {
	places := placesOf(m.controls, (*control).isSearchButton)
	for _, c := range m.scripted {
		if c.follows != nil && c.isSearchButton() && !c.isAuxiliary() {
			places = append(places, m.placeOf(c))
		}
	}
	return slices.DeleteFunc(places, func(at int) bool { return at < 0 })
}

func placesOf(controls []*control, test func(*control) bool) (places []int) {
	for i, c := range controls {
		if len(places) < maxAnchors && test(c) {
			places = append(places, i)
		}
	}
	return places
}

const maxAnchors = 8

func (m *markup) largestAround(anchors []int) (best []*control) {
	for _, at := range anchors[:min(len(anchors), 2*maxAnchors)] {
		if group := groupAround(m.controls, at); countFillable(group) > countFillable(best) && !helpsLargerForm(m.controls, at) {
			best = group
		}
	}
	return best
}

// onlySubmits reports whether a button says no more than "Submit" or "Show".
func (c *control) onlySubmits() bool {
	label := termsOf(c.label)
	return len(label.Words()) == 1 && lang.Show.In(label) && topicsOf(termsOf(c.name, c.attributes))&^lookingTopics == 0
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
		hasFields := countFillable(controls[start:end]) > 0
		if hasFields && (slices.ContainsFunc(controls[wideStart+1:start+1], followsMenu) || slices.ContainsFunc(controls[end:wideEnd], followsMenu)) {
			break
		}
		isButtonBar := countFillable(controls[wideStart:wideEnd]) == 0
		if !isButtonBar && (slices.ContainsFunc(controls[wideStart:start], (*control).isForeign) || slices.ContainsFunc(controls[end:wideEnd], (*control).isForeign)) {
			if hasFields {
				return withOwnSubmit(controls, start, end, wideStart, wideEnd)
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

// withOwnSubmit takes a group that has no button on to a plain "Submit", if only fields lie between
// them. After a heading, a menu or choices alone, that button is another form's, such as a poll's.
func withOwnSubmit(controls []*control, start, end, wideStart, wideEnd int) []*control {
	if slices.ContainsFunc(controls[start:end], (*control).isButton) {
		return controls[start:end]
	}
	for i := end; i < wideEnd && !controls[i].afterHeading && !followsMenu(controls[i]); i++ {
		c := controls[i]
		if c.submits() && c.onlySubmits() && (i == end || slices.ContainsFunc(controls[end:i], func(c *control) bool { return c.fillable() && !c.checkable() })) {
			for start > wideStart && !controls[start].afterHeading && !controls[start-1].isButton() && !controls[start-1].isForeign() {
				start--
			}
			return controls[start : i+1]
		}
		if c.isForeign() {
			break
		}
	}
	// A button that searches may stand in one bar with others, such as "Save this search", and after them.
	for i := end; i < wideEnd && controls[i].isButton() && !controls[i].afterHeading; i++ {
		if controls[i].isSearchButton() {
			return controls[start : i+1]
		}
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
	if !c.isButton() || c.disabled || c.kind == "reset" || c.acts() || lang.Clear.In(termsOf(c.label)) {
		return false
	}
	said := termsOf(c.label, ownName(c.name), keepIf(c.attributes, !hasWord(c.label)))
	return lang.Search.In(said) || lang.Filter.In(said)
}

func (c *control) isSearchBox() bool {
	return c.isBox() && c.isField() && (c.kind == "search" || lang.Search.In(c.caption()) || lang.Keyword.In(c.caption()))
}

// isForeign reports whether a control belongs to some other part of the page than the search at hand.
func (c *control) isForeign() bool {
	if c.submits() {
		label := termsOf(c.label)
		return c.acts() || !lang.Go.In(label) && !lang.Clear.In(label)
	}
	return c.isButton() && c.acts() || c.hazard() != "" || c.asksEmail()
}
