package cover

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// The checker's tree holds only regions and cuts. Beside each of its nodes a cover keeps a task, with what
// it needs to go on working there and what the checker must not rely on.

// task is the work on one node.
type task struct {
	node    *proof.Node
	answer  survey.Answer // its Observation is nil until the region has been asked for
	parent  *task         // nil for a root
	purpose ledger.Purpose

	first []cutter // the dimensions to cut by without asking, since the site answers nothing wider
	avoid []cutter // the dimensions that it must not be cut by
	// isSecondWay says that it is part of a second way through a region, which is given up at its first loss.
	isSecondWay bool
	unordered   bool // the order of its answer must not be used to cut it
	isDivided   bool // cutting it has been tried
}

func (t *task) region() space.Region { return t.node.Region }

func (t *task) root() *task {
	for t.parent != nil {
		t = t.parent
	}
	return t
}

// hasMatches reports whether the region has been asked for, and the site found something.
func (t *task) hasMatches() bool { return t.answer.Observation != nil && t.answer.HasMatches() }

// isRefused reports whether the site gave no answer for a task.
func (t *task) isRefused() bool {
	a := t.answer
	return a.Observation != nil && a.Rows == 0 && a.End >= ledger.Failed
}

// mayHaveTooMany reports whether a refusal may mean "too many matches", in words that we do not know.
// It cannot, once the site has answered for a wider region.
func (t *task) mayHaveTooMany() bool {
	const maxDepth = 3 // of refusals within refusals, each of which costs some requests
	depth := 0
	for whole := t.parent; whole != nil; whole = whole.parent {
		if a := whole.answer; a.Observation != nil && a.End != ledger.Refused {
			return false
		}
		depth++
	}
	return depth > 0 && depth <= maxDepth
}

// taskTree is the checker's tree, with the task of each node.
type taskTree struct {
	*proof.Tree
	site  *survey.Site
	tasks map[*proof.Node]*task
}

func newTaskTree(site *survey.Site, tree *proof.Tree) *taskTree {
	return &taskTree{Tree: tree, site: site, tasks: map[*proof.Node]*task{}}
}

// newTask returns the task of a new node, which is neither a root nor a part yet.
func (tr *taskTree) newTask(region space.Region, purpose ledger.Purpose) *task {
	t := &task{node: &proof.Node{Region: region}, purpose: purpose}
	tr.tasks[t.node] = t
	return t
}

func (tr *taskTree) addRoot(region space.Region) *task {
	t := tr.newTask(region, ledger.Needed)
	tr.Roots = append(tr.Roots, t.node)
	return t
}

// taskOf returns the task of an objection's node, with the ledger's latest answer, or nil.
func (tr *taskTree) taskOf(o proof.Objection) *task {
	t := tr.tasks[o.Node]
	if t == nil {
		return nil
	}
	if isOutdated := o.Answer != nil && t.answer.Observation != o.Answer; isOutdated || len(t.answer.Sample) == 0 {
		t.answer, _ = tr.site.Known(t.region())
	}
	return t
}

// isUnlisted reports whether a root has records, though its own answer had none.
func (tr *taskTree) isUnlisted(root *proof.Node) bool {
	a, ok := tr.site.Known(root.Region)
	return (!ok || !a.HasMatches()) && slices.ContainsFunc(tr.site.Ledger.Observations(), func(o *ledger.Observation) bool {
		return o.Rows > 0 && root.Region.Contains(o.Region)
	})
}

// objections are the checker's, to the whole tree.
func (tr *taskTree) objections() []proof.Objection {
	return proof.Check(tr.site.Space, tr.site.Ledger, tr.Tree).Objections
}

// check returns the checker's objections to one task's region and its parts.
func (tr *taskTree) check(t *task) []proof.Objection {
	return proof.CheckNode(tr.site.Space, tr.site.Ledger, t.node)
}

// isOpen reports whether a task's region lacks records, or has no basis for an estimate.
func (tr *taskTree) isOpen(t *task) bool {
	return slices.ContainsFunc(tr.check(t), func(o proof.Objection) bool { return o.Reason.Allows() < proof.Estimated })
}
