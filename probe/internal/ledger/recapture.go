package ledger

import (
	"math"
	"slices"
)

// Unseen is the most records that a search by words may have left, going by some of its answers. It
// reports false if they say too little.
//
// Capture and recapture is sound only for answers that were read whole, since a ranked answer that is
// cut short shows the same few records every time. So it goes by the latest whole ones. Each is taken
// to owe one known record to the choice of its word, which came from a known record.
func (l *Ledger) Unseen(answers []*Observation) (most int, ok bool) {
	const window, minRecaptures, minAnswers = 300, 20, 4
	type draw struct{ before, size, known int }
	var found Set
	var draws []draw
	for _, o := range answers {
		before := found.Len()
		d := draw{before: before, size: len(o.Records), known: len(o.Records) - found.Add(o.Records)}
		switch {
		case d.size > 2*d.before && d.size >= window:
			draws = nil // it dwarfs all before it, so neither they nor it say what is left
		case d.size > 1 && o.End == LastPage && !l.SeemsFull(o):
			draws = append(draws, d)
		}
	}
	var drawn, known, marked float64
	counted := 0
	for _, d := range slices.Backward(draws) {
		if drawn >= window && counted >= minAnswers {
			break
		}
		drawn, known, counted = drawn+float64(d.size-1), known+float64(max(d.known-1, 0)), counted+1
		marked += float64(d.size-1) * float64(d.before)
	}
	if known < minRecaptures || counted < minAnswers || 2*known < drawn {
		return 0, false
	}
	twoErrors := 2 * math.Sqrt(drawn-known+1) / known
	return max(0, int(math.Ceil(marked/known*(1+twoErrors)))-found.Len()), true
}
