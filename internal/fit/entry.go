package fit

import (
	"errors"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Field finds one of some fields by its name or label. Its error lists them all.
func Field(fields []*formmodel.Field, wanted string) (*formmodel.Field, error) {
	choices := make([]choice, len(fields))
	for i, f := range fields {
		choices[i] = choice{f.Name, f.Label}
	}
	i, err := pick("field", wanted, choices)
	if err != nil {
		return nil, err
	}
	return fields[i], nil
}

// Entry is what a field sends when a person enters a text, or chooses the option with that label or value.
func Entry(form *formmodel.Form, field *formmodel.Field, text string) ([]string, error) {
	s := &resolver{Recipe: &recipe.Recipe{}, form: form}
	values := s.values("", field, recipe.Values{text})
	if len(s.misfits) == 0 {
		s.try("", formmodel.Query{field.Name: values})
	}
	if len(s.misfits) > 0 {
		return nil, errors.New(s.misfits[0].Message)
	}
	return values, nil
}
