package formmodel

import (
	"cmp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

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

func (c *control) sort() string {
	switch {
	case c.kind == "select":
		return sortSelect
	case c.kind == "checkbox":
		return sortCheckbox
	case c.kind == "radio":
		return sortRadio
	case c.kind == "file":
		return sortFile
	case c.kind == "tel":
		return sortPhone
	case c.kind == "password":
		return sortPassword
	case c.asksEmail():
		return sortEmail
	case c.isMessage():
		return sortMessage
	case c.isBox(), c.kind == "textarea", c.kind == "url":
		return sortBox
	}
	return sortNumber
}

func surveyOf(f *Form, m *markup) *survey {
	s := &survey{form: f, counts: map[string]int{}, heading: m.evidence.heading}
	button := m.searchControl()
	for _, c := range m.inFocus {
		switch {
		case c.fillable():
			s.add(c)
		case c.kind == "hidden" && len(s.hidden) < maxControls && !strings.HasPrefix(c.name, "__"):
			const maxValue = 24 // bytes; a longer one is a token or an address
			s.hidden = append(s.hidden, ownName(c.name), keepIf(c.value, len(c.value) <= maxValue && !looksRandom(c.value)))
		case c.kind == "button":
			button = cmp.Or(button, c)
		}
	}
	s.pressable = button != nil && (button.submits() || button.script != nil)
	if button != nil {
		s.button, s.buttonMarkup = button.label, ownName(button.name)+" "+button.attributes
	}
	return s
}

func (s *survey) add(c *control) {
	const maxCaption, optionsRead = 80, 3
	if s.total++; s.total > maxControls {
		return
	}
	s.counts[c.sort()]++
	s.labels = append(s.labels, clip(c.label, maxCaption))
	s.names = append(s.names, clip(ownName(c.name), maxCaption))
	if c.isBox() {
		s.boxLabels = append(s.boxLabels, clip(c.label, maxCaption))
		s.labels = append(s.labels, clip(cmp.Or(c.placeholder, c.value), maxCaption))
		s.names = append(s.names, clip(c.attributes, maxCaption))
		s.keywordBox = s.keywordBox || c.kind == "search" || lang.KeywordField.Has(strings.ToLower(ownName(c.name)))
	}
	for _, o := range c.options[:min(optionsRead, len(c.options))] {
		s.options = append(s.options, clip(o.label, maxCaption))
	}
}

// shapes are what is true of the form whatever its language. Each goes on from "it".
func (s *survey) shapes() []string {
	method := methodOf(s.form.Method)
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
		return s.impersonal() && s.total > 1 && methodOf(s.form.Method) == methodGet
	}},
	{"sends several fields by GET and names no purpose but to look", func(s *survey) bool { return s.total > 1 && s.onlyLooks() }},
	{"narrows a list by GET", func(s *survey) bool { return anyField((*Field).narrows)(s) && s.onlyLooks() }},
	{"has plain fields and a search button", func(s *survey) bool {
		return s.total > 0 && s.impersonal() && lang.Search.In(termsOf(s.button))
	}},
	{"has plain fields and asks for keywords", func(s *survey) bool { return s.impersonal() && lang.Keyword.In(termsOf(s.boxLabels...)) }},
	{"is a lone menu that neither offers all nor says it searches", (*survey).isLoneMenu},
	{"offers only choices", func(s *survey) bool { return s.total > 0 && s.typed() == 0 }},
	{"has a required field", anyField(func(f *Field) bool { return f.Required })},
	{"has a range", anyField(func(f *Field) bool { return f.Role == RoleRangeLow || f.Role == RoleRangeHigh })},
	{"lets a choice be left open", anyField(func(f *Field) bool { return len(f.Options) > 0 && f.Options[0].Any })},
	{"only arranges a list", func(s *survey) bool {
		return s.total > 0 && !anyField(func(f *Field) bool { return f.Type != "hidden" && !f.arranges() })(s)
	}},
	{"can sort its results", func(s *survey) bool { return s.total > 2 && anyField((*Field).arranges)(s) }},
}

func (f *Field) arranges() bool { return f.Role == RoleSort || f.Role == RolePageSize }

// narrows reports whether a field offers "all", as a filter does and a picker of settings does not.
func (f *Field) narrows() bool {
	return len(f.Options) > 1 && f.Options[0].Any && !f.arranges() && lang.AllOption.In(termsOf(f.Options[0].Label))
}

// onlyLooks reports whether the form is sent by GET, asks nothing about its user, does more than
// arrange a list, and says in neither its button nor its heading that it is for something else.
func (s *survey) onlyLooks() bool {
	return methodOf(s.form.Method) == methodGet && s.impersonal() && s.counts[sortPhone]+s.counts[sortFile] == 0 &&
		topicsOf(termsOf(s.button, s.heading))&^lookingTopics == 0 && !lang.PersonalDetail.In(termsOf(s.boxLabels...)) &&
		anyField((*Field).asksOfRecords)(s)
}

func (s *survey) isLoneMenu() bool {
	return s.total == 1 && s.counts[sortSelect] == 1 && !anyField((*Field).narrows)(s) &&
		topicsOf(termsOf(s.button, s.heading, s.labels[0]))&lookingTopics == 0
}

// asksOfRecords reports whether a field may say which records are wanted, and not how to show them.
func (f *Field) asksOfRecords() bool {
	subject := termsOf(f.Label, strings.TrimSuffix(ownName(f.Name), "id")) // as in "langid"
	return f.Role != RoleNone && !f.arranges() && f.Name != "page" && (f.narrows() || !lang.Setting.In(subject))
}

func anyField(test func(*Field) bool) func(*survey) bool {
	return func(s *survey) bool { return anyOf(s.form.Fields, test) }
}

func (s *survey) typed() int {
	return s.counts[sortBox] + s.counts[sortNumber] + s.counts[sortPassword] + s.counts[sortEmail] + s.counts[sortMessage]
}

func (s *survey) impersonal() bool {
	return s.counts[sortPassword]+s.counts[sortEmail]+s.counts[sortMessage] == 0
}
