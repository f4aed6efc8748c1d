package response

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// offerMemory is what a form's answers have shown of their template, and of the links in their rows.
type offerMemory struct {
	templates map[uint64]bool
	labels    map[uint64]bool // of the links beside the records, by tabName
	rows      int
	rowsWith  map[string]int // by the stem of a link's address
}

const maxStems = 256

// otherTemplate is the verdict on a page that a link led to, and whose list is not the form's own.
var otherTemplate = Judgement{Verdict: Empty, Cause: Unrecognised, Reason: "the page lists no records like the search's"}

// followsOffer reports whether the page was reached by a link of an answer. The query then names that link beside the fields.
func (x *Exchange) followsOffer() bool {
	for name := range x.Query {
		isButton := func(b formmodel.Button) bool { return b.Name == name }
		if x.Form != nil && x.Form.Field(name) == nil && !slices.ContainsFunc(x.Form.Buttons, isButton) {
			return true
		}
	}
	return false
}

// noTemplate is the template of data, and of a page without a list. No answer is remembered by it.
const noTemplate = 0

// template is the same for lists that stand in the same place, under the same column heads.
func (a *answer) template() uint64 {
	if len(a.list.Items) == 0 {
		return noTemplate
	}
	if header := region.Header(a.page, a.list.Items[0].First); header != nil {
		return a.list.Path ^ hashText(strings.Join(lang.Read(a.page.Raw(header)).Words, " "))
	}
	return a.list.Path
}

// ledElsewhere reports whether a link led to this page, and its template is unlike those of the form's own
// answers, if it has had any.
func (x *Exchange) ledElsewhere(template uint64) bool {
	if x.Memory == nil || len(x.Memory.offers.templates) == 0 {
		return false
	}
	return x.followsOffer() && !x.Memory.offers.templates[template]
}

// readOffers lists the links that may lead to further records.
func (a *answer) readOffers(out *Judgement) {
	// A link may have led to any page of the site, and that page's links are not the search's.
	isElsewhere := a.followsOffer() && out.Verdict != Results
	if out.Verdict == Blocked || out.Cause == Unavailable || a.Form == nil || isElsewhere {
		return
	}
	hasList := out.Verdict == Results && len(a.list.Items) > 0
	asked := paging.Answer{
		Form: a.Form, Query: a.Query, Request: a.Request, Page: a.Page,
		InRecord: func(n *outline.Node) bool { return hasList && a.inRecord(n) },
	}
	if hasList {
		asked.First, asked.Last = a.list.Items[0].First, a.list.Items[len(a.list.Items)-1].Last
		asked.RecordLink = a.list.Items[0].Link
	}
	for _, link := range paging.Offers(a.page, asked) {
		private.Of(out).Offers = append(private.Of(out).Offers, handoff.Offer{Label: link.Label, URL: link.URL, IsBeside: link.IsBeside, Shows: link.Shows})
	}
	if hasList && a.Memory != nil {
		a.Memory.offers.learnTemplate(a)
		a.Memory.offers.learnLabels(private.Of(out).Offers)
		private.Of(out).Offers = append(private.Of(out).Offers, a.folds()...)
	}
	// A tab that only a script or a postback opens is not tried, so its count is known to be left.
	if tabs, ok := paging.ReadTabs(a.page, asked); ok && tabs.Open >= len(out.Records) && out.Verdict != Error {
		out.Unread += tabs.Closed
	}
}

func (m *offerMemory) learnLabels(offers []handoff.Offer) {
	if m.labels == nil {
		m.labels = map[uint64]bool{}
	}
	for _, offer := range offers {
		if len(m.labels) < maxStems && strings.ContainsFunc(offer.Label, unicode.IsLetter) {
			m.labels[tabName(offer.Label)] = true
		}
	}
}

func (m *offerMemory) learnTemplate(a *answer) {
	if m.templates == nil {
		m.templates, m.rowsWith = map[uint64]bool{}, map[string]int{}
	}
	if len(m.templates) < maxPlaces && !a.followsOffer() {
		m.templates[a.template()] = true
	}
}

var (
	// countingLabel matches "See all 3 editions" and "Further entries: 12", but no year or reference.
	countingLabel = regexp.MustCompile(`\pL.*(?:^|[\s(:+])\d{1,3}\)?(?:$|\s)|^[+(]?\d{1,3}\)?\s+\pL|\d{1,3}[件个個개]`)
)

// folds are the links in records that may hide further ones, as when a catalogue shows one hit for all
// the editions of a work. Such a link counts what it hides, and only some rows have one. That tells it
// from a record's own link, and from "12 votes", which every row has.
func (a *answer) folds() (offers []handoff.Offer) {
	m := &a.Memory.offers
	var counting []*outline.Node
	for _, item := range a.list.Items {
		m.rows++
		last := ""
		for i := item.First.Index; i < item.Last.End; i++ {
			n := &a.page.Nodes[i]
			if n.Href == "" {
				continue
			}
			if stem := kindOfLink(n); stem != last && (m.rowsWith[stem] > 0 || len(m.rowsWith) < maxStems) {
				last = stem
				m.rowsWith[strings.Clone(stem)]++
			}
			counting = append(counting, n)
		}
	}
	for _, n := range counting {
		if offer, ok := a.fold(n); ok {
			offers = append(offers, offer)
		}
	}
	return offers
}

// kindOfLink is the same for links that differ only in their last part, or in a number such as the month that they are filed under.
func kindOfLink(n *outline.Node) string { return words.WithoutDigits(region.Stem(n.Href)) }

func (a *answer) fold(n *outline.Node) (_ handoff.Offer, ok bool) {
	m, label := &a.Memory.offers, a.page.Label(n)
	with := m.rowsWith[kindOfLink(n)]
	isInSomeRows := with > 0 && 10*with <= 7*m.rows
	if !isInSomeRows && !strings.ContainsAny(label, "0123456789") {
		return handoff.Offer{}, false
	}
	label = outline.Line(label)
	counts, saysEditions := countingLabel.MatchString(label), lang.OtherEditions.In(lang.Read(label).Terms)
	isFold := isInSomeRows && (counts || saysEditions) || counts && saysEditions && !a.isRecordLink(n)
	if !isFold {
		return handoff.Offer{}, false
	}
	url := weburl.WithoutFragment(a.page.Resolve(n.Href))
	if weburl.Site(url) != weburl.Site(a.URL) || paging.MayAct(a.page, n) || region.Acts(a.page, n, n.Href) {
		return handoff.Offer{}, false
	}
	path := weburl.Split(url).Path
	shows := saysEditions || path == weburl.Split(a.URL).Path || strings.HasSuffix(label, ")") || paging.SaysShows(label, n.Attr("class"), path)
	return handoff.Offer{Label: strings.Clone(label), URL: strings.Clone(url), InRecord: true, Shows: shows}, true
}

func (a *answer) isRecordLink(n *outline.Node) bool {
	return slices.ContainsFunc(a.list.Items, func(item region.Item) bool { return item.Link == n })
}

// look is the same for pages that say the same, apart from their numbers and from what was asked.
func (a *answer) look() (sum uint64) {
	asked := a.withChoices(a.asked)
	lines := map[uint64]bool{}
	for i := range a.notices {
		n := &a.notices[i]
		if n.node.Zone&(outline.Chrome|outline.Aside) != 0 {
			continue
		}
		if line := wording(a.echoedIn(n.text, asked), n); !lines[line] {
			lines[line] = true
			sum += line
		}
	}
	return sum
}

// listsOnlyTabs reports whether the list has a few items, each of them just a link back to this page's address. Tabs may
// be written in the same elements as the records, and are still there when nothing matches.
func (a *answer) listsOnlyTabs() bool {
	const maxTabs = 8
	here := weburl.Split(a.URL).Path
	return len(a.list.Items) <= maxTabs && !slices.ContainsFunc(a.list.Items, func(item region.Item) bool {
		isLink := item.Link != nil && item.Link.Len() >= len(strings.TrimSpace(a.page.Text[item.First.From:item.Last.To]))
		return !isLink || weburl.Split(a.page.Resolve(item.Link.Href)).Path != here
	})
}

// listsKnownTabs reports whether those links have stood beside the records of an earlier answer.
func (a *answer) listsKnownTabs() bool {
	return a.Memory != nil && len(a.list.Items) > 0 && a.listsOnlyTabs() && !slices.ContainsFunc(a.list.Items, func(item region.Item) bool {
		return !a.Memory.offers.labels[tabName(a.page.Label(item.Link))]
	})
}

// tabName is a tab's label without its count.
func tabName(label string) uint64 { return hashText(strings.TrimRight(label, " ()0123456789.,")) }
