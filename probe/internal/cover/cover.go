// Package cover reads a search region by region, until package proof has nothing left to object to.
//
// It takes an open region and asks for it. If the answer is capped, or the site will not answer so
// wide a question, it cuts the region along the cheapest dimension and goes on with the parts
// (divide.go). A required select, a form that insists on dates, a walk through prefixes and a recipe's
// list of values are all that one case. On a register that shows 100 matches:
//
//	everything                  states 260 matches, and lists 100: cut by town
//	town=Ashby                  70
//	town=Brook                  190, so it is cut again, by windows of dates
//	town=Brook, to=2021-03-04   85
//	town=Brook, from=2021-03-04 ...
//
// It concludes nothing itself. When a region has been worked on, the checker says what is still open,
// and each of its objections has a remedy (worklist.go). The tree of cuts that is left is the certificate.
package cover

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// Cover is the work on one search. It is not safe for concurrent use.
type Cover struct {
	site  *survey.Site
	tree  *proof.Tree
	words *sample.Sampler
	known Known

	tasks   map[*proof.Node]*task
	divided map[uint64]*task // by the key of their regions
	cutters map[*space.Field]cutter
	opening opening
	work    worklist
	negator *negation // nil until it is needed
	places  *places   // nil unless a required box takes codes
}

// Known is what a recipe says, or will say, of how to ask a search. It only changes the order of the
// trials, so a listing that has stopped matching everything is found out as any other is.
type Known struct {
	MatchAll space.Query // that listed everything
	Prefixes string      // the box to walk by its beginnings
	Letters  int         // of the shortest
	Split    []string    // the fields to cut by, best first
	Cap      int
}

// New returns a cover that adds its work to a tree.
func New(site *survey.Site, tree *proof.Tree, known Known) *Cover {
	c := &Cover{site: site, tree: tree, known: known}
	c.tasks, c.divided, c.cutters = map[*proof.Node]*task{}, map[uint64]*task{}, map[*space.Field]cutter{}
	c.words = sample.New(site)
	c.words.ReadAll = c.ReadAll
	c.opening.Cover, c.work.Cover = c, c
	site.Listen(c.observe)
	return c
}

// task is the work on one node.
type task struct {
	node    *proof.Node
	answer  survey.Answer // its Observation is nil until the region has been asked for
	parent  *task         // nil for a root
	purpose ledger.Purpose

	first []cutter // to cut by without asking, since the site answers nothing wider
	avoid []cutter // that it must not be cut by
	// isSpare says that it is part of a second way through a region, which is given up at its first loss.
	isSpare   bool
	unordered bool // its order is of no use
	isDivided bool // cutting it has been tried
}

func (t *task) region() space.Region { return t.node.Region }

func (c *Cover) newTask(region space.Region, purpose ledger.Purpose) *task {
	t := &task{node: &proof.Node{Region: region}, purpose: purpose}
	c.tasks[t.node] = t
	return t
}

// errRepeats unwinds the work on a search whose records another form has given.
var errRepeats = errors.New("the search repeats another")

// Everything asks until every record is found, or no further query would pay.
func (c *Cover) Everything(ctx context.Context) error {
	required := requirements{Cover: c}
	if isWalked, err := required.walkIfNumbered(ctx); isWalked || err != nil {
		return err
	}
	if err := required.fill(ctx); err != nil {
		return err
	}
	c.site.OwnRecordsOnly = !c.tree.Stated
	err := c.opening.open(ctx, c.addRoot(space.Region{}))
	if err == nil {
		err = c.work.run(ctx)
	}
	if errors.Is(err, errRepeats) {
		err = c.lookForOwnRecords(ctx)
	}
	const staticAnswers = 3
	switch {
	case err != nil:
		return err
	case c.site.Found() == 0:
		return required.explainNothingFound()
	case c.tree.Stated:
	case c.site.IsStatic(staticAnswers):
		return survey.Static
	case c.site.Status().Fresh == 0 || c.site.RepeatsOtherForms():
		return survey.Duplicate
	}
	return nil
}

// lookForOwnRecords gives a search that has repeated another a few words. If they bring records of
// its own, it is gone through after all.
func (c *Cover) lookForOwnRecords(ctx context.Context) error {
	isDecided := func() bool { return c.site.IsCopy() || !c.site.RepeatsOtherForms() }
	if err := c.words.Search(ctx, space.Region{}, isDecided); err != nil || c.site.RepeatsOtherForms() {
		return err
	}
	c.site.OwnRecordsOnly, c.tree.Roots, c.work = false, nil, worklist{Cover: c}
	c.opening = opening{Cover: c, chosen: c.opening.chosen}
	if err := c.opening.open(ctx, c.addRoot(space.Region{})); err != nil {
		return err
	}
	return c.work.run(ctx)
}

func (c *Cover) addRoot(region space.Region) *task {
	t := c.newTask(region, ledger.Needed)
	c.tree.Roots = append(c.tree.Roots, t.node)
	return t
}

// ReadAll reads all the matches of a region, in parts if it is capped. The answer's counts include the parts'.
func (c *Cover) ReadAll(ctx context.Context, purpose ledger.Purpose, region space.Region) (survey.Answer, error) {
	if t := c.divided[c.site.Space.Key(region)]; t != nil && t.answer.Observation != nil {
		a := t.answer
		a.New, a.Requests = 0, 0
		return a, nil
	}
	t := c.newTask(region, purpose)
	found, requests := c.site.Found(), c.site.Status().Requests
	err := c.close(ctx, t)
	if errors.Is(err, errRepeats) {
		err = nil // the caller is looking for records of the search's own
	}
	// A value that the site does not take is no loss.
	if a := t.answer; purpose == ledger.Needed && a.Observation != nil && a.End != ledger.Refused {
		c.tree.Wanted = append(c.tree.Wanted, t.node)
	}
	a := t.answer
	a.New, a.Requests = c.site.Found()-found, c.site.Status().Requests-requests
	return a, err
}

// Confirmed is what has worked, for a recipe.
func (c *Cover) Confirmed() Known {
	known := Known{Cap: c.site.Ledger.Cap()}
	if len(c.tree.Roots) == 0 || c.tree.Stated {
		return known
	}
	root := c.tree.Roots[0]
	known.MatchAll = space.Merged(root.Region.Wording(), c.opening.chosen)
	if box, ok := c.opening.walkedBox(); ok {
		known.Prefixes, known.Letters = box.box.Name, box.least
	}
	for level := []*proof.Node{root}; len(level) > 0; {
		var parts []*proof.Node
		for _, n := range level {
			for _, cut := range n.Cuts[:min(len(n.Cuts), 1)] {
				if parts = append(parts, cut.Parts...); len(cut.Parts) > 1 { // one part only states a range that the site insists on
					known.Split = appendNew(known.Split, cut.By.Name)
				}
			}
		}
		level = parts
	}
	return known
}
