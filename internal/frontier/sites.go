package frontier

import (
	"math"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The first stage of the adaptive ranker: which sites are worth a visit, and which to leave.
const (
	sampledPages = 3    // of a site, whose text is judged
	minCloseness = 0.05 // below which a site is left, once those are read
	usualFit     = 0.1  // the examples' similarity to the topic, until there are some
	severalSites = 3
	maxCitations = 8  // kept for a site
	maxCompany   = 16 // of the sites that a page lists, that it is judged by
)

// How much each kind of evidence moves the log-odds that a text is on the topic.
const (
	closeBias     = 1.0
	fitWeight     = 1.5 // the log of its similarity to the topic, over that of the examples
	fitFloor      = 0.1 // a text may be on the topic in other words
	exampleWeight = 1.5 // its words are those of the examples, more than of other sites
)

// How much each kind of evidence moves the log-odds of a waiting site's rank.
const (
	siteBias      = -2.5
	namedWeight   = 1.0 // a link to it names the topic
	citerWeight   = 1.5 // the site that links to it is on the topic
	listWeight    = 0.5 // and does so in a list of sites
	votesWeight   = 0.7 // for each doubling of the sites on the topic that link to it
	companyWeight = 2.0 // how close to the topic the sites are that the same page lists
	wordingWeight = 0.7 // what links in such words have led to
)

// siteLearner learns what the topic's sites look like from examples: the seeds' sites, and those
// that prove to have a form.
type siteLearner struct {
	sites  map[string]*siteState
	linked map[[2]*siteState]bool // from one site to another
	tally  tally                  // over the words of links to sites, and of their first pages

	examples   int
	exampleFit float64 // their summed similarity to the topic
}

type siteState struct {
	citations    []citation
	pages        int
	fit          float64  // the mean similarity of its first pages to the topic
	words        []string // of those pages, in order
	example      bool
	forms, lists int // its pages that have a new form, and that list other sites

	closeness   float64 // as last judged,
	judgedPages int     // after so many pages,
	judgedAt    payoff  // when the tally stood at this
}

// citation is a link from another site.
type citation struct {
	page     *citingPage
	features []string
	named    bool // its words name the topic
}

type citingPage struct {
	site  *siteState
	cited []*siteState
}

func newSiteLearner() siteLearner {
	return siteLearner{sites: map[string]*siteState{}, linked: map[[2]*siteState]bool{}}
}

func isInternal(l Link) bool { return l.From != "" && weburl.Site(l.From) == weburl.Site(l.URL) }

func (s *siteLearner) site(name string) *siteState {
	if s.sites[name] == nil {
		s.sites[name] = &siteState{}
	}
	return s.sites[name]
}

// learn takes in a page, and returns how many sites it links to that its own had not. So a footer
// counts once.
func (s *siteLearner) learn(p Page, topic concepts) int {
	site := s.site(weburl.Site(p.URL))
	if text := p.Title + " " + p.Text; site.pages < sampledPages && text != " " {
		s.sample(site, terms(text), topic)
	}
	if !site.example && site.pages > 0 && (p.Forms > 0 || p.Link.From == "") {
		site.example = true
		s.tally.add(site.words, 0, 1)
		s.examples++
		s.exampleFit += site.fit
	}
	page, home := &citingPage{site: site}, weburl.Root(p.URL)
	for _, l := range p.Links {
		if strings.HasPrefix(l.URL, home) {
			continue
		}
		if to := s.site(weburl.Site(l.URL)); to != site && !s.linked[[2]*siteState{site, to}] {
			s.linked[[2]*siteState{site, to}] = true
			page.cite(to, l, topic)
		}
	}
	return len(page.cited)
}

// sample takes in the text of one of a site's first pages.
func (s *siteLearner) sample(site *siteState, text []string, topic concepts) {
	site.pages++
	site.fit += (topic.similarity(text) - site.fit) / float64(site.pages)
	if site.pages > 1 {
		return
	}
	site.words = inSpace(textSpace, text)
	for _, c := range site.citations {
		site.words = append(site.words, c.features...)
	}
	slices.Sort(site.words)
	site.words = slices.Compact(site.words)
	s.tally.add(site.words, 1, 0)
}

func (page *citingPage) cite(to *siteState, l Link, topic concepts) {
	if len(page.cited) < maxCompany {
		page.cited = append(page.cited, to)
	}
	if to.pages > 0 || len(to.citations) >= maxCitations {
		return
	}
	anchor := inSpace(textSpace, terms(l.Anchor))
	host := inSpace(textSpace, withParts(terms(weburl.Site(l.URL)), topic.names))
	features := slices.Concat(anchor, host)
	to.citations = append(to.citations, citation{page: page, features: features, named: topic.namedIn(features, textSpace)})
}

// closeness is the chance that a site whose first pages have been read is on the topic.
func (s *siteLearner) closeness(site *siteState, topic concepts) float64 {
	if site.example || topic.count == 0 {
		return 1
	}
	if site.judgedAt != s.tally.All || site.judgedPages != site.pages {
		relativeFit := site.fit * float64(s.examples+1) / (s.exampleFit + usualFit)
		site.closeness = logistic(closeBias + fitWeight*math.Log(fitFloor+min(relativeFit, 1.5)) + exampleWeight*s.tally.liftBefore(site.words, 1))
		site.judgedAt, site.judgedPages = s.tally.All, site.pages
	}
	return site.closeness
}

func (s *siteLearner) rank(name string, topic concepts) float64 {
	site := s.sites[name]
	switch {
	case site == nil:
		return logistic(siteBias)
	case site.pages == 0:
		return s.promise(site, topic)
	}
	closeness := s.closeness(site, topic)
	if site.pages >= sampledPages && closeness < minCloseness {
		return -1
	}
	return closeness
}

// promise ranks a site that has not been visited, by the best link to it and by who else links.
func (s *siteLearner) promise(site *siteState, topic concepts) float64 {
	best, votes := 0.0, 0.0
	for i, c := range site.citations {
		citer := s.closeness(c.page.site, topic)
		odds := citerWeight*citer + wordingWeight*s.tally.lift(c.features) + companyWeight*s.company(c.page, topic)
		if c.named {
			odds += namedWeight
		}
		if len(c.page.cited) >= severalSites {
			odds += listWeight * citer
		}
		if i == 0 || odds > best {
			best = odds
		}
		votes += citer
	}
	return logistic(siteBias + best + votesWeight*math.Log2(max(1, votes)))
}

// company is how close to the topic the visited sites are that a page links to, from -0.5 to 0.5.
func (s *siteLearner) company(page *citingPage, topic concepts) float64 {
	sum, visited := 0.0, 0.0
	for _, site := range page.cited {
		if site.pages > 0 {
			sum, visited = sum+s.closeness(site, topic)-0.5, visited+1
		}
	}
	return sum / (visited + 1)
}
