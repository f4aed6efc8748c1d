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

// This file decides what kind of answer a page is, by a table of rules. Each rule is a function that only reads the
// page. Those for an empty answer are in empty.go, for a refused query in complaints.go, for a ban or a login in
// blocked.go, and for a page that is the only match in jump.go and sheet.go.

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

// decideVerdict returns the verdict of the first rule that applies, and that rule's name.
func decideVerdict(a *answer) (_ Judgement, rule string) {
	for _, rule := range verdictRules {
		if j := rule.apply(a); j.Verdict != "" {
			return j, rule.name
		}
	}
	return Judgement{Verdict: Empty, Cause: Unrecognised, Reason: "the page lists no records"}, "no rule applies"
}

// because is a verdict with a line as its reason. Without a line, it is no verdict.
func because(verdict Verdict, n *notice) Judgement {
	if n == nil {
		return Judgement{}
	}
	return Judgement{Verdict: verdict, Reason: strings.Clone(n.text)}
}

// rejectedToken finds a page that says that the form's token or session has expired.
func rejectedToken(a *answer) Judgement {
	const pageExpired = 419 // not standard, but widely used
	if a.Status == pageExpired {
		return Judgement{Verdict: Error, Stale: true, Reason: "the form has expired (HTTP 419)"}
	}
	if a.Status < http.StatusBadRequest && answersQuery(a) {
		return Judgement{}
	}
	j := because(Error, expiryNotice(a))
	j.Stale = true
	return j
}

// answersQuery reports whether the page has records or a count, or is a record's own, so that the query was accepted.
func answersQuery(a *answer) bool {
	return a.hasStrongList() || a.count.Weight > 0 || wasRedirectedToRecord(a)
}

// expiryNotice is the line that says that the session or token has run out, or nil. Many pages carry such a line in a
// hidden dialog, for a script to show later, and that one does not count.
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

// failedStatus reads a page with an HTTP error. What the page says may be more exact than its status.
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

// byStatus is the verdict that an HTTP error gives by itself.
func byStatus(status int) Judgement {
	j := Judgement{Verdict: Error, Reason: strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))}
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusTooManyRequests,
		http.StatusUnavailableForLegalReasons:
		j.Verdict = Blocked
	}
	return j
}

// countedResults finds a list with a count of matches by it.
func countedResults(a *answer) Judgement {
	isCounted := a.count.Total > 0 && a.count.Weight >= likelyCount && a.list.Score >= region.Plausible
	if !isCounted {
		return Judgement{}
	}
	// Beside "nothing found", the count must be plainly this answer's, and not that of a suggested query.
	if a.count.Shown > 0 || a.says(lang.NoResults) == nil || countsMatches(a) {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}

// reportedFailure finds a page that says that the site has failed, though its status does not.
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
	if a.showsRecords() && !replacesRecords(a, n) {
		return Judgement{}
	}
	lines := []*notice{n}
	if n.node.Zone&outline.Alert != 0 && n.node.Zone&outline.Chrome == 0 {
		lines = markedLines(a)
	}
	return Judgement{Verdict: Error, TooMany: true, Reason: wholeMessage(a, lines)}
}

// replacesRecords reports whether a "too many" stands in place of the matches, though the page has a list. It must be
// marked as an error, and the list must not be the first matches, which many sites show under such a warning.
func replacesRecords(a *answer, tooMany *notice) bool {
	if tooMany.node.Zone&outline.Alert == 0 {
		return false
	}
	if rows := len(a.list.Items); rows == a.count.Cap || rows == a.count.Total {
		return false
	}
	recordsFollow := a.list.Items[0].First.From > tooMany.end && a.listsRecords()
	return !recordsFollow
}

// throttled finds a page that, whatever its status, says that we ask too often. Unlike a ban, that passes.
func throttled(a *answer) Judgement {
	if a.hasStrongList() || a.isArticle || a.count.Weight >= likelyCount {
		return Judgement{}
	}
	n := a.states(lang.TooFast)
	if n == nil {
		return Judgement{}
	}
	// A page that also speaks of a ban is one, unless it says to wait and has no CAPTCHA.
	isCaptcha := func(n outline.Node) bool { return n.Hints&outline.Captcha != 0 }
	if banOrCaptcha(a).Verdict != "" && (a.says(lang.Wait) == nil || slices.ContainsFunc(a.page.Nodes, isCaptcha)) {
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

// listedResults takes a list for the results, once no other rule has objected.
func listedResults(a *answer) Judgement {
	if a.hasResultList() {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}
