package replay

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// The records in stores of formats 1 and 2 were read without links and icons. A form is marked as current once it has
// none of those: when it is first asked, or when a refresh has read them all again and stored that. The mark has a
// journal of its own, so it outlasts the runs that do not write it.

func currentMark(form string) store.Entry {
	return store.Entry{Form: "reading of " + form, Key: "with links"}
}

// learnReadings finds out whether earlier runs have marked the forms of some records.
func (c *Changes) learnReadings(ctx context.Context, records map[string]*store.Result) error {
	for _, record := range records {
		if _, isKnown := c.rules.isCurrent[record.Form]; isKnown {
			continue
		}
		isMarked := false
		for _, err := range c.site.LastJournal(ctx, currentMark(record.Form).Form) {
			if err != nil {
				return err
			}
			isMarked = true
		}
		c.rules.isCurrent[record.Form] = isMarked
	}
	return nil
}

func (c *Changes) noteReadAgain(form string) { c.readAgain = append(c.readAgain, form) }

// markCurrent marks the forms that this run has read again, once its readings are in the store.
func (c *Changes) markCurrent(ctx context.Context, commit func(context.Context, store.Step) error) error {
	var step store.Step
	for _, form := range c.readAgain {
		if !c.rules.isCurrent[form] && !c.tally.AnyUnread {
			step.Journal = append(step.Journal, currentMark(form))
		}
	}
	if step.Journal == nil {
		return nil
	}
	return commit(ctx, step)
}
