package probe

import (
	"context"
	"math"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lexicon"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// keywords asks a text box for the word that should bring the most new records for a request.
//
// The records not yet seen are most like those that few queries have found, so a word counts for
// more in such records. Its cost is the pages of all its matches, and under a cap it is worth less
// the further it overflows.
type keywords struct {
	*planner
	field  *formmodel.Field
	gauge  gauge
	shapes shapes
	joiner string // what joins words as alternatives, once that is known to work

	lastFound   string // the latest word that found something
	used, stems map[string]bool
	seeds       []string
	ranked      []lexicon.Word
	caught      int // records read since the words were ranked
	dry         bool
}

const (
	nearlyAll = 0.995 // the estimated coverage past which words are not worth their requests
	maxBarren = 6     // pages in a row with nothing new, after which a word is left
	maxJoined = 16
)

func newKeywords(p *planner, field *formmodel.Field) *keywords {
	return &keywords{planner: p, field: field, used: map[string]bool{}, stems: map[string]bool{}, seeds: seeds(p.Text(), p.Form())}
}

func (k *keywords) promise() float64 {
	most := k.census.estimate().High
	switch {
	case k.dry, len(k.base[k.field.Name]) > 0, k.field != k.box && mentions(k.field, codeLabels):
		return 0
	case most > 0 && most != k.census.whole && float64(k.census.found()) >= nearlyAll*float64(most):
		return 0
	case k.field == k.box || k.box == nil && k.field == k.keywords[0].field:
		return k.gauge.promise(15)
	case k.box != nil && k.box.Required:
		return 0
	}
	return min(k.gauge.promise(4), 1+k.gauge.gain/max(k.gauge.cost, 1)) // lesser boxes wait their turn
}

func (k *keywords) play(ctx context.Context) error {
	terms := k.choose()
	if len(terms) == 0 {
		k.dry = true
		return nil
	}
	q := with(nil, k.field.Name, terms[0])
	if len(terms) > 1 {
		q = k.anyOf(k.joiner, terms)
	}
	// The first word is only for a look at the records, from which better queries can be made.
	scouting := !k.gauge.proven && k.field == k.box
	r, err := k.read(ctx, q, func(r reading) bool {
		return r.barren >= maxBarren || scouting && r.gain > 0 && k.lexicon.Len() >= 20
	})
	if err != nil {
		return err
	}
	if !scouting || !r.unfinished || r.gain == 0 {
		for _, term := range terms {
			k.use(term)
		}
	}
	if len(terms) == 1 {
		k.shapes.add(terms[0], r.records > 0)
	} else if r.records == 0 {
		k.joiner = ""
	}
	if k.caught += r.records; r.records == 0 || k.caught > k.census.found()/100 {
		k.ranked, k.caught = nil, 0
	}
	if r.records > 0 {
		k.lastFound = terms[0]
	}
	k.gauge.add(r.gain, r.requests)
	if r.gain > 0 && !r.unfinished {
		k.variations.offer(r)
	}
	return nil
}

func (k *keywords) use(word string) { k.used[word], k.stems[words.Stem(word)] = true, true }

func (k *keywords) anyOf(joiner string, terms []string) formmodel.Query {
	return with(k.anyWord, k.field.Name, strings.Join(terms, joiner))
}

// choose returns the best word, with more if they can be joined and its answer has room for theirs.
func (k *keywords) choose() []string {
	f := k.forecast()
	if len(k.ranked) == 0 {
		k.ranked = k.lexicon.Best(2*maxJoined, lexicon.Ranking{Weight: k.rarity, Score: f.score, Discount: k.discount})
	}
	var terms []string
	room := max(f.page, f.limit)
	for len(k.ranked) > 0 && len(terms) < maxJoined {
		word := k.ranked[0]
		_, matches := f.expect(word)
		if room -= matches; len(terms) > 0 && (k.joiner == "" || room < 0) {
			break
		}
		terms, k.ranked = append(terms, word.Text), k.ranked[1:]
	}
	for len(terms) == 0 && len(k.seeds) > 0 {
		if k.discount(k.seeds[0]) > 0.15 {
			terms = k.seeds[:1:1]
		}
		k.seeds = k.seeds[1:]
	}
	return terms
}

// narrow returns up to n words whose matches should about fill a page.
func (k *keywords) narrow(n int) []string {
	want := max(2, 0.6*float64(k.history.pageSize*k.lexicon.Len())/float64(max(k.census.found(), 1)))
	want = min(want, max(1, float64(k.lexicon.Len())/4))
	var terms []string
	for _, word := range k.lexicon.Best(n, lexicon.Ranking{
		Score: func(w lexicon.Word) float64 { return min(float64(w.Count)/want, want/float64(w.Count)) },
		Discount: func(word string) float64 {
			if shapeOf(word) != plainWord {
				return k.discount(word) / 4
			}
			return k.discount(word)
		},
	}) {
		terms = append(terms, word.Text)
	}
	return terms
}

func (k *keywords) rarity(key uint64) float64 {
	n := float64(k.census.captures[key])
	return 1 / (n * n)
}

func (k *keywords) discount(word string) float64 {
	if k.used[word] {
		return 0
	}
	chance := k.shapes.chance(word) * ordinary(word)
	if k.stems[words.Stem(word)] {
		return chance / 4 // to an engine that stems, it is the same query
	}
	return chance
}

// forecast predicts a word's answer from the sample of records.
type forecast struct {
	scale       float64 // records found for each one in the sample
	unseen      float64
	page, limit float64
}

func (k *keywords) forecast() forecast {
	found := float64(k.census.found())
	f := forecast{
		scale: found / float64(max(k.lexicon.Len(), 1)), unseen: 4 * found,
		page: float64(k.history.pageSize), limit: float64(k.limit.size),
	}
	if total := k.census.estimate().Total; total > 0 {
		f.unseen = max(float64(total)-found, found/50)
	}
	return f
}

func (f forecast) expect(w lexicon.Word) (fresh, matches float64) {
	const luck = 0.75 // of a word's count in a sample, about this much does not carry over to other records
	fresh = f.unseen * w.Share * (1 - luck/float64(w.Count))
	return fresh, fresh + float64(w.Count) + (f.scale-1)*(float64(w.Count)-luck)
}

func (f forecast) score(w lexicon.Word) float64 {
	fresh, matches := f.expect(w)
	if f.limit > 0 && matches > f.limit {
		// Only a part is shown, and it leans to the records that rank high for other words too.
		fresh, matches = fresh*math.Pow(f.limit/matches, 1.5), f.limit
	}
	if f.limit > 0 && f.limit <= f.page {
		return fresh
	}
	return fresh / max(1, matches/f.page+0.5)
}
