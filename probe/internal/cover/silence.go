package cover

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// retrier has the remedies for an answer that failed, or that listed nothing and did not say why.
type retrier struct {
	search
	divider *divider
	retries int // the regions that have been asked for again
}

// explainSilence finds out whether a page that lists nothing, and does not say why, means "no match".
// It asks for a word that no record has, to compare with, and then whether the site still lists records.
func (r *retrier) explainSilence(ctx context.Context, o proof.Objection) error {
	boxes := r.site.Space.Boxes
	at := slices.IndexFunc(boxes, func(b *space.Box) bool { return !b.ForCodes })
	hasAsked := slices.ContainsFunc(r.site.Ledger.Observations(), func(o *ledger.Observation) bool { return proof.AsksNonsense(o.Region) })
	if at >= 0 && !hasAsked && !o.Region.StandsAlone() {
		nonsense := o.Region.With(space.Words{Box: boxes[at], Text: space.Nonsense})
		if _, err := r.site.Read(ctx, ledger.Trial, nonsense, survey.AfterOnePage); err != nil {
			return err
		}
	}
	return r.askControl(ctx, o.Answer)
}

// askControl repeats a query that has worked, unless the site has listed records since an answer, or has
// just been seen not to.
func (r *retrier) askControl(ctx context.Context, since *ledger.Observation) error {
	if r.site.Ledger.WorkedAfter(since) {
		return nil
	}
	for _, o := range slices.Backward(r.site.Ledger.Observations()) {
		if o.Purpose == ledger.Control && o.Time > since.Time {
			return nil
		}
		if len(o.Records) > 0 {
			r.site.Tactic = "see whether the site still answers"
			_, err := r.site.Reread(ctx, ledger.Control, o.Region, survey.AfterOnePage)
			return err
		}
	}
	return nil
}

// retry asks once more for a region whose answer failed, or was not understood.
func (r *retrier) retry(ctx context.Context, o proof.Objection) error {
	const maxRetries = 20
	if r.retries == maxRetries || !r.site.Status().Answered {
		return nil
	}
	r.retries++
	t := r.tree.tasks[o.Node]
	a, err := r.site.Reread(ctx, o.Answer.Purpose, o.Region, func(a survey.Answer) bool { return t != nil && r.cutters.willCut(t, a) })
	switch {
	case err != nil:
		return err
	case a.Silent:
		return r.askControl(ctx, a.Observation)
	case t != nil && a.End != ledger.Failed && len(t.node.Cuts) == 0:
		t.answer = a
		return r.divider.close(ctx, t)
	}
	return nil
}

// askRootAgain repeats a root whose page was not understood, or whose total was not. The judge has learned
// from the site's other answers since, and may now find a total there that closes the root.
func (r *retrier) askRootAgain(ctx context.Context, o proof.Objection) error {
	a, ok := r.site.Known(o.Region)
	if !ok || a.Attempt > 1 {
		return nil
	}
	if lacksTotal := a.Rows > 0 && a.Total == 0 && r.site.Ledger.TotalsHold(); !a.Silent && !lacksTotal {
		return nil
	}
	_, err := r.site.Reread(ctx, ledger.Trial, o.Region, survey.AfterOnePage)
	return err
}
