package response

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/guess"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// Which of a page's lists holds the records is a guess, made from markup. A rich box of news may
// outscore a plain list of matches. So a form's first answers put the guess to the test. It is borne
// out when the list is as long as the page says, or changes with the query. It gives way to a
// runner-up only on two signs together: the site contradicts it, and speaks for the runner-up. One sign
// is too little, since the right list also stays the same when the site ignores a field.

// rowChoice is what a form's answers have shown of where its records stand. A place is a [region.List.Path].
type rowChoice struct {
	places  guess.Choice[uint64]
	refuted map[uint64]bool
	tests   int

	query      string         // of the last answer that was tested
	said       uint64         // a hash of the text of its list
	passedOver map[uint64]int // by place, the items of the runners-up on the answers so far
}

// maxRowTests bounds the answers on which the lists are ranked a second time.
const maxRowTests = 8

// chooseRows returns the answer as it reads with the runner-up, if it refutes the list that was found.
// Otherwise it returns a.
func (a *answer) chooseRows() *answer {
	if !a.canTestRows() {
		return a
	}
	c := &a.Memory.rowChoice
	if current, ok := c.places.Current(); !ok || current != a.list.Path {
		c.places.Prefer(a.list.Path)
		c.query, c.said = "", 0
	}
	query, said := url.Values(a.Query).Encode(), a.textHash(a.list)
	isOtherQuery := c.said != 0 && query != c.query
	isUnmoved := isOtherQuery && said == c.said
	c.query, c.said = query, said
	if len(a.list.Items) == a.statedRows() || isOtherQuery && !isUnmoved {
		c.places.Confirm()
		return a
	}
	c.tests++
	rivals := region.Rivals(a.page, a.prior, a.list)
	at := slices.IndexFunc(rivals, func(rival region.List) bool { return a.speaksFor(rival, isUnmoved) })
	if at < 0 {
		c.passOver(rivals)
		return a
	}
	a.Memory.refuteRows(a.list, rivals[at])
	// The earlier answers' matches were not read. The judge cannot ask for them again, but it can say so.
	b := &answer{Exchange: a.Exchange, page: a.page, rules: a.rules, asked: a.asked, missedEarlier: c.passedOver[rivals[at].Path]}
	b.findList()
	return b
}

// canTestRows reports whether this is a first page with a guessed list, of a form whose choice is open.
func (a *answer) canTestRows() bool {
	if a.Memory == nil || a.rules.records != nil || a.Page > 1 {
		return false
	}
	if c := &a.Memory.rowChoice; c.places.Confirmed() || c.tests >= maxRowTests {
		return false
	}
	return a.list.Score >= region.Plausible && !a.followsOffer() && a.states(lang.NoResults) == nil
}

// statedRows is how many records the page says it shows, or else how many match. It is 0 if it says neither.
func (a *answer) statedRows() int { return cmp.Or(a.count.Shown, a.count.Total) }

// speaksFor reports whether the answer contradicts its list, and bears out a rival. isUnmoved says
// that another query had the same list.
func (a *answer) speaksFor(rival region.List, isUnmoved bool) bool {
	fitsCount := len(rival.Items) == a.statedRows() && !a.count.Approximate
	if isUnmoved {
		return fitsCount || a.showsQuery(rival) && !a.showsQuery(a.list)
	}
	// A list that is shorter than the total may be its first page, and any stray item fits a count of one.
	isMiscounted := a.count.Shown > 0 || len(a.list.Items) > a.count.Total
	return fitsCount && isMiscounted && len(rival.Items) > 1 && !a.showsQuery(a.list)
}

func (a *answer) textHash(list region.List) uint64 {
	return extend(0, a.page.Text[list.Items[0].First.From:list.Items[len(list.Items)-1].Last.To])
}

func (c *rowChoice) passOver(rivals []region.List) {
	if c.passedOver == nil {
		c.passedOver = map[uint64]int{}
	}
	for _, rival := range rivals {
		c.places.Add(rival.Path)
		c.passedOver[rival.Path] += len(rival.Items)
	}
}

// refuteRows forgets what was learned from the wrong list, and settles on the right one.
func (m *Memory) refuteRows(wrong, right region.List) {
	c := &m.rowChoice
	c.places.Refute()
	c.places.Prefer(right.Path)
	c.places.Confirm()
	c.refuted = map[uint64]bool{wrong.Path: true}
	m.levels, m.lines, m.answers, m.unmarked = map[uint64]int{right.Path: right.Level}, map[uint64]int{}, 0, 0
	m.withCrawl().RowSelector, m.rowTries, m.size = "", 0, pageSize{}
	m.labels, m.fillers, m.decorations = nil, nil, nil
	m.totals, m.buttons = totalMemory{}, nil
	clear(m.offers.templates)
}
