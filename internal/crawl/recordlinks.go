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

// note reads an answer that lists records.
func (acting actingLinks) note(resp *fetch.Response, records []response.Record) {
	if !client.MayBeHTML(resp) {
		return
	}
	ofRecord := map[string]bool{}
	for _, record := range records {
		ofRecord[weburl.WithoutFragment(record.URL)] = true
	}
	page := scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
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
