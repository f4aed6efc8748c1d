package ask

import (
	"context"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// maxChoicesTried bounds the search for the options of lists that depend on others.
const maxChoicesTried = 500

// implications say how to get at an option that shows only once others are chosen, as a model does
// after its make. They go by field and then by value. A strategy sees all such options in one list.
type implications map[string]map[string]formmodel.Query

// choices are all that must be chosen for a query, and whether that can be done at once.
func (all implications) choices(q formmodel.Query) (_ formmodel.Query, possible bool) {
	choices := formmodel.Query{}
	for name, values := range q {
		needed := formmodel.Query{name: values}
		if len(values) == 1 && all[name][values[0]] != nil {
			needed = all[name][values[0]]
		}
		for name, values := range needed {
			if chosen, ok := choices[name]; ok && !slices.Equal(chosen, values) {
				return nil, false
			}
			choices[name] = values
		}
	}
	return choices, true
}

// survey finds the options of a form's dependent lists, by making the choices that they depend on.
type survey struct {
	browser *browser
	whole   *formmodel.Form
	tried   int
	inVain  map[string]int // by list, the choices that changed nothing
}

// discover opens the form, and completes its model with the options that choices bring.
func (b *browser) discover(ctx context.Context) error {
	form, err := b.open(ctx)
	if err != nil {
		return err
	}
	known := b.reader.form
	known.Model = form
	whole := &formmodel.Form{Page: form.Page, Index: form.Index, Action: form.Action, Method: form.Method, Buttons: form.Buttons}
	for _, field := range form.Fields {
		whole.Fields = append(whole.Fields, new(*field))
	}
	if err := (&survey{browser: b, whole: whole, inVain: map[string]int{}}).choose(ctx, form, formmodel.Query{}, form.Fields); err != nil {
		return err
	}
	if len(b.implied) > 0 {
		known.Model, known.Match = whole, b.reader.Match(whole)
	}
	return nil
}

// choose tries the options of each list, in a form that has had the given choices. A list whose
// first options change nothing is left at that.
func (s *survey) choose(ctx context.Context, form *formmodel.Form, chosen formmodel.Query, lists []*formmodel.Field) error {
	const samples = 3
	for _, list := range lists {
		if list.Type != "select" || list.Role == formmodel.RoleSort || list.Role == formmodel.RolePageSize {
			continue
		}
		for _, option := range list.Options {
			if option.Any || s.inVain[list.Name] == samples || s.tried == maxChoicesTried {
				continue
			}
			s.tried++
			choices := with(chosen, list.Name, option.Value)
			after, err := s.browser.fill(ctx, choices)
			if err != nil {
				return err
			}
			filled := s.absorb(form, after, choices, option.Label)
			s.inVain[list.Name]++
			if len(filled) > 0 {
				s.inVain[list.Name] = -maxChoicesTried // all its options are worth trying
			}
			if err := s.choose(ctx, after, choices, filled); err != nil {
				return err
			}
		}
	}
	return nil
}

// absorb adds the options that a choice has brought to the whole form, and returns their lists.
func (s *survey) absorb(before, after *formmodel.Form, choices formmodel.Query, choice string) (filled []*formmodel.Field) {
	for _, list := range after.Fields {
		if list.Type != "select" || choices[list.Name] != nil {
			continue
		}
		had := map[formmodel.Option]bool{}
		if old := before.Field(list.Name); old != nil {
			for _, option := range old.Options {
				had[option] = true
			}
		}
		news := slices.DeleteFunc(slices.Clone(list.Options), func(o formmodel.Option) bool { return o.Any || had[o] })
		if len(news) == 0 {
			continue
		}
		filled = append(filled, list)
		field := s.dependent(list)
		for _, option := range news {
			needed := with(choices, list.Name, option.Value)
			if s.browser.implied[list.Name][option.Value] != nil { // "Other" of another make
				option.Value = choice + " / " + option.Value
			}
			s.browser.implied[list.Name][option.Value] = needed
			field.Options = append(field.Options, option)
		}
	}
	return filled
}

// dependent is the whole form's field for a list, which it lacks if the list began disabled.
func (s *survey) dependent(list *formmodel.Field) *formmodel.Field {
	field := s.whole.Field(list.Name)
	if field == nil {
		field = new(*list)
		field.Options, field.Default = slices.DeleteFunc(slices.Clone(list.Options), func(o formmodel.Option) bool { return !o.Any }), nil
		s.whole.Fields = append(s.whole.Fields, field)
	}
	if s.browser.implied[list.Name] == nil {
		s.browser.implied[list.Name] = map[string]formmodel.Query{}
		field.Options = slices.Clone(field.Options)
	}
	return field
}

func with(q formmodel.Query, name, value string) formmodel.Query {
	out := formmodel.Query{}
	maps.Copy(out, q)
	out[name] = []string{value}
	return out
}
