// Package frontier decides what to visit next: which site, and which link within it.
package frontier

// Link is a way to a page that has not been visited.
type Link struct {
	URL     string
	From    string // the page it is on; empty for a seed
	Anchor  string // its text
	Context string // the text around it
	Depth   int    // clicks from the site's first page
	Frame   bool   // it is a frame of that page
}

// Ranker orders links. It is called for several sites at a time.
//
// A ranker that learns also has the method
//
//	Revision() uint64
//
// whose result changes when its ranks do. Links that are already queued are then ranked again.
type Ranker interface {
	// Rank is a link's priority, from 0 to 1; higher goes first.
	Rank(Link) float64
}

// RankerFunc makes a function a Ranker.
type RankerFunc func(Link) float64

// Rank calls f.
func (f RankerFunc) Rank(l Link) float64 { return f(l) }
