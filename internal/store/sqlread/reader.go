package sqlread

// This file reads forms, pages, problems and changes, and has the rules by which a filter chooses
// among the rows of several jobs.

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// Reader implements [store.Reader].
type Reader struct {
	db      sqlrow.Querier
	dialect *Dialect
}

// New returns the reader of a database.
func New(db sqlrow.Querier, dialect *Dialect) Reader { return Reader{db, dialect} }

// Forms implements [store.Reader].
func (r Reader) Forms(ctx context.Context, filter store.Filter) iter.Seq2[*store.Form, error] {
	isLater := `(later.read_at, later.job) > (forms.read_at, forms.job)`
	if r.dialect.Lacks.Readings {
		isLater = `later.job > forms.job`
	}
	latest := unlessExists(`SELECT 1 FROM ` + r.table(`forms later`) + ` WHERE later.id = forms.id AND ` + isLater)
	return stream(ctx, r.db, r.dialect.Forms(), r.ofJobOrLatest(from(r.table(`forms`)), filter, latest), `seq`, BatchRows)
}

// Pages implements [store.Reader].
func (r Reader) Pages(ctx context.Context, filter store.Filter) iter.Seq2[*store.Page, error] {
	latest := latestTest{`job =`, `SELECT max(job) FROM ` + r.table(`pages`) + ` WHERE site = ?`, []any{filter.Site}}
	return stream(ctx, r.db, r.dialect.Pages(), r.ofJobOrLatest(from(r.table(`pages`)), filter, latest), `seq`, BatchRows)
}

// Problems implements [store.Reader]. A site's problems stand until a later job has read a page of it.
func (r Reader) Problems(ctx context.Context, filter store.Filter) iter.Seq2[store.Problem, error] {
	latest := unlessExists(`SELECT 1 FROM ` + r.table(`pages later`) + ` WHERE later.site = problems.site AND later.job > problems.job`)
	problems := r.ofJobOrLatest(from(r.table(`problems`)), filter, latest)
	return func(yield func(store.Problem, error) bool) {
		for problem, err := range stream(ctx, r.db, r.dialect.Problems(), problems, `seq`, BatchRows) {
			if err != nil {
				problem = new(store.Problem)
			}
			if !yield(*problem, err) {
				return
			}
		}
	}
}

// Changes implements [store.Reader].
func (r Reader) Changes(ctx context.Context, filter store.Filter, kind store.Change) iter.Seq2[*store.Revision, error] {
	d := r.dialect
	if d.Lacks.Changes {
		return func(func(*store.Revision, error) bool) {}
	}
	// An index by job or kind would give the changes out of order, and every batch would need a sort.
	s := r.ofEveryJob(from(d.ChangesWithRecords(filter.ID != "")), filter, d.Unindexed+`c.job`).
		andIfSet(d.Unindexed+`c.change = ?`, string(kind))
	return stream(ctx, r.db, d.Revisions(), r.ofFormAndID(s, filter), `c.seq`, BatchRows)
}

// table puts the schema before a table's name.
func (r Reader) table(name string) string { return r.dialect.Schema + name }

// latestTest is the condition that a row is the latest of those that several jobs have. It is kept in
// two parts, so that the jobs that count can be narrowed.
type latestTest struct {
	operator string // what stands before the subquery
	subquery string // over the rows of all jobs; it ends in its WHERE clause
	args     []any
}

func unlessExists(later string) latestTest {
	return latestTest{operator: `NOT EXISTS`, subquery: later}
}

// ofJobOrLatest narrows a selection to the filter's site and job. Without a job it keeps the latest
// rows, and with a name the latest among the jobs of that name.
func (r Reader) ofJobOrLatest(s Selection, filter store.Filter, latest latestTest) Selection {
	s = s.andIfSet(`site = ?`, filter.Site)
	if filter.Job != 0 {
		return s.and(`job = ?`, filter.Job)
	}
	hasName := r.hasName(`job`)
	others := Selection{latest.subquery, latest.args}.andIfSet(hasName, filter.Name)
	return s.andIfSet(hasName, filter.Name).and(latest.operator+` (`+others.SQL+`)`, others.Args...)
}

// ofEveryJob narrows a selection with records to the filter's name, job and site. It keeps the rows
// that a later job has read again. job is the column that has a row's job.
func (r Reader) ofEveryJob(s Selection, filter store.Filter, job string) Selection {
	s = s.andIfSet(r.hasName(job), filter.Name).andIfSet(`r.site = ?`, filter.Site)
	if filter.Job != 0 {
		return s.and(job+` = ?`, filter.Job)
	}
	return s
}

// ofFormAndID narrows a selection with records to the filter's form and ID.
func (r Reader) ofFormAndID(s Selection, filter store.Filter) Selection {
	return s.andIfSet(`r.form = ?`, filter.Form).andIfSet(r.dialect.HasID, filter.ID)
}

// hasName is the condition that the job in a column has the name that is the argument. A job's name is
// what follows the first colon of its key.
func (r Reader) hasName(job string) string {
	return job + ` IN (SELECT id FROM ` + r.table(`jobs`) + ` WHERE substr(key, ` + r.dialect.Position + `(key || ':', ':') + 1) = ?)`
}
