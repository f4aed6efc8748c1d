package outline

import "math/bits"

// Shape says which kinds of element a subtree has, so that two subtrees can be compared at no cost.
// Each pair of a tag and a class sets one of its 128 bits, as in a Bloom filter.
type Shape [2]uint64

// With adds a child and its subtree. Highlighting is left out, since it depends on the query.
func (s Shape) With(child *Node) Shape {
	if child.Hints&Highlight == 0 {
		// The two primes mix the bits, and the top seven pick one of 128.
		bit := (uint32(child.Tag)*2654435761 ^ child.Class*2246822519) >> 25
		s[bit>>6] |= 1 << (bit & 63)
	}
	return Shape{s[0] | child.Shape[0], s[1] | child.Shape[1]}
}

// Size is roughly how many kinds of element the subtree has.
func (s Shape) Size() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// Likeness is the share of their kinds of element that two subtrees have in common.
func (s Shape) Likeness(t Shape) float64 {
	either := Shape{s[0] | t[0], s[1] | t[1]}.Size()
	if either == 0 {
		return 1
	}
	return float64(Shape{s[0] & t[0], s[1] & t[1]}.Size()) / float64(either)
}
