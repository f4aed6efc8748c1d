package incremental

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// This file reads from the last run's journal all that an incremental run compares with: the tree of queries, the
// order of each answer, and when each record was last read.

// The keys of the entries that one run leaves for the next, beside its listings, readings and rows.
const (
	standingKey = "standing"
	begunKey    = "begun"   // when the run was, since that decides which records are due after a restart too
	unreadKey   = "unread " // followed by an ID
	// UnreleasedKey marks a run whose changes were not kept, since it failed its expectations.
	UnreleasedKey = "unreleased"
)

// Unread is the entry for a record of which a part could not be had, so that the next run tries again.
func Unread(form, id string) store.Entry { return store.Entry{Form: form, Key: unreadKey + id} }

// standing is the verdict on a form that one incremental run hands on to the next.
type standing struct {
	// Word and Assumptions are those of the last reading of every answer. An incremental run can say no more than that did.
	Word        probe.Completeness
	Assumptions []string `json:",omitempty"`
	Surplus     int      `json:",omitempty"` // how far the upper end of its estimate lay above the records
	Listed      minute   `json:",omitempty"` // when that reading was
}

// Past is what the last run of a form has left.
type Past struct {
	Outcome probe.Report
	At      time.Time // when that run ended; zero if an earlier release made it

	records  records
	listings map[string][]number // by query, the records of its answer in their order
	tree     *certificate.Tree
	standing standing
	missing  []string // records that the run neither found nor saw the last of
	// isDoubted says that its changes were not kept, so the store is not as it has left the listings.
	isDoubted bool
	// hasAdded says that the judge added records to the rows, so the listings cannot be held against the site's counts.
	hasAdded bool
}

func queryText(q formmodel.Query) string { return url.Values(q).Encode() }

// ReadPast reads a form's last journal.
func ReadPast(ctx context.Context, site store.DurableSite, form string) (*Past, error) {
	r := pastReader{Past: &Past{listings: map[string][]number{}}, reading: map[string][]number{}}
	for entry, err := range site.LastJournal(ctx, form) {
		if err == nil {
			err = r.read(entry)
		}
		if err != nil {
			return nil, err
		}
	}
	r.finish()
	return r.Past, nil
}

// pastReader takes in a journal entry by entry.
type pastReader struct {
	*Past
	reading        map[string][]number // by query, the records since its latest first page
	wasIncremental bool
	begun          time.Time // when it began, if it was incremental
	unread         []string
}

func (r *pastReader) read(entry *store.Entry) error {
	r.hasAdded = r.hasAdded || entry.Answer != nil && len(entry.Answer.Added) > 0
	switch {
	case entry.Outcome != nil:
		r.Outcome, r.At = *entry.Outcome, entry.At
	case entry.Tree != nil:
		r.tree = entry.Tree
	case entry.Key == UnreleasedKey:
		r.isDoubted = true
	case entry.Key == standingKey:
		r.wasIncremental = true
		if err := json.Unmarshal([]byte(entry.Text), &r.standing); err != nil {
			return fmt.Errorf("the store's standing of the form is damaged: %w", err)
		}
	case entry.Readings != nil:
		r.readReadings(entry.Readings)
	case entry.Listing != nil:
		r.readListing(entry)
	case entry.Key == begunKey:
		r.begun = entry.At
	case strings.HasPrefix(entry.Key, unreadKey):
		r.unread = append(r.unread, strings.TrimPrefix(entry.Key, unreadKey))
	case entry.Missing != nil, replay.IsOfWalk(entry):
		r.missing = append(r.missing, entry.IDs()...)
	case entry.Answer != nil && entry.Answer.Verdict == response.Results:
		r.readPage(entry)
	}
	return nil
}

// readPage takes in a page of a run that read answers whole. A query may have been asked several times,
// and not always to its end, so its longest reading stands for it.
func (r *pastReader) readPage(entry *store.Entry) {
	query := queryText(entry.Query)
	if entry.Page <= 1 {
		r.endReading(query)
	}
	for _, row := range entry.Answer.Records {
		n := r.records.add(row.ID)
		r.records.all[n].row = replay.RowHash(row)
		r.reading[query] = append(r.reading[query], n)
	}
}

func (r *pastReader) endReading(query string) {
	seen := map[number]bool{}
	listed := slices.DeleteFunc(r.reading[query], func(n number) bool {
		again := seen[n]
		seen[n] = true
		return again
	})
	if len(listed) >= len(r.listings[query]) && len(listed) > 0 {
		r.listings[query] = listed
	}
	delete(r.reading, query)
}

func (r *pastReader) readListing(entry *store.Entry) {
	query := queryText(entry.Query)
	if entry.Page == 1 {
		delete(r.reading, query)
		delete(r.listings, query)
	}
	for _, id := range entry.Listing.IDs {
		n := r.records.add(id)
		r.listings[query] = append(r.listings[query], n)
	}
}

func (r *pastReader) readReadings(readings *store.Readings) {
	for i, id := range readings.IDs[:min(len(readings.IDs), len(readings.Rows), len(readings.Minutes))] {
		n := r.records.add(id)
		r.records.all[n].row, r.records.all[n].read = readings.Rows[i], readings.Minutes[i]
	}
}

func (r *pastReader) finish() {
	for query := range r.reading {
		r.endReading(query)
	}
	r.missing = slices.DeleteFunc(r.missing, func(id string) bool {
		_, wasFound := r.records.find(id) // by another query than the one that had it
		return wasFound
	})
	if !r.wasIncremental { // every record was read in full
		r.standing = standingOf(r.Outcome, len(r.records.all), minuteOf(r.At))
		for i := range r.records.all {
			r.records.all[i].read = minuteOf(r.At)
		}
	}
	for i := range r.records.all {
		if record := &r.records.all[i]; r.isDoubted && record.read >= minuteOf(r.begun) {
			record.read = 0
		}
	}
	for _, id := range r.unread {
		if n, ok := r.records.find(id); ok {
			r.records.all[n].read = 0
		}
	}
}

func standingOf(report probe.Report, records int, at minute) standing {
	return standing{Listed: at, Word: report.Completeness, Assumptions: report.Assumptions, Surplus: max(0, report.Estimate.High-records)}
}
