package space

import (
	"slices"
	"strings"
)

// WithWindows returns a region in which the values that a caller has given for a range's ends are a window of that
// range, so that it can be cut further. Values stay as they are unless the window is sent in just the same way.
func (s *Space) WithWindows(r Region) Region {
	for _, dimension := range s.Ranges {
		given, rest := Query{}, r
		for _, name := range dimension.Names {
			if value, ok := r.Bound(name).(Value); ok {
				given[name], rest = value.Values, rest.Without(name)
			}
		}
		if window, ok := dimension.windowOf(given); ok && s.Key(rest.With(window)) == s.Key(r) {
			r = rest.With(window)
		}
	}
	return r
}

// windowOf reads the values of a range's ends.
func (r *Range) windowOf(given Query) (_ Window, ok bool) {
	if len(given) == 0 || r.Column.Parse == nil {
		return Window{}, false
	}
	if r.HasDates() && !r.Layout.Confirmed() && !r.settleLayoutBy(given) {
		return Window{}, false // it is not known which days the values stand for
	}
	w := Window{Range: r, From: r.First, To: r.Last, Closed: len(given) > 1}
	for name, values := range given {
		if len(values) != 1 {
			return w, false
		}
		value, isRead := r.Column.Parse(values[0])
		switch at := r.Place(value); {
		case !isRead:
			return w, false
		case r.Write(Low, at)[name] != nil:
			w.From = at
		default:
			w.To = at
		}
	}
	return w, w.From <= w.To
}

// settleLayoutBy takes the layout of some dates that the site has accepted, if only one can read them.
func (r *Range) settleLayoutBy(given Query) bool {
	var dates []string
	for _, values := range given {
		dates = append(dates, values...)
	}
	fitting := FittingLayouts(strings.Join(dates, " "))
	if len(fitting) != 1 || !slices.Contains(r.Layout.Candidates(), fitting[0]) {
		return false
	}
	r.Layout.Prefer(fitting[0])
	r.Layout.Confirm()
	return true
}
