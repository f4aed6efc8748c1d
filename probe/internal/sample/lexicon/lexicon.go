// Package lexicon keeps the words of the latest records, so that the next query can be chosen among
// them. Its memory is bounded, and its answers depend only on the order of what was added.
package lexicon

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

const (
	maxRecords   = 5000
	maxWords     = 150 // of one record
	maxText      = 8 << 10
	maxWordBytes = 40
)

// Lexicon is a sample of records, by their words. Its zero value is empty.
type Lexicon struct {
	entries map[string]*entry
	records []record // a ring
	added   int
}

type record struct {
	key   uint64
	words []*entry
}

type entry struct {
	text   string
	count  int
	titled bool    // some record had it in its title
	last   int     // the latest record that had it, by Lexicon.added
	weight float64 // zero but during Best
}

// Word is how a word stands in the sample.
type Word struct {
	Text  string
	Count int     // the records that have it
	Share float64 // their part of the weight of all records
	Score float64
}

// Len is the number of records in the sample.
func (l *Lexicon) Len() int { return len(l.records) }

// Count is how many records of the sample have a word.
func (l *Lexicon) Count(word string) int {
	if e := l.entries[word]; e != nil {
		return e.count
	}
	return 0
}

// Pervades reports whether nine in ten records of a fair sample have a word.
func (l *Lexicon) Pervades(word string) bool {
	e := l.entries[word]
	return e != nil && l.Len() >= 20 && 10*e.count >= 9*l.Len()
}

// IsInTitle reports whether a word has stood in the title of some record.
func (l *Lexicon) IsInTitle(word string) bool {
	e := l.entries[word]
	return e != nil && e.titled
}

// MarkTitle notes the words of a title, whose record has been added.
func (l *Lexicon) MarkTitle(title string) {
	for _, word := range words.Split(title[:min(len(title), maxText)]) {
		if e := l.entries[word]; e != nil {
			e.titled = true
		}
	}
}

// Add takes in a record. When the sample is full, the oldest makes room.
func (l *Lexicon) Add(key uint64, text string) {
	if l.entries == nil {
		l.entries = map[string]*entry{}
	}
	slot := l.added % maxRecords
	l.added++
	if slot == len(l.records) {
		l.records = append(l.records, record{})
	}
	r := &l.records[slot]
	for _, e := range r.words {
		if e.count--; e.count == 0 {
			delete(l.entries, e.text)
		}
	}
	r.key, r.words = key, r.words[:0]
	for _, word := range words.Split(text[:min(len(text), maxText)]) {
		if len(word) > maxWordBytes || len(r.words) == maxWords {
			continue
		}
		e := l.entries[word]
		if e == nil {
			e = &entry{text: strings.Clone(word)}
			l.entries[e.text] = e
		}
		if e.last != l.added {
			e.last = l.added
			e.count++
			r.words = append(r.words, e)
		}
	}
}

// Ranking says what makes a word good.
type Ranking struct {
	Weight func(key uint64) float64 // of a record, above 0; nil means 1
	Score  func(Word) float64
	// Discount scales a score by a factor from 0 to 1. It is asked only about words that might be
	// among the best, so it may be slow.
	Discount func(word string) float64
}

// Best returns up to n words that score above 0, best first.
func (l *Lexicon) Best(n int, by Ranking) []Word {
	all, total := make([]*entry, 0, len(l.entries)), 0.0
	for _, r := range l.records {
		weight := 1.0
		if by.Weight != nil {
			weight = by.Weight(r.key)
		}
		total += weight
		for _, e := range r.words {
			if e.weight == 0 {
				all = append(all, e)
			}
			e.weight += weight
		}
	}
	var best []Word
	least := 0.0
	for _, e := range all {
		w := Word{Text: e.text, Count: e.count, Share: e.weight / total}
		e.weight = 0
		if w.Score = by.Score(w); w.Score <= least {
			continue
		}
		if w.Score *= by.Discount(w.Text); w.Score <= least {
			continue
		}
		at := len(best)
		for at > 0 && best[at-1].Score < w.Score {
			at--
		}
		if best = slices.Insert(best, at, w); len(best) >= n {
			best, least = best[:n], best[n-1].Score
		}
	}
	return best
}
