package incremental

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/packed"
)

// This file keeps what is known of each record, and chooses those that are read again although no count points to
// them. That is the only way to find an edit.

// number is a record's place in [records].
type number = int32

// minute is a time, in minutes since 1970. The zero minute stands for "never".
type minute = uint32

const minutesADay = 24 * 60

func minuteOf(t time.Time) minute {
	if t.IsZero() {
		return 0
	}
	return minute(t.Unix() / 60) //nolint:gosec // it fits until the year 10,000
}

// record is what is known of one record, in little memory.
type record struct {
	row  uint32 // a hash of its row, as it was when the record was last read in full; 0 if it is new
	read minute // when that was

	seenRow uint32 // the same hash in this run, or 0 if it has not been listed
	isDue   bool
}

func (r *record) isSeen() bool { return r.seenRow != 0 }

// records are all that a form has listed, on earlier runs or in this one.
type records struct {
	ids packed.Strings
	all []record // by the numbers of their IDs
}

func (t *records) find(id string) (number, bool) { return t.ids.Find(id) }

// add returns the number of a record, which it enters if that is new.
func (t *records) add(id string) number {
	n, isNew := t.ids.Add(id)
	if isNew {
		t.all = append(t.all, record{})
	}
	return n
}

// aimShare is the part of the time for rechecking within which a round is meant to end. The rest allows for
// the gap between two runs, and for a few runs during which the site is down.
const aimShare = 0.9

// schedule tells when records are to be read again.
type schedule struct {
	now minute
	aim float64 // the minutes in which every record is to be read once
}

func newSchedule(now time.Time, recheck time.Duration) schedule {
	return schedule{now: minuteOf(now), aim: max(aimShare*recheck.Minutes(), math.SmallestNonzeroFloat64)}
}

func (s schedule) age(read minute) float64 { return float64(s.now) - float64(read) }

// isOverdue reports whether something that was read then cannot wait for another run.
func (s schedule) isOverdue(read minute) bool { return s.aim < 1 || s.age(read) >= s.aim }

// IsOverdue reports whether something that was read then has to be read now, to keep within recheck.
func IsOverdue(read, now time.Time, recheck time.Duration) bool {
	return newSchedule(now, recheck).isOverdue(minuteOf(read))
}

// leastDue records are read if any is. It takes several to tell a page's time stamp from an edit.
const leastDue = 5

// markDue marks the fewest of the oldest records that let the rest be read in time at an even rate.
// Just after a whole crawl that is none. A day later, with a round of 27 days, it is one in 27.
func (s schedule) markDue(t *records, listed []number) {
	oldest := slices.Clone(listed)
	slices.SortStableFunc(oldest, func(a, b number) int { return cmp.Compare(t.all[a].read, t.all[b].read) })
	due := 0
	for i, n := range oldest {
		timeLeft := max(0, 1-s.age(t.all[n].read)/s.aim) // as a share of a round
		if s.isOverdue(t.all[n].read) {
			timeLeft = 0
		}
		due = max(due, i+1-int(math.Round(timeLeft*float64(len(oldest)))))
	}
	if due > 0 {
		due = max(due, leastDue)
	}
	for _, n := range oldest[:min(due, len(oldest))] {
		t.all[n].isDue = true
	}
}
