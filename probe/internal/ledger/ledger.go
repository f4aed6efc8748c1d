// Package ledger is the one account of what a search has answered.
//
// Each time that a region is asked for, the reader opens an [Observation], and fills it in as the
// pages come: which records they listed, what total they stated, and how reading ended. Nothing else
// writes here, so the ledger holds what the site did, and never what a strategy concluded.
//
//	o := l.Open(key, region, ledger.Needed)
//	l.List(o, id)   // for each record of each page
//	l.Close(o)      // when reading has ended, or is left
//
// From the observations together the ledger knows how many matches the site will show (cap.go), and
// whether its totals can be believed (totals.go).
package ledger

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Ledger holds the observations of one search. Its zero value is empty.
type Ledger struct {
	observations []*Observation
	latest       map[uint64]*Observation // by the key of the query
	numbers      packed.Map[space.Number]
	twins        map[uint64]*Observation // that were read to their end, by their fingerprints
	lastWorked   int                     // the Time of the latest observation that had records

	Census  Census
	Links   Links
	repeats repeats
	cap     capModel
	totals  totals
}

// Open begins an observation. An earlier one of the same query stays on record, but no longer stands for it.
func (l *Ledger) Open(key uint64, region space.Region, purpose Purpose) *Observation {
	if l.latest == nil {
		l.latest, l.twins = map[uint64]*Observation{}, map[uint64]*Observation{}
	}
	o := &Observation{Region: region, Purpose: purpose, Time: len(l.observations) + 1, Attempt: 1}
	if earlier := l.latest[key]; earlier != nil {
		o.Attempt = earlier.Attempt + 1
	}
	if purpose != Control {
		l.latest[key] = o
	}
	l.observations = append(l.observations, o)
	l.Census.endQuery()
	return o
}

// Number is the number of the record with an ID. A record that has none yet is given the next.
func (l *Ledger) Number(id uint64) space.Number {
	number, known := l.numbers.Lookup(id)
	if !known {
		number = space.Number(l.numbers.Len())
		l.numbers.Set(id, number)
	}
	return number
}

// Lookup is Number for a record that may not have been listed.
func (l *Ledger) Lookup(id uint64) (space.Number, bool) { return l.numbers.Lookup(id) }

// List enters a record that an observation has not had before, and reports whether no other has had it either.
func (l *Ledger) List(o *Observation, record space.Number) (isNew bool) {
	o.Records, l.lastWorked = append(o.Records, record), max(l.lastWorked, o.Time)
	return l.Census.capture(record)
}

// Close learns from an observation that will get no further page.
func (l *Ledger) Close(o *Observation) {
	o.Records = slices.Clone(o.Records) // without the room that it grew into
	o.Rows = max(o.Rows, len(o.Records)+o.Skipped)
	l.Census.endQuery()
	l.repeats.test(o)
	for _, uncapped := range l.cap.learn(o) {
		l.totals.compare(uncapped)
	}
	if o.End == LastPage && o.Pages > 1 {
		l.twins[o.Fingerprint] = o
	}
	l.totals.learn(o)
	l.Census.atLeast = l.LeastTotal()
}

// Twin is an earlier answer that began just as one that is being read, and went on to further pages. It is nil if there is none.
func (l *Ledger) Twin(o *Observation) *Observation { return l.twins[o.Fingerprint] }

// FinishAsTwin completes an observation from its twin, if the site's count shows that they are the same
// answer. It reports whether it did.
func (l *Ledger) FinishAsTwin(o *Observation) bool {
	twin := l.Twin(o)
	if twin == nil {
		return false
	}
	// Two answers may share a first page and differ later, so the earlier one must have had all that this one counts.
	hasAllMatches := o.Exact && twin.Rows == o.Total && !l.IsFull(twin)
	if !hasAllMatches {
		return false
	}
	o.Records, o.Rows, o.Skipped, o.Repeated, o.End = twin.Records, twin.Rows, twin.Skipped, twin.Repeated, LastPage
	return true
}

// Retract takes back what some observations say of their lengths, since the link that was taken for
// their pager has turned out to be something else. Their regions have to be asked for again.
func (l *Ledger) Retract(mistaken func(*Observation) bool) {
	l.cap, l.totals = capModel{}, totals{}
	for _, o := range l.observations {
		if mistaken(o) {
			o.End, o.Rows, o.Retracted = Unfinished, 0, true
			continue
		}
		l.Close(o)
	}
}

// Of is the latest observation of the query with a key, or nil.
func (l *Ledger) Of(key uint64) *Observation { return l.latest[key] }

// Observations are all of them, oldest first. The caller must not change the slice.
func (l *Ledger) Observations() []*Observation { return l.observations }

// Found is the number of different records.
func (l *Ledger) Found() int { return l.Census.Found() }

// WorkedAfter reports whether the site has listed records since it gave an answer.
func (l *Ledger) WorkedAfter(o *Observation) bool { return l.lastWorked > o.Time }

// RepeatsHide reports whether the site's repeated rows have been seen to stand for records that it left out.
func (l *Ledger) RepeatsHide() bool { return l.repeats.hide }
