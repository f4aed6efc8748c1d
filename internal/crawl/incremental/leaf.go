package incremental

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/roundcap"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A leaf of the tree is a query whose answer lists all its records. This file brings one up to date. It tries the
// cheapest way first: the first page alone, then some pages out of turn, then the pages in order until the rest is
// as it was, and at last the whole answer.

// errOverflows says that a leaf has grown past what the site shows of one answer.
var errOverflows = errors.New("an answer has grown past the site's cap")

// errUneven says that an answer's pages cannot be placed, so that it has to be read whole.
var errUneven = errors.New("its pages are uneven")

// comparison is the work on one leaf.
type comparison struct {
	*answer
	leaf   *node
	probes int // how many pages to read at even distances, since an insertion and a deletion can cancel
}

// compareLeaf brings a leaf's records up to date, reading as few pages as it can.
func (w *walk) compareLeaf(ctx context.Context, leaf *node, probes int) error {
	a, err := w.ask(ctx, leaf.query)
	defer a.close()
	if err != nil {
		return err
	}
	if a.last.Verdict == response.Results && len(a.pages) == 0 { // the session has told how it ended before, and listed nothing
		return unexplained("two parts of its tree are one query")
	}
	c := comparison{answer: a, leaf: leaf, probes: probes}
	if c.isAsItWas() {
		leaf.checked = w.schedule.now
		return nil
	}
	if !a.hasEnded() && a.pages[1].hasLarger {
		if err := a.turn(); err != nil {
			return err
		}
	}
	if w.cap > 0 && a.total() > w.cap {
		return errOverflows
	}
	if !a.hasEnded() && !w.readsAll {
		if err := c.byExcerpt(ctx); !errors.Is(err, errUneven) {
			return err
		}
	}
	return c.whole()
}

// isAsItWas reports whether the first page is enough: it has the old count and the old first records, and none of the rest is due.
func (c comparison) isAsItWas() bool {
	old, first := c.leaf.listed, c.pages[1].rows
	if c.hasEnded() {
		return false // the whole answer is at hand, and can be compared record by record
	}
	if c.probes > 0 || c.walk.readsAll {
		return false // further pages are wanted, whatever the first one shows
	}
	if c.total() == 0 || c.total() != len(old)+c.leaf.surplus {
		return false
	}
	return len(first) <= len(old) && slices.Equal(first, old[:len(first)]) && !slices.ContainsFunc(old, c.walk.isStillDue)
}

// whole reads the answer to its end.
func (c comparison) whole() error {
	if err := c.toTheEnd(); err != nil {
		return err
	}
	isSilent := c.last.Verdict == response.Empty && c.last.Gap == probe.GapFailed
	wasEmpty := len(c.leaf.listed) == 0 && !c.leaf.isApproximate
	// A total that has always been higher than the records is no sign of a cap.
	isShorterThanUsual := c.last.Gap == probe.GapCount && c.total()-len(c.inTurn) != c.leaf.surplus
	switch gap := c.last.Gap; {
	case isSilent && wasEmpty: // it has never had a record, and the page that says so was taken for "no match" before
	case gap == probe.GapRefused && wasEmpty && c.leaf.span != nil:
		return errRefused
	case c.hasFailed():
		c.walk.fail(c.leaf, c.last)
		return nil
	case gap == probe.GapCapped, isShorterThanUsual:
		return errOverflows
	case gap != "" && gap != probe.GapCount:
		return unexplained("an answer could not be read as it was before")
	}
	c.leaf.isCounted = c.total() > 0
	if c.leaf.surplus = 0; c.leaf.isCounted {
		c.leaf.surplus = c.total() - len(c.inTurn)
	}
	return c.adopt(align(c.leaf.listed, excerpt{pages: map[int][]number{1: c.inTurn}, size: max(len(c.inTurn), 1), rows: len(c.inTurn)}))
}

// adopt makes a settled alignment the leaf's records.
func (c comparison) adopt(a alignment) error {
	w, old := c.walk, c.leaf.listed
	// A cap that the site does not mention shows as an answer that ends early, though it is no shorter.
	isCut := a.lacksEnd && len(a.order) >= max(len(old), w.longest)
	// An answer that has grown up to the known cap may go on beyond it.
	mayHaveGrown := len(a.order) > len(old) || c.leaf.isApproximate
	hasFilled := w.cap > 0 && len(a.order) >= w.cap && mayHaveGrown
	// With no cap or total to go by, the longest answer yet is suspect if it ends at a round number, such as 100.
	isUnchecked := w.cap == 0 && c.total() == 0
	mayHaveMetACap := isUnchecked && len(a.order) > w.longest && roundcap.MayHideGrowth(len(a.order))
	if isCut || hasFilled || mayHaveMetACap {
		return errOverflows
	}
	if len(old) > 0 && !c.leaf.isApproximate {
		c.leaf.newestFirst = c.leaf.newestFirst || a.newAtTop > a.newInside
	}
	c.leaf.listed, c.leaf.checked, c.leaf.isApproximate = a.order, w.schedule.now, false
	c.leaf.hasShrunk = c.leaf.hasShrunk || len(a.missing) > 0
	c.leaf.isReadWhole = !slices.ContainsFunc(a.assumedOn, func(page int32) bool { return page > 0 })
	return nil
}

// byExcerpt reads only the pages that the counts and the schedule call for.
func (c comparison) byExcerpt(ctx context.Context) error {
	if c.leaf.surplus != 0 || len(c.leaf.listed) == 0 {
		return errUneven
	}
	if c.turned < 2 {
		if err := c.turn(); err != nil {
			return err
		}
	}
	if c.hasEnded() {
		return errUneven
	}
	if j := newJumper(c.pages[1].next, c.pages[2].next); j != nil && j.isOffset(len(c.pages[1].rows)) {
		return c.byJumps(ctx, j)
	}
	return c.inOrder()
}

// byJumps reads pages out of turn, halving each stretch in which the records do not add up.
func (c comparison) byJumps(ctx context.Context, j *jumper) error {
	wanted, err := c.firstJumps(ctx, j)
	for err == nil {
		for _, number := range wanted {
			if err := c.mustJump(ctx, j, number); err != nil {
				return err
			}
		}
		e, ok := c.excerpt()
		if !ok || e.rows == 0 {
			return errUneven
		}
		a := align(c.leaf.listed, e)
		if wanted = a.unsettled; len(wanted) == 0 {
			wanted = c.duePages(a, c.walk.isStillDue)
		}
		if len(wanted) == 0 {
			if err := c.checkSeams(ctx, j, a.seams); err != nil {
				return err
			}
			return c.adopt(a)
		}
	}
	return err
}

// firstJumps finds the end of the answer, if no total tells, and returns the pages to probe.
func (c comparison) firstJumps(ctx context.Context, j *jumper) (probed []int, _ error) {
	size, rows := len(c.pages[1].rows), c.total()
	if rows == 0 {
		if err := c.findEnd(ctx, j); err != nil {
			return nil, err
		}
		rows = slices.Max(slices.Collect(maps.Keys(c.pages))) * size
	}
	last := (rows-1)/size + 1
	for i := range c.probes {
		// The places shift from run to run, so that in time they come between any two changes.
		probed = append(probed, 1+int((float64(i)+c.walk.shift)*float64(last)/float64(c.probes)))
	}
	return probed, nil
}

// findEnd looks for the last page where it was, and then by doubling and halving.
func (c comparison) findEnd(ctx context.Context, j *jumper) error {
	size := len(c.pages[1].rows)
	full, beyond, step := 2, 0, 1 // a page that has a next, and one that lies past the end
	for number := max(3, (len(c.leaf.listed)-1)/size+1); ; {
		answer, err := c.jump(ctx, j, number)
		switch {
		case err != nil:
			return err
		case len(answer.Records) == 0:
			beyond = number
		case answer.Next == nil || len(answer.Records) < size:
			return nil
		default:
			full = number
		}
		if _, isEven := c.excerpt(); !isEven || beyond == full+1 {
			return errUneven
		}
		if number, step = full+step, 2*step; beyond > 0 {
			number = max(beyond-step/2, (full+beyond)/2)
		}
	}
}

// mustJump reads a page that should have records, unless it has been read.
func (c comparison) mustJump(ctx context.Context, j *jumper, number int) error {
	if _, isRead := c.pages[number]; isRead {
		return nil
	}
	if _, err := c.jump(ctx, j, number); err != nil {
		return err
	}
	if _, isRead := c.pages[number]; !isRead {
		return errUneven
	}
	return nil
}

// checkSeams makes sure that no record has only slipped between two pages while they were read. Equal totals on
// both show that, and otherwise the earlier page must be the same when it is read again.
func (c comparison) checkSeams(ctx context.Context, j *jumper, seams []int) error {
	for _, number := range seams {
		first, second := c.pages[number], c.pages[number+1]
		if first.total > 0 && second.total > 0 {
			continue
		}
		if number == 1 { // only the search itself leads there
			return errUneven
		}
		for _, again := range []int{number, number + 1} {
			before := c.pages[again].rows
			delete(c.pages, again)
			if err := c.mustJump(ctx, j, again); err != nil {
				return err
			}
			if !slices.Equal(before, c.pages[again].rows) {
				return errUneven
			}
		}
	}
	return nil
}

// duePages are those with unseen records that are to be read in this run.
func (c comparison) duePages(a alignment, isStillDue func(number) bool) (pages []int) {
	for i, n := range a.order {
		if page := int(a.assumedOn[i]); page > 0 && isStillDue(n) && !slices.Contains(pages[max(0, len(pages)-1):], page) {
			pages = append(pages, page)
		}
	}
	return pages
}

// inOrder turns the pages until the rest is as long as it was. With no total, it stops at the first page of known
// records, but only in an answer that has shown its new ones to come first.
func (c comparison) inOrder() error {
	isStillDue := c.walk.isStillDue
	if !c.walk.readsMore {
		// To reach a few rows costs all the pages before them, so it is cheaper to wait until all are due.
		isStillDue = c.walk.isOverdue
	}
	if c.total() == 0 && !c.leaf.newestFirst {
		c.walk.lacksCounts = true
		return errUneven
	}
	for !c.hasEnded() {
		e, ok := c.excerpt()
		if !ok {
			return errUneven
		}
		if e.rows == 0 {
			e.rows = c.rowsIfRestIsSame(e)
		}
		a := align(c.leaf.listed, e)
		due := c.duePages(a, isStillDue)
		isSettled := e.rows > 0 && len(a.unsettled)+len(due) == 0
		// With no total, a record that is missing at a page's end may only have slipped over it between two requests.
		mayHaveSlipped := c.total() == 0 && len(a.seams) > 0
		if isSettled && !mayHaveSlipped {
			return c.adopt(a)
		}
		const oneIn = 8 // a long answer is aligned again only after it has grown by so much
		until := slices.Max(append(due, c.turned+1+c.turned/oneIn))
		for turns := c.turned; turns < until && !c.hasEnded(); turns++ {
			if err := c.turn(); err != nil {
				return err
			}
		}
	}
	return errUneven
}

// rowsIfRestIsSame is the length of the answer if its latest page is a run of the old order, and the old records
// after that follow. It is 0 if that page is no such run.
func (c comparison) rowsIfRestIsSame(e excerpt) int {
	old, latest := c.leaf.listed, e.pages[c.turned]
	at := slices.Index(old, latest[0])
	if at < 0 || at+len(latest) >= len(old) || !slices.Equal(old[at:at+len(latest)], latest) {
		return 0
	}
	_, seen := recordsIn(&node{listed: c.inTurn})
	rest := slices.DeleteFunc(slices.Clone(old[at+len(latest):]), seen.has)
	return c.turned*e.size + len(rest)
}
