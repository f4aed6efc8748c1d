package formmodel

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A form may look like a search and do more: delete what it finds, store an alert, or fill in a part
// of a sign-up. The signs of that outweigh any word for searching.

// submission is a form with the control that would send it, which may be nil.
type submission struct {
	*markup
	form    *Form
	pressed *control
}

// actingSigns each give the reason why a submission would do more than search, if they find one.
var actingSigns = [...]struct {
	find     func(submission) string
	isStated bool // the form itself says so, and so nobody can vouch for it
}{
	{submission.actingButton, true},
	{submission.command, true},
	{submission.savingField, true},
	{submission.preferences, false},
	{submission.creation, false},
	{submission.confirmation, true},
	{submission.actingField, true},
	{submission.storing, false},
	{submission.helper, false},
	{submission.stating, true},
	{submission.goesOn, false},
	{submission.imitation, false},
}

func (s submission) saysSearch() bool {
	return s.pressed != nil && lang.Search.In(termsOf(s.pressed.label))
}

func (s submission) actingButton() string {
	if s.pressed != nil && s.pressed.acts() {
		return fmt.Sprintf("its button %q does more than search", s.pressed.label)
	}
	return ""
}

// command finds a change that the end of the form's address or a hidden field asks for, as /cart/add
// and action=delete do whatever the button says.
func (s submission) command() string {
	var verbs []string
	action := s.form.Action
	if s.pressed != nil && s.pressed.override.action != "" {
		action = s.pressed.override.action
	}
	if address := weburl.Split(action); !s.noAction || action != s.form.Action {
		file := path.Base(address.Path)
		verbs = append(verbs, strings.TrimSuffix(file, path.Ext(file)))
	}
	for _, e := range s.entries(nil, s.pressed) {
		if isCommandName(e.name) {
			verbs = append(verbs, e.value)
		}
	}
	for _, verb := range verbs {
		if verb = strings.ToLower(verb); lang.CommandValue.Has(verb) && (!s.saysSearch() || !lang.NounCommandValue.Has(verb)) {
			return fmt.Sprintf("it tells the site to %q", verb)
		}
	}
	return ""
}

// isCommandName also holds for such names as "_action" and "formAction".
func isCommandName(name string) bool {
	said := termsOf(ownName(name)).Words()
	return lang.CommandParameter.Has(strings.ToLower(name)) || len(said) > 0 && lang.CommandParameter.Has(said[len(said)-1])
}

// creation finds a form for a new record, whatever that is called: it is sent by POST with an empty
// place for the record's key, and its button does not say that it searches.
func (s submission) creation() string {
	if methodOf(s.form.Method) != methodPost || s.wraps || s.pressed == nil || s.pressed.isSearchButton() {
		return ""
	}
	for _, c := range s.inFocus {
		if said := termsOf(c.name).Words(); c.kind == "hidden" && c.value == "" && len(said) > 0 && said[len(said)-1] == "id" && !weburl.MentionsToken(c.name) {
			return fmt.Sprintf("it seems to make a new record: its hidden field %q is empty", c.name)
		}
	}
	return ""
}

func (s submission) confirmation() string {
	if s.confirms || s.pressed != nil && s.pressed.confirms {
		return "it asks for a confirmation, as no search does"
	}
	return ""
}

// asksConfirmation reports whether a form or a button asks "are you sure?".
func asksConfirmation(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		return strings.HasPrefix(a.Key, "data-") && strings.HasSuffix(a.Key, "confirm") ||
			(a.Key == "onclick" || a.Key == "onsubmit") && strings.Contains(a.Val, "confirm(")
	})
}

func (s submission) actingField() string {
	for _, c := range s.inFocus {
		if c.isBox() && lang.Replace.In(termsOf(c.label, c.placeholder)) || c.checked && c.ordersChange() {
			return fmt.Sprintf("its field %q does more than search", c.label)
		}
	}
	for _, field := range s.form.Fields {
		if field == nil {
			continue
		}
		if preset, ok := field.presetCommand(); ok {
			return fmt.Sprintf("its preset option %q does more than search", preset.Label)
		}
	}
	return ""
}

// ordersChange reports whether a choice would make a search do more: "Save this search", "Delete the matches".
func (c *control) ordersChange() bool {
	if isCommandName(c.name) && slices.ContainsFunc(c.offered(), func(v string) bool { return lang.CommandValue.Has(strings.ToLower(v)) }) {
		return true
	}
	return c.checkable() && ordersChange(termsOf(c.label)) && !lang.Duplicate.In(termsOf(c.label))
}

func ordersChange(said terms) bool {
	return len(said.Words()) > 1 && givesOrder(said) && (lang.StoredSearch.In(said) || lang.Search.In(said) || lang.Filter.In(said)) ||
		lang.NotifyMe.In(said)
}

// givesOrder reports whether a phrase begins with an acting verb, or ends with one as in German.
func givesOrder(said terms) bool {
	all := said.Words()
	return len(all) > 0 && (lang.ActingVerb.Has(all[0]) || lang.ClosingVerb.Has(all[len(all)-1]))
}

// storing finds a form that keeps its query, as a job alert does, or whose heading gives an order.
func (s submission) storing() string {
	const maxWords = 8 // a longer heading is an article's
	heading := termsOf(s.evidence.heading)
	if len(heading.Words()) > maxWords {
		heading = ""
	}
	looks := s.saysSearch() || s.pressed != nil && lang.Filter.In(termsOf(s.pressed.label))
	asksHowOften := slices.ContainsFunc(s.form.Fields, (*Field).asksHowOften)
	switch {
	case lang.StoredSearch.In(heading) && (lang.ActingVerb.In(heading) || asksHowOften), lang.NotifyMe.In(heading),
		s.pressed != nil && !looks && (givesOrder(heading) || searchesAndActs(s.evidence.heading) && lang.ActingVerb.In(heading)):
		return fmt.Sprintf("its heading %q says that it does more than search", s.evidence.heading)
	case asksHowOften && !looks:
		return "it asks how often to send its results"
	}
	return ""
}

// asksHowOften tells "Daily, Weekly" from a filter of periodicals, which also offers "Any".
func (f *Field) asksHowOften() bool {
	const maxOptions = 5
	if f == nil || len(f.Options) < 2 || len(f.Options) > maxOptions || f.Multiple {
		return false
	}
	often := 0
	for _, o := range f.Options {
		if o.Any && lang.AllOption.In(termsOf(o.Label)) && !lang.Frequency.In(termsOf(o.Label)) {
			return false
		}
		if lang.Frequency.In(termsOf(o.Label)) {
			often++
		}
	}
	return often >= 2
}

// goesOn finds a step of a poll or a wizard: choices alone, and a button that says "Next".
func (s submission) goesOn() string {
	if s.pressed == nil || s.continues {
		return ""
	}
	if s.saysSearch() || slices.ContainsFunc(s.inFocus, (*control).isTyped) || s.choosesSource() {
		return ""
	}
	if consent.Proceeds(s.pressed.label) && !lang.Go.In(termsOf(s.pressed.label)) || lang.NextStep.In(termsOf(s.pressed.label)) {
		return fmt.Sprintf("its button %q goes on to a further step", s.pressed.label)
	}
	return ""
}

func (s submission) helper() string {
	if i := s.placeOf(s.pressed); i >= 0 && helpsLargerForm(s.controls, i) {
		return fmt.Sprintf("its button %q only helps to fill in a form that is no search", s.pressed.label)
	}
	return ""
}

// helpsLargerForm reports whether the button at a place looks something up for a form that goes on
// after it, as "Find address" does in a sign-up. That form asks about its user, and ends in a button
// of its own. A login or a newsletter box needs no look-up, and so is only a neighbour.
func helpsLargerForm(controls []*control, at int) bool {
	start := at
	for start > 0 && !followsMenu(controls[start]) && !controls[start-1].submits() {
		start--
	}
	end := at + 1
	for end < len(controls) && !followsMenu(controls[end]) && !controls[end].endsForm() {
		end++
	}
	if end == len(controls) || followsMenu(controls[end]) {
		return false
	}
	before, after, last := controls[start:at+1], controls[at+1:end], termsOf(controls[end].label)
	if lang.Subscribe.In(last) || lang.SignIn.In(last) && !slices.ContainsFunc(before, (*control).isPersonal) {
		return false
	}
	const near = 3 // controls
	findsAddress := slices.ContainsFunc(before[max(0, len(before)-near):], func(c *control) bool { return lang.Address.In(c.caption()) })
	if slices.ContainsFunc(before, (*control).isPersonal) {
		return findsAddress || slices.ContainsFunc(after, func(c *control) bool { return c.isTyped() || c.isPersonal() })
	}
	return findsAddress && (slices.ContainsFunc(after, (*control).isPersonal) || lang.SignUp.In(last) || lang.Send.In(last) ||
		lang.Order.In(last) || lang.Service.In(last))
}

// endsForm reports whether a control is a submit button that does more than find, clear or explain.
func (c *control) endsForm() bool { return c.submits() && !c.isSearchButton() && !c.isAuxiliary() }

// isPersonal reports whether a control asks about the one who fills it in.
func (c *control) isPersonal() bool {
	return c.hazard() != "" || c.asksEmail() || c.kind == "tel" || c.isBox() && (lang.PersonalDetail.In(c.caption()) || lang.Your.In(termsOf(c.label)))
}

// acts reports whether a button says that it does something other than search. "Search the register"
// does not; "Save this search", "Find and delete" and "Find my account" do.
func (c *control) acts() bool {
	label := termsOf(c.label)
	if lang.ActingVerb.In(label) || lang.NotifyMe.In(label) || searchesAndActs(c.label) {
		return true
	}
	if lang.Preferences.In(label) { // "Search preferences" opens or saves them
		return true
	}
	if strength := acting.Command(c.label); strength == acting.Sure || strength == acting.Possible && !lang.Search.In(label) {
		return true
	}
	if first := label.Words(); len(first) > 0 && lang.Search.In(termsOf(first[0])) && !lang.RecoverAccount.In(label) {
		return false
	}
	return slices.ContainsFunc(actWords, func(v *lang.Concept) bool { return v.In(label) })
}

// searchesAndActs finds "Search and …" with any second verb but one for looking.
func searchesAndActs(label string) bool {
	said := strings.Fields(strings.ToLower(label))
	if len(said) < 3 || !lang.Search.In(termsOf(said[0])) || !lang.Conjunction.Has(said[1]) && !lang.SearchAnd.In(termsOf(said[:2]...)) {
		return false
	}
	second := termsOf(said[2])
	return !lang.Search.In(second) && !lang.Filter.In(second) && !lang.Show.In(second) && !lang.Sort.In(second)
}

var actWords = []*lang.Concept{lang.SignIn, lang.SignUp, lang.RecoverAccount, lang.Contact, lang.Subscribe, lang.Order, lang.Change}
