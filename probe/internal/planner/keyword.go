package planner

import (
	"context"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// keywords asks a text box for the word that should bring the most new records for a request.
//
// The records not yet seen are most like those that few queries have found, so a word counts for
// more in such records. Its cost is the pages of all its matches, and under a cap it is worth less
// the further it overflows.
type keywords struct {
	p           *planner
	field       *formmodel.Field
	rate        gainRate
	gains       gainHistory
	calibration calibration

	// What is known of the engine.
	own         ownWords // empty for a box that searches every column
	ceiling     ceiling
	shapes      shapes
	inflections trials // words whose stem had been asked, and those that still brought new records
	pervasive   trials // words that nearly every record shows, and those that were no mere labels or dates
	joiner      string // what joins words as alternatives, once that is known to work
	unpaged     bool   // an answer was cut short, and had no second page
	refusals    int    // before the form's first answer

	previewed   string // a word whose answer was left after a look, and is known to go on
	lastFound   string // the latest word that found something
	used, stems map[string]bool
	overflowed  map[string]bool // words whose answers were capped
	seeds       []string
	ranked      []lexicon.Word
	caught      int  // records read since the words were ranked
	spent       bool // no word is left
}

const (
	maxSeeds          = 25   // words that may find nothing before the first that does
	maxRefusedWords   = 6    // words that a form may refuse before its first answer
	maxFruitlessPages = 6    // pages in a row with nothing new, after which a word is left
	mainPatience      = 15   // fruitless words in a row, in the main box
	lesserPatience    = 4    // and in any other
	fairSample        = 20   // records, from which good words can be chosen
	rerankOneIn       = 100  // words are ranked again once this part of all records has been read since
	nearlyAllShare    = 0.98 // of the estimate, which is seldom closer than that
	minSeedChance     = 0.15 // two failures of its kind of word leave less
	checkFill         = 0.6  // of a page, so that a check seldom needs a second
	inflectionPrior   = 0.9  // just under 1, so that a new stem goes first on a tie
	maxJoined         = 16
)

// generalLabels mark a box that searches more than a name.
var generalLabels = words.Set("keyword keywords word words title text or")

func newKeywords(p *planner, field *formmodel.Field) *keywords {
	var own ownWords
	if field != p.box || mentions(field, nameLabels) && !mentions(field, generalLabels) {
		own = ownWords{column: columnOf(field), words: map[string]bool{}}
	}
	return &keywords{
		own: own,
		p:   p, field: field, seeds: seeds(p.session.Text(), p.session.Form()),
		used: map[string]bool{}, stems: map[string]bool{}, overflowed: map[string]bool{},
	}
}

func (*keywords) name() string { return "the best word" }

func (k *keywords) expectedGain() float64 {
	switch {
	case k.spent, k.field != k.p.box && preset(k.field) != "", len(k.p.base[k.field.Name]) > 0, k.field != k.p.box && mentions(k.field, codeLabels):
		return 0
	case k.driedUp(), k.refusals >= maxRefusedWords && !k.p.session.Status().Answered:
		return 0
	case k.field == k.p.box || k.p.box == nil && k.field == k.p.keywords[0].field:
		if k.p.session.Found() == 0 {
			return k.rate.expectedGain(maxSeeds)
		}
		gain := k.rate.expectedGain(mainPatience)
		if gain > 0 && !k.gains.driedUp(k.p.session.Found()) && !k.nearlyAll() {
			return max(gain, 2*negligible) // with small pages, a few fruitless words are no sign of the end
		}
		return gain
	case k.p.box != nil && k.p.box.Required:
		return 0
	}
	return min(k.rate.expectedGain(lesserPatience), 1+k.rate.gain/max(k.rate.cost, 1)) // lesser boxes wait their turn
}

// driedUp reports whether gains have dried up, and the estimate gives no cause to go on.
func (k *keywords) driedUp() bool {
	return k.gains.driedUp(k.p.session.Found()) && k.nearlyAll()
}

func (k *keywords) nearlyAll() bool {
	return float64(k.p.session.Found()) >= nearlyAllShare*float64(k.p.session.EstimatedSize())
}

func (k *keywords) step(ctx context.Context) error {
	terms, expected := k.choose()
	if len(terms) == 0 {
		k.spent = true
		return nil
	}
	q := query.With(nil, k.field.Name, terms[0])
	if len(terms) > 1 {
		q = k.anyOf(k.joiner, terms)
	}
	// The first word is only for a look at the records, from which better queries can be made.
	previewing := !k.rate.paid && k.field == k.p.box
	r, err := k.p.read(ctx, Sample, q, func(r reading) bool {
		return r.fruitless >= maxFruitlessPages || r.fruitless >= maxFruitlessPages/2 && k.joiner != "" && k.nearlyAll() || previewing && r.gain > 0 && k.p.lexicon.Len() >= fairSample
	})
	if err != nil {
		return err
	}
	k.learn(terms, expected, r)
	if !previewing || !r.unfinished || r.gain == 0 {
		for _, term := range terms {
			k.use(term)
		}
	} else if !r.capped {
		k.previewed = terms[0]
	}
	k.caught += r.records
	if r.records == 0 || k.caught > k.p.session.Found()/rerankOneIn {
		k.ranked, k.caught = nil, 0
	}
	k.rate.add(r.gain, r.requests)
	// A word may stand in one column though the box searches them all, as a reference's prefix does.
	if k.field == k.p.box && k.own.shown != "" && k.rate.fruitless >= lesserPatience && k.p.session.Found() < k.p.size {
		k.own.forget()
		k.ranked = nil
	}
	if r.records > 0 { // a word that the site does not take says nothing of what is left
		k.gains.add(r)
	}
	if r.gain > 0 && !r.unfinished {
		k.p.variations.offer(r)
	}
	return nil
}

// learn notes what an answer shows of the engine.
func (k *keywords) learn(terms []string, expected expectation, r reading) {
	if len(terms) > 1 {
		if r.records == 0 && !r.tooMany {
			k.joiner = ""
		}
		return
	}
	word := terms[0]
	if r.capped {
		k.overflowed[word] = true
	}
	if r.tooMany {
		return
	}
	k.own.learn(word, r.sample)
	if expected.sampled > 0 && shapeOf(word).safe() {
		k.ceiling.add(word, r.records > 0)
	}
	if (expected.sampled > 0 || r.refused) && (r.records > 0 || k.ceiling.chance(expected.sampled) == 1) { // a seed may just not be there
		k.shapes[shapeOf(word)].add(r.records > 0)
	}
	if expected.sampled > 0 && word != k.lastFound && k.p.lexicon.Pervades(word) { // the last word pervades its own matches
		k.pervasive.add(r.capped || r.unfinished || 3*r.matches() >= expected.sampled)
	}
	if k.stems[words.Stem(word)] {
		k.inflections.add(r.gain > 0)
	}
	if r.refused && !k.p.session.Status().Answered {
		k.refusals++
	}
	if r.records == 0 {
		return
	}
	k.lastFound = word
	k.unpaged = k.unpaged || r.capped && r.pages == 1 && !r.unfinished && r.records >= fairSample
	if expected.sampled > 0 {
		k.calibration.add(expected, r.gain)
	}
}

func (k *keywords) use(word string) { k.used[word], k.stems[words.Stem(word)] = true, true }

func (k *keywords) anyOf(joiner string, terms []string) formmodel.Query {
	return query.With(k.p.anyWord, k.field.Name, strings.Join(terms, joiner))
}

// choose returns the best word and its expectation, with more words if they can be joined and its answer
// has room for theirs. With no word to go by, it returns a seed, which has no expectation.
func (k *keywords) choose() (terms []string, first expectation) {
	f := k.forecast()
	if len(k.ranked) == 0 {
		k.ceiling.update(&k.p.lexicon)
		k.ranked = k.p.lexicon.Best(2*maxJoined, lexicon.Ranking{Weight: k.rarity, Score: f.score, Discount: k.discount})
	}
	room := max(f.page, f.limit)
	for len(k.ranked) > 0 && len(terms) < maxJoined {
		word := k.ranked[0]
		p := f.expect(word)
		if len(terms) == 0 {
			first = p
		}
		room -= p.matches
		if len(terms) > 0 && (k.joiner == "" || room < 0 || operatorWords[word.Text] || operatorWords[terms[0]]) {
			break
		}
		terms, k.ranked = append(terms, word.Text), k.ranked[1:]
	}
	for len(terms) == 0 && len(k.seeds) > 0 {
		wary := k.refusals >= 2 && !k.p.session.Status().Answered // of all but long words
		if seed := k.seeds[0]; k.discount(seed) > minSeedChance && (!wary || shapeOf(seed) == plainWord) {
			terms = k.seeds[:1:1]
		}
		k.seeds = k.seeds[1:]
	}
	return terms, first
}

// narrow returns up to n words whose matches should about fill a page.
func (k *keywords) narrow(n int) []string {
	want := max(2, checkFill*float64(k.p.history.pageSize*k.p.lexicon.Len())/float64(max(k.p.session.Found(), 1)))
	want = min(want, max(1, float64(k.p.lexicon.Len())/4))
	return k.matching(n, want)
}

// matching returns up to n words that about so many of the sampled records have.
func (k *keywords) matching(n int, want float64) []string {
	var terms []string
	for _, word := range k.p.lexicon.Best(n, lexicon.Ranking{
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
	n := float64(k.p.session.TimesSeen(key))
	return 1 / (n * n)
}

// discount is the chance that a word is worth asking at all.
func (k *keywords) discount(word string) float64 {
	if k.used[word] || !k.own.isEmpty() && !k.own.words[word] {
		return 0
	}
	chance := k.shapes.chance(word) * k.ceiling.chance(k.p.lexicon.Count(word))
	if word != k.previewed && k.p.lexicon.Pervades(word) {
		chance *= k.pervasive.chance()
	}
	if k.stems[words.Stem(word)] { // to an engine that stems, it is the same query
		chance *= (k.inflections.found + inflectionPrior) / (k.inflections.asked + 1)
	}
	return chance
}
