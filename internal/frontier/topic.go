package frontier

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Topic is what a crawl is about. Each element is one concept, in all the ways that it is written:
//
//	Topic{{"car", "automobile"}, {"make", "manufacturer"}, {"mileage"}}
type Topic [][]string

// concepts gives the place in a topic of each of its terms.
type concepts struct {
	of    map[string]int
	count int
	names []string // each concept's first term
}

func newConcepts(topic Topic) concepts {
	c := concepts{of: map[string]int{}}
	for _, names := range topic {
		before := len(c.of)
		for _, name := range names {
			for _, term := range terms(name) {
				if _, taken := c.of[term]; !taken {
					if c.of[term] = c.count; len(c.names) == c.count {
						c.names = append(c.names, term)
					}
				}
			}
		}
		if len(c.of) > before {
			c.count++
		}
	}
	return c
}

// namedIn reports whether some feature of a space is one of the topic's terms.
func (c concepts) namedIn(features []string, space string) bool {
	return slices.ContainsFunc(features, func(feature string) bool {
		_, ok := c.of[feature[len(space):]]
		return ok
	})
}

// similarity is the cosine between some terms and the topic, with a concept's terms counted as one.
func (c concepts) similarity(text []string) float64 {
	if len(text) == 0 || c.count == 0 {
		return 0
	}
	hits, others := make([]float64, c.count), map[string]float64{}
	for _, term := range text {
		if concept, ok := c.of[term]; ok {
			hits[concept]++
		} else {
			others[term]++
		}
	}
	var shared, squares float64
	for _, n := range hits {
		shared, squares = shared+n, squares+n*n
	}
	for _, n := range others {
		squares += n * n
	}
	return shared / math.Sqrt(squares*float64(c.count))
}

// terms are the stems of a text's words, without stop words and numbers.
func terms(text string) []string { return stems(words.Split(words.Fold(text))) }

// stems reuses the slice it is given.
func stems(text []string) []string {
	kept := text[:0]
	for _, word := range text {
		if utf8.RuneCountInString(word) > 1 && !lang.StopWord.HasSpelling(word) && !words.IsNumber(word) {
			kept = append(kept, words.Stem(word))
		}
	}
	return kept
}
