package response

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/identity"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file holds the view of an HTML page that all the parts of the judge share, and the questions about its list
// that several of them ask.

// answer is what the parts of the judge share of an HTML page. A [listFinder] fills it in. All the others only
// read it, and keep what they learn in memories of their own.
type answer struct {
	*Exchange
	page  *outline.Page
	rules rules
	asked asked

	list      region.List // that is likeliest to hold the records; it may be empty
	isArticle bool        // the page is prose, such as help, and its lines are not about this search
	notices   []notice
	count     paging.Count // the surest that the notices state

	// What the form's earlier answers had in common. Both are nil without a Memory.
	layout    *layoutMemory
	usualText *wordingMemory
}

// hasResultList reports whether the list will do as the results if nothing on the page says otherwise. Once the
// place of the form's records is known, a list that is merely plausible and stands elsewhere will not.
func (a *answer) hasResultList() bool {
	return a.hasStrongList() || a.list.Score >= region.Plausible && !a.layout.knowsPlace()
}

// inRecord reports whether an element is part of a record.
func (a *answer) inRecord(n *outline.Node) bool {
	items := a.list.Items
	i := sort.Search(len(items), func(i int) bool { return items[i].Last.End > n.Index })
	return i < len(items) && items[i].First.Index <= n.Index
}

// hasStrongList reports whether the list outweighs what the text around it seems to say. Twenty full records are
// results, even if the words "not found" stand somewhere on the page.
func (a *answer) hasStrongList() bool {
	if a.list.Score < region.Plausible {
		return false
	}
	isConvincing := a.list.Score >= region.Strong || a.listHoldsQuery() || a.layout.knows(a.list)
	return isConvincing && !a.listsOnlyTabs()
}

// listHoldsQuery reports whether the list shows the query's words as matches do. One plain item with such a word
// is not enough, since it may be a link that repeats the search.
func (a *answer) listHoldsQuery() bool {
	if a.list.Matching == 0 {
		return false
	}
	first := a.list.Items[0].First
	if first.Zone&outline.Chrome != 0 {
		return false
	}
	return a.list.Titled || a.list.Matching > 1 || region.Header(a.page, first) != nil
}

// showsRecords reports whether the list would pass for results, and is not the rows of a form.
func (a *answer) showsRecords() bool {
	if !a.hasResultList() && (a.list.Score < region.Plausible || len(a.list.Items) != a.count.Total) {
		return false
	}
	return a.hasStrongList() || !slices.ContainsFunc(a.list.Items, func(it region.Item) bool { return it.Link == nil && it.First.Fields > 0 })
}

// listsRecords reports whether the content has several links with text of their own. A page that only turns visitors
// away has none.
func (a *answer) listsRecords() bool {
	items := a.list.Items
	if len(items) < 2 || a.list.Score < region.Plausible || items[0].Link == nil {
		return false
	}
	first := items[0].First
	if first.Zone&outline.Chrome != 0 || first.Fields > 0 {
		return false // It is a menu, or the rows of a form.
	}
	saysMoreThanLinks := items[0].Last.To-first.From > 2*first.LinkText
	return a.list.Titled || saysMoreThanLinks
}

// listsOnlyTabs reports whether the list has a few items, each of them just a link back to this page's address. Tabs may
// be written in the same elements as the records, and are still there when nothing matches.
func (a *answer) listsOnlyTabs() bool {
	const maxTabs = 8
	here := weburl.Split(a.URL).Path
	return len(a.list.Items) <= maxTabs && !slices.ContainsFunc(a.list.Items, func(item region.Item) bool {
		isLink := item.Link != nil && item.Link.Len() >= len(strings.TrimSpace(a.page.Text[item.First.From:item.Last.To]))
		return !isLink || weburl.Split(a.page.Resolve(item.Link.Href)).Path != here
	})
}

// showsQuery reports whether each of a list's items shows a word or a value that was asked for.
func (a *answer) showsQuery(list region.List) bool {
	terms := askedWithChoices(a.Exchange, a.asked).terms
	for _, value := range presetChoices(a.Exchange) {
		terms = append(terms, strings.ToLower(value))
	}
	return !slices.ContainsFunc(list.Items, func(it region.Item) bool { return !showsAny(a.page.Text[it.First.From:it.Last.To], terms) })
}

// statedRows is how many records the page says it shows, or else how many match. It is 0 if it says neither.
func (a *answer) statedRows() int { return cmp.Or(a.count.Shown, a.count.Total) }

// textHash is a hash of all that a list says, to tell whether another answer has the same list. The list must have
// items.
func (a *answer) textHash(list region.List) uint64 {
	return identity.Hash(a.page.Text[list.Items[0].First.From:list.Items[len(list.Items)-1].Last.To])
}

// controls reads the page's pager. The list must have items.
func (a *answer) controls() *paging.Pager {
	return paging.Read(a.page, paging.Answer{
		Form: a.Form, Query: a.Query, Request: a.Request, Page: a.Page,
		First: a.list.Items[0].First, Last: a.list.Items[len(a.list.Items)-1].Last, InRecord: a.inRecord,
		RecordLink: a.list.Items[0].Link,
	})
}
