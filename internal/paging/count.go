package paging

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/text/phrase"
)

// Count is what a line such as "1-25 of about 1,204" says.
type Count struct {
	Total       int
	Shown       int // how many are on this page, if it says
	Cap         int // the most that the site will show, if it says
	Approximate bool
	Weight      int // how surely the line is about the matches; 0 if it is not
}

// The patterns read a line's skeleton, in which a number is N and each known word is one letter.
var countWords = letters(map[byte]string{
	'r': `result results match matches matching hit hits record records row rows document documents treffer ergebnis ergebnisse
		ergebnissen suchergebnisse resultat resultats resultado resultados registro registros risultato risultati resultaten
		resultater traffar treff tulosta wynik wyniki wynikow vysledku vysledky talalat sonuc rezultate результат результата
		результатов записей документов совпадений αποτελεσματα نتيجة نتائج תוצאות 件 条 條 筆 个 건 개`,
	'i': `item items product products entry entries article articles listing listings title titles book books job jobs
		artikel produkte eintrage produits productos produtos prodotti producten товаров товара`,
	'f': `found returned total gefunden insgesamt trouve trouves encontrado encontrados encontrada encontradas trovati gevonden
		znaleziono nalezeno найдено найден всего 共 全 找到 총`,
	'o': `of von sur de di van av af z ze из din από / 中`,
	't': `to through bis a al au tot till do по - – — ~ 〜`,
	'a': `about approximately approx around roughly over least than etwa ungefahr ca environ aproximadamente cerca circa ongeveer
		около примерно более 約 约 약 +`,
	'c': `first top only ersten premiers primeros primeiros primi eerste первые`,
	'l': `limited capped maximum`,
	'p': `page pages seite seiten pagina paginas strona страница страниц per pro par por cart basket 页 頁`,
	'-': `the out at more are were is was`, // skipped
})

func letters(lists map[byte]string) map[string]byte {
	table := map[string]byte{}
	for letter, list := range lists {
		for word := range strings.FieldsSeq(list) {
			table[phrase.Read(word).Text] = letter
		}
	}
	return table
}

// countPatterns name what each of their numbers is: from, to, total, shown or cap.
var countPatterns = []struct {
	pattern *regexp.Regexp
	roles   string
	weight  int
}{
	{regexp.MustCompile(`cN[ri]?o[fo]*a?Na?`), "ct", 6},
	{regexp.MustCompile(`(?:^|[^p])NtN[ri]?[^Np]?[of][fo]*a?Na?`), "fet", 5},
	{regexp.MustCompile(`a?Na?[ri]oNtN`), "tfe", 5},
	{regexp.MustCompile(`(?:^|[^p])NoN[ri]`), "st", 4},
	{regexp.MustCompile(`(?:^|[^cltN])a?Na?[ri]f`), "t", 4},
	{regexp.MustCompile(`f[o]?a?Na?[^Np]?[ri]`), "t", 4},
	{regexp.MustCompile(`(?:^|[^cltN])a?Na?r(?:$|[^p])`), "t", 3},
	{regexp.MustCompile(`(?:[ri]f|fo?[ri]|^r)a?Na?(?:$|[^tpN])`), "t", 2},
	{regexp.MustCompile(`^a?Na?(?:wr|i|w?f)(?:$|[^p])`), "t", 1},
	{regexp.MustCompile(`^fa?Na?w?$`), "t", 1},
}

var capPattern = regexp.MustCompile(`(?:cN[ri]|lt?o?c?N|ccN)`)

// holdings are said of the size of the whole collection, not of the matches.
var holdings = phrase.NewSet(`index contains, database contains, collection contains, archive contains, catalog contains,
	catalogue contains, documents indexed, pages indexed, index enthalt, datenbank enthalt, base _ contient, base _ contiene`)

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
		shape, numbers := skeleton(phrase.Read(rest).Text)
		if countOfThings.MatchString(shape) && numbers[0] > g.controls[to-1].number {
			return numbers[0]
		}
	}
	return 0
}

// ReadCount reads one line.
func ReadCount(line phrase.Line) Count {
	if !mayCount(line) || holdings.In(line) {
		return Count{}
	}
	shape, numbers := skeleton(line.Text)
	var c Count
	for _, p := range countPatterns {
		if strings.Count(shape, "N") < len(p.roles) {
			continue
		}
		if at := p.pattern.FindStringIndex(shape); at != nil {
			c = assign(p.roles, numbers[strings.Count(shape[:at[0]], "N"):])
			c.Approximate = strings.Contains(shape[at[0]:at[1]], "a")
			if c.Shown >= 0 && (c.Shown <= c.Total || c.Approximate) {
				c.Weight = p.weight
				break
			}
			c = Count{}
		}
	}
	if c.Cap > 0 || !strings.Contains(shape, "r") || !strings.ContainsAny(shape, "cl") {
		return c
	}
	if at := capPattern.FindStringIndex(shape); at != nil {
		c.Cap = numbers[strings.Count(shape[:at[0]], "N")]
	}
	return c
}

// mayCount spares most lines the patterns: a count has a number and a noun, or a range and a total.
func mayCount(line phrase.Line) bool {
	numbers, noun, of := 0, false, strings.Contains(line.Text, "/")
	for _, word := range line.Words {
		if word[0] <= '9' {
			numbers++
			continue
		}
		letter := countWords[word]
		noun = noun || letter == 'r' || letter == 'i' || letter == 'f' || word[0] >= 0xE3 // CJK has no word breaks
		of = of || letter == 'o'
	}
	return numbers > 0 && noun || numbers > 1 && of
}

func assign(roles string, numbers []int) Count {
	value := map[rune]int{}
	for i, role := range roles {
		value[role] = numbers[i]
	}
	c := Count{Total: value['t'], Shown: value['s'], Cap: value['c']}
	if end := value['e']; end > 0 {
		c.Shown = end - value['f'] + 1
	}
	return c
}

var countToken = regexp.MustCompile(`\d{1,3}(?:[,.' ]\d{3})+\b|\d+(?:[.,:]\d+)*|[件条條筆个건개共全总총中約约약页頁]|找到|[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]+|[-–—~〜/+]`)

func skeleton(text string) (shape string, numbers []int) {
	var b []byte
	for _, token := range countToken.FindAllString(text, -1) {
		letter, known := countWords[token]
		if n, ok := wholeNumber(token); ok {
			letter, numbers = 'N', append(numbers, n)
		} else if !known {
			letter = 'w'
		}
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
		if i > 0 && len(group) != 3 {
			return 0, false
		}
	}
	n, err := strconv.Atoi(strings.Join(groups, ""))
	return n, err == nil
}
