package probe

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lexicon"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// sift asks for words inside a part that no field can split: those of its own records that should
// come nearest to filling an answer. found is how many records were known before the part was read.
func (p *planner) sift(ctx context.Context, part reading, found int) error {
	const patience = 10
	i := slices.IndexFunc(p.texts, func(f *formmodel.Field) bool { return !wantsCode(f) && len(part.query[f.Name]) == 0 })
	if i < 0 || !p.thorough && p.sweep != nil && part.print == p.sweep.print {
		return nil // the words of a whole collection are another tactic's work
	}
	var own lexicon.Lexicon
	seen, used := map[uint64]bool{}, map[string]bool{}
	for r, barren := part, 0; barren < patience; {
		for _, record := range r.sample {
			if key := recordKey(record); !seen[key] {
				seen[key] = true
				own.Add(key, record.Title+" "+record.Text)
			}
		}
		if p.limit.trusts(part) && p.census.found()-found >= part.total {
			break
		}
		matches := max(p.limit.deflate(part.total), 3*len(seen)/2, 1)
		want := max(1, 0.7*float64(p.limit.size*own.Len())/float64(matches))
		best := own.Best(1, lexicon.Ranking{
			Score: func(w lexicon.Word) float64 { return min(float64(w.Count)/want, want/float64(w.Count)) },
			Discount: func(word string) float64 {
				if used[word] || words.IsStop(word) {
					return 0
				}
				return 1
			},
		})
		if len(best) == 0 {
			break
		}
		used[best[0].Text] = true
		var err error
		if r, err = p.read(ctx, with(part.query, p.texts[i].Name, best[0].Text), toTheEnd); err != nil {
			return err
		}
		if barren++; r.gain > 0 {
			barren = 0
		}
	}
	return nil
}
