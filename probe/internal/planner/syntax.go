package planner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// What a page says of its search's syntax. It only decides what is tried first.

const wildcards = "%*"

var (
	// lowerCaseOperators finds help such as: combine words with "and", "or" and "not".
	lowerCaseOperators = regexp.MustCompile(`\bor\b["'”’]?(,| and| or|/) ?["'“‘]?not\b|["'“‘]not["'”’]`)
	// loneWildcard finds a sign that stands alone or ends an example, as in "use % for" and "Sm*", but not "50%".
	loneWildcard = regexp.MustCompile(`(?:^|[\s"'“(\pL])%(?:$|[^\d])|(?:["'“(]|\pL{2})\*(?:$|[\s"'”).,])`)
	smallNumber  = regexp.MustCompile(`\b\d{1,3}\b`)
)

// said is the text of the site and the hints of the form.
func (p *planner) said() string {
	var text strings.Builder
	for _, field := range p.session.Form().Fields {
		text.WriteString(field.Hint + " " + field.Placeholder + " ")
	}
	return text.String() + p.session.Text()
}

// namedWildcard is the wildcard that a text shows, or empty.
func namedWildcard(text string) string {
	match := loneWildcard.FindString(text)
	if i := strings.IndexAny(match, wildcards); i >= 0 {
		return match[i : i+1]
	}
	return ""
}

// wildcardsFor lists the wildcards to try, the likelier first.
func wildcardsFor(text string) []string {
	if namedWildcard(text) == "*" {
		return []string{"*", "%"}
	}
	return []string{"%", "*"}
}

// numbersIn are a text's numbers from least to most, in its order.
func numbersIn(text string, least, most int) (numbers []int) {
	for _, digits := range smallNumber.FindAllString(text, -1) {
		if n, _ := strconv.Atoi(digits); least <= n && n <= most && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
