package api

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

var (
	// graphQLNoise is the comments and texts of a GraphQL document, in which a keyword means nothing.
	graphQLNoise = regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\\n]|\\.)*"|#[^\n\r]*`)
	// graphQLChange finds a mutation or a subscription at the start of a document, or after the end of another.
	graphQLChange = regexp.MustCompile(`(?:^|\})[\s,\x{feff}]*(?:mutation|subscription)\b\s*\w*[\s,]*[({@]`)
	graphQLQuery  = regexp.MustCompile(`^\s*(?:query\b[^{]*\{|fragment\s|\{)[\s\S]*\}\s*$`)
	// graphQLVariable finds "$after: String".
	graphQLVariable = regexp.MustCompile(`\$(\w+)\s*:`)
)

var overridingHeaders = []string{"X-Http-Method-Override", "X-Http-Method", "X-Method-Override"}

// Acts reports whether a GET or a POST says that it changes something: it holds a GraphQL mutation, or
// asks to be taken for a PUT, a PATCH or a DELETE.
func Acts(r formmodel.Request, header http.Header) bool {
	if slices.ContainsFunc(overridingHeaders, func(name string) bool { return isChangingMethod(header.Get(name)) }) {
		return true
	}
	if len(r.Body) == 0 && !strings.Contains(r.URL, "?") {
		return false
	}
	c, err := Parse(r)
	if err != nil {
		return isMutation(string(r.Body)) // a body may be the document itself
	}
	return slices.ContainsFunc(c.Parameters(), func(p Parameter) bool {
		switch last := p.Name[strings.LastIndexByte(p.Name, '.')+1:]; strings.ToLower(last) {
		case "_method", "_httpmethod", "x-http-method-override":
			return slices.ContainsFunc(p.Values, isChangingMethod)
		case "query", "mutation":
			return slices.ContainsFunc(p.Values, isMutation)
		case "operationname": // it is all that shows of a document which the site has stored
			said := lang.NameWords(p.Value())
			return slices.Contains(said, "mutation") || acting.Command(strings.Join(said, " ")) == acting.Sure || acting.Identifier(said) && !c.isGraphQL()
		}
		return false
	})
}

func isChangingMethod(method string) bool {
	return !slices.Contains([]string{"", http.MethodGet, http.MethodHead, http.MethodPost}, strings.ToUpper(strings.TrimSpace(method)))
}

func isMutation(document string) bool {
	return graphQLChange.MatchString(graphQLNoise.ReplaceAllString(document, " "))
}

func (c Call) isGraphQL() bool { return graphQLQuery.MatchString(c.Get("query").Value()) }

// withDeclaredVariables gives a GraphQL call the variables that its query declares and that it does not
// send, such as the cursor, which a first page has no need of.
func (c Call) withDeclaredVariables() Call {
	variables := cmp.Or(c.body.find("variables"), c.query.find("variables"))
	if !c.isGraphQL() || variables == nil {
		return c
	}
	for _, declared := range graphQLVariable.FindAllStringSubmatch(c.Get("query").Value(), -1) {
		if variables.find(declared[1]) == nil {
			c = c.setWithin("variables", declared[1], &node{})
		}
	}
	return c
}

// setWithin adds a parameter to a branch, in whichever part of the call has that.
func (c Call) setWithin(branch, name string, value *node) Call {
	return c.set(branch, cmp.Or(c.body.find(branch), c.query.find(branch)).with(name, value))
}
