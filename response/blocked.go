package response

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file has the verdict's rules for a page that turns the visitor away: a ban, a CAPTCHA or a login wall. Pages
// that work have login boxes and CAPTCHAs too, so each rule asks whether the obstacle stands in the way of this
// answer.

// shortPage is the most text, in bytes, on a page that is only there to turn visitors away.
const shortPage = 2500

// banOrCaptcha finds a page that says we are banned, or that is little more than a CAPTCHA.
func banOrCaptcha(a *answer) Judgement {
	if a.hasStrongList() || a.count.Weight >= likelyCount || a.says(lang.NoResults) != nil {
		return Judgement{}
	}
	if n := a.says(lang.Banned); n != nil && barsTheWay(a, n.node) {
		return because(Blocked, n)
	}
	if lang.Banned.In(a.asked.read(a.page.Title).Terms) {
		return Judgement{Verdict: Blocked, Reason: strings.Clone(a.page.Title)}
	}
	for i := range a.page.Nodes {
		n := &a.page.Nodes[i]
		if n.Hints&outline.Captcha == 0 || len(a.page.Text) >= shortPage {
			continue
		}
		if !a.listsRecords() && barsTheWay(a, n) {
			return Judgement{Verdict: Blocked, Reason: "the site asks for a CAPTCHA"}
		}
	}
	return Judgement{}
}

// barsTheWay reports whether a CAPTCHA, or a line about a ban, guards the answer. It does not if it belongs to a
// contact, comment or newsletter form, or if it is what a record is about.
func barsTheWay(a *answer, sign *outline.Node) bool {
	if sign.Zone&outline.Chrome != 0 && sign.Hints&outline.Captcha != 0 {
		return false // It guards something in a sidebar or a footer.
	}
	if a.list.Titled && a.inRecord(sign) {
		return false
	}
	form := sign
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

// loginWall finds a page that asks us to sign in, in place of the answer.
func loginWall(a *answer) Judgement {
	if n := a.says(lang.SignInRequired); n != nil {
		// Beside results, "Sign in to see more" is only an invitation.
		if !a.hasResultList() || !a.hasStrongList() && passwordBox(a) != nil {
			return Judgement{Verdict: Blocked, Cause: LoginWall, Reason: strings.Clone(n.text)}
		}
	}
	if isLoginPage(a) {
		return Judgement{Verdict: Blocked, Cause: LoginWall, Reason: "the site asks for a login"}
	}
	return Judgement{}
}

// isLoginPage reports whether a page is for signing in, though no sentence on it demands that.
func isLoginPage(a *answer) bool {
	isTitled := hasLoginTitle(a)
	if isTitled && !a.hasStrongList() && !a.listsRecords() {
		return true
	}
	if passwordBox(a) == nil {
		return false
	}
	if isTitled && a.list.Matching == 0 {
		return true
	}
	// A login box alone is a wall only on a page that we were sent to and that is not about the query.
	wasSentHere := a.Form == nil || a.URL != a.Request.URL
	if !wasSentHere || a.hasStrongList() {
		return false
	}
	return !a.asked.in(a.page.Text) && !a.listsRecords()
}

// hasLoginTitle reports whether the page's title, its address or its main heading says "sign in".
func hasLoginTitle(a *answer) bool {
	if lang.SignInTitle.In(a.asked.read(a.page.Title).Terms) {
		return true
	}
	// Only an address that we were redirected to counts. The form's own says nothing of this answer.
	if a.URL != a.Request.URL && lang.SignInTitle.In(a.asked.read(weburl.Split(a.URL).Path).Terms) {
		return true
	}
	n := a.says(lang.SignInTitle)
	return n != nil && n.node.Tag == atom.H1 && passwordBox(a) != nil
}
