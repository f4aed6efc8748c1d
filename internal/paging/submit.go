package paging

import (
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
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file builds the requests of the controls that submit a form: buttons, postback links, simple scripts,
// and lists that send their form when they change.

// postBackTarget is the field in which ASP.NET names the control that was used.
const postBackTarget = "__EVENTTARGET"

// press submits the form that has the button.
func (b *requestBuilder) press(n *outline.Node) *controlRequest {
	if r := b.click(n); r != nil { // A button's script runs before its form is sent, and may send something else.
		return r
	}
	name, value, label := n.Attr("name"), n.Attr("value"), dom.Collapse(b.page.Label(n))
	isThisButton := func(button formmodel.Button) bool {
		switch {
		case button.Name != name:
			return false
		case value != "":
			return button.Value == value
		}
		// A button with neither a name nor a value can only be told from the form's others by its label.
		return name != "" || button.Label == label
	}
	for _, form := range b.formsFor(n) {
		if i := slices.IndexFunc(form.Buttons, isThisButton); i >= 0 {
			if request, err := form.Press(i, nil); err == nil {
				return &controlRequest{request: request, form: form}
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
func (b *requestBuilder) postBack(n *outline.Node) *controlRequest {
	for _, form := range b.formsFor(n) {
		if form.Method == http.MethodPost {
			return submit(form, postBackFields(n))
		}
	}
	return nil
}

// click does what a control's script says, if that is simple.
func (b *requestBuilder) click(n *outline.Node) *controlRequest {
	effect, ok := b.scripts.Click(n.HTML)
	if !ok {
		return nil
	}
	if effect.Form == nil {
		return b.visit(effect.Address)
	}
	b.readForms()
	form := b.formAt[effect.Form]
	if form == nil {
		return nil
	}
	if isSubmit(n) && len(effect.Set) == 0 && effect.Action == "" {
		return nil // The script only submits, as the button itself does.
	}
	r := submit(form, effect.Set)
	if r != nil && effect.Action != "" {
		action := weburl.WithoutFragment(b.page.Resolve(effect.Action))
		if _, query, _ := strings.Cut(r.request.URL, "?"); r.request.Method == http.MethodGet {
			action = weburl.WithParameters(action, nil) + "?" + query
		}
		r.request.URL = action
	}
	return r
}

// choose submits a form with new values for a list or a box, as a person would: by the postback that
// changing it sets off, or else by the "Go" beside it, or else by no button.
func (b *requestBuilder) choose(field *outline.Node, form *formmodel.Form, set []script.Assignment) *controlRequest {
	if strings.Contains(field.Attr("onchange"), "__doPostBack") {
		return submit(form, append(set, script.Assignment{Name: postBackTarget, Value: field.Attr("name")}))
	}
	const reach = 6 // elements
	for i := field.End; i < min(field.End+reach, len(b.page.Nodes)); i++ {
		if n := &b.page.Nodes[i]; isSubmit(n) && n.Attr("name") != "" && lang.Apply.Has(strings.ToLower(b.page.Label(n))) {
			return submit(form, append(set, script.Assignment{Name: n.Attr("name"), Value: n.Attr("value")}))
		}
	}
	return submit(form, set)
}

// submit sends a form as a script does: by no button, and with any field set to any value.
func submit(form *formmodel.Form, set []script.Assignment) *controlRequest {
	request, err := form.Press(formmodel.NoButton, nil)
	if err != nil {
		return nil
	}
	switch {
	case request.Method == http.MethodGet:
		for _, field := range set {
			request.URL = weburl.WithParameter(request.URL, field.Name, field.Value)
		}
	case strings.HasPrefix(request.ContentType, urlEncoded):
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
	return &controlRequest{request: request, form: form}
}

// formsFor lists the forms that a control may belong to: the one around it, or else all.
func (b *requestBuilder) formsFor(n *outline.Node) []*formmodel.Form {
	if form := b.formAround(n); form != nil {
		return []*formmodel.Form{form}
	}
	return b.forms
}

// formAround is the form that holds an element, or nil.
func (b *requestBuilder) formAround(n *outline.Node) *formmodel.Form {
	b.readForms()
	for ; n != nil; n = n.Parent {
		if form := b.formAt[n.HTML]; form != nil {
			return form
		}
	}
	return nil
}

// readForms parses the page's forms, once, and pairs them with their elements by their order.
func (b *requestBuilder) readForms() {
	if b.formAt != nil {
		return
	}
	b.forms = formops.FromTree(b.page.URL, b.page.Encoding, b.page.Root)
	b.formAt = map[*html.Node]*formmodel.Form{}
	for h := range b.page.Root.Descendants() {
		if h.DataAtom == atom.Form && h.Type == html.ElementNode && len(b.formAt) < len(b.forms) {
			b.formAt[h] = b.forms[len(b.formAt)]
		}
	}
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
