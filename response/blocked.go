package response

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// shortPage is the most text, in bytes, on a page that is only there to turn visitors away.
const shortPage = 2500

func banOrCaptcha(a *answer) Judgement {
	if a.hasStrongList() || a.count.Weight > 1 || a.says(lang.NoResults) != nil {
		return Judgement{}
	}
	if n := a.says(lang.Banned); n != nil && barsTheWay(a, n.node) {
		return because(Blocked, n)
	}
	if lang.Banned.In(a.asked.read(a.page.Title).Terms) {
		return Judgement{Verdict: Blocked, Reason: strings.Clone(a.page.Title)}
	}
	for i := range a.page.Nodes {
		if n := &a.page.Nodes[i]; n.Hints&outline.Captcha != 0 && len(a.page.Text) < shortPage && !a.listsRecords() && barsTheWay(a, n) {
			return Judgement{Verdict: Blocked, Reason: "the site asks for a CAPTCHA"}
		}
	}
	return Judgement{}
}

// barsTheWay reports whether a challenge guards the answer, not a contact, comment or newsletter
// form, and is not itself what a record is about.
func barsTheWay(a *answer, captcha *outline.Node) bool {
	if captcha.Zone&outline.Chrome != 0 && captcha.Hints&outline.Captcha != 0 || a.list.Titled && a.inRecord(captcha) {
		return false
	}
	form := captcha
	for form != nil && form.Tag != atom.Form {
		form = form.Parent
	}
	return form == nil || !slices.ContainsFunc(a.page.Below(form), func(n outline.Node) bool {
		return n.Attr("type") == "email" || n.Tag == atom.Textarea && n.Hints&outline.Captcha == 0
	})
}

// passwordBox is a password box in the page's content, or nil.
func passwordBox(a *answer) *outline.Node {
	for i := range a.page.Nodes {
		if n := &a.page.Nodes[i]; n.Tag == atom.Input && n.Zone&outline.Chrome == 0 && strings.EqualFold(n.Attr("type"), "password") {
			return n
		}
	}
	return nil
}

func loginWall(a *answer) Judgement {
	asked := a.says(lang.SignInRequired)
	titled := lang.SignInTitle.In(a.asked.read(a.page.Title).Terms)
	if a.URL != a.Request.URL { // the form's own address says nothing of this answer
		titled = titled || lang.SignInTitle.In(a.asked.read(weburl.Split(a.URL).Path).Terms)
	}
	if n := a.says(lang.SignInTitle); n != nil && n.node.Tag == atom.H1 && passwordBox(a) != nil {
		titled = true
	}
	// A login box alone is a wall only on a page that we were sent to and that is not about the query.
	elsewhere := (a.Form == nil || a.URL != a.Request.URL) && !a.asked.in(a.page.Text) && !a.listsRecords()
	unlisted := !a.hasResultList()
	switch {
	case asked != nil && (unlisted || !a.hasStrongList() && passwordBox(a) != nil):
		return Judgement{Verdict: Blocked, Cause: LoginWall, Reason: strings.Clone(asked.text)}
	case passwordBox(a) != nil && (titled && a.list.Matching == 0 || !a.hasStrongList() && elsewhere), titled && !a.hasStrongList() && !a.listsRecords():
		return Judgement{Verdict: Blocked, Cause: LoginWall, Reason: "the site asks for a login"}
	}
	return Judgement{}
}
