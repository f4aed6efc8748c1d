package frontier

import (
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The first stage of the adaptive ranker: which sites are worth a visit, and which to leave.
const (
	judgedAfter  = 2   // pages, after which a site that is off the topic is left
	minCloseness = 0.3 // to the topic, where the good sites' is 1
	usualFit     = 0.1 // the good sites' similarity to the topic, until there are some
	severalSites = 3
	maxCitations = 8 // kept for a site
)

// How much each kind of evidence moves the log-odds of a waiting site's rank.
const (
	siteBias       = -1.5
	namedWeight    = 1.5 // a link to it names the topic
	citerWeight    = 1.0 // the page that links to it is on the topic
	goodSiteWeight = 0.7 // for each doubling of the good sites that link to it
	companyWeight  = 2.0 // the share of good ones among the sites that the same page lists
	wordingWeight  = 1.0 // what links in such words have led to
)

type siteLearner struct {
	sites map[string]*siteState
	tally tally // over the words of links to sites, and of their first pages

	goodSites int
	goodFit   float64 // their summed similarity to the topic
}

type siteState struct {
	citations []citation
	pages     int
	fit       float64  // the best similarity of its first pages to the topic
	words     []string // of its first page, until it proves good
	good      bool     // it has a form that suits the job
}

// citation is a link from another site.
type citation struct {
	page     *citingPage
	features []string
	named    bool // its words name the topic
}

type citingPage struct {
	step        *step
	site        *siteState
	fit         float64
	tried, good int // of the sites that it links to
}

// siteLesson is what a page has shown about the pages that lead to other sites.
type siteLesson struct {
	opensSites  bool    // this one is on the topic, and lists new sites
	provedRight []*step // these link to this page's site, which has now proved good
}

func newSiteLearner() siteLearner { return siteLearner{sites: map[string]*siteState{}} }

func isInternal(l Link) bool { return l.From != "" && weburl.Site(l.From) == weburl.Site(l.URL) }

func (s *siteLearner) site(name string) *siteState {
	if s.sites[name] == nil {
		s.sites[name] = &siteState{}
	}
	return s.sites[name]
}

func (s *siteLearner) learn(p Page, at *step, topic concepts) siteLesson {
	name := weburl.Site(p.URL)
	site := s.site(name)
	if site.pages++; site.pages <= judgedAfter {
		s.sample(site, terms(p.Title+" "+p.Text), topic)
	}
	var lesson siteLesson
	if p.Forms > 0 && !site.good {
		lesson.provedRight = s.approve(site)
	}
	var page *citingPage
	opened, home := 0, weburl.Split(p.URL).Host
	for _, l := range p.Links {
		if weburl.Split(l.URL).Host == home || weburl.Site(l.URL) == name {
			continue
		}
		if page == nil {
			page = &citingPage{step: at, site: site, fit: topic.similarity(terms(p.Title + " " + p.Text))}
		}
		if s.sites[weburl.Site(l.URL)] == nil {
			opened++
		}
		s.cite(page, l, topic)
	}
	lesson.opensSites = opened >= severalSites && s.closeness(page.fit, topic) >= minCloseness
	return lesson
}

// sample takes in the text of one of a site's first pages.
func (s *siteLearner) sample(site *siteState, text []string, topic concepts) {
	site.fit = max(site.fit, topic.similarity(text))
	if site.pages == 1 {
		site.words = inSpace(textSpace, text)
		s.tally.add(site.features(), 1, 0)
		for _, c := range site.citations {
			c.page.tried++
		}
	}
}

// approve marks a site good, and returns the pages that led to it.
func (s *siteLearner) approve(site *siteState) (citing []*step) {
	s.tally.add(site.features(), 0, 1)
	site.good, site.words = true, nil
	s.goodSites++
	s.goodFit += site.fit
	for _, c := range site.citations {
		c.page.good++
		citing = append(citing, c.page.step)
	}
	return citing
}

// cite notes a link to another site. If that has been visited, it tells of the page instead.
func (s *siteLearner) cite(page *citingPage, l Link, topic concepts) {
	to := s.site(weburl.Site(l.URL))
	if to.pages > 0 {
		page.tried++
		if to.good {
			page.good++
		}
		return
	}
	if len(to.citations) >= maxCitations || slices.ContainsFunc(to.citations, func(c citation) bool { return c.page.site == page.site }) {
		return
	}
	f := describeLink(l, nil)
	host := inSpace(urlSpace, withParts(terms(weburl.Site(l.URL)), topic.names))
	to.citations = append(to.citations, citation{
		page: page, features: slices.Concat(f.anchor, host),
		named: topic.namedIn(f.anchor, anchorSpace) || topic.namedIn(host, urlSpace),
	})
}

// features are the words of the links to a site and of its first page, each once.
func (site *siteState) features() []string {
	features := slices.Clone(site.words)
	for _, c := range site.citations {
		features = append(features, c.features...)
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// closeness is a similarity to the topic, as a share of that of the good sites.
func (s *siteLearner) closeness(fit float64, topic concepts) float64 {
	if topic.count == 0 {
		return 1
	}
	return min(1, fit*float64(s.goodSites+1)/(s.goodFit+usualFit))
}

func (s *siteLearner) rank(name string, topic concepts) float64 {
	site := s.sites[name]
	switch {
	case site == nil:
		return logistic(siteBias)
	case site.pages == 0:
		return s.promise(site, topic)
	case site.good:
		return 1
	}
	closeness := s.closeness(site.fit, topic)
	if site.pages >= judgedAfter && closeness*math.Exp(s.tally.lift(site.words)) < minCloseness && topic.count > 0 {
		return -1
	}
	return closeness
}

// promise ranks a site that has not been visited, by the best link to it and by who else links.
func (s *siteLearner) promise(site *siteState, topic concepts) float64 {
	best, goodCiters := 0.0, 0
	for i, c := range site.citations {
		odds := citerWeight*s.closeness(c.page.fit, topic) + wordingWeight*s.tally.lift(c.features) +
			companyWeight*((float64(c.page.good)+0.5)/(float64(c.page.tried)+1)-0.5)
		if c.named {
			odds += namedWeight
		}
		if i == 0 || odds > best {
			best = odds
		}
		if c.page.site.good {
			goodCiters++
		}
	}
	return logistic(siteBias + best + goodSiteWeight*math.Log2(1+float64(goodCiters)))
}
