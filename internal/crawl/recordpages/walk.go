// Package recordpages reads a record that a site spreads over several pages: tabs, and tables with pagers of their own.
//
// A [Walk] sends nothing. Show it the record's first page, fetch what [Walk.Next] asks for, and show it that.
// It asks only for addresses that keep the record's key (address.go), so it cannot wander into other records.
// Tabs are those of the first page (tabs.go), and each page is joined to the rest in join.go.
package recordpages

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// MaxPages bounds the further pages of one record.
const MaxPages = 100

// The reasons why a record is left in part.
var (
	ErrTooLong = fmt.Errorf("the limit is %d further pages and %d cells for a record, so the rest was left out", MaxPages, maxCells)
	ErrNotice  = errors.New("it is not a page of the record, so a part of its details was left out")
	ErrScript  = errors.New("only a script turns its table's pages, so a part of its details was left out")
)

// Page is one that came, and what was read from it alone.
type Page struct {
	*response.Exchange
	Scan scan.Page
	Read response.Record // for the first page, it may have the row's values too
}

// Step is a further page of the record.
type Step struct {
	Request formmodel.Request
	Referer string

	tab     string   // the label of the tab that it is, or that it goes on with
	number  int      // in its pager, from 1
	changed []string // the parts of the address that differ from the page before
	tables  int      // on the page before
}

// Tab is the label of the tab that the step opens, or empty if it only turns a table's page.
func (s Step) Tab() string {
	if s.number > 1 {
		return ""
	}
	return s.tab
}

// Walk goes through the pages of one record, and joins them.
type Walk struct {
	key   key
	first Page
	whole joined

	queue     []Step
	asked     map[string]bool
	pageParts []string // the parts of addresses that number the pages
	taken     int
	isStuck   bool // some pager could not be used
	hasBare   bool // some page had no labels and no tables
}

// Begin starts at the record's own page. record has that page read into it, and listed are the addresses of some records.
func Begin(record response.Record, first Page, listed []string) *Walk {
	w := &Walk{key: keyOf(first.URL, listed), first: first, whole: newJoined(record), asked: map[string]bool{first.URL: true}}
	w.discover(Step{number: 1}, first, true)
	w.hasBare = len(w.queue) > 0 && isBare(first.Read)
	return w
}

// Next is the page to fetch. It is false at the end, with an error if the record goes on beyond that.
func (w *Walk) Next() (Step, bool, error) {
	switch {
	case len(w.queue) == 0 && w.isStuck:
		return Step{}, false, ErrScript
	case len(w.queue) == 0:
		return Step{}, false, nil
	case w.taken == MaxPages || w.whole.cells > maxCells:
		return Step{}, false, ErrTooLong
	}
	step := w.queue[0]
	w.queue, w.taken = w.queue[1:], w.taken+1
	return step, true, nil
}

// Add takes in the page that a step brought. It returns [ErrNotice] if the site sent something else in its place.
func (w *Walk) Add(step Step, page Page) error {
	if !w.key.isIn(page.URL) || w.isNotice(page) {
		return ErrNotice
	}
	if step.number > 1 && w.isOtherRecord(page.Read) { // "Next" led to the next record, by an address relative to this one
		return nil
	}
	w.hasBare = w.hasBare || isBare(page.Read) || step.tables > len(page.Read.Tables)
	if w.whole.add(page.Read, step) {
		w.discover(step, page, false)
	}
	return nil
}

// IsLikeTab reports whether a page has labelled values, or leads back to the record's other tabs. The reply to a command has neither.
func (w *Walk) IsLikeTab(page Page) bool {
	return !isBare(page.Read) || slices.ContainsFunc(page.Scan.Links, func(link frontier.Link) bool { return w.key.isIn(link.URL) })
}

// AddFile says that a step led to a document, which is one of the record's links.
func (w *Walk) AddFile(step Step) {
	delete(w.asked, step.Request.URL)
	if link := (response.Link{Text: step.tab, URL: step.Request.URL}); !slices.Contains(w.whole.Links, link) {
		w.whole.Links = append(w.whole.Links, link)
	}
}

// Record is all that has been read. The links between its pages are not among its own.
func (w *Walk) Record() response.Record {
	r := w.whole.Record
	if w.taken > 0 {
		hasOwn := false
		r.Links = slices.DeleteFunc(slices.Clone(r.Links), func(l response.Link) bool {
			if l.URL == r.URL && !hasOwn {
				hasOwn = true
				return false
			}
			return w.asked[weburl.WithoutFragment(l.URL)] || w.isPageLink(l)
		})
	}
	return r
}

// isPageLink holds for a link to some page of a table that has been read, such as its first.
func (w *Walk) isPageLink(l response.Link) bool {
	if !w.key.isIn(l.URL) {
		return false
	}
	for address := range w.asked {
		changed := changedParts(address, l.URL)
		if len(changed) == 1 && slices.Contains(w.pageParts, changed[0]) {
			return true
		}
	}
	return false
}

// HasBarePage reports whether some page lacked labelled values, as an empty tab does, but a notice too.
func (w *Walk) HasBarePage() bool { return w.hasBare }

// discover queues the further pages that a page leads to.
func (w *Walk) discover(from Step, page Page, withTabs bool) {
	// The scan has left out the links whose markup says that they act. Most pages have none that
	// could lead on, and need no second look.
	ways := map[string]bool{} // the page's links that keep the record's key, and have not been asked for
	consider := func(link frontier.Link) {
		if w.key.isIn(link.URL) && !w.asked[link.URL] {
			ways[link.URL] = true
		}
	}
	for _, link := range page.Scan.Links {
		consider(link)
	}
	for _, control := range page.Scan.Controls {
		if control.Sign == scan.NoFollow {
			consider(control.Link)
		}
	}
	if len(ways) == 0 && (len(page.Read.Tables) == 0 || !hasScriptedLinks(page.Body)) {
		return
	}
	doc, err := dom.Parse(page.URL, dom.ContentType(page.Header), page.Body)
	if err != nil {
		return // only another reader than ours has got anything from it
	}
	p := outline.New(doc)
	w.queuePagers(from, page, p, ways)
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if !withTabs || n.Href == "" {
			continue
		}
		address := weburl.WithoutFragment(p.Resolve(n.Href))
		if !ways[address] || w.asked[address] || !isTab(p, n) {
			continue
		}
		if w.asked[address] = true; !isMarkedCurrent(p, n) {
			request := formmodel.Request{Method: http.MethodGet, URL: address}
			w.queue = append(w.queue, Step{Request: request, Referer: page.URL, tab: outline.Line(p.Label(n)), number: 1})
		}
	}
}

func hasScriptedLinks(body []byte) bool {
	return bytes.Contains(body, []byte("javascript:")) || bytes.Contains(body, []byte("onclick"))
}

// isMarkedCurrent holds for the tab that the page in hand is, under another address.
func isMarkedCurrent(p *outline.Page, link *outline.Node) bool {
	if p.Raw(link.Parent) == p.Raw(link) {
		link = link.Parent
	}
	return isCurrent(p, link)
}

// queuePagers puts the next page of each of a page's tables first in the queue, since a site may keep in the
// session which tab is open. A later page has all the pagers again, and only the one that led there is followed.
func (w *Walk) queuePagers(from Step, page Page, p *outline.Page, ways map[string]bool) {
	answer := paging.Answer{Request: page.Request, Page: from.number, InRecord: func(*outline.Node) bool { return false }}
	if at := slices.IndexFunc(p.Nodes, func(n outline.Node) bool { return n.Tag == atom.Th }); at >= 0 {
		answer.First, answer.Last = &p.Nodes[at], &p.Nodes[at]
	}
	var steps []Step
	isScripted := false
	for _, c := range paging.Read(p, answer).Candidates() {
		if c.Request == nil {
			isScripted = isScripted || c.Scripted && len(page.Read.Tables) > 0
			continue
		}
		step := Step{Request: *c.Request, Referer: page.URL, tab: from.tab, number: from.number + 1, tables: len(page.Read.Tables)}
		address := weburl.WithoutFragment(step.Request.URL)
		if step.Request.Method == http.MethodPost {
			if w.key.isIn(address) && len(steps) == 0 && step.tables > 0 {
				steps = append(steps, step)
			}
			continue
		}
		step.changed = changedParts(page.URL, address)
		isSamePager := len(from.changed) == 0 || slices.ContainsFunc(step.changed, func(name string) bool { return slices.Contains(from.changed, name) })
		// A script's request is no link, so the scan has not seen it.
		isWay := ways[address] || w.key.isIn(address) && !isLinkOf(page.Scan, address)
		if isWay && isSamePager && !w.asked[address] {
			w.asked[address], steps = true, append(steps, step)
			w.pageParts = append(w.pageParts, slices.DeleteFunc(slices.Clone(step.changed), func(name string) bool {
				value, _ := valueOf(partsOf(address), name)
				return !words.HasDigit(value)
			})...)
		}
	}
	w.isStuck = w.isStuck || isScripted && len(steps) == 0
	w.queue = append(steps, w.queue...)
}

func isLinkOf(page scan.Page, address string) bool {
	return slices.ContainsFunc(page.Links, func(l frontier.Link) bool { return l.URL == address }) ||
		slices.ContainsFunc(page.Controls, func(c scan.Control) bool { return c.URL == address })
}
