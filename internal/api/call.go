// Package api makes a form of a request, so that an API is crawled as any other search is.
//
// A [Call] is a request whose parameters can be read and set, wherever they stand in it:
//
//	POST /api/search   {"filter": {"town": "Ashby", "issuedFrom": null, "issuedTo": null}, "start": 0, "length": 25}
//
// [Study] finds out what they do. Names only rank the guesses, and the site's answers decide. Here it
// learns that "start" is an offset, since 1 shifts the rows by one, and that "length" may be 100. It sees
// that the call still works without "Ashby", and that the records' towns are few enough to be options.
// The [Search] that it returns shows strategies a form with a list and a range, and turns their queries
// back into calls.
//
// The package sends nothing itself, and changes only values that search, sort or page.
package api

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

const (
	typeJSON = "application/json"
	typeForm = "application/x-www-form-urlencoded"
)

// Call is a request with its parameters. Its methods return changed copies.
type Call struct {
	method, address string // which has no query
	query           *node
	body            *node // nil if it has none
}

// Parse reads a request that has no body, or one of JSON or of form-encoded pairs.
func Parse(r formmodel.Request) (Call, error) {
	address, query, _ := strings.Cut(weburl.WithoutFragment(r.URL), "?")
	c := Call{method: cmp.Or(r.Method, http.MethodGet), address: address, query: parsePairs(query)}
	media, _, _ := mime.ParseMediaType(r.ContentType)
	body := strings.TrimSpace(string(r.Body))
	var err error
	switch {
	case body == "":
	case body[0] == '{' || body[0] == '[': // scripts send JSON under any type
		if c.body, err = parseJSON(r.Body, true); err != nil {
			return Call{}, fmt.Errorf("its body is not JSON: %w", err)
		}
	case media == typeForm:
		c.body = parsePairs(body)
	default:
		return Call{}, fmt.Errorf("its body is of the type %q, and only JSON and form-encoded ones can be read", media)
	}
	return c.withDeclaredVariables(), nil
}

// Stated reads a call as a recipe has it, whose address may be relative to a page.
func Stated(page string, stated recipe.Request) (Call, error) {
	address, err := weburl.Resolve(page, stated.URL)
	if err != nil {
		return Call{}, err
	}
	r := formmodel.Request{Method: strings.ToUpper(stated.Method), URL: address, ContentType: typeForm, Body: []byte(string(stated.JSON) + stated.Body)}
	if r.Method == "" && len(r.Body) > 0 {
		r.Method = http.MethodPost
	}
	return Parse(r)
}

// Recipe is the call as a recipe has it.
func (c Call) Recipe() recipe.Request {
	r := c.Request()
	stated := recipe.Request{URL: r.URL}
	if r.Method != http.MethodGet {
		stated.Method = r.Method
	}
	if r.ContentType == typeJSON {
		stated.JSON = r.Body
	} else {
		stated.Body = string(r.Body)
	}
	return stated
}

// Request is what is sent.
func (c Call) Request() formmodel.Request {
	r := formmodel.Request{Method: c.method, URL: c.address}
	if query := c.query.String(); query != "" {
		r.URL += "?" + query
	}
	if c.body != nil {
		r.ContentType, r.Body = typeJSON, []byte(c.body.String())
		if c.body.kind == pairs {
			r.ContentType = typeForm
		}
	}
	return r
}

// Parameter is one value of a call, or a list of values.
type Parameter struct {
	Name   string   // its dotted path
	Values []string // none if it is blank
	kind   kind
}

// Value is the parameter's first value, or empty.
func (p Parameter) Value() string {
	if len(p.Values) == 0 {
		return ""
	}
	return p.Values[0]
}

// Type is how it is written, in the words of [recipe.Field].
func (p Parameter) Type() string { return map[kind]string{number: "number", array: "list"}[p.kind] }

func (p Parameter) integer() (int, bool) {
	n, err := strconv.Atoi(p.Value())
	return n, err == nil && p.kind != array && n >= 0
}

func parameterOf(name string, n *node) Parameter {
	p := Parameter{Name: name}
	if n == nil {
		return p
	}
	p.kind = n.kind
	for _, value := range append([]*node{n}, n.children...) {
		if value.text != "" {
			p.Values = append(p.Values, value.text)
		}
	}
	return p
}

// Parameters lists those of the address, and then those of the body.
func (c Call) Parameters() (all []Parameter) {
	for _, root := range c.roots() {
		root.walk(nil, func(path []string, n *node) bool {
			if n.isLeaf() {
				all = append(all, parameterOf(strings.Join(path, "."), n))
			}
			return !n.isLeaf()
		})
	}
	return all
}

func (c Call) roots() []*node {
	return slices.DeleteFunc([]*node{c.query, c.body}, func(n *node) bool { return n == nil })
}

// Get returns a parameter, which is blank if the call lacks it.
func (c Call) Get(name string) Parameter {
	return parameterOf(name, cmp.Or(c.body.find(name), c.query.find(name)))
}

// With sets a parameter to a text.
func (c Call) With(name, value string) Call { return c.set(name, &node{kind: text, text: value}) }

// Like sets a parameter as another call has it, or leaves it out if that lacks it.
func (c Call) Like(other Call, name string) Call {
	return c.set(name, cmp.Or(other.body.find(name), other.query.find(name), &node{}))
}

// Without leaves a parameter out.
func (c Call) Without(name string) Call {
	if c.body.find(name) == nil && c.query.find(name) == nil {
		return c
	}
	return c.set(name, &node{})
}

// withValues sets a parameter, in the way that it is written now unless a type says otherwise.
func (c Call) withValues(name, typeName string, values []string) Call {
	old := c.Get(name)
	scalar := func(value string) *node {

		switch {
		case jsonNumber.MatchString(value) && (old.kind == number || typeName == "number"):
			return &node{kind: number, text: value}
		case old.kind == boolean && (value == "true" || value == "false"):
			return &node{kind: boolean, text: value}
		}
		return &node{kind: text, text: value}
	}
	if len(values) == 1 && old.kind != array && typeName != "list" {
		return c.set(name, scalar(values[0]))
	}
	list := &node{kind: array}
	for _, value := range values {
		list.children = append(list.children, scalar(value))
	}
	return c.set(name, list)
}

func (c Call) withInteger(name string, n int) Call {
	if c.Get(name).kind == text {
		return c.With(name, strconv.Itoa(n))
	}
	return c.set(name, &node{kind: number, text: strconv.Itoa(n)})
}

// set puts a new parameter in the body, if there is one.
func (c Call) set(name string, value *node) Call {
	if c.body == nil || c.body.find(name) == nil && c.query.find(name) != nil {
		c.query = c.query.with(name, value)
	} else {
		c.body = c.body.with(name, value)
	}
	return c
}

// IsLike reports whether two calls are sent to one address in one way, and for one operation.
func (c Call) IsLike(other Call) bool {
	isSameDocument := !c.isGraphQL() || c.Get("query").Value() == other.Get("query").Value()
	return c.method == other.method && c.address == other.address && isSameDocument && c.Get("operationName").Value() == other.Get("operationName").Value()
}

// Emptied leaves a parameter as an untouched control would.
func (c Call) Emptied(name string) Call {
	if empty, ok := map[kind]kind{text: text, array: array}[c.Get(name).kind]; ok {
		return c.set(name, &node{kind: empty})
	}
	return c.Without(name)
}
