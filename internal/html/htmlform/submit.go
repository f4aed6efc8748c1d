package htmlform

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file fills a form in and lists what it sends, as the HTML standard says a browser does.

// Submission is a form with the control that would send it, which may be nil.
type Submission struct {
	*Form
	To      Target // a caller may have changed it since the form was parsed
	Pressed *Control
}

// Destination is where and how a form is sent.
type Destination struct{ Action, Method, Enctype string }

// Request is what a browser would send.
type Request struct {
	Method      string
	URL         string
	ContentType string
	Body        []byte
}

// Request fills the form with values by field name, and submits it. It is an error to name a field
// that the form lacks, or to give one a value that a person could not.
func (s Submission) Request(values map[string][]string) (Request, error) {
	how, err := s.Destination()
	if err != nil {
		return Request{}, err
	}
	filled, err := s.fill(values)
	if err != nil {
		return Request{}, err
	}
	return encode(how, s.encoding, s.entries(filled)), nil
}

// Destination is where and how the form is sent, once its button has had its say.
func (s Submission) Destination() (Destination, error) {
	var o Destination
	if s.Pressed != nil {
		o = s.Pressed.Override
	}
	if o.Method == methodDialog || o.Method == "" && s.dialog {
		return o, errors.New("it only closes a dialog")
	}
	action, err := weburl.Resolve(s.To.Page, s.Action())
	if err != nil {
		return o, errors.New("its action is not an http or https URL")
	}
	return Destination{weburl.WithoutFragment(action), cmp.Or(o.Method, MethodOf(s.To.Method)), cmp.Or(o.Enctype, s.enctype)}, nil
}

// Action is the button's own address if it has one, or else the form's.
func (s Submission) Action() string {
	if s.Pressed == nil {
		return s.To.Action
	}
	return cmp.Or(s.Pressed.Override.Action, s.To.Action)
}

// fill gives the values that q sets, by control.
func (s Submission) fill(q map[string][]string) (map[*Control][]string, error) {
	named := map[string][]*Control{}
	for _, c := range s.InFocus {
		if _, ok := q[c.Name]; ok && c.IsField() {
			named[c.Name] = append(named[c.Name], c)
		}
	}
	filled := map[*Control][]string{}
	for _, name := range slices.Sorted(maps.Keys(q)) {
		controls := named[name]
		if len(controls) == 0 {
			if s.Pressed != nil && s.Pressed.Name == name && slices.Equal(q[name], []string{s.Pressed.Value}) {
				continue
			}
			return nil, s.unknownField(name, q[name])
		}
		// A hidden twin gives a checkbox's "off" value, and is not the one meant.
		if slices.ContainsFunc(controls, (*Control).IsFillable) {
			controls = slices.DeleteFunc(controls, func(c *Control) bool { return !c.IsFillable() })
		}
		if err := distribute(filled, controls, q[name]); err != nil {
			return nil, fmt.Errorf("field %q %w", name, err)
		}
	}
	return filled, nil
}

// unknownField explains why a name cannot be set, and lists those that can.
func (s Submission) unknownField(name string, values []string) error {
	var names []string
	for _, c := range s.InFocus {
		switch {
		case c.Name == name && c.Disabled:
			return fmt.Errorf("field %q is disabled", name)
		case c.Name == name && c.Submits():
			return fmt.Errorf("button %q cannot be pressed with the value %q", name, values)
		case c.IsField() && c.IsFillable():
			names = append(names, c.Name)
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
func distribute(filled map[*Control][]string, controls []*Control, values []string) error {
	wanted := make(map[string]int, len(values))
	for _, v := range values {
		wanted[v]++
	}
	var boxes []*Control
	radioChosen := false
	for _, c := range controls {
		switch {
		case c.Kind == "radio" && radioChosen:
			filled[c] = nil
		case c.IsCheckable(), c.Kind == "select":
			filled[c] = c.choose(wanted)
			radioChosen = radioChosen || c.Kind == "radio" && filled[c] != nil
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
			return fmt.Errorf("is of type %s and cannot hold %q", boxes[0].Kind, v)
		}
		filled[boxes[0]], boxes = []string{clean}, boxes[1:]
	}
	return nil
}

// impossible explains why a value that is left over cannot be sent.
func impossible(controls []*Control, value string, given int) error {
	var offered []string
	for _, c := range controls {
		offered = append(offered, c.Offered()...)
	}
	if slices.Contains(offered, value) || controls[0].Kind != "select" && len(offered) == 0 {
		return fmt.Errorf("cannot take %d values", given)
	}
	return fmt.Errorf("has no option %q; its options are %s", value, excerpt(offered))
}

// entry is one name and value that a form sends.
type entry struct {
	Name, Value string
	file        bool
}

// entries is the HTML standard's entry list. The controls that are not in filled send their defaults.
func (s Submission) entries(filled map[*Control][]string) []entry {
	list := make([]entry, 0, len(s.Controls))
	for _, c := range s.Controls {
		if c == s.Pressed && c.Kind == "image" { // It sends the place at which it was clicked.
			prefix := keepIf(c.Name+".", c.Name != "")
			list = append(list, entry{Name: prefix + "x", Value: "0"}, entry{Name: prefix + "y", Value: "0"})
			continue
		}
		isSubmitter := c == s.Pressed && c.Submits() && c.Name != ""
		if !c.IsField() && !isSubmitter {
			continue
		}
		values, ok := filled[c]
		if !ok {
			values = c.Defaults()
		}
		if c.Kind == "hidden" && strings.EqualFold(c.Name, "_charset_") {
			values = []string{charsetName(s.encoding)}
		}
		for _, v := range values {
			list = append(list, entry{c.Name, v, c.Kind == "file"})
			if c.dirname != "" && directional[c.Kind] {
				list = append(list, entry{Name: c.dirname, Value: c.direction(v)})
			}
		}
	}
	if s.Pressed != nil && s.Pressed.Script != nil {
		return s.Pressed.Script.apply(list, s.Form)
	}
	return list
}
