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
		if s.queue.siteOf(record.URL) == s.name {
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
		case to.Host == search.Host && to.Path == search.Path: // it searches again, as a pager or a facet does
			continue
		case !s.web.within(link.URL), s.client.HoldsToken(client.Get(link.URL), form): // a queued link is stored
			continue
		case s.queue.siteOf(link.URL) == s.name && !mayLeadToSearch(link):
			continue
		}
		link.From, link.Source, link.Depth = form.Page, frontier.OnResults, a.Depth+2
		if s.queue.siteOf(link.URL) != s.name {
			s.queue.offer(link)
		} else if s.web.within(link.URL) {
			s.queue.push(link)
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
