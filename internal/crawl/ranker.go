package crawl

import (
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/ablation"
)

// ranker is a job's [frontier.Ranker], with its optional abilities looked up once.
type ranker struct {
	links   frontier.Ranker
	learner frontier.Learner    // may be nil
	sites   frontier.SiteRanker // may be nil
	off     ablation.Off
}

func newRanker(chosen frontier.Ranker, topic frontier.Topic, off ablation.Off) ranker {
	if chosen == nil {
		chosen = frontier.NewAdaptive(topic)
	}
	r := ranker{links: chosen, off: off}
	r.learner, _ = chosen.(frontier.Learner)
	r.sites, _ = chosen.(frontier.SiteRanker)
	if off.Learning {
		r.links = frontier.NewAdaptive(topic) // and never shown a page
	}
	if off.LinkTree {
		r.links = strict{r.learner}
	}
	return r
}

type strict struct{ frontier.Learner }

func (strict) Strict() {}

func (r ranker) learn(page frontier.Page) {
	if r.off.Learning {
		page.Forms = 0
	}
	if r.learner != nil {
		r.learner.Learn(page)
	}
}

// rankSite is the priority of a site that a link leads to.
func (r ranker) rankSite(site string, link frontier.Link) float64 {
	if r.sites != nil {
		return r.sites.RankSite(site)
	}
	return r.links.Rank(link)
}

func (r ranker) rejects(site string) bool { return r.sites != nil && r.sites.RankSite(site) < 0 }

// doubts reports whether a ranker that judges sites expects little of a link.
func (r ranker) doubts(link frontier.Link) bool {
	return r.sites != nil && r.links.Rank(link) < promisingRank
}
