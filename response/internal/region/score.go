package region

import (
	"math"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file scores a list. The score is how much the list says, times how regular it is, times the
// weights of the signals that hold for it (signals.go).

// scorer scores the lists of one page.
type scorer struct {
	page     *outline.Page
	prior    *Prior
	query    *query
	template *template // may be nil if prior.IsOnEveryAnswer is
}

func (s *scorer) score(list List) float64 {
	first, sample := list.Items[0], sampleOf(list.Items)
	score := s.mass(list.Items) * s.weigh(itemSignals, sample) * regularity(sample)
	if first.Link != nil {
		score *= s.weigh(linkSignals, sample) * s.variety(sample)
	}
	for _, signal := range listSignals {
		if signal.holds(s, list) {
			score *= signal.weight
		}
	}
	if s.prior.announces(first.First) && len(list.Items) == s.prior.Count && first.Link != nil {
		score += Plausible // The page itself has said which list it is, however short.
	}
	return score
}

// mass is how much a list says. It adds the square roots of its items' lengths, so that many records
// outweigh one long text.
func (s *scorer) mass(items []Item) (mass float64) {
	const (
		imageWorth = 60 // the bytes of text that a picture counts for
		rowWorth   = 40 // and that being a row under column names does, since cells are terse
	)
	bonus := 0
	if s.isUnderColumnNames(items[0]) {
		bonus = rowWorth
	}
	for _, it := range items {
		length := it.len() + min(it.First.Images, 1)*imageWorth + bonus
		mass += math.Sqrt(float64(min(length, fullRecord)))
	}
	return mass
}

// sampleSize is the most items on which signals are measured, so that a long list costs no more than a short one.
const sampleSize = 24

// sampleOf picks items evenly.
func sampleOf(items []Item) []Item {
	if len(items) <= sampleSize {
		return items
	}
	sample := make([]Item, sampleSize)
	for i := range sample {
		sample[i] = items[i*len(items)/sampleSize]
	}
	return sample
}

// weigh returns the product of the signals' weights, each to the power of the share of items that show it.
func (s *scorer) weigh(signals []signal, items []Item) float64 {
	product := 1.0
	for _, signal := range signals {
		count := 0
		for _, it := range items {
			if signal.holds(s, it) {
				count++
			}
		}
		switch count {
		case 0:
		case len(items):
			product *= signal.weight
		default:
			product *= math.Pow(signal.weight, float64(count)/float64(len(items)))
		}
	}
	return product
}

// regularity is how alike neighbouring items are built, up to 1.
func regularity(items []Item) float64 {
	const least = 0.2 // A search engine's results can all differ.
	sum := 1.0
	for i := 1; i < len(items); i++ {
		sum += items[i].First.Shape.Likeness(items[i-1].First.Shape)
	}
	return least + (1-least)*sum/float64(len(items))
}

// variety is up to 1 when the links differ in address and text, as titles do and authors' names or "Read more" do not.
// Repeated texts cost at most half, since "Details" may be each record's only link.
func (s *scorer) variety(items []Item) float64 {
	text := s.page.Text
	hrefs, texts := 0.0, 0.0 // how many are distinct
	for i, it := range items {
		newHref, newText := 1.0, 1.0
		for _, earlier := range items[:i] {
			if earlier.Link.Href == it.Link.Href {
				newHref = 0
			}
			if it.Link.Len() > 0 && text[earlier.Link.From:earlier.Link.To] == text[it.Link.From:it.Link.To] {
				newText = 0
			}
		}
		hrefs, texts = hrefs+newHref, texts+newText
	}
	n := float64(len(items))
	return hrefs / n * (0.5 + 0.5*texts/n)
}
