package htmlform

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
)

// Some sites ask their visitors to accept terms before they search. This file finds the tick box or the
// button that does so, and makes a copy of the form that does that and nothing else.

// The reasons for which terms are never accepted.
var (
	ErrIdentity = errors.New("it asks for a statement about who its user is")
	errCAPTCHA  = errors.New("it has a CAPTCHA")
)

// markAssent knows a page of terms by its shape: one tick box, and a button that only goes on. The box's
// own label may then be "Yes", or missing, so long as something around it speaks of terms. Beside other
// boxes, as for a newsletter, it must be the only one that speaks of them itself.
func (m *Form) markAssent(action string) {
	var ticks []*Control
	for _, c := range m.Controls {
		if !c.IsFillable() || c.ReadOnly {
			continue
		}
		if c.Kind != "checkbox" {
			return
		}
		ticks = append(ticks, c)
	}
	if len(ticks) > 1 {
		ticks = slices.DeleteFunc(ticks, func(c *Control) bool { return !consent.AboutTerms(c.Label) })
	}
	if len(ticks) != 1 {
		return
	}
	tick := ticks[0]
	goesOn := func(c *Control) bool { return c.IsButton() && c.GoesOn() }
	if tick.Statement() != consent.None || !slices.ContainsFunc(m.Controls, goesOn) {
		return
	}
	around := lang.TermsOf(m.Evidence.Heading, m.Evidence.Attributes, tick.Notice, tick.Label, tick.Name, action)
	tick.assents = consent.AboutTerms(string(around)) && !tick.Acts()
}

// Accepting returns the form as it is sent by one who accepts the site's terms: with their box
// ticked, or their button chosen. It is nil if the form asks no such thing, or does more than that
// and search, as a sign-up does. A form that only accepts terms is returned with no field in focus.
//
// The error is for terms that come with a CAPTCHA, or with a statement about who the user is.
func (m *Form) Accepting(target Target) (*Form, error) {
	accepting := *m
	ticks, err := accepting.findAssent()
	if err != nil || accepting.Chosen == nil && ticks == nil {
		return nil, err
	}
	if m.hasCAPTCHA() {
		return nil, errCAPTCHA
	}
	if accepting.Chosen == nil {
		accepting.Chosen = accepting.buttonAfter(ticks[len(ticks)-1])
	}
	if accepting.Chosen == nil || !accepting.narrowToTerms(ticks) {
		return nil, nil //nolint:nilnil // it does more
	}
	accepting.tick(ticks, !slices.ContainsFunc(accepting.InFocus, (*Control).IsFillable))
	accepting.Accepted = true
	if (Submission{&accepting, target, accepting.Chosen}).Command() != "" || doesMoreThanAccept(accepting.Chosen) {
		return nil, nil //nolint:nilnil // it does more
	}
	return &accepting, nil
}

// findAssent returns the boxes that accept terms, and chooses the first button that does, if none is chosen.
func (m *Form) findAssent() (ticks []*Control, err error) {
	for _, c := range slices.Concat(m.InFocus, m.scripted) {
		switch statement := c.Statement(); {
		case statement == consent.None, sendsNothing(c):
		case statement == consent.Identity:
			return nil, ErrIdentity
		case c.IsCheckable():
			ticks = append(ticks, c)
		case m.Chosen == nil:
			m.Chosen = c
		}
	}
	return ticks, nil
}

// sendsNothing reports whether ticking or pressing a control would not reach the site. A disabled submit
// button would, since a script often enables it once the terms have been read.
func sendsNothing(c *Control) bool {
	if c.IsCheckable() {
		return c.Disabled
	}
	return c.Kind == "reset" || c.Kind == "button" && c.Script == nil
}

// doesMoreThanAccept reports whether the button that is sent with terms also logs in, signs up or buys.
func doesMoreThanAccept(button *Control) bool {
	label := lang.TermsOf(button.Label)
	if button.Statement() == consent.None {
		return button.Acts() && !lang.Confirm.In(label) // Beside a ticked box, "Confirm" only confirms that.
	}
	return label.HasAny(lang.Order, lang.Subscribe, lang.ActingVerb, lang.AcceptAndJoin)
}

func (m *Form) hasCAPTCHA() bool {
	return m.captcha || slices.ContainsFunc(m.Controls, func(c *Control) bool { return lang.Captcha.In(lang.TermsOf(c.Name, c.Label)) })
}

// buttonAfter is the first control after a tick box that sends the form and does not decline. A script
// often keeps it disabled until the box is ticked.
func (m *Form) buttonAfter(tick *Control) *Control {
	isAfter := func(c *Control) bool { return m.placeOf(c) >= m.placeOf(tick) }
	if search := m.SearchControl(); search != nil && search.rank() >= rankMention && isAfter(search) {
		return search
	}
	for _, c := range slices.Concat(m.InFocus, m.scripted) {
		sends := c.Submits() || c.Script != nil
		if sends && isAfter(c) && !backsOut(c) {
			return c
		}
	}
	return nil
}

// backsOut holds for such buttons as "Clear", "I do not accept" and "Cancel".
func backsOut(button *Control) bool {
	return button.isAuxiliary() || consent.Declines(button.Label) || lang.Cancel.In(lang.TermsOf(button.Label))
}

// narrowToTerms keeps in focus only what accepts the terms, unless the form is a search. It reports
// false if the form asks for anything else.
func (m *Form) narrowToTerms(ticks []*Control) bool {
	asksMore := func(c *Control) bool {
		if !c.IsFillable() || c.ReadOnly || c.unseen {
			return false
		}
		// A box for a newsletter may be left unticked. Beside a search button, a box is one of its filters.
		isOptional := c.Kind == "checkbox" && !c.Required && m.Chosen.rank() < rankMention
		return !isOptional && !sharesName(c, ticks)
	}
	// A form that wraps its page also holds the page's header, so only the fields near the button count.
	if !slices.ContainsFunc(m.InFocus, asksMore) || m.Wraps && !m.asksBeside(m.Chosen, asksMore) {
		m.InFocus = slices.DeleteFunc(slices.Clone(m.InFocus), func(c *Control) bool { return c.Kind != "hidden" && c != m.Chosen })
		return true
	}
	return !slices.ContainsFunc(m.InFocus, (*Control).IsPersonal)
}

func sharesName(c *Control, others []*Control) bool {
	return slices.ContainsFunc(others, func(other *Control) bool { return other.Name == c.Name })
}

// asksBeside reports whether a field stands between a button and the last other part of the page before it.
func (m *Form) asksBeside(button *Control, isField func(*Control) bool) bool {
	for i := m.placeOf(button); i >= 0; i-- {
		c := m.Controls[i]
		if c.IsButton() && c != button && !consent.Declines(c.Label) {
			break
		}
		if isField(c) {
			return !c.isSearchBox() || button.IsSearchButton()
		}
		if followsMenu(c) {
			break
		}
	}
	return false
}

// tick ticks some boxes, and if so told clears the rest. It changes copies, since the parsed form shares them.
func (m *Form) tick(ticks []*Control, clearRest bool) {
	changed := map[*Control]*Control{}
	for _, c := range m.Controls {
		on := slices.Contains(ticks, c)
		isRival := c.Kind == "radio" && sharesName(c, ticks) // "I do not agree" goes off when "I agree" goes on.
		isCleared := clearRest && c.Kind == "checkbox"
		if on || isRival || isCleared {
			changed[c] = new(*c)
			changed[c].Checked = on
		}
	}
	replace := func(controls []*Control) []*Control {
		controls = slices.Clone(controls)
		for i, c := range controls {
			controls[i] = cmp.Or(changed[c], c)
		}
		return controls
	}
	m.Controls, m.InFocus = replace(m.Controls), replace(m.InFocus)
}
