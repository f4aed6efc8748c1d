package response

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// shortPage is the most text, in bytes, on a page that is only there to turn visitors away.
const shortPage = 2500

func (a *answer) challenge() Judgement {
	if a.strong() || a.count.Weight > 1 || a.says(lang.NoResults) != nil {
		return Judgement{}
	}
	if n := a.says(lang.Banned); n != nil && a.barsTheWay(n.node) {
		return because(Blocked, n)
	}
	if lang.Banned.In(a.asked.read(a.page.Title).Terms) {
		return Judgement{Verdict: Blocked, Reason: strings.Clone(a.page.Title)}
	}
	for i := range a.page.Nodes {
		if n := &a.page.Nodes[i]; n.Hints&outline.Captcha != 0 && len(a.page.Text) < shortPage && !a.listsRecords() && a.barsTheWay(n) {
			return Judgement{Verdict: Blocked, Reason: "the site asks for a CAPTCHA"}
		}
	}
	return Judgement{}
}

// listsRecords reports whether the content has several links with text of their own. A wall has none.
func (a *answer) listsRecords() bool {
	items := a.list.Items
	if len(items) < 2 || a.list.Score < region.Plausible || items[0].Link == nil {
		return false
	}
	first := items[0].First
	return first.Zone&outline.Chrome == 0 && first.Fields == 0 && (a.list.Titled || items[0].Last.To-first.From > 2*first.LinkText)
}

// barsTheWay reports whether a challenge guards the answer, not a contact, comment or newsletter
// form, and is not itself what a record is about.
func (a *answer) barsTheWay(captcha *outline.Node) bool {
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

// password is a password box in the page's content, or nil.
func (a *answer) password() *outline.Node {
	for i := range a.page.Nodes {
		if n := &a.page.Nodes[i]; n.Tag == atom.Input && n.Zone&outline.Chrome == 0 && strings.EqualFold(n.Attr("type"), "password") {
			return n
		}
	}
	return nil
}

func (a *answer) loginWall() Judgement {
	asked := a.says(lang.SignInRequired)
	titled := lang.SignInTitle.In(a.asked.read(a.page.Title).Terms)
	if a.URL != a.Request.URL { // the form's own address says nothing of this answer
		titled = titled || lang.SignInTitle.In(a.asked.read(weburl.Split(a.URL).Path).Terms)
	}
	if n := a.says(lang.SignInTitle); n != nil && n.node.Tag == atom.H1 && a.password() != nil {
		titled = true
	}
	// A login box alone is a wall only on a page that we were sent to and that is not about the query.
	elsewhere := (a.Form == nil || a.URL != a.Request.URL) && !a.asked.in(a.page.Text) && !a.listsRecords()
	unlisted := a.listedResults().Verdict == ""
	switch {
	case asked != nil && (unlisted || !a.strong() && a.password() != nil):
		return Judgement{Verdict: Blocked, Cause: LoginWall, Reason: strings.Clone(asked.text)}
	case a.password() != nil && (titled && a.list.Matching == 0 || !a.strong() && elsewhere), titled && !a.strong() && !a.listsRecords():
		return Judgement{Verdict: Blocked, Cause: LoginWall, Reason: "the site asks for a login"}
	}
	return Judgement{}
}
