package replay

import (
	"context"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// keptOutcome writes down how complete a form's records are. A refresh that finds nothing new repeats that verdict.
type keptOutcome struct {
	entries *entries
	now     func() time.Time
	tree    *certificate.Tree // the queries on which the verdict rests; nil before a session has ended
}

// NoteTree is told the tree of each session. The verdict rests on the last one's.
func (k *keptOutcome) NoteTree(tree certificate.Tree) { k.tree = &tree }

const outcomeKey = "outcome"

// HasOutcome reports whether this run has begun a journal for a form.
func HasOutcome(ctx context.Context, site store.DurableSite, form string) (bool, error) {
	entry, err := site.Recall(ctx, form, outcomeKey)
	return entry != nil, err
}

// Conclude keeps how the form stands and the tree on which that rests, for the next refresh.
func (k *keptOutcome) Conclude(report probe.Report) {
	k.entries.write(outcomeKey, store.Entry{At: k.now(), Outcome: &probe.Report{
		Stop: report.Stop, Completeness: report.Completeness, Estimate: report.Estimate,
		Evidence: report.Evidence, Assumptions: slices.DeleteFunc(slices.Clone(report.Assumptions), holdsForOneRun),
	}})
	if k.tree != nil {
		k.entries.write("tree", store.Entry{Tree: k.tree})
	}
}
