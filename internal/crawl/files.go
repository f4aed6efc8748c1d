package crawl

// How a form's records get their documents. Package documents does the fetching.

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/documents"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// filesKey is the journal's key for what a form's links have shown.
const filesKey = "files"

// formFiles is the fetching of one form's documents.
type formFiles struct {
	*activeForm
	fetcher     *documents.Fetcher // nil if the job wants no documents
	outOfBudget bool               // links were left for that reason, and no later run will ask for them
	journalled  string             // the state that was last written
}

// newFilesJob returns what a job's fetchers of documents share, or nil if it wants none.
func newFilesJob(parts Parts, plan Plan, job store.Job, terms *client.Terms) *documents.Job {
	if !plan.Files {
		return nil
	}
	keeper, _ := job.(documents.Keeper)
	return &documents.Job{
		Store: parts.Files, Ledger: documents.NewLedger(keeper), MaxBytes: parts.FileBytes, UserAgent: parts.UserAgent, Within: terms.Within,
	}
}

// open gives the form a fetcher, if the job wants documents.
func (f *formFiles) open() {
	v := f.visit
	if v.run.files == nil || f.fetcher != nil {
		return
	}
	site := documents.Site{Client: v.client, Read: f.read, Public: v.publicText, Run: v.refresh.runNumber}
	f.fetcher = documents.New(*v.run.files, site)
}

// read takes the end of the budget for a failure like any other if no run can follow, so that
// the records in hand are still delivered.
func (f *formFiles) read(ctx context.Context, request client.Request) (*fetch.Response, error) {
	resp, err := f.visit.terms.read(ctx, request)
	if errors.Is(err, store.ErrBudget) && f.journal == nil {
		f.outOfBudget = true
		return nil, store.ErrBudget
	}
	return resp, err
}

// readOwnPage fetches the page that a link leads to, for a record's details. A job that wants documents has to see it too.
func (f *formFiles) readOwnPage(ctx context.Context, link response.Link, request client.Request) (*fetch.Response, error) {
	if f.fetcher == nil {
		return f.visit.terms.read(ctx, request)
	}
	return f.fetcher.ReadOwnPage(ctx, link, request)
}

// of fetches a record's documents. stored is what the last run left of the record, or nil. If the
// record's own page was not read, the links to the stored files may have been there, so those are kept.
func (f *formFiles) of(ctx context.Context, record response.Record, stored *store.Result, answer probe.Answer, isWhole bool) ([]response.File, error) {
	if f.fetcher == nil {
		return nil, nil
	}
	var had []response.File
	if stored != nil {
		had = stored.Files
	}
	files, err := f.fetcher.ForRecord(ctx, record, answer.URL, had)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		f.visit.explorer.Take(file.URL) // it holds no form, and is not to be fetched again in search of one
	}
	if !isWhole {
		files = store.WithStoredFiles(files, had, f.visit.publicText)
	}
	f.keep()
	return files, nil
}

// keep writes what the form's links have shown, if that has changed.
func (f *formFiles) keep() {
	if f.fetcher == nil || f.journal == nil {
		return
	}
	if state := f.fetcher.State(); state != f.journalled {
		f.journalled = state
		f.keepState(filesKey, state)
	}
}

// recall takes up what an earlier visit of this run found out.
func (f *formFiles) recall(ctx context.Context) error {
	if f.fetcher == nil {
		return nil
	}
	entry, err := f.recallState(ctx, filesKey)
	if entry == nil {
		return err
	}
	return f.fetcher.Resume(entry.Text)
}

// inherit is shown each entry of the last run's journal.
func (f *formFiles) inherit(entry *store.Entry) error {
	if f.fetcher == nil || entry.Key != filesKey {
		return nil
	}
	return f.fetcher.Inherit(entry.Text)
}

// missing counts the documents of this run that could not be had.
func (f *formFiles) missing() int {
	if f.fetcher == nil {
		return 0
	}
	return f.fetcher.Missing()
}

// withGaps adds to a report the documents that are missing.
func (f *formFiles) withGaps(report probe.Report) probe.Report {
	if f.fetcher == nil {
		return report
	}
	if f.outOfBudget {
		return store.Lowered(report, probe.Gap{Cause: probe.GapFiles, Detail: store.ErrBudget.Error()})
	}
	if missing := f.fetcher.Missing(); missing > 0 {
		report = store.Lowered(report, probe.Gap{Cause: probe.GapFiles, Detail: english.Count(missing, "document") + " could not be had"})
	}
	report.Notes = append(report.Notes, f.fetcher.Notes()...)
	return report
}
