package discovery

import "github.com/hiddenweb-go/hiddenweb/internal/frontier"

// ranker is a job's [frontier.Ranker], with its optional abilities looked up once.
type ranker struct {
	links   frontier.Ranker
	learner frontier.Learner    // may be nil
	sites   frontier.SiteRanker // may be nil
}

func newRanker(links frontier.Ranker) ranker {
	r := ranker{links: links}
	r.learner, _ = links.(frontier.Learner)
	r.sites, _ = links.(frontier.SiteRanker)
	return r
}

func (r ranker) learn(page frontier.Page) {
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

// expectsLittle reports whether a ranker that judges sites gives a link a low rank.
func (r ranker) expectsLittle(link frontier.Link) bool {
	return r.sites != nil && r.links.Rank(link) < promisingRank
}
