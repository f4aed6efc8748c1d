package formmodel

import (
	"cmp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// This file links the public model to the HTML beneath it, which is package htmlform. The link is private
// to this module: see package private. Package formops uses it for what a crawl needs beyond the public API.

type (
	formOrigin = private.Part[origin]
	fieldNotes = private.Part[notes]
)

// The linter cannot see that private.Of reads these fields, and would call them and their types unused.
var _, _ = Form{}.formOrigin, Field{}.fieldNotes

// origin is what a form keeps beyond its exported description.
type origin struct {
	Markup    *htmlform.Form // nil unless the form was parsed
	Whole     *Form          // the form that this one was narrowed from
	Vouched   bool           // a person has named it and its button
	lookalike bool           // another form of its page has its fields, and says that it searches
}

// notes are what a crawl has learned about a field.
type notes struct {
	Implied bool // a choice from another list settles this one
}

// Package formops cannot call this package's unexported functions, so it reaches these through a form's origin.

func (origin) Submission(f *Form) htmlform.Submission          { return submissionOf(f).Submission }
func (origin) DescribePage(page [][]*htmlform.Form) []*Form    { return describePage(page) }
func (origin) Redescribe(f *Form, markup *htmlform.Form) *Form { return redescribe(f, markup) }

// SoleChoice returns a form's only choice, and whether that only says which records are to be searched.
func (origin) SoleChoice(f *Form) (_ *Field, choosesSource bool) {
	field := soleChoice(f)
	return field, field != nil && submissionOf(f).choosesSource()
}

// SecondStepDanger says why f might do more than search, if it is sent as the second step of a search.
func (origin) SecondStepDanger(f *Form) string {
	s := submissionOf(f)
	s.isSecondStep = true
	return s.danger(false)
}

func targetOf(f *Form) htmlform.Target {
	return htmlform.Target{Page: f.Page, Action: f.Action, Method: f.Method}
}

// markupOf is a form's markup. For a form that was not parsed, it is what the exported fields imply.
func markupOf(f *Form) *htmlform.Form {
	if markup := private.Of(f).Markup; markup != nil {
		return markup
	}
	var controls []*htmlform.Control
	for _, field := range f.Fields {
		if field != nil {
			controls = append(controls, controlsOf(field)...)
		}
	}
	for _, b := range f.Buttons {
		controls = append(controls, &htmlform.Control{Kind: "submit", Name: b.Name, Value: b.Value, Label: b.Label, Disabled: b.Disabled})
	}
	return htmlform.New(controls)
}

// controlsOf are the controls that a page would have for a field.
func controlsOf(f *Field) []*htmlform.Control {
	model := htmlform.Control{
		Name: f.Name, Kind: cmp.Or(f.Type, "text"), Label: f.Label, Placeholder: f.Placeholder,
		Multiple: f.Multiple, Required: f.Required, Limits: htmlform.Limits{Min: f.Min, Max: f.Max},
	}
	if f.Type == "" && len(f.Options) > 0 {
		model.Kind = "select"
	}
	var controls []*htmlform.Control
	add := func(value string, checked bool) {
		c := model
		c.Value, c.Checked = value, checked
		controls = append(controls, &c)
	}
	switch {
	case model.Kind == "select":
		model.Options = optionsOf(f)
		add("", false)
	case model.IsCheckable():
		for _, o := range optionsOf(f) {
			add(o.Value, o.Selected)
		}
		if controls == nil {
			add("on", false)
		}
	case len(f.Default) == 0:
		add("", false)
	default:
		for _, value := range f.Default {
			add(value, false)
		}
	}
	return controls
}

// optionsOf are a field's options and commands, and any default that is missing from them.
func optionsOf(f *Field) []htmlform.Option {
	unmet := map[string]bool{}
	for _, value := range f.Default {
		unmet[value] = true
	}
	options := slices.Grow([]htmlform.Option(nil), len(f.Options))
	for _, o := range slices.Concat(f.Options, f.Commands) {
		options = append(options, htmlform.Option{Value: o.Value, Label: o.Label, Selected: unmet[o.Value]})
		delete(unmet, o.Value)
	}
	for _, value := range f.Default {
		if unmet[value] {
			options = append(options, htmlform.Option{Value: value, Selected: true})
		}
	}
	return options
}
