package lang

import (
	"iter"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Matcher finds the entries of some concepts in one pass over a text, however many entries there are.
// Each is filed under its first three bytes, and a small filter rules out most places in the text
// without a look into that table.
type Matcher struct {
	byKey  map[uint32][]pattern
	filter [1 << filterBits / 64]uint64
	short  []pattern // too short for a key, so each is searched for on its own
}

const (
	keyLength  = 3 // bytes
	filterBits = 12
	maxGap     = 4 // the most words that a gap in a phrase stands for
)

// pattern is an entry that is ready for matching. That of "no _ match*" has the head " no ".
type pattern struct {
	head    string   // the first word, with a space at each end where the word may not go on
	rest    []string // the further words
	concept uint32   // the bit of its concept
}

// NewMatcher returns a matcher for up to 32 concepts.
func NewMatcher(concepts ...*Concept) *Matcher {
	m := &Matcher{}
	for i, c := range concepts {
		for _, entry := range c.Entries() {
			m.add(compile(entry, 1<<i))
		}
	}
	return m
}

func compile(entry string, concept uint32) pattern {
	parts := strings.Fields(words.Fold(entry))
	head := strings.TrimSuffix(strings.TrimPrefix(" "+parts[0]+" ", " *"), "* ")
	return pattern{head: head, rest: parts[1:], concept: concept}
}

func (m *Matcher) add(p pattern) {
	if len(p.head) < keyLength {
		m.short = append(m.short, p)
		return
	}
	if m.byKey == nil {
		m.byKey = map[uint32][]pattern{}
	}
	key := keyAt(p.head, 0)
	m.byKey[key] = append(m.byKey[key], p)
	slot := slotOf(key)
	m.filter[slot/64] |= 1 << (slot % 64)
}

func keyAt(text string, at int) uint32 {
	return uint32(text[at])<<16 | uint32(text[at+1])<<8 | uint32(text[at+2])
}

// slotOf spreads keys over the filter by multiplicative hashing.
func slotOf(key uint32) uint32 { return key * 0x9E3779B1 >> (32 - filterBits) }

// Find returns a bit for each concept that a text has. The lowest is that of the first concept.
func (m *Matcher) Find(t Terms) uint32 {
	var found uint32
	for _, p := range m.matches(string(t)) {
		found |= p.concept
	}
	return found
}

func (m *Matcher) any(text string) bool {
	for range m.matches(text) {
		return true
	}
	return false
}

// matches yields each pattern that a text has, with the byte at which it starts.
func (m *Matcher) matches(text string) iter.Seq2[int, *pattern] {
	return func(yield func(int, *pattern) bool) {
		for at := m.nextCandidate(text, 0); at >= 0; at = m.nextCandidate(text, at+1) {
			patterns := m.byKey[keyAt(text, at)]
			for i := range patterns {
				if patterns[i].starts(text[at:]) && !yield(at, &patterns[i]) {
					return
				}
			}
		}
		for i := range m.short {
			for at := range len(text) {
				if m.short[i].starts(text[at:]) && !yield(at, &m.short[i]) {
					return
				}
			}
		}
	}
}

// nextCandidate returns the first place, from a given one on, that passes the filter, or -1.
func (m *Matcher) nextCandidate(text string, from int) int {
	for at := from; at+keyLength <= len(text); at++ {
		if slot := slotOf(keyAt(text, at)); m.filter[slot/64]&(1<<(slot%64)) != 0 {
			return at
		}
	}
	return -1
}

func (p *pattern) starts(text string) bool {
	if !strings.HasPrefix(text, p.head) {
		return false
	}
	// The head ends with the space after its word, unless it is a stem.
	_, after, _ := strings.Cut(text[len(p.head)-1:], " ")
	return startsWith(after, p.rest)
}

// startsWith reports whether a text, which has a space after each word, starts with a phrase.
func startsWith(text string, phrase []string) bool {
	if len(phrase) == 0 {
		return true
	}
	if phrase[0] == "_" {
		for skipped := 0; skipped <= maxGap && text != ""; skipped++ {
			if startsWith(text, phrase[1:]) {
				return true
			}
			_, text, _ = strings.Cut(text, " ")
		}
		return false
	}
	word, after, _ := strings.Cut(text, " ")
	stem, isStem := strings.CutSuffix(phrase[0], "*")
	return (word == stem || isStem && strings.HasPrefix(word, stem)) && startsWith(after, phrase[1:])
}
