package api

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/jsonstring"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A parameter's options come from a facet or a look-up list that is named like it, or else from the
// values that the records have under its name. Such a list may lack a rare value. To the checker a record
// with that value is as one that is blank, so it proves nothing by the list alone.

const maxOptions = 500

// Choices are lists of options, by the stems of their names.
type Choices map[string]recipe.Field

// Add takes in the lists of a JSON answer. They may be texts, counts by value, or small objects.
func (c Choices) Add(body []byte) {
	root, err := parseJSON(body, false)
	if err != nil {
		return
	}
	root.walk(nil, func(path []string, n *node) bool {
		field, isList := optionsIn(n)
		for _, name := range slices.Backward(path) {
			if isList && !lang.FacetWrapper.Has(strings.ToLower(name)) && !jsonNumber.MatchString(name) {
				c.keep(stemOf(lang.NameWords(name)), field)
				break
			}
		}
		// The lists inside a long list of records are those records' own.
		return !isList && (n.kind != array || len(n.children) == 1)
	})
}

// AddWhole takes in an answer that is one list, under the name of the address that gave it.
func (c Choices) AddWhole(name string, body []byte) {
	c.Add([]byte("{" + jsonstring.Quote(name) + ":" + string(body) + "}"))
}

func (c Choices) keep(stem string, field recipe.Field) {
	if len(field.Options) > len(c[stem].Options) {
		c[stem] = field
	}
}

func optionsIn(n *node) (field recipe.Field, ok bool) {
	if len(n.children) < 2 || len(n.children) > maxOptions {
		return field, false
	}
	for i, child := range n.children {
		value, label := child, child
		switch {
		case n.kind == object && child.kind == number:
			value = &node{kind: text, text: n.names[i]}
			label = value
		case n.kind == array && child.kind == object:
			value, label = optionOf(child)
		case n.kind != array || child.kind != text:
			return field, false
		}
		if value == nil {
			return field, false
		}
		if value.kind == number {
			field.Type = "number"
		}
		if field.Options = append(field.Options, value.text); label.text != value.text {
			if field.Labels == nil {
				field.Labels = map[string]string{}
			}
			field.Labels[value.text] = label.text
		}
	}
	return field, true
}

// optionOf reads {"id": 3, "name": "Nurse", "count": 41}. An object with more members is a record.
func optionOf(n *node) (value, label *node) {
	const maxMembers = 4
	for i, member := range n.children {
		name := strings.ToLower(n.names[i])
		switch {
		case len(n.children) > maxMembers || member.text == "":
		case lang.OptionValue.Has(name):
			value = cmp.Or(value, member)
		case member.kind == text:
			label = cmp.Or(label, member)
		}
	}
	return cmp.Or(value, label), cmp.Or(label, value)
}

// AddColumns takes in the columns in which records have few different values.
func (c Choices) AddColumns(records []response.Record) {
	const maxValues, leastRepeats = 60, 4
	columns := map[string]map[string]bool{}
	for _, record := range records {
		for name, value := range record.Fields {
			if columns[name] == nil {
				columns[name] = map[string]bool{}
			}
			columns[name][value] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		delete(columns[name], "")
		stem, n := stemOf(ownWords(name)), len(columns[name])
		if _, isListed := c[stem]; !isListed && n > 1 && n <= maxValues && n*leastRepeats <= len(records) {
			c[stem] = recipe.Field{Options: slices.Sorted(maps.Keys(columns[name]))}
		}
	}
}

// For returns the list that is named like a parameter.
func (c Choices) For(name string) (recipe.Field, bool) {
	field, ok := c[stemOf(ownWords(name))]
	return field, ok && stemOf(ownWords(name)) != ""
}
