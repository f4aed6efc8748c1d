package sample

import (
	"context"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// keywords asks a text box for the word that should bring the most new records for a request.
//
// The records not yet seen are most like those that few queries have found, so a word counts for
// more in such records. Its cost is the pages of all its matches, and under a cap it is worth less
// the further it overflows.
type keywords struct {
	*search
	box         *space.Box
	rate        gainRate
	gains       gainHistory
	calibration calibration

	// What is known of the engine.
	own         *ownWords // empty for a box that searches every column
	ceiling     ceiling
	shapes      shapes
	inflections trials // words whose stem had been asked, and those that still brought new records
	pervasive   trials // words that nearly every record shows, and those that were no mere labels or dates
	joiner      string // what joins words as alternatives, once that is known to work
	refusals    int    // the words that were refused before the form's first answer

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
	inflectionPrior   = 0.9  // just under 1, so that a new stem goes first on a tie
	maxJoined         = 16
	cheapPage         = 4 // requests; a page whose script fetches each of its hits costs far more
)

func newKeywords(x *search, box *space.Box) *keywords {
	k := &keywords{
		search: x, box: box, own: x.ownWords(box), seeds: seeds(x.site.Text, x.site.Space),
		used: map[string]bool{}, stems: map[string]bool{}, overflowed: map[string]bool{},
	}
	if box.ForNames && !box.ForAnyText {
		k.seeds = append(commonNames[:len(commonNames):len(commonNames)], k.seeds...)
	}
	return k
}

func (*keywords) name() string { return "the best word" }

func (k *keywords) expectedGain() float64 {
	main := k.site.Space.Main
	switch {
	case k.spent, k.site.Space.Box(k.box.Name) == nil, k.driedUp():
		return 0
	case k.refusals >= maxRefusedWords && !k.site.Status().Answered:
		return 0
	case k.box == main || main == nil && k == k.keywords[0]:
		if k.site.Found() == 0 {
			return k.rate.expectedGain(maxSeeds)
		}
		gain := k.rate.expectedGain(mainPatience)
		if gain > 0 && !k.gains.driedUp(k.site.Found()) && !k.nearlyAll() {
			return max(gain, 2*negligible) // with small pages, a few fruitless words are no sign of the end
		}
		return gain
	case main != nil && main.Required:
		return 0
	}
	return min(k.rate.expectedGain(lesserPatience), 1+k.rate.gain/max(k.rate.cost, 1)) // lesser boxes wait their turn
}

// driedUp reports whether gains have dried up, and the estimate gives no cause to go on.
func (k *keywords) driedUp() bool { return k.gains.driedUp(k.site.Found()) && k.nearlyAll() }

func (k *keywords) nearlyAll() bool {
	return float64(k.site.Found()) >= nearlyAllShare*float64(k.site.Estimate().Total)
}

func (k *keywords) step(ctx context.Context) error {
	terms, expected := k.choose()
	if len(terms) == 0 {
		k.spent = true
		return nil
	}
	region := k.with(terms[0])
	if len(terms) > 1 {
		region = k.withAnyOf(k.joiner, terms)
	}
	// The first word is only for a look at the records, from which better queries can be made.
	previewing := !k.rate.hasGained && k.box == k.site.Space.Main
	patience := maxFruitlessPages
	if k.joiner != "" && k.nearlyAll() {
		patience /= 2
	}
	a, err := k.site.Read(ctx, ledger.Sample, region, func(a survey.Answer) bool {
		isCheap := a.Requests <= cheapPage*a.Pages // so that it may as well be asked for again
		hasSeenEnough := a.New > 0 && k.lexicon.Len() >= fairSample
		endsPreview := previewing && isCheap && hasSeenEnough
		return a.Fruitless >= patience || endsPreview
	})
	if err != nil {
		return err
	}
	k.learn(terms, expected, a)
	if wasOnlyLook := previewing && a.End == ledger.Unfinished && a.New > 0; !wasOnlyLook {
		for _, term := range terms {
			k.use(term)
		}
	} else if !k.site.Ledger.SeemsFull(a.Observation) {
		k.previewed = terms[0]
	}
	k.count(a)
	return nil
}

// count notes what a step has gained.
func (k *keywords) count(a survey.Answer) {
	k.caught += a.Rows
	if a.Rows == 0 || k.caught > k.site.Found()/rerankOneIn {
		k.ranked, k.caught = nil, 0
	}
	k.rate.add(a.New, a.Requests)
	// A word may stand in one column though the box searches them all, as a reference's prefix does.
	isStuckInColumn := k.own.shown != "" && k.rate.fruitless >= lesserPatience && k.site.Found() < k.site.Size
	if isStuckInColumn && k.box == k.site.Space.Main {
		k.own.forget()
		k.ranked = nil
	}
	if a.Rows > 0 && a.Requests > 0 { // a word that the site does not take says nothing of what is left
		k.gains.add(a)
	}
}

// learn notes what an answer shows of the engine.
func (k *keywords) learn(terms []string, expected expectation, a survey.Answer) {
	if len(terms) > 1 {
		if !a.HasMatches() {
			k.joiner = ""
		}
		return
	}
	word, isFull, found := terms[0], k.site.Ledger.SeemsFull(a.Observation), a.Rows > 0
	isKnown, isRefused := expected.sampled > 0, !found && a.End >= ledger.Failed
	if isFull {
		k.overflowed[word] = true
	}
	if a.End == ledger.TooMany {
		return
	}
	k.own.learn(word, a.Sample)
	if !found && k.reaches.chance(k.box, word) < 1 {
		return // where it stands may explain that, so it says nothing of its kind
	}
	if isKnown && shapeOf(word).safe() {
		k.ceiling.add(word, found)
	}
	// A seed that finds nothing may just not be there, and a common word may be one that the site ignores.
	if isTelling := isKnown || isRefused; isTelling && (found || k.ceiling.chance(expected.sampled) == 1) {
		k.shapes[shapeOf(word)].add(found)
	}
	if isKnown && word != k.lastFound && k.lexicon.Pervades(word) { // the last word pervades its own matches
		k.pervasive.add(isFull || a.End == ledger.Unfinished || 3*max(a.Total, a.Rows) >= expected.sampled)
	}
	if k.stems[words.Stem(word)] {
		k.inflections.add(a.New > 0)
	}
	if isRefused && !k.site.Status().Answered {
		k.refusals++
	}
	if found {
		k.lastFound = word
	}
	if found && isKnown {
		k.calibration.add(expected, a.New)
	}
}

func (k *keywords) use(word string) { k.used[word], k.stems[words.Stem(word)] = true, true }

func (k *keywords) with(text string) space.Region {
	return k.region.With(space.Words{Box: k.box, Text: text})
}

func (k *keywords) withAnyOf(joiner string, terms []string) space.Region {
	return k.with(strings.Join(terms, joiner)).Reworded(k.site.Space.AnyWord)
}

// choose returns the best word and its expectation, with more words if they can be joined and its answer
// has room for theirs. With no word to go by, it returns a seed, which has no expectation.
func (k *keywords) choose() (terms []string, first expectation) {
	f := k.forecast()
	if len(k.ranked) == 0 {
		k.ceiling.update(&k.lexicon)
		k.ranked = k.lexicon.Best(2*maxJoined, lexicon.Ranking{Weight: k.rarity, Score: f.score, Discount: k.discount})
	}
	room := max(f.page, f.limit)
	for len(k.ranked) > 0 && len(terms) < maxJoined {
		word := k.ranked[0]
		p := f.expect(word)
		room -= p.matches
		if len(terms) == 0 {
			first = p
		} else if canJoin := k.joiner != "" && !operatorWords[word.Text] && !operatorWords[terms[0]]; !canJoin || room < 0 {
			break
		}
		terms, k.ranked = append(terms, word.Text), k.ranked[1:]
	}
	for len(terms) == 0 && len(k.seeds) > 0 {
		wary := k.refusals >= 2 && !k.site.Status().Answered // a form that keeps refusing may want longer words
		if seed := k.seeds[0]; k.discount(seed) > minSeedChance && (!wary || shapeOf(seed) == plainWord) {
			terms = k.seeds[:1:1]
		}
		k.seeds = k.seeds[1:]
	}
	return terms, first
}

// rarity weighs a record by how like the unseen ones it is.
func (s *Sampler) rarity(record uint64) float64 {
	n := float64(s.site.Ledger.Census.TimesSeen(space.Number(record)))
	return 1 / (n * n)
}

// discount is the chance that a word is worth asking at all.
func (k *keywords) discount(word string) float64 {
	if k.used[word] || !k.own.isEmpty() && !k.own.words[word] {
		return 0
	}
	chance := k.shapes.chance(word) * k.ceiling.chance(k.lexicon.Count(word)) * k.reaches.chance(k.box, word)
	if word != k.previewed && k.lexicon.Pervades(word) {
		chance *= k.pervasive.chance()
	}
	if k.stems[words.Stem(word)] { // to an engine that stems, it is the same query
		chance *= (k.inflections.found + inflectionPrior) / (k.inflections.asked + 1)
	}
	return chance
}
