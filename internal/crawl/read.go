package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// maxSiteText bounds the text that a strategy takes its first words from.
const maxSiteText = 16 << 10

// A form's answers all have much the same links, so only a few of them are read for those.
const (
	answersForLinks = 3
	recordsForLinks = 2 // of the site's own record pages, unless all are read for their details
)

// read takes in an explored page: its text, its forms and its links.
func (v *visit) read(ctx context.Context, link frontier.Link, resp *fetch.Response) ([]*harvest, error) {
	scanned, withheld := v.scan(resp)
	v.log.DebugContext(ctx, "page read", "url", weburl.Redact(resp.URL), "links", len(scanned.Links), "nofollow", withheld, "forms", len(scanned.Forms))
	v.noteText(scanned)
	switch {
	case scanned.TooManyLinks:
		v.problem(ctx, resp.URL, fmt.Errorf("only its first %d links were read", scan.MaxLinks))
	case withheld > 0:
		v.obstruct(resp.URL, "it says nofollow, so its links were left: if one leads to the search, start from there")
	}

	before := v.suited
	found, err := v.readForms(ctx, resp, &scanned, link.Depth)
	if err != nil {
		return nil, err
	}
	if v.lookalikes.repeats(scanned) {
		scanned.Links = nil
	}
	page := frontier.Page{
		Link: link, URL: resp.URL, Title: scanned.Title, Text: scanned.Text, Links: scanned.Links, Forms: v.suited - before,
	}
	v.notePage(page)
	if newSites := v.follow(page); page.Forms > 0 || newSites >= severalSites {
		v.fruitless = 0
	}
	if page.Forms > 0 && link.Source == frontier.InSitemap {
		v.sitemapsPaid.Add(1)
	}
	if withheld == 0 {
		v.ownOrigin = cmp.Or(v.ownOrigin, weburl.Split(resp.URL).Origin())
		if !v.off.PathAscending {
			v.ascend(page)
		}
	}
	return found, nil
}

func (v *visit) noteText(page scan.Page) {
	if len(v.text) < maxSiteText {
		v.text = fmt.Appendln(v.text, page.Title, page.Text)
	}
}

// ascend guesses at the directories above a page. A ranker that judges sites leaves most links
// unread, so it is offered the directories above those as well.
func (v *visit) ascend(page frontier.Page) {
	if v.ranker.sites == nil || !v.Roams {
		page.Links = nil
	}
	for _, above := range v.queue.Above(page) {
		if v.Within(above.URL) {
			v.push(above)
		}
	}
}

// scan reads a page, and withholds its links if it says nofollow. A frame is part of its page.
func (v *visit) scan(resp *fetch.Response) (page scan.Page, withheld int) {
	page = scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	if all := len(page.Links); robots.PageDirectives(resp.Header, page.Metas, v.UserAgent).NoFollow {
		page.Links = slices.DeleteFunc(page.Links, func(l frontier.Link) bool { return l.Source != frontier.InFrame })
		withheld = all - len(page.Links)
	}
	return page, withheld
}

// obstruct keeps the first reason why a site's search may have been missed.
func (v *visit) obstruct(url, why string) {
	if v.obstruction == nil {
		v.obstruction = &store.Problem{Site: v.site.Name(), URL: weburl.Redact(url), Cause: why}
	}
}

// follow shows the ranker a page, queues its links, and returns how many new sites they lead to.
func (v *visit) follow(page frontier.Page) (newSites int) {
	for i := range page.Links {
		if page.Links[i].Depth = page.Link.Depth; page.Links[i].Source != frontier.InFrame {
			page.Links[i].Depth++
		}
	}
	v.ranker.learn(page)
	var outward []string
	home := v.siteOf(page.URL) // another site, in a reverse search
	for _, link := range page.Links {
		if !v.Within(link.URL) {
			continue
		}
		site := v.siteOf(link.URL)
		if site != home {
			outward = append(outward, site)
		}
		if site == v.site.Name() {
			v.push(link)
		} else if site != home && v.offer(link) {
			newSites++
		}
	}
	v.noteCentre(page, outward)
	return newSites
}

// siteOf is [weburl.Site], but quick for the origin that most of a page's links share.
func (v *visit) siteOf(url string) string {
	if v.ownRoot != "" && strings.HasPrefix(url, v.ownRoot) {
		return v.site.Name()
	}
	site := weburl.Site(url)
	if site == v.site.Name() {
		v.ownRoot = weburl.Root(url)
	}
	return site
}

// followAnswer queues the links of a search's answer, but not those that search again.
func (h *harvest) followAnswer(resp *fetch.Response, records []response.Record) {
	if h.answersRead++; h.answersRead > answersForLinks || !mayBeHTML(resp) {
		return
	}
	ownRecord := map[string]bool{}
	for _, record := range records {
		if h.siteOf(record.URL) == h.site.Name() {
			ownRecord[weburl.WithoutFragment(record.URL)] = true
		}
	}
	scanned, _ := h.scan(resp)
	search := weburl.Split(resp.URL)
	for _, link := range scanned.Links {
		to := weburl.Split(link.URL)
		if ownRecord[link.URL] {
			if h.recordsSampled++; h.recordsSampled > recordsForLinks || h.Details {
				continue
			}
		} else if to.Host == search.Host && to.Path == search.Path || !h.Within(link.URL) || h.holdsToken(get(link.URL)) {
			continue
		}
		link.From, link.Source, link.Depth = h.form.Model.Page, frontier.OnResults, h.depth+2
		if h.siteOf(link.URL) != h.site.Name() {
			h.offer(link)
		} else if h.Within(link.URL) {
			h.push(link)
		}
	}
}
