package frontier

import (
	"math"
	"slices"
)

// rocchio classifies pages by their cosine to the centroid of some examples, so it needs no
// counter-examples. A term counts for less the more of the crawl's pages hold it.
type rocchio struct {
	centroid map[uint64]float64 // by a term's hash
	squares  float64            // of the centroid's weights
	pages    float64
	holding  [1 << 16]uint32 // pages that hold a term, by the end of its hash
}

func newRocchio() *rocchio { return &rocchio{centroid: map[uint64]float64{}} }

func (r *rocchio) trained() bool { return len(r.centroid) > 0 }

func (r *rocchio) train(text []string) {
	hashes := distinctHashes(text)
	weight := 1 / math.Sqrt(float64(len(hashes))) // long and short examples count alike
	for _, term := range hashes {
		r.squares += weight * (weight + 2*r.centroid[term])
		r.centroid[term] += weight
	}
}

// classify counts a page in and returns its relevance, which is 1 while there is no example.
func (r *rocchio) classify(text []string) float64 {
	if !r.trained() {
		return 1
	}
	r.pages++
	var shared, squares float64
	for _, term := range distinctHashes(text) {
		r.holding[uint16(term)]++
		rarity := math.Log1p(r.pages / float64(r.holding[uint16(term)]))
		shared, squares = shared+rarity*r.centroid[term], squares+rarity*rarity
	}
	if shared == 0 {
		return 0
	}
	return min(shared/math.Sqrt(squares*r.squares), 1)
}

// distinctHashes are sorted, so that sums over them round the same way in every run.
func distinctHashes(text []string) []uint64 {
	hashes := make([]uint64, len(text))
	for i, term := range text {
		hashes[i] = stableHash(term)
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
