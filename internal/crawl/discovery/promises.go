package discovery

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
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

// promises keeps such links of one site. They are a part of its [Position], so that they outlast a restart.
type promises struct {
	position     *Position
	queue        *frontier.Queue
	visit        Visit
	client       *client.Client
	isSeed       bool
	hasPageLimit bool // the job says how much to explore, so no link stretches that
}

// note takes in a link that has been queued.
func (ps *promises) note(link frontier.Link) {
	// The counts on an answer are its own facets, which the search accounts for.
	if !ps.isSeed || link.From == "" || link.Source != frontier.OnPage {
		return
	}
	p := Promise{}
	if p.Count, p.IsSure = countOf(link); p.Count == 0 && !scan.MentionsSearch(link.Anchor) {
		return
	}
	p.Link, p.Link.Anchor, p.Link.Context = link, strings.Clone(link.Anchor), ""
	if p.Count == 0 {
		if len(ps.position.SearchLinks) < maxSearchLinks {
			ps.position.SearchLinks = append(ps.position.SearchLinks, p)
		}
		return
	}
	counted := slices.Concat(ps.position.Counted, []Promise{p})
	slices.SortStableFunc(counted, func(a, b Promise) int { return cmp.Compare(b.weight(), a.weight()) })
	ps.position.Counted = counted[:min(len(counted), maxCounted)]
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
		if strings.ContainsAny(link.Anchor, ")]）") { // which spares most links the pattern
			match = bracketedAtEnd.FindStringSubmatch(link.Anchor)
		}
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
func (ps *promises) nextCounted(isEnding bool) (frontier.Link, bool) {
	return ps.take(ps.position.Counted, func(p Promise) bool { return p.Count > ps.visit.Records() && (p.IsSure || isEnding) })
}

// NextSearchLink takes an unvisited link that speaks of searching.
func (ps *promises) NextSearchLink() (frontier.Link, bool) {
	return ps.take(ps.position.SearchLinks, func(Promise) bool { return true })
}

func (ps *promises) take(links []Promise, isDue func(Promise) bool) (frontier.Link, bool) {
	if ps.hasPageLimit {
		return frontier.Link{}, false
	}
	for _, p := range links {
		if isDue(p) && !ps.client.SeenToAct(p.Link.URL) && ps.queue.Skip(p.Link.URL) {
			return p.Link, true
		}
	}
	return frontier.Link{}, false
}

// Explain drops the count of a link whose page has shown what it counts, and returns it if it was a sure one.
func (ps *promises) Explain(url string) (count int) {
	if at := slices.IndexFunc(ps.position.Counted, func(p Promise) bool { return p.Link.URL == url }); at >= 0 {
		count = ps.position.Counted[at].weight()
		ps.position.Counted = slices.Delete(ps.position.Counted, at, at+1)
	}
	return count
}

// Unexplained returns the link with the largest sure count, if that is more than the site has given.
func (ps *promises) Unexplained() (Promise, bool) {
	if counted := ps.position.Counted; len(counted) > 0 && counted[0].weight() > ps.visit.Records() {
		return counted[0], true
	}
	return Promise{}, false
}
