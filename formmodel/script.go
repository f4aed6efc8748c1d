package formmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	scripts "github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Many forms have no submit button, but a link or a plain button whose script sets a field or two and
// submits. Such scripts are read, not run: a framework's known call, or a few assignments and a
// submit(), in the handler or in one function of the page that it calls.

// script is what a control's script does before it submits the form.
type script struct {
	sets   []entry
	action string // where it sends the form instead, if anywhere
	adds   bool   // it adds the fields that the form lacks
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
	return clip(code, maxText)
}

// readScript returns nil unless the code is known to submit a form.
func (p *page) readScript(code string) *script {
	if code == "" {
		return nil
	}
	if fields, ok := scripts.PostBack(code); ok {
		s := &script{adds: true}
		for _, field := range fields {
			s.sets = append(s.sets, entry{name: field.Name, value: field.Value})
		}
		return s
	}
	if submitCall.MatchString(code) {
		return p.readStatements(code, nil)
	}
	for _, call := range functionCall.FindAllStringSubmatch(code, -1) {
		if f, ok := p.function(call[1]); ok {
			return p.readStatements(code+";"+f.body, f.bind(call[2]))
		}
	}
	return nil
}

// readStatements gives up on code that asks for a confirmation, or whose outcome depends on a condition.
func (p *page) readStatements(code string, arguments map[string]string) *script {
	if strings.Contains(code, "confirm(") {
		return nil
	}
	s, values := &script{}, map[string]string{}
	for _, a := range valueAssignment.FindAllStringSubmatch(code, -1) {
		name := a[1]
		if n := p.ids[name]; n != nil && dom.HasAttr(n, "name") {
			name = dom.Attr(n, "name")
		}
		value, known := literal(a[2], arguments)
		if earlier, again := values[name]; again && earlier != value {
			return nil
		} else if known && !again {
			values[name], s.sets = value, append(s.sets, entry{name: name, value: value})
		}
	}
	for _, a := range actionAssignment.FindAllStringSubmatch(code, -1) {
		action, known := literal(strings.TrimSpace(a[1]), arguments)
		if !known || s.action != "" {
			return nil
		}
		s.action = p.resolve(action)
	}
	return s
}

// literal is the value of a string, a number, or a parameter that was given one.
func literal(code string, arguments map[string]string) (value string, known bool) {
	if len(code) >= 2 && (code[0] == '\'' || code[0] == '"') && strings.IndexByte(code[1:], code[0]) == len(code)-2 {
		return code[1 : len(code)-1], true
	}
	if code != "" && strings.Trim(code, "0123456789") == "" {
		return code, true
	}
	value, known = arguments[code]
	return value, known
}

// function is one of the page's that submits a form.
type function struct{ parameters, body string }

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
func (p *page) function(name string) (function, bool) {
	if p.functions == nil {
		p.functions = map[string]function{}
		for _, n := range p.scripts {
			if n.FirstChild == nil || !submitCall.MatchString(n.FirstChild.Data) {
				continue
			}
			code := n.FirstChild.Data
			for _, at := range functionStart.FindAllStringSubmatchIndex(code, -1) {
				if body := blockAt(code[at[1]:]); submitCall.MatchString(body) {
					p.functions[code[at[2]:at[3]]] = function{code[at[4]:at[5]], body}
				}
			}
		}
	}
	f, ok := p.functions[name]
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
func (p *page) scriptedControls(site *formSite) (found []*control) {
	const (
		maxScripted   = 100 // a list may have one in every row
		maxLabelWords = 12
	)
	for _, c := range site.controls {
		if c.kind == "button" && !c.disabled && len(found) < maxScripted {
			if c.script = p.readScript(handlerOf(c.node)); c.script != nil {
				c.override.action, found = c.script.action, append(found, c.control)
			}
		}
	}
	for _, l := range site.links {
		c := &control{
			kind: "button", follows: l.follows, confirms: asksConfirmation(l.node), attributes: joinAttrs(l.node, "id", "class", "title"),
			label: labelText(l.node), notice: p.noticeBefore(l.at),
		}
		if !hasWord(c.label) {
			c.label = cmp.Or(p.ariaLabel(l.node), attrText(l.node, "title"), c.label)
		}
		if c.script = p.readScript(handlerOf(l.node)); c.script == nil {
			continue
		}
		said := termsOf(c.label)
		if len(said.Words()) > maxLabelWords || strings.Contains(string(said), " research") {
			continue // a record's title, or a topic
		}
		if len(c.script.sets) > 0 && (!hasWord(c.label) || lang.Go.In(said) || lang.Show.In(said)) {
			c.name = c.script.sets[0].value // it is not sent, but may say what the link is for
		}
		c.override.action, found = c.script.action, append(found, c)
	}
	return found
}

// noticeBefore is the text just before a place in the flow.
func (p *page) noticeBefore(at int) string {
	const phrases, length = 3, 400
	text := ""
	for i := at - 1; i >= max(0, at-phrases) && len(text) < length; i-- {
		text = p.items[i].text + " " + text
	}
	return text
}

// apply sets the fields that the script sets. A framework adds those that the form lacks.
func (s *script) apply(list []entry, m *markup) []entry {
	for _, set := range s.sets {
		if slices.ContainsFunc(m.controls, func(c *control) bool { return c.name == set.name && c.fillable() }) {
			continue // it tidies what a person typed
		}
		if i := slices.IndexFunc(list, func(e entry) bool { return e.name == set.name }); i >= 0 {
			list[i].value = set.value
		} else if s.adds {
			list = append(list, set)
		}
	}
	return list
}
