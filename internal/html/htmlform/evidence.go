package htmlform

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// This file reads what stands in and around a form: the words that tell its purpose, and whether it wraps its page.

func (p *page) evidenceOf(placed *placedForm) Evidence {
	const lookBack, lookAhead, maxLinks = 3, 200, 20
	e := Evidence{Attributes: joinAttrs(placed.node, "id", "class", "name", "role", "title", "aria-label")}
	var text strings.Builder
	for i := max(0, placed.start-lookBack); i < min(placed.end, placed.start+lookAhead) && text.Len() < maxText; i++ {
		it, inside := p.items[i], i >= placed.start
		// Once the form's text has begun, a further heading is that of a part of it.
		isSubheading := inside && text.Len() > 0 && e.Heading != ""
		switch {
		case it.control != nil && !inside:
			e.Heading = "" // A heading before that control is another form's.
		case it.style&styleHeading != 0 && !isSubheading:
			e.Heading = it.phrase()
		case it.style&styleLink != 0 && inside && len(e.Links) < maxLinks:
			e.Links = append(e.Links, it.phrase())
		}
		if inside && it.control == nil {
			text.WriteString(it.text + " ")
		}
	}
	e.Text = dom.Collapse(text.String())
	return e
}

// wrappedBy reports whether a form wraps the page: it carries a framework's view state, or it holds
// nearly all the page, navigation included.
func (p *page) wrappedBy(form *placedForm) bool {
	const maxForms, minShare, minLinks = 2, 0.8, 8
	if slices.ContainsFunc(form.controls, isViewState) {
		return true
	}
	if len(p.forms) > maxForms || float64(form.end-form.start) < minShare*float64(len(p.items)) {
		return false
	}
	links := 0
	for _, it := range p.items[form.start:form.end] {
		if it.style&styleLink != 0 {
			links++
		}
	}
	return links >= minLinks
}

// isViewState knows the hidden fields of ASP.NET and of JavaServer Faces.
func isViewState(c *placedControl) bool {
	if c.Kind != "hidden" {
		return false
	}
	return strings.HasPrefix(c.Name, "__VIEWSTATE") || c.Name == "__EVENTTARGET" || strings.HasSuffix(c.Name, ".faces.ViewState")
}
