package planner

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// splitByWords asks for words inside a part that no field can split, and reports whether that found all of it.
// The words are those of the part's own records that should come nearest to filling an answer.
func (p *planner) splitByWords(ctx context.Context, part reading) (all bool, err error) {
	const (
		patienceInDoubt = 15  // fruitless words in a row
		patienceIfSure  = 40  // when the part's total shows that some are left
		fill            = 0.7 // of the cap, that a word should match
	)
	patience := patienceInDoubt
	if p.cap.trusts(part) {
		patience = patienceIfSure
	}
	i := slices.IndexFunc(p.texts, func(f *formmodel.Field) bool { return !wantsCode(f) && len(part.query[f.Name]) == 0 })
	if i < 0 || p.listing != nil && part.fingerprint == p.listing.fingerprint {
		return false, nil // the words of a whole collection are another tactic's work
	}
	s := partWords{column: columnOf(p.texts[i]), seen: map[uint64]bool{}, used: map[string]bool{}}
	s.add(part)
	if p.listing != nil {
		s.borrow(p.listing.reading)
	}
	for fruitless := 0; fruitless < patience && !all; {
		matches := max(p.cap.deflate(part.total), 3*len(s.seen)/2, 1)
		word, ok := s.choose(fill * float64(p.cap.size) / float64(matches))
		if !ok {
			break
		}
		r, err := p.read(ctx, Sample, query.With(part.query, p.texts[i].Name, word), toTheEnd)
		if err != nil {
			return false, err
		}
		fruitless++
		if s.add(r) > 0 {
			fruitless = 0
		}
		all = p.cap.trusts(part) && len(s.seen) >= part.total
	}
	if all {
		p.mark(part, IsSettled)
	}
	return all, nil
}

// partWords holds the words of one part's records.
type partWords struct {
	column  column // a box such as "Author" takes only the words of the field of that name
	lexicon lexicon.Lexicon
	seen    map[uint64]bool
	used    map[string]bool
}

// add returns how many of a reading's records are new to the part.
func (s *partWords) add(r reading) int {
	before := len(s.seen)
	for _, record := range r.sample {
		if key := query.RecordKey(record); !s.seen[key] {
			text, ok := s.column.labelled(record)
			if !ok {
				text = unlabelled(record)
			}
			s.seen[key] = true
			s.lexicon.Add(key, text)
		}
	}
	return len(s.seen) - before
}

// borrow takes in the values that other records have in the box's own field.
func (s *partWords) borrow(r reading) {
	for _, record := range r.sample {
		if text, ok := s.column.labelled(record); ok && !s.seen[query.RecordKey(record)] {
			s.lexicon.Add(query.RecordKey(record), text)
		}
	}
}

// choose uses up the word whose share of the records is nearest to the given one.
func (s *partWords) choose(share float64) (word string, ok bool) {
	want := max(1, share*float64(s.lexicon.Len()))
	best := s.lexicon.Best(1, lexicon.Ranking{
		Score: func(w lexicon.Word) float64 {
			if w.Count == s.lexicon.Len() {
				return 0 // a label, or what the part was chosen by
			}
			return min(float64(w.Count)/want, want/float64(w.Count))
		},
		Discount: func(word string) float64 {
			switch {
			case s.used[word] || words.IsStop(word):
				return 0
			case shapeOf(word) != plainWord:
				return 0.25
			}
			return 1
		},
	})
	if len(best) == 0 {
		return "", false
	}
	s.used[best[0].Text] = true
	return best[0].Text, true
}
