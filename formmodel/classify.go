package formmodel

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Classifier is the default classifier. Its zero value is ready, and safe for concurrent use.
type Classifier struct{}

// Classify tells what f is for. For a form that may wrap its page, give it f.Focus().
func (Classifier) Classify(_ context.Context, f *Form) (Class, error) {
	v := viewOf(f)
	scores, reasons := map[Kind]float64{Other: otherPrior}, map[Kind][]string{}
	for _, s := range signals {
		if s.holds(v) {
			scores[s.kind] += s.weight
			if s.weight > 0 {
				reasons[s.kind] = append(reasons[s.kind], s.name)
			}
		}
	}
	best, total := Other, 0.0
	for _, kind := range [...]Kind{Other, Login, Registration, Recovery, Contact, Newsletter, Order, Search} {
		total += math.Exp(scores[kind])
		if scores[kind] > scores[best] {
			best = kind
		}
	}
	if len(reasons[best]) == 0 {
		reasons[best] = []string{"no sign of what it is for"}
	}
	return Class{Kind: best, Confidence: math.Exp(scores[best]) / total, Reason: strings.Join(reasons[best], "; ")}, nil
}

// view is what the signals look at.
type view struct {
	get                                                  bool
	button, identity, captions                           terms
	boxes, choices, passwords, emails, messages, hazards int
	searchBox, searchControls                            bool
}

func viewOf(f *Form) *view {
	m := f.source()
	action := weburl.Split(f.Action)
	v := &view{get: methodOf(f.Method) == methodGet}
	v.identity = termsOf(m.evidence.attributes, m.evidence.heading, keepIf(action.Path+" "+action.Query, !m.noAction))
	var buttons, captions []string
	pressed := m.button(f.defaultButton())
	for _, c := range m.inFocus {
		if c.isButton() && c.kind != "reset" && (len(buttons) == 0 || c == pressed) {
			buttons = append(buttons, c.label, ownName(c.name), keepIf(c.attributes, !hasWord(c.label)))
		}
		if c.fillable() {
			captions = append(captions, c.label, c.placeholder, ownName(c.name))
			v.count(c)
		}
	}
	v.button, v.captions = termsOf(buttons...), termsOf(captions...)
	v.searchControls = slices.ContainsFunc(f.Fields, func(field *Field) bool {
		return field != nil && (field.Role == RoleSort || field.Role == RolePageSize || field.Partner != "")
	})
	return v
}

func (v *view) count(c *control) {
	switch {
	case c.kind == "password":
		v.passwords++
	case c.asksEmail():
		v.emails++
	case c.isMessage():
		v.messages++
	case c.hazard() != "":
		v.hazards++
	case c.kind == "select", c.checkable():
		v.choices++
	default:
		v.boxes++
		v.searchBox = v.searchBox || c.isSearchBox() || keywordNames[strings.ToLower(c.name)] || searchWords.in(termsOf(c.attributes, c.value))
	}
}

func buttonSays(w vocabulary) func(*view) bool { return func(v *view) bool { return w.in(v.button) } }
func namedFor(w vocabulary) func(*view) bool   { return func(v *view) bool { return w.in(v.identity) } }

// otherPrior is the score that a kind must beat.
const otherPrior = 2

// signals are summed by kind; confidence is the best kind's share of the sums' exponentials.
var signals = [...]struct {
	kind   Kind
	weight float64
	name   string
	holds  func(*view) bool
}{
	{Search, 4, "a search box", func(v *view) bool { return v.searchBox }},
	{Search, 4.5, "a search button", buttonSays(searchWords)},
	{Search, 3, "a filter button", buttonSays(filterWords)},
	{Search, 3, "named as a search", func(v *view) bool { return searchWords.in(v.identity) || filterWords.in(v.identity) }},
	{Search, 1, "sent by GET", func(v *view) bool { return v.get }},
	{Search, 2.5, "a box sent by GET", func(v *view) bool { return v.get && v.boxes > 0 }},
	{Search, 2, "several choices sent by GET", func(v *view) bool { return v.get && v.choices > 1 }},
	{Search, 2, "ranges, sorting or a page size", func(v *view) bool { return v.searchControls && v.boxes+v.choices > 1 }},
	{Search, -12, "nothing to fill in", func(v *view) bool { return v.boxes+v.choices == 0 }},
	{Search, -10, "an unsafe field", func(v *view) bool { return v.passwords+v.messages+v.hazards > 0 }},
	{Search, -3, "asks about its user", func(v *view) bool { return v.emails > 0 || personalWords.in(v.captions) }},

	{Login, 5, "one password", func(v *view) bool { return v.passwords == 1 }},
	{Login, 3, "a login button", buttonSays(loginWords)},
	{Login, 1.5, "named as a login", namedFor(loginWords)},
	{Registration, 8, "a repeated password", func(v *view) bool { return v.passwords > 1 }},
	{Registration, 6, "a password among many fields", func(v *view) bool { return v.passwords == 1 && v.boxes+v.emails > 1 }},
	{Registration, 3.5, "a sign-up button", buttonSays(registerWords)},
	{Registration, 2.5, "named as a sign-up", namedFor(registerWords)},
	{Recovery, 6, "about a lost password", func(v *view) bool {
		said := v.identity + v.button
		return v.passwords == 0 && v.boxes+v.emails > 0 && (recoveryWords.in(said) || passwordWords.in(said))
	}},
	{Contact, 5.5, "a box for a message", func(v *view) bool { return v.messages > 0 }},
	{Contact, 2, "named as a contact form", namedFor(contactWords)},
	{Contact, 1.5, "a send button", buttonSays(sendWords)},
	{Newsletter, 4, "little but an e-mail address", func(v *view) bool { return v.emails > 0 && v.passwords+v.messages == 0 && v.boxes < 3 }},
	{Newsletter, 4, "about subscribing", func(v *view) bool { return newsletterWords.in(v.identity + v.button) }},
	{Order, 5, "a buy button", buttonSays(orderWords)},
	{Order, 3.5, "named as an order", namedFor(orderWords)},
	{Other, 4, "a button that changes or exports something", func(v *view) bool { return changeWords.in(v.button) && !searchWords.in(v.button) }},
}
