package ask

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Some lists are filled only once another is chosen from, as a list of towns is after the county. A survey
// makes those choices, in the browser or by plain requests, and joins what they bring into one whole form.
// A strategy sees all the towns in one list of that, and cuts by it as by any other.

// maxChoicesTried bounds the search for the options of lists that depend on others.
const maxChoicesTried = 500

// implications say how to get at the options of a whole form.
type implications struct {
	needs map[string]map[string]formmodel.Query // by list and then by value, all that must be chosen for it
	// parents are the lists on which others depend, in the order in which they are chosen from.
	parents []*formmodel.Field
}

// choices are all that must be chosen for a query, and whether that can be done at once.
func (all implications) choices(q formmodel.Query) (_ formmodel.Query, possible bool) {
	stated, open, choices := merged(q), formmodel.Query{}, formmodel.Query{}
	for _, parent := range all.parents {
		switch values, isNamed := q[parent.Name]; {
		case isNamed && leavesOpen(parent, values): // a choice from a later list may still narrow it
			open[parent.Name] = values
			delete(stated, parent.Name)
		case !isNamed && parent.Role != formmodel.RoleNone && !leavesOpen(parent, parent.Default):
			stated[parent.Name] = parent.Default
		}
	}
	for name, values := range stated {
		needed := formmodel.Query{name: values}
		if len(values) == 1 && all.needs[name][values[0]] != nil {
			needed = all.needs[name][values[0]]
		}
		for name, values := range needed {
			if chosen, ok := choices[name]; ok && !slices.Equal(chosen, values) {
				return nil, false
			}
			choices[name] = values
		}
	}
	return merged(open, choices), true
}

// leavesOpen reports whether some values of a list choose nothing.
func leavesOpen(list *formmodel.Field, values []string) bool {
	return len(values) == 0 || slices.ContainsFunc(list.Options, func(o formmodel.Option) bool { return o.Any && o.Value == values[0] })
}

// filler shows a form as it stands after some choices.
type filler interface {
	// mayFill reports whether a choice from a list may fill another.
	mayFill(form *formmodel.Form, list *formmodel.Field) bool
	// after returns the form once an option has been chosen, on top of earlier choices. It returns nil if the site failed.
	after(ctx context.Context, chosen formmodel.Query, list, value string) (*formmodel.Form, error)
}

// survey finds the options of a form's dependent lists, by making the choices that they depend on.
type survey struct {
	filler  filler
	whole   *formmodel.Form
	implied implications
	missed  string // tells a person of choices that could not be made

	tried   int
	sampled map[string]int // by list, how many of its options have been chosen
}

func surveyForm(ctx context.Context, f filler, form *formmodel.Form) (*survey, error) {
	s := &survey{
		filler: f, sampled: map[string]int{}, implied: implications{needs: map[string]map[string]formmodel.Query{}},
		whole: &formmodel.Form{Page: form.Page, Index: form.Index, Action: form.Action, Method: form.Method, Buttons: form.Buttons, Language: form.Language},
	}
	for _, field := range form.Fields {
		s.whole.Fields = append(s.whole.Fields, new(*field))
	}
	return s, s.explore(ctx, form, formmodel.Query{}, form.Fields)
}

func (s *survey) foundAny() bool { return len(s.implied.needs) > 0 }

// addUnchosen makes the form as it stands one more option of each list that has to be chosen from. A
// site that answers it may have records that are in no county.
func (s *survey) addUnchosen() {
	for name := range s.implied.needs {
		if s.whole.Field(name).Required && s.whole.Field(name).Role != formmodel.RoleNone {
			s.addOption(name, formmodel.Option{Value: "no choice", Label: "no choice"}, name, formmodel.Query{})
		}
	}
}

// outcome is what one choice from a list has made of the form's other lists.
type outcome struct {
	option formmodel.Option
	form   *formmodel.Form
}

// explore goes through some lists of a form that has had the given choices, and then through those that they fill.
func (s *survey) explore(ctx context.Context, form *formmodel.Form, chosen formmodel.Query, lists []*formmodel.Field) error {
	filled := map[string]bool{}
	for _, list := range lists {
		choosesRecords := list.Type == "select" && list.Role != formmodel.RoleSort && list.Role != formmodel.RolePageSize
		if !choosesRecords || filled[list.Name] || !s.filler.mayFill(form, list) {
			continue
		}
		outcomes, children, err := s.tryOptions(ctx, form, chosen, list)
		if err != nil {
			return err
		}
		if len(children) == 0 {
			continue
		}
		for _, child := range slices.Sorted(maps.Keys(children)) {
			s.addDependent(child, list.Name, outcomes)
			filled[child] = true
		}
		for _, o := range outcomes {
			choices := with(chosen, list.Name, o.option.Value)
			if err := s.explore(ctx, o.form, choices, s.absorb(list.Name, o, choices, children)); err != nil {
				return err
			}
		}
	}
	return nil
}

// tryOptions makes each choice from a list, and names the lists that it fills. One whose first options
// change nothing is left at that.
func (s *survey) tryOptions(ctx context.Context, form *formmodel.Form, chosen formmodel.Query, list *formmodel.Field) (outcomes []outcome, children map[string]bool, _ error) {
	const samples = 3
	children = map[string]bool{}
	missed := 0
	for _, option := range list.Options {
		isParent := len(children) > 0 || s.isParent(list.Name)
		if option.Any || !isParent && s.sampled[list.Name] >= samples {
			continue
		}
		if s.tried++; s.tried > maxChoicesTried {
			missed++
			continue
		}
		after, err := s.filler.after(ctx, chosen, list.Name, option.Value)
		if err != nil {
			return nil, nil, err
		}
		s.sampled[list.Name]++
		if after == nil {
			missed++
			continue
		}
		outcomes = append(outcomes, outcome{option, after})
		for _, other := range after.Fields {
			isFree := other.Type == "select" && other.Name != list.Name && chosen[other.Name] == nil
			if isFree && (hasNewOptions(other, form.Field(other.Name)) || s.follows(other.Name, list.Name)) {
				children[other.Name] = true
			}
		}
	}
	mayBeParent := len(children) > 0 || s.isParent(list.Name) || len(outcomes) == 0
	if missed > 0 && mayBeParent {
		s.missed = fmt.Sprintf("the list %q may fill another, and what some of its options bring could not be read", list.Label)
	}
	return outcomes, children, nil
}

func (s *survey) isParent(name string) bool {
	return slices.ContainsFunc(s.implied.parents, func(f *formmodel.Field) bool { return f.Name == name })
}

// follows reports whether one list is known to depend on another.
func (s *survey) follows(child, parent string) bool {
	for _, needed := range s.implied.needs[child] {
		if needed[parent] != nil {
			return true
		}
	}
	return false
}

// hasNewOptions compares labels too, since each county may number its towns from 1.
func hasNewOptions(list, before *formmodel.Field) bool {
	key := func(o formmodel.Option) [2]string {
		label, _ := words.CutCount(o.Label) // the count in "Hythe (12)" changes with every other choice
		return [2]string{o.Value, label}
	}
	had := map[[2]string]bool{}
	if before != nil {
		for _, option := range before.Options {
			had[key(option)] = true
		}
	}
	return slices.ContainsFunc(list.Options, func(o formmodel.Option) bool { return !o.Any && !had[key(o)] })
}

// absorb adds the options that a choice has brought to the whole form, and returns their lists.
func (s *survey) absorb(parent string, o outcome, choices formmodel.Query, children map[string]bool) (filled []*formmodel.Field) {
	for _, list := range o.form.Fields {
		if !children[list.Name] || list.Type != "select" {
			continue
		}
		filled = append(filled, list)
		for _, option := range list.Options {
			if !option.Any {
				s.addOption(list.Name, option, o.option.Label, with(choices, list.Name, option.Value))
			}
		}
	}
	for _, child := range slices.Sorted(maps.Keys(children)) {
		if list := o.form.Field(child); s.whole.Field(child).Required && (list == nil || isEmptyList(list)) {
			s.addOption(child, o.option, parent, choices) // a county with no towns stands for itself
		}
	}
	return filled
}

// addOption gives an option another value if its own is taken, as by the "Other" of another make.
func (s *survey) addOption(list string, option formmodel.Option, under string, needed formmodel.Query) {
	field, needs := s.whole.Field(list), s.implied.needs[list]
	for needs[option.Value] != nil {
		option.Value = under + " / " + option.Value
	}
	needs[option.Value], field.Options = needed, append(field.Options, option)
}

// addDependent makes room in the whole form for a list's options. The ones that it had at first are
// dropped, since they come again with the choice that they belong to.
func (s *survey) addDependent(name, parent string, outcomes []outcome) {
	above := s.whole.Field(parent)
	if !s.isParent(parent) {
		s.implied.parents = append(s.implied.parents, above)
	}
	for _, o := range outcomes {
		list := o.form.Field(name)
		if list == nil || isEmptyList(list) {
			continue
		}
		field := s.whole.Field(name)
		if field == nil { // it began disabled
			field = new(*list)
			s.whole.Fields = append(s.whole.Fields, field)
		}
		open := slices.IndexFunc(list.Options, isNoChoice)
		if s.implied.needs[name] == nil {
			s.implied.needs[name] = map[string]formmodel.Query{}
			field.Role, field.Options, field.Default = list.Role, nil, nil
			if open >= 0 {
				field.Options, field.Default = []formmodel.Option{list.Options[open]}, []string{list.Options[open].Value}
			}
		}
		if list.Required || open < 0 {
			field.Required, field.Default, field.Options = true, nil, slices.DeleteFunc(field.Options, isNoChoice)
			setAside(above)
		}
	}
}

// setAside makes a list no dimension of its own: when every query names a town, it names its county too.
// A strategy leaves it alone, and a recipe can still fix it.
func setAside(list *formmodel.Field) {
	list.Role = formmodel.RoleNone
	formops.MarkImplied(list)
}

func isNoChoice(o formmodel.Option) bool { return o.Any }

func with(q formmodel.Query, name, value string) formmodel.Query {
	return merged(q, formmodel.Query{name: {value}})
}

// merged returns a new query with the values of all the given ones. Later ones win.
func merged(queries ...formmodel.Query) formmodel.Query {
	all := formmodel.Query{}
	for _, q := range queries {
		maps.Copy(all, q)
	}
	return all
}
