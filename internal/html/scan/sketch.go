package scan

import (
	"encoding/binary"
	"math/bits"
)

// Sketch is a similarity hash: the more phrases two texts share, the fewer of its bits differ.
// Each phrase is hashed into one of 64 bins, and each bin gives one bit of its least hash
// (one-permutation MinHash). A text of a few words fills few bins, and so is near any other such.
type Sketch uint64

// Distance is about 32 times the share of two texts' phrases that only one of them has.
func (s Sketch) Distance(other Sketch) int { return bits.OnesCount64(uint64(s ^ other)) }

// sketch takes every run of eight bytes as a phrase, which needs no spaces between words.
func sketch(t text) Sketch {
	var least [64]uint64 // inverted, so that zero is an empty bin
	for ; len(t) >= 8; t = t[1:] {
		if h := mix(binary.LittleEndian.Uint64(t)); ^h > least[h>>58] {
			least[h>>58] = ^h
		}
	}
	var s Sketch
	for bin, h := range least {
		s |= Sketch(h&1) << bin
	}
	return s
}

// mix spreads each bit of x over the result.
func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0x2545F4914F6CDD1D, 0x9E3779B97F4A7C15)
	return high ^ low
}
