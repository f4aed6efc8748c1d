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
	"github.com/hiddenweb-go/hiddenweb/internal/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// When to stop exploring a site, unless the job gives a number of pages.
const (
	patienceBeforeForm = 60 // pages in a row without a form that suits the job
	patienceAfterForm  = 20 // the same, once there is one
	maxSitePages       = 1000
)

// maxSiteText bounds the text that a strategy takes its first words from.
const maxSiteText = 16 << 10

// explore visits the site's pages, best first, and harvests each form as soon as it is found.
func (v *visit) explore(ctx context.Context) error {
	for _, link := range v.site.Entries() {
		v.queue.Push(link)
	}
	for pages, fruitless := 0, 0; ; {
		link, ok := v.queue.Pop()
		if !ok || link.From != "" && v.exploredEnough(pages, fruitless) {
			return v.harvestSpare(ctx)
		}
		before := v.requests
		found, err := v.explorePage(ctx, link)
		if err != nil {
			return err
		}
		if v.requests > before {
			pages++
			fruitless++
		}
		for _, h := range found {
			fruitless = 0
			if err := h.run(ctx); err != nil {
				return err
			}
		}
	}
}

func (v *visit) exploredEnough(pages, fruitless int) bool {
	switch {
	case v.SitePages > 0:
		return pages >= v.SitePages
	case v.suited > 0:
		return fruitless >= patienceAfterForm || pages >= maxSitePages
	default:
		return fruitless >= patienceBeforeForm
	}
}

// explorePage follows a link, queues the page's links and returns its new forms that suit the job.
func (v *visit) explorePage(ctx context.Context, link frontier.Link) ([]*harvest, error) {
	seed := link.From == ""
	resp, err := v.fetch(ctx, get(link.URL), link.From, v.admitHops(link))
	if end := endsVisit(ctx, err); end != nil {
		return nil, end
	}
	if errors.Is(err, errVisited) || refused(err) && !seed {
		v.log.DebugContext(ctx, "link left", "cause", err)
		return nil, nil
	}
	page := &store.Page{URL: link.URL, Depth: link.Depth}
	v.step.Page = page
	if err == nil {
		page.Status = resp.Status
	}
	var found []*harvest
	switch {
	case err != nil:
		v.problem(ctx, link.URL, err)
	case !successful(resp.Status):
		v.problem(ctx, link.URL, statusError(resp.Status))
	case mayBeHTML(resp):
		if found, err = v.read(ctx, link, resp); err != nil {
			return nil, err
		}
	case seed:
		v.problem(ctx, link.URL, fmt.Errorf("it is %s, not a web page", resp.Header.Get("Content-Type")))
	}
	return found, v.commit(ctx)
}

// admitHops keeps a link's redirects from acting, and from reading a page twice.
func (v *visit) admitHops(link frontier.Link) func(string) error {
	chain := map[string]bool{link.URL: true}
	return func(url string) error {
		if chain[url] {
			return nil
		}
		chain[url] = true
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

func (v *visit) read(ctx context.Context, link frontier.Link, resp *fetch.Response) ([]*harvest, error) {
	page := scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	directives := robots.PageDirectives(resp.Header, page.Metas, v.UserAgent)
	v.log.DebugContext(ctx, "page read", "url", weburl.Redact(resp.URL), "links", len(page.Links), "forms", len(page.Forms))
	if len(v.text) < maxSiteText {
		v.text = fmt.Appendln(v.text, page.Title, page.Text)
	}
	for _, next := range page.Links {
		// A frame is part of its page, not a link from it.
		if directives.NoFollow && next.Source != frontier.InFrame || weburl.Site(next.URL) != v.site.Name() {
			continue
		}
		next.From, next.Depth = resp.URL, link.Depth
		if next.Source != frontier.InFrame {
			next.Depth++
		}
		v.queue.Push(next)
	}
	return v.newForms(ctx, resp, page.Forms)
}

// mayBeHTML believes the body over the header, which sites often get wrong.
func mayBeHTML(resp *fetch.Response) bool {
	media, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	if media == "" || strings.Contains(media, "html") {
		return true
	}
	return bytes.HasPrefix(bytes.TrimLeft(resp.Body, "\ufeff \t\r\n"), []byte("<"))
}
