// Package webgen generates a small web from a seed, as a test bed for finding search forms.
//
// Only the graph of pages is built at once. Their text, and the endless pages of traps, are made
// on demand. The vocabulary is written apart from the rankers', and must stay so.
package webgen

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
)

// How many sites of each kind a topic has.
const (
	linkedShops = 28 // sites with a search form
	hiddenShops = 4  // the same, but listed only by hidden hubs
	formless    = 22 // clubs and magazines
	linkedHubs  = 4
	hiddenHubs  = 2 // nothing links to these
)

// Web is a generated web and the truth about it.
type Web struct {
	Hosts     map[string]http.Handler
	Seeds     []string
	Topic     string
	Table     string // in CSV
	SearchURL string
	Targets   []Target
}

// Target is a search form on the web's topic.
type Target struct {
	Page, Action string
	Route        Route
	// Clicks is how far the page is from its site's home page, if its route is [ByLinks].
	Clicks int
	// Hidden says that only a reverse search leads to the site.
	Hidden bool
}

// Route is the way to a form from its site's home page.
type Route string

// The routes.
const (
	ByLinks   Route = "links"
	ByParent  Route = "parent directory" // of a page that is linked
	BySitemap Route = "sitemap"
)

// community is the sites on one topic.
type community struct {
	shops, clubs, hubs      []*site
	hiddenShops, hiddenHubs []*site
}

func (c *community) linked() []*site { return slices.Concat(c.shops, c.clubs, c.hubs) }

type builder struct {
	r      *rand.Rand
	seed   uint64
	habits habits
	engine *searchEngine
	hosts  map[string]http.Handler
}

// Generate returns the web of a seed, which also chooses the topic.
func Generate(seed uint64) *Web {
	r := randomFor(seed, "web")
	engine := &searchEngine{byName: map[string]*site{}}
	b := &builder{r: r, seed: seed, habits: newHabits(r), engine: engine, hosts: map[string]http.Handler{searchHost: engine}}

	var communities []*community
	var everyone []*site
	for i := range topics {
		c := b.community(&topics[i])
		communities = append(communities, c)
		everyone = append(everyone, c.linked()...)
	}
	for _, c := range communities {
		b.interlink(c, everyone)
	}

	chosen := seed % uint64(len(topics))
	t, c := &topics[chosen], communities[chosen]
	web := &Web{Hosts: b.hosts, Topic: t.about, Table: t.table(), SearchURL: "https://" + searchHost + "/?q={query}"}
	seeds := []*site{c.shops[0], c.shops[1], c.clubs[0]}
	b.connect(c, seeds)
	for _, s := range seeds {
		web.Seeds = append(web.Seeds, s.url("/"))
	}
	for _, s := range slices.Concat(c.shops, c.hiddenShops) {
		target := s.target
		target.Hidden = slices.Contains(c.hiddenShops, s)
		web.Targets = append(web.Targets, target)
	}
	return web
}

func (b *builder) community(t *topic) *community {
	some := func(n int, furnish func(*site)) []*site {
		sites := make([]*site, n)
		for i := range sites {
			sites[i] = b.site(t)
			furnish(sites[i])
			b.addSitemap(sites[i])
		}
		return sites
	}
	return &community{
		shops: some(linkedShops, b.shop), hiddenShops: some(hiddenShops, b.shop),
		clubs: some(formless, b.club),
		hubs:  some(linkedHubs, b.hub), hiddenHubs: some(hiddenHubs, b.hub),
	}
}

// name gives s a name and a domain of its own. Half of them hint at the topic.
func (b *builder) name(s *site) {
	var word string
	for word == "" || b.engine.byName[word] != nil {
		word = pick(b.r, syllables) + pick(b.r, syllables) + pick(b.r, syllables)
	}
	trade := pick(b.r, neutral)
	if chance(b.r, 0.5) {
		trade = pick(b.r, s.topic.trades)
	}
	s.name = strings.ToUpper(word[:1]) + word[1:] + " " + trade
	s.host = word + pick(b.r, []string{"", "-" + slug(trade)}) + ".example"
	b.engine.byName[word], b.hosts[s.host] = s, s
}
