package crawl

import (
	"context"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/judging"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A selector that has stopped fitting looks like a site with fewer records. So a recipe's stated
// selectors are held against the judge's own guess, until they have been seen to match.

// selectorChecks are what has been seen of those selectors.
type selectorChecks struct {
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

func hasSelectors(r *recipe.Recipe) bool {
	return statedSelectors(r) != "" || len(fit.Reading(r).Columns) > 0
}

// judge reads an answer, and checks the recipe's selectors on it.
func (h *harvest) judge(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	const minListed = 3
	r, c := h.visit.recipe(), &h.selectors
	judgement, err := h.visit.judge(ctx, x)
	if err == nil && len(judgement.Records) > 0 && hasSelectors(r) {
		c.followed.matched = c.followed.matched || judging.WasFollowed(x)
		if c.followed.miss(weburl.WithoutSecrets(x.URL)); c.followed.keepsMissing() {
			return judgement, h.selectorError()
		}
	}
	statesRows, statesNext := fit.StatesRows(r), r.Records.Next != ""
	if err != nil || !statesRows && !statesNext {
		return judgement, err
	}
	page := weburl.WithoutSecrets(x.URL)
	c.rows.matched = c.rows.matched || !statesRows || len(judgement.Records) > 0
	c.next.matched = c.next.matched || !statesNext || judgement.Next != nil
	if statesNext && judgement.Stuck && judgement.Reason != "" {
		c.unusable = unusableNext{page, judgement.Reason}
	}
	if statesRows && len(judgement.Records) > 0 && c.leftOutOn == "" && fit.LeavesOutRows(r.Records.Rows, x) {
		c.leftOutOn = page
	}
	if !c.rows.matched || !c.next.matched {
		bare := *x
		bare.Memory, private.Of(&bare).Explain, private.Of(&bare).Recipe = nil, nil, nil
		guess, _ := response.Judge{}.Judge(ctx, &bare) // it has no selector to be wrong
		if len(guess.Records) >= minListed {
			c.rows.miss(page)
		}
		// Without a browser, nothing else will turn a page that is stuck short of its total.
		isCutOff := c.unusable.page == page && judgement.Total > judgement.Rows && !h.visit.tab.Available()
		if (guess.Next != nil || isCutOff) && len(judgement.Records) > 0 {
			c.next.miss(page)
		}
	}
	if c.rows.keepsMissing() || c.next.keepsMissing() {
		return judgement, h.selectorError()
	}
	return judgement, nil
}

// statedSelectors names the selectors by which a recipe has answers read. It is empty if there are none.
func statedSelectors(r *recipe.Recipe) string {
	j := fit.Reading(r)
	if j.Records+j.Link+j.Title+j.Next == "" {
		return ""
	}
	return fmt.Sprintf("%q", []string{j.Records, j.Link, j.Title, j.Next})
}

// selectorError is nil unless a selector has only ever missed.
func (h *harvest) selectorError() error {
	r, c := h.visit.recipe(), h.selectors
	switch {
	case c.followed.failed():
		return loud(r, "records", "its selectors are for a response.Judge, and Config.Judge read %s without one: drop them, and have the judge fill the fields", c.followed.example)
	case c.rows.failed():
		return loud(r, "records.rows", "%q picks nothing on %s, which seems to list records: try that page with response.Judge", r.Records.Rows, c.rows.example)
	case !c.next.matched && c.unusable.page != "" && !h.asker.InBrowser():
		return loud(r, "records.next", "%q picks a control on %s that cannot be used: %s", r.Records.Next, c.unusable.page, c.unusable.reason)
	case c.next.failed():
		return loud(r, "records.next", "%q picks nothing on %s, which seems to have a next page: try that page with response.Judge", r.Records.Next, c.next.example)
	}
	return nil
}
