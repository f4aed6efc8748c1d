package ledger

import "slices"

// An answer may list a record twice, in the same places each time that it is read. Either the site has
// two rows for that record, or its pages overlap and the repeat stands in the place of another record.
// The first is assumed, until a narrower query brings a record that such an answer lacks.

// repeats is what the site has shown of rows that repeat a record.
type repeats struct {
	excused []*Observation // the answers whose repeated rows are taken to hide nothing
	hide    bool           // repeated rows have been seen to stand in for missing records
}

// test holds an answer against the wider ones with repeats. If it refutes them, none is excused any more.
func (r *repeats) test(narrow *Observation) {
	if narrow.Repeated > 0 && !slices.Contains(r.excused, narrow) {
		r.excused = append(r.excused, narrow)
	}
	if !slices.ContainsFunc(r.excused, func(wide *Observation) bool { return wide.End == LastPage && reveals(narrow, wide) }) {
		return
	}
	for _, o := range r.excused {
		o.Skipped, o.Repeated = o.Skipped-o.Repeated, 0
	}
	r.hide, r.excused = true, nil
}
