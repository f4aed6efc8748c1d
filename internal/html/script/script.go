// Package script works out what a click would do, where a page's script says so simply: it goes to an
// address, or it sets some fields and submits a form. Nothing is run. The handler and the functions
// that it calls are read with their literal arguments, and whatever is less plain has no known effect.
package script

import (
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Effect is what a click does: it has an Address or a Form.
type Effect struct {
	Address string // the address that it goes to, as written

	Form   *html.Node   // the form that it submits, by no button
	Set    []Assignment // the values that it first gives to the form's fields
	Action string       // the action that it first gives to the form, as written, or empty
}

// Assignment gives a field a value.
type Assignment struct{ Name, Value string }

// Reader reads the handlers of one page. It is not safe for concurrent use.
type Reader struct {
	root      *html.Node
	scripts   []string
	forms     []*html.Node
	named     map[string]*html.Node   // forms and fields, by ID and else by name
	functions map[string]*js.FuncDecl // nil for one that the page lacks
	parsed    map[int]bool            // whether each of the scripts has been parsed
}

// NewReader returns a reader for a page. It does no work until it is asked.
func NewReader(root *html.Node) *Reader { return &Reader{root: root} }

// Bounds on the work for a page, in bytes.
const (
	maxHandler = 4 << 10
	maxScript  = 256 << 10
)

// Click is the effect of clicking an element, by its onclick and then its "javascript:" address.
func (r *Reader) Click(element *html.Node) (Effect, bool) {
	code := dom.Attr(element, "onclick")
	if inAddress, ok := weburl.ScriptCode(dom.Attr(element, "href")); ok {
		code += "\n;" + inAddress
	}
	return r.Handle(element, code)
}

// Handle is the effect of one of an element's handlers.
func (r *Reader) Handle(element *html.Node, code string) (Effect, bool) {
	if code == "" || len(code) > maxHandler {
		return Effect{}, false
	}
	tree, err := js.Parse(parse.NewInputString(code), js.Options{Inline: true})
	if err != nil {
		return Effect{}, false
	}
	t := trace{Reader: r, fields: map[*html.Node][]Assignment{}, actions: map[*html.Node]string{}}
	t.block(tree.List, scope{"this": element})
	return t.effect, t.done && !t.gaveUp
}

// index lists the page's scripts, forms and fields, once.
func (r *Reader) index() {
	if r.named != nil {
		return
	}
	r.named, r.functions, r.parsed = map[string]*html.Node{}, map[string]*js.FuncDecl{}, map[int]bool{}
	for n := range r.root.Descendants() {
		switch n.DataAtom {
		case atom.Script:
			if n.FirstChild != nil && len(n.FirstChild.Data) <= maxScript {
				r.scripts = append(r.scripts, n.FirstChild.Data)
			}
		case atom.Form, atom.Input, atom.Select:
			if n.DataAtom == atom.Form {
				r.forms = append(r.forms, n)
			}
			if name := dom.Attr(n, "name"); r.named[name] == nil {
				r.named[name] = n
			}
			r.named[dom.Attr(n, "id")] = n
		}
	}
	delete(r.named, "")
}

// function is the page's own function of that name, or nil. Parsing is costly, so only the scripts that
// seem to define it are parsed.
func (r *Reader) function(name string) *js.FuncDecl {
	r.index()
	if f, known := r.functions[name]; known {
		return f
	}
	r.functions[name] = nil
	declares := regexp.MustCompile(`function\s+` + regexp.QuoteMeta(name) + `\b|` + regexp.QuoteMeta(name) + `\s*=\s*function`)
	for i, code := range r.scripts {
		if r.parsed[i] || !strings.Contains(code, name) || !declares.MatchString(code) {
			continue
		}
		r.parsed[i] = true
		if tree, err := js.Parse(parse.NewInputString(code), js.Options{}); err == nil {
			r.declare(tree.List)
		}
	}
	return r.functions[name]
}

// declare notes the functions that a script defines at its top level.
func (r *Reader) declare(statements []js.IStmt) {
	for _, statement := range statements {
		switch s := statement.(type) {
		case *js.FuncDecl:
			if s.Name != nil {
				r.functions[string(s.Name.Data)] = s
			}
		case *js.VarDecl:
			for _, v := range s.List {
				if f, ok := v.Default.(*js.FuncDecl); ok {
					r.functions[v.Binding.String()] = f
				}
			}
		}
	}
}

// formOf is the form that an element is, or belongs to, or nil.
func (r *Reader) formOf(n *html.Node) *html.Node {
	r.index()
	if mark := dom.FormMark(n); mark != "" {
		for _, form := range r.forms {
			if dom.FormMark(form) == mark {
				return form
			}
		}
	}
	for n != nil && n.DataAtom != atom.Form {
		n = n.Parent
	}
	return n
}

// fieldOf is a form's field of that name or ID, or nil.
func (r *Reader) fieldOf(form *html.Node, name string) *html.Node {
	for n := range form.Descendants() {
		isField := n.DataAtom == atom.Input || n.DataAtom == atom.Select
		if isField && (dom.Attr(n, "name") == name || dom.Attr(n, "id") == name) {
			return n
		}
	}
	// In markup such as <table><form>, the parser puts a form's fields outside it.
	if n := r.named[name]; n != nil && n != form && r.formOf(n) == form {
		return n
	}
	return nil
}
