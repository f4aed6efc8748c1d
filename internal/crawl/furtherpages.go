package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recordpages"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// shortfall is why a record's further pages were not all read. A later one outweighs an earlier.
type shortfall uint8

const (
	allRead shortfall = iota
	barred            // a page is forbidden, needs a script or is past a limit, so asking again would not help
	broken            // one failed, so what the store has from it still holds
)

// wouldLose reports whether a reading with this shortfall must not replace the stored one, which may be nil.
// A record that was barred from the same pages last time loses nothing, so its other pages are kept current.
func (s shortfall) wouldLose(full response.Record, stored *store.Result, hasSiteNames bool) bool {
	if s == allRead || stored == nil {
		return false
	}
	hasFewerPages := strings.Count(full.Text, "\n") < strings.Count(stored.Text, "\n") // each page is a line of the text
	return s == broken || hasFewerPages || lacksStored(full, stored, hasSiteNames)
}

// readAlone reads one of a record's pages into a record that has nothing else.
func (h *harvest) readAlone(ctx context.Context, record response.Record, request formmodel.Request, resp *fetch.Response, start scan.Page,
) (recordpages.Page, error) {
	r, x := h.visit.run, h.asker.Exchange(request, resp)
	defer r.terms.Parsing.Enter(ctx, resp.Body)()
	read, err := h.visit.readDetails(ctx, response.Record{ID: record.ID, URL: record.URL, Fields: map[string]string{}}, x)
	if err != nil {
		err = fmt.Errorf("read the details at %s: %w", weburl.Redact(request.URL), err)
	}
	return recordpages.Page{Exchange: x, Scan: start, Read: read}, err
}

func isUnreadable(err error) bool {
	return errors.Is(err, dom.ErrTooLarge) || errors.Is(err, dom.ErrNotHTML)
}

// walkOn reads a record's tabs and the further pages of its tables. The error is one that ends the visit.
func (h *harvest) walkOn(ctx context.Context, walk *recordpages.Walk, record response.Record) (short shortfall, _ error) {
	c := h.visit.client
	for {
		step, ok, limit := walk.Next()
		if limit != nil {
			c.Problem(ctx, record.URL, limit)
			return max(short, barred), nil
		}
		if !ok {
			return short, nil
		}
		missed, err := h.takeStep(ctx, walk, step, record)
		if err != nil {
			return short, err
		}
		short = max(short, missed)
	}
}

func (h *harvest) takeStep(ctx context.Context, walk *recordpages.Walk, step recordpages.Step, record response.Record) (shortfall, error) {
	c, address := h.visit.client, step.Request.URL
	if isTab, isTried := h.listed.tabs[step.Tab()]; isTried && !isTab {
		return barred, nil // it may be a command, which must not be given for every record
	}
	resp, err := h.readOwnPage(ctx, response.Link{URL: address}, client.Request{Request: step.Request, Referer: step.Referer})
	switch {
	case client.Refused(err):
		return barred, client.EndsVisit(ctx, err)
	case err != nil:
		return broken, c.Survive(ctx, address, err)
	case !client.MayBeHTML(resp):
		walk.AddFile(step)
		return allRead, nil
	}
	start := c.Scan(resp)
	if start.NoIndex {
		c.Problem(ctx, address, errNoIndex)
		return barred, nil
	}
	page, err := h.readAlone(ctx, record, step.Request, resp, start.Page)
	if err != nil && !isUnreadable(err) {
		return broken, err
	}
	if err == nil {
		err = walk.Add(step, page)
		h.listed.noteTab(step.Tab(), err == nil && walk.IsLikeTab(page))
	}
	if err != nil {
		c.Problem(ctx, address, err)
		return broken, nil
	}
	return allRead, nil
}

// lacksStored reports whether the store has labelled values or rows of a record that a new reading lacks.
// stored is without its listed fields, or nil. Under stated columns, its fields have other names than the site's.
func lacksStored(full response.Record, stored *store.Result, hasSiteNames bool) bool {
	if stored == nil {
		return false
	}
	rows := func(r response.Record) (count int) {
		for _, table := range r.Tables {
			count += len(table.Rows)
		}
		return count
	}
	for name := range stored.Fields {
		if _, has := full.Fields[name]; !has && hasSiteNames {
			return true
		}
	}
	return rows(full) < rows(stored.Record) || 10*len(full.Text) < 9*len(stored.Text)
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
	if l.only = nil; len(records) == 1 && records[0].URL == weburl.WithoutFragment(resp.URL) {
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
