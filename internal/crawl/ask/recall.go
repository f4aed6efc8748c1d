package ask

import (
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/judging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// The judge remembers a form's answers, and a record's ID can depend on the rows that it has seen before. This file
// restores that memory from the store, and clears it.

// Recall shows the judge's memory a page from the journal, so that its records keep their IDs.
func (a *Asker) Recall(entry *store.Entry) {
	r := a.reader
	x, records := &response.Exchange{Form: r.form.Model, Query: entry.Query, Page: entry.Page, Memory: &r.memory}, entry.Listed
	if page := entry.Rows(); page != nil {
		x.URL, records = page.URL, page.Records
	}
	if x.URL == "" {
		x.URL = r.form.Model.Action
	}
	judging.Recall(x, records, r.Key)
}

// RecallIDs is [Asker.Recall] for an entry of the journal that names records and has no rows.
func (a *Asker) RecallIDs(entry *store.Entry) {
	judging.RecallIDs(&a.reader.memory, entry.IDs(), a.reader.Key)
}

// Forget empties the judge's memory of this form's answers.
func (a *Asker) Forget() {
	a.reader.memory = response.Memory{}
	private.Of(&a.reader.memory).Site = a.reader.Shared
}

// BeginRefresh says that the pages recalled so far are the last run's.
func (a *Asker) BeginRefresh() { a.reader.memory.Age() }
