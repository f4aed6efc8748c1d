package incremental

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A record is missing once the whole stretch of the answer in which it stood has been read without it. To be
// called gone it needs more, wherever something else would explain that.

// gone returns the IDs of the records that the site no longer has. before are those that the tree had.
func (n *Night) gone(ctx context.Context, before []number) ([]string, error) {
	w := n.walk
	_, have := recordsIn(w.roots...)
	if len(w.gaps) == 0 {
		for i := range w.records.all {
			if w.records.all[i].isSeen() && !have.has(number(i)) && w.isOver { //nolint:gosec // it is one already
				return nil, unexplained("the site shows a record that none of its parts has")
			}
		}
	}
	var gone []string
	for _, number := range before {
		if !have.has(number) {
			gone = append(gone, w.records.all[number].id)
		}
	}
	const many, manyOneIn = 10, 10
	switch {
	case len(gone) == 0:
		return nil, nil
	case len(w.gaps) > 0 || !w.isOver:
		return nil, unexplained("records are missing, and some answers have failed")
	case len(gone)*manyOneIn >= len(before):
		return nil, unexplained("many records are missing")
	}
	if w.moves || n.past.standing.Moves {
		if err := n.confirmByOwnPages(ctx, gone); err != nil {
			return nil, err
		}
	}
	if len(gone) >= many {
		return gone, n.confirmInFreshSession(ctx)
	}
	return gone, nil
}

// confirmByOwnPages is for a site whose records move. One may have moved to where another was deleted, and no count would show it.
func (n *Night) confirmByOwnPages(ctx context.Context, ids []string) error {
	for _, id := range ids {
		isWithdrawn, err := n.form.IsWithdrawn(ctx, id)
		if err != nil {
			return err
		}
		if !isWithdrawn {
			return unexplained("a record that is missing may only have moved")
		}
	}
	return nil
}

// confirmInFreshSession is for a site that shows fewer records once a sign-in has lapsed. A few of the answers
// that have shrunk must have the same counts in a new session.
func (n *Night) confirmInFreshSession(ctx context.Context) error {
	if err := n.form.Renew(ctx); err != nil {
		return err
	}
	const few = 3
	w := n.walk
	var shrunk []*node // less those that have made way for their halves
	eachLeaf(w.roots, func(leaf *node) {
		if slices.Contains(w.shrunk, leaf) {
			shrunk = append(shrunk, leaf)
		}
	})
	second := &recount{walk: w, leaves: shrunk[:min(len(shrunk), few)]}
	if _, err := n.form.Run(ctx, second); err != nil {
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
		a, err := r.ask(ctx, leaf.query)
		if err == nil && a.total() == 0 {
			err = a.toTheEnd()
		}
		if a.close(); err != nil {
			return err
		}
		if a.total() == len(leaf.listed)+leaf.surplus && a.total() > 0 || a.hasEnded() && !a.hasFailed() && len(a.inTurn) == len(leaf.listed) {
			r.agreed++
		}
	}
	return nil
}
