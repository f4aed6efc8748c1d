package cover

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// A walk through prefixes never sees a name whose first letters it does not ask for, so the names that it
// finds cannot supply its whole alphabet. Further letters come from the page's language, the site's text
// and the records' other fields. Even so a foreign name may be missing from it, which is why the checker
// makes an assumption of every such walk that no total confirms.

// names is what is known of the names that a box matches. Its zero value knows only a to z.
type names struct {
	column  string // the records' field that has them; empty for the title
	anyWord bool   // the box matches the start of any word there

	count   int
	letters map[rune]int       // how often the names have each
	starts  map[string]int     // how often they begin with each pair and each three letters
	breaks  map[wordBreak]bool // that they have
	plain   map[rune]rune      // letters with accents that the site takes for those without

	ofLanguage string
	elsewhere  map[rune]bool // letters beyond a to z in the site's text, and anywhere in its records
}

// wordBreak is a mark that ends a word of a name. A space costs a query for each letter that may follow
// it, so it is tried only at a place where some name has one.
type wordBreak struct {
	mark rune
	at   int // for a space
}

// isSpecial reports whether a box may take a sign for an operator, so that no prefix can have it.
func isSpecial(sign rune) bool { return strings.ContainsRune(space.Wildcards+"_?()\\", sign) }

// of is a record's name, as the site spells it when it compares.
func (n *names) of(r space.Record) string {
	name := r.Title
	if n.column != "" {
		name = r.Fields[n.column]
	}
	return strings.Map(func(letter rune) rune { return cmp.Or(n.plain[letter], letter) }, strings.ToLower(name))
}

// findColumn looks for a column in which every record begins with its prefix, and some go on within
// the word. Failing that, a box for a name may match the start of any word.
func (n *names) findColumn(samples []prefixSample, mayBeAnyWord bool) bool {
	columns := append(slices.Sorted(maps.Keys(samples[0].records[0].Fields)), "")
	for _, n.anyWord = range slices.Compact([]bool{false, mayBeAnyWord}) {
		for _, n.column = range columns {
			if n.explains(samples) {
				return true
			}
		}
	}
	return false
}

func (n *names) explains(samples []prefixSample) bool {
	goesOn := false
	for _, s := range samples {
		for _, record := range s.records {
			parts := words.Split(words.Fold(n.of(record)))
			at := slices.IndexFunc(parts, func(word string) bool { return strings.HasPrefix(word, words.Fold(s.stem)) })
			if at < 0 || at > 0 && !n.anyWord {
				return false
			}
			goesOn = goesOn || len(parts[at]) > len(s.stem)
		}
	}
	return goesOn
}

// readPage takes in the language and the letters of the form's page.
func (n *names) readPage(language, text string) {
	language, _, _ = strings.Cut(strings.ToLower(language), "-")
	n.ofLanguage = lang.Letters(language)
	n.readElsewhere(text)
}

func (n *names) readElsewhere(text string) {
	for _, letter := range text {
		hasCase := unicode.IsLower(letter) || unicode.IsUpper(letter)
		if letter >= utf8.RuneSelf && hasCase && letter != 'İ' { // whose lower case is i
			if n.elsewhere == nil {
				n.elsewhere = map[rune]bool{}
			}
			n.elsewhere[unicode.ToLower(letter)] = true
		}
	}
}

// learn takes in the records that a stem has brought.
func (n *names) learn(stem string, records []space.Record) {
	if n.letters == nil {
		n.letters, n.starts, n.breaks, n.plain = map[rune]int{}, map[string]int{}, map[wordBreak]bool{}, map[rune]rune{}
	}
	for _, record := range records {
		n.learnAccents([]rune(stem), []rune(n.of(record)))
		n.learnName(n.of(record))
		n.readElsewhere(record.Title)
		n.readElsewhere(record.Text)
	}
}

// learnAccents notices the accents that the site ignores, as when "mu" finds "Müller". It goes letter by
// letter, since a Swedish site may ignore the accent of é and not that of ö.
func (n *names) learnAccents(asked, name []rune) {
	for i := 0; !n.anyWord && i < min(len(asked), len(name)); i++ {
		if name[i] != asked[i] && words.Fold(string(name[i])) == string(asked[i]) {
			n.plain[name[i]] = asked[i]
			delete(n.letters, name[i])
		}
	}
}

func (n *names) learnName(name string) {
	n.count++
	letters := []rune(name)
	for length := 2; length <= min(len(letters), maxLeast); length++ {
		n.starts[string(letters[:length])]++
	}
	for at, letter := range name {
		isLeadingSign := at == 0 && letter > ' ' && !isSpecial(letter) // as in "3M" or "@home"
		switch {
		case unicode.IsLetter(letter) || isLeadingSign:
			n.letters[letter]++
		case letter == ',' || letter == '.':
			n.breaks[wordBreak{mark: letter}] = true
		case letter == ' ' && at > 0 && !strings.ContainsAny(name[at-1:at], ",."):
			n.breaks[wordBreak{letter, at}] = true
		}
	}
}

// after lists the letters and signs that may follow a stem, the likelier first. Marks that end a word
// are among them if the stem is known to have more matches than were shown, since a cap may hide
// "Smith-Jones" among the Smiths. They come last, so a total that adds up spares them.
func (n *names) after(stem string, withDigits, withMarks bool) []rune {
	const (
		digits    = "1234567890"
		manyNames = 300 // among which some would begin with a digit, if any did
	)
	letters := []rune(space.Letters)
	hasDigits := strings.ContainsFunc(digits, func(digit rune) bool { return n.letters[digit] > 0 })
	mayBeginWithDigit := hasDigits || withDigits && n.count < manyNames
	if stem == "" && mayBeginWithDigit {
		letters = append(letters, []rune(digits)...)
	}
	for _, letter := range append(slices.Sorted(maps.Keys(n.letters)), n.otherLetters()...) {
		if stem == "" || unicode.IsLetter(letter) && !n.isStray(letter) {
			letters = appendNew(letters, letter)
		}
	}
	if stem == "o" || stem == "d" || stem == "l" {
		letters = append(letters, '\'') // O'Brien, D'Arcy
	}
	if last, _ := utf8.DecodeLastRuneInString(stem); withMarks && stem != "" && unicode.IsLetter(last) {
		for _, mark := range "-',. " {
			isUsualInNames := mark == '-' || mark == '\''
			wasSeen := n.breaks[wordBreak{mark: mark}] || n.breaks[wordBreak{mark, len(stem)}]
			if isUsualInNames || wasSeen {
				letters = appendNew(letters, mark)
			}
		}
	}
	return letters
}

// otherLetters are those of the language, and those that the site shows in the script of its names.
func (n *names) otherLetters() []rune {
	letters := []rune(n.ofLanguage)
	for _, script := range []*unicode.RangeTable{unicode.Latin, unicode.Cyrillic, unicode.Greek} {
		isOfNames := slices.ContainsFunc(slices.Collect(maps.Keys(n.letters)), func(letter rune) bool { return unicode.Is(script, letter) })
		for letter := range n.elsewhere {
			isFoundWithoutAccent := len(n.plain) > 0 && strings.ContainsAny(words.Fold(string(letter)), space.Letters)
			if isOfNames && unicode.Is(script, letter) && !isFoundWithoutAccent {
				letters = append(letters, letter)
			}
		}
	}
	slices.Sort(letters)
	return slices.DeleteFunc(slices.Compact(letters), func(letter rune) bool { return n.plain[letter] != 0 })
}

// isStray reports whether a letter is too rare in the names to be worth a query after every prefix.
func (n *names) isStray(letter rune) bool {
	const oneIn = 2000
	count := n.letters[letter]
	isRare := count > 0 && count*oneIn <= n.letters['a']
	return isRare && letter >= utf8.RuneSelf && !strings.ContainsRune(n.ofLanguage, letter)
}

// sortByLikelihood puts first the stems that known names begin with, and then those that can be spoken.
// There are 17,576 stems of three letters, so the order decides what a crawl with a budget gets.
func (n *names) sortByLikelihood(stems []string) {
	likelihood := make(map[string]float64, len(stems))
	for _, stem := range stems {
		letters := []rune(stem)
		score := 1 + float64(n.starts[string(letters[:2])])/10
		for i, letter := range letters {
			rank := strings.IndexRune(space.Letters, letter)
			isVowel := strings.ContainsRune("aeiou", letter)
			switch {
			case rank < 0:
				score /= 100
			case i > 0 && isVowel != strings.ContainsRune("aeiou", letters[i-1]):
				score *= 5
			case i > 0 && strings.ContainsRune("lrnht", letter):
				score *= 1.5
			}
			if !isVowel {
				score /= math.Sqrt(float64(max(rank, 0) + 5))
			} else {
				score /= 2
			}
		}
		likelihood[stem] = score + 1e6*float64(n.starts[stem])
	}
	slices.SortStableFunc(stems, func(a, b string) int { return cmp.Compare(likelihood[b], likelihood[a]) })
}
