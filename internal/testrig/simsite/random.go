package simsite

// What the generators of records share. The same seed must always give the same records.

import (
	"math"
	"math/rand/v2"
)

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// zipf draws from a list with a chance that falls as one over the rank, as the words of a language do.
func zipf[T any](random *rand.Rand, list []T) T {
	rank := int(math.Pow(float64(len(list)+1), random.Float64()))
	return list[min(rank, len(list))-1]
}

// interned keeps one copy of each value that many records have.
type interned map[string]string

func (in interned) of(text string) string {
	if kept, ok := in[text]; ok {
		return kept
	}
	in[text] = text
	return text
}
