package discovery

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Reverse search looks for hubs when promising sites run low. A page that links to good
// sites tends to list more, and so do the pages beside it. Such pages come from the crawl's own
// link graph, and from a search engine that is asked for a good site's name.
const (
	promisingRank = 0.3 // sites run low when none that waits is above it
	minGoodSites  = 2   // that a page must link to before its neighbours are read
	maxNeighbours = 4
	maxHits       = 5 // of a search, that are read
	stepsPerVisit = 8
)

// hub is a page that lists sites.
type hub struct {
	sites      []string
	neighbours []frontier.Link // unread pages of the same list, as far as can be told
}

// hubs is what a run knows of them.
type hubs struct {
	mu         sync.Mutex
	good       map[string]bool // by site
	unsearched []string        // good sites
	pending    []hub
	hits       []frontier.Link // of searches
	read       map[string]bool // URLs, and lists of sites
}

// noteHub keeps a page that links to several sites, until the visit shows which of its
// neighbours were left unread.
func (s *Site) noteHub(page frontier.Page, sites []string) {
	if len(sites) > 0 {
		s.web.hubs.markRead(page.URL)
	}
	slices.Sort(sites)
	sites = slices.Compact(sites)
	if len(sites) < severalSites {
		return
	}
	if s.web.hubs.markRead(strings.Join(sites, " ")) {
		return // the same list under another URL, as session ids make without end
	}
	at := weburl.Split(page.URL)
	c := hub{sites: sites}
	for _, link := range page.Links {
		to := weburl.Split(link.URL)
		if to.Host != at.Host || len(c.neighbours) == maxNeighbours {
			continue
		}
		goesOn := to.Path == at.Path || strings.HasPrefix(to.Path, at.Path+"/")
		beside := path.Dir(to.Path) == path.Dir(at.Path) && path.Dir(at.Path) != "/"
		if goesOn || beside && !s.web.ranker.expectsLittle(link) {
			c.neighbours = append(c.neighbours, link)
		}
	}
	s.newHubs = append(s.newHubs, c)
}

// searchBackwards ends a visit by finding more sites, if they are needed.
func (s *Site) searchBackwards(ctx context.Context) error {
	if !s.web.plan.Roams {
		return nil
	}
	if s.visit.SuitedForms() > 0 {
		s.web.hubs.approve(s.name)
	}
	for step := 0; ; step++ {
		for _, c := range s.newHubs {
			c.neighbours = slices.DeleteFunc(c.neighbours, func(l frontier.Link) bool { return !s.queue.Skip(l.URL) })
			s.web.hubs.add(c)
		}
		s.newHubs = nil
		// The last visit of all must try everything, since none comes after it.
		if !s.visit.IsLast() && (step >= stepsPerVisit || s.web.leads.anyAbove(promisingRank)) {
			return nil
		}
		var err error
		if link, ok := s.web.hubs.nextPage(); ok {
			err = s.readHub(ctx, link)
		} else if site, ok := s.web.hubs.nextSearch(); ok && s.web.plan.SearchURL != "" {
			err = s.searchFor(ctx, site)
		} else {
			return nil
		}
		if err != nil {
			return err
		}
		if err := s.visit.Commit(ctx); err != nil {
			return err
		}
	}
}

func (s *Site) readHub(ctx context.Context, link frontier.Link) error {
	if link.Acts() {
		return nil
	}
	resp, err := s.client.Read(ctx, client.Request{Request: client.Get(link.URL)})
	if err != nil || !client.MayBeHTML(resp) {
		return client.EndsVisit(ctx, err)
	}
	s.follow(newPage(link, resp.URL, s.client.Scan(resp).Page))
	link.URL = weburl.Split(resp.URL).Origin() + "/"
	s.offer(link)
	return nil
}

// searchFor asks the caller's search engine for the pages that mention a site.
func (s *Site) searchFor(ctx context.Context, site string) error {
	request := client.Get(strings.ReplaceAll(s.web.plan.SearchURL, QueryMark, url.QueryEscape(site)))
	resp, err := s.client.Read(ctx, client.Request{Request: request, Purpose: client.Seed})
	if end := client.EndsVisit(ctx, err); end != nil || client.Refused(err) && s.web.hubs.markRead(s.web.plan.SearchURL) {
		return end // a refusal is reported once
	}
	if err != nil {
		s.client.Problem(ctx, request.URL, err)
		return nil
	}
	// The caller's judge may be made for the sites' own answers, so it is not asked.
	answer, err := response.Judge{}.Judge(ctx, &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: request})
	if err != nil {
		return fmt.Errorf("judge %s: %w", weburl.Redact(resp.URL), err)
	}
	if answer.Verdict == response.Blocked {
		s.client.Problem(ctx, request.URL, client.ErrBlocked)
		s.client.NoteBlock(request.URL)
	}
	var unknown, known []frontier.Link
	for _, record := range answer.Records {
		hit := frontier.Link{URL: weburl.WithoutFragment(record.URL), From: resp.URL, Anchor: record.Title, Source: frontier.OnResults}
		switch on := weburl.Site(hit.URL); {
		case hit.URL == "" || on == site:
		case s.web.leads.knows(on):
			known = append(known, hit)
		default:
			unknown = append(unknown, hit)
		}
	}
	// A site that no link has led to is likeliest to list others that none has.
	s.web.hubs.addHits(slices.Concat(unknown, known)[:min(len(unknown)+len(known), maxHits)])
	return nil
}

// markRead reports whether the URL had been read before.
func (h *hubs) markRead(url string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	was := h.read[url]
	h.read[url] = true
	return was
}

func (h *hubs) approve(site string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.good[site] {
		h.good[site], h.unsearched = true, append(h.unsearched, site)
	}
}

func (h *hubs) add(page hub) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(page.neighbours) > 0 {
		h.pending = append(h.pending, page)
	}
}

func (h *hubs) addHits(hits []frontier.Link) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hits = append(h.hits, hits...)
}

// nextPage is an unread hit of a search, or neighbour of a page that lists good sites.
func (h *hubs) nextPage() (frontier.Link, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pending = slices.DeleteFunc(h.pending, func(page hub) bool {
		good := 0
		for _, site := range page.sites {
			if h.good[site] {
				good++
			}
		}
		if good >= minGoodSites {
			h.hits = append(h.hits, page.neighbours...)
		}
		return good >= minGoodSites
	})
	for len(h.hits) > 0 {
		link := h.hits[0]
		h.hits = h.hits[1:]
		if !h.read[link.URL] {
			h.read[link.URL] = true
			return link, true
		}
	}
	return frontier.Link{}, false
}

func (h *hubs) nextSearch() (site string, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.unsearched) == 0 {
		return "", false
	}
	site, h.unsearched = h.unsearched[0], h.unsearched[1:]
	return site, true
}
