package formmodel

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
)

var (
	errIdentity = errors.New("it asks for a statement about who its user is")
	errCAPTCHA  = errors.New("it has a CAPTCHA")
)

// statement is what pressing or ticking a control would say on the user's behalf.
func (c *control) statement() consent.Statement {
	if c.assents {
		return consent.OfTick(c.label, c.notice)
	}
	if !c.checkable() && !c.isButton() || !consent.MayState(c.label) || c.checkable() && consent.Proceeds(c.label) {
		return consent.None
	}
	return consent.Of(c.label, c.notice)
}

// markAssent knows a page of terms by its shape: one tick box, and a button that only goes on. The box's
// own label may then be "Yes", or missing, so long as something around it speaks of terms. Beside other
// boxes, as for a newsletter, it must be the only one that speaks of them itself.
func (m *markup) markAssent(action string) {
	var ticks []*control
	for _, c := range m.controls {
		if !c.fillable() || c.readOnly {
			continue
		}
		if c.kind != "checkbox" {
			return
		}
		ticks = append(ticks, c)
	}
	if len(ticks) > 1 {
		ticks = slices.DeleteFunc(ticks, func(c *control) bool { return !consent.AboutTerms(c.label) })
	}
	if len(ticks) != 1 {
		return
	}
	tick := ticks[0]
	goesOn := func(c *control) bool {
		return c.isButton() && (consent.Proceeds(c.label) || lang.NextStep.In(termsOf(c.label)))
	}
	if tick.statement() != consent.None || !slices.ContainsFunc(m.controls, goesOn) {
		return
	}
	around := termsOf(m.evidence.heading, m.evidence.attributes, tick.notice, tick.label, tick.name, action)
	tick.assents = consent.AboutTerms(string(around)) && !tick.acts()
}

// stating finds a form that would accept terms, or say who its user is, without leave.
func (s submission) stating() string {
	for _, c := range s.inFocus {
		if c.checkable() || c == s.pressed {
			if why := s.objection(c); why != "" {
				return why
			}
		}
	}
	if s.pressed != nil {
		return s.objection(s.pressed) // a link is not among the controls
	}
	return ""
}

func (s submission) objection(c *control) string {
	switch statement := c.statement(); {
	case statement == consent.Identity && (c.checked || c.required || c == s.pressed):
		return errIdentity.Error()
	case statement == consent.Terms && !s.accepted:
		return "it asks to accept terms: set Job.AcceptTerms"
	}
	return ""
}

// acceptTerms returns the form as it is sent by one who accepts the site's terms: with their box
// ticked, or their button chosen. It is nil if the form asks no such thing, or does more than that
// and search, as a sign-up does. A form that only accepts terms is returned with no field to fill.
//
// The error is for terms that come with a CAPTCHA, or with a statement about who the user is.
func (f *Form) acceptTerms() (*Form, error) {
	if f.markup == nil {
		return nil, nil //nolint:nilnil // it asks nothing
	}
	accepting, err := f.accepting()
	if accepting == nil && err == nil && f.markup.whole != nil {
		return f.markup.whole.accepting() // the terms lie beside the search box of a page's header
	}
	return accepting, err
}

func (f *Form) accepting() (*Form, error) {
	m := *f.markup
	var ticks []*control
	for _, c := range slices.Concat(m.inFocus, m.scripted) {
		switch statement := c.statement(); {
		case statement == consent.None || c.disabled && c.checkable() || c.kind == "button" && c.script == nil || c.kind == "reset":
		case statement == consent.Identity:
			return nil, errIdentity
		case c.checkable():
			ticks = append(ticks, c)
		case m.chosen == nil:
			m.chosen = c
		}
	}
	if m.chosen == nil && ticks == nil {
		return nil, nil //nolint:nilnil // it asks nothing
	}
	if m.hasCAPTCHA() {
		return nil, errCAPTCHA
	}
	if m.chosen == nil {
		m.chosen = m.buttonAfter(ticks[len(ticks)-1])
	}
	if m.chosen == nil || !m.narrowToTerms(ticks) {
		return nil, nil //nolint:nilnil // it does more
	}
	m.tick(ticks, !slices.ContainsFunc(m.inFocus, (*control).fillable))
	accepting := *f
	m.accepted, accepting.markup = true, &m
	accepting.describe()
	s := submission{&m, &accepting, m.chosen}
	if s.command() != "" || m.chosen.statement() == consent.None && m.chosen.acts() && !lang.Confirm.In(termsOf(m.chosen.label)) ||
		m.chosen.commits() {
		return nil, nil //nolint:nilnil // it does more
	}
	return &accepting, nil
}

// commits reports whether a button that accepts terms also logs in, signs up or buys.
func (c *control) commits() bool {
	label := termsOf(c.label)
	return c.statement() != consent.None && (lang.Order.In(label) || lang.Subscribe.In(label) || lang.ActingVerb.In(label) ||
		lang.AcceptAndJoin.In(label))
}

func (m *markup) hasCAPTCHA() bool {
	return m.captcha || slices.ContainsFunc(m.controls, func(c *control) bool { return lang.Captcha.In(termsOf(c.name, c.label)) })
}

// buttonAfter is the first control after a tick box that sends the form and does not decline. A script
// often keeps it disabled until the box is ticked.
func (m *markup) buttonAfter(tick *control) *control {
	if search := m.searchControl(); search != nil && search.aptness() >= aptMention && m.placeOf(search) >= m.placeOf(tick) {
		return search
	}
	for _, c := range slices.Concat(m.inFocus, m.scripted) {
		if (c.submits() || c.script != nil) && m.placeOf(c) >= m.placeOf(tick) && !c.isAuxiliary() && !consent.Declines(c.label) &&
			!lang.Cancel.In(termsOf(c.label)) {
			return c
		}
	}
	return nil
}

// narrowToTerms keeps in focus only what accepts the terms, unless the form is a search. It reports
// false if the form asks for anything else. A form that wraps its page also holds the page's header.
func (m *markup) narrowToTerms(ticks []*control) bool {
	isOther := func(c *control) bool {
		optional := c.kind == "checkbox" && !c.required && m.chosen.aptness() < aptMention // as one for a newsletter is
		return c.fillable() && !optional && !c.readOnly && !c.unseen && !slices.ContainsFunc(ticks, func(t *control) bool { return t.name == c.name })
	}
	if !slices.ContainsFunc(m.inFocus, isOther) || m.wraps && !m.asksBeside(m.chosen, isOther) {
		m.inFocus = slices.DeleteFunc(slices.Clone(m.inFocus), func(c *control) bool { return c.kind != "hidden" && c != m.chosen })
		return true
	}
	return !slices.ContainsFunc(m.inFocus, (*control).isPersonal)
}

// asksBeside reports whether a field stands between a button and the last other part of the page before it.
func (m *markup) asksBeside(button *control, isField func(*control) bool) bool {
	for i := m.placeOf(button); i >= 0; i-- {
		c := m.controls[i]
		if c.isButton() && c != button && !consent.Declines(c.label) {
			break
		}
		if isField(c) {
			return !c.isSearchBox() || button.isSearchButton()
		}
		if followsMenu(c) {
			break
		}
	}
	return false
}

// tick ticks some boxes, and if so told clears the rest. It changes copies, since the parsed form shares them.
func (m *markup) tick(ticks []*control, clearRest bool) {
	changed := map[*control]*control{}
	for _, c := range m.controls {
		on := slices.Contains(ticks, c)
		if on || clearRest && c.kind == "checkbox" || c.kind == "radio" && slices.ContainsFunc(ticks, func(t *control) bool { return t.name == c.name }) {
			changed[c] = new(*c)
			changed[c].checked = on
		}
	}
	replace := func(controls []*control) []*control {
		controls = slices.Clone(controls)
		for i, c := range controls {
			controls[i] = cmp.Or(changed[c], c)
		}
		return controls
	}
	m.controls, m.inFocus = replace(m.controls), replace(m.inFocus)
}
