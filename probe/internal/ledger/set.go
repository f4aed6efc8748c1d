package ledger

import "github.com/hiddenweb-go/hiddenweb/probe/internal/space"

// Set is a set of records. Its zero value is empty.
type Set struct {
	// blocks hold a bit for each record. Records that were found together have numbers that lie
	// together, so a region's records take only a few blocks.
	blocks map[space.Number]uint64
	length int
}

const blockSize = 64

// SetOf is the records of some observations.
func SetOf(observations ...*Observation) *Set {
	s := &Set{}
	for _, o := range observations {
		s.Add(o.Records)
	}
	return s
}

// Add puts records into the set, and returns how many of them it did not have.
func (s *Set) Add(records []space.Number) (added int) {
	if s.blocks == nil {
		s.blocks = map[space.Number]uint64{}
	}
	for _, record := range records {
		if !s.Has(record) {
			s.blocks[record/blockSize] |= 1 << (record % blockSize)
			added++
		}
	}
	s.length += added
	return added
}

// Has reports whether a record is in the set.
func (s *Set) Has(record space.Number) bool {
	return s.blocks[record/blockSize]&(1<<(record%blockSize)) != 0
}

// Lacks counts the records that are not in the set.
func (s *Set) Lacks(records []space.Number) (n int) {
	for _, record := range records {
		if !s.Has(record) {
			n++
		}
	}
	return n
}

// Len is the number of records.
func (s *Set) Len() int { return s.length }
