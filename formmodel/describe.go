package formmodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// This file turns a form's controls into its public description: it groups them into fields, tidies
// their labels, and has their options and roles read.

// describePage describes the forms of a page, which come by document.
func describePage(documents [][]*htmlform.Form) (forms []*Form) {
	for _, document := range documents {
		first := len(forms)
		for _, m := range document {
			f := &Form{Page: m.Target.Page, Index: len(forms), Action: m.Target.Action, Method: m.Target.Method, Language: m.Language}
			describe(f, m)
			forms = append(forms, f)
		}
		markLookalikes(forms[first:])
	}
	return forms
}

// redescribe returns a copy of f with other markup, and the fields and buttons of that.
func redescribe(f *Form, markup *htmlform.Form) *Form {
	changed := *f
	describe(&changed, markup)
	return &changed
}

// describe gives f its markup, and fills in Fields and Buttons from the controls in focus.
func describe(f *Form, markup *htmlform.Form) {
	private.Of(f).Markup, f.Fields, f.Buttons = markup, nil, nil
	type group struct{ kind, name string }
	groups := map[group]*Field{}
	var firstControls []*htmlform.Control // of each field
	for _, c := range markup.InFocus {
		if c.Submits() {
			f.Buttons = append(f.Buttons, Button{Name: c.Name, Value: c.Value, Label: c.Label, Disabled: c.Disabled})
		}
		if !c.IsField() {
			continue
		}
		field := groups[group{c.Kind, c.Name}]
		if field == nil {
			field = &Field{
				Name: c.Name, Type: c.Kind, Label: c.Label, Min: c.Limits.Min, Max: c.Limits.Max,
				Placeholder: c.Placeholder, Suggestions: c.Suggestions, Hint: c.Hint, MinLength: c.MinLength,
			}
			f.Fields, firstControls = append(f.Fields, field), append(firstControls, c)
		}
		if c.IsCheckable() {
			groups[group{c.Kind, c.Name}] = field
		}
		addControl(field, c)
	}
	for i, field := range f.Fields {
		if c := firstControls[i]; c.IsCheckable() && len(field.Options) > 1 {
			field.Label = c.GroupLabel
		}
		tidyLabel(field)
		markAnyOptions(field)
	}
	labelHiddenTwins(f.Fields)
	assignRoles(f.Fields, firstControls)
	for _, field := range f.Fields {
		setCommandsApart(field)
	}
}

// addControl adds a control's options and defaults to its field.
func addControl(f *Field, c *htmlform.Control) {
	f.Default = append(f.Default, c.Defaults()...)
	f.Required = f.Required || c.Required
	f.Multiple = c.Kind == "checkbox" || c.Kind == "select" && c.Multiple
	if c.IsCheckable() {
		f.Options = append(f.Options, Option{Value: c.Value, Label: c.Label})
	}
	for _, text := range c.Listed {
		f.Options = append(f.Options, Option{Value: text, Label: text})
	}
	f.Options = slices.Grow(f.Options, len(c.Options))
	for _, o := range c.Options {
		if !o.Disabled {
			f.Options = append(f.Options, Option{Value: o.Value, Label: o.Label})
		}
	}
}

// tidyLabel takes the marks off a label. A star among them says that the field is required.
func tidyLabel(f *Field) {
	f.Required = f.Required || strings.ContainsAny(f.Label, "*＊")
	f.Label = cmp.Or(strings.Trim(f.Label, " :：*＊"), f.Label)
	if strings.HasSuffix(f.Label, "....") { // a row of dots that leads to the box
		f.Label = strings.TrimRight(f.Label, ". ")
	}
}

// labelHiddenTwins gives a hidden field the label of the visible one whose "off" value it holds.
func labelHiddenTwins(fields []*Field) {
	labels := map[string]string{}
	for _, f := range fields {
		labels[f.Name] = cmp.Or(labels[f.Name], f.Label)
	}
	for _, f := range fields {
		if f.Type == "hidden" {
			f.Label = labels[f.Name]
		}
	}
}
