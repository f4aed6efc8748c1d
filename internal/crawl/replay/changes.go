package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// lookupSize is the most IDs that are looked up in a store at once.
const lookupSize = 500

// Changes holds back what a refresh of one site finds to be different, until the site is done. Only
// then is it known whether the run meets its expectations, which new records are missing ones that
// have moved, and which differences are the site's time stamp.
//
// They wait in a journal of their own, in batches that are committed with the answers that they came
// from, so a kill loses none. Only their IDs are in memory.
type Changes struct {
	site    store.DurableSite
	rules   Rules
	aliases aliases

	tally   tally
	held    map[string]string // by ID, the key of the batch that has a record's latest reading
	doubted map[string]bool   // the IDs of those that are to be read again
	next    store.Held        // the batch of the next commit

	readAgain []string // the forms of which every stored record has come again, or is gone
}

// tally is the first entry of the journal.
type tally struct {
	Batches   int
	Compared  map[string]int    // records that were read in full and held against a stored one, by form
	Stamps    stamps            `json:",omitempty"` // as they were counted before a release began
	Numbering map[string]string // that of the rules, so that it outlasts a restart
	AnyUnread bool              `json:",omitempty"` // some record has kept its stored details
}

const tallyKey = "tally"

// OpenChanges takes up what earlier visits of this run have held back.
func OpenChanges(ctx context.Context, site store.DurableSite, rules Rules) (_ *Changes, err error) {
	rules.isCurrent, rules.numbering = map[string]bool{}, map[string]string{}
	c := &Changes{site: site, rules: rules, tally: tally{Compared: map[string]int{}, Numbering: rules.numbering}, held: map[string]string{}}
	if c.aliases, err = loadAliases(ctx, site); err != nil {
		return nil, err
	}
	entry, err := site.Recall(ctx, c.journal(), tallyKey)
	if err != nil || entry == nil {
		return c, err
	}
	if err := json.Unmarshal([]byte(entry.Text), &c.tally); err != nil {
		return nil, fmt.Errorf("the store's count of held changes is damaged: %w", err)
	}
	return c, c.eachBatch(ctx, func(key string, b *store.Held) error {
		for _, result := range b.Results {
			c.held[result.ID] = key
		}
		return nil
	})
}

// Use has the changes work through a new hold on their site.
func (c *Changes) Use(site store.DurableSite) { c.site = site }

func (c *Changes) journal() string { return "changes on " + c.site.Name() }

// Known is [store.Site.Known], with the records that are held back.
func (c *Changes) Known(ctx context.Context, ids []string) (map[string]bool, error) {
	known, err := c.site.Known(ctx, c.aliases.allStored(ids))
	known = byReadID(c.aliases, ids, known)
	for _, id := range ids {
		if c.held[id] != "" && !c.doubted[id] {
			known[id] = true
		}
	}
	return known, err
}

// Stored is [store.DurableSite.Stored] for IDs as they are read from the site.
func (c *Changes) Stored(ctx context.Context, ids []string) (map[string]*store.Result, error) {
	stored, err := c.site.Stored(ctx, c.aliases.allStored(ids))
	if err == nil {
		err = c.learnReadings(ctx, stored)
	}
	return byReadID(c.aliases, ids, stored), err
}

// doubt has the records that are held back read again, if they come again. The later reading then counts.
func (c *Changes) doubt() {
	c.doubted = map[string]bool{}
	for id := range c.held {
		c.doubted[id] = true
	}
}

// IsDoubted reports whether a record that comes now has come before in this run, and been counted.
func (c *Changes) IsDoubted(id string) bool { return c.doubted[id] }

// NoteLoss says which records of the last run have not come, and which of those are shown to be gone.
func (c *Changes) NoteLoss(missing, gone []string) {
	c.next.Missing, c.next.Gone = append(c.next.Missing, missing...), append(c.next.Gone, gone...)
}

// Losses are the records that have been noted as gone, and committed so.
func (c *Changes) Losses(ctx context.Context) (gone []string, _ error) {
	err := c.eachBatch(ctx, func(_ string, b *store.Held) error {
		gone = append(gone, b.Gone...)
		return nil
	})
	return gone, err
}

// StoredIDs are those that some records have in the store.
func (c *Changes) StoredIDs(ids []string) []string { return c.aliases.allStored(ids) }

// NoteUnread says that a record comes without its own page.
func (c *Changes) NoteUnread(id string) {
	c.next.Unread, c.tally.AnyUnread = append(c.next.Unread, id), true
}

// Hold moves a step's results to the journal, but for those that the store has just as they are.
func (c *Changes) Hold(ctx context.Context, step store.Step) (store.Step, error) {
	if len(step.Results)+len(c.next.Missing)+len(c.next.Gone) == 0 {
		return step, nil
	}
	stored, err := c.Stored(ctx, idsOf(step.Results))
	if err != nil {
		return step, err
	}
	batch := store.Held{Missing: c.next.Missing, Gone: c.next.Gone}
	c.next.Missing, c.next.Gone = nil, nil
	for _, now := range step.Results {
		old, unread := stored[now.ID], slices.Contains(c.next.Unread, now.ID)
		c.next.Unread = slices.DeleteFunc(c.next.Unread, func(id string) bool { return id == now.ID })
		again := c.doubted[now.ID]
		delete(c.doubted, now.ID)
		if old != nil && !unread && !again {
			c.tally.Compared[now.Form]++
		}
		if !again && c.rules.isStored(old, &now) {
			step.Unchanged = append(step.Unchanged, old.ID)
			continue
		}
		batch.Results, c.held[now.ID] = append(batch.Results, now), batchKey(c.tally.Batches)
		if unread && old == nil {
			batch.Unread = append(batch.Unread, now.ID)
		}
	}
	step.Results = nil
	if len(batch.Results)+len(batch.Missing)+len(batch.Gone) > 0 {
		step.Journal = append(step.Journal, store.Entry{Form: c.journal(), Key: batchKey(c.tally.Batches), Held: &batch})
		c.tally.Batches++
	}
	step.Journal = append(step.Journal, c.tallyEntry())
	return step, nil
}

func (c *Changes) tallyEntry() store.Entry {
	text, _ := json.Marshal(c.tally) // plain data always encodes
	return store.Entry{Form: c.journal(), Key: tallyKey, Text: string(text)}
}

// Release commits what was held back. Each batch leaves the journal in the commit that stores its
// records, so a release that is cut short can be taken up again.
func (c *Changes) Release(ctx context.Context, commit func(context.Context, store.Step) error) error {
	if c.tally.Batches > 0 {
		if err := c.releaseBatches(ctx, commit); err != nil {
			return err
		}
	}
	return c.markCurrent(ctx, commit)
}

func (c *Changes) releaseBatches(ctx context.Context, commit func(context.Context, store.Step) error) error {
	findings, err := c.survey(ctx)
	if err == nil {
		err = commit(ctx, store.Step{Journal: findings})
	}
	if err != nil {
		return err
	}
	err = c.eachBatch(ctx, func(key string, b *store.Held) error {
		if len(b.Results) == 0 {
			return nil
		}
		step := store.Step{Journal: []store.Entry{{Form: c.journal(), Key: key, Held: &store.Held{Gone: b.Gone}}}}
		err := c.readings(ctx, key, b, func(old, now *store.Result) error {
			step.Results = append(step.Results, c.marked(old, *now))
			return nil
		})
		if err != nil {
			return err
		}
		return commit(ctx, step)
	})
	if err != nil {
		return err
	}
	// Losses go last, since a store passes over those that the run has turned out to have.
	return c.eachBatch(ctx, func(_ string, b *store.Held) error {
		if len(b.Gone) == 0 {
			return nil
		}
		return commit(ctx, store.Step{Gone: c.aliases.allStored(b.Gone)})
	})
}

// survey finds what only all the batches together show: which records have moved to new addresses, and
// where the site prints a time stamp. It returns the journal's entries that keep both findings.
func (c *Changes) survey(ctx context.Context) (findings []store.Entry, _ error) {
	if !c.rules.Keyed {
		moved, err := c.findMoves(ctx)
		if err != nil {
			return nil, err
		}
		if moved {
			findings = append(findings, c.aliases.entry(c.site))
		}
	}
	counted := stamps{}
	err := c.eachReading(ctx, func(old, now *store.Result) error {
		if old != nil {
			counted.add(c.rules.compare(old, now).times)
		}
		return nil
	})
	for place, records := range c.tally.Stamps {
		counted[place] = max(counted[place], records)
	}
	maps.DeleteFunc(counted, func(_ string, records int) bool { return records < leastStamped })
	c.tally.Stamps = counted
	return append(findings, c.tallyEntry()), err
}

// marked returns what is to be stored of a new reading, marked as new, changed or the same. old is the
// stored record, or nil.
func (c *Changes) marked(old *store.Result, now store.Result) store.Result {
	now.ID = c.aliases.stored(now.ID)
	if old == nil {
		now.Change = store.New
		return now
	}
	switch d := c.rules.compare(old, &now); {
	case d.certain, !c.tally.Stamps.explain(d.times, c.tally.Compared[now.Form]), hasMoved(old, &now):
		now.Change = store.Changed
	case d.none() && !hasSameAddresses(old, &now):
		// The stored text stays, so that its own query can still show whether it has changed.
		address, links, files := now.URL, now.Links, now.Files
		now = *old
		now.Change, now.Links, now.Files = store.Same, links, files
		if address != "" {
			now.URL = address
		}
	default:
		now.Change = store.Same
	}
	return now
}

func batchKey(n int) string { return fmt.Sprint("batch ", n) }

func (c *Changes) eachBatch(ctx context.Context, do func(key string, b *store.Held) error) error {
	for n := range c.tally.Batches {
		entry, err := c.site.Recall(ctx, c.journal(), batchKey(n))
		if err != nil {
			return err
		}
		if entry == nil || entry.Held == nil {
			return fmt.Errorf("the store has lost batch %d of the changes on %s", n, c.site.Name())
		}
		if err := do(batchKey(n), entry.Held); err != nil {
			return err
		}
	}
	return nil
}

// eachReading calls do with each record that is held back, and with the stored one or nil.
func (c *Changes) eachReading(ctx context.Context, do func(old, now *store.Result) error) error {
	return c.eachBatch(ctx, func(key string, b *store.Held) error { return c.readings(ctx, key, b, do) })
}

func (c *Changes) readings(ctx context.Context, key string, b *store.Held, do func(old, now *store.Result) error) error {
	b.Results = slices.DeleteFunc(b.Results, func(r store.Result) bool { return c.held[r.ID] != key })
	if len(b.Results) == 0 {
		return nil
	}
	stored, err := c.Stored(ctx, idsOf(b.Results))
	for i := 0; err == nil && i < len(b.Results); i++ {
		now := &b.Results[i]
		old := stored[now.ID]
		if old != nil && slices.Contains(b.Unread, now.ID) { // it has moved, so its details were not found when it was read
			keepDetails(now, old)
		}
		err = do(old, now)
	}
	return err
}

func idsOf(results []store.Result) []string {
	ids := make([]string, len(results))
	for i := range results {
		ids[i] = results[i].ID
	}
	return ids
}
