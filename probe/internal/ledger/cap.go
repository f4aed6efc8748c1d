package ledger

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// capModel is what is known of how many matches of one query a site will show.
//
// A cap is the same for every query, so only the longest answers can have been cut by it. A shorter
// one never was. Whether the longest were is unknown until the site gives it away: it says so, or
// states a total that is far larger, or a narrower query brings a record that they lack. How round
// their length is says nothing, since a cap may be 99 and a register may have 100 records.
type capModel struct {
	longest   int
	atLongest []*Observation // those of that length that were read to their end
	shown     bool           // one of them is known to have been cut
	stated    int            // by the site
	// refusesTooMany says that the site shows nothing of an answer that is too long, and so cuts none.
	refusesTooMany bool
}

// learn takes in an observation, and returns those that are now known to be shorter than the cap.
func (c *capModel) learn(o *Observation) (uncapped []*Observation) {
	c.refusesTooMany = c.refusesTooMany || o.End == TooMany
	c.stated = max(c.stated, o.StatedCap)
	if o.Rows > c.longest {
		uncapped, c.atLongest, c.longest, c.shown = c.atLongest, nil, o.Rows, false
	}
	c.shown = c.shown || slices.ContainsFunc(c.atLongest, func(long *Observation) bool { return reveals(o, long) })
	switch {
	case o.Rows == 0:
	case o.Rows < c.longest:
		uncapped = append(uncapped, o)
	case o.End == Capped, o.End == Stuck:
		c.shown = true
	case o.End == LastPage:
		c.shown = c.shown || o.Total >= 2*o.Rows
		c.atLongest = append(c.atLongest, o)
	}
	return uncapped
}

// reveals reports whether an answer has a record that a wider one should have had.
func reveals(narrow, wide *Observation) bool {
	shifted := len(wide.Records) < wide.Expected() // that alone would explain a missing record
	if shifted || len(narrow.Records) == 0 || !wide.Region.Contains(narrow.Region) {
		return false
	}
	var listed Set
	listed.Add(wide.Records)
	return slices.ContainsFunc(narrow.Records, func(record space.Number) bool { return !listed.Has(record) })
}

// Longest is the length of the longest answer.
func (l *Ledger) Longest() int { return l.cap.longest }

// Cap is the most matches that the site shows, or 0 while that is not known.
func (l *Ledger) Cap() int {
	switch {
	case l.cap.shown:
		return l.cap.longest
	case l.cap.stated >= l.cap.longest:
		return l.cap.stated
	}
	return 0
}

// LikelyCap is Cap, or else a length at which several different answers have ended, and none has gone
// further. That is enough to plan by, but a proof must not rest on it, either way.
func (l *Ledger) LikelyCap() int {
	const minLength = 10 // shorter answers often have one length by chance
	ties := l.cap.atLongest
	isTied := slices.ContainsFunc(ties, func(o *Observation) bool { return o.Fingerprint != ties[0].Fingerprint })
	mayHaveSilentCap := l.Cap() == 0 && !l.RefusesTooMany()
	if mayHaveSilentCap && isTied && l.cap.longest >= minLength {
		return l.cap.longest
	}
	return l.Cap()
}

// SeemsFull is IsFull by the likely cap.
func (l *Ledger) SeemsFull(o *Observation) bool {
	if l.IsFull(o) {
		return true
	}
	return l.Cap() == 0 && o.Rows > 0 && o.Rows == l.LikelyCap()
}

// RefusesTooMany reports whether the site shows either all of an answer or none of it.
func (l *Ledger) RefusesTooMany() bool { return l.cap.refusesTooMany && !l.cap.shown }

// MayBeCapped reports whether an answer is as long as any, so that a cap may have ended it.
func (l *Ledger) MayBeCapped(o *Observation) bool {
	return o.Rows > 0 && o.Rows >= l.cap.longest && !l.RefusesTooMany()
}

// IsWhole reports whether an answer was read to its end, and no cap can have cut it.
func (l *Ledger) IsWhole(o *Observation) bool { return o.End == LastPage && !l.MayBeCapped(o) }

// Overflows reports whether an answer's total alone shows that the site will not list all of it.
func (l *Ledger) Overflows(o *Observation) bool { return l.Cap() > 0 && l.Deflated(o.Total) > l.Cap() }

// IsFull reports whether an answer has, or must be taken to have, more matches than the site shows.
func (l *Ledger) IsFull(o *Observation) bool {
	switch o.End {
	case Capped, TooMany, Stuck:
		return true
	case Unfinished:
		return l.Overflows(o)
	case LastPage:
		justFits := o.Total == o.Rows && l.IsCount(o) && l.IsSure(o.Total)
		return l.Cap() > 0 && o.Rows >= l.Cap() && !justFits
	}
	return false
}
