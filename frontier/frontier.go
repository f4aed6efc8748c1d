// Package frontier decides which link a crawl follows next, on its way to a site's search forms.
//
// A [Ranker] gives each link a priority. Set one in hiddenweb.Config.Ranker to steer a crawl:
//
//	config.Ranker = frontier.RankerFunc(func(link frontier.Link) float64 {
//		if strings.Contains(link.URL, "/catalogue/") {
//			return 1
//		}
//		return 0.2
//	})
//
// The default is [NewAdaptive]. The other built-in rankers are the classic focused crawlers. A
// built-in ranker learns from the pages of each crawl that it is given to, so make one for each job
// unless you mean it to carry on learning. It sees no pages when it is wrapped in a ranker of your own.
//
// [Queue] and [Acts] are for a crawler of your own.
package frontier

import "github.com/hiddenweb-go/hiddenweb/internal/acting"

// Link is a way to a page that has not been visited.
type Link struct {
	URL     string
	From    string // the page that it is on; empty for a seed, which is where a crawl starts
	Anchor  string // its text
	Context string // the text around it
	Depth   int    // clicks from the site's first page
}

// Acts reports whether following a link may change something on the site: log out, delete, add to
// a cart, unsubscribe, vote and the like. It reads the URL, and the anchor if there is one. A page
// that is only about such a thing, like /wiki/Delete_key, does not act.
func Acts(link Link) bool { return acting.Link(link.URL, link.Anchor) }

// Ranker orders links. It is called for several sites at a time, so it must be safe for concurrent
// use. Another site has the rank of the best link to it.
//
// Links are drawn evenly from a site's directories, weighed with their ranks, so that one large
// directory cannot use up a crawl. They are drawn by rank alone if the ranker also has the method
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
func (f RankerFunc) Rank(link Link) float64 { return f(link) }
