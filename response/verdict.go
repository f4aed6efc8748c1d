package response

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// verdictRules are tried in order, surest first. A rule that does not apply returns no verdict.
var verdictRules = []struct {
	name  string
	apply func(*answer) Judgement
}{
	{"the form's token was rejected", rejectedToken},
	{"the status is a failure", failedStatus},
	{"too many matches", tooMany},
	{"a count stands by a list", countedResults},
	{"the site jumped to the only match", onlyMatch},
	{"the site asks us to slow down", throttled},
	{"a ban or CAPTCHA", banOrCaptcha},
	{"the page reports a failure", reportedFailure},
	{"the query was refused", refusal},
	{"the page says that nothing matches", nothingFound},
	{"a login wall", loginWall},
	{"the site is closed or busy", unavailable},
	{"only suggestions", onlySuggestions},
	{"a message marked as an error", markedError},
	{"a list of records", listedResults},
}

func decideVerdict(a *answer) (_ Judgement, rule string) {
	for _, rule := range verdictRules {
		if j := rule.apply(a); j.Verdict != "" {
			return j, rule.name
		}
	}
	return Judgement{Verdict: Empty, Cause: Unrecognised, Reason: "the page lists no records"}, "no rule applies"
}

func because(verdict Verdict, n *notice) Judgement {
	if n == nil {
		return Judgement{}
	}
	return Judgement{Verdict: verdict, Reason: strings.Clone(n.text)}
}

func rejectedToken(a *answer) Judgement {
	const pageExpired = 419 // not standard, but widely used
	if a.Status == pageExpired {
		return Judgement{Verdict: Error, Stale: true, Reason: "the form has expired (HTTP 419)"}
	}
	if a.Status < http.StatusBadRequest && (a.hasStrongList() || a.count.Weight > 0 || wasRedirectedToRecord(a)) {
		return Judgement{}
	}
	j := because(Error, expiryNotice(a))
	j.Stale = true
	return j
}

// expiryNotice is the line that says that the session or token has run out, or nil. Many pages carry a
// dialog that a script will show when it is about to.
func expiryNotice(a *answer) *notice {
	n := a.says(lang.Stale)
	if n == nil || a.Status >= http.StatusBadRequest {
		return n
	}
	if a.says(lang.Expiring) != nil {
		return nil
	}
	for box := n.node; box != nil; box = box.Parent {
		if box.Attr("aria-hidden") == "true" || strings.HasSuffix(box.Attr("role"), "dialog") && a.showsRecords() {
			return nil
		}
	}
	return n
}

func failedStatus(a *answer) Judgement {
	if a.Status < http.StatusBadRequest {
		return Judgement{}
	}
	j := byStatus(a.Status)
	if j.Verdict == Blocked {
		return j
	}
	if said := shortened(a.page.Text); said != "" && strings.HasPrefix(a.Header.Get("Content-Type"), "text/plain") {
		j.Reason += ": " + said // an API's own message
	}
	// Whatever an error page lists, it is no records, so the other rules get the page without its list.
	unlisted := *a
	unlisted.list = region.List{}
	a = &unlisted
	for _, said := range []Judgement{banOrCaptcha(a), tooMany(a), refusal(a)} {
		if said.Verdict != "" {
			return said
		}
	}
	if said := notFoundStatus(a); a.Status == http.StatusNotFound && said.Verdict != "" {
		return said
	}
	return j
}

func byStatus(status int) Judgement {
	j := Judgement{Verdict: Error, Reason: strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))}
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusTooManyRequests,
		http.StatusUnavailableForLegalReasons:
		j.Verdict = Blocked
	}
	return j
}

func countedResults(a *answer) Judgement {
	isCounted := a.count.Total > 0 && a.count.Weight > 1 && a.list.Score >= region.Plausible
	if isCounted && (a.count.Shown > 0 || a.says(lang.NoResults) == nil || countsMatches(a)) {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}

func reportedFailure(a *answer) Judgement {
	if n := a.says(lang.Failure); n != nil && (!a.hasStrongList() || n.node.Tag == atom.H1) {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: strings.Clone(n.text)}
	}
	if !a.hasStrongList() && lang.Failure.In(a.asked.read(a.page.Title).Terms) {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: strings.Clone(a.page.Title)}
	}
	return Judgement{}
}

// tooMany finds a site that shows nothing until the query is narrower.
func tooMany(a *answer) Judgement {
	if a.isArticle || a.hasStrongList() {
		return Judgement{}
	}
	n := a.states(lang.TooMany)
	if n == nil && (a.count.Total > 0 || a.count.Cap > 0) {
		n = a.states(lang.NarrowDown)
	}
	if n == nil || a.states(lang.NoResults) != nil && !lang.TooMany.In(a.states(lang.NoResults).words.Terms) {
		return Judgement{}
	}
	if rows := len(a.list.Items); a.showsRecords() && (n.node.Zone&outline.Alert == 0 || rows == a.count.Cap || rows == a.count.Total || a.list.Items[0].First.From > n.end && a.listsRecords()) {
		return Judgement{}
	}
	lines := []*notice{n}
	if n.node.Zone&outline.Alert != 0 && n.node.Zone&outline.Chrome == 0 {
		lines = markedLines(a)
	}
	return Judgement{Verdict: Error, TooMany: true, Reason: wholeMessage(a, lines)}
}

// throttled finds a page that, whatever its status, says that we ask too often. Unlike a ban, that passes.
func throttled(a *answer) Judgement {
	if a.hasStrongList() || a.isArticle || a.count.Weight > 1 {
		return Judgement{}
	}
	n := a.states(lang.TooFast)
	if n == nil || banOrCaptcha(a).Verdict != "" && (a.says(lang.Wait) == nil || slices.ContainsFunc(a.page.Nodes, func(n outline.Node) bool { return n.Hints&outline.Captcha != 0 })) {
		return Judgement{}
	}
	return Judgement{Verdict: Error, Cause: Unavailable, Reason: wholeMessage(a, []*notice{n})}
}

// unavailable finds a page of maintenance, or one that only says to wait. Pages that work announce
// such things too, so it comes after every sign of an answer.
func unavailable(a *answer) Judgement {
	if a.isArticle || a.hasStrongList() || a.listsRecords() {
		return Judgement{}
	}
	if n := a.states(lang.Closed); n != nil {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: wholeMessage(a, []*notice{n})}
	}
	if lang.Closed.In(a.asked.read(a.page.Title).Terms) {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: strings.Clone(a.page.Title)}
	}
	if n := a.states(lang.Wait); n != nil && !a.showsRecords() && a.says(lang.Loading) == nil {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: wholeMessage(a, []*notice{n})}
	}
	return Judgement{}
}

// onlySuggestions finds records that are shown in place of matches.
func onlySuggestions(a *answer) Judgement {
	if len(a.list.Items) > 0 && a.list.Items[0].First.Zone&outline.Offer != 0 || a.usualText.showsSuggestions(a) {
		return Judgement{Verdict: Empty, Reason: "the page lists only suggestions"}
	}
	return Judgement{}
}

func listedResults(a *answer) Judgement {
	if a.hasResultList() {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}
