// Package frontier decides what to visit next: which site, and which link within it. The public
// package of the same name is a front for the part of it that callers need; see public.go.
//
// A [Queue] holds one site's links, and a [Ranker] orders them. [Adaptive] is the default ranker.
// The others are the classic focused crawlers, each in a file of its name. A ranker keeps what it
// sees of a crawl, so make one for each job unless you mean it to carry on learning.
package frontier

import "github.com/hiddenweb-go/hiddenweb/internal/acting"

// Link is a way to a page that has not been visited.
type Link struct {
	URL     string
	From    string // the page it is on; empty for a seed
	Anchor  string // its text
	Context string // the text around it
	Depth   int    // clicks from the site's first page
	Source  Source
}

// Acts reports whether following the link may change something on the site.
func (l Link) Acts() bool { return acting.Link(l.URL, l.Anchor) }

// Source is how a link came to be known.
type Source uint8

// The sources of links.
const (
	OnPage    Source = iota // an ordinary link, or a seed
	InFrame                 // a frame of its page
	OnResults               // a link on the answer to a search
	InSitemap
	Ascended // a directory above a visited page, which nothing may link to
)

// Page is a page that was read.
type Page struct {
	Link  Link   // how it was reached
	URL   string // after redirects: the From of its links
	Title string
	Text  string // the start of it
	Links []Link // to other sites too
	Forms int    // how many search forms that suit the job were first found here
}

// Ranker orders links. It is called for several sites at a time, so it must be safe for concurrent
// use. It may also be a [Learner] or a [SiteRanker].
//
// A queue draws evenly from a site's directories, weighed with rank. It goes by rank alone if the
// ranker has the method
//
//	Strict()
type Ranker interface {
	// Rank is a link's priority, from 0 to 1; higher goes first. A link with a negative rank is
	// not followed.
	Rank(Link) float64
}

// RankerFunc makes a function a Ranker.
type RankerFunc func(Link) float64

// Rank calls f.
func (f RankerFunc) Rank(l Link) float64 { return f(l) }

// Learner is a ranker that reads the pages.
type Learner interface {
	Ranker
	// Learn is called for each page, before its links are ranked.
	Learn(Page)
	// Revision changes when the ranks of links that are already queued may have.
	Revision() uint64
}

// SiteRanker is a ranker that judges whole sites. With any other, a site has the rank of the best
// link to it.
type SiteRanker interface {
	Ranker
	// RankSite is the priority, from 0 to 1, of a site that some page has linked to. It is also
	// asked after each of the site's own pages: a negative rank ends the visit, unless the site is
	// a seed's.
	RankSite(site string) float64
}
