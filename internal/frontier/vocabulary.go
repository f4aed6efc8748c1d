package frontier

import (
	"hash/maphash"
	"iter"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

const (
	vocabularySlots = 1 << 17
	maxKeptWord     = 48 // bytes; a longer one seldom comes again
)

// vocabulary remembers how words were read, because folding and stemming them is most of what
// ranking a link would cost. A word has two slots, and if both are taken it displaces another, so the
// size is fixed. It is safe for concurrent use. A nil vocabulary remembers nothing.
type vocabulary struct {
	seed  maphash.Seed
	slots [vocabularySlots]atomic.Pointer[word]
}

// word is what a ranker makes of a run of letters and digits. That is usually one term, but none
// for a stop word and many in a script without spaces.
type word struct {
	written string
	signals signalSet
	terms   []term
}

// term is a stem, as a feature of each space that a link's words may be in.
type term struct {
	features string // one for each of the three spaces, whose prefixes are of one length
	pairs    pairSet
}

func newTerm(stem string) term {
	return term{anchorSpace + stem + urlSpace + stem + contextSpace + stem, pairsOf(stem)}
}

func (t term) anchor() string  { return t.features[:len(t.features)/3] }
func (t term) url() string     { return t.features[len(t.features)/3:][:len(t.features)/3] }
func (t term) context() string { return t.features[len(t.features)/3*2:] }
func (t term) stem() string    { return t.anchor()[len(anchorSpace):] }

func newVocabulary() *vocabulary { return &vocabulary{seed: maphash.MakeSeed()} }

// words reads a text, less its numbers.
func (v *vocabulary) words(text string) iter.Seq[*word] {
	return func(yield func(*word) bool) {
		for start, end := 0, 0; start < len(text); start = end + 1 {
			for end = start; end < len(text) && inWord[text[end]]; end++ {
				continue
			}
			if written := text[start:end]; written != "" && !words.IsNumber(written) && !yield(v.word(written)) {
				return
			}
		}
	}
}

// inWord leaves it to [readWord] to find the breaks that are not ASCII.
var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || isDigit(byte(c)) || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

func (v *vocabulary) word(written string) *word {
	if v == nil || len(written) > maxKeptWord {
		return readWord(written)
	}
	i := maphash.String(v.seed, written) % vocabularySlots
	for _, slot := range [...]*atomic.Pointer[word]{&v.slots[i], &v.slots[i^1]} {
		switch w := slot.Load(); {
		case w == nil:
			return remember(slot, written)
		case w.written == written:
			return w
		}
	}
	return remember(&v.slots[i], written)
}

func remember(slot *atomic.Pointer[word], written string) *word {
	w := readWord(strings.Clone(written))
	slot.Store(w)
	return w
}

func readWord(written string) *word {
	parts := words.Split(words.Fold(written))
	w := &word{written: written, signals: signalsIn(parts)}
	for _, stem := range stems(parts) {
		w.terms = append(w.terms, newTerm(stem))
	}
	return w
}

// signals are those that a text's words give.
func (v *vocabulary) signals(texts ...string) (set signalSet) {
	for _, text := range texts {
		for w := range v.words(text) {
			set |= w.signals
		}
	}
	return set
}
