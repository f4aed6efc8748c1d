package ledger

// totals compares the totals that a site states with the answers that it lists. A page that says
// "240 results" may have counted them, rounded them, guessed, or stopped counting at its cap. Only
// answers that were read whole can tell which.
type totals struct {
	largest          int // exact one
	largestUnrounded int // that does not end in a zero, and so was not rounded
	agreeing         int
	overstated       map[int]bool // the lengths of the answers that fell short of their totals
	understated      int
	mayMissRows      bool // an answer that fell short had uneven pages, so the fault may be ours
	stated, listed   int  // the sums over the whole answers
}

// learn takes in what any answer can show, capped or not.
func (t *totals) learn(o *Observation) {
	if !o.Exact {
		return
	}
	t.largest = max(t.largest, o.Total)
	if o.Total%10 != 0 {
		t.largestUnrounded = max(t.largestUnrounded, o.Total)
	}
	if o.Total < len(o.Records) {
		t.understated++
	}
}

// compare takes in an answer that was not capped.
func (t *totals) compare(o *Observation) {
	const minTelling = 5 // records; a guess at fewer is often right
	if o.End != LastPage || o.Total == 0 {
		return
	}
	t.stated, t.listed = t.stated+o.Total, t.listed+o.Rows
	switch {
	case !o.Exact:
	case o.Total > o.Rows:
		if t.overstated == nil {
			t.overstated = map[int]bool{}
		}
		t.overstated[o.Rows], t.mayMissRows = true, t.mayMissRows || o.Uneven
	case o.Rows >= minTelling:
		t.agreeing++
	}
}

// TotalsHold reports whether the site states exact totals, and no answer has contradicted one.
func (l *Ledger) TotalsHold() bool {
	return l.totals.largest > 0 && len(l.totals.overstated) == 0 && l.totals.understated == 0
}

// TotalsAreGuesses reports whether the site's totals have been wrong so often that an answer which
// falls short of one shows no loss. A single wrong total may as well be a row that we overlooked.
func (l *Ledger) TotalsAreGuesses() bool {
	const minOverstated, minUnderstated = 3, 2
	t := &l.totals
	if t.understated >= minUnderstated {
		return true
	}
	wrong := len(t.overstated) + t.understated
	return wrong >= minOverstated && wrong > 2*t.agreeing && !t.mayMissRows
}

// HasUnderstated reports whether some answer had more records than its exact total.
func (l *Ledger) HasUnderstated() bool { return l.totals.understated > 0 }

// IsCount reports whether an answer's total is the number of its matches. A total that is just the
// length of the longest answer may be where the site stops counting, unless it has stated a larger one.
func (l *Ledger) IsCount(o *Observation) bool {
	mayBeCeiling := o.Total == l.cap.longest && o.Total >= l.totals.largest
	return o.Exact && l.TotalsHold() && !mayBeCeiling
}

// IsSure reports whether a total can be neither rounded nor a ceiling, since the site has stated one
// at least as large that ends in another digit than zero.
func (l *Ledger) IsSure(total int) bool { return l.totals.largestUnrounded >= total }

// LeastTotal is the largest exact total, unless totals are guesses. There are at least so many records.
func (l *Ledger) LeastTotal() int {
	if l.TotalsAreGuesses() {
		return 0
	}
	return l.totals.largest
}

// Deflated corrects a total by how far the site's totals have been too high.
func (l *Ledger) Deflated(total int) int {
	if t := &l.totals; t.stated > t.listed {
		return total * t.listed / t.stated
	}
	return total
}

// Matches is the best figure for how many records an answer's region has.
func (l *Ledger) Matches(o *Observation) int {
	if o.End == LastPage && !l.IsFull(o) {
		return o.Rows
	}
	return max(o.Rows, l.Deflated(o.Total))
}
