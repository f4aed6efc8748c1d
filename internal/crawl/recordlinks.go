package crawl

import (
	"github.com/hiddenweb-go/hiddenweb/frontier"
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
}

// note reads an answer that lists records.
func (acting actingLinks) note(page scan.Page, records []response.Record) {
	ofRecord := map[string]bool{}
	for _, record := range records {
		ofRecord[weburl.WithoutFragment(record.URL)] = true
	}
	for _, link := range page.Links {
		if ofRecord[link.URL] && frontier.Acts(link) {
			acting[link.URL] = true
		}
	}
	for _, control := range page.Controls {
		if ofRecord[control.URL] && (!control.MayBeRecord(len(records)) || frontier.Acts(control.Link)) {
			acting[control.URL] = true
		}
	}
}
