// Package fit finds what a recipe names on a real page: its form and steps (page.go), its fields, options
// and button (resolve.go), and the queries that it enumerates (axis.go).
package fit

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// Plan is a recipe in a form's own names and values.
type Plan struct {
	Fixed formmodel.Query
	Each  []Axis
	Split []*formmodel.Field

	Button    int // its place in the form's Buttons, if HasButton
	HasButton bool
}

// Resolve finds the recipe's fields, options and button in a form. A stated entry that does not fit is
// an [*recipe.Error] with its line and the valid choices. It does not ask whether the form is safe to submit.
func Resolve(r *recipe.Recipe, form *formmodel.Form) (*Plan, error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	s := &resolver{Recipe: r, form: form}
	p := &Plan{Fixed: s.query("fixed", r.Fixed)}
	if r.Button != "" && !pressesLink(form, r.Button) {
		p.Button, p.HasButton = s.button("button", r.Button)
	}
	for i, each := range r.Each {
		p.Each = append(p.Each, s.axis(entryPath("each", i), each))
	}
	for i, name := range r.Split {
		p.Split = append(p.Split, s.field(entryPath("split", i), name))
	}
	s.checkOverlap(p)
	var stated []error
	for _, misfit := range s.misfits {
		if recipeinfo.MayRelearn(misfit) {
			p.drop(misfit)
		} else {
			stated = append(stated, misfit)
		}
	}
	if len(stated) > 0 {
		return nil, errors.Join(stated...)
	}
	return p, nil
}

// drop leaves out the whole key of a learned entry that no longer fits, so that it is learned again.
func (p *Plan) drop(misfit *recipe.Error) {
	switch key, _, _ := strings.Cut(misfit.Path, "."); key {
	case "fixed":
		p.Fixed = formmodel.Query{}
	case "each":
		p.Each = nil
	case "split":
		p.Split = nil
	}
}

type resolver struct {
	*recipe.Recipe
	form    *formmodel.Form
	misfits []*recipe.Error
}

// entryPath is the path of an entry within another, as errors spell it.
func entryPath[T string | int](path string, step T) string { return fmt.Sprint(path, ".", step) }

func (s *resolver) misfit(path, format string, args ...any) {
	s.misfits = append(s.misfits, recipeinfo.Errorf(s.Recipe, path, format, args...))
}

// checkOverlap finds a field that would be set twice in one query.
func (s *resolver) checkOverlap(p *Plan) {
	enumerated := map[string]bool{}
	for i, axis := range p.Each {
		for _, field := range []*formmodel.Field{axis.Field, axis.Until} {
			if field == nil {
				continue
			}
			_, fixed := p.Fixed[field.Name]
			switch {
			case fixed && recipeinfo.IsLearned(s.Recipe, "fixed") && !recipeinfo.IsLearned(s.Recipe, "each"):
				delete(p.Fixed, field.Name) // what is stated wins
			case fixed || enumerated[field.Name]:
				s.misfit(entryPath("each", i), "the field %q is set by another entry too", field.Name)
			}
			enumerated[field.Name] = true
		}
	}
}

// choice is something that has a name for the site and a label for people.
type choice struct{ name, label string }

func (c choice) String() string {
	if c.label == "" || c.label == c.name {
		return fmt.Sprintf("%q", c.name)
	}
	if c.name == "" {
		return fmt.Sprintf("%q", c.label)
	}
	return fmt.Sprintf("%q (%s)", c.label, c.name)
}

// plainLabel is a label less its case, spacing, and the marks that forms put after it.
func plainLabel(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.Trim(norm.NFKC.String(label), " :*")), " "))
}

// pick finds what is meant, by the strictest reading that anything fits. It is an error if that fits
// choices with different names.
func pick(what, wanted string, choices []choice) (int, error) {
	plain := plainLabel(wanted)
	for _, fits := range []func(choice) bool{
		func(c choice) bool { return c.name == wanted },
		func(c choice) bool { return c.label == wanted },
		func(c choice) bool { return plain != "" && plainLabel(c.label) == plain },
		func(c choice) bool { return strings.EqualFold(c.name, wanted) },
		func(c choice) bool {
			return plain != "" && words.WithoutCount(plainLabel(c.label)) == plain
		},
	} {
		i := slices.IndexFunc(choices, fits)
		if i < 0 {
			continue
		}
		all := slices.DeleteFunc(slices.Clone(choices), func(c choice) bool { return !fits(c) })
		if slices.ContainsFunc(all, func(c choice) bool { return c.name != choices[i].name }) {
			return -1, fmt.Errorf("%q fits more than one %s: %s; give the name in brackets instead", wanted, what, spelt(all))
		}
		return i, nil
	}
	return -1, fmt.Errorf("there is no %s %q; the %ss are %s", what, wanted, what, spelt(choices))
}

func spelt(choices []choice) string {
	texts := make([]string, len(choices))
	for i, c := range choices {
		texts[i] = c.String()
	}
	return english.Some(texts)
}

// field is nil if there is none. A hidden one is found by its exact name alone.
func (s *resolver) field(path, wanted string) *formmodel.Field {
	field := s.form.Field(wanted)
	if field == nil {
		var choices []choice
		for _, f := range s.form.Fields {
			if f.Type != "hidden" {
				choices = append(choices, choice{f.Name, f.Label})
			}
		}
		i, err := pick("field", wanted, choices)
		if err != nil {
			s.misfit(path, "%v", err)
			return nil
		}
		field = s.form.Field(choices[i].name)
	}
	if field.Type == "password" || field.Type == "file" {
		s.misfit(path, "%q is a %s field, which a recipe never fills", wanted, field.Type)
		return nil
	}
	return field
}

var truths = map[string]bool{"true": true, "yes": true, "false": false, "no": false}

// values turns options' labels into their values. A lone checkbox also takes true, and false, which has no value.
func (s *resolver) values(path string, field *formmodel.Field, wanted recipe.Values) []string {
	for _, o := range field.Commands {
		if slices.ContainsFunc(wanted, func(text string) bool {
			return text == o.Value || strings.EqualFold(text, o.Label) || len(field.Options) == 0 && truths[strings.ToLower(text)]
		}) {
			s.misfit(path, "in the field %s, the option %q does more than search", choice{field.Name, field.Label}, o.Label)
			return []string{}
		}
	}
	if len(field.Options) == 0 && len(field.Commands) > 0 {
		return []string{} // it can only be left unticked
	}
	if len(field.Options) == 0 {
		return append([]string{}, wanted...)
	}
	choices := make([]choice, len(field.Options))
	for i, o := range field.Options {
		choices[i] = choice{o.Value, o.Label}
	}
	values := []string{}
	for _, text := range wanted {
		i, err := pick("option", text, choices)
		ticked, isTruth := truths[strings.ToLower(text)]
		switch {
		case err == nil:
			values = append(values, choices[i].name)
		case !isTruth || field.Type != "checkbox" || len(choices) > 1:
			s.misfit(path, "in the field %s, %v", choice{field.Name, field.Label}, err)
		case ticked:
			values = append(values, choices[0].name)
		}
	}
	return values
}

func (s *resolver) query(path string, wanted map[string]recipe.Values) formmodel.Query {
	q := formmodel.Query{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		at, before := entryPath(path, name), len(s.misfits)
		field := s.field(at, name)
		if field == nil {
			continue
		}
		if _, again := q[field.Name]; again {
			s.misfit(at, "the field %q is set by another entry too", field.Name)
		}
		if q[field.Name] = s.values(at, field, wanted[name]); len(s.misfits) == before {
			s.try(at, formmodel.Query{field.Name: q[field.Name]})
		}
	}
	return q
}

// try has the form itself say whether a person could enter these values.
func (s *resolver) try(path string, q formmodel.Query) {
	if _, err := s.form.Press(formmodel.NoButton, q); err != nil {
		s.misfit(path, "%v", err)
	}
}

// buttonsOf names each button as "name=value", since several may share a name.
func buttonsOf(form *formmodel.Form) []choice {
	choices := make([]choice, len(form.Buttons))
	for i, b := range form.Buttons {
		choices[i] = choice{b.Name, b.Label}
		if slices.ContainsFunc(form.Buttons, func(other formmodel.Button) bool { return other.Name == b.Name && other.Value != b.Value }) && b.Name != "" {
			choices[i].name += "=" + b.Value
		}
	}
	return choices
}

// pressesLink reports whether the form is sent by a link or a script with this label, and not by one of its Buttons.
func pressesLink(form *formmodel.Form, label string) bool {
	pressed, place := form.SearchButton()
	return place == formmodel.NoButton && plainLabel(pressed.Label) == plainLabel(label)
}

func (s *resolver) button(path, wanted string) (int, bool) {
	i, err := pick("button", wanted, buttonsOf(s.form))
	switch {
	case err != nil:
		s.misfit(path, "%v", err)
	case s.form.Buttons[i].Disabled:
		s.misfit(path, "the button %q is disabled", wanted)
	default:
		return i, true
	}
	return 0, false
}

func (s *resolver) axis(path string, e recipe.Each) Axis {
	a, before := Axis{Each: e, Field: s.field(path+".field", e.Field)}, len(s.misfits)
	switch {
	case a.Field == nil:
		return a
	case e.Options:
		for _, o := range a.Field.Options {
			if !o.Any {
				a.Values = append(a.Values, o.Value)
			}
		}
		if len(a.Values) == 0 {
			s.misfit(path+".options", "the field %q has no options: give values instead", e.Field)
		}
	case len(e.Values) > 0:
		a.Values = s.values(path+".values", a.Field, e.Values)
	case e.Dates != nil && e.Dates.UntilField != "":
		a.Until = s.field(path+".dates.until-field", e.Dates.UntilField)
	}
	if len(s.misfits) == before {
		if first := a.First(time.Now()); first != nil {
			s.try(path, first)
		}
	}
	return a
}
