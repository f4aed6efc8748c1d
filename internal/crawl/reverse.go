package crawl

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Reverse search looks for centre pages when promising sites run low. A page that links to good
// sites tends to list more, and so do the pages beside it. Such pages come from the crawl's own
// link graph, and from a search engine that is asked for a good site's name.
const (
	promisingRank = 0.3 // sites run low when none that waits is above it
	minGoodSites  = 2   // that a page must link to before its neighbours are read
	maxNeighbours = 4
	maxHits       = 5 // of a search, that are read
	stepsPerVisit = 8
)

// centre is a page that lists sites.
type centre struct {
	sites      []string
	neighbours []frontier.Link // unread pages of the same list, as far as can be told
}

// centres is what a run knows of them.
type centres struct {
	mu         sync.Mutex
	good       map[string]bool // by site
	unsearched []string        // good sites
	pending    []centre
	hits       []frontier.Link // of searches
	read       map[string]bool // URLs, and lists of sites
}

// noteCentre keeps a page that links to several sites, until the visit shows which of its
// neighbours were left unread.
func (v *visit) noteCentre(page frontier.Page, sites []string) {
	if len(sites) > 0 {
		v.centres.markRead(page.URL)
	}
	slices.Sort(sites)
	if sites = slices.Compact(sites); len(sites) < severalSites {
		return
	}
	if v.centres.markRead(strings.Join(sites, " ")) {
		return // the same list under another URL, as session ids make without end
	}
	at := weburl.Split(page.URL)
	c := centre{sites: sites}
	for _, link := range page.Links {
		to := weburl.Split(link.URL)
		if to.Host != at.Host || len(c.neighbours) == maxNeighbours {
			continue
		}
		goesOn := to.Path == at.Path || strings.HasPrefix(to.Path, at.Path+"/")
		beside := path.Dir(to.Path) == path.Dir(at.Path) && path.Dir(at.Path) != "/"
		if goesOn || beside && !v.ranker.doubts(link) {
			c.neighbours = append(c.neighbours, link)
		}
	}
	v.lists = append(v.lists, c)
}

// searchBackwards ends a visit by finding more sites, if they are needed.
func (v *visit) searchBackwards(ctx context.Context) error {
	if !v.Roams || v.off.ReverseSearch {
		return nil
	}
	if v.suited > 0 {
		v.centres.approve(v.site.Name())
	}
	for step := 0; ; step++ {
		for _, c := range v.lists {
			c.neighbours = slices.DeleteFunc(c.neighbours, func(l frontier.Link) bool { return !v.queue.Skip(l.URL) })
			v.centres.add(c)
		}
		v.lists = nil
		// The last visit of all must leave no stone unturned, since none comes after it.
		p := v.job.Progress()
		if last := p.Sites-p.SitesDone <= 1; !last && (step >= stepsPerVisit || v.leads.anyAbove(promisingRank)) {
			return nil
		}
		var err error
		if link, ok := v.centres.nextPage(); ok {
			err = v.readCentre(ctx, link)
		} else if site, ok := v.centres.nextSearch(); ok && v.SearchURL != "" {
			err = v.searchFor(ctx, site)
		} else {
			return nil
		}
		if err != nil {
			return err
		}
		if err := v.commit(ctx); err != nil {
			return err
		}
	}
}

func (v *visit) readCentre(ctx context.Context, link frontier.Link) error {
	if frontier.Acts(link) {
		return nil
	}
	resp, err := v.fetch(ctx, get(link.URL), "", refuseActs)
	if err != nil || !successful(resp.Status) || !mayBeHTML(resp) {
		return endsVisit(ctx, err)
	}
	scanned, _ := v.scan(resp)
	v.follow(frontier.Page{Link: link, URL: resp.URL, Title: scanned.Title, Text: scanned.Text, Links: scanned.Links})
	link.URL = weburl.Split(resp.URL).Origin() + "/"
	v.offer(link)
	return nil
}

// searchFor asks the caller's search engine for the pages that mention a site.
func (v *visit) searchFor(ctx context.Context, site string) error {
	request := get(strings.ReplaceAll(v.SearchURL, QueryMark, url.QueryEscape(site)))
	resp, err := v.fetch(ctx, request, "", nil)
	if end := endsVisit(ctx, err); end != nil || refused(err) && v.centres.markRead(v.SearchURL) {
		return end // a refusal is reported once
	}
	if err == nil && !successful(resp.Status) {
		err = statusError(resp.Status)
	}
	if err != nil {
		v.problem(ctx, request.URL, err)
		return nil
	}
	// The caller's judge may be made for the sites' own answers, so it is not asked.
	answer, err := response.Judge{}.Judge(ctx, &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: request})
	if err != nil {
		return fmt.Errorf("judge %s: %w", weburl.Redact(resp.URL), err)
	}
	if answer.Verdict == response.Blocked {
		v.problem(ctx, request.URL, errBlocked)
		v.blocked.Store(weburl.Split(request.URL).Origin(), true)
	}
	var strange, familiar []frontier.Link
	for _, record := range answer.Records {
		hit := frontier.Link{URL: weburl.WithoutFragment(record.URL), From: resp.URL, Anchor: record.Title, Source: frontier.OnResults}
		switch on := weburl.Site(hit.URL); {
		case hit.URL == "" || on == site:
		case v.leads.knows(on):
			familiar = append(familiar, hit)
		default:
			strange = append(strange, hit)
		}
	}
	// A site that no link has led to is likeliest to list others that none has.
	v.centres.addHits(slices.Concat(strange, familiar)[:min(len(strange)+len(familiar), maxHits)])
	return nil
}

// markRead reports whether the URL had been read before.
func (c *centres) markRead(url string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	was := c.read[url]
	c.read[url] = true
	return was
}

func (c *centres) approve(site string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.good[site] {
		c.good[site], c.unsearched = true, append(c.unsearched, site)
	}
}

func (c *centres) add(page centre) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(page.neighbours) > 0 {
		c.pending = append(c.pending, page)
	}
}

func (c *centres) addHits(hits []frontier.Link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hits = append(c.hits, hits...)
}

// nextPage is an unread hit of a search, or neighbour of a page that lists good sites.
func (c *centres) nextPage() (frontier.Link, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending = slices.DeleteFunc(c.pending, func(page centre) bool {
		good := 0
		for _, site := range page.sites {
			if c.good[site] {
				good++
			}
		}
		if good >= minGoodSites {
			c.hits = append(c.hits, page.neighbours...)
		}
		return good >= minGoodSites
	})
	for len(c.hits) > 0 {
		link := c.hits[0]
		if c.hits = c.hits[1:]; !c.read[link.URL] {
			c.read[link.URL] = true
			return link, true
		}
	}
	return frontier.Link{}, false
}

func (c *centres) nextSearch() (site string, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unsearched) == 0 {
		return "", false
	}
	site, c.unsearched = c.unsearched[0], c.unsearched[1:]
	return site, true
}
