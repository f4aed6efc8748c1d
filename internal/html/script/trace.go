package script

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// This file follows a handler's statements without running them. It knows literal values and little else, and
// gives up on whatever could change the effect in a way that it cannot tell.

// A value is a string, an int, a bool, an element, a global, or nil if it is not known.
type value any

// global is one of the browser's own objects.
type global int

const (
	window global = iota
	document
	location
	formList
	undefined
)

var globals = map[string]global{
	"window": window, "self": window, "top": window, "parent": window, "document": document, "location": location, "undefined": undefined,
}

// scope has the values of a function's variables.
type scope map[string]value

// trace follows one handler up to the statement that leaves the page.
type trace struct {
	*Reader
	fields  map[*html.Node][]Assignment // the values that have been set, by form
	actions map[*html.Node]string       // by form
	effect  Effect
	done    bool // the effect is known
	gaveUp  bool // something that bears on the effect could not be followed
	calls   int  // how many functions it has entered

	unknownConditions int // how many conditions of unknown truth are around the statement in hand
}

// isConditional reports whether it is unknown if the statement in hand would run at all.
func (t *trace) isConditional() bool { return t.unknownConditions > 0 }

// maxCalls bounds the functions that one handler goes through.
const maxCalls = 12

// block follows statements, and reports whether they return.
func (t *trace) block(statements []js.IStmt, vars scope) (returns bool) {
	for _, s := range statements {
		if t.done || t.gaveUp || t.statement(s, vars) {
			return true
		}
	}
	return false
}

func (t *trace) statement(statement js.IStmt, vars scope) (returns bool) {
	switch s := statement.(type) {
	case nil, *js.EmptyStmt, *js.Comment, *js.FuncDecl, *js.DirectivePrologueStmt:
	case *js.ExprStmt:
		t.eval(s.Value, vars)
	case *js.BlockStmt:
		return t.block(s.List, vars)
	case *js.LabelledStmt: // onclick="javascript:go(2)"
		return t.statement(s.Value, vars)
	case *js.ReturnStmt:
		t.eval(s.Value, vars)
		return true
	case *js.VarDecl:
		for _, v := range s.List {
			vars[v.Binding.String()] = t.eval(v.Default, vars)
		}
	case *js.IfStmt:
		return t.branch(s, vars)
	default:
		t.gaveUp = true
	}
	return false
}

// branch follows the arm that the condition picks. If the condition is not known it looks through both, for
// anything that would change the effect. A guard that only returns, as in "if (busy) return", is passed over.
func (t *trace) branch(s *js.IfStmt, vars scope) (returns bool) {
	switch truth(t.eval(s.Cond, vars)) {
	case true:
		return t.statement(s.Body, vars)
	case false:
		return t.statement(s.Else, vars)
	}
	t.unknownConditions++
	t.statement(s.Body, vars)
	t.statement(s.Else, vars)
	t.unknownConditions--
	return false
}

// truth is true or false as JavaScript sees a value, or nil if the value is not known.
func truth(v value) value {
	switch v {
	case nil:
		return nil
	case false, "", 0, undefined:
		return false
	}
	return true
}

func text(v value) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case int:
		return strconv.Itoa(v), true
	case bool:
		return strconv.FormatBool(v), true
	}
	return "", false
}

func number(v value) (int, bool) {
	s, _ := text(v)
	n, err := strconv.Atoi(s)
	return n, err == nil
}

// eval returns an expression's value, and follows the assignments and calls in it.
func (t *trace) eval(expression js.IExpr, vars scope) value {
	switch e := expression.(type) {
	case *js.LiteralExpr:
		return literal(e, vars)
	case *js.Var:
		if v, ok := vars[string(e.Data)]; ok {
			return v
		}
		return t.member(window, string(e.Data))
	case *js.GroupExpr:
		return t.eval(e.X, vars)
	case *js.CommaExpr:
		for _, part := range e.List {
			t.eval(part, vars)
		}
	case *js.DotExpr, *js.IndexExpr:
		return t.member(t.target(e, vars))
	case *js.UnaryExpr:
		v := t.eval(e.X, vars)
		if is, known := truth(v).(bool); known && e.Op == js.NotToken {
			return !is
		}
		if n, ok := v.(int); ok && e.Op == js.NegToken {
			return -n
		}
	case *js.BinaryExpr:
		if e.Op == js.EqToken {
			t.assign(e.X, t.eval(e.Y, vars), vars)
			return nil
		}
		if e.Op == js.AddEqToken || e.Op == js.SubEqToken {
			t.assign(e.X, nil, vars)
			return nil
		}
		return operate(e.Op, t.eval(e.X, vars), t.eval(e.Y, vars))
	case *js.CallExpr:
		return t.call(e, vars)
	}
	return nil
}

// escapes are the only ones that are decoded. A string with any other is not known.
var escapes = strings.NewReplacer(`\'`, `'`, `\"`, `"`, `\/`, `/`, `\u0026`, `&`, `\x26`, `&`)

func literal(e *js.LiteralExpr, vars scope) value {
	switch e.TokenType {
	case js.StringToken:
		if s := escapes.Replace(string(e.Data[1 : len(e.Data)-1])); !strings.Contains(s, `\`) {
			return s
		}
	case js.TrueToken, js.FalseToken:
		return e.TokenType == js.TrueToken
	case js.NullToken:
		return undefined
	case js.ThisToken:
		return vars["this"]
	default:
		if n, err := strconv.Atoi(string(e.Data)); err == nil {
			return n
		}
	}
	return nil
}

// operate applies a binary operator to texts and whole numbers. The result is nil if it is not known.
func operate(op js.TokenType, x, y value) value {
	a, knownA := text(x)
	b, knownB := text(y)
	if !knownA || !knownB {
		return nil
	}
	_, textA := x.(string)
	_, textB := y.(string)
	joinsTexts := op == js.AddToken && (textA || textB)
	switch {
	case joinsTexts && len(a)+len(b) <= maxHandler:
		return a + b
	case op == js.EqEqToken || op == js.EqEqEqToken:
		return a == b
	case op == js.NotEqToken || op == js.NotEqEqToken:
		return a != b
	}
	m, isM := number(x)
	n, isN := number(y)
	if !isM || !isN {
		return nil
	}
	return map[js.TokenType]value{
		js.AddToken: m + n, js.SubToken: m - n, js.MulToken: m * n, js.LtToken: m < n, js.GtToken: m > n, js.LtEqToken: m <= n, js.GtEqToken: m >= n,
	}[op]
}

// target splits a.b or a['b'] into the object and the name. A bare name is one of the window's.
func (t *trace) target(expression js.IExpr, vars scope) (object value, name string) {
	switch e := expression.(type) {
	case *js.DotExpr:
		return t.eval(e.X, vars), e.Y.String()
	case *js.IndexExpr:
		name, _ = text(t.eval(e.Y, vars))
		return t.eval(e.X, vars), name
	case *js.Var:
		return window, string(e.Data)
	}
	return nil, ""
}

// elementValue makes a value of an element. A nil pointer in a value would pass for a known element.
func elementValue(n *html.Node) value {
	if n == nil {
		return nil
	}
	return n
}

// member returns the value of object.name, for the few properties by which scripts find forms and fields.
func (t *trace) member(object value, name string) value {
	if g, ok := globals[name]; ok && (object == window || object == document) {
		return g
	}
	t.index()
	n, isElement := object.(*html.Node)
	switch {
	case object == document && name == "forms":
		return formList
	case object == window || object == document || object == formList:
		if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(t.forms) {
			return t.forms[i]
		}
		return elementValue(t.named[name])
	case !isElement:
		return nil
	case name == "form" || name == "elements":
		return elementValue(t.formOf(n))
	case n.DataAtom == atom.Form:
		return elementValue(t.fieldOf(n, name))
	case name == "href":
		return dom.Attr(n, name)
	case name == "value" && n.DataAtom == atom.Input && t.fields[t.formOf(n)] == nil:
		// The markup has a field's value only until the script has set something in its form.
		return dom.Attr(n, name)
	}
	return nil
}

// assign follows an assignment to the location, to a variable, to a form's action or to a field.
func (t *trace) assign(to js.IExpr, v value, vars scope) {
	object, name := t.target(to, vars)
	n, isElement := object.(*html.Node)
	_, bare := to.(*js.Var)
	switch {
	case name == "location" && (object == window || object == document), name == "href" && object == location:
		t.visit(v)
	case bare && t.isConditional():
		vars[name] = nil
	case bare:
		vars[name] = v
	case isElement && n.DataAtom == atom.Form && name == "action":
		action, ok := text(v)
		t.actions[n], t.gaveUp = action, t.gaveUp || !ok || t.isConditional()
	case name == "value":
		t.set(n, v)
	case isElement && n.DataAtom == atom.Form && name != "target":
		t.gaveUp = true // Any other property, such as the method, changes what the form sends.
	}
}

func (t *trace) set(field *html.Node, v value) {
	s, ok := text(v)
	if field == nil || !ok || t.isConditional() {
		t.gaveUp = true
		return
	}
	form := t.formOf(field)
	t.fields[form] = append(t.fields[form], Assignment{dom.Attr(field, "name"), s})
}

// visit ends the trace at a move to another address.
func (t *trace) visit(address value) {
	if s, ok := address.(string); !ok || t.isConditional() {
		t.gaveUp = true
	} else if !t.done {
		t.effect, t.done = Effect{Address: s}, true
	}
}

// submit ends the trace at a form's submission. One under an unknown condition is believed if the script has
// already set fields for it, since the condition is then likely a check such as "if (validate())".
func (t *trace) submit(form *html.Node) {
	isForm := form != nil && form.DataAtom == atom.Form
	if !isForm || t.isConditional() && len(t.fields[form]) == 0 {
		t.gaveUp = true
	} else if !t.done {
		t.effect, t.done = Effect{Form: form, Set: t.fields[form], Action: t.actions[form]}, true
	}
}

var (
	// selector matches the jQuery selectors that name one element: "#page", "input[name=page]".
	selector = regexp.MustCompile(`^\w*(?:#([\w-]+)|\[name=['"]?([^'"\]]+)['"]?\])$`)
	// opener matches the names of functions such as openWindow and popUp, whose code is often in another file.
	opener = regexp.MustCompile(`(?i)window|popup|^open`)
)

// call follows a call of one of the browser's or jQuery's functions, or of the page's own.
func (t *trace) call(e *js.CallExpr, vars scope) value {
	object, name := t.target(e.X, vars)
	args := make([]value, len(e.Args.List), len(e.Args.List)+1)
	for i, arg := range e.Args.List {
		args[i] = t.eval(arg.Value, vars)
	}
	first := append(args, undefined)[0]
	word, _ := text(first)
	n, _ := object.(*html.Node)
	switch name {
	case "confirm", "prompt": // A script asks first only if it is about to act.
		t.gaveUp = true
	case "submit", "requestSubmit":
		t.submit(n)
	case "val":
		if len(args) > 0 {
			t.set(n, first)
		}
	case "getElementById":
		return t.member(formList, word)
	case "$", "jQuery", "querySelector":
		if match := selector.FindStringSubmatch(word); match != nil {
			return t.member(formList, match[1]+match[2])
		}
	case "parseInt", "Number":
		if n, ok := number(first); ok {
			return n
		}
	case "encodeURIComponent", "escape", "String":
		// Only a text that needs no escaping is known, since these functions escape in different ways.
		if !strings.ContainsFunc(word, func(r rune) bool { return r > 'z' || strings.ContainsRune(" %&+=?#", r) }) {
			return first
		}
	default:
		setsLocation := object == location && (name == "assign" || name == "replace")
		if setsLocation || object == window && name == "open" {
			t.visit(first)
		} else if object == window {
			t.enter(name, args)
		}
	}
	return nil
}

// enter follows a call of one of the page's functions.
func (t *trace) enter(name string, args []value) {
	f := t.function(name)
	t.calls++
	switch {
	case t.calls > maxCalls:
		t.gaveUp = true
	case f != nil:
		vars := scope{}
		for i, parameter := range f.Params.List {
			vars[parameter.Binding.String()] = undefined
			if i < len(args) {
				vars[parameter.Binding.String()] = args[i]
			}
		}
		t.block(f.Body.List, vars)
	case opener.MatchString(name) && len(args) > 0:
		if address, _ := args[0].(string); strings.ContainsAny(address, "/?") {
			t.visit(address)
		}
	}
}
