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
	*documents.Fetcher
	outOfBudget bool   // links were left for that reason, and no later run will ask for them
	journalled  string // the state that was last written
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

// openFiles gives the form a fetcher, if the job wants documents.
func (h *harvest) openFiles() {
	v := h.visit
	if v.run.files == nil || h.files != nil {
		return
	}
	site := documents.Site{Client: v.client, Read: h.readForFiles, Public: v.publicText, Run: v.runNumber}
	h.files = &formFiles{Fetcher: documents.New(*v.run.files, site)}
}

// readForFiles takes the end of the budget for a failure like any other if no run can follow, so that
// the records in hand are still delivered.
func (h *harvest) readForFiles(ctx context.Context, request client.Request) (*fetch.Response, error) {
	resp, err := h.visit.terms.read(ctx, request)
	if errors.Is(err, store.ErrBudget) && h.journal == nil {
		h.files.outOfBudget = true
		return nil, store.ErrBudget
	}
	return resp, err
}

// readOwnPage fetches the page that a link leads to, for a record's details. A job that wants documents has to see it too.
func (h *harvest) readOwnPage(ctx context.Context, link response.Link, request client.Request) (*fetch.Response, error) {
	if h.files == nil {
		return h.visit.terms.read(ctx, request)
	}
	return h.files.ReadOwnPage(ctx, link, request)
}

// filesOf fetches a record's documents. stored is what the last run left of the record, or nil. If the
// record's own page was not read, the links to the stored files may have been there, so those are kept.
func (h *harvest) filesOf(ctx context.Context, record response.Record, stored *store.Result, answer probe.Answer, isWhole bool) ([]response.File, error) {
	if h.files == nil {
		return nil, nil
	}
	var had []response.File
	if stored != nil {
		had = stored.Files
	}
	files, err := h.files.ForRecord(ctx, record, answer.URL, had)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		h.visit.explorer.Take(file.URL) // it holds no form, and is not to be fetched again in search of one
	}
	if !isWhole {
		files = store.WithStoredFiles(files, had, h.visit.publicText)
	}
	h.journalFiles()
	return files, nil
}

// journalFiles writes what the form's links have shown, if that has changed.
func (h *harvest) journalFiles() {
	if h.journal == nil {
		return
	}
	if state := h.files.State(); state != h.files.journalled {
		h.files.journalled = state
		h.Write(store.Entry{Form: h.form.ID, Key: filesKey, Text: state})
	}
}

// recallFiles takes up what an earlier visit of this run found out.
func (h *harvest) recallFiles(ctx context.Context) error {
	if h.files == nil {
		return nil
	}
	entry, err := h.visit.durable.Recall(ctx, h.form.ID, filesKey)
	if entry == nil {
		return err
	}
	return h.files.Resume(entry.Text)
}

// inheritFiles is shown each entry of the last run's journal.
func (h *harvest) inheritFiles(entry *store.Entry) error {
	if h.files == nil || entry.Key != filesKey {
		return nil
	}
	return h.files.Inherit(entry.Text)
}

// missingFiles counts the documents of this run that could not be had.
func (h *harvest) missingFiles() int {
	if h.files == nil {
		return 0
	}
	return h.files.Missing()
}

// withFileGaps adds to a report the documents that are missing.
func (h *harvest) withFileGaps(report probe.Report) probe.Report {
	if h.files == nil {
		return report
	}
	if h.files.outOfBudget {
		return store.Lowered(report, probe.Gap{Cause: probe.GapFiles, Detail: store.ErrBudget.Error()})
	}
	if missing := h.files.Missing(); missing > 0 {
		report = store.Lowered(report, probe.Gap{Cause: probe.GapFiles, Detail: english.Count(missing, "document") + " could not be had"})
	}
	report.Notes = append(report.Notes, h.files.Notes()...)
	return report
}
