package discovery

import (
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Sites take turns, if the ranker judges sites. A visit waits as soon as its next link is worth
// less than another site is, and goes on when the cheaper finds are gone. So a small budget goes
// to the likeliest links of many sites, and a large one still explores each in depth.
const (
	halfWorth  = 15.0 // the fruitless pages that halve a site's worth
	keepTurn   = 1.1  // how much more another site must be worth
	faintWorth = 0.1  // below which the links are not ranked again
	maxPaused  = 2000 // visits, each of which holds its queue
)

func (s *Site) takesTurns() bool { return s.web.ranker.sites != nil && !s.isSeed() }

// Begin marks the start of a site's turn.
func (w *Web) Begin(site string) { w.leads.begin(site) }

// worth is that of the site's next page, on the scale of the sites' ranks.
func (s *Site) worth() float64 {
	worth := max(0, s.web.ranker.sites.RankSite(s.name)) * halfWorth / (halfWorth + float64(s.Position.Fruitless))
	if worth < faintWorth {
		return worth / 2
	}
	return worth * max(s.queue.Best(), s.sitemapWorth())
}

// ShouldWait reports whether another site should have a turn.
func (s *Site) ShouldWait() bool {
	if !s.takesTurns() || s.queue.Len() == 0 || s.exploredEnough() {
		return false
	}
	return s.web.leads.anyAbove(keepTurn*s.worth()) && s.web.leads.mayPause()
}

// Pause puts the site among those that wait, after [Site.Finish]. last is any link that it has taken.
// It must not be used again until [Web.Begin].
func (s *Site) Pause(last frontier.Link) store.Postponed {
	lead := store.Lead{Site: s.name, Link: last, Rank: s.worth()}
	s.web.leads.pause(s, lead)
	return store.Postponed{Rank: lead.Rank}
}
