package frontier

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A trap makes URLs without end. Only URLs that show how they were made are refused: a shape that
// merely repeats may be a large site's ordinary pages, and the link tree demotes it.
const (
	maxURLLength      = 2048
	maxSegments       = 24
	maxRepeats        = 2 // path segments that stand earlier in the path too
	maxParams         = 24
	maxGrownQuery     = 256 // bytes of a query that links still add to
	calendarAllowance = 12  // links from one date to another, for each view of a calendar
)

type traps struct {
	facets    facets
	calendars map[string]int // links admitted, by their URL without its date
}

func newTraps() traps { return traps{facets: newFacets(), calendars: map[string]int{}} }

// admit reports whether a new link is clear of traps, or within a trap's allowance, which it spends.
func (t *traps) admit(l Link, a address) bool {
	return len(l.URL) <= maxURLLength && !pathRepeats(a.path) && !queryGrows(l, a) &&
		t.facets.admit(a) && t.admitDate(l, a)
}

// pathRepeats finds what a wrong relative link makes: /a/b/a/b/a.
func pathRepeats(path string) bool {
	if strings.Count(path, "/") > maxSegments {
		return true
	}
	earlier, repeats := make([]string, 0, maxSegments), 0
	for segment := range strings.SplitSeq(strings.Trim(path, "/"), "/") {
		if !isNumber(segment) && slices.Contains(earlier, segment) {
			repeats++
		}
		earlier = append(earlier, segment)
	}
	return repeats > maxRepeats
}

// queryGrows finds a page that links to its own URL with more on the end, or wrapped in a parameter.
func queryGrows(l Link, a address) bool {
	if len(a.params) > maxParams || strings.Contains(a.canonical, "%2525") || strings.Count(a.canonical, "?") > 3 {
		return true
	}
	added, ok := strings.CutPrefix(l.URL, l.From)
	query := weburl.Split(l.From).Query
	if !ok || query == "" {
		return false
	}
	const repeatedLetters = 8 // fewer may be an index: "?from=aa" links to "?from=aaa"
	repeats := !isNumber(added) && strings.HasSuffix(query, strings.Repeat(added, max(2, repeatedLetters/max(1, len(added)))))
	return repeats || len(query) > maxGrownQuery
}

var (
	datePattern = regexp.MustCompile(`(?i)\b(?:19|20)\d\d[-/](?:1[0-2]|0?[1-9]|w\d\d?)(?:[-/]\d\d?)?\b` +
		`|\b\d\d?[-.]\d\d?[-.](?:19|20)\d\d\b|\by=(?:19|20)\d\d\b` +
		`|(?:\b|_)(?:date|day|week|month|year|ym|datum|monat|jahr|mois|annee|fecha|mes)[=/][^&/]+`)
	calendarPattern = regexp.MustCompile(`(?i)[ck]alend|agenda|\bcal\b|events`)
	shortNumbers    = regexp.MustCompile(`\b[md]=\d\d?\b`)
)

// admitDate limits links from one dated page to another that differ in nothing but their dates.
// Going down an archive, from a month to its days, comes to an end and is free.
func (t *traps) admitDate(l Link, a address) bool {
	if !mayHoldDate(l.From) || !mayHoldDate(l.URL) || !datePattern.MatchString(l.From) {
		return true
	}
	view := datePattern.ReplaceAllLiteralString(a.canonical, anyID)
	descends := strings.HasPrefix(l.URL, strings.TrimSuffix(l.From, "/")+"/") && !calendarPattern.MatchString(a.path)
	if view == a.canonical || descends {
		return true
	}
	view = shortNumbers.ReplaceAllLiteralString(view, anyID)
	t.calendars[view]++
	return t.calendars[view] <= calendarAllowance
}

// mayHoldDate spares most URLs the cost of datePattern.
func mayHoldDate(url string) bool {
	if strings.Contains(url, "=") {
		return true
	}
	for number := range strings.FieldsFuncSeq(weburl.Split(url).Path, func(r rune) bool { return r < '0' || r > '9' }) {
		if len(number) == 4 && (number[:2] == "19" || number[:2] == "20") {
			return true
		}
	}
	return false
}
