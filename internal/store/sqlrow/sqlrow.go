// Package sqlrow is how the SQL stores' rows become values. The two have the same columns, and differ
// only in how text, JSON and times are scanned.
package sqlrow

import (
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Table is a list of columns, and where in a value each goes.
type Table[T any] struct {
	Columns string
	Targets func(*T) []any
}

// Column is the table of one column.
func Column[T any](name string) Table[T] {
	return Table[T]{name, func(v *T) []any { return []any{v} }}
}

// Numbered is a value and the seq of its row.
type Numbered[T any] struct {
	Seq   int64
	Value T
}

// WithSeq adds the column of that name to a table.
func WithSeq[T any](seq string, t Table[T]) Table[Numbered[T]] {
	return Table[Numbered[T]]{seq + ", " + t.Columns, func(n *Numbered[T]) []any {
		return append([]any{&n.Seq}, t.Targets(&n.Value)...)
	}}
}

// Scanners wrap a target as a database's driver needs it.
type Scanners struct {
	Text func(*string) any
	JSON func(any) any
	Time func(*time.Time) any
}

// Results reads records, as r. source is the column of that name, or what stands in for it.
func (s Scanners) Results(source string) Table[store.Result] {
	return Table[store.Result]{`r.id, r.site, r.form, r.url, r.title, r.text, r.fields, r.query, ` + source, func(r *store.Result) []any {
		return []any{s.Text(&r.ID), s.Text(&r.Site), s.Text(&r.Form), s.Text(&r.URL), s.Text(&r.Title), s.Text(&r.Text), s.JSON(&fieldsInto{&r.Record}), s.JSON(&r.Query), s.JSON(&r.Source)}
	}}
}

// Outbox reads the records that wait to be delivered, as r, with their rows of the outbox, as o.
func (s Scanners) Outbox() Table[Numbered[store.Result]] {
	results := s.Results(`r.source`)
	return WithSeq(`o.seq`, Table[store.Result]{`change, ` + results.Columns, func(r *store.Result) []any {
		return append([]any{&r.Change}, results.Targets(r)...)
	}})
}

// Revisions reads changes, as c, with their records, as r.
func (s Scanners) Revisions() Table[store.Revision] {
	results := s.Results(`r.source`)
	return Table[store.Revision]{`c.job, c.change, c.old_url, c.old_title, c.old_text, c.old_fields, ` + results.Columns, func(r *store.Revision) []any {
		old := &r.Before
		own := []any{&r.Job, &r.Change, s.Text(&old.URL), s.Text(&old.Title), s.Text(&old.Text), s.JSON(&fieldsInto{old})}
		return append(own, results.Targets(&r.Result)...)
	}}
}

// Forms reads forms.
func (s Scanners) Forms() Table[store.Form] {
	return Table[store.Form]{`id, site, skipped, report, class, matched, model`, func(f *store.Form) []any {
		return []any{s.Text(&f.ID), s.Text(&f.Site), s.Text(&f.Skipped), s.JSON(&store.ReportColumn{Form: f}), s.JSON(&f.Class), s.JSON(&f.Match), s.JSON(&f.Model)}
	}}
}

// Pages reads pages.
func (s Scanners) Pages() Table[store.Page] {
	return Table[store.Page]{`url, status, depth, target, guess, links`, func(p *store.Page) []any {
		return []any{s.Text(&p.URL), &p.Status, &p.Depth, s.Text(&p.Target), &p.Guess, s.JSON(&p.Links)}
	}}
}

// Problems reads problems.
func (s Scanners) Problems() Table[store.Problem] {
	return Table[store.Problem]{`site, url, cause`, func(p *store.Problem) []any {
		return []any{s.Text(&p.Site), s.Text(&p.URL), s.Text(&p.Cause)}
	}}
}

// Progress reads a job's counts, which each store works out in its own way. The columns are those of
// its sites, sites that are done, requests, pages, search forms, queries, records and expected records.
func Progress(columns string) Table[store.Progress] {
	return Table[store.Progress]{columns, func(p *store.Progress) []any {
		return []any{&p.Sites, &p.SitesDone, &p.Requests, &p.Pages, &p.SearchForms, &p.Queries, &p.Records, &p.Expected}
	}}
}
