package probe

import "math/bits"

// limit finds out how many matches of one query a site will show. A site may say so. If it does not,
// its longest answers give it away: they end short of their total, or at a round number, or all at
// the same one.
type limit struct {
	size int // 0 while no cap is known

	most      int    // records of the longest answer
	mostPrint uint64 // and its print
	candid    bool   // totals go beyond the cap, so a total at the cap is a true one
	unsound   bool   // an answer that was not capped differed from its total
	withholds bool   // the site shows all of an answer or none of it

	stated, shown int // the sums of the totals and of the records of answers that were not capped
}

// minCap is the least that is taken for a cap without the site's word.
const minCap = 10

// overflows reports whether the total alone shows that r will be cut short.
func (l *limit) overflows(r reading) bool {
	return l.size > 0 && l.deflate(r.total) > l.size
}

// trusts reports whether r's total is the true count of an answer that was cut short.
func (l *limit) trusts(r reading) bool { return r.exact && !l.unsound && l.overflows(r) }

// deflate corrects a total by how far the site's totals have been too high.
func (l *limit) deflate(total int) int {
	if l.stated <= l.shown {
		return total
	}
	return total * l.shown / l.stated
}

// matches is the best figure for how many records a reading's query has.
func (l *limit) matches(r reading) int {
	if r.capped || r.unfinished {
		return max(r.records, l.deflate(r.total))
	}
	return r.records
}

// judge learns from a reading, and reports whether it seems to be capped.
func (l *limit) judge(r reading) bool {
	if r.records > l.size {
		l.size = 0
	}
	l.candid = l.candid || l.overflows(r)
	if r.unfinished {
		l.most = max(l.most, r.records)
		return l.overflows(r)
	}
	short := r.total > r.records
	if l.withholds && !short {
		l.most = max(l.most, r.records)
		return false
	}
	switch {
	case r.records > l.most:
		l.most, l.mostPrint = r.records, r.print
		if round(r.records) && r.total >= 2*r.records {
			l.size, l.candid = r.records, true
		}
	case r.records == l.most && r.records >= minCap && r.print != l.mostPrint && (r.total != r.records || round(r.records)):
		l.size = r.records
	}
	capped := r.records == l.most && r.records >= minCap && (short || round(r.records))
	if l.size > 0 {
		capped = r.records >= l.size-l.size/30 && (short || r.records == l.size) // a few may be listed twice
	}
	if !capped && r.total > 0 && r.records > 0 {
		l.unsound = l.unsound || r.exact && r.total != r.records
		l.stated, l.shown = l.stated+r.total, l.shown+r.records
	}
	return capped && (short || !l.candid || !r.exact || l.unsound)
}

// round reports whether a programmer might have picked n as a limit.
func round(n int) bool {
	switch {
	case n < minCap:
		return false
	case n <= 100:
		return n%5 == 0 || bits.OnesCount(uint(n)) == 1
	}
	return n%50 == 0 || n <= 300 && n%10 == 0 || bits.OnesCount(uint(n)) == 1
}
