package response

import (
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
	said       uint64         // a hash of the text of that answer's list
	passedOver map[uint64]int // by place, how many items the runners-up have had on the answers so far
}

// maxRowTests bounds the answers on which the lists are ranked a second time.
const maxRowTests = 8

// chooseRows tests the list that was found. If the answer refutes it, chooseRows returns the page as it reads with
// the runner-up. Otherwise it returns f.
func (f *listFinder) chooseRows() *listFinder {
	if !f.canTestRows() {
		return f
	}
	c := &f.layout.choice
	if current, ok := c.places.Current(); !ok || current != f.list.Path {
		c.places.Prefer(f.list.Path)
		c.query, c.said = "", 0
	}
	query, said := url.Values(f.Query).Encode(), f.textHash(f.list)
	isOtherQuery := c.said != 0 && query != c.query
	isUnchanged := isOtherQuery && said == c.said
	c.query, c.said = query, said
	if len(f.list.Items) == f.statedRows() || isOtherQuery && !isUnchanged {
		c.places.Confirm()
		return f
	}
	c.tests++
	rivals := region.Rivals(f.page, f.prior, f.list)
	at := slices.IndexFunc(rivals, func(rival region.List) bool { return f.speaksFor(rival, isUnchanged) })
	if at < 0 {
		c.passOver(rivals)
		return f
	}
	f.Memory.refuteRows(f.list, rivals[at])
	// The earlier answers' matches were not read. The judge cannot ask for them again, but it can say so.
	missed := c.passedOver[rivals[at].Path]
	again := findAnswer(f.Exchange, f.page, f.rules, f.asked)
	again.missedEarlier = missed
	return again
}

// canTestRows reports whether this is a first page with a guessed list, of a form whose choice is open.
func (f *listFinder) canTestRows() bool {
	if f.Memory == nil || f.rules.records != nil || f.Page > 1 {
		return false
	}
	if c := &f.layout.choice; c.places.Confirmed() || c.tests >= maxRowTests {
		return false
	}
	return f.list.Score >= region.Plausible && !followsOffer(f.Exchange) && f.states(lang.NoResults) == nil
}

// speaksFor reports whether the answer contradicts its list, and bears out a rival. isUnchanged says
// that another query had the same list.
func (f *listFinder) speaksFor(rival region.List, isUnchanged bool) bool {
	fitsCount := len(rival.Items) == f.statedRows() && !f.count.Approximate
	if isUnchanged {
		return fitsCount || f.showsQuery(rival) && !f.showsQuery(f.list)
	}
	// A list that is shorter than the total may be its first page, and any stray item fits a count of one.
	isMiscounted := f.count.Shown > 0 || len(f.list.Items) > f.count.Total
	isContradicted := isMiscounted && !f.showsQuery(f.list)
	return isContradicted && fitsCount && len(rival.Items) > 1
}

// replace gives up the current place for good, and settles on another.
func (c *rowChoice) replace(wrong, right uint64) {
	c.places.Refute()
	c.places.Prefer(right)
	c.places.Confirm()
	c.refuted = map[uint64]bool{wrong: true}
}

// passOver counts the items of lists that were not read, in case one of them later proves to be the records.
func (c *rowChoice) passOver(rivals []region.List) {
	if c.passedOver == nil {
		c.passedOver = map[uint64]int{}
	}
	for _, rival := range rivals {
		c.places.Add(rival.Path)
		c.passedOver[rival.Path] += len(rival.Items)
	}
}
