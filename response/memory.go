package response

import (
	"hash/fnv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// Memory is what a form's earlier answers had in common, which tells template from data, and
// which records they listed, which keeps IDs apart and lasting. Its zero
// value is ready. It is not safe for concurrent use.
type Memory struct {
	size pageSize

	levels       map[uint64]int  // where records have been in the template
	template     map[uint64]bool // links that were on answers with no records
	surroundings map[uint64]bool // lines that stood beside the records

	answers  int             // first pages that had results beyond doubt
	unmarked int             // those whose records did not show the query
	lines    map[uint64]int  // on how many of them the site said each line
	shared   map[string]bool // IDs that would fit several records without links

	labels      map[string]bool   // that its lists have without a colon
	fillers     map[string]bool   // texts that stand where titles might, and name no record
	decorations map[string]string // fields that were the same all down its last list

	rowTries int
	listKey  string // under which JSON answers have had their records

	rowChoice rowChoice
	sections  map[uint64]sectionText // by heading, those without a count
	headings  headingMemory
	offers    offerMemory
	export    offeredExport
	totals    totalMemory
	buttons   buttonMemory

	registry registry

	sharedMemory
}

// withCrawl is the part that a crawl shares. Without a memory, what is written to it is lost.
func (m *Memory) withCrawl() *handoff.Memory {
	if m == nil {
		return &handoff.Memory{}
	}
	return private.Of(m)
}

// Bounds on what is remembered.
const (
	maxPlaces        = 16
	maxTemplateLinks = 4096
	maxLines         = 2048
	maxShared        = 4096
)

func (m *Memory) advise(prior *region.Prior) {
	if m == nil {
		return
	}
	prior.Levels, prior.Refuted = m.levels, m.rowChoice.refuted
	if site := m.withCrawl().Site; site != nil {
		prior.Beside = site.Levels
	}
	if len(m.template) > 0 {
		prior.Template = func(href string) bool { return m.template[hashText(href)] }
	}
}

// knows reports whether earlier answers had their records where the list is.
func (m *Memory) knows(list region.List) bool {
	if m == nil {
		return false
	}
	_, ok := m.levels[list.Path]
	return ok
}

func (m *Memory) jsonListKey() string {
	if m == nil {
		return ""
	}
	return m.listKey
}

// trained reports whether the place of records is known.
func (m *Memory) trained() bool { return m != nil && len(m.levels) > 0 }

// learnResults remembers the place of a list that is beyond doubt, and what is said around it.
func (m *Memory) learnResults(a *answer) {
	list := a.list
	sure := list.Score >= region.Strong || list.Matching >= 3 || a.count.Shown == len(list.Items) || a.Page > 1
	if m == nil || len(list.Items) < 3 || !sure {
		return
	}
	m.learnRows(a.page, list)
	if a.Page > 1 || m.rowChoice.places.Confirmed() {
		m.learnSurroundings(a)
	}
	if m.levels == nil {
		m.levels, m.lines = map[uint64]int{}, map[uint64]int{}
	}
	if len(m.levels) < maxPlaces {
		m.levels[list.Path] = list.Level
	}
	if a.Page > 1 {
		m.tellSite(list) // a list that goes on for pages is no menu
		return
	}
	m.answers++
	if list.Matching == 0 && len(a.asked.terms) > 0 {
		m.unmarked++
	}
	for line := range a.wording() {
		if m.lines[line] > 0 || len(m.lines) < maxLines {
			m.lines[line]++
		}
	}
}

// tellSite lets the site's other forms know where this one has its records.
func (m *Memory) tellSite(list region.List) {
	site := m.withCrawl().Site
	if site == nil || len(site.Levels) >= maxPlaces {
		return
	}
	if site.Levels == nil {
		site.Levels = map[uint64]int{}
	}
	site.Levels[list.Path] = list.Level
}

// standing reports whether a line was on every page of results, so that it is no news. An
// error message is no news once it has come with results.
func (m *Memory) standing(q asked, n *notice) bool {
	return m != nil && (m.answers > 1 || m.answers == 1 && n.node.Zone&outline.Alert != 0) && m.lines[wording(q, n)] == m.answers
}

// showsSuggestions tells suggestions from matches in any language. This form's matches show the query and
// these do not; the page says something new; and the list is in a new place, or a line is missing
// that has always come with results.
func (m *Memory) showsSuggestions(a *answer) bool {
	if m == nil || m.answers < 2 || m.unmarked*10 > m.answers || len(a.asked.terms) == 0 || a.Page > 1 ||
		a.list.Matching > 0 || len(a.list.Items) < 2 || a.count.Total > 0 {
		return false
	}
	said, news, missing := a.wording(), false, !m.knows(a.list)
	for line := range said {
		news = news || m.lines[line] == 0
	}
	for line, times := range m.lines {
		missing = missing || times == m.answers && !said[line]
	}
	return news && missing
}

// wording is the set of lines that the page has outside its records and sidebars.
func (a *answer) wording() map[uint64]bool {
	lines := map[uint64]bool{}
	for i := range a.notices {
		if n := &a.notices[i]; n.node.Zone&(outline.Menu|outline.Aside) == 0 {
			lines[wording(a.asked, n)] = true
		}
	}
	return lines
}

// wording identifies a line by what stays the same between queries: all but numbers and the query.
func wording(q asked, n *notice) uint64 {
	text := strings.ToLower(unquoted(n.text))
	for _, term := range q.terms {
		text = strings.ReplaceAll(text, term, "")
	}
	return hashText(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
}

// Recall shows m records that were judged without it, such as before a restart, so that they keep
// their IDs. Give it the pages in the order in which they were read. x needs no body.
func (m *Memory) Recall(x *Exchange, records []Record) {
	recalled := *x
	recalled.Memory = m
	recalled.register(records, nil, true)
}

// Age says that the records seen so far may have been edited since. A row that differs from the one
// that had its link is then that record, changed, and not a second one.
func (m *Memory) Age() {
	m.registry.lastRun = m.registry.answer
	m.withCrawl().Keys.Age()
}

// isShared reports whether an ID has been seen to fit several records.
func (m *Memory) isShared(id string) bool { return m != nil && m.shared[id] }

func (m *Memory) learnShared(id string) {
	if m == nil || len(m.shared) >= maxShared {
		return
	}
	if m.shared == nil {
		m.shared = map[string]bool{}
	}
	m.shared[id] = true
}

// learnTemplate remembers the links of an empty answer, but for a list in the records' own place:
// suggested records are still records when another query finds them.
func (m *Memory) learnTemplate(p *outline.Page, list region.List) {
	if m == nil || m.knows(list) || list.Score >= region.Strong {
		return
	}
	if m.template == nil {
		m.template = map[uint64]bool{}
	}
	for i := range p.Nodes {
		if href := p.Nodes[i].Href; href != "" && len(m.template) < maxTemplateLinks {
			m.template[hashText(href)] = true
		}
	}
}

func hashText(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(strings.TrimSpace(text)))
	return h.Sum64()
}
