package response

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sort"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// Judge is the default judge. Its zero value needs no configuration, and is safe for concurrent use.
type Judge struct {
	// CSS selectors that override the guesses on HTML pages. Link and Title are matched inside each
	// record, and need Records. For an answer in JSON, XML or CSV they are JSONPaths, which begin with "$".
	// In Link and Title, that stands for the record.
	Records, Link, Title string

	// Next is the CSS selector of the link or button that leads to the following page. A page that
	// lacks it is the last. One where it cannot be used is Stuck, and its Reason says why.
	Next string
	// Key names the fields that identify a record, so that it keeps its ID when the rest is edited.
	// "title" and "url" will do too. A record that has none of them is identified as usual, and so is
	// a second record with the same key.
	Key []string

	Filters []Filter // further fields to pull out of each record
}

// answer is an HTML page while it is being read.
type answer struct {
	*Exchange
	page    *outline.Page
	rules   rules
	asked   asked
	prior   region.Prior // by which the list was found
	list    region.List
	article bool // the page is prose, such as help, and its lines are not about this search
	notices []notice
	count   paging.Count
	// missedEarlier is how many matches earlier answers had in the list that has only now proved to be the records.
	missedEarlier int
}

// Judge reads an answer. A page that reports a failure or cannot be read has the verdict [Error].
// The error is only for a bad selector or filter, and for a context that has ended.
func (j Judge) Judge(ctx context.Context, x *Exchange) (Judgement, error) {
	if err := ctx.Err(); err != nil {
		return Judgement{}, err
	}
	j, x = j.guidedBy(x)
	rules, err := j.compile()
	if err != nil {
		return Judgement{}, err
	}
	if paging.IsExport(x.Request) {
		return x.readExport(rules), nil
	}
	if out, ok := x.readData(rules); ok {
		if x.ledElsewhere(noTemplate) {
			return otherTemplate, nil // such as an export of the same records
		}
		return out, nil
	}
	return x.readPage(rules), nil
}

// readPage reads an answer in HTML.
func (x *Exchange) readPage(rules rules) Judgement {
	page, err := x.outline()
	if err != nil {
		return unreadable(err) // one bad page must not end a crawl
	}
	a := &answer{Exchange: x, page: page, rules: rules, asked: readAsked(x)}
	a.findList()
	a = a.secondLook().chooseRows()
	out, rule := a.verdict()
	if out.Verdict == Results && x.ledElsewhere(a.template()) {
		out, rule = otherTemplate, "a link led to another kind of page"
	}
	if out.Cause == Unrecognised && x.Status < http.StatusBadRequest && !x.followsOffer() {
		if embedded, ok := a.readEmbedded(); ok {
			a.explainVerdict(embedded, "the page has its records as JSON")
			return embedded
		}
	}
	a.explainVerdict(out, rule)
	switch {
	case out.Verdict == Empty:
		x.Memory.learnTemplate(a.page, a.list)
		private.Of(&out).Look = a.look()
	case out.Verdict == Results && out.Records == nil:
		x.Memory.learnResults(a)
		sections := a.readSections()
		if len(sections.lists) > 0 {
			x.Memory.forgetRows()
		}
		a.readRecords(&out, sections.lists)
		a.readPaging(&out)
		sections.addTo(&out)
		out.Unread += a.missedEarlier
		a.offerExport(&out)
	}
	a.readOffers(&out)
	out.Rows = max(out.Rows, len(out.Records))
	return out
}

// unreadable is the verdict on an answer that is past a limit.
func unreadable(err error) Judgement {
	return Judgement{Verdict: Error, Cause: TooLarge, Reason: err.Error()}
}

func (x *Exchange) outline() (*outline.Page, error) {
	doc, err := dom.Parse(x.URL, dom.ContentType(x.Header), x.Body)
	if err != nil {
		return nil, fmt.Errorf("read the answer: %w", err)
	}
	return outline.New(doc), nil
}

// findList finds the records and what the page says around them. Each helps to find the other: a
// stated count picks the list, and a count inside a record is not the page's.
func (a *answer) findList() {
	a.notices = readNotices(a.page, a.asked)
	a.dropTallies()
	count := bestCount(a.notices)
	prior := region.Prior{Terms: a.asked.terms, Count: count.Shown, Heading: a.heading(), Size: a.Memory.fullPage()}
	if prior.Count == 0 {
		prior.Count = count.Total
	}
	prior.Choices = a.choiceNames()
	a.Memory.advise(&prior)
	a.prior = prior
	if a.rules.records != nil {
		a.list = a.rules.list(a.page)
	} else {
		a.list = withoutHeadRow(a.page, a.bestList(prior))
		a.explainLists(prior)
		if a.article = a.illustratesProse(prior.Count); a.article || a.listsKnownTabs() {
			a.list = region.List{}
		}
	}
	if (len(a.list.Items) > 1 || a.list.Titled && a.list.Items[0].First.Len() < shortPage/2) && a.list.Score >= region.Plausible || a.Memory.knows(a.list) || prior.Count == 1 {
		a.dropNoticesInRecords()
	}
	for i := range a.notices {
		a.notices[i].read(a.asked)
	}
	a.count = bestCount(a.notices)
}

// secondLook reads a page with no sure list again, leniently. It returns that reading if it finds a
// table under column names, or a list that the count or the query bears out. Otherwise it returns a.
func (a *answer) secondLook() *answer {
	shown := len(a.list.Items)
	if a.strong() || a.rules.records != nil || shown > 0 && shown == cmp.Or(a.count.Shown, a.count.Total) && a.list.Score >= region.Plausible ||
		a.states(lang.NoResults) != nil || a.states(lang.TooMany) != nil || a.alert().Verdict != "" {
		return a
	}
	page := a.page.Lenient()
	if page == nil {
		return a
	}
	b := &answer{Exchange: a.Exchange, page: page, rules: a.rules, asked: a.asked}
	b.findList()
	if b.list.Score < max(region.Plausible, 2*a.list.Score) {
		return a
	}
	first, rows := b.list.Items[0], len(b.list.Items)
	header := region.Header(page, first.First)
	tabular := header != nil && len(region.Cells(page, header)) > 2 && (first.Link != nil || first.First.Zone&outline.Result != 0)
	if tabular || rows == cmp.Or(b.count.Shown, b.count.Total) || b.list.Matching >= min(rows, 3) && b.strong() || a.Memory.knows(b.list) {
		return b
	}
	return a
}

// illustratesProse reports whether the list is a small part of an article, such as the examples on
// a help page: it has no links or columns, and nothing ties it to the search.
func (a *answer) illustratesProse(count int) bool {
	items := a.list.Items
	if len(items) == 0 || items[0].Link != nil || items[0].First.Tag == atom.Tr || items[0].First.Zone&(outline.Result|outline.Item) != 0 ||
		len(items) == count || a.list.Matching*2 > min(len(items), 8) || a.Memory.knows(a.list) {
		return false
	}
	listed, sections := 0, 0
	for _, item := range items {
		listed += item.Last.To - item.First.From
	}
	for i := range a.page.Nodes {
		if n := &a.page.Nodes[i]; n.Hints&outline.Title != 0 && n.Zone&outline.Chrome == 0 && !a.inRecord(n) {
			sections++
		}
	}
	return sections > 3 && listed*2 < len(a.page.Text)-a.page.Nodes[0].LinkText
}

// inRecord reports whether an element is part of a record.
func (a *answer) inRecord(n *outline.Node) bool {
	items := a.list.Items
	i := sort.Search(len(items), func(i int) bool { return items[i].Last.End > n.Index })
	return i < len(items) && items[i].First.Index <= n.Index
}
