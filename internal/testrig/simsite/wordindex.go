package simsite

// The index behind text boxes, and the scores by which matches are ranked.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// wordIndex is an inverted index of the records' text.
type wordIndex struct {
	matching Matching
	postings map[string]*[]int32 // by term, a record's number for each time that it has the term
	lengths  []int32             // by record, its number of words
	mean     float64             // of lengths
}

// hit is a record that matches, and how well.
type hit struct {
	id    int32
	score float32
}

// newWordIndex indexes a column, or all of them if column is negative.
func newWordIndex(records [][]string, column int, matching Matching) *wordIndex {
	x := &wordIndex{matching: matching, postings: map[string]*[]int32{}, lengths: make([]int32, len(records))}
	byWord := map[string]*[]int32{} // saves stemming a word twice
	for id, values := range records {
		if column >= 0 {
			values = values[column : column+1]
		}
		for _, word := range words.Split(strings.Join(values, " ")) {
			list := byWord[word]
			if list == nil {
				word = strings.Clone(word) // or the map would keep the record's whole text
				term := x.term(word)
				list = cmp.Or(x.postings[term], new([]int32))
				byWord[word], x.postings[term] = list, list
			}
			*list = append(*list, int32(id))
			x.lengths[id]++
		}
		x.mean += float64(x.lengths[id]) / float64(len(records))
	}
	return x
}

func (x *wordIndex) term(word string) string {
	if x.matching == Stems {
		return words.Stem(word)
	}
	return word
}

// occurrences returns, in order, a record's number for each time that it matches word.
func (x *wordIndex) occurrences(word string) []int32 {
	if x.matching != Substrings {
		return *cmp.Or(x.postings[x.term(word)], new([]int32))
	}
	var ids []int32
	for term, list := range x.postings {
		if strings.Contains(term, word) {
			ids = append(ids, *list...)
		}
	}
	slices.Sort(ids)
	return ids
}

// find returns the records that match word, in order, with their BM25 scores.
func (x *wordIndex) find(word string) []hit {
	const saturation, lengthWeight = 1.2, 0.75
	var hits []hit
	for _, id := range x.occurrences(word) {
		if len(hits) == 0 || hits[len(hits)-1].id != id {
			hits = append(hits, hit{id: id})
		}
		hits[len(hits)-1].score++
	}
	rarity := math.Log1p(float64(len(x.lengths)) / float64(len(hits)+1))
	for i, h := range hits {
		count, length := float64(h.score), float64(x.lengths[h.id])/x.mean
		hits[i].score = float32(rarity * count / (count + saturation*(1-lengthWeight+lengthWeight*length)))
	}
	return hits
}

// merge returns the records in both a and b, or in either, and adds up their scores.
func merge(a, b []hit, either bool) []hit {
	var out []hit
	for len(a) > 0 && len(b) > 0 {
		if a[0].id > b[0].id {
			a, b = b, a
		}
		if a[0].id == b[0].id {
			out = append(out, hit{a[0].id, a[0].score + b[0].score})
			b = b[1:]
		} else if either {
			out = append(out, a[0])
		}
		a = a[1:]
	}
	if either {
		out = append(append(out, a...), b...)
	}
	return out
}
