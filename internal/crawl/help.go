package crawl

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/qualifier"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A search with no control but its box may take filters as words, such as "status:all". The strategy looks for
// those in the site's text, so the ones that stand in the links of a page with a form, or in its help, are added there.

// siteHelp is the page that may tell how to search a site.
type siteHelp struct {
	url    string
	isRead bool
}

// noteHelp takes in the links and the marked words of a page that has a form.
func (v *visit) noteHelp(page scan.Page, body []byte) {
	if len(page.Forms) == 0 {
		return
	}
	v.noteQualifiers(queriesOf(page.Links))
	if !v.run.plan.Locating { // it is a second pass over the page, and only asking needs it
		v.noteQualifiers(qualifier.Shown(body))
	}
	for _, link := range page.Links {
		if v.help.isRead || !v.isHelp(link) {
			continue
		}
		if v.help.url == "" || scan.MentionsSearch(link.Anchor) {
			v.help.url = link.URL
		}
	}
}

func (v *visit) isHelp(link frontier.Link) bool {
	const longestLabel = 40 // bytes; a longer text is a headline
	if len(link.Anchor) > longestLabel || !lang.HelpLink.In(lang.Read(link.Anchor).Terms) {
		return false
	}
	return weburl.Site(link.URL) == v.site.Name() && !link.Acts()
}

// queriesOf are the values in those of some links' addresses that may hold a qualifier.
func queriesOf(links []frontier.Link) string {
	var values []string
	for _, link := range links {
		_, query, _ := strings.Cut(link.URL, "?")
		if !strings.Contains(query, ":") && !strings.Contains(strings.ToUpper(query), "%3A") {
			continue
		}
		parameters := weburl.Parameters(link.URL)
		for _, name := range slices.Sorted(maps.Keys(parameters)) {
			values = append(values, parameters[name]...)
		}
	}
	return strings.Join(values, " ")
}

func (v *visit) noteQualifiers(text string) {
	const room = 2 << 10 // bytes that they may add to a text that is full
	for _, q := range qualifier.In(text) {
		if len(v.text) < maxSiteText+room && !bytes.Contains(v.text, []byte(q.Quoted())) {
			v.text = fmt.Appendln(v.text, q.Quoted())
		}
	}
}

// readHelp fetches the site's help, once, before a form that has little but a box is asked.
func (h *harvest) readHelp(ctx context.Context) error {
	v := h.visit
	if v.help.url == "" || v.help.isRead || !isKeywordBox(h.form.Model) {
		return nil
	}
	v.help.isRead = true
	resp, err := v.client.Read(ctx, client.Request{Request: client.Get(v.help.url), Purpose: client.Link, Referer: h.form.Model.Page})
	if err != nil {
		return client.EndsVisit(ctx, err) // a search can be asked without its help
	}
	if !client.MayBeHTML(resp) {
		return nil
	}
	v.explorer.Keep(resp)
	v.noteQualifiers(queriesOf(v.client.Scan(resp).Links) + " " + qualifier.Shown(resp.Body))
	defer v.run.terms.Parsing.Enter(ctx, resp.Body)()
	if doc, err := dom.Parse(resp.URL, dom.ContentType(resp.Header), resp.Body); err == nil { // a scan keeps only the start of a text
		v.noteQualifiers(outline.New(doc).Text)
	}
	return nil
}
