package formmodel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A mistaken POST may change something, and a mistaken GET should not.
const (
	getConfidence  = 0.5
	postConfidence = 0.7
	// stated is the confidence of someone who knows the form, as the author of a recipe does.
	stated = 1
)

// Refusal says why a crawl must not submit f, given its class, or is empty if it may. These rules
// stand over every classifier. A POST also needs a control that shows it to be a search, unless the
// confidence is 1, which says that the form is known. For a form that may wrap its page, ask f.Focus().
func (f *Form) Refusal(c Class) string {
	if c.Kind != Search {
		return fmt.Sprintf("not a search form (%s)", cmp.Or(c.Kind, Other))
	}
	if len(f.Fields) > maxSearchFields {
		return fmt.Sprintf("it has %d fields: over the limit of %d", len(f.Fields), maxSearchFields)
	}
	m := f.source()
	pressed := m.searchControl()
	isVouched := m.vouched && c.Confidence >= stated
	if why := (submission{m, f, pressed}).danger(isVouched); why != "" {
		return why
	}
	how, err := f.destination(m, pressed)
	if err != nil {
		return err.Error()
	}
	needed := getConfidence
	if how.method == methodPost {
		needed = postConfidence
	}
	if !(c.Confidence >= needed) { // a caller's classifier may give NaN
		return fmt.Sprintf("too unsure that it is a search form: confidence %.2f, and a %s needs %.2f", c.Confidence, how.method, needed)
	}
	if how.method == methodPost && c.Confidence < stated && !(submission{m, f, pressed}).onlyReads() {
		return "it is sent by POST, and none of its controls shows that it only searches: if it does, name it in a recipe"
	}
	return ""
}

// vouched returns the form as one that a person has named, together with its button. Given a class of
// confidence 1, [Form.Refusal] then sets aside what it only infers, as from a label or a heading. It still
// refuses a password, file or payment field, and a form that says in so many words that it acts.
func (f *Form) vouched() *Form {
	m, vouched := *f.source(), *f
	m.vouched, vouched.markup = true, &m
	return &vouched
}

// danger says why a submission might do more than search, or is empty.
func (s submission) danger(isVouched bool) string {
	for _, c := range s.inFocus {
		isCertain := c.kind == "file" || c.isSecret()
		if hazard := c.hazard(); hazard != "" && (isCertain || !isVouched) {
			return "it has " + hazard
		}
	}
	for _, sign := range actingSigns {
		if why := sign.find(s); why != "" && (sign.isStated || !isVouched) {
			return why
		}
	}
	if !isVouched && s.collectsEmail(s.pressed) {
		return "it collects an e-mail address"
	}
	return ""
}

// hazard names what makes the control unsafe in any form, if anything does.
func (c *control) hazard() string {
	switch {
	case c.kind == "file":
		return "a file field"
	case c.isPassword():
		return "a password field"
	case c.isPayment():
		return "a payment field"
	case c.isMessage():
		return "a box for a message"
	}
	return ""
}

func (c *control) isTyped() bool { return c.isBox() || c.kind == "number" || c.kind == "tel" }

func (c *control) isSecret() bool { return c.isPassword() || c.isPayment() }

func (c *control) isPassword() bool {
	return c.kind == "password" || c.isTyped() && (strings.HasSuffix(c.autocomplete, "current-password") || c.asksFor(lang.Password))
}

func (c *control) isPayment() bool {
	return c.fillable() && strings.Contains(c.autocomplete, "cc-") || c.isTyped() && c.asksFor(lang.Payment)
}

func (c *control) asksEmail() bool {
	if c.labelIsProse {
		return lang.Email.In(termsOf(ownName(c.name), c.placeholder))
	}
	return c.kind == "email" || c.isBox() && c.asksFor(lang.Email)
}

// asksFor reports whether the control wants one of these things, unlike "Search by name or e-mail".
func (c *control) asksFor(things *lang.Concept) bool {
	return things.In(termsOf(ownName(c.name))) || things.In(c.caption()) && !lang.Search.In(c.caption())
}

func (c *control) isMessage() bool {
	if c.kind != "textarea" || c.readOnly {
		return false
	}
	caption := c.caption()
	return lang.Contact.In(caption) ||
		!c.oneLine && !lang.KeywordField.Has(c.name) && !lang.Search.In(caption) && !lang.Keyword.In(caption) && !lang.Filter.In(caption)
}

// collectsEmail tells a form that wants its user's address from a directory in which an address is
// one optional thing among several to search by.
func (m *markup) collectsEmail(pressed *control) bool {
	i := slices.IndexFunc(m.inFocus, (*control).asksEmail)
	if i < 0 {
		return false
	}
	email := m.inFocus[i]
	others := slices.ContainsFunc(m.inFocus, func(c *control) bool { return c.isBox() && !c.asksEmail() })
	return !others || email.required || strings.Contains(email.label, "*") || lang.Your.In(email.caption()) ||
		pressed == nil || !lang.Search.In(termsOf(pressed.label))
}
