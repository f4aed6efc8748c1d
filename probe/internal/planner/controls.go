package planner

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// controls sorts a form's fields by what a strategy can do with them.
type controls struct {
	box        *formmodel.Field   // the main keyword box, or nil
	texts      []*formmodel.Field // every box that takes words, the main one first
	facets     []*facet           // choices that can be left open, and so can split an answer
	spans      []*span
	prefixes   []*prefixes // for each box that takes words
	sorts      []*formmodel.Field
	fixed      []*fixedChoice    // choices that always narrow the answer
	widest     formmodel.Query   // opens the facets that the page has preset
	anyWord    formmodel.Query   // switches the form to "any of these words"
	alwaysTrue []formmodel.Query // conditions that every record meets, by the form's own operators
}

// maxSwitches bounds the lone checkboxes that are tried, at a request or more each.
const maxSwitches = 100

var (
	anyWordLabels = words.Set("or any oder ou")
	allWordLabels = words.Set("and all und et")

	// Operators that hold for every record: with no value, and with a value that none has.
	presenceOperators = []string{"not blank", "not null", "not empty", "is set", "exists"}
	negationOperators = []string{"!=", "≠", "<>", "not equal", "does not contain", "doesn't contain", "not like"}
)

func readControls(form *formmodel.Form) controls {
	c := controls{widest: formmodel.Query{}, anyWord: formmodel.Query{}}
	taken := c.readOperators(form.Fields)
	for _, field := range form.Fields {
		if taken[field.Name] || field.Name == "" || field.Type == "hidden" {
			continue
		}
		taken[field.Name] = true
		switch role := field.Role; {
		case role == formmodel.RoleSort:
			c.sorts = append(c.sorts, field)
		case role == formmodel.RoleSQL:
			c.clearPreset(field)
		case role == formmodel.RolePageSize, role == formmodel.RoleNone && (field.Multiple || preset(field) != ""):
		case role == formmodel.RoleRangeLow, role == formmodel.RoleRangeHigh, role == formmodel.RoleDate:
			s := newSpan(form, field)
			if s == nil {
				c.clearPreset(field)
				continue
			}
			for _, name := range s.names {
				taken[name] = true
			}
			c.spans = append(c.spans, s)
			c.widen(form, s)
		default:
			c.readField(field)
		}
	}
	for _, choice := range c.fixed {
		choice.others = otherThanPreset(form, form.Field(choice.name))
	}
	if i := slices.IndexFunc(c.texts, isKeywordBox); i >= 0 {
		c.promote(c.texts[i])
	}
	for _, field := range c.texts {
		if field != c.box {
			c.clearPreset(field)
		}
		if !wantsCode(field) && (preset(field) == "" || field == c.box) {
			c.prefixes = append(c.prefixes, newPrefixes(field))
		}
	}
	return c
}

// isKeywordBox leaves out a box for a code, which looks like one when it is a form's only box.
func isKeywordBox(field *formmodel.Field) bool {
	return field.Role == formmodel.RoleKeyword && !wantsCode(field)
}

// widen opens the ends of a range that the page has preset: lists at their extremes, and boxes by emptying them.
func (c *controls) widen(form *formmodel.Form, s *span) {
	whole := s.whole()
	for _, name := range s.names {
		switch field := form.Field(name); {
		case preset(field) == "":
		case len(field.Options) == 0:
			c.widest[name], s.preset = []string{""}, true
		case slices.Contains(choices(field), field.Default[0]):
			c.widest[name], s.preset = whole[name], true
		}
	}
}

// clearPreset has a box that the page has filled tried empty, and a number with another one.
func (c *controls) clearPreset(field *formmodel.Field) {
	if text := preset(field); text != "" && len(field.Options) == 0 {
		choice := &fixedChoice{name: field.Name, settings: [][]string{{""}}}
		c.fixed = append(c.fixed, choice)
		if n, err := strconv.Atoi(text); err == nil && field.Role != formmodel.RoleSQL {
			c.fixed = append(c.fixed, &fixedChoice{name: field.Name, box: true, settings: [][]string{{strconv.Itoa(n - 1)}}, unless: choice})
		}
	}
}

// preset is what the page has put in a field.
func preset(field *formmodel.Field) string {
	if len(field.Default) == 0 {
		return ""
	}
	return field.Default[0]
}

// promote makes a text field the main box.
func (c *controls) promote(box *formmodel.Field) {
	c.dropText(box)
	c.box, c.texts = box, slices.Insert(c.texts, 0, box)
}

func (c *controls) dropText(field *formmodel.Field) {
	c.texts = slices.DeleteFunc(c.texts, func(f *formmodel.Field) bool { return f == field })
}

func (c *controls) readField(field *formmodel.Field) {
	if len(field.Options) == 0 {
		if takesWords(field) {
			c.texts = append(c.texts, field)
		}
		return
	}
	if value, ok := anyWordOption(field); ok {
		c.anyWord[field.Name] = []string{value}
		return
	}
	values := choices(field)
	open := slices.IndexFunc(field.Options, func(o formmodel.Option) bool { return o.Any })
	switch {
	case field.Type == "checkbox" && len(field.Options) == 1: // either state may be the wider one
		other := []string{field.Options[0].Value}
		if len(field.Default) > 0 {
			other = []string{}
		}
		if len(c.fixed) < maxSwitches {
			c.fixed = append(c.fixed, &fixedChoice{name: field.Name, settings: [][]string{other}})
		}
	case len(values) == 0:
	case field.Multiple && (field.Required || len(field.Default) > 0) && open < 0:
		c.widest[field.Name] = values
		c.facets = append(c.facets, newFacet(field))
	case field.Required || open < 0 && len(field.Default) > 0:
		c.enumerate(field, values)
	default:
		if open >= 0 && len(field.Default) > 0 && slices.Contains(values, field.Default[0]) {
			c.widest[field.Name] = []string{field.Options[open].Value}
		}
		c.facets = append(c.facets, newFacet(field))
		if field.Multiple && open < 0 && len(c.fixed) < maxSwitches { // no choice may mean "the latest", not "all"
			c.fixed = append(c.fixed, &fixedChoice{name: field.Name, settings: [][]string{values}})
		}
	}
}

// enumerate fills a field with one of its values, the default if it can, and keeps the rest to vary it by.
func (c *controls) enumerate(field *formmodel.Field, values []string) {
	first := values[0]
	if len(field.Default) > 0 && slices.Contains(values, field.Default[0]) {
		first = field.Default[0]
	} else {
		c.widest[field.Name] = []string{first}
	}
	a := &fixedChoice{name: field.Name, box: len(field.Options) == 0}
	for _, value := range values {
		if value != first {
			a.settings = append(a.settings, []string{value})
		}
	}
	if len(field.Options) > 0 {
		slices.Reverse(a.settings) // of nested choices, such as distances, the last is the widest
	}
	if a.box && len(a.settings) == 0 && strings.Trim(first, "0123456789") == "" && first != "" {
		// Another number shows whether the box narrows anything.
		a.settings = [][]string{{string('0'+(first[0]-'0'+4)%9+1) + first[1:]}}
	}
	c.fixed = append(c.fixed, a)
}

// readOperators finds filters of the shape column, operator, value, and returns their fields' names.
func (c *controls) readOperators(fields []*formmodel.Field) map[string]bool {
	taken := map[string]bool{}
	fields = slices.DeleteFunc(slices.Clone(fields), func(f *formmodel.Field) bool { return f.Type == "hidden" })
	for i, field := range fields[:max(len(fields)-1, 0)] { // an operator does nothing without its value
		if value := fields[i+1]; field.Part == formmodel.PartOperator && canBeLeftOpen(value) {
			taken[field.Name] = true
		}
	}
	for i := 1; i+1 < len(fields); i++ {
		column, operator, value := fields[i-1], fields[i], fields[i+1]
		columns := choices(column)
		presence, hasPresence := optionLike(operator, presenceOperators)
		negation, hasNegation := optionLike(operator, negationOperators)
		if len(columns) == 0 || !takesWords(value) || !hasPresence && !hasNegation {
			continue
		}
		taken[column.Name], taken[operator.Name], taken[value.Name] = true, true, true
		if len(c.alwaysTrue) > 0 {
			continue // further rows are like the first
		}
		q := query.With(nil, column.Name, columns[0])
		if hasPresence {
			c.alwaysTrue = append(c.alwaysTrue, query.With(q, operator.Name, presence))
		}
		if hasNegation {
			c.alwaysTrue = append(c.alwaysTrue, query.With(query.With(q, operator.Name, negation), value.Name, nonsense))
		}
	}
	return taken
}

// canBeLeftOpen reports whether a condition's value may be none. If not, its operator narrows too.
func canBeLeftOpen(value *formmodel.Field) bool {
	return preset(value) == "" || slices.ContainsFunc(value.Options, func(o formmodel.Option) bool { return o.Any })
}

// otherThanPreset asks for all of a list's other options at once, if an operator that is set to "=" stands before it.
func otherThanPreset(form *formmodel.Form, list *formmodel.Field) formmodel.Query {
	const minOptions = 4 // with fewer, it saves nothing
	if list.Part != formmodel.PartValue || len(list.Options) < minOptions || !slices.Contains(choices(list), preset(list)) {
		return nil
	}
	for _, operator := range form.Fields {
		if operator.Group != list.Group || operator.Part != formmodel.PartOperator {
			continue
		}
		isEquality := slices.ContainsFunc(operator.Options, func(o formmodel.Option) bool { return o.Value == preset(operator) && o.Label == "=" })
		if negation, ok := optionLike(operator, negationOperators); ok && isEquality {
			return query.With(nil, operator.Name, negation)
		}
	}
	return nil
}

func optionLike(field *formmodel.Field, phrases []string) (value string, ok bool) {
	for _, phrase := range phrases {
		for _, option := range field.Options {
			if strings.Contains(strings.ToLower(option.Label), phrase) {
				return option.Value, true
			}
		}
	}
	return "", false
}

// anyWordOption recognises the choice between "all words" and "any word".
func anyWordOption(field *formmodel.Field) (value string, ok bool) {
	find := func(set map[string]bool) int {
		return slices.IndexFunc(field.Options, func(o formmodel.Option) bool {
			label := words.Split(o.Label)
			return set[strings.ToLower(o.Value)] || len(label) > 0 && (set[label[0]] || label[0] == "match" && set[label[len(label)-1]])
		})
	}
	either, both := find(anyWordLabels), find(allWordLabels)
	const maxModes = 5 // all, any, phrase and the like; a longer list is of something else
	if len(field.Options) > maxModes || either < 0 || both < 0 || either == both {
		return "", false
	}
	return field.Options[either].Value, true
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
	if field.Role == formmodel.RoleDate || field.Role == formmodel.RoleSQL {
		return false
	}
	return len(field.Options) == 0 && (field.Type == "text" || field.Type == "search" || field.Type == "textarea")
}

// mentions reports whether a field's name or label has one of the words.
func mentions(field *formmodel.Field, set map[string]bool) bool {
	return slices.ContainsFunc(words.Split(field.Name+" "+field.Label), func(w string) bool { return set[w] })
}
