package lists

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Series are a page's links to the parts of one list, by year or by letter.
type Series struct {
	Pattern string // their address, with a star for what differs
	Links   []frontier.Link
}

// partName matches "B", "2019" and "Decisions of 2019".
var partName = regexp.MustCompile(`^(\pL)$|^\D{0,30}\b((?:1[89]|20)\d\d)\b`)

// FindSeries returns the series among the links of a page of a site, longest first.
func FindSeries(site string, links []frontier.Link) (all []Series) {
	const (
		minParts  = 2
		maxSeries = 10
	)
	counts := map[string]int{}
	for _, link := range links {
		pattern := patternOf(link)
		if pattern == "" || weburl.Site(link.URL) != site {
			continue
		}
		if counts[pattern]++; counts[pattern] == minParts && len(all) < maxSeries {
			all = append(all, Series{Pattern: pattern, Links: partsOf(pattern, links)})
		}
	}
	all = slices.DeleteFunc(all, func(s Series) bool { return len(s.Links) < minParts })
	slices.SortStableFunc(all, func(a, b Series) int { return len(b.Links) - len(a.Links) })
	return all
}

// patternOf puts a star in a link's address for the year or the letter that it is named by. It is empty for other links.
func patternOf(link frontier.Link) string {
	m := partName.FindStringSubmatch(link.Anchor)
	if m == nil {
		return ""
	}
	name, address := m[1]+m[2], link.URL
	for _, written := range []string{name, strings.ToLower(name)} {
		written = url.PathEscape(written)
		for end := len(address); ; {
			at := strings.LastIndex(address[:end], written)
			if at < len(weburl.Root(address)) {
				break
			}
			after := address[at+len(written):]
			standsAlone := !isAlphanumeric(address[at-1]) && (after == "" || !isAlphanumeric(after[0]))
			if standsAlone || m[2] != "" {
				return address[:at] + "*" + after
			}
			end = at
		}
	}
	return ""
}

func isAlphanumeric(c byte) bool {
	return c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

// partsOf are the links that fit a pattern, with the likes of "0-9" and "Other".
func partsOf(pattern string, links []frontier.Link) (parts []frontier.Link) {
	const maxName = 7 // letters
	before, after, _ := strings.Cut(pattern, "*")
	for _, link := range links {
		rest, begins := strings.CutPrefix(link.URL, before)
		middle, ends := strings.CutSuffix(rest, after)
		isOneValue := middle != "" && !strings.ContainsAny(middle, "/?&")
		if !begins || !ends || !isOneValue {
			continue
		}
		// A short name that is no year or letter, such as "Other", is a part too. That does not hold where the parts
		// lie at the top of the site, since its other pages, such as "Contact", do so as well.
		isOddPart := utf8.RuneCountInString(link.Anchor) <= maxName && pattern != weburl.Root(link.URL)+"*"
		if (isOddPart || patternOf(link) == pattern) && !link.Acts() {
			parts = append(parts, link)
		}
	}
	return parts
}
