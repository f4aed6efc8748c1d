package simsite

// A library catalogue, for searches by keyword. Its text is drawn from the grammar in books.txt.

import (
	_ "embed"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

//go:embed books.txt
var booksText string

// Books returns a library catalogue of n books, the same for the same seed. Its columns are Title,
// Author, Year, Subject and Summary. The text is made-up English with the statistics of the real thing:
// stop words, inflections, several thousand words whose frequencies follow Zipf's law, and words
// that keep to a subject.
//
// Its form is one keyword box. Change that, or anything else, before the first request.
func Books(n int, seed uint64) *Site {
	random := newRandom(seed)
	subjects := readSubjects(booksText, random)
	shared := interned{}
	records := make([][]string, n)
	for i := range records {
		// Half of the books are spread evenly, so that no subject is tiny.
		s := zipf(random, subjects)
		if random.IntN(2) == 0 {
			s = subjects[random.IntN(len(subjects))]
		}
		year := 2024 - min(int(28*random.ExpFloat64()), 170)
		records[i] = []string{
			titleCase(s.compose(random, "{title}")), s.compose(random, "{forename} {surname}"),
			shared.of(strconv.Itoa(year)), s.name, s.compose(random, "{opening} {closing}"),
		}
	}
	return &Site{
		Name:    "Riverside Library",
		About:   "Search our catalogue of books on history, travel, science, music, gardening and much more.",
		Columns: []string{"Title", "Author", "Year", "Subject", "Summary"},
		Records: records,
	}
}

// subject is a grammar: for each symbol, what it may stand for, commonest first.
type subject struct {
	name  string
	rules map[string][]string
}

// readSubjects reads a grammar in the format that books.txt describes.
func readSubjects(text string, random *rand.Rand) []subject {
	var sections []subject
	for section := range strings.SplitSeq(text, "\n# ") {
		name, body, _ := strings.Cut(section, "\n")
		rules := map[string][]string{}
		for line := range strings.Lines(body) {
			symbol, choices, ok := strings.Cut(strings.TrimSpace(line), " = ")
			if ok && strings.Contains(choices, "{") {
				rules[symbol] = append(rules[symbol], choices)
			} else if ok {
				rules[symbol] = append(rules[symbol], strings.Fields(choices)...)
			}
		}
		sections = append(sections, subject{name, rules})
	}

	common, subjects := sections[0].rules, sections[1:]
	places := compounds(common["root"], common["place-ending"])
	surnames := compounds(common["root"], common["surname-ending"])
	for _, s := range subjects {
		maps.Copy(s.rules, common)
		// Each subject has its own favourite places and authors.
		s.rules["place"], s.rules["surname"] = shuffled(random, places), shuffled(random, surnames)
		for _, symbol := range []string{"noun", "idea"} {
			for _, word := range s.rules[symbol] {
				s.rules[symbol+"s"] = append(s.rules[symbol+"s"], plural(word))
			}
		}
		for _, verb := range s.rules["verb"] {
			stem := strings.TrimSuffix(verb, "e")
			s.rules["verbed"] = append(s.rules["verbed"], stem+"ed")
			s.rules["verbing"] = append(s.rules["verbing"], stem+"ing")
		}
	}
	return subjects
}

func compounds(roots, endings []string) (all []string) {
	for _, root := range roots {
		for _, ending := range endings {
			all = append(all, root+ending)
		}
	}
	return all
}

func shuffled(random *rand.Rand, list []string) []string {
	list = slices.Clone(list)
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// plural is right for the nouns of books.txt, which are all regular.
func plural(noun string) string {
	last, before := noun[len(noun)-1], noun[len(noun)-2]
	switch {
	case last == 'y' && !isVowel(before):
		return noun[:len(noun)-1] + "ies"
	case last == 's', last == 'x', strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"):
		return noun + "es"
	}
	return noun + "s"
}

func isVowel(letter byte) bool { return strings.IndexByte("aeiou", letter) >= 0 }

// compose replaces each {symbol} in pattern, until only words are left.
func (s subject) compose(random *rand.Rand, pattern string) string {
	return string(s.expand(make([]byte, 0, 256), random, pattern))
}

func (s subject) expand(text []byte, random *rand.Rand, pattern string) []byte {
	for {
		before, rest, found := strings.Cut(pattern, "{")
		text = append(text, before...)
		if !found {
			return text
		}
		var symbol string
		symbol, pattern, _ = strings.Cut(rest, "}")
		choice := zipf(random, s.rules[symbol])
		if isVowel(choice[0]) && endsInArticleA(before) {
			text = append(text[:len(text)-1], "n "...)
		}
		text = s.expand(text, random, choice)
	}
}

// endsInArticleA reports whether text ends in the word "a" and a space. Before a vowel that becomes "an".
func endsInArticleA(text string) bool {
	return text == "a " || text == "A " || strings.HasSuffix(text, " a ")
}

var minorWords = strings.Fields("a an and at for from in of on the to with")

func titleCase(text string) string {
	parts := strings.Fields(text)
	for i, word := range parts {
		if i == 0 || strings.HasSuffix(parts[i-1], ":") || !slices.Contains(minorWords, word) {
			parts[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(parts, " ")
}
