package discovery

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Once a site's queue is far longer than will be visited, a page adds only its first few new links.
const (
	fullQueue     = 100_000
	linksWhenFull = 100
)

// follow shows the ranker a page, queues its links, and returns how many new sites they lead to.
func (s *Site) follow(page frontier.Page) (newSites int) {
	for i := range page.Links {
		page.Links[i].Depth = page.Link.Depth
		if page.Links[i].Source != frontier.InFrame {
			page.Links[i].Depth++
		}
	}
	s.web.ranker.learn(page)
	var outward []string
	home := s.siteOf(page.URL) // another site, in a reverse search
	for _, link := range page.Links {
		if !s.web.within(link.URL) {
			continue
		}
		site := s.siteOf(link.URL)
		if site != home {
			outward = append(outward, site)
		}
		if site == s.name {
			s.push(link)
		} else if site != home && s.offer(link) {
			newSites++
		}
	}
	s.noteHub(page, outward)
	return newSites
}

// push queues a link, and notes it for the store.
func (s *Site) push(link frontier.Link) {
	if s.pushedAt != s.Position.Pages {
		s.pushedAt, s.pushed = s.Position.Pages, 0
	}
	if s.pushed >= linksWhenFull && s.queue.Len() >= max(fullQueue, s.web.plan.SitePages) || !s.queue.Push(link) {
		return
	}
	s.pushed++
	s.notePromise(link)
	if s.durable {
		s.step.Queued = append(s.step.Queued, link)
	}
}

// ascend guesses at the directories above a page. A ranker that judges sites leaves most links
// unread, so it is offered the directories above those as well.
func (s *Site) ascend(page frontier.Page) {
	if s.web.ranker.sites == nil || !s.web.plan.Roams {
		page.Links = nil
	}
	for _, above := range s.queue.Above(page) {
		if s.web.within(above.URL) {
			s.push(above)
		}
	}
}

// siteOf is [weburl.Site], but quick for the origin that most of a page's links share.
func (s *Site) siteOf(url string) string {
	if s.ownRoot != "" && strings.HasPrefix(url, s.ownRoot) {
		return s.name
	}
	site := weburl.Site(url)
	if site == s.name {
		s.ownRoot = weburl.Root(url)
	}
	return site
}

// A form's answers all have much the same links, so only a few of them are read for those.
const (
	answersForLinks = 3
	recordsForLinks = 2 // of the site's own record pages
)

// AnswerLinks follows the links on one form's answers, but not those that search again.
type AnswerLinks struct {
	Site      *Site
	Depth     int  // of the form's page
	NoRecords bool // their pages are read anyway, for their details

	answers, records int
}

// Follow queues the links of an answer.
func (a *AnswerLinks) Follow(form *formmodel.Form, resp *fetch.Response, records []response.Record) {
	a.answers++
	if a.answers > answersForLinks || !client.MayBeHTML(resp) {
		return
	}
	s, ownRecord := a.Site, map[string]bool{}
	for _, record := range records {
		if s.siteOf(record.URL) == s.name {
			ownRecord[weburl.WithoutFragment(record.URL)] = true
		}
	}
	search := weburl.Split(resp.URL)
	for _, link := range s.client.Scan(resp).Links {
		to := weburl.Split(link.URL)
		switch {
		case ownRecord[link.URL]:
			a.records++
			if a.records > recordsForLinks || a.NoRecords {
				continue
			}
		case to.Host == search.Host && to.Path == search.Path || !s.web.within(link.URL) || s.client.HoldsToken(client.Get(link.URL), form):
			continue
		case s.siteOf(link.URL) == s.name && !mayLeadToSearch(link):
			continue
		}
		link.From, link.Source, link.Depth = form.Page, frontier.OnResults, a.Depth+2
		if s.siteOf(link.URL) != s.name {
			s.offer(link)
		} else if s.web.within(link.URL) {
			s.push(link)
		}
	}
}

// mayLeadToSearch reports whether a link beside an answer's records is worth a request. One that
// names a record or holds a query is about that record or query, and may well act on it, unless it
// has the words of a search page.
func mayLeadToSearch(link frontier.Link) bool {
	to := weburl.Split(link.URL)
	return to.Query == "" && !strings.ContainsAny(to.Path, "0123456789") || scan.MentionsSearch(link.Anchor)
}
