package discovery

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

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

// reverseSearch is one visit's part in that.
type reverseSearch struct {
	web     *Web
	visit   Visit
	client  *client.Client
	queue   *linkQueue
	newHubs []hub // those that this visit has met, and has not yet handed to the web
}

// noteHub keeps a page that links to several sites, until the visit shows which of its
// neighbours were left unread.
func (r *reverseSearch) noteHub(page frontier.Page, sites []string) {
	if len(sites) > 0 {
		r.web.hubs.markRead(page.URL)
	}
	slices.Sort(sites)
	sites = slices.Compact(sites)
	if len(sites) < severalSites {
		return
	}
	if r.web.hubs.markRead(strings.Join(sites, " ")) {
		return // the same list under another URL, as session ids make without end
	}
	at := weburl.Split(page.URL)
	h := hub{sites: sites}
	for _, link := range page.Links {
		to := weburl.Split(link.URL)
		if to.Host != at.Host || len(h.neighbours) == maxNeighbours {
			continue
		}
		goesOn := to.Path == at.Path || strings.HasPrefix(to.Path, at.Path+"/")
		beside := path.Dir(to.Path) == path.Dir(at.Path) && path.Dir(at.Path) != "/"
		if goesOn || beside && !r.web.ranker.expectsLittle(link) {
			h.neighbours = append(h.neighbours, link)
		}
	}
	r.newHubs = append(r.newHubs, h)
}

// searchBackwards ends a visit by finding more sites, if they are needed.
func (r *reverseSearch) searchBackwards(ctx context.Context) error {
	if !r.web.plan.Roams {
		return nil
	}
	if r.visit.SuitedForms() > 0 {
		r.web.hubs.approve(r.queue.site)
	}
	for step := 0; ; step++ {
		for _, h := range r.newHubs {
			h.neighbours = slices.DeleteFunc(h.neighbours, func(l frontier.Link) bool { return !r.queue.Skip(l.URL) })
			r.web.hubs.add(h)
		}
		r.newHubs = nil
		// The last visit of all must try everything, since none comes after it.
		if !r.visit.IsLast() && (step >= stepsPerVisit || r.web.leads.anyAbove(promisingRank)) {
			return nil
		}
		var err error
		if link, ok := r.web.hubs.nextPage(); ok {
			err = r.readHub(ctx, link)
		} else if site, ok := r.web.hubs.nextSearch(); ok && r.web.plan.SearchURL != "" {
			err = r.searchFor(ctx, site)
		} else {
			return nil
		}
		if err != nil {
			return err
		}
		if err := r.visit.Commit(ctx); err != nil {
			return err
		}
	}
}

func (r *reverseSearch) readHub(ctx context.Context, link frontier.Link) error {
	if link.Acts() {
		return nil
	}
	resp, err := r.client.Read(ctx, client.Request{Request: client.Get(link.URL)})
	if err != nil || !client.MayBeHTML(resp) {
		return client.EndsVisit(ctx, err)
	}
	page := newPage(link, resp.URL, r.client.Scan(resp).Page)
	outward, _ := r.queue.follow(page)
	r.noteHub(page, outward)
	link.URL = weburl.Split(resp.URL).Origin() + "/"
	r.queue.offer(link)
	return nil
}

// searchFor asks the caller's search engine for the pages that mention a site.
func (r *reverseSearch) searchFor(ctx context.Context, site string) error {
	request := client.Get(strings.ReplaceAll(r.web.plan.SearchURL, QueryMark, url.QueryEscape(site)))
	resp, err := r.client.Read(ctx, client.Request{Request: request, Purpose: client.Seed})
	if end := client.EndsVisit(ctx, err); end != nil || client.Refused(err) && r.web.hubs.markRead(r.web.plan.SearchURL) {
		return end // a refusal is reported once
	}
	if err != nil {
		r.client.Problem(ctx, request.URL, err)
		return nil
	}
	// The caller's judge may be made for the sites' own answers, so it is not asked.
	answer, err := response.Judge{}.Judge(ctx, &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: request})
	if err != nil {
		return fmt.Errorf("judge %s: %w", weburl.Redact(resp.URL), err)
	}
	if answer.Verdict == response.Blocked {
		r.client.Problem(ctx, request.URL, client.ErrBlocked)
		r.client.NoteBlock(request.URL)
	}
	var unknown, known []frontier.Link
	for _, record := range answer.Records {
		hit := frontier.Link{URL: weburl.WithoutFragment(record.URL), From: resp.URL, Anchor: record.Title, Source: frontier.OnResults}
		switch on := weburl.Site(hit.URL); {
		case hit.URL == "" || on == site:
		case r.web.leads.knows(on):
			known = append(known, hit)
		default:
			unknown = append(unknown, hit)
		}
	}
	// A site that no link has led to is likeliest to list others that none has.
	r.web.hubs.addHits(slices.Concat(unknown, known)[:min(len(unknown)+len(known), maxHits)])
	return nil
}
