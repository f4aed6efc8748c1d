package incremental

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// The next run reads only this one's journal. So that must tell of every record, though few were read in this run.
// It counts only once the form is done, and a run that is cut short while writing it is done again.

// entrySize is the most records that one entry tells of.
const entrySize = 2000

const readingsName = "readings"

// writer adds numbered entries to a form's journal, and commits them as they mount up.
type writer struct {
	form    Form
	name    string
	count   int
	pending int // records since the last commit
}

func (w *writer) write(ctx context.Context, entry store.Entry, records int) error {
	entry.Form, entry.Key = w.form.ID, fmt.Sprint(w.name, " ", w.count)
	w.form.Live.Write(entry)
	if w.count, w.pending = w.count+1, w.pending+records; w.pending < entrySize {
		return nil
	}
	w.pending = 0
	return w.form.Live.Commit(ctx)
}

// finish blanks the entries that an earlier try at this run has written beyond these.
func (w *writer) finish(ctx context.Context) error {
	for {
		entry, err := w.form.Site.Recall(ctx, w.form.ID, fmt.Sprint(w.name, " ", w.count))
		if err == nil && entry != nil {
			err = w.write(ctx, store.Entry{}, 1)
		}
		if err != nil || entry == nil {
			return err
		}
	}
}

// keepListings writes the tree, the order of each leaf, and the rows that were not read in this run.
func (u *Update) keepListings(ctx context.Context, have set, gone []string) error {
	tree := certificate.Tree{Roots: regionsOf(u.walk.roots), Cap: u.walk.cap}
	tree.Choices = ChoicesOf(u.form.Model, &tree)
	u.form.Journal.NoteTree(tree)
	if err := u.keepRows(ctx, have); err != nil {
		return err
	}
	var leaves []*node
	eachLeaf(u.walk.roots, func(leaf *node) { leaves = append(leaves, leaf) })
	w := writer{form: u.form, name: "listing"}
	for _, leaf := range leaves {
		page := 0
		for part := range slices.Chunk(leaf.listed, entrySize) {
			page++
			listing := &store.Listing{IDs: u.idsOf(part), Total: len(leaf.listed) + leaf.surplus}
			if err := w.write(ctx, store.Entry{Query: leaf.query, Page: page, Listing: listing}, len(part)); err != nil {
				return err
			}
		}
	}
	// This run's changes may never be released. The next run then has to look for these again.
	missing := store.Entry{Query: u.walk.roots[0].query, Missing: &probe.Answer{}, MissingIDs: gone}
	if err := w.write(ctx, missing, 0); err != nil {
		return err
	}
	return w.finish(ctx)
}

func (u *Update) idsOf(listed []number) []string {
	ids := make([]string, len(listed))
	for i, number := range listed {
		ids[i] = u.past.records.ids.At(number)
	}
	return ids
}

// keepRows copies from the last journal each row that was not read in this run, once. A record's ID can depend on
// the rows that came before it, so the judge is shown them all at the start of every run.
func (u *Update) keepRows(ctx context.Context, have set) error {
	w := writer{form: u.form, name: "kept"}
	var copied set
	for entry, err := range u.form.Site.LastJournal(ctx, u.form.ID) {
		if err != nil {
			return err
		}
		page := entry.Page
		answer := entry.Rows()
		if answer == nil {
			continue
		}
		rows := slices.DeleteFunc(answer.Records, func(row response.Record) bool {
			number, ok := u.past.records.find(row.ID)
			if !ok || !have.has(number) {
				return true // the site no longer lists it
			}
			// A row that has come in this run is in the journal already.
			return u.past.records.all[number].isSeen() || !copied.add(number)
		})
		if len(rows) == 0 {
			continue
		}
		kept := &probe.Answer{URL: answer.URL, Judgement: response.Judgement{Records: rows}}
		if err := w.write(ctx, store.Entry{Query: entry.Query, Page: page, Kept: kept}, len(rows)); err != nil {
			return err
		}
	}
	return w.finish(ctx)
}

// keepReadings writes when each record was last read in full, and returns the earliest such time.
func (u *Update) keepReadings(ctx context.Context, listed []number, next standing) (minute, error) {
	w, oldest := writer{form: u.form, name: readingsName}, u.schedule.now
	for part := range slices.Chunk(listed, entrySize) {
		readings := &store.Readings{IDs: u.idsOf(part)}
		for _, number := range part {
			r := u.past.records.all[number]
			if r.isSeen() && u.wants(&r, r.seenRow) {
				r.row, r.read = r.seenRow, u.schedule.now
			}
			if r.read > 0 {
				oldest = min(oldest, r.read)
			}
			readings.Rows, readings.Minutes = append(readings.Rows, r.row), append(readings.Minutes, r.read)
		}
		if err := w.write(ctx, store.Entry{Readings: readings}, len(part)); err != nil {
			return oldest, err
		}
	}
	err := w.finish(ctx)
	if err == nil {
		u.keepStanding(next)
	}
	return oldest, err
}

func (u *Update) keepStanding(s standing) {
	text, _ := json.Marshal(s) // plain data always encodes
	u.form.Live.Write(store.Entry{Form: u.form.ID, Key: standingKey, Text: string(text)})
}

// StillListed returns those of some records that a form has after this run, whether or not they were seen.
func StillListed(ctx context.Context, site store.DurableSite, form string, ids []string) (listed []string, _ error) {
	ids = slices.Sorted(slices.Values(ids))
	for i := 0; ; i++ {
		entry, err := site.Recall(ctx, form, fmt.Sprint(readingsName, " ", i))
		if entry == nil || entry.Readings == nil {
			return listed, err
		}
		for _, id := range entry.Readings.IDs {
			if _, isWanted := slices.BinarySearch(ids, id); isWanted {
				listed = append(listed, id)
			}
		}
	}
}
