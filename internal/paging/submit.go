package paging

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// press submits the form that has the button. A button without a name can only be told from the
// form's others by its label.
func (g *Pager) press(n *outline.Node) *turn {
	name, value, label := n.Attr("name"), n.Attr("value"), dom.Collapse(g.page.Label(n))
	for _, form := range g.formsFor(n) {
		i := slices.IndexFunc(form.Buttons, func(b formmodel.Button) bool {
			return b.Name == name && (value != "" && b.Value == value || value == "" && (name != "" || b.Label == label))
		})
		if i >= 0 {
			if request, err := form.Press(i, nil); err == nil {
				return &turn{request: request, form: form}
			}
		}
	}
	return nil
}

var postBackCall = regexp.MustCompile(`(?:__doPostBack|PostBackOptions)\(\s*['"]([^'"]+)['"]\s*,\s*['"]([^'"]*)['"]`)

// postBack does what an ASP.NET link's script does: it names the link in two hidden fields and
// submits the form, view state and all, by no button.
func (g *Pager) postBack(n *outline.Node) *turn {
	code, err := url.PathUnescape(n.Href)
	if err != nil {
		code = n.Href
	}
	call := postBackCall.FindStringSubmatch(code)
	if call == nil {
		return nil
	}
	for _, form := range g.formsFor(n) {
		if form.Method != http.MethodPost {
			continue
		}
		request, err := form.Request(nil)
		if err != nil || !strings.HasPrefix(request.ContentType, "application/x-www-form-urlencoded") {
			continue
		}
		request.Body = withEvent(request.Body, form.Buttons, call[1], call[2])
		return &turn{request: request, form: form}
	}
	return nil
}

// formsFor lists the forms that a control may belong to: the one around it, or else all.
func (g *Pager) formsFor(n *outline.Node) []*formmodel.Form {
	if form := g.formAround(n); form != nil {
		return []*formmodel.Form{form}
	}
	return g.forms
}

// formAround is the form that holds an element, or nil.
func (g *Pager) formAround(n *outline.Node) *formmodel.Form {
	g.readForms()
	for ; n != nil; n = n.Parent {
		if form := g.formAt[n.HTML]; form != nil {
			return form
		}
	}
	return nil
}

func (g *Pager) readForms() {
	if g.formAt != nil {
		return
	}
	g.forms = formmodel.FromTree(g.page.URL, g.page.Encoding, g.page.Root)
	g.formAt = map[*html.Node]*formmodel.Form{}
	for h := range g.page.Root.Descendants() {
		if h.DataAtom == atom.Form && h.Type == html.ElementNode && len(g.formAt) < len(g.forms) {
			g.formAt[h] = g.forms[len(g.formAt)]
		}
	}
}

// isHazard reports whether a form takes what the search did not ask for, and no pager needs. A form
// that wraps a whole page is judged by the part around its search button.
func (g *Pager) isHazard(form *formmodel.Form) bool {
	return slices.ContainsFunc(form.Focus().Fields, func(field *formmodel.Field) bool {
		switch field.Type {
		case "password", "file":
			return true
		case "email", "tel":
			return !g.isSearchField(field.Name)
		}
		return field.Type == "textarea" && form.Method == http.MethodPost && !g.isSearchField(field.Name)
	})
}

func isSearch(form *formmodel.Form) bool {
	class, err := formmodel.Classifier{}.Classify(context.Background(), form.Focus())
	return err == nil && class.Kind == formmodel.Search
}

// withEvent rewrites a submitted body so that it names an event and no button.
func withEvent(body []byte, buttons []formmodel.Button, target, argument string) []byte {
	drop := map[string]bool{"__EVENTTARGET": true, "__EVENTARGUMENT": true}
	for _, b := range buttons {
		drop[b.Name], drop[b.Name+".x"], drop[b.Name+".y"] = true, true, true
	}
	pairs := []string{"__EVENTTARGET=" + url.QueryEscape(target), "__EVENTARGUMENT=" + url.QueryEscape(argument)}
	for pair := range strings.SplitSeq(string(body), "&") {
		escaped, _, _ := strings.Cut(pair, "=")
		if name, _ := url.QueryUnescape(escaped); pair != "" && !drop[name] {
			pairs = append(pairs, pair)
		}
	}
	return []byte(strings.Join(pairs, "&"))
}
