package response

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A catalogue may show one hit for all the editions of a work, with a link such as "See all 3 editions". Such a link
// is called a fold here, since further records are folded away behind it. This file finds the folds in a list's rows,
// and offers them to the crawl.

var (
	// countingLabel matches "See all 3 editions" and "Further entries: 12", but no year or reference.
	countingLabel = regexp.MustCompile(`\pL.*(?:^|[\s(:+])\d{1,3}\)?(?:$|\s)|^[+(]?\d{1,3}\)?\s+\pL|\d{1,3}[件个個개]`)
)

// folds are the links in records that may hide further ones. Such a link counts what it hides, and only some rows
// have one. That tells it from a record's own link, and from "12 votes", which every row has.
func (o offerReader) folds() (offers []handoff.Offer) {
	m := o.memory
	var counting []*outline.Node
	for _, item := range o.list.Items {
		m.rows++
		last := ""
		for i := item.First.Index; i < item.Last.End; i++ {
			n := &o.page.Nodes[i]
			if n.Href == "" {
				continue
			}
			if stem := kindOfLink(n); stem != last && (m.rowsWith[stem] > 0 || len(m.rowsWith) < maxKinds) {
				last = stem
				m.rowsWith[strings.Clone(stem)]++
			}
			counting = append(counting, n)
		}
	}
	for _, n := range counting {
		if offer, ok := o.fold(n); ok {
			offers = append(offers, offer)
		}
	}
	return offers
}

// kindOfLink is the same for links that differ only in their last part, or in a number such as the month that they are filed under.
func kindOfLink(n *outline.Node) string { return words.WithoutDigits(region.Stem(n.Href)) }

// fold returns the offer that a link in a record makes. It reports false if the link is no fold, or may act.
func (o offerReader) fold(n *outline.Node) (_ handoff.Offer, ok bool) {
	m, label := o.memory, o.page.Label(n)
	with := m.rowsWith[kindOfLink(n)]
	isInSomeRows := with > 0 && 10*with <= 7*m.rows // In at most 70% of them.
	if !isInSomeRows && !strings.ContainsAny(label, "0123456789") {
		return handoff.Offer{}, false
	}
	label = outline.Line(label)
	counts, saysEditions := countingLabel.MatchString(label), lang.OtherEditions.In(lang.Read(label).Terms)
	isFold := counts || saysEditions
	if !isInSomeRows {
		// A link that every row has needs both signs, and must not be the record's own.
		isFold = counts && saysEditions && !o.isRecordLink(n)
	}
	if !isFold {
		return handoff.Offer{}, false
	}
	url := weburl.WithoutFragment(o.page.Resolve(n.Href))
	if weburl.Site(url) != weburl.Site(o.URL) || paging.MayAct(o.page, n) || region.Acts(o.page, n, n.Href) {
		return handoff.Offer{}, false
	}
	path := weburl.Split(url).Path
	// A link back to the search, or one that ends in a count such as "(3)", plainly only shows records.
	looksLikeListing := path == weburl.Split(o.URL).Path || strings.HasSuffix(label, ")")
	shows := saysEditions || looksLikeListing || paging.SaysShows(label, n.Attr("class"), path)
	return handoff.Offer{Label: strings.Clone(label), URL: strings.Clone(url), InRecord: true, Shows: shows}, true
}

func (o offerReader) isRecordLink(n *outline.Node) bool {
	return slices.ContainsFunc(o.list.Items, func(item region.Item) bool { return item.Link == n })
}
