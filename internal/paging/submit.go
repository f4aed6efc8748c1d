package paging

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// press submits the form that has the button. A button without a name can only be told from the
// form's others by its label.
func (g *Pager) press(n *outline.Node) *turn {
	if t := g.click(n); t != nil { // its script comes first
		return t
	}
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

// postBackFields are what a framework's link adds to its form, or nil if n is no such link.
func postBackFields(n *outline.Node) []script.Assignment {
	if !n.Scripted && isPlainLink(n) {
		return nil
	}
	code, _ := weburl.ScriptCode(n.Href)
	set, _ := script.PostBack(code + n.Attr("onclick"))
	return set
}

// postBack does what such a link's script does: it submits the form, view state and all, by no button.
func (g *Pager) postBack(n *outline.Node) *turn {
	for _, form := range g.formsFor(n) {
		if form.Method == http.MethodPost {
			return submit(form, postBackFields(n))
		}
	}
	return nil
}

// click does what a control's script says, if that is simple.
func (g *Pager) click(n *outline.Node) *turn {
	effect, ok := g.scripts.Click(n.HTML)
	if !ok {
		return nil
	}
	if effect.Form == nil {
		return g.visit(effect.Address)
	}
	g.readForms()
	form := g.formAt[effect.Form]
	if form == nil {
		return nil
	}
	if isSubmit(n) && len(effect.Set) == 0 && effect.Action == "" {
		return nil // it only submits, as the button itself does
	}
	t := submit(form, effect.Set)
	if t != nil && effect.Action != "" {
		action := weburl.WithoutFragment(g.page.Resolve(effect.Action))
		if _, query, _ := strings.Cut(t.request.URL, "?"); t.request.Method == http.MethodGet {
			action = weburl.WithParameters(action, nil) + "?" + query
		}
		t.request.URL = action
	}
	return t
}

// submit sends a form as a script does: by no button, and with any field set to any value.
func submit(form *formmodel.Form, set []script.Assignment) *turn {
	request, err := form.Press(formmodel.NoButton, nil)
	if err != nil {
		return nil
	}
	switch {
	case request.Method == http.MethodGet:
		for _, field := range set {
			request.URL = weburl.WithParameter(request.URL, field.Name, field.Value)
		}
	case strings.HasPrefix(request.ContentType, "application/x-www-form-urlencoded"):
		request.Body = withFields(request.Body, set)
	default:
		query := formmodel.Query{}
		for _, field := range set {
			query[field.Name] = []string{field.Value}
		}
		if request, err = form.Press(formmodel.NoButton, query); err != nil {
			return nil
		}
	}
	return &turn{request: request, form: form}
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
	g.forms = formops.FromTree(g.page.URL, g.page.Encoding, g.page.Root)
	g.formAt = map[*html.Node]*formmodel.Form{}
	for h := range g.page.Root.Descendants() {
		if h.DataAtom == atom.Form && h.Type == html.ElementNode && len(g.formAt) < len(g.forms) {
			g.formAt[h] = g.forms[len(g.formAt)]
		}
	}
}

// isHazard reports whether a form takes what the search did not ask for, and no pager needs. A form
// that wraps a whole page is judged by the part around its search button, and its pager sends no message.
func (g *Pager) isHazard(t *turn) bool {
	ownPager := t.inPager() && g.wrapsRecords(t)
	return slices.ContainsFunc(t.form.Focus().Fields, func(field *formmodel.Field) bool {
		personal := field.Type == "email" || field.Type == "tel" || field.Type == "textarea" && t.form.Method == http.MethodPost
		return field.Type == "password" || field.Type == "file" || personal && !ownPager && !g.isSearchField(field.Name)
	})
}

func isSearch(form *formmodel.Form) bool {
	class, err := formmodel.Classifier{}.Classify(context.Background(), form.Focus())
	return err == nil && class.Kind == formmodel.Search
}

// withFields rewrites a submitted body so that it begins with these fields, each with its last value.
func withFields(body []byte, set []script.Assignment) []byte {
	var pairs []string
	place := map[string]int{}
	for _, field := range set {
		if _, ok := place[field.Name]; !ok {
			place[field.Name], pairs = len(pairs), append(pairs, "")
		}
		pairs[place[field.Name]] = url.QueryEscape(field.Name) + "=" + url.QueryEscape(field.Value)
	}
	for pair := range strings.SplitSeq(string(body), "&") {
		escaped, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escaped)
		if _, isSet := place[name]; pair != "" && !isSet {
			pairs = append(pairs, pair)
		}
	}
	return []byte(strings.Join(pairs, "&"))
}
