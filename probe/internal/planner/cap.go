package planner

import (
	"cmp"
	"math/bits"
)

// capModel finds out how many matches of one query a site will show. A site may say so. If it does not,
// its longest answers give it away: they end short of their total, or at a round number, or all at
// the same one.
type capModel struct {
	size int // 0 while no cap is known
	told int // by a recipe; it becomes size once an answer reaches it, since the real cap may be lower

	most            int    // records of the longest answer
	mostFingerprint uint64 // and its fingerprint
	totalsPassCap   bool   // totals go beyond the cap, so a total at the cap is a true one
	wrongTotals     bool   // an answer that was not capped differed from its total
	allOrNothing    bool   // the site shows all of an answer or none of it

	certain bool // the site has stated size, or a narrower query has shown that it hid records
	refuted int  // a length at which an answer was split, and turned out to be whole

	statesTotals  bool // some answer had an exact one
	stated, shown int  // the sums of the totals and of the records of answers that were not capped
}

// minCap is the least that is taken for a cap without the site's word.
const minCap = 10

// repeatOneIn allows for a capped answer that lists a few records twice.
const repeatOneIn = 30

// overflows reports whether the total alone shows that r will be cut short.
func (l *capModel) overflows(r reading) bool {
	size := cmp.Or(l.size, l.told)
	return size > 0 && l.deflate(r.total) > size
}

// trusts reports whether r's total is the true count of an answer that was cut short.
func (l *capModel) trusts(r reading) bool { return r.exact && !l.wrongTotals && l.overflows(r) }

// counts reports whether a query's first page can be expected to tell how many matches it has.
func (l *capModel) counts() bool { return l.statesTotals && !l.wrongTotals && !l.allOrNothing }

// deflate corrects a total by how far the site's totals have been too high.
func (l *capModel) deflate(total int) int {
	if l.stated <= l.shown {
		return total
	}
	return total * l.shown / l.stated
}

// matches is the best figure for how many records a reading's query has.
func (l *capModel) matches(r reading) int {
	if r.capped || r.unfinished {
		return max(r.records, l.deflate(r.total))
	}
	return r.records
}

// learn learns from a reading, and reports whether it seems to be capped.
func (l *capModel) learn(r reading) bool {
	if l.told > 0 && (r.records >= l.told-l.told/repeatOneIn || l.size == 0 && r.unfinished && l.overflows(r)) {
		l.size, l.certain, l.told = l.told, true, 0
	}
	if r.records > l.size {
		l.size, l.certain = 0, false
	}
	l.statesTotals = l.statesTotals || r.exact
	l.totalsPassCap = l.totalsPassCap || l.overflows(r)
	if r.unfinished {
		l.most = max(l.most, r.records)
		return l.overflows(r)
	}
	short := r.total > r.records
	if l.allOrNothing && !short {
		l.most = max(l.most, r.records)
		return false
	}
	if r.records == l.refuted && !short && !l.certain {
		return false
	}
	switch {
	case r.records > l.most:
		l.most, l.mostFingerprint = r.records, r.fingerprint
		if IsRound(r.records) && r.total >= 2*r.records {
			l.size, l.totalsPassCap = r.records, true
		}
	case r.records == l.most && r.records >= minCap && r.fingerprint != l.mostFingerprint && (r.total != r.records || IsRound(r.records)):
		l.size = r.records
	}
	capped := r.records == l.most && r.records >= minCap && (short || IsRound(r.records))
	if l.size > 0 {
		capped = r.records >= l.size-l.size/repeatOneIn && (short || r.records == l.size)
	}
	if !capped && r.total > 0 && r.records > 0 {
		l.wrongTotals = l.wrongTotals || r.exact && r.total != r.records
		l.stated, l.shown = l.stated+r.total, l.shown+r.records
	}
	return capped && (short || !l.totalsPassCap || !r.exact || l.wrongTotals)
}

// IsRound reports whether a programmer might have picked n as a limit.
func IsRound(n int) bool {
	switch {
	case n < minCap:
		return false
	case n <= 100:
		return n%5 == 0 || bits.OnesCount(uint(n)) == 1
	}
	return n%50 == 0 || n <= 300 && n%10 == 0 || bits.OnesCount(uint(n)) == 1
}

// IsUsualLimit reports whether n is so often a limit that an answer of that length is suspect by itself.
func IsUsualLimit(n int) bool {
	for n >= 100 && n%10 == 0 {
		n /= 10
	}
	return n == 10 || n == 20 || n == 25 || n == 30 || n == 50
}
