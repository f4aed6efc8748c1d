package cover

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// searchByWords is the last remedy for a root that cutting has left open, or that has an open part.
func (w *worklist) searchByWords(ctx context.Context, o proof.Objection) error {
	t := w.tasks[o.Node]
	if t == nil || w.tree.Stated || len(w.tree.Roots) == 0 {
		return nil
	}
	root := t.root()
	key := w.wordsOf(root.node)
	if w.applied[key] || !slices.Contains(w.tree.Roots, root.node) || root.region().StandsAlone() {
		return nil
	}
	w.applied[key] = true
	defer w.forget(tryOffers) // there are better answers to try them on by then

	// A listing that other queries have contradicted may only have been the site's latest records.
	if _, hasMore := w.opening.untried.Current(); hasMore && o.Reason == proof.Unlisted && root.node == w.tree.Roots[0] {
		if err := w.opening.tryWordings(ctx, root); err != nil || !w.isOpen(root) {
			return err
		}
	}
	if went, err := w.goByPrefixes(ctx, root, false); err != nil || went && !w.isOpen(root) {
		return err
	}
	if slices.ContainsFunc(w.site.Space.Ranges, func(r *space.Range) bool { return w.rangeCutter(r).isLimited }) {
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
func (w *worklist) wordsOf(root *proof.Node) application {
	return application{remedy: "words of a root", region: w.site.Space.Key(root.Region.Plain())}
}

func (w *worklist) isOpen(t *task) bool {
	return slices.ContainsFunc(w.check(t), func(o proof.Objection) bool { return o.Reason.Allows() < proof.Estimated })
}

// meetsTotal returns a function that reports whether words have closed a root, or need not go on.
func (w *worklist) meetsTotal(root *task) func() bool {
	return func() bool {
		a := root.answer
		mayMeet := a.Observation != nil && a.Exact && a.Total > a.Rows && w.site.Found() >= a.Total
		return w.site.IsCopy() || mayMeet && len(w.check(root)) == 0
	}
}

// goByPrefixes cuts a root by a box that is known to take prefixes. As a last resort it also tests a box
// that nothing speaks for, since words find only whole names there.
func (w *worklist) goByPrefixes(ctx context.Context, root *task, isLastResort bool) (went bool, err error) {
	const maxBoxes = 4
	s, status := w.site.Space, w.site.Status()
	if !w.isOpen(root) || !status.Answered && status.Errors > 0 && isLastResort {
		return false, nil
	}
	for _, box := range s.Boxes[:min(len(s.Boxes), maxBoxes)] {
		x := w.prefixCutter(box)
		isCut := slices.ContainsFunc(root.node.Cuts, func(cut *proof.Cut) bool { return cut.By == x.field() })
		if isCut || box.ForCodes || !x.works && (x.tested || !isLastResort || w.words.FindsWordsAnywhere(box)) {
			continue
		}
		if root.answer.Observation == nil || len(root.answer.Sample) == 0 {
			root.answer, _ = w.site.Known(root.region())
		}
		if went, err = w.cutBy(ctx, root, x); went || err != nil {
			if went && (root.answer.Observation == nil || !root.answer.HasMatches()) {
				w.opening.way = []cutter{x}
			}
			return went, err
		}
	}
	return false, nil
}

// askAsPreset sends the form as its page has it, if nothing wider has brought a record.
func (w *worklist) askAsPreset(ctx context.Context, root *task) error {
	if w.site.Found() > 0 || len(w.site.Space.Opening) == 0 || root.node != w.tree.Roots[0] {
		return nil
	}
	w.site.Tactic = "the form as it is preset"
	_, err := w.site.Read(ctx, ledger.Sample, w.site.Space.RegionOf(nil), survey.ToTheEnd)
	return err
}
