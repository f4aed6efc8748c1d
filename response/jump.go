package response

import (
	"net/http"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// When only one record matches, some sites redirect to that record's own page and show no list. This file knows such
// a page by the redirect, and reads it as one record. For a site that shows the record without a redirect, see
// sheet.go.

// wasRedirectedToRecord reports whether the site redirected the query to a page that is not about the query.
func wasRedirectedToRecord(a *answer) bool {
	if a.Request.URL == "" || a.Page > 1 || weburl.WithoutFragment(a.URL) == a.Request.URL {
		return false
	}
	to := weburl.Split(a.URL)
	isHomePage, isFormPage := to.Path == "/" && to.Query == "", a.Form != nil && a.URL == a.Form.Page
	if isHomePage || isFormPage {
		return false
	}
	if a.count.Weight >= sureCount && a.count.Total != 1 {
		return false
	}
	// Many sites answer a POST by a redirect to the same path, where they show the results.
	if to.Path == weburl.Split(a.Request.URL).Path && a.Request.Method == http.MethodPost {
		return false
	}
	// A page of results shows the query in its search box or its address's parameters.
	for name, values := range a.Query {
		if len(values) > 0 && values[0] != "" && strings.Contains("&"+to.Query, "&"+name+"=") {
			return false
		}
	}
	if last := weburl.LastSegment(to.Path); a.asked.in(last) { // a record may be called "error"
		to.Path = strings.TrimSuffix(to.Path, last)
	}
	return !a.layout.knows(a.list) && !lang.SearchPageTitle.In(lang.Read(to.Path).Terms)
}

// onlyMatch reads a page that is about the only match as one record.
func onlyMatch(a *answer) Judgement {
	if passwordBox(a) != nil {
		return Judgement{}
	}
	if j := redirectedMatch(a); j.Verdict != "" {
		return j
	}
	return sheetMatch(a)
}

// isOtherKindOfPage reports whether a page with this title is a list, a failure, a ban or an empty answer.
func isOtherKindOfPage(a *answer, title string) bool {
	if len(a.list.Items) > 1 && a.hasStrongList() {
		return true
	}
	if said := lang.Read(title); lang.Banned.In(said.Terms) || lang.Failure.In(said.Terms) {
		return true
	}
	return a.says(lang.NoResults) != nil || banOrCaptcha(a).Verdict != ""
}

// redirectedMatch reads a page that the site redirected to.
func redirectedMatch(a *answer) Judgement {
	if !wasRedirectedToRecord(a) {
		return Judgement{}
	}
	record := readDetail(a.Exchange, a.page, a.rules)
	// A title with the query's words in it is enough, whatever else the page says.
	isNamedByQuery := a.asked.in(record.Title) && (a.count.Weight == 0 || len(a.list.Items) < 2)
	if !isNamedByQuery && isOtherKindOfPage(a, record.Title) {
		return Judgement{}
	}
	if record.Title == "" {
		return Judgement{}
	}
	return Judgement{Verdict: Results, Records: withIDs(a.Exchange, []Record{record}, a.rules.key), Total: 1}
}
