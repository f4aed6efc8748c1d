package response

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// An empty answer closes a part of the search, so a few words are not enough to call a page empty. They may
// be about something else, as in "No records selected", or in another language: "no resultado" is Portuguese
// for "in the result". They count only where the rest of the page does not contradict them.

// nothingFound finds a page that says that nothing matches, in words or by a count of zero.
func nothingFound(a *answer) Judgement {
	var j Judgement
	if n := a.states(lang.NoResults); n != nil && (!a.hasStrongList() || introducesList(a, n)) {
		j = because(Empty, n)
	} else if countsNoMatches(a) {
		j = Judgement{Verdict: Empty, Reason: "the page counts no matches"}
	}
	if j.Verdict == "" || countsMatches(a) || listsMatches(a) {
		return Judgement{}
	}
	return j
}

// countsNoMatches reports whether the page states a total of zero. A weak count gives way to a strong list.
func countsNoMatches(a *answer) bool {
	if a.count.Total != 0 {
		return false
	}
	return a.count.Weight >= likelyCount || a.count.Weight == weakCount && !a.hasStrongList()
}

// countsMatches reports whether a line of its own says that there are matches. One with a link may count
// those of another query.
func countsMatches(a *answer) bool {
	return slices.ContainsFunc(a.notices, func(n notice) bool {
		isSure := n.count.Total > 0 && n.count.Weight >= sureCount
		isOwn := n.node.LinkText == 0 && n.node.Zone&(outline.Chrome|outline.Offer) == 0
		return isSure && isOwn && !lang.NoResults.In(n.words.Terms)
	})
}

// listsMatches reports whether the list is unlike the suggestions that follow a "nothing found". Those are
// few, have no further pages and no column names, and a longer run of them has a heading of its own.
func listsMatches(a *answer) bool {
	const mostSuggestions = 24
	if a.list.Score < region.Plausible || a.list.Items[0].First.Zone&(outline.Chrome|outline.Offer) != 0 {
		return false
	}
	isTable := len(a.list.Items) > 1 && region.Header(a.page, a.list.Items[0].First) != nil && a.showsRecords()
	if (isTable || len(a.list.Items) > mostSuggestions) && !hasHeadingAfter(a, a.states(lang.NoResults)) {
		return true
	}
	return len(a.list.Items) > 1 && a.controls().LeadsOnBeside()
}

// hasHeadingAfter reports whether a heading stands between a line, which may be nil, and the list.
func hasHeadingAfter(a *answer, said *notice) bool {
	return said != nil && slices.ContainsFunc(a.notices, func(n notice) bool {
		isBetween := said.end < n.end && n.end <= a.list.Items[0].First.From+1
		return isBetween && n.node.Hints&outline.Title != 0 && !n.announces()
	})
}

// introducesList reports whether a "nothing found" is said of the whole answer, so that the list after it holds only
// suggestions. If the list shows the query, that is not so for a question such as "Nothing found? Ask us", or where
// the list has a count or a results heading of its own.
func introducesList(a *answer, said *notice) bool {
	start := a.list.Items[0].First.From
	if said.node.From > start {
		return false
	}
	if a.list.Matching < min(len(a.list.Items), 3) {
		return true
	}
	before, _, asks := strings.Cut(said.text, "?")
	if asks && !strings.ContainsAny(before, ".!,") {
		return false
	}
	return !slices.ContainsFunc(a.notices, func(n notice) bool { return said.end < n.end && n.end <= start+1 && n.announces() })
}

// notFoundStatus reads a page with the status 404, which some searches send when nothing matches. A missing page says
// "Nothing found" too, so the answer is plainly empty only if it speaks of matches. If it merely shows the query
// again, it is reported as not understood, and a crawl then compares it with the answer to a made-up word. Any other
// page gets no verdict here.
func notFoundStatus(a *answer) Judgement {
	if a.says(lang.Failure) != nil {
		return Judgement{}
	}
	said := a.states(lang.NoResults)
	if j := nothingFound(a); j.Verdict != "" && (said == nil || paging.NamesMatches(said.words)) {
		return j
	}
	isSearchsOwn := showsQueryAgain(a) || said != nil && offersChoicesAgain(a)
	if a.Page <= 1 && !followsOffer(a.Exchange) && isSearchsOwn {
		return Judgement{Verdict: Empty, Cause: Unrecognised, Reason: "the page lists no records (HTTP 404)"}
	}
	return Judgement{}
}

// offersChoicesAgain reports whether the page has a list that the query chose from. The page for a missing
// address may have the site's search box, but not its whole form.
func offersChoicesAgain(a *answer) bool {
	return slices.ContainsFunc(a.page.Nodes, func(n outline.Node) bool { return n.Tag == atom.Select && len(a.Query[n.Attr("name")]) > 0 })
}

// showsQueryAgain reports whether the page has the query in its form or in its text. The page for a missing
// address may quote that address, which does not count.
func showsQueryAgain(a *answer) bool {
	for i := range a.page.Nodes {
		n := &a.page.Nodes[i]
		sent := slices.DeleteFunc(slices.Clone(a.Query[n.Attr("name")]), func(value string) bool { return value == "" })
		if n.Fields == 0 || len(sent) == 0 {
			continue
		}
		if slices.Contains(sent, n.Attr("value")) {
			return true
		}
		for option := range n.HTML.Descendants() {
			if option.DataAtom == atom.Option && dom.HasAttr(option, "selected") && slices.Contains(sent, dom.Attr(option, "value")) {
				return true
			}
		}
	}
	return slices.ContainsFunc(a.notices, func(n notice) bool {
		isTerm := func(word string) bool { return slices.Contains(a.asked.terms, word) }
		return n.node.Zone&outline.Chrome == 0 && !strings.ContainsAny(n.text, "/=") && slices.ContainsFunc(words.Split(n.text), isTerm)
	})
}
