package certificate

import (
	"context"
	"time"
)

// Span is a window of a range, on the whole numbers that the range is laid out on, such as days since 1970.
type Span struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// An end that is open is not sent, so the window also has whatever lies beyond it.
	FromIsOpen bool `json:"from_open,omitempty"`
	ToIsOpen   bool `json:"to_open,omitempty"`
}

// DayOf is the number that stands for a time's day, in its own zone, in a [Span] of dates.
func DayOf(t time.Time) int64 {
	const secondsADay = 24 * 60 * 60
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsADay
}

// Range is what it takes to ask a form for windows that its tree does not have yet.
type Range struct {
	Write func(Span) map[string][]string
	Last  int64 // the highest value that can be asked for
	Step  int64 // between the values that a person would type

	// IsStated says that a recipe gives the range's ends, and Stride is then how far apart a window's ends may be.
	IsStated bool
	Stride   int64
}

// Ranges finds a form's range by what a [Cut] says of it.
type Ranges func(by, layout string) (_ Range, ok bool)

type rangesKey struct{}

// WithRanges returns a context in which a form's session sets ranges before its strategy begins.
func WithRanges(ctx context.Context, ranges *Ranges) context.Context {
	return context.WithValue(ctx, rangesKey{}, ranges)
}

// OfferRanges hands a session's ranges to whoever has asked for them through the context.
func OfferRanges(ctx context.Context, ranges Ranges) {
	if wanted, ok := ctx.Value(rangesKey{}).(*Ranges); ok {
		*wanted = ranges
	}
}
