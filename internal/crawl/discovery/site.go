package discovery

import (
	"cmp"
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// When to stop exploring a site, unless the job gives a number of pages. A page is fruitful if it
// has a new form that suits the job, or leads to several new sites.
const (
	patienceBeforeForm = 60 // fruitless pages in a row
	patienceAfterForm  = 20 // the same, once the site has shown a form
	maxSitePages       = 1000
	severalSites       = 3
)

const errVisited client.Refusal = "it has been visited"

// Visit is what exploring needs of the work on a site.
type Visit interface {
	// SuitedForms is how many of the site's forms suit the job.
	SuitedForms() int
	// Records is how many the site has given.
	Records() int
	// IsLast reports whether every other site of the job is done.
	IsLast() bool
	// IsSettled reports whether a link leads only to what is known.
	IsSettled(context.Context, frontier.Link) (bool, error)
	Commit(context.Context) error
}

// Position is how far exploring has come, beyond what the site's pages and links tell. Stores keep it as JSON.
type Position struct {
	Pages        int
	Fruitless    int // pages in a row
	SitemapsRead bool
	Origin       string // of the first page that let its links be followed

	Counted, SearchLinks []Promise `json:",omitempty"`
}

// Site explores one site, best link first. It is not safe for concurrent use.
type Site struct {
	Position Position
	*promises

	web    *Web
	name   string
	visit  Visit
	client *client.Client
	step   *store.Step // the visit's next commit

	queue      *linkQueue
	sitemaps   *sitemapReader
	reverse    *reverseSearch
	lookalikes lookalikes
	kept       *fetch.Response // a page that was fetched before its link had its turn
}

// NewSite returns an explorer that has no link yet.
func (w *Web) NewSite(site store.Site, visit Visit, c *client.Client, step *store.Step) *Site {
	_, durable := site.(store.DurableSite)
	links := frontier.NewQueue(w.ranker.links)
	s := &Site{web: w, name: site.Name(), visit: visit, client: c, step: step, lookalikes: lookalikes{}}
	s.promises = &promises{position: &s.Position, queue: links, visit: visit, client: c, isSeed: s.isSeed(), hasPageLimit: w.plan.SitePages > 0}
	s.queue = &linkQueue{Queue: links, web: w, site: s.name, position: &s.Position, promises: s.promises, step: step, durable: durable}
	s.sitemaps = &sitemapReader{web: w, client: c, queue: s.queue, position: &s.Position}
	s.reverse = &reverseSearch{web: w, visit: visit, client: c, queue: s.queue}
	return s
}

// Enter queues links that the store has already, less those that were visited.
func (s *Site) Enter(links []frontier.Link, visited []string) {
	for _, url := range visited {
		s.queue.Skip(url)
	}
	for _, link := range links {
		s.queue.Push(link)
	}
}

// Take notes that a page is read out of turn, so that no link leads to it later. It reports false if that has been read already.
func (s *Site) Take(url string) bool { return s.queue.Skip(url) }

// Next returns the link to follow next. ok is false when the site has been explored enough.
func (s *Site) Next(ctx context.Context) (link frontier.Link, ok bool, err error) {
	for {
		if err := s.consultSitemaps(ctx); err != nil {
			return link, false, err
		}
		if link, ok = s.nextPromised(); ok {
			return link, true, nil
		}
		if link, ok = s.queue.Pop(); !ok || link.From == "" {
			return link, ok, nil
		}
		if s.exploredEnough() {
			return link, false, nil
		}
		if s.client.SeenToAct(link.URL) {
			continue
		}
		if s.web.plan.SitePages > 0 { // the job says how much to explore
			return link, true, nil
		}
		if settled, err := s.visit.IsSettled(ctx, link); !settled || err != nil {
			return link, err == nil, err
		}
	}
}

// consultSitemaps queues the pages of the site's sitemaps, once, if the time has come.
func (s *Site) consultSitemaps(ctx context.Context) error {
	if s.Position.SitemapsRead || s.Position.Origin == "" {
		return nil
	}
	if s.prefersLinks() || s.exploredEnough() {
		return nil
	}
	s.Position.SitemapsRead = true
	if s.visit.SuitedForms() > 0 && !s.sitemaps.mayTryBesideForm() {
		return nil
	}
	return s.sitemaps.readAll(ctx)
}

// prefersLinks reports whether following links still seems better than reading a sitemap.
func (s *Site) prefersLinks() bool {
	if s.takesTurns() && s.visit.SuitedForms() == 0 {
		return s.queue.Best() > s.sitemapWorth()
	}
	return s.queue.Len() > 0 && s.Position.Fruitless < sitemapsAfter
}

// sitemapWorth is what an unread sitemap is worth, as a link's rank.
func (s *Site) sitemapWorth() float64 {
	if s.Position.SitemapsRead || s.Position.Origin == "" || s.visit.SuitedForms() > 0 {
		return 0
	}
	return float64(s.Position.Fruitless) / float64(s.Position.Fruitless+sitemapsAfter)
}

// nextPromised takes a link that goes before the queue's best: one whose count exceeds what the site's
// searches have given, or any promising one once patience has run out.
func (s *Site) nextPromised() (frontier.Link, bool) {
	isEnding := s.exploredEnough()
	if s.Position.Pages >= maxSitePages || !isEnding && s.visit.Records() == 0 {
		return frontier.Link{}, false
	}
	if link, ok := s.nextCounted(isEnding); ok || !isEnding {
		return link, ok
	}
	return s.NextSearchLink()
}

func (s *Site) isSeed() bool { return s.web.plan.SeedSites[s.name] }

func (s *Site) exploredEnough() bool {
	patience := patienceBeforeForm
	switch {
	case !s.isSeed() && s.web.ranker.rejects(s.name):
		return true
	case s.web.plan.SitePages > 0:
		return s.Position.Pages >= s.web.plan.SitePages
	case s.visit.SuitedForms() > 0:
		patience = patienceAfterForm
	}
	return s.Position.Fruitless >= patience || s.Position.Pages >= maxSitePages
}

// Fetch follows a link and puts its page in the step, unless it was refused. It returns nil if there
// is no web page to read. An error ends the visit.
func (s *Site) Fetch(ctx context.Context, link frontier.Link) (*fetch.Response, error) {
	seed, guess := link.From == "", link.Source == frontier.Ascended
	resp, err := s.get(ctx, link)
	if end := client.EndsVisit(ctx, err); end != nil {
		return nil, end
	}
	if errors.Is(err, errVisited) || client.Refused(err) && !seed {
		s.client.Log.DebugContext(ctx, "link left", "cause", err)
		return nil, nil
	}
	s.step.Page = &store.Page{URL: link.URL, Depth: link.Depth, Guess: guess}
	if err == nil {
		s.step.Page.Status = resp.Status
		if !s.step.Page.Read() {
			err = client.StatusError(resp.Status)
		}
	}
	s.Position.Fruitless++
	if err == nil || !guess {
		s.Position.Pages++
	}
	if err == nil && (client.MayBeHTML(resp) || seed) { // a seed may be a list in JSON or CSV
		return resp, nil
	}
	s.web.ranker.learn(frontier.Page{Link: link, URL: link.URL})
	if err != nil && !guess {
		s.client.Problem(ctx, link.URL, err)
	}
	return nil, nil
}

// Keep spares the request for a page that the visit has fetched for another purpose.
func (s *Site) Keep(resp *fetch.Response) { s.kept = resp }

func (s *Site) get(ctx context.Context, link frontier.Link) (*fetch.Response, error) {
	if resp := s.kept; resp != nil && resp.URL == link.URL {
		s.kept = nil
		return resp, nil
	}
	return s.client.Follow(ctx, client.Request{Request: client.Get(link.URL), Purpose: client.Seed, Referer: link.From, Admit: s.admitHops(link)})
}

// admitHops keeps a link's redirects from reading a page twice, and leaves another site's page to
// that site's visit.
func (s *Site) admitHops(link frontier.Link) func(string) error {
	chain := map[string]bool{link.URL: true}
	return func(url string) error {
		if chain[url] {
			return nil
		}
		chain[url] = true
		if weburl.Site(url) != s.name {
			link.URL = url
			s.queue.offer(link)
			return errVisited
		}
		if !s.queue.Skip(url) && link.From != "" {
			return errVisited
		}
		return nil
	}
}

// Read takes in the page at url that a link led to, on which so many forms that suit the job were new.
func (s *Site) Read(link frontier.Link, url string, scanned client.Scanned, forms int) {
	if s.lookalikes.repeats(scanned.Page) {
		scanned.Links = nil
	}
	page := newPage(link, url, scanned.Page)
	page.Forms = forms
	s.recordLinks(page)
	outward, newSites := s.queue.follow(page)
	s.reverse.noteHub(page, outward)
	if forms > 0 || newSites >= severalSites {
		s.Position.Fruitless = 0
	}
	if forms > 0 && link.Source == frontier.InSitemap {
		s.web.sitemapsUseful.Add(1)
	}
	if scanned.Withheld == 0 {
		s.Position.Origin = cmp.Or(s.Position.Origin, weburl.Split(url).Origin())
		s.queue.ascend(page)
	}
}

func newPage(link frontier.Link, url string, scanned scan.Page) frontier.Page {
	return frontier.Page{Link: link, URL: url, Title: scanned.Title, Text: scanned.Text, Links: scanned.Links}
}

// recordLinks completes the step's page with its part of the link graph.
func (s *Site) recordLinks(page frontier.Page) {
	if !s.queue.durable || s.step.Page == nil {
		return
	}
	if page.URL != s.step.Page.URL {
		s.step.Page.Target = page.URL
	}
	for _, link := range page.Links {
		s.step.Page.Links = append(s.step.Page.Links, link.URL)
	}
}

// Finish ends a turn, and sees to it that the best site goes next.
func (s *Site) Finish(ctx context.Context) error {
	if err := s.reverse.searchBackwards(ctx); err != nil {
		return err
	}
	s.step.Leads = append(s.step.Leads, s.web.leads.rerank(s.web.ranker)...)
	return s.visit.Commit(ctx)
}
