package webgen

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
)

// randomFor gives each thing its own sequence, so that a page is the same whenever it is asked for.
func randomFor(seed uint64, thing string) *rand.Rand {
	h := fnv.New64a()
	h.Write([]byte(thing))
	return rand.New(rand.NewPCG(seed, h.Sum64()))
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func chance(r *rand.Rand, p float64) bool { return r.Float64() < p }

func shuffled[T any](r *rand.Rand, from []T) []T {
	all := slices.Clone(from)
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
