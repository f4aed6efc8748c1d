package htmlform

import (
	"cmp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/text/formtopic"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file chooses the control to press. A form's first button is often "+", "Help" or "Clear". The one
// that is pressed is the one that most plainly searches, and among equals the first, which is also the
// one that Enter would press.

// buttonRank is how plainly a control says that it searches.
type buttonRank int

const (
	rankAuxiliary buttonRank = iota // it helps with the form, and does not send it
	rankUnknown                     // it acts, or its words say nothing
	rankGo                          // "Go", "Submit", "Show"
	rankMention                     // "Cited reference search", "Apply filters", or a name such as btnSearch
	rankPlain                       // "Search"
)

func (c *Control) rank() buttonRank {
	label := lang.TermsOf(c.Label)
	switch {
	case c.isAuxiliary():
		return rankAuxiliary
	case c.Acts():
		return rankUnknown
	case lang.Search.In(label) && len(label.Words()) == 1:
		return rankPlain
	case c.IsSearchButton():
		return rankMention
	case label.HasAny(lang.Go, lang.Show, lang.Consult):
		return rankGo
	}
	return rankUnknown
}

// Acts reports whether a button says that it does something other than search.
func (c *Control) Acts() bool { return acting.Button(c.Label) }

// MaySearch reports whether a button says at least "Go" or "Submit", and nothing that acts.
func (c *Control) MaySearch() bool { return c.rank() >= rankGo }

// GoesOn reports whether a button says "Continue" or "Next".
func (c *Control) GoesOn() bool {
	return consent.Proceeds(c.Label) || lang.NextStep.In(lang.TermsOf(c.Label))
}

// IsSearchButton reports whether a button speaks of searching or filtering, in its label or its name. One
// that shows only an icon is known by its markup.
func (c *Control) IsSearchButton() bool {
	if !c.IsButton() || c.Disabled || c.Kind == "reset" {
		return false
	}
	if c.Acts() || lang.Clear.In(lang.TermsOf(c.Label)) { // "Save search", "Clear search"
		return false
	}
	return lang.TermsOf(c.Label, OwnName(c.Name), keepIf(c.Attributes, !words.HasWord(c.Label))).HasAny(lang.Search, lang.Filter)
}

// SaysItOnlyShows holds for "Search", "Filter" and "Show", but not for "Submit", "Apply" or "OK", which any form may say.
func (c *Control) SaysItOnlyShows() bool {
	label := lang.TermsOf(c.Label)
	if c.IsSearchButton() || label.HasAny(lang.Consult, lang.LookingVerb) {
		return true
	}
	return lang.Show.In(label) && !lang.Submit.In(label)
}

// OnlySubmits reports whether a button says no more than "Submit" or "Show", and its markup names no other purpose.
func (c *Control) OnlySubmits() bool {
	label := lang.TermsOf(c.Label)
	return len(label.Words()) == 1 && lang.Show.In(label) && formtopic.Of(lang.TermsOf(c.Name, c.Attributes)).OnlyLooking()
}

// isAuxiliary reports whether a button only changes the form or leads away from it.
func (c *Control) isAuxiliary() bool {
	if c.Label != "" && strings.Trim(c.Label, "+-−–?×xX[]() ") == "" {
		return true
	}
	said := lang.TermsOf(c.Label, keepIf(OwnName(c.Name), !words.HasWord(c.Label)))
	return lang.Clear.In(said) || lang.AuxiliaryButton.In(said)
}

// endsForm reports whether a control is a submit button that does more than find, clear or explain.
func (c *Control) endsForm() bool { return c.Submits() && !c.IsSearchButton() && !c.isAuxiliary() }

// SubmitButtons are the submit buttons in focus, in document order.
func (m *Form) SubmitButtons() (buttons []*Control) {
	for _, c := range m.InFocus {
		if c.Submits() {
			buttons = append(buttons, c)
		}
	}
	return buttons
}

// Button is the submit button at a place among [Form.SubmitButtons], or nil.
func (m *Form) Button(place int) *Control {
	if buttons := m.SubmitButtons(); place >= 0 && place < len(buttons) {
		return buttons[place]
	}
	return nil
}

// SearchControl is the control to press, or nil if there is none.
func (m *Form) SearchControl() *Control {
	if m.Chosen != nil {
		return m.Chosen
	}
	first, best, bestRank := m.bestSubmitButton()
	if bestRank >= rankMention {
		return best
	}
	// A link or a plain button may do the searching. It must say just "Search" to win over a submit button.
	least := rankGo
	if best != nil {
		least = rankPlain
	}
	var acts *Control // a scripted button that acts is what the form is for, so it is chosen, and refused
	for _, c := range m.scripted {
		if rank := c.rank(); rank > bestRank && rank >= least {
			best, bestRank = c, rank
		} else if rank == rankUnknown && c.Acts() {
			acts = cmp.Or(acts, c)
		}
	}
	return cmp.Or(best, first, acts)
}

// bestSubmitButton returns the first submit button that can be pressed, and the one with the best rank.
func (m *Form) bestSubmitButton() (first, best *Control, bestRank buttonRank) {
	const maxTried = 200 // a list may have a button in every row
	tried := 0
	for _, c := range m.InFocus {
		if !c.Submits() || c.Disabled || tried == maxTried {
			continue
		}
		first, tried = cmp.Or(first, c), tried+1
		// Only a word for searching moves on from a button that may be the form's main one.
		if rank := c.rank(); rank > bestRank && (best == nil || rank >= rankMention) {
			best, bestRank = c, rank
		}
	}
	return first, best, bestRank
}
