package crawl

import (
	"regexp"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// actingLinks are the links of a form's records that seem to act, by their words or their markup. A
// row's only link may be its "Reserve" button, and the record that the judge makes of it does not tell.
type actingLinks map[string]bool

// noteListed takes from an answer what is needed to read its records' own pages.
func (h *harvest) noteListed(resp *fetch.Response, records []response.Record) {
	var page scan.Page
	if client.MayBeHTML(resp) {
		page = scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	}
	h.acting.note(page, records)
	h.listed.note(resp, page, records)
	if len(records) > 0 {
		h.linkShape = shapeOf(records[0].URL)
	}
}

var numbers = regexp.MustCompile(`\d+`)

// shapeOf is the same for addresses that differ only in their numbers.
func shapeOf(address string) string { return numbers.ReplaceAllString(address, "0") }

// isLikeListed reports whether an address that no page of this run has shown is like the records' links, none of which acts.
func (h *harvest) isLikeListed(address string) bool {
	return len(h.acting) == 0 && shapeOf(address) == h.linkShape
}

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
