package frontier

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A trap makes URLs without end. Only URLs that show how they were made are refused: a shape that
// merely repeats may be a large site's ordinary pages, and the link tree demotes it.
const (
	maxURLLength     = 2048
	maxSegments      = 24
	maxRepeats       = 2 // path segments that stand earlier in the path too
	maxNumberRepeats = 3 // the same for numbers, which dates and ids repeat by chance
	maxParams        = 24
	maxGrownQuery    = 256 // bytes of a query that links still add to
)

type traps struct {
	facets    facets
	calendars calendars
}

func newTraps() traps { return traps{facets: newFacets(), calendars: calendars{}} }

// admit reports whether a new link is clear of traps, or within a trap's allowance, which it spends.
func (t *traps) admit(l Link, a address) bool {
	return len(l.URL) <= maxURLLength && !pathRepeats(a.path) && !queryGrows(l, a) &&
		t.facets.admit(a) && t.calendars.admit(l, a)
}

// pathRepeats finds what a wrong relative link makes: /a/b/a/b/a.
func pathRepeats(path string) bool {
	if strings.Count(path, "/") > maxSegments {
		return true
	}
	earlier, repeats, numberRepeats := make([]string, 0, maxSegments), 0, 0
	for segment := range strings.SplitSeq(strings.Trim(path, "/"), "/") {
		switch {
		case !slices.Contains(earlier, segment):
		case words.IsNumber(segment):
			numberRepeats++
		default:
			repeats++
		}
		earlier = append(earlier, segment)
	}
	return repeats > maxRepeats || numberRepeats > maxNumberRepeats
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
	repeats := !words.IsNumber(added) && strings.HasSuffix(query, strings.Repeat(added, max(2, repeatedLetters/max(1, len(added)))))
	return repeats || len(query) > maxGrownQuery || trailRepeats(query, added)
}

// trailRepeats finds a list in a query's last value that is given an item which it has already.
func trailRepeats(query, added string) bool {
	trail := weburl.UnescapeQuery(query[strings.LastIndexByte(query, '=')+1:])
	added = weburl.UnescapeQuery(added)
	return len(added) > 1 && strings.ContainsAny(added[:1], ",|;>") && strings.Contains(trail+added[:1], added+added[:1])
}
