package response

import (
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/identity"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// Memory is what the judge has learned from the earlier answers of one form: where the records stand, what
// the site says on every page, and which records it has listed. With it the judge reads short and empty answers
// more surely, and a record keeps its ID when its link changes from query to query.
//
// Give each form one Memory, and set it in every [Exchange] of that form. Its zero value is ready. It is not
// safe for concurrent use.
type Memory struct {
	// Each part of the judge has its own memory, which is described in that part's file.
	layout   layoutMemory
	wording  wordingMemory
	size     pageSize
	selector selectorSearch
	rows     rowMemory
	sections sectionMemory
	headings headingMemory
	offers   offerMemory
	export   offeredExport
	totals   totalMemory
	buttons  buttonMemory
	registry identity.Registry
	listKey  string // under which answers in JSON or XML have had their records

	sharedMemory //nolint:unused // private.Of reaches it
}

// withCrawl is the part that a crawl shares. Without a memory, what is written to it is lost.
func (m *Memory) withCrawl() *handoff.Memory {
	if m == nil {
		return &handoff.Memory{}
	}
	return private.Of(m)
}

// advise tells the search for a page's list what the form's earlier answers have shown.
func (m *Memory) advise(prior *region.Prior) {
	if m == nil {
		return
	}
	prior.Levels, prior.Refuted, prior.Size = m.layout.levels, m.layout.choice.refuted, m.size.agreed()
	prior.Links = m.layout.links
	if site := m.withCrawl().Site; site != nil {
		prior.Beside = site.Levels
	}
	if len(m.layout.template) > 0 {
		prior.IsOnEveryAnswer = func(href string) bool { return m.layout.template[hashText(href)] }
	}
}

func (m *Memory) jsonListKey() string {
	if m == nil {
		return ""
	}
	return m.listKey
}

// learnResults remembers the place of a list that is beyond doubt, and what is said around it.
func (m *Memory) learnResults(a *answer) {
	list := a.list
	if m == nil || len(list.Items) < minList {
		return
	}
	isBorneOut := list.Matching >= minList || a.count.Shown == len(list.Items) || a.Page > 1
	if list.Score < region.Strong && !isBorneOut {
		return
	}
	m.selector.try(m.withCrawl(), a.page, list)
	if a.Page > 1 || m.layout.choice.places.Confirmed() {
		m.layout.learnSurroundings(a)
	}
	m.layout.learnPlace(list)
	if a.Page > 1 {
		tellSite(m.withCrawl().Site, list) // A list that goes on for pages is no menu.
	} else {
		m.wording.learn(a)
	}
}

// refuteRows forgets what was learned from the wrong list, and settles on the right one.
func (m *Memory) refuteRows(wrong, right region.List) {
	m.layout.choice.replace(wrong.Path, right.Path)
	m.layout.levels = map[uint64]int{right.Path: right.Level}
	m.withCrawl().RowSelector, m.selector = "", selectorSearch{}
	m.wording, m.size, m.rows = wordingMemory{}, pageSize{}, rowMemory{}
	m.totals, m.buttons = totalMemory{}, nil
	clear(m.offers.templates)
}

// Recall tells m of the records of an answer that was judged without it, such as before a restart, so that they keep
// their IDs when they are seen again. Give it the pages in the order in which they were read. x needs no body.
func (m *Memory) Recall(x *Exchange, records []Record) {
	recalled := *x
	recalled.Memory = m
	m.registry.Recall(new(forIdentity(&recalled)), identifyingRows(records))
}

// Age tells m that the records seen so far may have been edited since. Call it between one run and the next. A row
// that differs from the one that had its link is then taken for that record, changed, and not for a second one.
func (m *Memory) Age() {
	m.registry.Age()
	m.withCrawl().Keys.Age()
}
