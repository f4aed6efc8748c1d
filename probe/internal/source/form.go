// Package source knows how a search is sent, so that the other packages need not.
//
// [Read] turns an HTML form into the [space.Space] of what it can ask. A select with an option "All"
// becomes a list that an answer can be cut by. One without it becomes a preset, each of whose options
// is a variant of the search. Two boxes for "from" and "to" become a range:
//
//	<select name=town><option value="">All<option>Ashby<option>Hythe</select>
//	<input type=radio name=status value=active checked> <input type=radio name=status value=lapsed>
//	<input type=date name=from> <input type=date name=to>
//
// [Links] does the same for the links on an answer.
package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// maxSwitches bounds the lone checkboxes that are tried, at a request or more each.
const maxSwitches = 100

// reader builds the space of a form.
type reader struct {
	*space.Space
	form  *formmodel.Form
	taken map[string]bool // the fields that belong to some dimension already

	switches int
}

// Read returns what a form can ask. text is the site's own words, which may tell of its wildcards.
func Read(form *formmodel.Form, text string) *space.Space {
	r := reader{form: form, taken: map[string]bool{}, Space: &space.Space{AnyWord: space.Query{}, Defaults: space.Query{}, Opening: space.Query{}}}
	conditions := r.readConditions()
	for _, field := range form.Fields {
		if shown := form.Field(field.Name); shown != nil {
			r.Defaults[field.Name] = shown.Default
		}
		if !r.taken[field.Name] && field.Name != "" && field.Type != "hidden" {
			r.taken[field.Name] = true
			r.readField(field)
		}
	}
	if r.switches > maxSwitches {
		r.Withheld = append(r.Withheld, fmt.Sprintf("the form has %d lone checkboxes, and only %d are tried", r.switches, maxSwitches))
	}
	r.chooseMainBox()
	r.readQualifiers(text)
	r.Syntax, r.Language = readSyntax(r.Space, text), form.Language
	r.StandIns = slices.Concat(conditions, wildcardQueries(r.Space))
	r.Orders = orders(form)
	return r.Space
}

func (r *reader) readField(field *formmodel.Field) {
	switch field.Role {
	case formmodel.RoleSort, formmodel.RolePageSize:
		return
	case formmodel.RoleSQL: // it takes only what the user states, so the most that is tried is to empty it
		if text := preset(field); text != "" {
			r.Presets = append(r.Presets, presetOf(field, []string{text, ""}))
		}
		return
	case formmodel.RoleRangeLow, formmodel.RoleRangeHigh, formmodel.RoleDate:
		r.readRange(field)
		return
	case formmodel.RoleNone:
		if formops.IsImplied(field) || field.Multiple || preset(field) != "" {
			return // it follows from another list, or sets the look of the answer
		}
	}
	switch value, hasAnyWord := anyWordOption(field); {
	case hasAnyWord:
		r.AnyWord[field.Name] = []string{value}
		for _, other := range choices(field) {
			if other != value && other != preset(field) {
				r.OtherModes = append(r.OtherModes, space.One(field.Name, other))
			}
		}
	case isAllWordsBox(field):
		r.AnyWord[field.Name] = []string{}
	case len(field.Options) > 0:
		r.readList(field)
	default:
		r.Boxes = append(r.Boxes, newBox(field))
	}
}

func (r *reader) readList(field *formmodel.Field) {
	values := choices(field)
	open := slices.IndexFunc(field.Options, func(o formmodel.Option) bool { return o.Any })
	mustChoose := field.Required || open < 0 && len(field.Default) > 0
	// With no option for "any", the records of an option that is never chosen are in no other answer.
	alwaysNarrows := field.Role == formmodel.RoleFilter && open < 0 && len(field.Default) > 0
	if len(field.Commands) > 0 && alwaysNarrows {
		r.Withheld = append(r.Withheld, fmt.Sprintf("the option %q of %q may act on the site, so any records that only it lists were not asked for",
			field.Commands[0].Label, Label(field)))
	}
	switch {
	case field.Type == "checkbox" && len(field.Options) == 1: // either state may be the wider one
		other := []string{field.Options[0].Value}
		if len(field.Default) > 0 {
			other = []string{}
		}
		r.addSwitch(field, other)
	case len(values) == 0:
	case field.Multiple && mustChoose:
		r.Opening[field.Name] = values
		r.Lists = append(r.Lists, listOf(field, values))
	case mustChoose:
		r.Presets = append(r.Presets, presetOf(field, values))
	default:
		if open >= 0 && slices.Contains(values, preset(field)) {
			r.Opening[field.Name] = []string{field.Options[open].Value}
		}
		list := listOf(field, values)
		r.Lists = append(r.Lists, list)
		if field.Multiple && open < 0 { // to choose none may mean "the latest", and not "all"
			list.All = r.addSwitch(field, values)
		}
	}
}

// addSwitch adds a preset with one other state. Its name is not the field's own, since the field may be a list as well.
// It returns nil if the form has too many.
func (r *reader) addSwitch(field *formmodel.Field, other []string) *space.List {
	if r.switches++; r.switches > maxSwitches {
		return nil
	}
	f := fieldOf(field)
	if len(field.Options) > 1 {
		f.Name = " all of " + f.Name // the space sorts it first, so that a choice from the list overrides it
	}
	list := space.NewList(f, []space.Option{{}, {Values: space.One(field.Name, other...)}})
	list.Preset, list.Switch = true, true
	r.Presets = append(r.Presets, list)
	return list
}

// chooseMainBox puts the box for keywords first, and has every other box that the page has filled tried empty.
func (r *reader) chooseMainBox() {
	// A box for a code looks like one for keywords when it is the form's only box.
	isMain := func(b *space.Box) bool { return r.form.Field(b.Name).Role == formmodel.RoleKeyword && !b.ForCodes }
	if at := slices.IndexFunc(r.Boxes, isMain); at >= 0 {
		r.Promote(r.Boxes[at])
		if text := r.Main.Preset; text != "" && !strings.ContainsAny(text, space.Wildcards) {
			r.Opening[r.Main.Name] = []string{""}
		}
	}
	r.Boxes = slices.DeleteFunc(r.Boxes, func(b *space.Box) bool {
		if b != r.Main && b.Preset != "" {
			r.tryEmpty(r.form.Field(b.Name))
			return true
		}
		return false
	})
}

// tryEmpty makes a preset of a box that the page has filled. If it cannot be emptied, another number
// shows whether it narrows anything.
func (r *reader) tryEmpty(field *formmodel.Field) {
	text := preset(field)
	if text == "" || len(field.Options) > 0 {
		return
	}
	values := []string{text, ""}
	if n, err := strconv.Atoi(text); err == nil {
		values = append(values, strconv.Itoa(n-1))
	}
	r.Presets = append(r.Presets, presetOf(field, values))
}

func fieldOf(field *formmodel.Field) space.Field {
	return space.Field{Name: field.Name, Label: Label(field), Names: []string{field.Name}, Required: field.Required}
}

// Label is what a person calls a field.
func Label(field *formmodel.Field) string { return cmp.Or(field.Label, field.Name) }

func listOf(field *formmodel.Field, values []string) *space.List {
	labels := map[string]string{}
	for _, option := range field.Options {
		labels[option.Value] = option.Label
	}
	options := make([]space.Option, len(values))
	for i, value := range values {
		options[i] = space.Option{Label: cmp.Or(labels[value], value), Values: space.One(field.Name, value)}
	}
	return space.NewList(fieldOf(field), options)
}

// presetOf is a field that must have one of some values. Its default comes first, if that is one of them.
func presetOf(field *formmodel.Field, values []string) *space.List {
	first := values[0]
	if slices.Contains(values, preset(field)) && preset(field) != "" {
		first = preset(field)
	}
	others := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == first })
	if len(field.Options) > 0 {
		slices.Reverse(others) // of nested choices, such as distances, the last is the widest
	}
	list := listOf(field, slices.Insert(others, 0, first))
	list.Preset, list.Endless = true, len(field.Options) == 0
	return list
}

func newBox(field *formmodel.Field) *space.Box {
	help := field.Hint + " " + field.Placeholder
	return &space.Box{
		Field: fieldOf(field), Preset: preset(field), Help: help, MinLength: field.MinLength, Column: columnOf(field),
		ForNames: mentions(field, nameLabels), SaysPrefix: has(help, nameLabels), ForPeople: mentions(field, personLabels),
		ForCodes: wantsCode(field) || !takesWords(field), ForAnyText: mentions(field, generalLabels),
	}
}

// orders are the other settings of each sort control. Controls with few settings come first, since
// they tend to be the direction.
func orders(form *formmodel.Form) (all []space.Query) {
	const maxOrders = 6
	fields := slices.DeleteFunc(slices.Clone(form.Fields), func(f *formmodel.Field) bool { return f.Role != formmodel.RoleSort || f.Type == "hidden" })
	slices.SortStableFunc(fields, func(a, b *formmodel.Field) int { return len(a.Options) - len(b.Options) })
	for _, field := range fields {
		for _, option := range field.Options {
			if option.Value != preset(field) && !layoutWords[strings.ToLower(option.Value)] && len(all) < maxOrders {
				all = append(all, space.One(field.Name, option.Value))
			}
		}
	}
	return all
}

// preset is what the page has put in a field.
func preset(field *formmodel.Field) string {
	if len(field.Default) == 0 {
		return ""
	}
	return field.Default[0]
}

// choices returns the values of the options that stand for a choice.
func choices(field *formmodel.Field) []string {
	var values []string
	for _, option := range field.Options {
		if !option.Any {
			values = append(values, option.Value)
		}
	}
	return values
}

func takesWords(field *formmodel.Field) bool {
	isText := field.Type == "text" || field.Type == "search" || field.Type == "textarea"
	return isText && len(field.Options) == 0 && field.Role != formmodel.RoleDate
}

// AddButtons makes variants of a form's other buttons that search. "Quick search" and "Full search" need not find the same.
func AddButtons(s *space.Space, buttons []formmodel.Button) {
	if len(buttons) == 0 {
		return
	}
	options := []space.Option{{}}
	for _, button := range buttons {
		options = append(options, space.Option{Label: button.Label, Values: space.One(button.Name, button.Value)})
	}
	list := space.NewList(space.Field{Name: " button", Label: buttons[0].Label}, options)
	list.Preset, list.Switch = true, true
	s.Presets = append(s.Presets, list)
}
