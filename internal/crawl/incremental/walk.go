package incremental

import (
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// probesPerRun is how many evenly spaced parts are compared although the whole has its old count.
const probesPerRun = 8

// unexplained is why the counts cannot tell what has changed, so that every answer has to be read.
type unexplained string

func (u unexplained) Error() string { return string(u) }

const errAddedRecords unexplained = "the judge adds records that the site does not count"

// walk is the strategy that compares a form's tree with the site. It goes down from each root, and leaves a part
// alone if the site's count of the whole is met without it and none of its records is due.
type walk struct {
	records  *records
	schedule schedule
	roots    []*node
	ranges   certificate.Ranges
	today    int64
	lastDay  int64   // of the last run
	shift    float64 // from 0 to 1; it moves the places that are sampled, and is another each day

	cap, longest int
	readsAll     bool // every leaf is to be read whole
	readsMore    bool // a record is more than its row: it has its own page read, or documents

	session *probe.Session
	live    func(context.Context, probe.Question) (probe.Answer, error)
	open    *answer // the one that is being read
	jumps   int     // requests for pages out of turn, which the session does not count

	// What has come of it:
	isOver      bool // it has come to its end, and was not cut short by the site
	gaps        []probe.Gap
	lacksCounts bool // some answer had neither a total nor an order to go by
}

// Probe compares each root.
func (w *walk) Probe(ctx context.Context, s *probe.Session) error {
	w.session = s
	for _, root := range w.roots {
		if err := w.visit(ctx, root, probesPerRun/len(w.roots)); errors.Is(err, errOverflows) {
			return unexplained(err.Error())
		} else if err != nil {
			return err
		}
	}
	w.isOver = true
	return nil
}

// widen has the next session read whole every leaf that has not been.
func (w *walk) widen() {
	w.readsAll, w.isOver = true, false
	var reopen func([]*node)
	reopen = func(nodes []*node) {
		for _, n := range nodes {
			n.isVisited = n.isReadWhole
			for _, c := range n.cuts {
				reopen(c.parts)
			}
		}
	}
	reopen(w.roots)
}

// send gets a page, and shows it to the answer that is being read.
func (w *walk) send(ctx context.Context, q probe.Question, isInTurn bool) (probe.Answer, error) {
	a, err := w.live(ctx, q)
	// The session may send queries of its own meanwhile, as to see whether the site is down.
	isOfOpenAnswer := w.open != nil && queryText(q.Query) == queryText(w.open.query)
	if err != nil || a.Verdict != response.Results || !isOfOpenAnswer {
		return a, err
	}
	if len(private.Of(&a).Added) > 0 {
		return a, errAddedRecords
	}
	rows := make([]number, len(a.Records))
	for i, record := range a.Records {
		rows[i], _ = w.records.find(record.ID)
	}
	w.open.note(q.Page, pageOf(a, rows), isInTurn)
	return a, nil
}

// isStillDue reports whether a record is due, and has not come yet.
func (w *walk) isStillDue(n number) bool { return w.records.all[n].isDue && !w.records.all[n].isSeen() }

func (w *walk) isOverdue(n number) bool {
	return w.isStillDue(n) && w.schedule.isOverdue(w.records.all[n].read)
}

// isDue reports whether something at or below a node has gone unchecked for too long.
func (w *walk) isDue(n *node) (isDue bool) {
	eachLeaf([]*node{n}, func(leaf *node) { isDue = isDue || w.isLeafDue(leaf) })
	return isDue
}

func (w *walk) isLeafDue(leaf *node) bool {
	return w.readsAll || w.schedule.isOverdue(leaf.checked) || slices.ContainsFunc(leaf.listed, w.isStillDue)
}

// fail leaves a node as it was, for the next run.
func (w *walk) fail(n *node, page probe.Outcome) {
	n.hasFailed = true
	w.gaps = append(w.gaps, probe.Gap{Cause: page.Gap, Query: n.query, Detail: page.Reason})
}

// visit brings a node up to date, once in a run.
func (w *walk) visit(ctx context.Context, n *node, probes int) error {
	if n.isVisited {
		return nil
	}
	n.isVisited = true
	if n.isLeaf() {
		return w.compareLeaf(ctx, n, probes)
	}
	var whole *count
	if n.isCounted {
		var err error
		if whole, err = w.count(ctx, n); err != nil || n.hasFailed {
			return err
		}
	}
	for _, c := range n.cuts {
		if err := w.visitParts(ctx, n, c, whole, probes); err != nil {
			return err
		}
		n.hasFailed = n.hasFailed || slices.ContainsFunc(c.parts, func(part *node) bool { return part.hasFailed })
	}
	if whole != nil && !n.hasFailed && !whole.isMetBy(n.surplus, n) {
		return unexplained("the site counts other records than its parts have")
	}
	return nil
}

// count is what the first page of an answer says of a region.
type count struct {
	total int
	shown []number
}

// count asks for a node's first page. It returns nil if that has no total.
func (w *walk) count(ctx context.Context, n *node) (*count, error) {
	a, err := w.ask(ctx, n.query)
	defer a.close()
	switch {
	case err != nil:
		return nil, err
	case a.hasFailed():
		w.fail(n, a.last)
	case a.last.Verdict == response.Empty:
		return &count{}, nil
	case a.last.Total > 0 && !a.last.Approximate:
		return &count{total: a.last.Total, shown: a.inTurn}, nil
	}
	return nil, nil //nolint:nilnil // a region need not have a count
}

// isMetBy reports whether some nodes have just so many records, and all that the page showed.
func (c *count) isMetBy(surplus int, nodes ...*node) bool {
	listed, have := recordsIn(nodes...)
	return len(listed)+surplus == c.total && !slices.ContainsFunc(c.shown, func(n number) bool { return !have.has(n) })
}

// visitParts visits the parts that are due, a few others, and then as many as it takes to meet the whole's count.
// whole is nil if there is none.
func (w *walk) visitParts(ctx context.Context, n *node, c *cut, whole *count, probes int) error {
	if c.isByWindows() {
		return windows{w, n, c}.visit(ctx, whole, probes)
	}
	for i, part := range c.parts {
		if whole == nil || isProbed(i, len(c.parts), probes, w.shift) || w.isDue(part) {
			if err := w.visitPart(ctx, part, probes/len(c.parts)); err != nil {
				return err
			}
		}
	}
	for _, part := range c.parts {
		if part.isVisited {
			continue
		}
		if whole.isMetBy(n.surplus, n) {
			break
		}
		if err := w.visitPart(ctx, part, 0); err != nil {
			return err
		}
	}
	return nil
}

// visitPart is visit for a part that cannot be cut further.
func (w *walk) visitPart(ctx context.Context, part *node, probes int) error {
	err := w.visit(ctx, part, probes)
	if errors.Is(err, errOverflows) || errors.Is(err, errRefused) {
		return unexplained(err.Error())
	}
	return err
}

// isProbed picks so many of some parts, at even distances.
func isProbed(i, parts, probes int, shift float64) bool {
	place := func(i int) int { return int(float64(i*probes)/float64(parts) + shift) }
	return probes >= parts || place(i+1) > place(i)
}
