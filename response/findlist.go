package response

import (
	"fmt"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file finds the list that holds a page's records, and the notices around it. Package region ranks the lists by
// their markup. Here its choice is held against what the page says, and in rowchoice.go and surroundings.go against
// the form's other answers.

// listFinder builds the [answer] of a page.
type listFinder struct {
	answer
	prior region.Prior // by which the list was found
	// missedEarlier is how many matches earlier answers had in the list that has only now proved to be the records.
	missedEarlier int
}

// findAnswer reads a page's list and notices, once.
func findAnswer(x *Exchange, page *outline.Page, rules rules, asked asked) *listFinder {
	f := &listFinder{answer: answer{Exchange: x, page: page, rules: rules, asked: asked}}
	if x.Memory != nil {
		f.layout, f.usualText = &x.Memory.layout, &x.Memory.wording
	}
	f.findList()
	return f
}

// findList finds the records and what the page says around them. Each helps to find the other: a
// stated count picks the list, and a count inside a record is not the page's.
func (f *listFinder) findList() {
	f.notices = withoutTallies(readNotices(f.page, f.asked), len(f.page.Text))
	count := bestCount(f.notices)
	prior := region.Prior{Terms: f.asked.terms, Count: count.Shown, Heading: f.heading()}
	if prior.Count == 0 {
		prior.Count = count.Total
	}
	prior.Choices = choiceNames(f.Exchange)
	f.Memory.advise(&prior)
	f.prior = prior
	if f.rules.records != nil {
		f.list = f.rules.list(f.page)
	} else {
		f.list = withoutHeadRow(f.page, f.bestList(prior))
		f.explainLists(prior)
		if f.isArticle = f.illustratesProse(prior.Count); f.isArticle || f.listsKnownTabs() {
			f.list = region.List{}
		}
	}
	if f.looksLikeRecords() || f.layout.knows(f.list) || prior.Count == 1 {
		f.dropNoticesInRecords()
	}
	for i := range f.notices {
		f.notices[i].read(f.asked)
	}
	f.count = bestCount(f.notices)
}

// looksLikeRecords reports whether the list can be taken for records by its look. A lone item must be short and
// have a heading, since it may otherwise be the box that holds the site's message.
func (f *listFinder) looksLikeRecords() bool {
	if f.list.Score < region.Plausible {
		return false
	}
	return len(f.list.Items) > 1 || f.list.Titled && f.list.Items[0].First.Len() < shortPage/2
}

// secondLook reads a page with no sure list again, leniently, since misleading class names may have hidden the list.
// It returns that reading if it finds a much better list that the page bears out. Otherwise it returns f.
func (f *listFinder) secondLook() *listFinder {
	if f.hasSureList() || f.explainsLackOfRecords() {
		return f
	}
	page := f.page.Lenient()
	if page == nil {
		return f
	}
	lenient := findAnswer(f.Exchange, page, f.rules, f.asked)
	if lenient.list.Score >= max(region.Plausible, 2*f.list.Score) && lenient.isListBorneOut() {
		return lenient
	}
	return f
}

// hasSureList reports whether the list is the caller's choice, is strong, or is as long as the page says.
func (f *listFinder) hasSureList() bool {
	if f.rules.records != nil || f.hasStrongList() {
		return true
	}
	rows := len(f.list.Items)
	return rows > 0 && rows == f.statedRows() && f.list.Score >= region.Plausible
}

// explainsLackOfRecords reports whether the page says why it lists nothing.
func (f *listFinder) explainsLackOfRecords() bool {
	return f.states(lang.NoResults) != nil || f.states(lang.TooMany) != nil || markedError(&f.answer).Verdict != ""
}

// isListBorneOut reports whether anything but its score speaks for the list: the count, earlier answers, the
// query's words, or names of columns above it.
func (f *listFinder) isListBorneOut() bool {
	const fewestColumns = 3
	first, rows := f.list.Items[0], len(f.list.Items)
	if rows == f.statedRows() || f.layout.knows(f.list) {
		return true
	}
	if f.list.Matching >= min(rows, minList) && f.hasStrongList() {
		return true
	}
	header := region.Header(f.page, first.First)
	if header == nil || len(region.Cells(f.page, header)) < fewestColumns {
		return false
	}
	return first.Link != nil || first.First.Zone&outline.Result != 0
}

// illustratesProse reports whether the list is a small part of an article, such as the examples on
// a help page: it has no links or columns, and nothing ties it to the search. count is what the page states.
func (f *listFinder) illustratesProse(count int) bool {
	const (
		longList       = 8 // items; five that show the query are enough in a list of any length
		fewestSections = 4 // of an article
	)
	items := f.list.Items
	if len(items) == 0 {
		return false
	}
	if first := items[0]; first.Link != nil || first.First.Tag == atom.Tr || first.First.Zone&(outline.Result|outline.Item) != 0 {
		return false // It is marked up as records are.
	}
	mostShowQuery := f.list.Matching*2 > min(len(items), longList)
	if len(items) == count || mostShowQuery || f.layout.knows(f.list) {
		return false // It behaves as the matches do.
	}
	listed, sections := 0, 0
	for _, item := range items {
		listed += item.Last.To - item.First.From
	}
	for i := range f.page.Nodes {
		if n := &f.page.Nodes[i]; n.Hints&outline.Title != 0 && n.Zone&outline.Chrome == 0 && !f.inRecord(n) {
			sections++
		}
	}
	return sections >= fewestSections && listed*2 < len(f.page.Text)-f.page.Nodes[0].LinkText
}

// heading is where the line that announces the results ends in the page's text, or 0.
func (f *listFinder) heading() int {
	for _, n := range f.notices {
		if n.announces() {
			return n.end
		}
	}
	return 0
}

func (f *listFinder) dropNoticesInRecords() {
	f.notices = slices.DeleteFunc(f.notices, func(n notice) bool { return f.inRecord(n.node) })
}

// listsKnownTabs reports whether the list is only tabs that have stood beside the records of an earlier answer.
func (f *listFinder) listsKnownTabs() bool {
	if f.Memory == nil || len(f.list.Items) == 0 {
		return false
	}
	return f.listsOnlyTabs() && !slices.ContainsFunc(f.list.Items, func(item region.Item) bool {
		return !f.Memory.offers.labels[tabName(f.page.Label(item.Link))]
	})
}

// explainLists tells of the lists that came closest to being the records.
func (f *listFinder) explainLists(prior region.Prior) {
	if private.Of(f.Exchange).Explain == nil {
		return
	}
	for i, c := range region.Explain(f.page, prior) {
		first := c.Items[0].First
		text := outline.Line(f.page.Text[first.From:c.Items[0].Last.To])
		explain(f.Exchange, handoff.Finding{
			Subject: "records", Candidate: fmt.Sprintf("%d × <%s>, from %.60q", len(c.Items), first.Tag, text),
			Score: c.Score, Chosen: i == 0, Signals: c.Signals,
		})
	}
}
