package paging

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file reads the counts that an answer states, such as "Results 21-40 of 331". Languages put the same few
// kinds of word in much the same orders. So a line is first reduced to its skeleton, with one letter for each
// word, and one set of patterns then serves every language. "Only the first 40 are shown." becomes "ycNs.".

// Count is what a line such as "1-25 of about 1,204" says.
type Count struct {
	Total       int
	Shown       int // how many are on this page, if it says
	Last        int // the rank of this page's last record, if it says
	Cap         int // the most that the site will show, if it says
	Approximate bool
	Weight      int // how surely the line is about the matches; 0 if it is not
	// Bare says that the line is only "20 of 331", which counts records if the page has 20.
	Bare bool
}

// The letters of a skeleton. The patterns below are written in them.
const (
	numberLetter   = 'N'
	capLetter      = 'K' // a number that has been read as a cap
	resultsLetter  = 'r'
	itemsLetter    = 'i'
	foundLetter    = 'f'
	matchedLetter  = 'd'
	ofLetter       = 'o'
	toLetter       = 't'
	aboutLetter    = 'a'
	firstLetter    = 'c'
	onlyLetter     = 'y'
	shownLetter    = 's'
	limitLetter    = 'l'
	pageLetter     = 'p'
	unitLetter     = 'u'
	unknownLetter  = 'w' // any other word
	fullStopLetter = '.'
	fillerLetter   = '-' // a word that is left out of the skeleton
)

// countWords has the letter of each word that is known.
var countWords = letters(map[byte]*lang.Concept{
	resultsLetter: lang.CountResults,
	itemsLetter:   lang.CountItems,
	foundLetter:   lang.CountFound,
	matchedLetter: lang.CountMatched,
	ofLetter:      lang.CountOf,
	toLetter:      lang.CountTo,
	aboutLetter:   lang.CountAbout,
	firstLetter:   lang.CountFirst,
	onlyLetter:    lang.CountOnly,
	shownLetter:   lang.CountShown,
	limitLetter:   lang.CountLimit,
	pageLetter:    lang.CountPage,
	unitLetter:    lang.CountUnit,
	fillerLetter:  lang.CountFiller,
})

func letters(lists map[byte]*lang.Concept) map[string]byte {
	table := map[string]byte{}
	for letter, list := range lists {
		for _, word := range list.Entries() {
			table[lang.Read(word).Text] = letter
		}
	}
	return table
}

// countPatterns are tried in order. roles has a letter for each number of a match: f and e for the first and
// the end of a range, t for the total, s for how many are shown, and x for one of no use. weight is [Count.Weight].
var countPatterns = []struct {
	pattern *regexp.Regexp
	roles   string
	weight  int
}{
	{regexp.MustCompile(`Kc?[riw]?s?o[fo]*a?Na?(?:$|[^pu])`), "t", 6},                  // the first 100 of 250
	{regexp.MustCompile(`(?:^|[^p])NtN[ri]?[^Np]?[of][fo]*a?Na?`), "fet", 5},           // 21-40 of 331
	{regexp.MustCompile(`a?Na?[ri]f?[o.]?s?[ri]?NtN`), "tfe", 5},                       // 331 results, showing 21-40
	{regexp.MustCompile(`^NoN[ri]d`), "tx", 4},                                         // 17 of 9,000 documents matched
	{regexp.MustCompile(`(?:^|[^p])No[fo]*a?Na?[ri]`), "st", 4},                        // 20 of 331 results
	{regexp.MustCompile(`(?:(?:^|[^N])[rs]N|N[ri]s?)o[fo]*a?Na?(?:$|[^pu])`), "st", 4}, // results: 20 of 331
	{regexp.MustCompile(`(?:^|[^cltN])a?Na?[ri][fd]`), "t", 4},                         // 331 results found
	{regexp.MustCompile(`[fd][o]?a?Na?[^Npu]?[ri]`), "t", 4},                           // found 331 results
	{regexp.MustCompile(`(?:^|[^cltN])a?Na?r(?:$|[^p])`), "t", 3},                      // 331 results
	{regexp.MustCompile(`(?:[ri]f|fo?[ri]|^r)a?Na?(?:$|[^tpNuo]|NoNp|pN)`), "t", 2},    // results found: 331
	{regexp.MustCompile(`^ww?o?rN\.?$`), "t", 2},                                       // search results (331)
	{regexp.MustCompile(`^w{0,3}a?Nww?f\.?$`), "t", 2},                                 // 331 licences found
	{regexp.MustCompile(`^a?Na?(?:wr|i|w?f)(?:$|[^p])`), "t", 1},                       // 331 items
	{regexp.MustCompile(`^w{0,2}fa?Na?w?\.?$`), "t", 1},                                // found 331 licences
	{regexp.MustCompile(`^NoN$`), "st", 0},                                             // 20 of 331
}

// capPatterns find the most that a site will show. It is the first number of the match.
var capPatterns = []*regexp.Regexp{
	regexp.MustCompile(`(?:cN|Nc)(?:[ri]|oa?N)`),                             // the first 40 results
	regexp.MustCompile(`[ys][^N.]{0,5}(?:cN|Nc)(?:$|[.sri])`),                // showing only the first 40
	regexp.MustCompile(`(?:cN|Nc)w{0,3}s`),                                   // the first 40 licences are shown
	regexp.MustCompile(`y[^N.]{0,2}N[ri]w{0,2}s|(?:s[^N.]?y|y[^N.]?s)N[ri]`), // only 40 results are shown
	regexp.MustCompile(`l[tow]{0,2}c?N[ri]`),                                 // a maximum of 40 records
	regexp.MustCompile(`[ri][^N.]{0,3}l[tow]c?N(?:$|\.)`),                    // results are limited to 40
	regexp.MustCompile(`[ri]w{0,3}Nl`),                                       // Treffer auf 40 begrenzt
}

var countOfThings = regexp.MustCompile(`^N[wri][^p]*$`)

// leadingCount returns the number with which a line such as "1000 terms" opens, or 0. A count of pages is not one.
func leadingCount(line lang.Line) int {
	shape, numbers := skeleton(line.Text)
	if !countOfThings.MatchString(shape) {
		return 0
	}
	return numbers[0]
}

// ReadCount returns what one line says of the matches. A line about all that a site holds says nothing of them.
func ReadCount(line lang.Line) Count {
	if !mayCount(line) || lang.Holdings.In(line.Terms) {
		return Count{}
	}
	shape, numbers := skeleton(line.Text)
	limit := 0
	if at := findCap(shape); at >= 0 {
		nth := strings.Count(shape[:at], string(numberLetter))
		limit = numbers[nth]
		shape, numbers = shape[:at]+string(capLetter)+shape[at+1:], slices.Delete(numbers, nth, nth+1)
	}
	for _, p := range countPatterns {
		if len(numbers) < len(p.roles) {
			continue
		}
		at := p.pattern.FindStringIndex(shape)
		if at == nil {
			continue
		}
		c := assign(p.roles, numbers[strings.Count(shape[:at[0]], string(numberLetter)):])
		c.Approximate = strings.Contains(shape[at[0]:at[1]], string(aboutLetter))
		if c.Shown >= 0 && (c.Shown <= c.Total || c.Approximate) {
			c.Cap, c.Weight, c.Bare = limit, p.weight, p.weight == 0
			return c
		}
	}
	return Count{Cap: limit}
}

// findCap returns the place in a skeleton of the number that is a cap, or -1. A number whose sentence goes on
// to speak of pages is none, as in "A maximum of 50 results per page".
func findCap(shape string) int {
	const capWords = string(firstLetter) + string(onlyLetter) + string(limitLetter)
	if !strings.ContainsAny(shape, capWords) {
		return -1
	}
	for _, pattern := range capPatterns {
		if at := pattern.FindStringIndex(shape); at != nil {
			number := at[0] + strings.IndexByte(shape[at[0]:], 'N')
			if sentence, _, _ := strings.Cut(shape[number:], "."); !strings.Contains(sentence, "p") {
				return number
			}
		}
	}
	return -1
}

// Continues reports whether a line goes on with the count before it, as "of 331" does after "21-40".
func Continues(before, line string) bool {
	if before == "" || !isDigit(before[len(before)-1]) {
		return false
	}
	word, rest, _ := strings.Cut(line, " ")
	return countWords[word] == ofLetter && rest != "" && isDigit(rest[0])
}

// mayCount is a quick test that spares most lines the patterns. A count has a number and a word that
// says what is counted, or else two numbers and a word or a slash for "of".
func mayCount(line lang.Line) bool {
	const firstCJKByte = 0xE3 // in UTF-8
	numbers, saysWhat, saysOf := 0, false, strings.Contains(line.Text, "/")
	for _, word := range line.Words {
		if word[0] <= '9' { // Digits sort before all letters.
			numbers++
			continue
		}
		switch countWords[word] {
		case resultsLetter, itemsLetter, foundLetter, firstLetter:
			saysWhat = true
		case ofLetter:
			saysOf = true
		}
		// Chinese and Japanese have no breaks between words, so any of their text may hold such a word.
		saysWhat = saysWhat || word[0] >= firstCJKByte
	}
	if numbers > 0 && saysWhat {
		return true
	}
	return numbers > 1 && saysOf
}

// assign gives each of a match's numbers its role in a count.
func assign(roles string, numbers []int) Count {
	value := map[rune]int{}
	for i, role := range roles {
		value[role] = numbers[i]
	}
	c := Count{Total: value['t'], Shown: value['s'], Last: value['e']}
	if end := value['e']; end > 0 {
		c.Shown = end - value['f'] + 1
	}
	return c
}

// countToken matches a number, a word, the end of a sentence or a sign. Chinese, Japanese and Korean do not
// set their words apart, so those that counts use are listed.
var countToken = regexp.MustCompile(numeral + `|[件条條筆个건개共全总총中約约약页頁]|找到|結果|ページ|[.!] |[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]+|[-–—~〜/+]`)

// skeleton returns a line's letters, and the value of each N among them.
func skeleton(text string) (shape string, numbers []int) {
	var b []byte
	previous := ""
	for _, token := range countToken.FindAllString(text, -1) {
		letter, known := countWords[token]
		switch n, ok := wholeNumber(token); {
		case ok:
			letter, numbers = numberLetter, append(numbers, n)
		case token[0] == '.' || token[0] == '!':
			letter = fullStopLetter
			if lang.CountAbbreviation.Has(previous) {
				letter = fillerLetter // The dot of "max." ends no sentence.
			}
		case lang.More.Has(previous) && lang.Than.Has(token):
			letter, b = aboutLetter, b[:len(b)-1] // The two words of "more than" become one letter.
		case !known:
			letter = unknownLetter
		}
		previous = token
		if letter != fillerLetter {
			b = append(b, letter)
		}
	}
	return string(b), numbers
}

// wholeNumber reads digits that may be grouped in thousands.
func wholeNumber(token string) (int, bool) {
	groups := strings.FieldsFunc(token, func(r rune) bool { return strings.ContainsRune(",.' ", r) })
	for i, group := range groups {
		if i == 0 || len(group) == 3 {
			continue
		}
		// In India commas part all but the last three digits into pairs, as in "1,23,456".
		isLakh := len(group) == 2 && len(groups[len(groups)-1]) == 3 && !strings.ContainsAny(token, ".' ")
		if !isLakh {
			return 0, false
		}
	}
	n, err := strconv.Atoi(strings.Join(groups, ""))
	return n, err == nil
}

// NamesMatches reports whether a line has a word for what a search finds, such as "results" or "entries".
func NamesMatches(line lang.Line) bool {
	shape, _ := skeleton(line.Text)
	return strings.ContainsAny(shape, string(resultsLetter)+string(itemsLetter)+string(matchedLetter))
}

// Things are the numbers in a line that count something by any name, as in "502 Opinions".
func Things(line lang.Line) (counts []int) {
	shape, numbers := skeleton(line.Text)
	if strings.ContainsAny(shape, string(pageLetter)+string(unitLetter)) {
		return nil
	}
	const nouns = string(unknownLetter) + string(resultsLetter) + string(itemsLetter)
	for i, after := range strings.Split(shape, string(numberLetter))[1:] {
		if after != "" && strings.ContainsAny(after[:1], nouns) {
			counts = append(counts, numbers[i])
		}
	}
	return counts
}
