package response

import (
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// An answer has links besides its pager that may lead to further records: tabs, letters, "include expired". These are
// its offers. This file lists them, so that a crawl can try each kind before it claims to have seen everything.

// offerMemory is what a form's answers have shown of their template, and of the links in their rows.
type offerMemory struct {
	templates map[uint64]bool // of the form's own answers, by [listTemplate]
	labels    map[uint64]bool // of the links beside the records, by [tabName]
	rows      int             // that have been seen
	rowsWith  map[string]int  // how many of them had a link of each kind, by [kindOfLink]
}

// maxKinds bounds the kinds of link, label or button that are remembered.
const maxKinds = 256

// offerReader finds the links of an answer that may lead to further records.
type offerReader struct {
	*answer
	memory *offerMemory // may be nil
}

func newOfferReader(a *answer) offerReader {
	if a.Memory == nil {
		return offerReader{answer: a}
	}
	return offerReader{a, &a.Memory.offers}
}

// readOffers lists the links that may lead to further records.
func (o offerReader) readOffers(out *Judgement) {
	if o.Form == nil || out.Verdict == Blocked || out.Cause == Unavailable {
		return
	}
	// A link may have led to any page of the site, and that page's links are not the search's.
	if followsOffer(o.Exchange) && out.Verdict != Results {
		return
	}
	hasList := out.Verdict == Results && len(o.list.Items) > 0
	asked := paging.Answer{
		Form: o.Form, Query: o.Query, Request: o.Request, Page: o.Page,
		InRecord: func(n *outline.Node) bool { return hasList && o.inRecord(n) },
	}
	if hasList {
		asked.First, asked.Last = o.list.Items[0].First, o.list.Items[len(o.list.Items)-1].Last
		asked.RecordLink = o.list.Items[0].Link
	}
	for _, link := range paging.Offers(o.page, asked) {
		private.Of(out).Offers = append(private.Of(out).Offers, handoff.Offer{Label: link.Label, URL: link.URL, IsBeside: link.IsBeside, Shows: link.Shows})
	}
	if hasList && o.memory != nil {
		o.memory.learnTemplate(o.answer)
		o.memory.learnLabels(private.Of(out).Offers)
		private.Of(out).Offers = append(private.Of(out).Offers, o.folds()...)
	}
	// A tab that only a script or a postback opens is not tried, so its count is known to be left.
	if tabs, ok := paging.ReadTabs(o.page, asked); ok && tabs.Open >= len(out.Records) && out.Verdict != Error {
		out.Unread += tabs.Closed
	}
}

func (m *offerMemory) learnLabels(offers []handoff.Offer) {
	if m.labels == nil {
		m.labels = map[uint64]bool{}
	}
	for _, offer := range offers {
		if len(m.labels) < maxKinds && strings.ContainsFunc(offer.Label, unicode.IsLetter) {
			m.labels[tabName(offer.Label)] = true
		}
	}
}

func (m *offerMemory) learnTemplate(a *answer) {
	if m.templates == nil {
		m.templates, m.rowsWith = map[uint64]bool{}, map[string]int{}
	}
	if len(m.templates) < maxPlaces && !followsOffer(a.Exchange) {
		m.templates[listTemplate(a)] = true
	}
}

// tabName is a tab's label without its count.
func tabName(label string) uint64 { return hashText(strings.TrimRight(label, " ()0123456789.,")) }
