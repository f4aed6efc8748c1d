package incremental

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A record is missing once the whole stretch of the answer in which it stood has been read without it. That does
// not show it to be gone: its date may have been corrected, so that it now stands on a page which was not read.
// Either its own page must say that it is no more, or every answer must have been read whole.

// gone returns the IDs of the records that the site no longer has. before are those that the tree had.
// It adds the cost of any further session to the report.
func (u *Update) gone(ctx context.Context, before []number, report *probe.Report) ([]string, error) {
	missing, err := u.missing(before)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	isConfirmed, err := u.areWithdrawn(ctx, missing)
	if err == nil && !isConfirmed {
		u.walk.widen()
		if err = u.runSession(ctx, u.walk, report); err == nil {
			missing, err = u.missing(before)
		}
	}
	if err == nil && len(missing) >= manyMissing {
		err = u.confirmInFreshSession(ctx, report)
	}
	return missing, err
}

// manyMissing records, or one in so many, may be the work of a sign-in that has lapsed.
const manyMissing = 10

// missing returns the IDs of the records that the tree has lost, or why the walk cannot be trusted on them.
func (u *Update) missing(before []number) ([]string, error) {
	w := u.walk
	_, have := recordsIn(w.roots...)
	isWhole := w.isOver && len(w.gaps) == 0
	for i := range w.records.all {
		if isWhole && w.records.all[i].isSeen() && !have.has(number(i)) { //nolint:gosec // it is one already
			return nil, unexplained("the site shows a record that none of its parts has")
		}
	}
	lost := slices.DeleteFunc(slices.Clone(before), have.has)
	switch {
	case len(lost) == 0:
		return nil, nil
	case !isWhole:
		return nil, unexplained("records are missing, and some answers have failed")
	case len(lost)*manyMissing >= len(before):
		return nil, unexplained("many records are missing")
	}
	return u.idsOf(lost), nil
}

// areWithdrawn reports whether some missing records cannot be anywhere else on the site.
func (u *Update) areWithdrawn(ctx context.Context, ids []string) (bool, error) {
	isAllRead := true
	eachLeaf(u.walk.roots, func(leaf *node) { isAllRead = isAllRead && leaf.isReadWhole })
	if isAllRead {
		return true, nil
	}
	for _, id := range ids {
		if isWithdrawn, err := u.form.IsWithdrawn(ctx, id); !isWithdrawn {
			return false, err
		}
	}
	return true, nil
}

// confirmInFreshSession is for a site that shows fewer records once a sign-in has lapsed. The answers
// that have shrunk must have the same counts in a new session.
func (u *Update) confirmInFreshSession(ctx context.Context, report *probe.Report) error {
	if err := u.form.Renew(ctx); err != nil {
		return err
	}
	second := &recount{walk: u.walk}
	eachLeaf(u.walk.roots, func(leaf *node) {
		if leaf.hasShrunk {
			second.leaves = append(second.leaves, leaf)
		}
	})
	if err := u.runSession(ctx, second, report); err != nil {
		return err
	}
	if second.agreed < len(second.leaves) {
		return unexplained("many records are missing, and no count in a fresh session bears that out")
	}
	return nil
}

// recount is the strategy that asks again for the counts of some leaves.
type recount struct {
	*walk
	leaves []*node
	agreed int
}

func (r *recount) Probe(ctx context.Context, s *probe.Session) error {
	r.session = s
	for _, leaf := range r.leaves {
		agrees, err := r.agrees(ctx, leaf)
		if err != nil {
			return err
		}
		if agrees {
			r.agreed++
		}
	}
	return nil
}

func (r *recount) agrees(ctx context.Context, leaf *node) (bool, error) {
	a, err := r.ask(ctx, leaf.query)
	defer a.close()
	if err != nil || a.total() > 0 {
		return a.total() == len(leaf.listed)+leaf.surplus, err
	}
	err = a.toTheEnd()
	return !a.hasFailed() && len(a.inTurn) == len(leaf.listed), err
}
