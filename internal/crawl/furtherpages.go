package crawl

import (
	"context"
	"errors"
	"fmt"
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

func isUnreadable(err error) bool {
	return errors.Is(err, dom.ErrTooLarge) || errors.Is(err, dom.ErrNotHTML)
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

// readAlone reads one of a record's pages into a record that has nothing else.
func (d *detailReader) readAlone(ctx context.Context, record response.Record, request formmodel.Request, resp *fetch.Response, start scan.Page,
) (recordpages.Page, error) {
	r, x := d.visit.run, d.asker.Exchange(request, resp)
	defer r.terms.Parsing.Enter(ctx, resp.Body)()
	read, err := d.visit.readDetails(ctx, response.Record{ID: record.ID, URL: record.URL, Fields: map[string]string{}}, x)
	if err != nil {
		err = fmt.Errorf("read the details at %s: %w", weburl.Redact(request.URL), err)
	}
	return recordpages.Page{Exchange: x, Scan: start, Read: read}, err
}

// walkOn reads a record's tabs and the further pages of its tables. The error is one that ends the visit.
func (d *detailReader) walkOn(ctx context.Context, walk *recordpages.Walk, record response.Record) (short shortfall, _ error) {
	c := d.visit.client
	for {
		step, ok, limit := walk.Next()
		if limit != nil {
			c.Problem(ctx, record.URL, limit)
			return max(short, barred), nil
		}
		if !ok {
			return short, nil
		}
		missed, err := d.takeStep(ctx, walk, step, record)
		if err != nil {
			return short, err
		}
		short = max(short, missed)
	}
}

func (d *detailReader) takeStep(ctx context.Context, walk *recordpages.Walk, step recordpages.Step, record response.Record) (shortfall, error) {
	c, address := d.visit.client, step.Request.URL
	if isTab, isTried := d.listed.tabs[step.Tab()]; isTried && !isTab {
		return barred, nil // it may be a command, which must not be given for every record
	}
	resp, err := d.files.readOwnPage(ctx, response.Link{URL: address}, client.Request{Request: step.Request, Referer: step.Referer})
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
	page, err := d.readAlone(ctx, record, step.Request, resp, start.Page)
	if err != nil && !isUnreadable(err) {
		return broken, err
	}
	if err == nil {
		err = walk.Add(step, page)
		d.listed.noteTab(step.Tab(), err == nil && walk.IsLikeTab(page))
	}
	if err != nil {
		c.Problem(ctx, address, err)
		return broken, nil
	}
	return allRead, nil
}
