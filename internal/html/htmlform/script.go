package htmlform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	scripts "github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Many forms have no submit button, but a link or a plain button whose script sets a field or two and
// submits. Such scripts are read, not run: a framework's known call, or a few assignments and a
// submit(), in the handler or in one function of the page that it calls.

// Script is what a control's script does before it submits the form.
type Script struct {
	sets   []entry
	action string // where it sends the form instead, if anywhere
	adds   bool   // it adds the fields that the form lacks
}

// scriptReader reads the handlers of one document's controls.
type scriptReader struct {
	*flow
	resolver
	functions map[string]function // those of its scripts that submit a form; nil until one is wanted
}

var (
	submitCall = regexp.MustCompile(`\.(?:submit|requestSubmit)\(\s*\)`)
	// f.mode.value = 'find', or getElementById('mode').value = mode
	valueAssignment = regexp.MustCompile(`([\w$:-]+)['"]?[\])]?\.value\s*=\s*('[^']*'|"[^"]*"|[\w$]+)\s*(?:[;}\n]|$)`)
	// document.forms[0].action = 'find.do'
	actionAssignment = regexp.MustCompile(`\.action\s*=\s*([^=;}\n][^;}\n]*)`)
	// doSearch('all')
	functionCall = regexp.MustCompile(`([\w$]+)\(([^()]*)\)`)
	// function doSearch(mode) {
	functionStart = regexp.MustCompile(`function\s+([\w$]+)\s*\(([^()]*)\)\s*\{`)
)

// handlerOf is the script that runs when an element is clicked.
func handlerOf(n *html.Node) string {
	code := dom.Attr(n, "onclick")
	if inAddress, _ := weburl.ScriptCode(dom.Attr(n, "href")); inAddress != "" {
		code += ";" + inAddress
	}
	return words.Clip(code, maxText)
}

// readScript returns nil unless the code is known to submit a form.
func (r *scriptReader) readScript(code string) *Script {
	if code == "" {
		return nil
	}
	if fields, ok := scripts.PostBack(code); ok {
		s := &Script{adds: true}
		for _, field := range fields {
			s.sets = append(s.sets, entry{Name: field.Name, Value: field.Value})
		}
		return s
	}
	if submitCall.MatchString(code) {
		return r.readStatements(code, nil)
	}
	for _, call := range functionCall.FindAllStringSubmatch(code, -1) {
		if f, ok := r.function(call[1]); ok {
			return r.readStatements(code+";"+f.body, f.bind(call[2]))
		}
	}
	return nil
}

// readStatements gives up on code that asks for a confirmation, or whose outcome depends on a condition.
func (r *scriptReader) readStatements(code string, arguments map[string]string) *Script {
	if strings.Contains(code, "confirm(") {
		return nil
	}
	s, values := &Script{}, map[string]string{}
	for _, a := range valueAssignment.FindAllStringSubmatch(code, -1) {
		name := a[1]
		if n := r.ids[name]; n != nil && dom.HasAttr(n, "name") {
			name = dom.Attr(n, "name")
		}
		value, known := literal(a[2], arguments)
		if earlier, again := values[name]; again && earlier != value {
			return nil
		} else if known && !again {
			values[name], s.sets = value, append(s.sets, entry{Name: name, Value: value})
		}
	}
	for _, a := range actionAssignment.FindAllStringSubmatch(code, -1) {
		action, known := literal(strings.TrimSpace(a[1]), arguments)
		if !known || s.action != "" {
			return nil
		}
		s.action = r.resolve(action)
	}
	return s
}

// literal is the value of a string, a number, or a parameter that was given one.
func literal(code string, arguments map[string]string) (value string, known bool) {
	if isQuoted(code) {
		return code[1 : len(code)-1], true
	}
	if code != "" && strings.Trim(code, "0123456789") == "" {
		return code, true
	}
	value, known = arguments[code]
	return value, known
}

// isQuoted reports whether code is one string and nothing else.
func isQuoted(code string) bool {
	if len(code) < len(`""`) || code[0] != '\'' && code[0] != '"' {
		return false
	}
	return strings.IndexByte(code[1:], code[0]) == len(code)-len(`""`)
}

// function is one of the page's that submits a form.
type function struct{ parameters, body string }

// bind gives the values of those parameters that a call passes as literals.
func (f function) bind(arguments string) map[string]string {
	bound, given := map[string]string{}, strings.Split(arguments, ",")
	for i, parameter := range strings.Split(f.parameters, ",") {
		if i < len(given) {
			if value, known := literal(strings.TrimSpace(given[i]), nil); known {
				bound[strings.TrimSpace(parameter)] = value
			}
		}
	}
	return bound
}

// function finds a function by its name. The page's scripts are read when it is first called.
func (r *scriptReader) function(name string) (function, bool) {
	if r.functions == nil {
		r.functions = map[string]function{}
		for _, n := range r.scripts {
			if n.FirstChild == nil || !submitCall.MatchString(n.FirstChild.Data) {
				continue
			}
			code := n.FirstChild.Data
			for _, at := range functionStart.FindAllStringSubmatchIndex(code, -1) {
				if body := blockAt(code[at[1]:]); submitCall.MatchString(body) {
					r.functions[code[at[2]:at[3]]] = function{code[at[4]:at[5]], body}
				}
			}
		}
	}
	f, ok := r.functions[name]
	return f, ok
}

// blockAt is the code up to the brace that closes the block it begins in, or empty if that is far off.
func blockAt(code string) string {
	depth := 1
	for i := range min(len(code), maxText) {
		switch code[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return code[:i]
			}
		}
	}
	return ""
}

// scriptedControls are a form's plain buttons and links whose scripts submit it.
func (r *scriptReader) scriptedControls(placed *placedForm) (found []*Control) {
	const maxButtons = 100 // a list may have one in every row
	for _, c := range placed.controls {
		if c.Kind == "button" && !c.Disabled && len(found) < maxButtons {
			if c.Script = r.readScript(handlerOf(c.node)); c.Script != nil {
				c.Override.Action, found = c.Script.action, append(found, c.Control)
			}
		}
	}
	for _, link := range placed.links {
		if c := r.linkAsButton(link); c != nil {
			found = append(found, c)
		}
	}
	return found
}

// linkAsButton returns nil unless a link's script submits the form, and its text could be a button's.
func (r *scriptReader) linkAsButton(link placedLink) *Control {
	const maxLabelWords = 12
	script := r.readScript(handlerOf(link.node))
	if script == nil {
		return nil
	}
	label := labelText(link.node)
	if !words.HasWord(label) {
		label = cmp.Or(r.ariaLabel(link.node), attrText(link.node, "title"), label)
	}
	said := lang.TermsOf(label)
	if len(said.Words()) > maxLabelWords || strings.Contains(string(said), " research") {
		return nil // It is a record's title, or a topic that only has "search" inside it.
	}
	c := &Control{
		Kind: "button", Label: label, Script: script, Override: Destination{Action: script.action}, follows: link.follows,
		Confirms: asksConfirmation(link.node), Attributes: joinAttrs(link.node, "id", "class", "title"), Notice: r.noticeBefore(link.at),
	}
	// Where the label says little, what the script sets may say what the link is for. The name is not sent.
	if len(script.sets) > 0 && (!words.HasWord(label) || said.HasAny(lang.Go, lang.Show)) {
		c.Name = script.sets[0].Value
	}
	return c
}

// apply sets the fields that the script sets. A framework adds those that the form lacks.
func (s *Script) apply(list []entry, m *Form) []entry {
	for _, set := range s.sets {
		if slices.ContainsFunc(m.Controls, func(c *Control) bool { return c.Name == set.Name && c.IsFillable() }) {
			continue // it tidies what a person typed
		}
		if i := slices.IndexFunc(list, func(e entry) bool { return e.Name == set.Name }); i >= 0 {
			list[i].Value = set.Value
		} else if s.adds {
			list = append(list, set)
		}
	}
	return list
}
