package discovery

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// Exploring ends after a run of fruitless pages, and on a large site that may come before the one link
// that matters. So the links of a seed's site that promise records are kept apart: those that show a count,
// as "Permits (742)" does, and those that speak of searching. They are followed however long the run has been.

// The most links of each kind that a site's patience is stretched for.
const maxCounted, maxSearchLinks = 8, 4

// Promise is a link that may lead to the register.
type Promise struct {
	Link  frontier.Link
	Count int // that it shows; 0 if it only speaks of searching
	// IsSure says that the number is written as a count is. Any other may be a year or part of a name.
	IsSure bool
}

// notePromise takes in a link that has been queued.
func (s *Site) notePromise(link frontier.Link) {
	// The counts on an answer are its own facets, which the search accounts for.
	if !s.isSeed() || link.From == "" || link.Source != frontier.OnPage {
		return
	}
	p := Promise{}
	if p.Count, p.IsSure = countOf(link); p.Count == 0 && !scan.MentionsSearch(link.Anchor) {
		return
	}
	p.Link, p.Link.Anchor, p.Link.Context = link, strings.Clone(link.Anchor), ""
	if p.Count == 0 {
		if len(s.Position.SearchLinks) < maxSearchLinks {
			s.Position.SearchLinks = append(s.Position.SearchLinks, p)
		}
		return
	}
	counted := slices.Concat(s.Position.Counted, []Promise{p})
	slices.SortStableFunc(counted, func(a, b Promise) int { return cmp.Compare(b.weight(), a.weight()) })
	s.Position.Counted = counted[:min(len(counted), maxCounted)]
}

// weight puts the largest sure count first, and leaves the other numbers as they came.
func (p Promise) weight() int {
	if p.IsSure {
		return p.Count
	}
	return 0
}

const number = `(\d{1,3}(?:[,. \x{a0}\x{202f}]\d{3})+|\d{2,9})`

var (
	bracketedAtEnd   = regexp.MustCompile(`\pL\s*[(\[（]` + number + `[)\]）]$`)
	bracketedAtStart = regexp.MustCompile(`^\s*[(\[（]` + number + `[)\]）]`)
	amongWords       = regexp.MustCompile(`(?:^|\s)` + number + `\s+\pL|\pL:?\s+` + number + `$`)
)

// countOf reads the number in a link's text, or in brackets straight after it. It returns 0 if there is none.
func countOf(link frontier.Link) (count int, isSure bool) {
	const digits, firstYear, lastYear = "0123456789", 1500, 2100
	hasDigits := strings.ContainsAny(link.Anchor, digits)
	var match []string
	if hasDigits {
		match = bracketedAtEnd.FindStringSubmatch(link.Anchor)
	} else if _, after, ok := strings.Cut(link.Context, link.Anchor); ok && link.Anchor != "" && strings.ContainsAny(after, digits) {
		match = bracketedAtStart.FindStringSubmatch(after)
	}
	isSure = match != nil
	if !isSure && hasDigits {
		match = amongWords.FindStringSubmatch(link.Anchor)
	}
	if match == nil {
		return 0, false
	}
	written := strings.Join(match[1:], "")
	count, _ = strconv.Atoi(strings.Join(strings.FieldsFunc(written, func(r rune) bool { return r < '0' || r > '9' }), ""))
	if count > 0 && paging.ReadCount(lang.Read(link.Anchor)).Total == count {
		return count, true
	}
	if isYear := written == strconv.Itoa(count) && firstYear <= count && count <= lastYear; isYear {
		return 0, false
	}
	return count, isSure
}

// nextCounted takes an unvisited link whose count is more than the site has given. Unless exploring is
// about to end, it has to be a sure one.
func (s *Site) nextCounted(isEnding bool) (frontier.Link, bool) {
	return s.take(s.Position.Counted, func(p Promise) bool { return p.Count > s.visit.Records() && (p.IsSure || isEnding) })
}

// NextSearchLink takes an unvisited link that speaks of searching.
func (s *Site) NextSearchLink() (frontier.Link, bool) {
	return s.take(s.Position.SearchLinks, func(Promise) bool { return true })
}

func (s *Site) take(promises []Promise, isDue func(Promise) bool) (frontier.Link, bool) {
	if s.web.plan.SitePages > 0 { // the job says how much to explore
		return frontier.Link{}, false
	}
	for _, p := range promises {
		if isDue(p) && !s.client.SeenToAct(p.Link.URL) && s.queue.Skip(p.Link.URL) {
			return p.Link, true
		}
	}
	return frontier.Link{}, false
}

// Explain drops the count of a link whose page has shown what it counts, and returns it if it was a sure one.
func (s *Site) Explain(url string) (count int) {
	if at := slices.IndexFunc(s.Position.Counted, func(p Promise) bool { return p.Link.URL == url }); at >= 0 {
		count = s.Position.Counted[at].weight()
		s.Position.Counted = slices.Delete(s.Position.Counted, at, at+1)
	}
	return count
}

// Unexplained returns the link with the largest sure count, if that is more than the site has given.
func (s *Site) Unexplained() (Promise, bool) {
	if counted := s.Position.Counted; len(counted) > 0 && counted[0].weight() > s.visit.Records() {
		return counted[0], true
	}
	return Promise{}, false
}
