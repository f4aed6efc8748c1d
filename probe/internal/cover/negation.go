package cover

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// negation cuts a region with the main box's "not" operator. It asks for a word whose matches fit under
// the cap, and then for the rest without that word, until the rest fits too. No record comes twice:
//
//	oak    elm -oak    yew -oak -elm    * -oak -elm -yew
type negation struct {
	box *space.Box
	// How the site writes "not" after a wildcard, once that has been tried. not is empty if it has no way.
	isTried bool
	not     string
	mode    space.Query
}

func (n *negation) field() *space.Field { return &n.box.Field }

func (n *negation) merit(*task, int) int { return lastResort + 1 }

// divides holds where the box is asked for everything, by a wildcard or by "not" a word that no record has.
func (n *negation) divides(r space.Region) bool {
	typed := n.typed(r)
	isWildcard := len(typed) == 1 && strings.ContainsAny(typed, space.Wildcards)
	mayHaveOperator := !n.isTried || n.not != ""
	return strings.HasSuffix(typed, space.Nonsense) || isWildcard && mayHaveOperator
}

func (n *negation) typed(r space.Region) string { return strings.Join(r.Wording()[n.box.Name], "") }

// syntax returns the bound that rules nothing out yet. ok is false if the site has no "not".
func (n *negation) syntax(ctx context.Context, d *division, known *sample.Vocabulary) (ruledOut space.Words, ok bool, err error) {
	typed := n.typed(d.whole.region())
	if not, isNegated := strings.CutSuffix(typed, space.Nonsense); isNegated {
		return space.Words{Box: n.box, Not: not}, true, nil
	}
	if !n.isTried {
		n.isTried, err = true, n.findOperator(ctx, d, known, typed)
	}
	return space.Words{Box: n.box, Not: n.not, All: typed}, n.not != "", err
}

// findOperator tries the ways to write "not" in each of the box's modes. One works if a common word, so
// written, takes the records that have it out of the answer and leaves others.
func (n *negation) findOperator(ctx context.Context, d *division, known *sample.Vocabulary, wildcard string) error {
	const commonShare = 0.3
	first := d.sample()[:min(len(d.sample()), d.site.PageSize())]
	word, ok := known.ChooseFrom(first, commonShare)
	if !ok {
		return nil
	}
	hasWord := func(r space.Record) bool { return slices.Contains(sample.WordsOf(r), word) }
	s := d.site.Space
	for _, mode := range append(slices.Clone(s.OtherModes), nil) {
		for _, not := range []string{s.Syntax.Operator("NOT") + " ", "-"} {
			rest := d.whole.region().Reworded(mode).With(space.Words{Box: n.box, Not: not, All: wildcard, Without: []string{word}})
			a, err := d.site.Read(ctx, ledger.Trial, rest, survey.AfterOnePage)
			if err != nil {
				return err
			}
			if a.Rows > 0 && !d.repeatsWhole(a) && !slices.ContainsFunc(a.Sample, hasWord) {
				n.not, n.mode = not, mode
				return nil
			}
		}
	}
	return nil
}

func (n *negation) cut(ctx context.Context, d *division) (bool, error) {
	const (
		maxWords  = 200
		maxLength = 1500 // bytes of the words that are ruled out, which must fit in an address
		fill      = 0.8  // of the cap, that a word's matches should take
	)
	var known sample.Vocabulary
	known.Add(d.sample())
	ruledOut, ok, err := n.syntax(ctx, d, &known)
	if !ok || err != nil {
		return false, err
	}
	l := d.site.Ledger
	rest := remainder{sample: d.sample(), matches: l.Matches(d.whole.answer.Observation)}
	for range maxWords {
		word, ok := known.ChooseFrom(rest.sample, fill*float64(l.Longest())/float64(max(rest.matches, 2*l.Longest(), 1)))
		if !ok || len(strings.Join(ruledOut.Without, " "+ruledOut.Not)) > maxLength {
			break
		}
		with := ruledOut
		with.Text = word
		t := n.part(d, with)
		if err := d.lookUntil(ctx, t, d.capacity.overflows); err != nil {
			return false, err
		}
		if known.Add(t.answer.Sample); t.answer.Rows == 0 || d.capacity.isFull(t.answer) {
			continue // its matches stay among the rest
		}
		if err := d.add(ctx, t); err != nil {
			return false, err
		}
		ruledOut.Without = append(slices.Clip(ruledOut.Without), word)
		if rest.subtract(t.answer.Observation); rest.isKnown(l, len(ruledOut.Without)) {
			continue
		}
		left := n.part(d, ruledOut)
		if err := d.lookUntil(ctx, left, d.capacity.overflows); err != nil {
			return false, err
		}
		if left.answer.Rejected() || slices.Contains(left.answer.Records, t.answer.Records[0]) {
			return false, nil // the site takes no more than one "not"
		}
		if !d.capacity.isFull(left.answer) {
			return true, d.add(ctx, left)
		}
		known.Add(left.answer.Sample)
		rest = remainder{sample: left.answer.Sample, matches: l.Matches(left.answer.Observation)}
	}
	return false, nil
}

func (n *negation) part(d *division, words space.Words) *task {
	t := d.part(words)
	t.node.Region = t.node.Region.Reworded(n.mode)
	return t
}

// remainder is what is known of the records that have none of the words so far.
type remainder struct {
	sample  []space.Record
	matches int
}

func (r *remainder) subtract(part *ledger.Observation) {
	taken := ledger.SetOf(part)
	r.sample = slices.DeleteFunc(slices.Clone(r.sample), func(record space.Record) bool { return taken.Has(record.Number) })
	r.matches -= part.Rows
}

// isKnown reports whether asking for the remainder would show nothing of use: it is still over the cap, there
// are records to take the next word from, and the site has been seen to rule out several words at once.
func (r *remainder) isKnown(l *ledger.Ledger, ruledOut int) bool {
	const several, leastSample = 2, 4
	return ruledOut > several && len(r.sample) >= leastSample && r.matches > l.Longest()
}
