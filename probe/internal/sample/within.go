package sample

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// Within asks for words inside a small part that is capped, and that no field can cut. The words are
// those of its own records, and of some others, that should come nearest to filling an answer.
func (s *Sampler) Within(ctx context.Context, part survey.Answer) error {
	const (
		patienceInDoubt = 15  // fruitless words in a row
		patienceIfSure  = 40  // when the part's total shows that some are left
		fill            = 0.7 // of the cap, that a word should match
	)
	boxes, l := s.boxes(), s.site.Ledger
	at := slices.IndexFunc(boxes, func(b *space.Box) bool { return !part.Region.Sets(&b.Field) })
	if at < 0 {
		return nil
	}
	patience, isCounted := patienceInDoubt, l.IsCount(part.Observation)
	if isCounted {
		patience = patienceIfSure
	}
	vocabulary := Vocabulary{Column: boxes[at].Column, chance: func(word string) float64 { return s.reaches.chance(boxes[at], word) }}
	vocabulary.Add(part.Sample)
	vocabulary.Borrow(s.examples)
	for fruitless := 0; fruitless < patience; fruitless++ {
		// A total that may be rounded is believed only once further words have brought nothing.
		meetsTotal := isCounted && vocabulary.Len() >= part.Total
		if meetsTotal && (fruitless > 1 || l.IsSure(part.Total)) {
			break
		}
		matches := max(l.Deflated(part.Total), 3*vocabulary.Len()/2, 3*l.Longest()/2, 1)
		word, ok := vocabulary.Choose(fill * min(0.5, float64(l.Longest())/float64(matches)))
		if !ok {
			break
		}
		a, err := s.site.Read(ctx, ledger.Sample, part.Region.With(space.Words{Box: boxes[at], Text: word}), survey.ToTheEnd)
		if err != nil {
			return err
		}
		if vocabulary.Add(a.Sample) > 0 {
			fruitless = -1
		}
	}
	return nil
}
