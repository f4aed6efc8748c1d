package api

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// The fields are written out as the form that a page would have for them. Parsing that gives them their
// roles, and pairs the ends of ranges, by the very rules that any form is read by.
var formPage = template.Must(template.New("").Parse(`<form method="{{.Method}}">{{range .Controls}}
<p><label for="{{.Name}}">{{.Label}}</label>
{{if .Options}}<select id="{{.Name}}" name="{{.Name}}">
{{range .Options}}<option value="{{.Value}}"{{if .IsPreset}} selected{{end}}>{{.Label}}</option>{{end}}</select>
{{else}}<input type="{{.Type}}" id="{{.Name}}" name="{{.Name}}" value="{{.Preset}}" placeholder="{{.Example}}">{{end}}</p>
{{end}}<button>Search</button></form>`))

type control struct {
	Name, Label, Type, Preset, Example string
	Options                            []option
}

type option struct {
	Value, Label string
	IsPreset     bool
}

// Form is the search as strategies, tables and value sources see it. page is where it was found.
func (s *Search) Form(page string) (*formmodel.Form, error) {
	var controls []control
	for _, name := range s.fieldNames() {
		controls = append(controls, s.controlOf(name, s.fields[name]))
	}
	var markup bytes.Buffer
	err := formPage.Execute(&markup, struct {
		Method   string
		Controls []control
	}{s.call.method, controls})
	if err != nil {
		return nil, err
	}
	forms, err := formmodel.Parse(page, "text/html; charset=utf-8", markup.Bytes())
	if err != nil || len(forms) != 1 {
		return nil, fmt.Errorf("the request has too many fields or options: %w", err)
	}
	forms[0].Action = s.call.address
	return forms[0], nil
}

// fieldNames are in the call's order, since the ends of a range are known by being neighbours.
func (s *Search) fieldNames() (names []string) {
	for _, p := range s.stated.Parameters() {
		if _, isField := s.fields[p.Name]; isField && !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (s *Search) controlOf(name string, field recipe.Field) control {
	c := control{Name: name, Label: cmp.Or(field.Label, labelOf(name)), Type: "text", Preset: s.call.Get(name).Value()}
	if stated := s.stated.Get(name).Value(); otherDate.MatchString(stated) {
		c.Example = stated // it shows the layout
	}
	if field.Type == "date" {
		c.Type, c.Preset = "date", dayOf(c.Preset)
	}
	if len(field.Options) == 0 {
		return c
	}
	isChoiceOfTwo := c.Preset != "" && (reversed(c.Preset) != "" || slices.Equal(field.Options, recipe.Values{"false", "true"}))
	if !isChoiceOfTwo {
		c.Options = []option{{Label: "All"}}
	}
	values := field.Options
	if c.Preset != "" && !slices.Contains(values, c.Preset) {
		values = append(slices.Clip(values), c.Preset)
	}
	for _, value := range values {
		c.Options = append(c.Options, option{Value: value, Label: cmp.Or(field.Labels[value], value), IsPreset: value == c.Preset})
	}
	return c
}

// dayOf cuts the time off "2024-03-01T00:00:00Z".
func dayOf(value string) string {
	if match := isoDate.FindStringSubmatch(value); match != nil {
		return value[:len(value)-len(match[1])]
	}
	return value
}
