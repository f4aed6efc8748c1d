package packed

import (
	"hash/maphash"
	"strings"
)

// Strings numbers different strings from 0, in the order in which they are added. It holds them end to end, since
// a string and a map's entry for each would take several times the memory. Its zero value is empty, and it must
// not be copied.
type Strings struct {
	text    strings.Builder
	ends    List[int]
	numbers Map[int32] // by the string's hash, or by the next free key if that is taken
}

var seed = maphash.MakeSeed()

// Len is the number of strings.
func (s *Strings) Len() int { return s.ends.Len() }

// At is the string with a number.
func (s *Strings) At(number int32) string {
	start := 0
	if number > 0 {
		start = *s.ends.At(number - 1)
	}
	return s.text.String()[start:*s.ends.At(number)]
}

// Find returns a string's number, and whether it has one.
func (s *Strings) Find(text string) (int32, bool) { return s.numbers.Lookup(s.keyOf(text)) }

// Add returns a string's number, and whether that has just been given.
func (s *Strings) Add(text string) (number int32, isNew bool) {
	key := s.keyOf(text)
	number, had := s.numbers.Lookup(key)
	if !had {
		s.text.WriteString(text)
		number = s.ends.Append(s.text.Len())
		s.numbers.Set(key, number)
	}
	return number, !had
}

// keyOf returns the key under which a string is filed, or would be.
func (s *Strings) keyOf(text string) uint64 {
	for key := maphash.String(seed, text); ; key++ {
		if number, isTaken := s.numbers.Lookup(key); !isTaken || s.At(number) == text {
			return key
		}
	}
}
