package sqlread

// This file has what a running job reads of its own rows.

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// journalBatch is how many entries of a journal are read at a time. Each holds a whole answer.
const journalBatch = 100

// Job reads the rows of one job.
type Job struct {
	reader Reader
	id     int64
}

// NewJob returns the reader of the job with an ID.
func NewJob(db sqlrow.Querier, dialect *Dialect, id int64) Job { return Job{New(db, dialect), id} }

func (j Job) rowsOf(table string) Selection { return from(j.reader.table(table)).and(`job = ?`, j.id) }

// Distinct is [store.Job.Distinct].
func (j Job) Distinct(ctx context.Context) (int, error) {
	return count(ctx, j.reader.db, j.rowsOf(`records`).and(`NOT gone`))
}

// Findings is [store.Job.Findings].
func (j Job) Findings(ctx context.Context) ([]store.Form, []store.Problem, error) {
	db, d := j.reader.db, j.reader.dialect
	forms, err := sqlrow.List(ctx, db, d.Forms(), j.rowsOf(`forms`).SQL+` ORDER BY seq`, j.id)
	if err != nil {
		return nil, nil, err
	}
	problems, err := sqlrow.List(ctx, db, d.Problems(), j.rowsOf(`problems`).SQL+` ORDER BY seq`, j.id)
	return forms, problems, err
}

// Learned is [store.DurableJob.Learned].
func (j Job) Learned(ctx context.Context, name string) ([]byte, error) {
	s := j.rowsOf(`learned`).and(`name = ?`, name)
	values, err := sqlrow.List(ctx, j.reader.db, sqlrow.Column[[]byte](`value`), s.SQL, s.Args...)
	return sqlrow.First(values), err
}

// LastJournal is [store.DurableSite.LastJournal] in a run. explain names the store in the error of a
// damaged entry.
func (j Job) LastJournal(ctx context.Context, form string, run int, explain func(error) error) iter.Seq2[*store.Entry, error] {
	ofForm := j.rowsOf(`journal`).and(`form = ?`, form)
	earlier := ofForm.and(`run < ?`, run)
	last := ofForm.and(`run = (SELECT max(run) `+earlier.SQL+`)`, earlier.Args...)
	return func(yield func(*store.Entry, error) bool) {
		for packed, err := range stream(ctx, j.reader.db, sqlrow.Column[[]byte](`entry`), last, `seq`, journalBatch) {
			if err != nil {
				yield(nil, err)
				return
			}
			entry, err := store.UnpackEntry(*packed)
			if !yield(entry, explain(err)) || err != nil {
				return
			}
		}
	}
}
