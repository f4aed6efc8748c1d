package crawl

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Sites take turns, if the ranker judges sites. A visit waits as soon as its next link promises
// less than another site does, and goes on when the cheaper finds are gone. So a small budget goes
// to the likeliest links of many sites, and a large one still explores each in depth.
const (
	halfHope  = 15.0 // the fruitless pages that halve what a site promises
	keepTurn  = 1.1  // how much more another site must promise
	faintHope = 0.1  // below which the links are not worth ranking again
	maxPaused = 2000 // visits, each of which holds its queue
)

func (v *visit) takesTurns() bool { return v.ranker.sites != nil && !v.SeedSites[v.site.Name()] }

// takeTurn goes on with the visit that a site has had so far, or begins one.
func (r *run) takeTurn(ctx context.Context, site store.Site) error {
	v := r.leads.begin(site.Name())
	if shared, ok := site.(store.SharedSite); v == nil || ok && shared.Epoch() != v.epoch+1 { // another process had a turn
		v = newVisit(r, site)
		defer v.closeTab(ctx)
		return v.work(ctx)
	}
	defer v.closeTab(ctx)
	v.hold(site)
	return v.explore(ctx)
}

// promise is what the visit's next page is worth, on the scale of the sites' ranks.
func (v *visit) promise() float64 {
	hope := max(0, v.ranker.sites.RankSite(v.site.Name())) * halfHope / (halfHope + float64(v.fruitless))
	if hope < faintHope {
		return hope / 2
	}
	return hope * max(v.queue.Best(), v.sitemapPromise())
}

func (v *visit) shouldWait() bool {
	if !v.takesTurns() || v.queue.Len() == 0 || v.exploredEnough() {
		return false
	}
	return v.leads.anyAbove(keepTurn*v.promise()) && v.leads.mayPause()
}

// postpone ends a turn. last is any link that the visit has taken.
func (v *visit) postpone(ctx context.Context, last frontier.Link) error {
	if err := v.handOver(ctx); err != nil {
		return err
	}
	lead := store.Lead{Site: v.site.Name(), Link: last, Rank: v.promise()}
	v.leads.pause(v, lead)
	return store.Postponed{Rank: lead.Rank}
}
