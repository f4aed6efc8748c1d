package probe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// commonWords are tried when a site's own words find nothing: words that most collections have,
// then letters and digits for engines that match parts of words.
var commonWords = strings.Fields(`the new a time de data e first john water 1 report city book s world
	i o n r t l c m d b p h g f u k w v j y z x q 2 3 4 5 6 7 8 9 0`)

// seeds returns words to ask before any record is known: the site's own, by frequency, in turn with
// common ones.
func seeds(text string, form *formmodel.Form) []string {
	const maxSeeds = 200
	all := words.Split(text)
	for _, field := range form.Fields {
		for _, option := range field.Options {
			if !option.Any && field.Role == formmodel.RoleFilter {
				all = append(all, words.Split(option.Label)...)
			}
		}
	}
	counts := map[string]int{}
	var own []string
	for _, word := range all {
		if counts[word]++; counts[word] == 1 && shapeOf(word) == plainWord {
			own = append(own, word)
		}
	}
	slices.SortStableFunc(own, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	var out []string
	for i := range maxSeeds {
		for _, list := range [][]string{commonWords, own} {
			if i < len(list) {
				out = append(out, list[i])
			}
		}
	}
	return out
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
	shapeCount
)

func shapeOf(word string) shape {
	first, _ := utf8.DecodeRuneInString(word)
	switch n := utf8.RuneCountInString(word); {
	case unicode.IsDigit(first):
		return number
	case n > 1 && words.IsStop(word):
		return stopWord
	case n > 3 || words.Unspaced(first):
		return plainWord
	default:
		return oneLetter + shape(n-1)
	}
}

// shapes learns which kinds of word an engine takes.
type shapes [shapeCount]struct{ asked, found float64 }

func (s *shapes) add(word string, found bool) {
	tally := &s[shapeOf(word)]
	if tally.asked++; found {
		tally.found++
	}
}

// chance falls quickly for a kind that has found nothing. Plain words are never given up.
func (s *shapes) chance(word string) float64 {
	kind := shapeOf(word)
	if kind == plainWord {
		return 1
	}
	rate := (s[kind].found + 1) / (s[kind].asked + 1)
	return rate * rate
}
