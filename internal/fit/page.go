package fit

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// PickForm returns the form of a page that the recipe names, as [formmodel.Parse] gives it, or nil if it
// names none. A selector may also match something inside the form, or around it.
func PickForm(r *recipe.Recipe, x *response.Exchange) (*formmodel.Form, error) {
	if r.Form == "" {
		return nil, nil
	}
	p, err := readPage(x)
	if err != nil {
		return nil, err
	}
	form, err := p.form(r.Form)
	if err != nil {
		return nil, recipeinfo.Errorf(r, "form", "%v", err)
	}
	return form, nil
}

// Press returns the request for a step of Before, on the page that the steps so far have led to, and the
// form that it submits by that button, which is nil for a link. It does not ask whether that is safe to send.
func Press(r *recipe.Recipe, step int, x *response.Exchange) (formmodel.Request, *formmodel.Form, error) {
	path := entryPath("before", step)
	if step < 0 || step >= len(r.Before) {
		return formmodel.Request{}, nil, recipeinfo.Errorf(r, path, "there is no such step")
	}
	p, err := readPage(x)
	if err != nil {
		return formmodel.Request{}, nil, err
	}
	s := r.Before[step]
	form, err := p.formOf(s)
	if err != nil {
		if link := p.link(s.Press); link != "" && s.Form == "" && len(s.Choose) == 0 {
			return formmodel.Request{Method: http.MethodGet, URL: link}, nil, nil
		}
		return formmodel.Request{}, nil, recipeinfo.Errorf(r, path, "%v", err)
	}
	in := &resolver{Recipe: r, form: form}
	q := in.query(path+".choose", s.Choose)
	button, _ := in.button(path+".press", s.Press)
	var errs []error
	for _, misfit := range in.misfits {
		errs = append(errs, misfit)
	}
	if len(errs) > 0 {
		return formmodel.Request{}, nil, errors.Join(errs...)
	}
	request, err := form.Press(button, q)
	if err != nil {
		return formmodel.Request{}, nil, recipeinfo.Errorf(r, path, "%v", err)
	}
	return request, formops.WithButton(form, button), nil
}

type page struct {
	*dom.Document
	forms    []*formmodel.Form
	elements []*html.Node // of the forms that are not in frames
}

func readPage(x *response.Exchange) (*page, error) {
	kind := x.Header.Get("Content-Type")
	forms, err := formmodel.Parse(x.URL, kind, x.Body)
	var doc *dom.Document
	if err == nil {
		doc, err = dom.Parse(x.URL, kind, x.Body)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", weburl.Redact(x.URL), err)
	}
	p := &page{Document: doc, forms: forms}
	for n := range doc.Root.Descendants() {
		if n.DataAtom == atom.Form && n.Type == html.ElementNode && n.Namespace == "" && !isInside(n, atom.Template) && len(p.elements) < len(forms) {
			p.elements = append(p.elements, n)
		}
	}
	return p, nil
}

func isInside(n *html.Node, tag atom.Atom) bool {
	for above := range n.Ancestors() {
		if above.DataAtom == tag {
			return true
		}
	}
	return false
}

// form finds a form by its index or a selector.
func (p *page) form(wanted string) (*formmodel.Form, error) {
	var found []int
	if index, err := strconv.Atoi(wanted); err != nil {
		selector, err := cascadia.ParseGroup(wanted)
		if err != nil {
			return nil, fmt.Errorf("%q is not a CSS selector: %w", wanted, err)
		}
		found = p.matching(selector)
	} else if index >= 0 && index < len(p.forms) {
		found = []int{index}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%s has no form %q; its forms are %s", weburl.Redact(p.URL), wanted, p.describeForms())
	case 1:
		return p.forms[found[0]], nil
	}
	return nil, fmt.Errorf("%q fits %d forms; the page's forms are %s", wanted, len(found), p.describeForms())
}

// matching are the forms that the selector matches, or else that hold a match, or else that lie in one.
func (p *page) matching(selector cascadia.Matcher) (found []int) {
	for _, fits := range []func(*html.Node) bool{
		selector.Match,
		func(form *html.Node) bool { return cascadia.Query(form, selector) != nil },
		func(form *html.Node) bool {
			return slices.ContainsFunc(slices.Collect(form.Ancestors()), selector.Match)
		},
	} {
		for i, form := range p.elements {
			if fits(form) {
				found = append(found, i)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (p *page) describeForms() string {
	texts := make([]string, len(p.forms))
	for i, form := range p.forms {
		about := form.Method + " " + weburl.Split(form.Action).Path
		if i < len(p.elements) && dom.Attr(p.elements[i], "id") != "" {
			about = "#" + dom.Attr(p.elements[i], "id") + ", " + about
		}
		texts[i] = fmt.Sprintf("%d (%s)", i, about)
	}
	return english.Some(texts)
}

// formOf is the form that a step names, or else the only one that has its button.
func (p *page) formOf(s recipe.Step) (*formmodel.Form, error) {
	if s.Form != "" {
		return p.form(s.Form)
	}
	var found []*formmodel.Form
	var all []choice
	for _, form := range p.forms {
		buttons := buttonsOf(form)
		if _, err := pick("button", s.Press, buttons); err == nil {
			found = append(found, form)
		}
		all = append(all, buttons...)
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%s has no single button or link %q; its buttons are %s", weburl.Redact(p.URL), s.Press, spelt(all))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d forms have the button %q, so name one with form; they are %s", len(found), s.Press, p.describeForms())
}

// link is where the links with this text lead, if that is one place.
func (p *page) link(label string) string {
	shown := outline.New(p.Document)
	var choices []choice
	for i := range shown.Nodes {
		if n := &shown.Nodes[i]; n.Href != "" && !strings.HasPrefix(n.Href, "#") && shown.Resolve(n.Href) != "" {
			choices = append(choices, choice{weburl.WithoutFragment(shown.Resolve(n.Href)), shown.Label(n)})
		}
	}
	if i, err := pick("link", label, choices); err == nil {
		return choices[i].name
	}
	return ""
}
