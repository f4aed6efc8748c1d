package frontier

import (
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"sync"
)

// Adaptive is the default ranker, a [Learner] and a [SiteRanker].
//
// It starts from fixed signs of a search page and from the topic. When a form turns up, the links
// on the way to it get credit, less with each step back, so that links which pay off late rise too.
// Sites are ranked by who links to them and in what words, and left after a page or two if they
// are off the topic.
//
// It is safe for concurrent use. Its JSON is what it has learned, to start another crawl with.
type Adaptive struct {
	topic concepts

	mu       sync.RWMutex
	links    tally
	parts    []string         // the terms to look for inside URLs' longer ones
	trail    map[string]*step // by the page's URL
	sites    siteLearner
	revision uint64
}

// step is a page that was read, and the way back from it.
type step struct {
	link   Link
	back   *step
	credit float64 // that its link has had
}

// Credit for a page, and how it shrinks with each step back.
const (
	formCredit     = 1.0
	goodSiteCredit = 0.6 // it links to a site that proved to have a form
	newSitesCredit = 0.3 // it is on the topic, and links to several sites that were not known
	creditDecay    = 0.6
	minCredit      = 0.1
)

// How much each kind of evidence moves the log-odds of a link's rank.
const (
	signalWeight  = 4.0
	topicWeight   = 0.5
	anchorWeight  = 0.5
	urlWeight     = 0.4
	contextWeight = 0.15
	shapeWeight   = 0.4
)

// NewAdaptive returns a ranker that has learned nothing yet. The topic may be empty.
func NewAdaptive(topic Topic) *Adaptive {
	a := &Adaptive{topic: newConcepts(topic), trail: map[string]*step{}, sites: newSiteLearner()}
	a.refreshParts()
	return a
}

// Rank implements [Ranker].
func (a *Adaptive) Rank(l Link) float64 {
	a.mu.RLock()
	defer a.mu.RUnlock()
	f := describeLink(l, a.parts)
	odds := signalWeight * (rankBySignals(l) - 0.5)
	if a.topic.namedIn(f.anchor, anchorSpace) || a.topic.namedIn(f.url, urlSpace) {
		odds += topicWeight
	}
	odds += anchorWeight*a.links.lift(f.anchor) + urlWeight*a.links.lift(f.url) +
		contextWeight*a.links.lift(f.context) + shapeWeight*a.links.lift(f.shape)
	return logistic(odds)
}

func logistic(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// RankSite implements [SiteRanker].
func (a *Adaptive) RankSite(site string) float64 {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.sites.rank(site, a.topic)
}

// Learn implements [Learner].
func (a *Adaptive) Learn(p Page) {
	a.mu.Lock()
	defer a.mu.Unlock()
	here := &step{link: p.Link}
	if isInternal(p.Link) {
		here.back = a.trail[p.Link.From]
		a.links.add(describeLink(p.Link, a.parts).all(), 1, 0)
	}
	a.trail[p.URL] = here
	if p.Forms > 0 {
		a.reward(here, formCredit)
	}
	lesson := a.sites.learn(p, here, a.topic)
	if lesson.opensSites {
		a.reward(here, newSitesCredit)
	}
	for _, citing := range lesson.provedRight {
		a.reward(citing, goodSiteCredit)
	}
	if p.Forms > 0 {
		a.refreshParts()
	}
	// Fruitless pages teach too, but each one less.
	if pages := uint(len(a.trail)); p.Forms > 0 || lesson.opensSites || pages%(1<<max(0, bits.Len(pages)-5)) == 0 {
		a.revision++
	}
}

// reward credits the links on the way to a page, each with the most that it has earned.
func (a *Adaptive) reward(s *step, credit float64) {
	for ; s != nil && credit >= minCredit && isInternal(s.link); s, credit = s.back, credit*creditDecay {
		if credit > s.credit {
			a.links.add(describeLink(s.link, a.parts).all(), 0, credit-s.credit)
			s.credit = credit
		}
	}
}

func (a *Adaptive) refreshParts() {
	a.parts = append(a.links.parts(urlSpace), a.topic.names...)
}

// Revision implements [Learner].
func (a *Adaptive) Revision() uint64 {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.revision
}

type adaptiveJSON struct {
	Links *tally `json:"links"`
	Sites *tally `json:"sites"`
}

// MarshalJSON writes what has been learned about links and sites in general. It names no page.
func (a *Adaptive) MarshalJSON() ([]byte, error) {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return json.Marshal(adaptiveJSON{&a.links, &a.sites.tally})
}

// UnmarshalJSON adds what another ranker had learned to one that came from [NewAdaptive]. Adding
// the same again changes nothing.
func (a *Adaptive) UnmarshalJSON(data []byte) error {
	var saved adaptiveJSON
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("not a saved ranker: %w", err)
	}
	if saved.Links == nil || saved.Sites == nil {
		return fmt.Errorf("not a saved ranker: it lacks %q or %q", "links", "sites")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.links.merge(*saved.Links)
	a.sites.tally.merge(*saved.Sites)
	a.refreshParts()
	a.revision++
	return nil
}
