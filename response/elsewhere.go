package response

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A crawl tries the links that an answer offers, since one may lead to further records. It may as well lead to any
// other page of the site, with a list of something else. This file tells such a page from the form's own answers, so
// that its rows are not delivered as records.

// otherTemplate is the verdict on a page that a link led to, and whose list is not the form's own.
var otherTemplate = Judgement{Verdict: Empty, Cause: Unrecognised, Reason: "the page lists no records like the search's"}

// followsOffer reports whether the page was reached by a link of an answer. The crawl then names that link in the
// query, under a name that is none of the form's fields or buttons.
func followsOffer(x *Exchange) bool {
	for name := range x.Query {
		isButton := func(b formmodel.Button) bool { return b.Name == name }
		if x.Form != nil && x.Form.Field(name) == nil && !slices.ContainsFunc(x.Form.Buttons, isButton) {
			return true
		}
	}
	return false
}

// noTemplate is the template of data, and of a page without a list. No answer is remembered by it.
const noTemplate = 0

// listTemplate is the same for lists that stand in the same place, under the same column heads.
func listTemplate(a *answer) uint64 {
	if len(a.list.Items) == 0 {
		return noTemplate
	}
	if header := region.Header(a.page, a.list.Items[0].First); header != nil {
		return a.list.Path ^ hashText(strings.Join(lang.Read(a.page.Raw(header)).Words, " "))
	}
	return a.list.Path
}

// ledElsewhere reports whether a link led to this page, and its template is unlike those of the form's own
// answers, if it has had any.
func ledElsewhere(x *Exchange, template uint64) bool {
	if x.Memory == nil || len(x.Memory.offers.templates) == 0 {
		return false
	}
	return followsOffer(x) && !x.Memory.offers.templates[template]
}
