package formmodel

import (
	"cmp"
	"fmt"
	"path"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file has the safety rules, which decide whether a form may be submitted. The signs that a form
// acts are in acting.go and settings.go, and those that a POST only reads are in reading.go.

// A mistaken POST may change something, and a mistaken GET should not.
const (
	getConfidence  = 0.5
	postConfidence = 0.7
	// stated is the confidence of someone who knows the form, as the author of a recipe does.
	stated = 1
)

// maxSearchFields is twice the parameters that PHP and Tomcat take by default.
const maxSearchFields = 2000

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
	s := submissionOf(f)
	isVouched := private.Of(f).Vouched && c.Confidence >= stated
	if why := s.danger(isVouched); why != "" {
		return why
	}
	how, err := s.Destination()
	if err != nil {
		return err.Error()
	}
	needed := getConfidence
	if how.Method == htmlform.MethodPost {
		needed = postConfidence
	}
	if !(c.Confidence >= needed) { // a caller's classifier may give NaN
		return fmt.Sprintf("too unsure that it is a search form: confidence %.2f, and a %s needs %.2f", c.Confidence, how.Method, needed)
	}
	if how.Method == htmlform.MethodPost && c.Confidence < stated && !onlyReads(s) {
		return "it is sent by POST, and none of its controls shows that it only searches: if it does, name it in a recipe"
	}
	return ""
}

// submission is what the safety rules judge: a form, as it is sent by the control that searches.
type submission struct {
	htmlform.Submission
	model        *Form
	isSecondStep bool // it stands in place of a search's answer, so "Continue" is no sign of a wizard
}

func submissionOf(f *Form) submission {
	markup := markupOf(f)
	return submission{Submission: htmlform.Submission{Form: markup, To: targetOf(f), Pressed: markup.SearchControl()}, model: f}
}

// danger says why a submission might do more than search, or is empty. If a person has vouched for the
// form, what is only inferred is set aside.
func (s submission) danger(isVouched bool) string {
	for _, c := range s.InFocus {
		isCertain := c.Kind == "file" || c.IsSecret()
		if hazard := c.Hazard(); hazard != "" && (isCertain || !isVouched) {
			return "it has " + hazard
		}
	}
	for _, sign := range actingSigns {
		if why := sign.find(s); why != "" && (sign.isStated || !isVouched) {
			return why
		}
	}
	return ""
}

func (s submission) isPost() bool { return htmlform.MethodOf(s.To.Method) == htmlform.MethodPost }

// buttonSays reports whether there is a button, and its label has a word of one of these concepts.
func (s submission) buttonSays(concepts ...*lang.Concept) bool {
	return s.Pressed != nil && lang.TermsOf(s.Pressed.Label).HasAny(concepts...)
}

// buttonLooks holds for "Search", "Filter" and "Show", but not for "Submit", "Apply" or "OK".
func (s submission) buttonLooks() bool { return s.Pressed != nil && s.Pressed.SaysItOnlyShows() }

// addressEnd is the last part of the path that the form is sent to, with the query. They name what is
// done there, whereas the folders before them only name a part of the site.
func (s submission) addressEnd() lang.Terms {
	address := weburl.Split(s.Action())
	return lang.TermsOf(weburl.Unescape(path.Base(address.Path)), address.Query)
}
