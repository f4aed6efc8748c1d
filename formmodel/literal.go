package formmodel

import (
	"cmp"
	"slices"
)

// source is the form's markup. For a form that was not parsed, it is what the exported fields imply.
func (f *Form) source() *markup {
	if f.markup != nil {
		return f.markup
	}
	m := &markup{encoding: utf8Name}
	for _, field := range f.Fields {
		if field != nil {
			m.controls = append(m.controls, field.controls()...)
		}
	}
	for _, b := range f.Buttons {
		m.controls = append(m.controls, &control{kind: "submit", name: b.Name, value: b.Value, label: b.Label, disabled: b.Disabled})
	}
	m.inFocus = m.controls
	return m
}

func (f *Field) controls() []*control {
	model := control{
		name: f.Name, kind: cmp.Or(f.Type, keepIf("select", len(f.Options) > 0), "text"), label: f.Label, placeholder: f.Placeholder,
		multiple: f.Multiple, required: f.Required, limits: limits{min: f.Min, max: f.Max},
	}
	var controls []*control
	add := func(value string, checked bool) {
		c := model
		c.value, c.checked = value, checked
		controls = append(controls, &c)
	}
	switch {
	case model.kind == "select":
		model.options = f.choices()
		add("", false)
	case model.checkable():
		for _, o := range f.choices() {
			add(o.value, o.selected)
		}
		if controls == nil && len(f.Commands) == 0 {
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

// choices are the field's options, and any default that is missing from them.
func (f *Field) choices() []choice {
	unmet := map[string]bool{}
	for _, value := range f.Default {
		unmet[value] = true
	}
	choices := slices.Grow([]choice(nil), len(f.Options))
	for _, o := range slices.Concat(f.Options, f.Commands) {
		choices = append(choices, choice{value: o.Value, label: o.Label, selected: unmet[o.Value]})
		delete(unmet, o.Value)
	}
	for _, value := range f.Default {
		if unmet[value] {
			choices = append(choices, choice{value: value, selected: true})
		}
	}
	return choices
}
