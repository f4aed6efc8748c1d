package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// negation divides a query with the box's "not" operator. It asks for a word whose matches fit under
// the cap, and then for the rest without that word, until the rest fits too. No record comes twice,
// and the totals check each step.
type negation struct {
	box      string
	operator string // as it is written before a word; empty if the box is not known to have one
	failed   bool
}

const (
	maxNegated  = 40 // words of one query
	negatedFill = 0.8
)

// learn takes the operator from a trial that matched everything.
func (n *negation) learn(box *formmodel.Field, typed []string) {
	if len(typed) == 1 && strings.HasSuffix(typed[0], nonsense) {
		n.box, n.operator = box.Name, strings.TrimSuffix(typed[0], nonsense)
	}
}

func (n *negation) merit(reading, int) int { return lastResort + 1 }

func (n *negation) divides(q formmodel.Query) bool {
	return !n.failed && slices.Equal(q[n.box], []string{n.operator + nonsense})
}

func (n *negation) divide(ctx context.Context, p *planner, whole reading, rest []dimension) (t division, err error) {
	left, without, used := whole, "", map[string]bool{}
	for range maxNegated {
		s := partWords{column: column{}, seen: map[uint64]bool{}, used: used}
		s.add(left)
		word, ok := s.choose(negatedFill * float64(p.cap.size) / float64(max(p.cap.matches(left), 2*p.cap.size, 1)))
		if !ok || operatorWords[word] {
			break
		}
		with, err := p.read(ctx, Needed, query.With(whole.query, n.box, word+without), p.cap.overflows)
		if err != nil {
			return t, err
		}
		if len(with.sample) == 0 || with.capped {
			p.mark(with, IsSettled) // its matches stay among the rest
			continue
		}
		without += " " + n.operator + word
		next, err := p.read(ctx, Trial, query.With(whole.query, n.box, strings.TrimSpace(without)), p.cap.overflows)
		if err != nil {
			return t, err
		}
		if next.rejected() || slices.ContainsFunc(next.sample, func(r response.Record) bool { return r.ID == with.sample[0].ID }) ||
			p.cap.trusts(left) && next.matches()+with.records != left.total {
			n.failed = true
			break
		}
		t.matches, left = t.matches+with.records, next
		if !left.capped {
			_, err = p.readRest(ctx, left, rest)
			return t.plus(division{matches: left.records}), err
		}
	}
	return t.plus(division{leavesOut: true}), nil
}
