package crawl

import (
	"context"
	"net/http"
	"regexp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// actingLinks are the links of a form's records that seem to act, by their words or their markup. A
// row's only link may be its "Reserve" button, and the record that the judge makes of it does not tell.
type actingLinks map[string]bool

var numbers = regexp.MustCompile(`\d+`)

// shapeOf is the same for addresses that differ only in their numbers.
func shapeOf(address string) string { return numbers.ReplaceAllString(address, "0") }

// note reads an answer that lists records.
func (acting actingLinks) note(page scan.Page, records []response.Record) {
	ofRecord := map[string]bool{}
	for _, record := range records {
		ofRecord[weburl.WithoutFragment(record.URL)] = true
	}
	for _, link := range page.Links {
		if ofRecord[link.URL] && link.Acts() {
			acting[link.URL] = true
		}
	}
	for _, control := range page.Controls {
		if ofRecord[control.URL] && (!control.MayBeRecord(len(records)) || control.Acts()) {
			acting[control.URL] = true
		}
	}
}

// listedRecords is what the latest answer tells about its records' own pages.
type listedRecords struct {
	addresses []string               // of a few records, of this answer, and of earlier ones if it has only one
	frame     map[response.Link]bool // the links around its records, which are the site's
	only      *fetch.Response        // the answer, if it is its only record's own page
	tabs      map[string]bool        // by label, whether a tab has ever led to a page of its record
}

func (l *listedRecords) noteTab(label string, isPage bool) {
	const maxLabels = 200
	if l.tabs == nil {
		l.tabs = map[string]bool{}
	}
	if label != "" && len(l.tabs) < maxLabels {
		l.tabs[label] = l.tabs[label] || isPage
	}
}

func (l *listedRecords) note(resp *fetch.Response, page scan.Page, records []response.Record) {
	l.only = nil
	if len(records) == 1 && records[0].URL == weburl.WithoutFragment(resp.URL) {
		l.only = resp
		return
	}
	const enough = 8
	l.frame = map[response.Link]bool{}
	for _, link := range page.Links {
		l.frame[response.Link{Text: link.Anchor, URL: link.URL}] = true
	}
	if len(records) > 1 { // the links of two answers may differ in the search's key as well
		l.addresses = nil
	}
	ofRecords := map[string]bool{}
	for _, r := range records {
		for _, link := range r.Links {
			ofRecords[weburl.WithoutFragment(link.URL)] = true
		}
		if r.URL != "" {
			l.addresses = append(l.addresses, weburl.WithoutFragment(r.URL))
		}
	}
	for link := range l.frame {
		if ofRecords[link.URL] {
			delete(l.frame, link)
		}
	}
	l.addresses = slices.Clone(l.addresses[max(len(l.addresses)-enough, 0):])
}

// withoutFrame takes from a record's links those of menus that no markup sets apart. The answer has them too.
func (l *listedRecords) withoutFrame(links []response.Link) []response.Link {
	return slices.DeleteFunc(slices.Clone(links), func(link response.Link) bool { return l.frame[link] })
}

// noteListed takes from an answer what is needed to read its records' own pages.
func (d *detailReader) noteListed(resp *fetch.Response, records []response.Record) {
	var page scan.Page
	if client.MayBeHTML(resp) {
		page = scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	}
	d.acting.note(page, records)
	d.listed.note(resp, page, records)
	if len(records) > 0 {
		d.linkShape = shapeOf(records[0].URL)
	}
}

// isLikeListed reports whether an address that no page of this run has shown is like the records' links, none of which acts.
func (d *detailReader) isLikeListed(address string) bool {
	return len(d.acting) == 0 && shapeOf(address) == d.linkShape
}

// isWithdrawn reports whether a stored record has a page of its own, and the site says that this is no more.
func (d *detailReader) isWithdrawn(ctx context.Context, id string) (bool, error) {
	stored, err := d.storedRecord(ctx, id)
	if stored == nil {
		return false, err
	}
	request, ok := detailRequest(stored.Record, probe.Answer{})
	if !ok || !d.isLikeListed(stored.URL) {
		return false, nil
	}
	resp, err := d.visit.client.Follow(ctx, client.Request{Request: request, Referer: d.form.Model.Page})
	if err != nil {
		return false, client.EndsVisit(ctx, err)
	}
	return meansGone(resp.Status), nil
}

// meansGone reports whether a status says that a page is no more, and not just that it has failed.
func meansGone(status int) bool { return status == http.StatusNotFound || status == http.StatusGone }
