package sample

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// commonWords are words that most collections have: of prose, of goods and of people. Then come letters
// and digits, for engines that match parts of words.
var commonWords = lang.SeedWord.Entries()

// commonNames are the first words for a box that takes people's names.
var commonNames = lang.SeedName.Entries()

// boilerplate is the words of a site's menus and notices, which say nothing of its records.
var boilerplate = lang.Boilerplate.Set()

// seeds returns words to ask before any record is known: common ones in turn with the site's own. On a
// site in another script, its own go first.
func seeds(text string, s *space.Space) []string {
	const maxOwn, maxForeign = 200, 16
	own := siteWords(text, s)
	own = own[:min(len(own), maxOwn)]
	var out []string
	for _, word := range own {
		if first, _ := utf8.DecodeRuneInString(word); !unicode.Is(unicode.Latin, first) && len(out) < maxForeign {
			out = append(out, word)
		}
	}
	if 4*len(out) < min(len(own), 4*maxForeign) { // no more than a menu of languages
		out = nil
	}
	for i := range max(len(own), len(commonWords)) {
		for _, list := range [][]string{commonWords, own} {
			if i < len(list) {
				out = append(out, list[i])
			}
		}
	}
	return out
}

// siteWords returns the words of a form's filters and of its site's text, commonest first.
func siteWords(text string, s *space.Space) []string {
	all := words.Split(text)
	for _, list := range slices.Concat(s.Lists, s.Presets) {
		for i := 0; i < list.Len && !list.Stated && !list.Endless; i++ {
			all = append(all, words.Split(list.Option(i).Label)...)
		}
	}
	counts := map[string]int{}
	var own []string
	for _, word := range all {
		counts[word]++
		if counts[word] == 1 && mayFindRecords(word) {
			own = append(own, word)
		}
	}
	slices.SortStableFunc(own, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return own
}

// shape is a kind of word that a search engine may refuse or ignore as a whole.
type shape int

const (
	plainWord shape = iota
	stopWord
	number
	oneLetter
	twoLetters
	threeLetters
	fourLetters
	fiveLetters
	shapeCount
)

// safe reports whether nearly every engine takes words of this shape.
func (s shape) safe() bool { return s == plainWord || s >= fourLetters }

func shapeOf(word string) shape {
	first, _ := utf8.DecodeRuneInString(word)
	switch n := utf8.RuneCountInString(word); {
	case unicode.IsDigit(first):
		return number
	case n > 1 && lang.StopWord.HasSpelling(word):
		return stopWord
	case n > 5 || words.Unspaced(first):
		return plainWord
	default:
		return oneLetter + shape(n-1)
	}
}

// trials counts the words of some kind that were asked, and those that found something.
type trials struct{ asked, found float64 }

func (t *trials) add(found bool) {
	t.asked++
	if found {
		t.found++
	}
}

// chance falls quickly for a kind that has found nothing.
func (t *trials) chance() float64 {
	rate := (t.found + 1) / (t.asked + 1)
	return rate * rate
}

// shapes learns which kinds of word an engine takes.
type shapes [shapeCount]trials

// chance is how likely a word is to be taken. Plain words are never given up.
func (s *shapes) chance(word string) float64 {
	if kind := shapeOf(word); kind != plainWord {
		return s[kind].chance()
	}
	return 1
}

// mayFindRecords reports whether a word of a site's pages is worth a search. Words that every site has say
// nothing of its records, a number is more likely a year or a count, and "and" may be taken for an operator.
func mayFindRecords(word string) bool {
	return !boilerplate[word] && shapeOf(word) != number && !operatorWords[word]
}
