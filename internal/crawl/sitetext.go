package crawl

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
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

// maxSiteText bounds the text that a strategy takes its first words from.
const maxSiteText = 16 << 10

// siteText is the site's own words, from which a strategy takes its first queries.
type siteText struct {
	visit      *visit
	words      []byte
	helpURL    string // of the page that may tell how to search
	isHelpRead bool
}

// note takes in a page that has been read.
func (t *siteText) note(page scan.Page, body []byte) {
	if t.visit.run.purpose == toLocate {
		return // nothing will be asked
	}
	if len(t.words) < maxSiteText {
		t.words = fmt.Appendln(t.words, page.Title, page.Text)
	}
	t.noteHelp(page, body)
}

// noteHelp takes in the links and the marked words of a page that has a form.
func (t *siteText) noteHelp(page scan.Page, body []byte) {
	if len(page.Forms) == 0 {
		return
	}
	t.noteQualifiers(queriesOf(page.Links))
	t.noteQualifiers(qualifier.Shown(body))
	for _, link := range page.Links {
		if t.isHelpRead || !t.isHelp(link) {
			continue
		}
		if t.helpURL == "" || scan.MentionsSearch(link.Anchor) {
			t.helpURL = link.URL
		}
	}
}

func (t *siteText) isHelp(link frontier.Link) bool {
	const longestLabel = 40 // bytes; a longer text is a headline
	if len(link.Anchor) > longestLabel || !lang.HelpLink.In(lang.Read(link.Anchor).Terms) {
		return false
	}
	return weburl.Site(link.URL) == t.visit.site.Name() && !link.Acts()
}

func (t *siteText) noteQualifiers(text string) {
	const room = 2 << 10 // bytes that they may add to a text that is full
	for _, q := range qualifier.In(text) {
		if len(t.words) < maxSiteText+room && !bytes.Contains(t.words, []byte(q.Quoted())) {
			t.words = fmt.Appendln(t.words, q.Quoted())
		}
	}
}

// readHelp fetches the site's help, once, before a form that has little but a box is asked.
func (t *siteText) readHelp(ctx context.Context, form *formmodel.Form) error {
	v := t.visit
	if t.helpURL == "" || t.isHelpRead || !isKeywordBox(form) {
		return nil
	}
	t.isHelpRead = true
	resp, err := v.client.Read(ctx, client.Request{Request: client.Get(t.helpURL), Purpose: client.Link, Referer: form.Page})
	if err != nil {
		return client.EndsVisit(ctx, err) // a search can be asked without its help
	}
	if !client.MayBeHTML(resp) {
		return nil
	}
	v.explorer.Keep(resp)
	t.noteQualifiers(queriesOf(v.client.Scan(resp).Links) + " " + qualifier.Shown(resp.Body))
	defer v.run.terms.Parsing.Enter(ctx, resp.Body)()
	if doc, err := dom.Parse(resp.URL, dom.ContentType(resp.Header), resp.Body); err == nil { // a scan keeps only the start of a text
		t.noteQualifiers(outline.New(doc).Text)
	}
	return nil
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
