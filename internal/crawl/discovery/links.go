package discovery

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Once a site's queue is far longer than will be visited, a page adds only its first few new links.
const (
	fullQueue     = 100_000
	linksWhenFull = 100
)

// linkQueue has the links of one site that are yet to be followed. Links to other sites it offers to the store.
type linkQueue struct {
	*frontier.Queue
	web      *Web
	site     string
	position *Position
	promises *promises
	step     *store.Step // the visit's next commit
	durable  bool        // the store keeps the queue too

	pushedAt, pushed int    // the count of pages when a link was last queued, and the links queued at it
	ownRoot          string // of an origin that is known to be this site's
}

// follow shows the ranker a page, and queues its links. It returns the other sites that they lead to, and how many
// of those are new.
func (q *linkQueue) follow(page frontier.Page) (outward []string, newSites int) {
	for i := range page.Links {
		page.Links[i].Depth = page.Link.Depth
		if page.Links[i].Source != frontier.InFrame {
			page.Links[i].Depth++
		}
	}
	q.web.ranker.learn(page)
	home := q.siteOf(page.URL) // another site, in a reverse search
	for _, link := range page.Links {
		if !q.web.within(link.URL) {
			continue
		}
		site := q.siteOf(link.URL)
		if site != home {
			outward = append(outward, site)
		}
		if site == q.site {
			q.push(link)
		} else if site != home && q.offer(link) {
			newSites++
		}
	}
	return outward, newSites
}

// push queues a link, and notes it for the store.
func (q *linkQueue) push(link frontier.Link) {
	if q.pushedAt != q.position.Pages {
		q.pushedAt, q.pushed = q.position.Pages, 0
	}
	if q.pushed >= linksWhenFull && q.Len() >= max(fullQueue, q.web.plan.SitePages) || !q.Push(link) {
		return
	}
	q.pushed++
	q.promises.note(link)
	if q.durable {
		q.step.Queued = append(q.step.Queued, link)
	}
}

// ascend guesses at the directories above a page. A ranker that judges sites leaves most links
// unread, so it is offered the directories above those as well.
func (q *linkQueue) ascend(page frontier.Page) {
	if q.web.ranker.sites == nil || !q.web.plan.Roams {
		page.Links = nil
	}
	for _, above := range q.Above(page) {
		if q.web.within(above.URL) {
			q.push(above)
		}
	}
}

// siteOf is [weburl.Site], but quick for the origin that most of a page's links share.
func (q *linkQueue) siteOf(url string) string {
	if q.ownRoot != "" && strings.HasPrefix(url, q.ownRoot) {
		return q.site
	}
	site := weburl.Site(url)
	if site == q.site {
		q.ownRoot = weburl.Root(url)
	}
	return site
}

// offer puts a link to another site in the step, and reports whether that site is new.
func (q *linkQueue) offer(link frontier.Link) bool {
	site := weburl.Site(link.URL)
	link.Depth = 0
	lead := store.Lead{Site: site, Link: link, Rank: store.SeedRank}
	if link.From != "" {
		lead.Rank = q.web.ranker.rankSite(site, link)
		if !(lead.Rank >= 0) || q.web.plan.SeedSites[site] || link.Acts() {
			return false
		}
	}
	isNew, better := q.web.leads.add(lead)
	if better {
		q.step.Leads = append(q.step.Leads, lead)
	}
	return isNew
}
