package replay

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// An incremental run goes through the stored tree of queries, and reads only a few pages here and there. One such
// pass is a walk. Its pages count only together with the totals of the same moment, so a walk that is cut short is
// not replayed, but done again.

const (
	walksKey   = "walks" // how many have been begun in this run
	walkPrefix = "walk "
)

// UnreadAssumption begins what an incremental run assumes. It goes on with an age, which holds for that run alone.
const UnreadAssumption = "What was not read again is as it was."

func holdsForOneRun(assumption string) bool { return strings.HasPrefix(assumption, UnreadAssumption) }

// IsOfWalk reports whether an entry's page is one of those few, and so no part of a whole reading.
func IsOfWalk(entry *store.Entry) bool { return strings.HasPrefix(entry.Key, walkPrefix) }

// BeginWalk has the journal ask the site for everything. Until [Journal.FinishWalk], the last run's
// records stand in it as missing, so that none is forgotten if this run is never finished.
func (j *Journal) BeginWalk(ctx context.Context, f Refresher) error {
	entry, err := j.entries.recall(ctx, walksKey)
	if err != nil {
		return err
	}
	if entry != nil {
		if j.keys.walk, err = strconv.Atoi(entry.Text); err != nil {
			return fmt.Errorf("the store's count of incremental readings is damaged: %w", err)
		}
	}
	j.keys.walk++
	last, err := j.refreshBy(f).takeOver(ctx)
	if err != nil {
		return err
	}
	j.carried = len(last.queries)
	j.entries.write(walksKey, store.Entry{Text: strconv.Itoa(j.keys.walk)})
	return nil
}

// FinishWalk says that the walk has written where every record stands.
func (j *Journal) FinishWalk() {
	for i := range j.carried {
		j.entries.write(missingKey(i), store.Entry{})
	}
}

// LeaveWalk makes way for [Journal.Refresh].
func (j *Journal) LeaveWalk() { j.keys.walk = 0 }

// RowHash stands for what an answer lists of a record, apart from its rank and its addresses. It is never 0.
func RowHash(record response.Record) uint32 {
	record.Fields = recordid.StatedFields(record.Fields, record.Implied)
	h := fnv.New32a()
	fmt.Fprintln(h, record.Title, wordsOf(record.Text))
	for _, name := range slices.Sorted(maps.Keys(record.Fields)) {
		if !rankingName.MatchString(name) {
			fmt.Fprintln(h, name, record.Fields[name])
		}
	}
	return max(h.Sum32(), 1)
}
