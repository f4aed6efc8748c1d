package crawl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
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

// explore visits the site's pages, best first, and harvests each form as soon as it is found.
func (v *visit) explore(ctx context.Context) error {
	for _, link := range v.site.Entries() {
		v.queue.Push(link)
	}
	for {
		if err := v.consultSitemaps(ctx); err != nil {
			return err
		}
		link, ok := v.queue.Pop()
		if !ok || link.From != "" && v.exploredEnough() {
			return v.finish(ctx)
		}
		found, err := v.explorePage(ctx, link)
		if err != nil {
			return err
		}
		for _, h := range found {
			if err := h.run(ctx); err != nil {
				return err
			}
		}
		if v.shouldWait() {
			return v.postpone(ctx, link)
		}
	}
}

func (v *visit) exploredEnough() bool {
	switch {
	case v.offTopic():
		return true
	case v.SitePages > 0:
		return v.pages >= v.SitePages
	case v.suited > 0:
		return v.fruitless >= patienceAfterForm || v.pages >= maxSitePages
	default:
		return v.fruitless >= patienceBeforeForm || v.pages >= maxSitePages
	}
}

func (v *visit) offTopic() bool {
	return !v.SeedSites[v.site.Name()] && v.ranker.rejects(v.site.Name())
}

// finish does what is left when exploring ends.
func (v *visit) finish(ctx context.Context) error {
	if err := v.renderSuspects(ctx); err != nil {
		return err
	}
	if err := v.harvestSpare(ctx); err != nil {
		return err
	}
	if v.obstruction != nil && !v.advised && v.SeedSites[v.site.Name()] && (v.suited == 0 || !v.Locating && v.records == 0) {
		v.step.Problems = append(v.step.Problems, *v.obstruction)
	}
	return v.handOver(ctx)
}

// handOver sees to it that the best site goes next.
func (v *visit) handOver(ctx context.Context) error {
	if err := v.searchBackwards(ctx); err != nil {
		return err
	}
	v.step.Leads = append(v.step.Leads, v.leads.rerank(v.ranker)...)
	return v.commit(ctx)
}

// explorePage follows a link, queues the page's links and returns its new forms that are to be asked.
func (v *visit) explorePage(ctx context.Context, link frontier.Link) ([]*harvest, error) {
	seed, guess := link.From == "", link.Source == frontier.Ascended
	resp, err := v.fetch(ctx, get(link.URL), link.From, v.admitHops(link))
	if end := endsVisit(ctx, err); end != nil {
		return nil, end
	}
	if errors.Is(err, errVisited) || refused(err) && !seed {
		v.log.DebugContext(ctx, "link left", "cause", err)
		return nil, nil
	}
	page := &store.Page{URL: link.URL, Depth: link.Depth, Guess: guess}
	v.step.Page = page
	if err == nil {
		if page.Status = resp.Status; !page.Read() {
			err = statusError(resp.Status)
		}
	}
	v.fruitless++
	if err == nil || !guess {
		v.pages++
	}
	if err == nil && mayBeHTML(resp) {
		found, err := v.read(ctx, link, resp)
		if err != nil {
			return nil, err
		}
		return found, v.commit(ctx)
	}
	v.ranker.learn(frontier.Page{Link: link, URL: link.URL})
	if err == nil && seed {
		err = fmt.Errorf("it is %s, not a web page", resp.Header.Get("Content-Type"))
	}
	if err != nil && !guess {
		v.problem(ctx, link.URL, err)
	}
	return nil, v.commit(ctx)
}

// admitHops keeps a link's redirects from acting and from reading a page twice, and leaves another
// site's page to that site's visit.
func (v *visit) admitHops(link frontier.Link) func(string) error {
	chain := map[string]bool{link.URL: true}
	return func(url string) error {
		if chain[url] {
			return nil
		}
		chain[url] = true
		if weburl.Site(url) != v.site.Name() {
			link.URL = url
			v.offer(link)
			return errVisited
		}
		if !v.queue.Skip(url) && link.From != "" {
			return errVisited
		}
		return refuseActs(url)
	}
}

func refuseActs(url string) error {
	if frontier.Acts(frontier.Link{URL: url}) {
		return errActs
	}
	return nil
}

// mayBeHTML believes the body over the header, which sites often get wrong.
func mayBeHTML(resp *fetch.Response) bool {
	media, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if media == "" || strings.Contains(media, "html") {
		return true
	}
	return bytes.HasPrefix(bytes.TrimLeft(resp.Body, "\ufeff \t\r\n"), []byte("<"))
}
