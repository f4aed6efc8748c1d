package sample

import (
	"iter"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Package cover needs words too: to check an answer, and to cut a region by "not". This file chooses words that
// match about a given share of the records.

// Narrowing yields words that should each match about a share of the known records, in each box that
// can take one. They serve to check an answer that seems to have everything.
func (s *Sampler) Narrowing(share float64) (byBox []iter.Seq[space.Bound]) {
	const maxWords = 40
	for _, k := range s.searchOf(space.Region{}).keywords {
		isFilter := strings.Contains(k.box.Preset, "=") // as in "name=*", where a plain word is an error
		if isFilter || k.box != s.site.Space.Main && k.own.isEmpty() {
			continue
		}
		byBox = append(byBox, func(yield func(space.Bound) bool) {
			// Each answer shows more of which words the box takes, so they are ranked anew.
			var asked []string
			for range maxWords {
				ranked := k.matching(len(asked)+1, share)
				at := slices.IndexFunc(ranked, func(word string) bool { return !slices.Contains(asked, word) })
				if at < 0 || !yield(space.Words{Box: k.box, Text: ranked[at]}) {
					return
				}
				asked = append(asked, ranked[at])
			}
		})
	}
	return byBox
}

// matching returns up to n words that about a share of the sampled records have.
func (k *keywords) matching(n int, share float64) (terms []string) {
	want := max(1, share*float64(k.lexicon.Len()))
	for _, word := range k.lexicon.Best(n, lexicon.Ranking{
		Score: func(w lexicon.Word) float64 { return closeness(w, want) },
		Discount: func(word string) float64 {
			if !shapeOf(word).safe() || operatorWords[word] {
				return k.discount(word) / 4
			}
			return k.discount(word)
		},
	}) {
		terms = append(terms, word.Text)
	}
	return terms
}

// closeness is 1 for a word that just so many records have, and less the further off it is.
func closeness(w lexicon.Word, want float64) float64 {
	return min(float64(w.Count)/want, want/float64(w.Count))
}

// Vocabulary is the words of one region's records, to narrow that region by. Its zero value is empty.
type Vocabulary struct {
	// Column is set for a box such as "Author", which takes only the words of the field of that name.
	Column  space.Column
	chance  func(word string) float64 // that the box takes a word; nil if it takes any
	lexicon lexicon.Lexicon
	seen    map[space.Number]bool
	used    map[string]bool
}

// Add returns how many of the records are new to the vocabulary.
func (v *Vocabulary) Add(records []space.Record) (added int) {
	if v.seen == nil {
		v.seen, v.used = map[space.Number]bool{}, map[string]bool{}
	}
	for _, record := range records {
		if v.seen[record.Number] {
			continue
		}
		v.seen[record.Number], added = true, added+1
		v.lexicon.Add(uint64(record.Number), v.textOf(record))
	}
	return added
}

// Borrow takes in the words of records that lie in other regions.
func (v *Vocabulary) Borrow(records []space.Record) {
	for _, record := range records {
		if !v.seen[record.Number] {
			v.lexicon.Add(uint64(record.Number), v.textOf(record))
		}
	}
}

func (v *Vocabulary) textOf(record space.Record) string {
	if text, ok := v.Column.Labelled(record); ok {
		return text
	}
	return record.Prose()
}

// Len is the number of records that were added.
func (v *Vocabulary) Len() int { return len(v.seen) }

// Choose uses up the word whose share of the records is nearest to the given one.
func (v *Vocabulary) Choose(share float64) (word string, ok bool) {
	return v.choose(share, func(string) bool { return true })
}

// ChooseFrom is Choose among the words of some records, so that the word is sure to match one of those.
func (v *Vocabulary) ChooseFrom(records []space.Record, share float64) (word string, ok bool) {
	theirs := Vocabulary{Column: v.Column}
	theirs.Add(records)
	return v.choose(share, func(word string) bool { return theirs.lexicon.Count(word) > 0 })
}

func (v *Vocabulary) choose(share float64, admits func(word string) bool) (word string, ok bool) {
	want := max(1, share*float64(v.lexicon.Len()))
	best := v.lexicon.Best(1, lexicon.Ranking{
		Score: func(w lexicon.Word) float64 {
			if w.Count == v.lexicon.Len() {
				return 0 // a label, or what the region was chosen by
			}
			return closeness(w, want)
		},
		Discount: func(word string) float64 {
			switch {
			case !admits(word), v.used[word] || lang.StopWord.HasSpelling(word) || operatorWords[word]:
				return 0
			case v.chance != nil:
				return v.chance(word)
			case !shapeOf(word).safe():
				return 0.25
			}
			return 1
		},
	})
	if len(best) == 0 {
		return "", false
	}
	v.used[best[0].Text] = true
	return best[0].Text, true
}

// WordsOf are the words that a record shows.
func WordsOf(record space.Record) []string { return words.Split(record.Prose()) }
