package response

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// verdictRules are tried in order, surest first. A rule that does not apply returns no verdict.
var verdictRules = []struct {
	name  string
	apply func(*answer) Judgement
}{
	{"the form's token was rejected", (*answer).rejectedToken},
	{"the status is a failure", (*answer).failedStatus},
	{"too many matches", (*answer).tooMany},
	{"a count stands by a list", (*answer).countedResults},
	{"the site jumped to the only match", (*answer).onlyMatch},
	{"the site asks us to slow down", (*answer).throttled},
	{"a ban or CAPTCHA", (*answer).challenge},
	{"the page reports a failure", (*answer).failure},
	{"the query was refused", (*answer).refusal},
	{"the page says that nothing matches", (*answer).nothingFound},
	{"a login wall", (*answer).loginWall},
	{"the site is closed or busy", (*answer).unavailable},
	{"only suggestions", (*answer).onlyOffers},
	{"a message marked as an error", (*answer).alert},
	{"a list of records", (*answer).listedResults},
}

func (a *answer) verdict() (_ Judgement, rule string) {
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

// strong reports whether the list outweighs what the text around it seems to say.
func (a *answer) strong() bool {
	matches := a.list.Matching > 0 && (a.list.Titled || a.list.Matching > 1 || region.Header(a.page, a.list.Items[0].First) != nil) &&
		a.list.Items[0].First.Zone&outline.Chrome == 0
	isWeighty := a.list.Score >= region.Strong || a.list.Score >= region.Plausible && (matches || a.Memory.knows(a.list))
	return isWeighty && !a.listsOnlyTabs()
}

func (a *answer) rejectedToken() Judgement {
	const pageExpired = 419 // not standard, but widely used
	if a.Status == pageExpired {
		return Judgement{Verdict: Error, Stale: true, Reason: "the form has expired (HTTP 419)"}
	}
	if a.Status < http.StatusBadRequest && (a.strong() || a.count.Weight > 0 || a.jumped()) {
		return Judgement{}
	}
	j := because(Error, a.expired())
	j.Stale = true
	return j
}

// expired is the line that says that the session or token has run out, or nil. Many pages carry a
// dialog that a script will show when it is about to.
func (a *answer) expired() *notice {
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

func (a *answer) failedStatus() Judgement {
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
	a.list = region.List{}
	for _, said := range []Judgement{a.challenge(), a.tooMany(), a.refusal()} {
		if said.Verdict != "" {
			return said
		}
	}
	if said := a.notFound(); a.Status == http.StatusNotFound && said.Verdict != "" {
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

func (a *answer) countedResults() Judgement {
	isCounted := a.count.Total > 0 && a.count.Weight > 1 && a.list.Score >= region.Plausible
	if isCounted && (a.count.Shown > 0 || a.says(lang.NoResults) == nil || a.countsMatches()) {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}

func (a *answer) failure() Judgement {
	if n := a.says(lang.Failure); n != nil && (!a.strong() || n.node.Tag == atom.H1) {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: strings.Clone(n.text)}
	}
	if !a.strong() && lang.Failure.In(a.asked.read(a.page.Title).Terms) {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: strings.Clone(a.page.Title)}
	}
	return Judgement{}
}

// tooMany finds a site that shows nothing until the query is narrower.
func (a *answer) tooMany() Judgement {
	if a.article || a.strong() {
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
		lines = a.alerts()
	}
	return Judgement{Verdict: Error, TooMany: true, Reason: a.message(lines)}
}

// showsRecords reports whether the list would pass for results, and is not the rows of a form.
func (a *answer) showsRecords() bool {
	if a.listedResults().Verdict == "" && (a.list.Score < region.Plausible || len(a.list.Items) != a.count.Total) {
		return false
	}
	return a.strong() || !slices.ContainsFunc(a.list.Items, func(it region.Item) bool { return it.Link == nil && it.First.Fields > 0 })
}

// throttled finds a page that, whatever its status, says that we ask too often. Unlike a ban, that passes.
func (a *answer) throttled() Judgement {
	if a.strong() || a.article || a.count.Weight > 1 {
		return Judgement{}
	}
	n := a.states(lang.TooFast)
	if n == nil || a.challenge().Verdict != "" && (a.says(lang.Wait) == nil || slices.ContainsFunc(a.page.Nodes, func(n outline.Node) bool { return n.Hints&outline.Captcha != 0 })) {
		return Judgement{}
	}
	return Judgement{Verdict: Error, Cause: Unavailable, Reason: a.message([]*notice{n})}
}

// unavailable finds a page of maintenance, or one that only says to wait. Pages that work announce
// such things too, so it comes after every sign of an answer.
func (a *answer) unavailable() Judgement {
	if a.article || a.strong() || a.listsRecords() {
		return Judgement{}
	}
	if n := a.states(lang.Closed); n != nil {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: a.message([]*notice{n})}
	}
	if lang.Closed.In(a.asked.read(a.page.Title).Terms) {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: strings.Clone(a.page.Title)}
	}
	if n := a.states(lang.Wait); n != nil && !a.showsRecords() && a.says(lang.Loading) == nil {
		return Judgement{Verdict: Error, Cause: Unavailable, Reason: a.message([]*notice{n})}
	}
	return Judgement{}
}

// refusal finds a complaint about the query. Forms also carry such words as standing advice, so
// beside a list or a "nothing found" they count only when marked as an error.
func (a *answer) refusal() Judgement {
	if a.strong() || a.loginWall().Verdict != "" {
		return Judgement{}
	}
	alone := !a.article && a.states(lang.NoResults) == nil && a.count.Weight == 0 && !a.showsRecords()
	var unmarked []*notice
	for i := range a.notices {
		n := &a.notices[i]
		switch {
		case !lang.Refusal.In(n.words.Terms) || lang.NoResults.In(n.words.Terms) || a.Memory.standing(a.asked, n):
		case n.node.Zone&outline.Alert != 0:
			return a.complaint(a.alerts())
		case alone && n.node.Zone&outline.Chrome == 0:
			unmarked = append(unmarked, n)
		}
	}
	if marked := a.alert(); marked.Verdict != "" && len(unmarked) > 0 {
		if a.Form != nil && slices.ContainsFunc(a.Form.Fields, func(f *formmodel.Field) bool {
			return strings.TrimRight(f.Label, " *:") == strings.TrimRight(marked.Reason, " *:")
		}) {
			marked.Reason = a.message(unmarked) // only the field's row is marked
		}
		return marked // the others are the form's standing advice
	}
	return a.complaint(unmarked)
}

// alert takes any message that is marked as an error for one, whatever its language.
func (a *answer) alert() Judgement {
	if a.listedResults().Verdict != "" && (a.strong() || len(a.list.Items) > 1) {
		return Judgement{}
	}
	return a.complaint(slices.DeleteFunc(a.alerts(), func(n *notice) bool { return n.node.Zone&outline.Chrome != 0 }))
}

// alerts are the lines that are marked as errors, and are news.
func (a *answer) alerts() []*notice {
	var marked []*notice
	for i := range a.notices {
		n := &a.notices[i]
		if n.node.Zone&outline.Alert != 0 && (n.node.Zone&outline.Chrome == 0 || lang.Refusal.In(n.words.Terms)) && !a.Memory.standing(a.asked, n) {
			marked = append(marked, n)
		}
	}
	return marked
}

// message is the whole of what the lines say: each with the rest of its paragraph, and each once.
func (a *answer) message(lines []*notice) string {
	const maxParts = 8
	var parts []string
	for _, n := range lines {
		text := n.text
		if whole := n.node; whole.Len() <= 2*maxNotice && whole.Fields == 0 && (whole.Tag == atom.P || whole.Hints&outline.Alert != 0) {
			text = outline.Line(a.page.Raw(whole))
		}
		if len(parts) < maxParts && !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, text) }) {
			parts = append(parts, text)
		}
	}
	return strings.Clone(strings.Join(parts, " "))
}

// complaint names the field that is marked invalid, or else that the message names or stands by.
// With no lines, there is no verdict.
func (a *answer) complaint(lines []*notice) Judgement {
	if len(lines) == 0 {
		return Judgement{}
	}
	j := Judgement{Verdict: Error, Reason: a.message(lines)}
	n := &notice{words: lang.Read(j.Reason)}
	group := lines[0].node
	for group.Fields == 0 && group.Parent != nil {
		group = group.Parent
	}
	for i := range a.page.Nodes {
		field := &a.page.Nodes[i]
		name := field.Attr("name")
		if field.Fields != 1 || field.End > i+1 || name == "" {
			continue
		}
		if field.Attr("aria-invalid") == "true" || field.Hints&outline.Alert != 0 {
			j.Field = strings.Clone(name)
			break
		}
		if mentions(n, a.label(field)) || j.Field == "" && group.Fields == 1 && group.Contains(field) {
			j.Field = strings.Clone(name)
		}
	}
	return j
}

// label is what a person calls a field.
func (a *answer) label(field *outline.Node) string {
	name := field.Attr("name")
	if a.Form != nil {
		if f := a.Form.Field(name); f != nil && f.Label != "" {
			return f.Label
		}
	}
	if field.Parent.Tag == atom.Label {
		return a.page.Raw(field.Parent)
	}
	if before := &a.page.Nodes[field.Index-1]; before.Tag == atom.Label {
		return a.page.Raw(before)
	}
	return name
}

func mentions(n *notice, label string) bool {
	said := lang.Read(label)
	bare := strings.Join(said.Words, " ")
	if strings.ContainsFunc(bare, isUnspaced) {
		return strings.Contains(string(n.words.Terms), bare)
	}
	return len(bare) > 2 && strings.Contains(string(n.words.Terms), string(said.Terms))
}

// isUnspaced reports whether a word with this letter may be joined to the next, as a Korean one is to its particle.
func isUnspaced(r rune) bool {
	return words.Unspaced(r) || unicode.Is(unicode.Hangul, r)
}

// onlyOffers finds records that are shown in place of matches.
func (a *answer) onlyOffers() Judgement {
	if len(a.list.Items) > 0 && a.list.Items[0].First.Zone&outline.Offer != 0 || a.Memory.showsSuggestions(a) {
		return Judgement{Verdict: Empty, Reason: "the page lists only suggestions"}
	}
	return Judgement{}
}

func (a *answer) listedResults() Judgement {
	if a.strong() || a.list.Score >= region.Plausible && !a.Memory.trained() {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}
