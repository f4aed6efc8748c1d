package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/incremental"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recordpages"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var (
	errMisfit  = errors.New("it is not like the records' own pages, so its details were left out")
	errNoIndex = errors.New("it says noindex, so its details were left out")
)

// detailReader gives a form's records their own pages and their documents.
type detailReader struct {
	*activeForm
	files  *formFiles
	output *output

	counts    detailCounts
	template  detailTemplate
	acting    actingLinks
	listed    listedRecords
	linkShape string // of a record on the latest page
}

// detailCounts are a form's records that were delivered without their own pages.
type detailCounts struct {
	Failed      int // the page could not be had or read
	Unaddressed int // no request that is safe and allowed leads to one
	Partial     int `json:",omitempty"` // the first page was read, but the rest is forbidden, needs a script, or is past a limit
}

// detailRequest is the request for a record's own page, if it has one that does not act.
func detailRequest(record response.Record, answer probe.Answer) (formmodel.Request, bool) {
	if page := weburl.WithoutFragment(record.URL); page != "" {
		return client.Get(page), page != answer.URL && !acting.Link(page, record.Title)
	}
	if private.Of(&answer).Open == nil {
		return formmodel.Request{}, false
	}
	request := private.Of(&answer).Open(record.ID)
	if request == nil {
		return formmodel.Request{}, false
	}
	// The control's name says what it does, as in "grid$ctl02$lnkDelete".
	control := weburl.Parameters("?" + string(request.Body)).Get("__EVENTTARGET")
	return *request, !acting.Address("http://host/?action=" + url.QueryEscape(control))
}

// addTo gives each record its own page and its documents, as far as the job wants them. That is done
// before the next query, since a link may only hold while the session has this answer. It commits them one
// by one, so that a crawl that is cut short repeats none of those requests. When the budget ends, the rest
// wait for the next run if there can be one, and are otherwise delivered as the answer listed them.
func (d *detailReader) addTo(ctx context.Context, q probe.Question, answer probe.Answer, records []response.Record) error {
	defer d.visit.client.KeepCopies()()
	spent, source := false, d.output.source(q, answer)
	for _, record := range records {
		before, failures := d.counts, d.counts.Failed+d.files.missing()
		stored, err := d.storedRecord(ctx, record.ID)
		if err != nil {
			return err
		}
		if !spent && d.visit.run.plan.Details {
			record, err = d.detailed(ctx, record, stored, answer)
			if spent = errors.Is(err, store.ErrBudget) && d.journal == nil; err != nil && !spent {
				d.counts = before
				return err
			}
		}
		if spent {
			d.counts.Failed = before.Failed + 1
		}
		_, hasPage := detailRequest(record, answer)
		hasPage = hasPage || record.URL == answer.URL
		// This comes before any stored links are added, since no page has just shown those to be harmless.
		if record.Files, err = d.files.of(ctx, record, stored, answer, d.counts == before || !hasPage); err != nil {
			d.counts = before
			return err
		}
		if d.counts != before {
			d.keepCounts()
			isUnread := d.counts.Partial == before.Partial && hasPage
			if isUnread && d.visit.refreshing {
				record = d.withStoredDetails(record, stored)
			}
		}
		if d.journal != nil && d.counts.Failed+d.files.missing() > failures {
			d.Write(incremental.Unread(d.form.ID, record.ID))
		}
		d.output.deliver(d.output.result(record, q.Query, source))
		if err := d.Commit(ctx); err != nil {
			return err
		}
	}
	return nil
}

// storedRecord is what the last run left of a record, or nil.
func (d *detailReader) storedRecord(ctx context.Context, id string) (*store.Result, error) {
	if !d.visit.refreshing {
		return nil, nil
	}
	stored, err := d.visit.stored(ctx, []string{id})
	return stored[id], err
}

// withStoredDetails gives a record whose own page was not read what the store has from that page. The
// stored fields have been through the recipe's columns already, so they are added after those.
func (d *detailReader) withStoredDetails(record response.Record, stored *store.Result) response.Record {
	d.visit.refresh.changes.NoteUnread(record.ID)
	if stored == nil {
		return record
	}
	d.output.keep(record.ID, stored.Fields)
	record.Title, record.Tables = cmp.Or(record.Title, stored.Title), stored.Tables
	record.Links = replay.WithStoredLinks(record.Links, stored.Links)
	if len(stored.Text) > len(record.Text) {
		record.Text = stored.Text
	}
	return record
}

// detailed returns the record as it is, and counts it, if its page may not be read, or fails.
func (d *detailReader) detailed(ctx context.Context, record response.Record, stored *store.Result, answer probe.Answer) (response.Record, error) {
	if record.URL != "" && record.URL == answer.URL && len(answer.Records) == 1 {
		resp := d.listed.only // the site jumped to its page
		if resp == nil || resp.URL != answer.URL {
			return record, nil
		}
		return d.withPages(ctx, record, stored, client.Get(resp.URL), resp, d.visit.client.Scan(resp).Page)
	}
	request, ok := detailRequest(record, answer)
	if !ok {
		d.counts.Unaddressed++
		return record, nil
	}
	if d.acting[request.URL] {
		d.counts.Unaddressed++
		d.visit.client.Problem(ctx, request.URL, errors.New("the link seems to act on the site, so its details were left out"))
		return record, nil
	}
	c, page := d.visit.client, request.URL
	resp, err := d.files.readOwnPage(ctx, response.Link{Text: record.Title, URL: page}, client.Request{Request: request, Referer: answer.URL})
	switch {
	case client.Refused(err):
		d.counts.Unaddressed++
		return record, client.EndsVisit(ctx, err)
	case err != nil:
		d.counts.Failed++
		return record, c.Survive(ctx, page, err)
	case !client.MayBeHTML(resp) && hadPage(record, stored):
		return d.withoutDetails(ctx, record, page, errMisfit), nil
	case !client.MayBeHTML(resp):
		return record, nil // a file, which has no details to read
	}
	start := c.Scan(resp)
	switch {
	case start.NoIndex:
		return d.withoutDetails(ctx, record, page, errNoIndex), nil
	case resp.URL != page && resp.URL == d.form.Model.Page && request.Method == http.MethodGet:
		return d.withoutDetails(ctx, record, page, errors.New("it led back to the form, so its details were left out")), nil
	}
	return d.withPages(ctx, record, stored, request, resp, start.Page)
}

// withPages reads a record's own page, which has come, and then its further ones.
func (d *detailReader) withPages(ctx context.Context, record response.Record, stored *store.Result, request formmodel.Request, resp *fetch.Response,
	start scan.Page,
) (response.Record, error) {
	r, page, x := d.visit.run, request.URL, d.asker.Exchange(request, resp)
	leave := r.terms.Parsing.Enter(ctx, resp.Body)
	full, err := d.visit.readDetails(ctx, record, x)
	var walk *recordpages.Walk
	if err == nil {
		walk = recordpages.Begin(full, recordpages.Page{Exchange: x, Scan: start, Read: full}, d.listed.addresses)
	}
	leave()
	if isUnreadable(err) {
		return d.withoutDetails(ctx, record, page, err), nil
	}
	if err != nil {
		return record, fmt.Errorf("read the details at %s: %w", weburl.Redact(page), err)
	}
	short, err := d.walkOn(ctx, walk, record)
	if err != nil {
		return record, err
	}
	full = walk.Record()
	full.Links = d.listed.withoutFrame(full.Links)
	stated := d.visit.recipe().Columns
	own := withoutListedFields(stored, record, stated)
	if short.wouldLose(full, own, len(stated) == 0) {
		d.counts.Failed++
		return record, nil
	}
	// A page that the site jumped to has been judged as an answer, and there is no row to hold it against.
	read, isAnswer := newDetailPage(record, full, start, resp.URL != page), resp == d.listed.only
	isMisfit := !isAnswer && !d.template.fits(read, record, own)
	if isMisfit || walk.HasBarePage() && lacksStored(full, own, len(stated) == 0) {
		return d.withoutDetails(ctx, record, page, errMisfit), nil
	}
	if !isAnswer {
		d.template.learn(read)
	}
	switch short {
	case broken:
		d.counts.Failed++
	case barred:
		d.counts.Partial++
	case allRead:
	}
	if columns.PickFromDetails(stated) {
		alone, err := d.readAlone(ctx, record, request, resp, start)
		if err != nil {
			return record, err
		}
		columns.AddDetails(full.Fields, record.Fields, alone.Read, stated)
	}
	return full, nil
}

func (d *detailReader) withoutDetails(ctx context.Context, record response.Record, page string, why error) response.Record {
	d.counts.Failed++
	d.visit.client.Problem(ctx, page, why)
	return record
}

// detailsKey is the journal's key for the counts.
const detailsKey = "details"

// keepCounts writes the counts with the next commit.
func (d *detailReader) keepCounts() {
	text, _ := json.Marshal(d.counts) // numbers always encode
	d.keepState(detailsKey, string(text))
}

// recallCounts takes up those of an earlier visit of this run.
func (d *detailReader) recallCounts(ctx context.Context) error {
	entry, err := d.recallState(ctx, detailsKey)
	if err != nil || entry == nil {
		return err
	}
	if err := json.Unmarshal([]byte(entry.Text), &d.counts); err != nil {
		return fmt.Errorf("the store's count of detail pages is damaged: %w", err)
	}
	return nil
}

// withGaps adds to a report the records that lack their details.
func (d *detailReader) withGaps(report probe.Report) probe.Report {
	lower := func(records int, detail string) {
		report = store.Lowered(report, probe.Gap{Cause: probe.GapDetails, Stated: report.Records, Read: max(report.Records-records, 0), Detail: detail})
	}
	if failed := d.counts.Failed; failed > 0 {
		lower(failed, english.Count(failed, "page")+" failed")
	}
	if unaddressed := d.counts.Unaddressed; unaddressed > 0 {
		report.Notes = append(report.Notes, english.Count(unaddressed, "record")+" had no page of their own that could be asked for")
	}
	if partial := d.counts.Partial; partial > 0 {
		lower(partial, english.Count(partial, "record")+" had a tab or further pages that could not be asked for")
	}
	return report
}
