package recipe

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"golang.org/x/net/http/httpguts"
)

var secretHeader = regexp.MustCompile(`(?i)^cookie$|authorization|(api|access|subscription)[-_]?key|secret|password|(auth|access)[-_]?token`)

func (c *checker) request() {
	r := c.Request
	if r == nil {
		return
	}
	c.require(c.Form == "" && c.Button == "", "request", "it stands in place of a form, so leave out form and button")
	c.call("request", r)
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		path, value := within("request.headers", name), r.Headers[name]
		c.require(httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value.Text), path, "no header can have that name or value")
		c.require(!secretHeader.MatchString(name) || value.isToken(), path, "a recipe may hold no cookie, key or password: give it in Job.Header")
		c.value(path, value)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Tokens)) {
		path := within("request.tokens", name)
		c.require(r.Tokens[name].isToken(), path, "it needs one of from, after and cookie")
		c.value(path, r.Tokens[name])
	}
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		kind := r.Fields[name].Type
		c.require(slices.Contains([]string{"", "number", "list", "date"}, kind), within("request.fields", name), "%q is no type; the types are number, list and date", kind)
	}
}

// call checks what is sent, be it the search or the call that gives a token.
func (c *checker) call(path string, call *Request) {
	method := strings.ToUpper(call.Method)
	c.require(method == "" || method == http.MethodGet || method == http.MethodPost, path+".method", "only GET and POST are ever sent, since %s may act on the site", method)
	address, err := url.Parse(call.URL)
	c.require(call.URL != "" && err == nil && slices.Contains([]string{"", "http", "https"}, address.Scheme), path+".url", "it needs an address, such as /api/search")
	c.require(err != nil || address.User == nil, path+".url", "a recipe may hold no user name or password")
	c.require(len(call.JSON) == 0 || call.Body == "", path, "it has both json and body: keep one")
	c.require(len(call.JSON) == 0 || json.Valid(call.JSON), path+".json", "it is not valid JSON")
	c.require(method != http.MethodGet || len(call.JSON)+len(call.Body) == 0, path, "a GET has no body: put its parameters in url")
}

func (c *checker) value(path string, v Value) {
	c.require(countStated(v.Cookie, v.From, v.After) <= 1, path, "it has more than one of from, after and cookie: keep one")
	c.require(v.Attribute == "" || v.From != "", path+".attribute", "it needs from")
	if strings.HasPrefix(v.From, "$") {
		c.jsonPath(path+".from", v.From)
	} else {
		c.selector(path+".from", v.From)
	}
	if v.Call != nil {
		c.require(v.isToken(), path, "it needs from, after or cookie, to say where the call's answer has the token")
		c.require(len(v.Call.Headers)+len(v.Call.Tokens)+len(v.Call.Fields) == 0, path+".call", "it can have no headers, tokens or fields")
		c.call(path+".call", v.Call)
	}
}

func (c *checker) paging() {
	p := c.Paging
	c.require(p == Paging{} || c.Request != nil, "paging", "it names the parameters of a request, so it needs request")
	c.require(countStated(p.Page, p.Offset, p.Cursor) <= 1, "paging", "it has more than one of page, offset and cursor: keep one")
	c.require(p.End == "" || p.Offset != "" && p.Size == "", "paging.end", "it needs offset, and stands in place of size")
	c.require(p.Rows >= 0, "paging.rows", "it is negative")
	if p.From != "" {
		c.require(p.Cursor != "", "paging.from", "it needs cursor")
		c.jsonPath("paging.from", p.From)
	}
}

func (c *checker) jsonPath(path, expression string) {
	const maxLength = 1000 // which also bounds its nesting
	if len(expression) > maxLength {
		c.require(false, path, "the JSONPath is longer than %d bytes", maxLength)
		return
	}
	_, err := jsonpath.Parse(expression)
	c.require(err == nil, path, "%q is not a JSONPath such as $.data.items: %v", expression, err)
}

// isToken reports whether the value says where it is to be fetched from.
func (v Value) isToken() bool { return countStated(v.Cookie, v.From, v.After) > 0 }

func countStated(texts ...string) int {
	return len(slices.DeleteFunc(texts, func(text string) bool { return text == "" }))
}
