package frontier

import (
	"encoding/json"
	"fmt"
	"math"
	"math/bits"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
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
	topic      concepts
	vocabulary *vocabulary

	mu           sync.RWMutex
	toForms      tally // which links lead to forms
	toSites      tally // and which to lists of other sites
	forms, lists repeats
	parts        []part
	trail        map[string]*step // by the page's URL
	sites        siteLearner
	revision     uint64
}

// step is a page that was read, and the way back from it.
type step struct {
	link       Link
	back       *step
	site       *siteState
	credit     float64 // that its link has had for forms
	listsSites bool
}

// A form is worth 1 to the link to its page, and less with each step back.
const (
	creditDecay = 0.6
	minCredit   = 0.1
)

// How much each kind of evidence moves the log-odds of a link's rank.
const (
	signalWeight  = 4.0
	topicWeight   = 0.3
	anchorWeight  = 0.7
	urlWeight     = 0.3
	contextWeight = 0.1
	shapeWeight   = 0.7

	listBias      = -1.2 // a list of sites is worth less than a form
	nextPageBonus = 2.5  // a list goes on in the pages beside it
	viewCost      = -1.0 // any other page's views have the forms that it has
)

// NewAdaptive returns a ranker that has learned nothing yet. The topic may be empty.
func NewAdaptive(topic Topic) *Adaptive {
	a := &Adaptive{topic: newConcepts(topic), vocabulary: newVocabulary(), trail: map[string]*step{}, sites: newSiteLearner()}
	a.refreshParts()
	return a
}

// Rank implements [Ranker].
func (a *Adaptive) Rank(l Link) float64 {
	a.mu.RLock()
	defer a.mu.RUnlock()
	f := a.vocabulary.describe(l, a.parts, new(featureRoom))
	form := signalWeight*(f.signals.rank(l)-0.5) + f.lift(&a.toForms)
	if a.topic.namedIn(f.anchor, anchorSpace) || a.topic.namedIn(f.url, urlSpace) {
		form += topicWeight
	}
	list := listBias + f.lift(&a.toSites)
	if from := a.trail[l.From]; from != nil {
		form += a.forms.again(from.site.forms)
		more := a.lists.again(from.site.lists)
		switch {
		case f.isView && from.listsSites:
			list = max(list, listBias) + nextPageBonus
		case f.isView:
			form, list = form+viewCost, list+viewCost+more
		default:
			list += more
		}
	}
	return logistic(max(form, list))
}

func (a *Adaptive) features(l Link) []string {
	return a.vocabulary.describe(l, a.parts, new(featureRoom)).all()
}

func (f linkFeatures) lift(t *tally) float64 {
	return anchorWeight*t.lift(f.anchor) + urlWeight*t.lift(f.url) + contextWeight*t.lift(f.context) + shapeWeight*t.lift(f.shape)
}

// isView reports whether a link leads to its own page with another query.
func isView(l Link) bool { return weburl.Split(l.URL).Path == weburl.Split(l.From).Path }

func logistic(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// RankSite implements [SiteRanker].
func (a *Adaptive) RankSite(site string) float64 {
	a.mu.Lock() // it keeps its judgements
	defer a.mu.Unlock()
	return a.sites.rank(site, a.topic)
}

// Learn implements [Learner].
func (a *Adaptive) Learn(p Page) {
	a.mu.Lock()
	defer a.mu.Unlock()
	here := &step{link: p.Link, site: a.sites.site(weburl.Site(p.URL))}
	// A link can have missed a form only where there may be one to find.
	chance := a.sites.closeness(here.site, a.topic)
	here.listsSites = a.sites.learn(p, a.topic) >= severalSites
	if isInternal(p.Link) {
		here.back = a.trail[p.Link.From]
		features := a.features(p.Link)
		a.toForms.add(features, chance, 0)
		a.toSites.add(features, 1, 0)
		if here.listsSites {
			a.toSites.add(features, 0, 1)
		}
	}
	if here.listsSites && !isView(p.Link) {
		a.lists.note(&here.site.lists)
	}
	a.trail[p.URL] = here
	if p.Forms > 0 {
		a.forms.note(&here.site.forms)
		a.reward(here)
		a.refreshParts()
	}
	// Fruitless pages teach too, but each one less, and only by contrast with some that paid.
	doubled := bits.OnesCount(uint(len(a.trail))) == 1 && a.toForms.All.Reward+a.toSites.All.Reward > 0
	if p.Forms > 0 || here.listsSites || doubled {
		a.revision++
	}
}

// reward credits the links on the way to a form, each with the most that it has earned.
func (a *Adaptive) reward(s *step) {
	for credit := 1.0; s != nil && credit >= minCredit && isInternal(s.link); s, credit = s.back, credit*creditDecay {
		if credit > s.credit {
			a.toForms.add(a.features(s.link), 0, credit-s.credit)
			s.credit = credit
		}
	}
}

func (a *Adaptive) refreshParts() {
	a.parts = newParts(append(a.toForms.parts(urlSpace), a.topic.names...))
}

// Revision implements [Learner].
func (a *Adaptive) Revision() uint64 {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return a.revision
}

type adaptiveJSON struct {
	Links *tally `json:"links"`
	Lists *tally `json:"lists"`
	Sites *tally `json:"sites"`
}

// MarshalJSON writes what has been learned about links and sites in general. It names no page.
func (a *Adaptive) MarshalJSON() ([]byte, error) {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return json.Marshal(adaptiveJSON{&a.toForms, &a.toSites, &a.sites.tally})
}

// UnmarshalJSON adds what another ranker had learned to one that came from [NewAdaptive]. Adding
// the same again changes nothing.
func (a *Adaptive) UnmarshalJSON(data []byte) error {
	var saved adaptiveJSON
	if err := json.Unmarshal(data, &saved); err != nil {
		return fmt.Errorf("not a saved ranker: %w", err)
	}
	if saved.Links == nil || saved.Lists == nil || saved.Sites == nil {
		return fmt.Errorf("not a saved ranker: it lacks %q, %q or %q", "links", "lists", "sites")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.toForms.merge(*saved.Links)
	a.toSites.merge(*saved.Lists)
	a.sites.tally.merge(*saved.Sites)
	a.refreshParts()
	a.revision++
	return nil
}
