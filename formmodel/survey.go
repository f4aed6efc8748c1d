package formmodel

import (
	"cmp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/formtopic"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file describes a form's shape to the classifier: how many controls of each sort it has, and
// which of some named signs hold for it. The names are features of the model, and its reasons to a person.

// survey is a form's controls, counted by sort, and their text.
type survey struct {
	form   *Form
	counts map[string]int // by the names in controlSorts
	total  int            // of the controls that a person fills in

	heading, button, buttonMarkup  string
	labels, names, hidden, options []string
	boxLabels                      []string
	keywordBox, pressable          bool
}

const (
	sortBox      = "text box"
	sortSelect   = "drop-down"
	sortPassword = "password field"
	sortEmail    = "e-mail field"
	sortMessage  = "message box"
	sortNumber   = "number or date field"
	sortCheckbox = "checkbox"
	sortRadio    = "radio button"
	sortFile     = "file field"
	sortPhone    = "phone field"
)

var controlSorts = [...]string{sortBox, sortSelect, sortPassword, sortEmail, sortMessage, sortNumber, sortCheckbox, sortRadio, sortFile, sortPhone}

func sortOf(c *htmlform.Control) string {
	switch {
	case c.Kind == "select":
		return sortSelect
	case c.Kind == "checkbox":
		return sortCheckbox
	case c.Kind == "radio":
		return sortRadio
	case c.Kind == "file":
		return sortFile
	case c.Kind == "tel":
		return sortPhone
	case c.Kind == "password":
		return sortPassword
	case c.AsksEmail():
		return sortEmail
	case c.IsMessage():
		return sortMessage
	case c.IsBox(), c.Kind == "textarea", c.Kind == "url":
		return sortBox
	}
	return sortNumber
}

func surveyOf(f *Form, m *htmlform.Form) *survey {
	s := &survey{form: f, counts: map[string]int{}, heading: m.Evidence.Heading}
	button := m.SearchControl()
	for _, c := range m.InFocus {
		switch {
		case c.IsFillable():
			s.add(c)
		case c.Kind == "hidden" && len(s.hidden) < maxControls && !strings.HasPrefix(c.Name, "__"): // Those are a framework's.
			const maxValue = 24 // bytes; a longer one is a token or an address
			value := c.Value
			if len(value) > maxValue || htmlform.LooksRandom(value) {
				value = ""
			}
			s.hidden = append(s.hidden, htmlform.OwnName(c.Name), value)
		case c.Kind == "button":
			button = cmp.Or(button, c)
		}
	}
	s.pressable = button != nil && (button.Submits() || button.Script != nil)
	if button != nil {
		s.button, s.buttonMarkup = button.Label, htmlform.OwnName(button.Name)+" "+button.Attributes
	}
	return s
}

func (s *survey) add(c *htmlform.Control) {
	const maxCaption, optionsRead = 80, 3
	if s.total++; s.total > maxControls {
		return
	}
	s.counts[sortOf(c)]++
	s.labels = append(s.labels, words.Clip(c.Label, maxCaption))
	s.names = append(s.names, words.Clip(htmlform.OwnName(c.Name), maxCaption))
	if c.IsBox() {
		s.boxLabels = append(s.boxLabels, words.Clip(c.Label, maxCaption))
		s.labels = append(s.labels, words.Clip(cmp.Or(c.Placeholder, c.Value), maxCaption))
		s.names = append(s.names, words.Clip(c.Attributes, maxCaption))
		s.keywordBox = s.keywordBox || c.Kind == "search" || lang.KeywordField.Has(strings.ToLower(htmlform.OwnName(c.Name)))
	}
	for _, o := range c.Options[:min(optionsRead, len(c.Options))] {
		s.options = append(s.options, words.Clip(o.Label, maxCaption))
	}
}

// shapes are what is true of the form whatever its language. Each goes on from "it".
func (s *survey) shapes() []string {
	method := htmlform.MethodOf(s.form.Method)
	shapes := []string{"is sent by " + method}
	for _, sort := range controlSorts {
		switch n := s.counts[sort]; {
		case n == 0:
		case s.total == 1:
			shapes = append(shapes, "has one "+sort, "has just one "+sort+", sent by "+method)
		case n == 1:
			shapes = append(shapes, "has one "+sort)
		default:
			shapes = append(shapes, "has more than one "+sort)
		}
	}
	for _, sign := range shapeSigns {
		if sign.holds(s) {
			shapes = append(shapes, sign.name)
		}
	}
	return shapes
}

var shapeSigns = [...]struct {
	name  string
	holds func(*survey) bool
}{
	{"has nothing to fill in", func(s *survey) bool { return s.total == 0 }},
	{"has no button", func(s *survey) bool { return len(s.form.Buttons) == 0 && !s.pressable }},
	{"has a search box", func(s *survey) bool { return s.keywordBox }},
	{"has many fields", func(s *survey) bool { return s.total > 4 }},
	{"asks for a password", func(s *survey) bool { return s.counts[sortPassword] > 0 }},
	{"asks for a name and a password, and no more", func(s *survey) bool { return s.counts[sortPassword] == 1 && s.typed() == 2 }},
	{"asks for a password among other details", func(s *survey) bool { return s.counts[sortPassword] > 0 && s.typed() > 2 }},
	{"asks for no password, e-mail address or message", func(s *survey) bool { return s.total > 0 && s.impersonal() }},
	{"sends several plain fields by GET", func(s *survey) bool {
		return s.impersonal() && s.total > 1 && htmlform.MethodOf(s.form.Method) == htmlform.MethodGet
	}},
	{"sends several fields by GET and names no purpose but to look", func(s *survey) bool { return s.total > 1 && s.onlyLooks() }},
	{"narrows a list by GET", func(s *survey) bool { return anyField((*Field).offersAll)(s) && s.onlyLooks() }},
	{"has plain fields and a search button", func(s *survey) bool {
		return s.total > 0 && s.impersonal() && lang.Search.In(lang.TermsOf(s.button))
	}},
	{"has plain fields and asks for keywords", func(s *survey) bool { return s.impersonal() && lang.Keyword.In(lang.TermsOf(s.boxLabels...)) }},
	{"is a lone menu that neither offers all nor says it searches", (*survey).isLoneMenu},
	{"offers only choices", func(s *survey) bool { return s.total > 0 && s.typed() == 0 }},
	{"has a required field", anyField(func(f *Field) bool { return f.Required })},
	{"has a range", anyField((*Field).isRangeEnd)},
	{"lets a choice be left open", anyField(func(f *Field) bool { return len(f.Options) > 0 && f.Options[0].Any })},
	{"only arranges a list", func(s *survey) bool {
		return s.total > 0 && !anyField(func(f *Field) bool { return f.Type != "hidden" && !f.arranges() })(s)
	}},
	{"can sort its results", func(s *survey) bool { return s.total > 2 && anyField((*Field).arranges)(s) }},
}

// onlyLooks reports whether the form is sent by GET, asks nothing about its user, does more than
// arrange a list, and says in neither its button nor its heading that it is for something else.
func (s *survey) onlyLooks() bool {
	if htmlform.MethodOf(s.form.Method) != htmlform.MethodGet {
		return false
	}
	if !s.impersonal() || s.counts[sortPhone]+s.counts[sortFile] > 0 || lang.PersonalDetail.In(lang.TermsOf(s.boxLabels...)) {
		return false
	}
	return formtopic.Of(lang.TermsOf(s.button, s.heading)).OnlyLooking() && anyOf(s.form.Fields, (*Field).asksOfRecords)
}

// isLoneMenu finds what is most often a menu of languages, of orders or of pages to jump to.
func (s *survey) isLoneMenu() bool {
	if s.total != 1 || s.counts[sortSelect] != 1 {
		return false
	}
	return !anyOf(s.form.Fields, (*Field).offersAll) && !formtopic.Of(lang.TermsOf(s.button, s.heading, s.labels[0])).Looking()
}

func anyField(test func(*Field) bool) func(*survey) bool {
	return func(s *survey) bool { return anyOf(s.form.Fields, test) }
}

// typed is the number of controls that a person types into.
func (s *survey) typed() int {
	return s.counts[sortBox] + s.counts[sortNumber] + s.counts[sortPassword] + s.counts[sortEmail] + s.counts[sortMessage]
}

// impersonal reports whether the form asks for no password, e-mail address or message.
func (s *survey) impersonal() bool {
	return s.counts[sortPassword]+s.counts[sortEmail]+s.counts[sortMessage] == 0
}
