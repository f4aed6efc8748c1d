package main

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

type formJSON struct {
	Page        string         `json:"page"`
	Index       int            `json:"index"`
	Action      string         `json:"action"`
	Method      string         `json:"method"`
	Kind        formmodel.Kind `json:"kind"`
	Confidence  float64        `json:"confidence"`
	Submittable bool           `json:"submittable"`
	Reason      string         `json:"reason"`
	Relevance   float64        `json:"relevance"`
	Fields      []fieldJSON    `json:"fields"`
}

type fieldJSON struct {
	Name      string         `json:"name"`
	Type      string         `json:"type"`
	Label     string         `json:"label"`
	Role      formmodel.Role `json:"role"`
	Required  bool           `json:"required"`
	Options   []optionJSON   `json:"options"`
	Attribute string         `json:"attribute"`
	Hint      string         `json:"hint,omitempty"`
	Group     string         `json:"group,omitempty"`
	Part      formmodel.Part `json:"part,omitempty"`
	Outside   bool           `json:"outside,omitempty"` // it is no part of the search in a form that wraps its page
}

type optionJSON struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// newFormJSON describes a form. The class and the match are those of its Focus.
func newFormJSON(form *formmodel.Form, class formmodel.Class, match matcher.Match) formJSON {
	focus := form.Focus()
	refusal := focus.Refusal(class)
	out := formJSON{
		Page: form.Page, Index: form.Index, Action: form.Action, Method: form.Method,
		Kind: class.Kind, Confidence: class.Confidence, Submittable: refusal == "", Reason: class.Reason,
		Relevance: match.Relevance, Fields: []fieldJSON{},
	}
	if refusal != "" && class.Kind == formmodel.Search {
		out.Reason += "; not submitted: " + withFlags(refusal)
	}
	for _, field := range form.Fields {
		inFocus := focus.Field(field.Name)
		if focus != form && inFocus != nil && inFocus.Type == field.Type {
			field = inFocus
		}
		options := make([]optionJSON, len(field.Options))
		for i, option := range field.Options {
			options[i] = optionJSON{option.Value, option.Label}
		}
		out.Fields = append(out.Fields, fieldJSON{
			Name: field.Name, Type: field.Type, Label: field.Label, Role: field.Role,
			Required: field.Required, Options: options, Attribute: match.Attributes[field.Name],
			Hint: field.Hint, Group: field.Group, Part: field.Part, Outside: inFocus == nil,
		})
	}
	return out
}
