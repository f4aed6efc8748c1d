// Package packed has a map and a list for tables that hold an entry for every record of a crawl.
package packed

import (
	"encoding/binary"
	"iter"
)

// Map is a map by 64-bit hashes. A map[uint64]V pads each small value to eight bytes; with its keys
// as byte arrays, this one takes little over half of that memory. Its zero value is empty.
type Map[V any] struct{ values map[[8]byte]V }

func pack(key uint64) (packed [8]byte) {
	binary.LittleEndian.PutUint64(packed[:], key)
	return packed
}

// Len is the number of keys.
func (m *Map[V]) Len() int { return len(m.values) }

// Lookup returns a key's value, and whether it has one.
func (m *Map[V]) Lookup(key uint64) (V, bool) {
	value, ok := m.values[pack(key)]
	return value, ok
}

// Get returns a key's value, or the zero value.
func (m *Map[V]) Get(key uint64) V { return m.values[pack(key)] }

// Set gives a key its value.
func (m *Map[V]) Set(key uint64, value V) {
	if m.values == nil {
		m.values = map[[8]byte]V{}
	}
	m.values[pack(key)] = value
}

// All yields the keys and their values, in no fixed order.
func (m *Map[V]) All() iter.Seq2[uint64, V] {
	return func(yield func(uint64, V) bool) {
		for key, value := range m.values {
			if !yield(binary.LittleEndian.Uint64(key[:]), value) {
				return
			}
		}
	}
}

// List is a slice in blocks. A plain one is in memory twice while it grows. Its zero value is empty.
type List[T any] struct {
	blocks [][]T
	length int
}

const blockSize = 1024

// Len is the number of values.
func (l *List[T]) Len() int { return l.length }

// At is the value at a place, until the next Append.
func (l *List[T]) At(i int32) *T { return &l.blocks[i/blockSize][i%blockSize] }

// Append adds a value, and returns its place.
func (l *List[T]) Append(value T) int32 {
	switch {
	case l.length == 0:
		l.blocks = [][]T{nil} // most lists are short, so the first block grows
	case l.length%blockSize == 0:
		l.blocks = append(l.blocks, make([]T, 0, blockSize))
	}
	last := &l.blocks[len(l.blocks)-1]
	*last, l.length = append(*last, value), l.length+1
	return int32(l.length - 1)
}
