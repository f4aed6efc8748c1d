package probe

import (
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner"
)

// ledger is a form's one account of its queries: what was asked, what the site said that it had, what
// was read, and how reading ended. Retries, gaps, the estimate and the completeness all come from it.
type ledger struct {
	entries []*entry
	byKey   map[uint64]*entry
}

// entry is the latest reading of one query.
type entry struct {
	query   formmodel.Query
	purpose planner.Purpose

	page    int
	stated  int
	exact   bool // stated is no guess
	read    int  // distinct records, and rows that a page repeats or the judge drops
	leftOut int  // those rows
	repeats int  // rows of later pages that earlier ones had
	known   int  // records that earlier queries had given
	before  int  // the form's records when the query began

	combined int // the matches of all its lists, if the answer has several
	unread   int // those of the lists that the judge left out

	left   bool  // the strategy stopped before the last page
	end    Cause // why reading could not go on; empty if it reached the last page
	detail string

	uneven       bool // its pages differed in size, as they do when we miss rows
	unrecognised bool // its first page had no records, and did not say that there were none
	settled      bool // other queries have read its matches
	uncapped     bool // narrower queries found nothing that it lacked
}

func (e *entry) isWhole() bool { return !e.left && e.end == "" }

// isShort reports whether the site stated more than was read. A guess may be off, but not by half.
func (e *entry) isShort() bool { return e.stated > e.read && (e.exact || e.stated > 2*e.read) }

func (e *entry) agrees() bool { return e.exact && e.stated == e.read }

// open begins a reading. A query that was needed once stays so.
func (l *ledger) open(key uint64, q formmodel.Query, purpose planner.Purpose, found int) *entry {
	e := l.byKey[key]
	if e == nil {
		e = &entry{}
		l.byKey[key], l.entries = e, append(l.entries, e)
	}
	*e = entry{query: q, purpose: max(purpose, e.purpose), before: found, left: true, settled: e.settled}
	return e
}

// leftOut counts the rows that gave no record, in the needed queries that were read to their end.
func (l *ledger) leftOut() (rows int) {
	for _, e := range l.entries {
		if e.purpose == planner.Needed && e.isWhole() && !e.settled {
			rows += e.leftOut
		}
	}
	return rows
}

// habits are what the entries together show of a site.
type habits struct {
	longest, atLongest int  // the most records of one answer, and how many answers had that many
	longestIsWhole     bool // an answer of that length was checked, and is not capped
	totalsPassCap      bool // a total has been over that length, so one at it is a true count
	guessesTotals      bool // its totals are no counts
	hasSilentEmpty     bool // it answers a query with no matches by a page that we do not recognise
}

const (
	minEvidence = 3  // answers that show a habit
	minCompared = 5  // records, below which a guessed total is often right
	nearOneIn   = 30 // a capped answer may list a few records twice
)

func (l *ledger) habits() (h habits) {
	disagreeing := map[int]bool{} // by length, since answers at a cap all have the same
	agreeing, unrecognised, empty, uneven := 0, 0, 0, false
	for _, e := range l.entries {
		switch {
		case e.read > h.longest:
			h.longest, h.atLongest = e.read, 1
		case e.read == h.longest && !e.left:
			h.atLongest++
		}
		switch {
		case !e.isWhole():
		case e.unrecognised:
			unrecognised++
		case e.read == 0:
			empty++
		case e.exact && e.stated != e.read:
			disagreeing[e.read], uneven = true, uneven || e.uneven && e.stated > e.read
		case e.agrees() && e.read >= minCompared:
			agreeing++
		}
	}
	h.longestIsWhole = slices.ContainsFunc(l.entries, func(e *entry) bool { return e.uncapped && e.read == h.longest })
	h.guessesTotals = len(disagreeing) >= minEvidence && len(disagreeing) > 2*agreeing && !uneven
	h.totalsPassCap = !h.guessesTotals && slices.ContainsFunc(l.entries, func(e *entry) bool { return e.exact && e.stated > h.longest })
	h.hasSilentEmpty = empty == 0 && unrecognised >= minEvidence
	return h
}

// cause is why some of an entry's matches were not read, or empty.
func (h habits) cause(e *entry) Cause {
	switch {
	case e.settled:
		return ""
	case e.end != "":
		return e.end
	case e.left:
		return GapNotAsked
	case e.unrecognised && !h.hasSilentEmpty:
		return GapFailed
	case !e.isShort():
		return ""
	case !e.uncapped && e.read >= h.longest-h.longest/nearOneIn && (h.atLongest > 1 || planner.IsRound(e.read)):
		return GapCapped
	case !e.exact || h.guessesTotals:
		return ""
	}
	return GapCount
}

// mayBeCapped reports whether an answer ends where a silent cap would, and nothing has checked it.
func (h habits) mayBeCapped(e *entry) bool {
	if e.settled || h.longestIsWhole || e.read != h.longest || h.totalsPassCap && e.agrees() {
		return false
	}
	return planner.IsUsualLimit(e.read) || h.atLongest > 1 && planner.IsRound(e.read)
}

// isGap tells the losses that matter. A trial may fail. A sample may be cut short, as others make up
// for it, but not break off. Its total may count a record twice that it lists twice, as by title and by text.
func isGap(e *entry, cause Cause) bool {
	if e.purpose == planner.Sample {
		return cause == GapFailed && !e.unrecognised || cause == GapPager || cause == GapCount && e.read+e.repeats != e.stated
	}
	return e.purpose == planner.Needed && cause != ""
}

// gaps are those of the entries with at least the given purpose.
func (l *ledger) gaps(least planner.Purpose) (gaps []Gap) {
	h := l.habits()
	for _, e := range l.entries {
		if cause := h.cause(e); e.purpose >= least && isGap(e, cause) {
			gaps = append(gaps, Gap{Query: e.query, Page: max(e.page, 1), Cause: cause, Stated: e.stated, Read: e.read, Detail: e.detail})
		}
	}
	return gaps
}

// unreadList is the gap of the answer that lost the most in lists beside its main one, if any did.
// No total of the main list can make up for it.
func (l *ledger) unreadList() (gaps []Gap) {
	most := 0
	for _, e := range l.entries {
		lost := e.unread
		if e.isWhole() && !e.settled && e.combined > e.stated {
			lost = max(lost, e.combined-e.read)
		}
		if lost > most {
			most, gaps = lost, []Gap{{Query: e.query, Page: 1, Cause: GapCount, Stated: e.read + lost, Read: e.read, Detail: "the answer has a further list, which was not read whole"}}
		}
	}
	return gaps
}

// recapture checks the census against the answers for which capture and recapture is sound: the latest
// ones that were read whole, and not cut by a cap. Each is taken to owe one known record to the choice
// of its query. It returns the most records that they allow for, or 0 if they say too little.
func (l *ledger) recapture() (most int) {
	const window, minRecaptures, minAnswers = 300, 20, 4
	h := l.habits()
	var drawn, known, answers, marked float64
	for _, e := range slices.Backward(l.entries) {
		if e.read > 2*e.before && e.read >= window {
			break // it dwarfs all before it, so neither they nor it say what is left
		}
		cut := e.read >= h.longest-h.longest/nearOneIn && h.atLongest > 1 && !e.agrees()
		if (drawn < window || answers < minAnswers) && e.isWhole() && e.read > 1 && !cut && h.cause(e) != GapCapped {
			drawn, known, answers = drawn+float64(e.read-1), known+float64(max(e.known-1, 0)), answers+1
			marked += float64(e.read-1) * float64(e.before)
		}
	}
	if known < minRecaptures || answers < minAnswers || 2*known < drawn {
		return 0
	}
	return int(math.Ceil(marked / known * (1 + 2*math.Sqrt(drawn-known+1)/known)))
}
