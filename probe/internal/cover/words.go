package cover

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// wordSearch hands a root over to package sample, which searches it by words, when cutting cannot close it.
type wordSearch struct {
	search
	divider *divider
	opening *opening
	applied applications
}

// searchByWords is the last remedy for a root that cutting has left open, or that has an open part.
func (w wordSearch) searchByWords(ctx context.Context, o proof.Objection) error {
	t := w.tree.tasks[o.Node]
	if t == nil || w.tree.Stated || len(w.tree.Roots) == 0 {
		return nil
	}
	root := t.root()
	key := wordsOf(w.site.Space, root.node)
	if w.applied[key] || !slices.Contains(w.tree.Roots, root.node) || root.region().StandsAlone() {
		return nil
	}
	w.applied[key] = true
	defer w.applied.forget(tryOffers) // there are better answers to try them on by then

	// A listing that other queries have contradicted may only have been the site's latest records.
	if _, hasMore := w.opening.untried.Current(); hasMore && o.Reason == proof.Unlisted && root.node == w.tree.Roots[0] {
		if err := w.opening.tryWordings(ctx, root); err != nil || !w.tree.isOpen(root) {
			return err
		}
	}
	if went, err := w.goByPrefixes(ctx, root, false); err != nil || went && !w.tree.isOpen(root) {
		return err
	}
	if slices.ContainsFunc(w.site.Space.Ranges, func(r *space.Range) bool { return w.cutters.ofRange(r).isLimited }) {
		return nil // the site takes no word without a window
	}
	if err := w.words.Search(ctx, root.region(), w.meetsTotal(root)); err != nil {
		return err
	}
	if w.site.RepeatsOtherForms() {
		return errRepeats
	}
	if _, err := w.goByPrefixes(ctx, root, true); err != nil {
		return err
	}
	return w.askAsPreset(ctx, root)
}

// wordsOf stands for the search by words of a root, whichever of its parts calls for it.
func wordsOf(s *space.Space, root *proof.Node) application {
	return application{remedy: "words of a root", region: s.Key(root.Region.Plain())}
}

// meetsTotal returns a function that reports whether words have closed a root, or need not go on.
func (w wordSearch) meetsTotal(root *task) func() bool {
	return func() bool {
		a := root.answer
		statesMoreThanItLists := a.Observation != nil && a.Exact && a.Total > a.Rows
		mayMeet := statesMoreThanItLists && w.site.Found() >= a.Total // only then is the checker worth asking
		return w.site.IsCopy() || mayMeet && len(w.tree.check(root)) == 0
	}
}

// goByPrefixes cuts a root by a box that is known to take prefixes. As a last resort it also tests a box
// that nothing speaks for, since words find only whole names there.
func (w wordSearch) goByPrefixes(ctx context.Context, root *task, isLastResort bool) (went bool, err error) {
	const maxBoxes = 4
	s, status := w.site.Space, w.site.Status()
	hasOnlyRefused := !status.Answered && status.Errors > 0 // a blind test of prefixes would be refused too
	if !w.tree.isOpen(root) || isLastResort && hasOnlyRefused {
		return false, nil
	}
	for _, box := range s.Boxes[:min(len(s.Boxes), maxBoxes)] {
		x := w.cutters.ofBox(box)
		isCut := slices.ContainsFunc(root.node.Cuts, func(cut *proof.Cut) bool { return cut.By == x.field() })
		if isCut || box.ForCodes {
			continue
		}
		if !x.works {
			// Words do better than prefixes in a box that finds them anywhere in a record.
			isWorthTesting := isLastResort && !x.tested && !w.words.FindsWordsAnywhere(box)
			if !isWorthTesting {
				continue
			}
		}
		if root.answer.Observation == nil || len(root.answer.Sample) == 0 {
			root.answer, _ = w.site.Known(root.region())
		}
		if went, err = w.divider.cutBy(ctx, root, x); went || err != nil {
			if went && !root.hasMatches() {
				w.opening.way = []cutter{x}
			}
			return went, err
		}
	}
	return false, nil
}

// askAsPreset sends the form as its page has it, if nothing wider has brought a record.
func (w wordSearch) askAsPreset(ctx context.Context, root *task) error {
	if w.site.Found() > 0 || len(w.site.Space.Opening) == 0 || root.node != w.tree.Roots[0] {
		return nil
	}
	w.site.Tactic = "the form as it is preset"
	_, err := w.site.Read(ctx, ledger.Sample, w.site.Space.RegionOf(nil), survey.ToTheEnd)
	return err
}
