package paging

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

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

// The patterns read a line's skeleton, in which a number is N, each known word is one letter, any
// other word is w, and a sentence ends with a dot. "Only the first 40 are shown." is "ycNs.".
var countWords = letters(map[byte]*lang.Concept{
	'r': lang.CountResults,
	'i': lang.CountItems,
	'f': lang.CountFound,
	'd': lang.CountMatched,
	'o': lang.CountOf,
	't': lang.CountTo,
	'a': lang.CountAbout,
	'c': lang.CountFirst,
	'y': lang.CountOnly,
	's': lang.CountShown,
	'l': lang.CountLimit,
	'p': lang.CountPage,
	'u': lang.CountUnit,
	'-': lang.CountFiller, // skipped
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

// countPatterns name what each of their numbers is: from, end, total, shown or (x) nothing of use.
// K is a number that has been read as a cap.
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

// Total is the count of things, by any name, that follows the page numbers: "1 2 3 … 40 1000 terms".
// It is 0 if there is none.
func (g *Pager) Total() int {
	for _, to := range g.runs {
		last := g.controls[to-1].node
		if n := g.page.After(last); n != nil && n.Len() <= maxLabel && pageNumber(g.page.Raw(n)) > 0 && n.From <= last.To+1 {
			last = n // the current page is no link
		}
		if last.Parent.Zone&outline.Pager == 0 {
			continue
		}
		rest, _, _ := strings.Cut(g.page.Text[last.To:min(last.Parent.To, last.To+maxLabel)], "\n")
		shape, numbers := skeleton(lang.Read(rest).Text)
		if countOfThings.MatchString(shape) && numbers[0] > g.controls[to-1].number {
			return numbers[0]
		}
	}
	return 0
}

// ReadCount reads one line.
func ReadCount(line lang.Line) Count {
	if !mayCount(line) || lang.Holdings.In(line.Terms) {
		return Count{}
	}
	shape, numbers := skeleton(line.Text)
	limit := 0
	if at := findCap(shape); at >= 0 {
		nth := strings.Count(shape[:at], "N")
		limit = numbers[nth]
		shape, numbers = shape[:at]+"K"+shape[at+1:], slices.Delete(numbers, nth, nth+1)
	}
	for _, p := range countPatterns {
		if len(numbers) < len(p.roles) {
			continue
		}
		at := p.pattern.FindStringIndex(shape)
		if at == nil {
			continue
		}
		c := assign(p.roles, numbers[strings.Count(shape[:at[0]], "N"):])
		c.Approximate = strings.Contains(shape[at[0]:at[1]], "a")
		if c.Shown >= 0 && (c.Shown <= c.Total || c.Approximate) {
			c.Cap, c.Weight, c.Bare = limit, p.weight, p.weight == 0
			return c
		}
	}
	return Count{Cap: limit}
}

// findCap is the place in a skeleton of the number that is a cap, or -1. So many a page is none.
func findCap(shape string) int {
	if !strings.ContainsAny(shape, "cyl") {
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
	if before == "" || before[len(before)-1] < '0' || before[len(before)-1] > '9' {
		return false
	}
	word, rest, _ := strings.Cut(line, " ")
	return countWords[word] == 'o' && rest != "" && '0' <= rest[0] && rest[0] <= '9'
}

// mayCount spares most lines the patterns: a count has a number and a noun, or a range and a total.
func mayCount(line lang.Line) bool {
	numbers, noun, of := 0, false, strings.Contains(line.Text, "/")
	for _, word := range line.Words {
		if word[0] <= '9' {
			numbers++
			continue
		}
		letter := countWords[word]
		noun = noun || letter == 'r' || letter == 'i' || letter == 'f' || letter == 'c' || word[0] >= 0xE3 // CJK has no word breaks
		of = of || letter == 'o'
	}
	return numbers > 0 && noun || numbers > 1 && of
}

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

var countToken = regexp.MustCompile(numeral + `|[件条條筆个건개共全总총中約约약页頁]|找到|結果|ページ|[.!] |[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]+|[-–—~〜/+]`)

func skeleton(text string) (shape string, numbers []int) {
	var b []byte
	previous := ""
	for _, token := range countToken.FindAllString(text, -1) {
		letter, known := countWords[token]
		switch n, ok := wholeNumber(token); {
		case ok:
			letter, numbers = 'N', append(numbers, n)
		case token[0] == '.' || token[0] == '!':
			letter = '.'
			if lang.CountAbbreviation.Has(previous) {
				letter = '-'
			}
		case lang.More.Has(previous) && lang.Than.Has(token):
			letter, b = 'a', b[:len(b)-1]
		case !known:
			letter = 'w'
		}
		previous = token
		if letter != '-' {
			b = append(b, letter)
		}
	}
	return string(b), numbers
}

// wholeNumber reads digits that may be grouped in thousands.
func wholeNumber(token string) (int, bool) {
	groups := strings.FieldsFunc(token, func(r rune) bool { return strings.ContainsRune(",.' ", r) })
	for i, group := range groups {
		isLakh := len(group) == 2 && i < len(groups)-1 && len(groups[len(groups)-1]) == 3 && !strings.ContainsAny(token, ".' ")
		if i > 0 && len(group) != 3 && !isLakh {
			return 0, false
		}
	}
	n, err := strconv.Atoi(strings.Join(groups, ""))
	return n, err == nil
}

// NamesMatches reports whether a line has a word for what a search finds, such as "results" or "entries".
func NamesMatches(line lang.Line) bool {
	const results, items, matched = "r", "i", "d" // their letters in countWords
	shape, _ := skeleton(line.Text)
	return strings.ContainsAny(shape, results+items+matched)
}

// Things are the numbers in a line that count something by any name, as in "502 Opinions".
func Things(line lang.Line) (counts []int) {
	shape, numbers := skeleton(line.Text)
	if strings.ContainsAny(shape, "pu") {
		return nil
	}
	for i, part := range strings.Split(shape, "N")[1:] {
		if part != "" && strings.ContainsAny(part[:1], "wri") {
			counts = append(counts, numbers[i])
		}
	}
	return counts
}
