package ledger

import "slices"

// An answer may list a record twice, in the same places each time that it is read. Either the site has
// two rows for that record, or its pages overlap and the repeat stands in the place of another record.
// The first is assumed, until a narrower query brings a record that such an answer lacks.

// RepeatsHide reports whether the site's repeated rows have been seen to stand for records that it left out.
func (l *Ledger) RepeatsHide() bool { return l.repeatsHide }

// testRepeats holds an answer against the wider ones with repeats. If it refutes them, none is excused any more.
func (l *Ledger) testRepeats(narrow *Observation) {
	if narrow.Repeated > 0 && !slices.Contains(l.withRepeats, narrow) {
		l.withRepeats = append(l.withRepeats, narrow)
	}
	if !slices.ContainsFunc(l.withRepeats, func(wide *Observation) bool { return wide.End == LastPage && reveals(narrow, wide) }) {
		return
	}
	for _, o := range l.withRepeats {
		o.Skipped, o.Repeated = o.Skipped-o.Repeated, 0
	}
	l.repeatsHide, l.withRepeats = true, nil
}
