package sample

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// ownWords are the words of the records' column that a box searches, so that a box for surnames is
// given surnames. The column is the one named like the box, or the one in which an answer has the word asked.
type ownWords struct {
	column space.Column
	shown  string // the field that an answer has shown it to be
	former string // the one that was shown before, and whose words stopped paying
	words  map[string]bool
}

const maxOwnWords = 50_000

func (o *ownWords) isEmpty() bool { return len(o.words) == 0 }

func (o *ownWords) add(r space.Record) {
	if o.words == nil || len(o.words) > maxOwnWords {
		return
	}
	text := r.Fields[o.shown]
	if o.shown == "" {
		text, _ = o.column.Labelled(r)
	}
	for _, word := range words.Split(text) {
		o.words[word] = true
	}
}

// learn looks for the one field in which all of an answer's records have the word that was asked.
func (o *ownWords) learn(word string, records []space.Record) {
	const minRecords = 3
	if o.words == nil || !o.isEmpty() || len(records) < minRecords {
		return
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(records[0].Fields)), func(name string) bool {
		return slices.ContainsFunc(records, func(r space.Record) bool { return !strings.Contains(strings.ToLower(r.Fields[name]), word) })
	})
	if o.former != "" && !slices.Contains(names, o.former) {
		o.words = nil // the box searches other columns too
	} else if len(names) == 1 {
		o.shown = names[0]
		for _, record := range records {
			o.add(record)
		}
	}
}

// forget drops the column that an answer showed, so that a later one may show another.
func (o *ownWords) forget() { o.former, o.shown, o.words = o.shown, "", map[string]bool{} }

// ceiling finds out whether an engine ignores the words that too many records have. Some say "no
// match" to those, though the records are in hand. The words just under that limit then pay best.
type ceiling struct {
	ignored, taken []string
	count          int // of sampled records, from which a word is thought to be ignored; 0 for no limit
}

const minIgnored = 2

func (c *ceiling) add(word string, found bool) {
	const remembered = 40
	if found {
		c.taken = append(c.taken[max(0, len(c.taken)-remembered):], word)
	} else {
		c.ignored = append(c.ignored[max(0, len(c.ignored)-remembered):], word)
	}
}

// update picks the count that best parts the ignored words from those that were taken. It goes by the
// sample as it is now, which knows their frequencies better than it did when they were asked.
func (c *ceiling) update(l *lexicon.Lexicon) {
	c.count = 0
	best := minIgnored - 1
	for _, word := range c.ignored {
		limit, score := l.Count(word), 0
		for _, other := range c.ignored {
			if l.Count(other) >= limit {
				score++
			}
		}
		for _, other := range c.taken {
			if l.Count(other) >= limit {
				score--
			}
		}
		if score > best && limit > 1 {
			best, c.count = score, limit
		}
	}
}

// chance is that of a word's being taken.
func (c *ceiling) chance(count int) float64 {
	const unlikely, margin = 0.02, 0.9
	if c.count > 0 && float64(count) >= margin*float64(c.count) {
		return unlikely
	}
	return 1
}
