package space

import "github.com/hiddenweb-go/hiddenweb/internal/guess"

// Range is a dimension with two ends, such as a least and a greatest price. Its values are laid out
// on whole numbers: days since 1970, hundredths, or the places of a list's options.
type Range struct {
	Field
	First, Last int64
	Step        int64 // between the values that a person would type
	Width       int64 // a first guess at a window that fits, in steps
	Discrete    bool  // no value lies between two steps
	Listed      bool  // its steps are the options of two lists
	Narrowed    bool  // by the page, as to the last 30 days
	OneDay      bool  // it is a single field, so each window is one day

	// Span is the longest window that a recipe asks for, or 0. A recipe also states First and Last,
	// and that a window holds both of its ends.
	Span int64

	// Layout is how dates are written. It is nil for numbers.
	Layout *guess.Choice[string]
	Write  func(end End, at int64) Query
	Column Column
	Place  func(value float64) int64 // of a value that Column has read
}

// End is one end of a range.
type End int

// The ends.
const (
	Low End = iota
	High
)

// HasDates reports whether it is a range of days.
func (r *Range) HasDates() bool { return r.Layout != nil }

// Whole is the window that states the widest range.
func (r *Range) Whole() Window { return Window{Range: r, From: r.First, To: r.Last, Closed: true} }

// Within is the part of the range that a region has.
func (r *Range) Within(region Region) Window {
	if w, ok := region.Bound(r.Name).(Window); ok {
		return w
	}
	return Window{Range: r, From: r.First, To: r.Last, Closed: r.Required}
}

// Positions are where some records lie, in their order. It is nil if most of them do not show that.
func (r *Range) Positions(records []Record) []int64 {
	var positions []int64
	for _, record := range records {
		if value, ok := r.Column.Value(record); ok {
			positions = append(positions, r.Place(value))
		}
	}
	if 2*len(positions) < len(records) {
		return nil
	}
	return positions
}

// Window is a stretch of a range. Whether a site counts the ends in is not known until it shows that.
type Window struct {
	Range    *Range
	From, To int64
	// Closed has both ends sent. Otherwise an end that is the range's own is left open.
	Closed bool
}

// Name is the range's.
func (w Window) Name() string { return w.Range.Name }

// Values are what is sent for the window.
func (w Window) Values() Query {
	q := Query{}
	w.write(q)
	return q
}

func (w Window) holds(b Bound) bool {
	other, ok := b.(Window)
	return ok && w.From <= other.From && other.To <= w.To
}

func (w Window) write(q Query) {
	if w.Closed || w.From != w.Range.First {
		q.set(w.Range.Write(Low, w.From))
	}
	if w.Closed || w.To != w.Range.Last {
		q.set(w.Range.Write(High, w.To))
	}
}
