package probe

import (
	"context"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/lexicon"
)

// keywords asks a text box for the word that should bring the most new records for a request.
//
// The records not yet seen are most like those that few queries have found, so a word counts for
// more in such records. Its cost is the pages of all its matches, and under a cap it is worth less
// the further it overflows.
type keywords struct {
	*planner
	field     *formmodel.Field
	gauge     gauge
	ledger    ledger
	hindsight hindsight

	// What is known of the engine.
	shapes      shapes
	inflections trials // words whose stem had been asked, and those that still brought new records
	pervasive   trials // words that nearly every record shows, and those that were no mere labels or dates
	joiner      string // what joins words as alternatives, once that is known to work
	unpaged     bool   // an answer was cut short, and had no second page
	refusals    int    // before the form's first answer

	scouted     string // a word whose answer was left after a look, and is known to go on
	lastFound   string // the latest word that found something
	used, stems map[string]bool
	overflowed  map[string]bool // words whose answers were capped
	seeds       []string
	ranked      []lexicon.Word
	caught      int  // records read since the words were ranked
	spent       bool // no word is left
}

const (
	maxSeeds    = 25 // words that may find nothing before the first that does
	maxRefusals = 6  // words that a form may refuse before its first answer
	maxBarren   = 6  // pages in a row with nothing new, after which a word is left
	maxJoined   = 16
)

func newKeywords(p *planner, field *formmodel.Field) *keywords {
	return &keywords{
		planner: p, field: field, seeds: seeds(p.Text(), p.Form()),
		used: map[string]bool{}, stems: map[string]bool{}, overflowed: map[string]bool{},
	}
}

func (k *keywords) promise() float64 {
	switch {
	case k.spent, len(k.base[k.field.Name]) > 0, k.field != k.box && mentions(k.field, codeLabels):
		return 0
	case k.dry(), k.refusals >= maxRefusals && !k.answered:
		return 0
	case k.field == k.box || k.box == nil && k.field == k.keywords[0].field:
		if k.census.found() == 0 {
			return k.gauge.promise(maxSeeds)
		}
		promise := k.gauge.promise(15)
		if promise > 0 && !k.ledger.dry(k.census.found()) && !k.nearlyAll() {
			return max(promise, 2*futile) // with small pages, a few barren words are no sign of the end
		}
		return promise
	case k.box != nil && k.box.Required:
		return 0
	}
	return min(k.gauge.promise(4), 1+k.gauge.gain/max(k.gauge.cost, 1)) // lesser boxes wait their turn
}

// dry reports whether gains have dried up, and the estimate gives no cause to go on.
func (k *keywords) dry() bool {
	return k.ledger.dry(k.census.found()) && k.nearlyAll()
}

func (k *keywords) nearlyAll() bool {
	return float64(k.census.found()) >= 0.98*float64(k.census.estimate().Total)
}

func (k *keywords) play(ctx context.Context) error {
	terms, hope := k.choose()
	if len(terms) == 0 {
		k.spent = true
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
	k.learn(terms, hope, r)
	if !scouting || !r.unfinished || r.gain == 0 {
		for _, term := range terms {
			k.use(term)
		}
	} else if !r.capped {
		k.scouted = terms[0]
	}
	if k.caught += r.records; r.records == 0 || k.caught > k.census.found()/100 {
		k.ranked, k.caught = nil, 0
	}
	k.gauge.add(r.gain, r.requests)
	if r.records > 0 { // a word that the site does not take says nothing of what is left
		k.ledger.add(r)
	}
	if r.gain > 0 && !r.unfinished {
		k.variations.offer(r)
	}
	return nil
}

// learn notes what an answer shows of the engine.
func (k *keywords) learn(terms []string, hope prospect, r reading) {
	if len(terms) > 1 {
		if r.records == 0 && !r.withheld {
			k.joiner = ""
		}
		return
	}
	word := terms[0]
	if r.capped {
		k.overflowed[word] = true
	}
	if r.withheld {
		return
	}
	if hope.sampled > 0 || r.refused { // a seed may just not be there
		k.shapes[shapeOf(word)].add(r.records > 0)
	}
	if hope.sampled > 0 && word != k.lastFound && k.lexicon.Pervades(word) { // the last word pervades its own matches
		k.pervasive.add(r.capped || r.unfinished || 3*r.matches() >= hope.sampled)
	}
	if k.stems[words.Stem(word)] {
		k.inflections.add(r.gain > 0)
	}
	if r.refused && !k.answered {
		k.refusals++
	}
	if r.records == 0 {
		return
	}
	k.lastFound = word
	k.unpaged = k.unpaged || r.capped && r.pages == 1 && !r.unfinished && r.records >= 20
	if hope.sampled > 0 {
		k.hindsight.add(hope, r.gain)
	}
}

func (k *keywords) use(word string) { k.used[word], k.stems[words.Stem(word)] = true, true }

func (k *keywords) anyOf(joiner string, terms []string) formmodel.Query {
	return with(k.anyWord, k.field.Name, strings.Join(terms, joiner))
}

// choose returns the best word and its prospect, with more words if they can be joined and its answer
// has room for theirs. With no word to go by, it returns a seed, which has no prospect.
func (k *keywords) choose() (terms []string, first prospect) {
	f := k.forecast()
	if len(k.ranked) == 0 {
		k.ranked = k.lexicon.Best(2*maxJoined, lexicon.Ranking{Weight: k.rarity, Score: f.score, Discount: k.discount})
	}
	room := max(f.page, f.limit)
	for len(k.ranked) > 0 && len(terms) < maxJoined {
		word := k.ranked[0]
		p := f.expect(word)
		if len(terms) == 0 {
			first = p
		}
		if room -= p.matches; len(terms) > 0 && (k.joiner == "" || room < 0 || operatorWords[word.Text] || operatorWords[terms[0]]) {
			break
		}
		terms, k.ranked = append(terms, word.Text), k.ranked[1:]
	}
	for len(terms) == 0 && len(k.seeds) > 0 {
		wary := k.refusals >= 2 && !k.answered // of all but long words
		if seed := k.seeds[0]; k.discount(seed) > 0.15 && (!wary || shapeOf(seed) == plainWord) {
			terms = k.seeds[:1:1]
		}
		k.seeds = k.seeds[1:]
	}
	return terms, first
}

// narrow returns up to n words whose matches should about fill a page.
func (k *keywords) narrow(n int) []string {
	want := max(2, 0.6*float64(k.history.pageSize*k.lexicon.Len())/float64(max(k.census.found(), 1)))
	want = min(want, max(1, float64(k.lexicon.Len())/4))
	var terms []string
	for _, word := range k.lexicon.Best(n, lexicon.Ranking{
		Score: func(w lexicon.Word) float64 { return min(float64(w.Count)/want, want/float64(w.Count)) },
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

// rarity weighs a record by how like the unseen ones it is.
func (k *keywords) rarity(key uint64) float64 {
	n := float64(k.census.captures[key])
	return 1 / (n * n)
}

// discount is the chance that a word is worth asking at all.
func (k *keywords) discount(word string) float64 {
	if k.used[word] {
		return 0
	}
	chance := k.shapes.chance(word)
	if word != k.scouted && k.lexicon.Pervades(word) {
		chance *= k.pervasive.chance()
	}
	if k.stems[words.Stem(word)] { // to an engine that stems, it is the same query
		chance *= (k.inflections.found + 0.9) / (k.inflections.asked + 1)
	}
	return chance
}
