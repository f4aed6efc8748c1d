package formmodel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// NoButton makes Press submit the form as a script would, with no button pressed.
const NoButton = -1

const (
	methodGet    = "GET"
	methodPost   = "POST"
	methodDialog = "DIALOG"
)

func methodOf(attribute string) string {
	if method := strings.ToUpper(attribute); method == methodPost || method == methodDialog {
		return method
	}
	return methodGet
}

// Request fills the form with q and submits it, by the button that q names or else by the control
// that searches: see [Form.SearchButton]. It is an error to name a field that the form lacks, or to
// give one a value that a person could not.
func (f *Form) Request(q Query) (Request, error) {
	for i, b := range f.Buttons {
		if values := q[b.Name]; b.Name != "" && slices.Equal(values, []string{b.Value}) && f.Field(b.Name) == nil {
			return f.Press(i, q)
		}
	}
	m := f.source()
	return f.explained(f.send(m, m.searchControl(), q))
}

// Press is Request by way of f.Buttons[button], or of NoButton.
func (f *Form) Press(button int, q Query) (Request, error) {
	return f.explained(f.press(button, q))
}

func (f *Form) explained(request Request, err error) (Request, error) {
	if err != nil {
		return Request{}, fmt.Errorf("submit the form for %s: %w", clip(f.Action, maxLabel), err)
	}
	return request, nil
}

func (f *Form) press(button int, q Query) (Request, error) {
	m := f.source()
	pressed := m.button(button)
	if pressed == nil && button != NoButton {
		return Request{}, fmt.Errorf("it has no button %d", button)
	}
	if pressed != nil && pressed.disabled {
		return Request{}, fmt.Errorf("its button %q is disabled", pressed.label)
	}
	return f.send(m, pressed, q)
}

func (f *Form) send(m *markup, pressed *control, q Query) (Request, error) {
	how, err := f.destination(m, pressed)
	if err != nil {
		return Request{}, err
	}
	filled, err := m.fill(q, pressed)
	if err != nil {
		return Request{}, err
	}
	return encode(how, m.encoding, m.entries(filled, pressed)), nil
}

func (m *markup) button(index int) *control {
	for _, c := range m.inFocus {
		if c.submits() {
			if index == 0 {
				return c
			}
			index--
		}
	}
	return nil
}

// destination is where and how pressing a button, or none, sends the form.
func (f *Form) destination(m *markup, pressed *control) (override, error) {
	var o override
	if pressed != nil {
		o = pressed.override
	}
	if o.method == methodDialog || o.method == "" && m.dialog {
		return o, errors.New("it only closes a dialog")
	}
	action, err := weburl.Resolve(f.Page, cmp.Or(o.action, f.Action))
	if err != nil {
		return o, errors.New("its action is not an http or https URL")
	}
	return override{weburl.WithoutFragment(action), cmp.Or(o.method, methodOf(f.Method)), cmp.Or(o.enctype, m.enctype)}, nil
}

// fill gives the values that q sets, by control.
func (m *markup) fill(q Query, pressed *control) (map[*control][]string, error) {
	named := map[string][]*control{}
	for _, c := range m.inFocus {
		if _, ok := q[c.name]; ok && c.isField() {
			named[c.name] = append(named[c.name], c)
		}
	}
	filled := map[*control][]string{}
	for _, name := range slices.Sorted(maps.Keys(q)) {
		controls := named[name]
		if len(controls) == 0 {
			if pressed != nil && pressed.name == name && slices.Equal(q[name], []string{pressed.value}) {
				continue
			}
			return nil, m.unknownField(name, q[name])
		}
		// A hidden twin gives a checkbox's "off" value, and is not the one meant.
		if slices.ContainsFunc(controls, (*control).fillable) {
			controls = slices.DeleteFunc(controls, func(c *control) bool { return !c.fillable() })
		}
		if err := distribute(filled, controls, q[name]); err != nil {
			return nil, fmt.Errorf("field %q %w", name, err)
		}
	}
	return filled, nil
}

func (m *markup) unknownField(name string, values []string) error {
	var names []string
	for _, c := range m.inFocus {
		switch {
		case c.name == name && c.disabled:
			return fmt.Errorf("field %q is disabled", name)
		case c.name == name && c.submits():
			return fmt.Errorf("button %q cannot be pressed with the value %q", name, values)
		case c.isField() && c.fillable():
			names = append(names, c.name)
		}
	}
	return fmt.Errorf("it has no field %q; its fields are %s", name, excerpt(slices.Compact(names)))
}

func excerpt(list []string) string {
	const shown = 10
	if len(list) > shown {
		return fmt.Sprintf("%q and %d more", list[:shown], len(list)-shown)
	}
	return fmt.Sprintf("%q", list)
}

// distribute shares out values among the controls of one name. Options take the values that they
// have, and boxes take the rest, one each.
func distribute(filled map[*control][]string, controls []*control, values []string) error {
	wanted := make(map[string]int, len(values))
	for _, v := range values {
		wanted[v]++
	}
	var boxes []*control
	radioChosen := false
	for _, c := range controls {
		switch {
		case c.kind == "radio" && radioChosen:
			filled[c] = nil
		case c.checkable(), c.kind == "select":
			filled[c] = c.choose(wanted)
			radioChosen = radioChosen || c.kind == "radio" && filled[c] != nil
		default:
			boxes = append(boxes, c)
		}
	}
	if len(values) == 0 {
		for _, c := range boxes {
			filled[c] = []string{c.sanitize("")}
		}
	}
	for _, v := range values {
		if wanted[v] == 0 {
			continue
		}
		wanted[v]--
		if len(boxes) == 0 {
			return impossible(controls, v, len(values))
		}
		clean := boxes[0].sanitize(v)
		if clean == "" && strings.TrimSpace(v) != "" {
			return fmt.Errorf("is of type %s and cannot hold %q", boxes[0].kind, v)
		}
		filled[boxes[0]], boxes = []string{clean}, boxes[1:]
	}
	return nil
}

// offered are the values among which the control lets a person choose.
func (c *control) offered() []string {
	if c.checkable() {
		return []string{c.value}
	}
	values := make([]string, 0, len(c.options))
	for _, o := range c.options {
		if !o.disabled {
			values = append(values, o.value)
		}
	}
	return values
}

// choose takes from wanted the values that the control offers.
func (c *control) choose(wanted map[string]int) []string {
	var chosen []string
	for _, v := range c.offered() {
		if wanted[v] > 0 && (c.multiple || chosen == nil) {
			wanted[v]--
			chosen = append(chosen, v)
		}
	}
	return chosen
}

func impossible(controls []*control, value string, given int) error {
	var offered []string
	for _, c := range controls {
		offered = append(offered, c.offered()...)
	}
	if slices.Contains(offered, value) || controls[0].kind != "select" && len(offered) == 0 {
		return fmt.Errorf("cannot take %d values", given)
	}
	return fmt.Errorf("has no option %q; its options are %s", value, excerpt(offered))
}

type entry struct {
	name, value string
	file        bool
}

// entries is the HTML standard's entry list.
func (m *markup) entries(filled map[*control][]string, pressed *control) []entry {
	list := make([]entry, 0, len(m.controls))
	for _, c := range m.controls {
		if c == pressed && c.kind == "image" {
			prefix := keepIf(c.name+".", c.name != "")
			list = append(list, entry{name: prefix + "x", value: "0"}, entry{name: prefix + "y", value: "0"})
			continue
		}
		if c.name == "" || !c.isField() && (c != pressed || !c.submits()) {
			continue
		}
		values, ok := filled[c]
		if !ok {
			values = c.defaults()
		}
		if c.kind == "hidden" && strings.EqualFold(c.name, "_charset_") {
			values = []string{charsetName(m.encoding)}
		}
		for _, v := range values {
			list = append(list, entry{c.name, v, c.kind == "file"})
			if c.dirname != "" && directional[c.kind] {
				list = append(list, entry{name: c.dirname, value: c.direction(v)})
			}
		}
	}
	if pressed != nil && pressed.script != nil {
		return pressed.script.apply(list, m)
	}
	return list
}
