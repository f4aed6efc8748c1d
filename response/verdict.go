package response

import (
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/phrase"
	"github.com/hiddenweb-go/hiddenweb/internal/region"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// verdictRules are tried in order, surest first. A rule that does not apply returns no verdict.
var verdictRules = []func(*answer) Judgement{
	(*answer).rejectedToken,
	(*answer).failedStatus,
	(*answer).countedResults,
	(*answer).onlyMatch,
	(*answer).challenge,
	(*answer).failure,
	(*answer).refusal,
	(*answer).nothingFound,
	(*answer).loginWall,
	(*answer).alert,
	(*answer).listedResults,
}

func (a *answer) verdict() Judgement {
	for _, rule := range verdictRules {
		if j := rule(a); j.Verdict != "" {
			return j
		}
	}
	return Judgement{Verdict: Empty, Reason: "the page lists no records"}
}

func because(verdict Verdict, n *notice) Judgement {
	if n == nil {
		return Judgement{}
	}
	return Judgement{Verdict: verdict, Reason: strings.Clone(n.text)}
}

// strong reports whether the list outweighs what the text around it seems to say.
func (a *answer) strong() bool {
	return a.list.Score >= region.Strong || a.Memory.knows(a.list) && a.list.Score >= region.Plausible
}

func (a *answer) rejectedToken() Judgement {
	const pageExpired = 419 // not standard, but widely used
	if a.Status == pageExpired {
		return Judgement{Verdict: Error, Stale: true, Reason: "the form has expired (HTTP 419)"}
	}
	if a.Status < http.StatusBadRequest && (a.strong() || a.count.Weight > 0 || a.echoes(stalePhrases) || a.jumped()) {
		return Judgement{}
	}
	j := because(Error, a.says(stalePhrases))
	j.Stale = true
	return j
}

// echoes reports whether the query itself holds one of the phrases, so that the page may too.
func (a *answer) echoes(phrases phrase.Set) bool {
	return phrases.In(phrase.Read(strings.Join(a.terms, " ")))
}

func (a *answer) failedStatus() Judgement {
	if a.Status < http.StatusBadRequest {
		return Judgement{}
	}
	j := byStatus(a.Status)
	if j.Verdict == Blocked {
		return j
	}
	a.list = region.List{}
	for _, said := range []Judgement{a.challenge(), a.refusal()} {
		if said.Verdict != "" {
			return said
		}
	}
	if said := a.nothingFound(); a.Status == http.StatusNotFound && said.Verdict != "" && a.says(failurePhrases) == nil {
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
	if a.count.Total > 0 && a.count.Weight > 1 && a.list.Score >= region.Plausible && (a.count.Shown > 0 || a.says(emptyPhrases) == nil) {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}

// jumped reports whether the site redirected the query to a page that is not about the query.
func (a *answer) jumped() bool {
	if a.Request.URL == "" || a.Page > 1 || weburl.WithoutFragment(a.URL) == a.Request.URL {
		return false
	}
	to := weburl.Split(a.URL)
	if to.Path == "/" && to.Query == "" || a.Form != nil && a.URL == a.Form.Page || a.count.Weight > 2 {
		return false
	}
	if to.Path == weburl.Split(a.Request.URL).Path && a.Request.Method == http.MethodPost {
		return false
	}
	// A page of results shows the query in its search box or its address's parameters.
	for name, values := range a.Query {
		if len(values) > 0 && values[0] != "" && strings.Contains("&"+to.Query, "&"+name+"=") {
			return false
		}
	}
	return !a.Memory.knows(a.list) && !searchWords.In(phrase.Read(to.Path))
}

var searchWords = phrase.NewSet(`search, results, result, find, query, suche, recherche, buscar, busca, ricerca, zoeken, error, login, signin`)

// onlyMatch reads a page that the site jumped to as one record.
func (a *answer) onlyMatch() Judgement {
	if !a.jumped() || a.password() != nil {
		return Judgement{}
	}
	record := a.readDetail(a.page, a.rules)
	title := phrase.Read(record.Title)
	named := false
	for _, term := range a.terms {
		named = named || strings.Contains(strings.ToLower(record.Title), term)
	}
	if !named && (len(a.list.Items) > 1 && a.strong() || banPhrases.In(title) || failurePhrases.In(title) || a.says(emptyPhrases) != nil || a.challenge().Verdict != "") {
		return Judgement{}
	}
	if record.Title == "" {
		return Judgement{}
	}
	record.URL = strings.Clone(weburl.WithoutFragment(a.URL))
	record.ID = Identify(record)
	return Judgement{Verdict: Results, Records: []Record{record}, Total: 1}
}

// shortPage is the most text, in bytes, on a page that is only there to turn visitors away.
const shortPage = 2500

func (a *answer) challenge() Judgement {
	if a.strong() || a.count.Weight > 1 || a.says(emptyPhrases) != nil {
		return Judgement{}
	}
	if n := a.says(banPhrases); n != nil && !a.echoes(banPhrases) {
		return because(Blocked, n)
	}
	if banPhrases.In(phrase.Read(a.page.Title)) && !a.echoes(banPhrases) {
		return Judgement{Verdict: Blocked, Reason: strings.Clone(a.page.Title)}
	}
	for i := range a.page.Nodes {
		if n := &a.page.Nodes[i]; n.Hints&outline.Captcha != 0 && n.Zone&outline.Chrome == 0 && len(a.page.Text) < shortPage {
			return Judgement{Verdict: Blocked, Reason: "the site asks for a CAPTCHA"}
		}
	}
	return Judgement{}
}

func (a *answer) failure() Judgement {
	if a.echoes(failurePhrases) {
		return Judgement{}
	}
	if n := a.says(failurePhrases); n != nil && (!a.strong() || n.node.Tag == atom.H1) {
		return because(Error, n)
	}
	if !a.strong() && failurePhrases.In(phrase.Read(a.page.Title)) {
		return Judgement{Verdict: Error, Reason: strings.Clone(a.page.Title)}
	}
	return Judgement{}
}

// refusal finds a complaint about the query. Forms also carry such words as standing advice, so
// beside a list or a "nothing found" they count only when marked as an error.
func (a *answer) refusal() Judgement {
	if a.strong() || a.echoes(refusalPhrases) || a.loginWall().Verdict != "" {
		return Judgement{}
	}
	alone := a.says(emptyPhrases) == nil && a.count.Weight == 0 && a.listedResults().Verdict == ""
	for i := range a.notices {
		n := &a.notices[i]
		if (n.node.Zone&outline.Alert != 0 || alone && n.node.Zone&outline.Chrome == 0) && refusalPhrases.In(n.words) && !emptyPhrases.In(n.words) {
			return a.complaint(n)
		}
	}
	return Judgement{}
}

// alert takes any message that is marked as an error for one, whatever its language.
func (a *answer) alert() Judgement {
	if a.listedResults().Verdict != "" && (a.strong() || len(a.list.Items) > 1) {
		return Judgement{}
	}
	for i := range a.notices {
		if n := &a.notices[i]; n.node.Zone&outline.Alert != 0 && n.node.Zone&outline.Chrome == 0 {
			return a.complaint(n)
		}
	}
	return Judgement{}
}

// complaint names the field that is marked invalid, or else that the message names or stands by.
func (a *answer) complaint(n *notice) Judgement {
	j := because(Error, n)
	group := n.node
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
		if a.mentions(n, name) || j.Field == "" && group.Fields == 1 && group.Contains(field) {
			j.Field = strings.Clone(name)
		}
	}
	return j
}

func (a *answer) mentions(n *notice, name string) bool {
	if a.Form != nil {
		if field := a.Form.Field(name); field != nil && field.Label != "" {
			name = field.Label
		}
	}
	label := strings.Join(phrase.Read(name).Words, " ")
	return len(label) > 2 && phrase.NewSet(label).In(n.words)
}

func (a *answer) nothingFound() Judgement {
	if n := a.says(emptyPhrases); n != nil && (!a.strong() || n.node.From <= a.list.Items[0].First.From) {
		return because(Empty, n)
	}
	if a.count.Total == 0 && (a.count.Weight > 1 || a.count.Weight == 1 && !a.strong()) {
		return Judgement{Verdict: Empty, Reason: "the page counts no matches"}
	}
	return Judgement{}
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
	asked := a.says(loginPhrases)
	titled := loginTitles.In(phrase.Read(a.page.Title+" "+weburl.Split(a.URL).Path)) && !a.echoes(loginTitles)
	unlisted := a.listedResults().Verdict == ""
	switch {
	case asked != nil && (unlisted || !a.strong() && a.password() != nil):
		return because(Blocked, asked)
	case a.password() != nil && (titled || !a.strong() && (a.Form == nil || a.URL != a.Request.URL)), titled && !a.strong():
		return Judgement{Verdict: Blocked, Reason: "the site asks for a login"}
	}
	return Judgement{}
}

func (a *answer) listedResults() Judgement {
	if a.strong() || a.list.Score >= region.Plausible && !a.Memory.trained() {
		return Judgement{Verdict: Results}
	}
	return Judgement{}
}
