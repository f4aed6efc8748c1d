package crawl

import (
	"context"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/judging"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A selector that has stopped fitting looks like a site with fewer records. So a recipe's stated
// selectors are held against the judge's own guess, until they have been seen to match.

// selectorChecks are what has been seen of those selectors.
type selectorChecks struct {
	*activeForm
	rows, next matching
	followed   matching // whether the caller's judge has the default one read its pages, as selectors need
	unusable   unusableNext
	leftOutOn  string // the first page with elements like the rows that were not picked
}

// unusableNext is the latest page on which the stated next picked a control that could not be used, and why not.
type unusableNext struct{ page, reason string }

// matching counts the pages on which a selector found nothing and the guess did, until it first matches.
type matching struct {
	matched bool
	missed  int
	example string // the latest such page
}

func (m *matching) miss(page string) { m.missed, m.example = m.missed+1, page }

func (m *matching) failed() bool { return !m.matched && m.missed > 0 }

// keepsMissing reports whether there is no need to wait for the form's end to call it a failure.
func (m *matching) keepsMissing() bool {
	const maxMissed = 3
	return m.failed() && m.missed >= maxMissed
}

// forgetMisses gives the selectors that have yet to match a fresh start.
func (c *selectorChecks) forgetMisses() {
	c.rows.missed, c.next.missed, c.followed.missed, c.unusable = 0, 0, 0, unusableNext{}
}

// hasSelectors reports whether the recipe has any for answers. With details, those of its columns may be for records' own pages.
func (c *selectorChecks) hasSelectors() bool {
	r := c.visit.recipe()
	return statedSelectors(r) != "" || len(fit.Reading(r).Columns) > 0 && !c.visit.run.plan.Details
}

// judge reads an answer, and checks the recipe's selectors on it.
func (c *selectorChecks) judge(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	judgement, err := c.visit.judge(ctx, x)
	r := c.visit.recipe()
	if err != nil || !c.hasSelectors() {
		return judgement, err
	}
	if len(judgement.Records) > 0 && !c.followed.matched {
		c.followed.matched = judging.WasFollowed(x)
		c.followed.miss(weburl.WithoutSecrets(x.URL))
	}
	if fit.StatesRows(r) || r.Records.Next != "" {
		c.check(ctx, x, judgement)
	}
	if c.followed.keepsMissing() || c.rows.keepsMissing() || c.next.keepsMissing() {
		return judgement, c.misfit()
	}
	return judgement, nil
}

// check notes what the selectors for the rows and the next page have found on a page.
func (c *selectorChecks) check(ctx context.Context, x *response.Exchange, judgement response.Judgement) {
	r, page := c.visit.recipe(), weburl.WithoutSecrets(x.URL)
	statesRows, statesNext, hasRecords := fit.StatesRows(r), r.Records.Next != "", len(judgement.Records) > 0
	c.rows.matched = c.rows.matched || !statesRows || hasRecords
	c.next.matched = c.next.matched || !statesNext || judgement.Next != nil
	if statesNext && judgement.Stuck && judgement.Reason != "" {
		c.unusable = unusableNext{page, judgement.Reason}
	}
	hasPickedRows := statesRows && hasRecords
	if hasPickedRows && c.leftOutOn == "" && fit.LeavesOutRows(r.Records.Rows, x) {
		c.leftOutOn = page
	}
	if c.rows.matched && c.next.matched {
		return
	}
	const minListed = 3 // fewer rows may be anything
	guess := guessWithoutRecipe(ctx, x)
	if len(guess.Records) >= minListed {
		c.rows.miss(page)
	}
	// Without a browser, nothing else will turn a page that is stuck short of its total.
	isCutOff := c.unusable.page == page && judgement.Total > judgement.Rows && !c.visit.tab.Available()
	if (guess.Next != nil || isCutOff) && hasRecords {
		c.next.miss(page)
	}
}

// guessWithoutRecipe is what the default judge makes of a page by itself. Nothing is learned from it.
func guessWithoutRecipe(ctx context.Context, x *response.Exchange) response.Judgement {
	bare := *x
	bare.Memory, private.Of(&bare).Explain, private.Of(&bare).Recipe = nil, nil, nil
	guess, _ := response.Judge{}.Judge(ctx, &bare) // it has no selector to be wrong
	return guess
}

// statedSelectors names the selectors by which a recipe has answers read. It is empty if there are none.
func statedSelectors(r *recipe.Recipe) string {
	j := fit.Reading(r)
	if j.Records+j.Link+j.Title+j.Next == "" {
		return ""
	}
	return fmt.Sprintf("%q", []string{j.Records, j.Link, j.Title, j.Next})
}

// misfit is nil unless a selector has only ever missed.
func (c *selectorChecks) misfit() error {
	r := c.visit.recipe()
	switch {
	case c.followed.failed():
		return recipeinfo.FinalErrorf(r, "records", "the recipe has selectors, and Config.Judge read %s without them: have it pass "+
			"the exchange, or a copy of it, to a response.Judge, or drop the selectors and have it fill the fields", c.followed.example)
	case c.rows.failed():
		return recipeinfo.FinalErrorf(r, "records.rows", "%q picks nothing on %s, which seems to list records: try that page with response.Judge", r.Records.Rows, c.rows.example)
	case !c.next.matched && c.unusable.page != "" && !c.asker.InBrowser():
		return recipeinfo.FinalErrorf(r, "records.next", "%q picks a control on %s that cannot be used: %s", r.Records.Next, c.unusable.page, c.unusable.reason)
	case c.next.failed():
		return recipeinfo.FinalErrorf(r, "records.next", "%q picks nothing on %s, which seems to have a next page: try that page with response.Judge", r.Records.Next, c.next.example)
	}
	return nil
}
