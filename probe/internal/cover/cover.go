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
// and each of its objections has a remedy. The tree of cuts that is left is what the checker judges at the end.
//
// A [Cover] only puts these parts together, and each keeps what it has learned to itself:
//
//	requirements   fills the fields that the site insists on                 required.go
//	opening        finds a way to ask for everything                         opening.go
//	divider        reads one region, in parts if it is capped                divide.go
//	cutters        choose the parts, along a list, a range or a box          cutters.go
//	worklist       gives each of the checker's objections to its remedy      worklist.go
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
	search
	divider *divider
	opening *opening
	nearby  *nearbyPlaces
	work    *worklist
}

// search is what nearly every part of a cover works with.
type search struct {
	site     *survey.Site
	tree     *taskTree
	capacity capacity
	cutters  *cutters
	words    *sample.Sampler
}

// Known is what a recipe says, or will say, of how to ask a search. It only changes the order of the
// trials, so a listing that has stopped matching everything is found out as any other is.
type Known struct {
	MatchAll space.Query // the query that listed everything
	Prefixes string      // the name of the box to go through by prefixes
	Letters  int         // the length of the shortest prefix that the box takes
	Split    []string    // the fields to cut by, best first
	Cap      int         // the most matches of one query that the site shows
}

// New returns a cover that adds its work to a tree.
func New(site *survey.Site, tree *proof.Tree, known Known) *Cover {
	s := search{site: site, tree: newTaskTree(site, tree), capacity: capacity{site.Ledger, known.Cap}, words: sample.New(site)}
	s.cutters = newCutters(site, s.capacity, known.Split)
	site.Listen(s.cutters.observe)

	c := &Cover{search: s, divider: newDivider(s)}
	s.words.ReadAll = c.divider.readAll
	c.opening = &opening{search: s, divider: c.divider, known: known}
	c.nearby = &nearbyPlaces{search: s, divider: c.divider}
	c.work = newWorklist(s, c.divider, c.opening, c.nearby)
	return c
}

// errRepeats unwinds the work on a search whose records another form has given.
var errRepeats = errors.New("the search repeats another")

// Everything asks until every record is found, or no further query would pay.
func (c *Cover) Everything(ctx context.Context) error {
	required := requirements{search: c.search, nearby: c.nearby}
	if isWalked, err := required.walkIfNumbered(ctx); isWalked || err != nil {
		return err
	}
	if err := required.fill(ctx); err != nil {
		return err
	}
	c.site.OwnRecordsOnly = !c.tree.Stated
	err := c.opening.open(ctx, c.tree.addRoot(space.Region{}))
	if err == nil {
		err = c.work.run(ctx)
	}
	if errors.Is(err, errRepeats) {
		err = c.lookForOwnRecords(ctx)
	}
	const staticAnswers = 3 // queries with one and the same answer, which show that the form ignores what it is asked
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
	c.site.OwnRecordsOnly, c.tree.Roots = false, nil
	c.divider.failedOrders = 0
	c.opening.restart()
	c.work = newWorklist(c.search, c.divider, c.opening, c.nearby)
	if err := c.opening.open(ctx, c.tree.addRoot(space.Region{})); err != nil {
		return err
	}
	return c.work.run(ctx)
}

// ReadChecked reads all the matches of a region for a caller's own strategy, and returns what is still open in it.
func (c *Cover) ReadChecked(ctx context.Context, region space.Region) ([]proof.Objection, error) {
	t := c.tree.newTask(region, ledger.Needed)
	c.tree.Wanted = append(c.tree.Wanted, t.node)
	c.site.Tactic = "split a capped answer"
	if err := c.divider.close(ctx, t); err != nil {
		return nil, err
	}
	check := func() []proof.Objection { return c.tree.check(t) }
	err := c.work.runOn(ctx, check, c.work.remediesFor(proof.Unchecked, proof.Capped))
	return check(), err
}

// Mend applies only the remedies that ask again for what a caller's own strategy has asked for.
func (c *Cover) Mend(ctx context.Context) error {
	return c.work.runOn(ctx, c.tree.objections, c.work.remediesFor(proof.NotUnderstood))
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
