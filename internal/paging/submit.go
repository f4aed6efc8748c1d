package paging

import (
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
	"github.com/hiddenweb-go/hiddenweb/internal/text/phrase"
)

// press submits the form that has the button. A button without a name can only be told from the
// form's others by its label.
func (g *Pager) press(n *outline.Node) *formmodel.Request {
	name, value, label := n.Attr("name"), n.Attr("value"), dom.Collapse(g.page.Label(n))
	for _, form := range g.formsFor(n) {
		i := slices.IndexFunc(form.Buttons, func(b formmodel.Button) bool {
			return b.Name == name && (value != "" && b.Value == value || value == "" && (name != "" || b.Label == label))
		})
		if i >= 0 && !couldAct(form) {
			if request, err := form.Press(i, nil); err == nil {
				return &request
			}
		}
	}
	return nil
}

var postBackCall = regexp.MustCompile(`(?:__doPostBack|PostBackOptions)\(\s*['"]([^'"]+)['"]\s*,\s*['"]([^'"]*)['"]`)

// postBack does what an ASP.NET link's script does: it names the link in two hidden fields and
// submits the form, view state and all, by no button.
func (g *Pager) postBack(n *outline.Node) *formmodel.Request {
	call := postBackCall.FindStringSubmatch(strings.NewReplacer("%27", "'", "%22", `"`, "%20", " ").Replace(n.Href))
	if call == nil {
		return nil
	}
	for _, form := range g.formsFor(n) {
		if form.Method != http.MethodPost || couldAct(form) {
			continue
		}
		request, err := form.Request(nil)
		if err != nil || !strings.HasPrefix(request.ContentType, "application/x-www-form-urlencoded") {
			continue
		}
		request.Body = withEvent(request.Body, form.Buttons, call[1], call[2])
		return &request
	}
	return nil
}

// formsFor lists the forms that a control may belong to: the one around it, or else all.
func (g *Pager) formsFor(n *outline.Node) []*formmodel.Form {
	if g.forms == nil {
		g.forms = formmodel.FromTree(g.page.URL, g.page.Encoding, g.page.Root)
		g.formAt = map[*html.Node]int{}
		for h := range g.page.Root.Descendants() {
			if h.DataAtom == atom.Form && h.Type == html.ElementNode {
				g.formAt[h] = len(g.formAt)
			}
		}
	}
	for ; n != nil; n = n.Parent {
		if i, ok := g.formAt[n.HTML]; ok && i < len(g.forms) {
			return g.forms[i : i+1]
		}
	}
	return g.forms
}

var actingWords = phrase.NewSet(`checkout, cart, basket, register, signup, subscribe, delete, payment, login, logout, survey, vote, wizard`)

// couldAct reports whether "next" in this form may be a step in doing something, not a page turn.
// A form that wraps a whole page is judged by the part around its search button.
func couldAct(form *formmodel.Form) bool {
	for _, field := range form.Focus().Fields {
		switch field.Type {
		case "password", "file", "email", "tel":
			return true
		case "textarea":
			if form.Method == http.MethodPost {
				return true
			}
		}
	}
	path, _, _ := strings.Cut(form.Action, "?")
	here, _, _ := strings.Cut(form.Page, "?")
	return path != here && actingWords.In(phrase.Read(path[strings.LastIndexByte(path, '/')+1:]))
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
