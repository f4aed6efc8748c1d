package response

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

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
	f.notices = readNotices(f.page, f.asked)
	f.notices = withoutTallies(f.notices, len(f.page.Text))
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
	if (len(f.list.Items) > 1 || f.list.Titled && f.list.Items[0].First.Len() < shortPage/2) && f.list.Score >= region.Plausible || f.layout.knows(f.list) || prior.Count == 1 {
		f.dropNoticesInRecords()
	}
	for i := range f.notices {
		f.notices[i].read(f.asked)
	}
	f.count = bestCount(f.notices)
}

// secondLook reads a page with no sure list again, leniently. It returns that reading if it finds a
// table under column names, or a list that the count or the query bears out. Otherwise it returns a.
func (f *listFinder) secondLook() *listFinder {
	shown := len(f.list.Items)
	if f.hasStrongList() || f.rules.records != nil || shown > 0 && shown == cmp.Or(f.count.Shown, f.count.Total) && f.list.Score >= region.Plausible ||
		f.states(lang.NoResults) != nil || f.states(lang.TooMany) != nil || markedError(&f.answer).Verdict != "" {
		return f
	}
	page := f.page.Lenient()
	if page == nil {
		return f
	}
	b := findAnswer(f.Exchange, page, f.rules, f.asked)
	if b.list.Score < max(region.Plausible, 2*f.list.Score) {
		return f
	}
	first, rows := b.list.Items[0], len(b.list.Items)
	header := region.Header(page, first.First)
	tabular := header != nil && len(region.Cells(page, header)) > 2 && (first.Link != nil || first.First.Zone&outline.Result != 0)
	if tabular || rows == cmp.Or(b.count.Shown, b.count.Total) || b.list.Matching >= min(rows, 3) && b.hasStrongList() || f.layout.knows(b.list) {
		return b
	}
	return f
}

// illustratesProse reports whether the list is a small part of an article, such as the examples on
// a help page: it has no links or columns, and nothing ties it to the search.
func (f *listFinder) illustratesProse(count int) bool {
	items := f.list.Items
	if len(items) == 0 || items[0].Link != nil || items[0].First.Tag == atom.Tr || items[0].First.Zone&(outline.Result|outline.Item) != 0 ||
		len(items) == count || f.list.Matching*2 > min(len(items), 8) || f.layout.knows(f.list) {
		return false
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
	return sections > 3 && listed*2 < len(f.page.Text)-f.page.Nodes[0].LinkText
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

// listsKnownTabs reports whether those links have stood beside the records of an earlier answer.
func (f *listFinder) listsKnownTabs() bool {
	return f.Memory != nil && len(f.list.Items) > 0 && f.listsOnlyTabs() && !slices.ContainsFunc(f.list.Items, func(item region.Item) bool {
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
