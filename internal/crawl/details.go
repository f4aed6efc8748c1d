package crawl

import (
	"cmp"
	"context"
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
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var (
	errMisfit  = errors.New("it is not like the records' own pages, so its details were left out")
	errNoIndex = errors.New("it says noindex, so its details were left out")
)

// detailCounts are a form's records that were delivered without their own pages.
type detailCounts struct {
	Failed      int // the page could not be had or read
	Unaddressed int // no request that is safe and allowed leads to one
	Partial     int `json:",omitempty"` // the first page was read, but the rest is forbidden, needs a script, or is past a limit
}

// detailGaps counts the records of this run, with its earlier visits, that lack their details.
func (h *harvest) detailGaps() (failed, unaddressed int) {
	return h.details.Failed, h.details.Unaddressed
}

// addDetails gives each record its own page and its documents, as far as the job wants them. That is done
// before the next query, since a link may only hold while the session has this answer. It commits them one
// by one, so that a crawl that is cut short repeats none of those requests. When the budget ends, the rest
// wait for the next run if there can be one, and are otherwise delivered as the answer listed them.
func (h *harvest) addDetails(ctx context.Context, q probe.Question, answer probe.Answer, records []response.Record) error {
	if len(records) > 0 {
		h.noteUnfinished(q, answer.Records)
	}
	defer h.visit.client.KeepCopies()()
	spent, source := false, h.source(q, answer)
	for _, record := range records {
		before, failures := h.details, h.details.Failed+h.missingFiles()
		stored, err := h.storedRecord(ctx, record.ID)
		if err != nil {
			return err
		}
		if !spent && h.visit.run.plan.Details {
			record, err = h.detailed(ctx, record, stored, answer)
			if spent = errors.Is(err, store.ErrBudget) && h.journal == nil; err != nil && !spent {
				h.details = before
				return err
			}
		}
		if spent {
			h.details.Failed = before.Failed + 1
		}
		_, hasPage := detailRequest(record, answer)
		hasPage = hasPage || record.URL == answer.URL
		// This comes before any stored links are added, since no page has just shown those to be harmless.
		if record.Files, err = h.filesOf(ctx, record, stored, answer, h.details == before || !hasPage); err != nil {
			h.details = before
			return err
		}
		if h.details != before {
			h.noteDetails()
			isUnread := h.details.Partial == before.Partial && hasPage
			if isUnread && h.visit.refreshing {
				record = h.withStoredDetails(record, stored)
			}
		}
		if h.journal != nil && h.details.Failed+h.missingFiles() > failures {
			h.Write(incremental.Unread(h.form.ID, record.ID))
		}
		h.deliver(h.result(record, q.Query, source))
		if err := h.Commit(ctx); err != nil {
			return err
		}
	}
	return nil
}

// storedRecord is what the last run left of a record, or nil.
func (h *harvest) storedRecord(ctx context.Context, id string) (*store.Result, error) {
	if !h.visit.refreshing {
		return nil, nil
	}
	stored, err := h.visit.stored(ctx, []string{id})
	return stored[id], err
}

// withStoredDetails gives a record whose own page was not read what the store has from that page. The
// stored fields have been through the recipe's columns already, so they are added after those.
func (h *harvest) withStoredDetails(record response.Record, stored *store.Result) response.Record {
	h.visit.changes.NoteUnread(record.ID)
	if stored == nil {
		return record
	}
	h.output.keep(record.ID, stored.Fields)
	record.Title, record.Tables = cmp.Or(record.Title, stored.Title), stored.Tables
	record.Links = replay.WithStoredLinks(record.Links, stored.Links)
	if len(stored.Text) > len(record.Text) {
		record.Text = stored.Text
	}
	return record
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

// detailed returns the record as it is, and counts it, if its page may not be read, or fails.
func (h *harvest) detailed(ctx context.Context, record response.Record, stored *store.Result, answer probe.Answer) (response.Record, error) {
	if record.URL != "" && record.URL == answer.URL && len(answer.Records) == 1 {
		resp := h.listed.only // the site jumped to its page
		if resp == nil || resp.URL != answer.URL {
			return record, nil
		}
		return h.withPages(ctx, record, stored, client.Get(resp.URL), resp, h.visit.client.Scan(resp).Page)
	}
	request, ok := detailRequest(record, answer)
	if !ok {
		h.details.Unaddressed++
		return record, nil
	}
	if h.acting[request.URL] {
		h.details.Unaddressed++
		h.visit.client.Problem(ctx, request.URL, errors.New("the link seems to act on the site, so its details were left out"))
		return record, nil
	}
	c, page := h.visit.client, request.URL
	resp, err := h.readOwnPage(ctx, response.Link{Text: record.Title, URL: page}, client.Request{Request: request, Referer: answer.URL})
	switch {
	case client.Refused(err):
		h.details.Unaddressed++
		return record, client.EndsVisit(ctx, err)
	case err != nil:
		h.details.Failed++
		return record, c.Survive(ctx, page, err)
	case !client.MayBeHTML(resp) && hadPage(record, stored):
		return h.withoutDetails(ctx, record, page, errMisfit), nil
	case !client.MayBeHTML(resp):
		return record, nil // a file, which has no details to read
	}
	start := c.Scan(resp)
	switch {
	case start.NoIndex:
		return h.withoutDetails(ctx, record, page, errNoIndex), nil
	case resp.URL != page && resp.URL == h.form.Model.Page && request.Method == http.MethodGet:
		return h.withoutDetails(ctx, record, page, errors.New("it led back to the form, so its details were left out")), nil
	}
	return h.withPages(ctx, record, stored, request, resp, start.Page)
}

// withPages reads a record's own page, which has come, and then its further ones.
func (h *harvest) withPages(ctx context.Context, record response.Record, stored *store.Result, request formmodel.Request, resp *fetch.Response,
	start scan.Page,
) (response.Record, error) {
	r, page, x := h.visit.run, request.URL, h.asker.Exchange(request, resp)
	leave := r.terms.Parsing.Enter(ctx, resp.Body)
	full, err := h.visit.readDetails(ctx, record, x)
	var walk *recordpages.Walk
	if err == nil {
		walk = recordpages.Begin(full, recordpages.Page{Exchange: x, Scan: start, Read: full}, h.listed.addresses)
	}
	leave()
	if isUnreadable(err) {
		return h.withoutDetails(ctx, record, page, err), nil
	}
	if err != nil {
		return record, fmt.Errorf("read the details at %s: %w", weburl.Redact(page), err)
	}
	short, err := h.walkOn(ctx, walk, record)
	if err != nil {
		return record, err
	}
	full = walk.Record()
	full.Links = h.listed.withoutFrame(full.Links)
	stated := h.visit.recipe().Columns
	own := withoutListedFields(stored, record, stated)
	if short.wouldLose(full, own, len(stated) == 0) {
		h.details.Failed++
		return record, nil
	}
	// A page that the site jumped to has been judged as an answer, and there is no row to hold it against.
	read, isAnswer := newDetailPage(record, full, start, resp.URL != page), resp == h.listed.only
	isMisfit := !isAnswer && !h.template.fits(read, record, own)
	if isMisfit || walk.HasBarePage() && lacksStored(full, own, len(stated) == 0) {
		return h.withoutDetails(ctx, record, page, errMisfit), nil
	}
	if !isAnswer {
		h.template.learn(read)
	}
	switch short {
	case broken:
		h.details.Failed++
	case barred:
		h.details.Partial++
	case allRead:
	}
	if columns.PickFromDetails(stated) {
		alone, err := h.readAlone(ctx, record, request, resp, start)
		if err != nil {
			return record, err
		}
		columns.AddDetails(full.Fields, record.Fields, alone.Read, stated)
	}
	return full, nil
}

func (h *harvest) withoutDetails(ctx context.Context, record response.Record, page string, why error) response.Record {
	h.details.Failed++
	h.visit.client.Problem(ctx, page, why)
	return record
}
