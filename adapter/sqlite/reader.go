package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// Expressions over a row of jobs or of sites.
const (
	jobFinished = `NOT EXISTS (SELECT 1 FROM sites WHERE job = jobs.id AND state != 'done')`
	jobForms    = `FROM forms WHERE job = jobs.id AND skipped = ''`
	sitePages   = `(SELECT count(*) FROM pages WHERE job = sites.job AND site = sites.name AND status BETWEEN 200 AND 299)`
)

var progressTable = sqlrow.Table[store.Progress]{
	Columns: `requests, delivered,
	(SELECT count(*) FROM sites WHERE job = jobs.id),
	(SELECT count(*) FROM sites WHERE job = jobs.id AND state = 'done'),
	(SELECT count(*) FROM pages WHERE job = jobs.id AND status BETWEEN 200 AND 299),
	(SELECT count(*) ` + jobForms + `),
	(SELECT coalesce(sum(report ->> 'Queries'), 0) ` + jobForms + `),
	(SELECT coalesce(sum(expected), 0) ` + jobForms + `)`,
	Targets: func(p *store.Progress) []any {
		return into(&p.Requests, &p.Records, &p.Sites, &p.SitesDone, &p.Pages, &p.SearchForms, &p.Queries, &p.Expected)
	},
}

func (b *backend) Jobs(ctx context.Context) (jobs []store.JobInfo, err error) {
	err = b.each(ctx, func(rows *sql.Rows) error {
		var job store.JobInfo
		var started, updated []byte
		columns := into(&job.ID, &job.Key, asJSON{&job.Seeds}, &started, &updated, &job.Finished, &job.Run,
			&job.Error, &job.Changes.New, &job.Changes.Changed, &job.Changes.Gone, &job.Changes.Unknown)
		if err := rows.Scan(append(columns, progressTable.Targets(&job.Progress)...)...); err != nil {
			return err
		}
		job.Progress.Expected = max(job.Progress.Expected, job.Progress.Records)
		err := errors.Join(job.Started.UnmarshalText(started), job.Updated.UnmarshalText(updated))
		jobs = append(jobs, job)
		return err
	}, `SELECT id, key, seeds, started, updated, `+jobFinished+`, run, `+b.lastRunColumns()+`, `+progressTable.Columns+` FROM jobs ORDER BY id`)
	return jobs, err
}

func (b *backend) Sites(ctx context.Context, job int64) (sites []store.SiteInfo, err error) {
	begun := from("sites").and(`state != 'waiting'`)
	records := `(SELECT count(*) FROM records r WHERE site = sites.name AND r.job = sites.job AND NOT gone)`
	if job != 0 {
		begun = begun.and(`job = ?`, job)
	} else {
		begun = begun.and(`NOT EXISTS (SELECT 1 FROM jobs CROSS JOIN sites later
			ON later.job = jobs.id AND later.name = sites.name WHERE jobs.id > sites.job AND later.state != 'waiting')`)
		records = `(SELECT count(*) FROM current_records WHERE site = sites.name)`
	}
	err = b.each(ctx, func(rows *sql.Rows) error {
		var site store.SiteInfo
		var entries []frontier.Link
		err := rows.Scan(&site.Name, asJSON{&entries}, &site.Done, &site.Pages, &site.Records)
		for _, entry := range entries {
			site.Entries = append(site.Entries, entry.URL)
		}
		sites = append(sites, site)
		return err
	}, `SELECT name, entries, state = 'done', `+sitePages+`, `+records+` AS found `+begun.sql+` ORDER BY found DESC, seq`, begun.args...)
	return sites, err
}

// ofName is the condition that a row's job has a name, which is its key from the first colon on.
const ofName = `job IN (SELECT id FROM jobs WHERE substr(key, instr(key || ':', ':') + 1) = ?)`

// ofJob narrows a selection to the filter's site and job, or without a job by the condition latest.
// That ends in a subquery over other jobs' rows, which the filter's name narrows too.
func (s selection) ofJob(filter store.Filter, latest string, args ...any) selection {
	s = s.having("site", filter.Site)
	if filter.Job != 0 {
		return s.and(`job = ?`, filter.Job)
	}
	if filter.Name != "" {
		return s.and(ofName, filter.Name).and(strings.TrimSuffix(latest, `)`)+` AND `+ofName+`)`, append(args, filter.Name)...)
	}
	return s.and(latest, args...)
}

func (b *backend) Forms(ctx context.Context, filter store.Filter) iter.Seq2[*store.Form, error] {
	return stream(ctx, b, formTable, from("forms").ofJob(filter, b.latest.form))
}

func (b *backend) Pages(ctx context.Context, filter store.Filter) iter.Seq2[*store.Page, error] {
	const latest = `job = (SELECT max(job) FROM pages WHERE site = ?)`
	return stream(ctx, b, pageTable, from("pages").ofJob(filter, latest, filter.Site))
}

func (b *backend) Problems(ctx context.Context, filter store.Filter) iter.Seq2[store.Problem, error] {
	const latest = `NOT EXISTS (SELECT 1 FROM pages later WHERE later.site = problems.site AND later.job > problems.job)`
	return func(yield func(store.Problem, error) bool) {
		for problem, err := range stream(ctx, b, problemTable, from("problems").ofJob(filter, latest)) {
			if err != nil {
				problem = new(store.Problem)
			}
			if !yield(*problem, err) {
				return
			}
		}
	}
}

func (b *backend) Records(ctx context.Context, filter store.Filter) iter.Seq2[*store.Result, error] {
	return b.Matches(ctx, store.Search{Filter: filter})
}

// selectRecords selects as r, after the tables in joined, what a filter leaves in but for its Fields.
func (b *backend) selectRecords(joined string, filter store.Filter) selection {
	if filter.Gone {
		s := from(joined + "records r").and(`r.gone`)
		if filter.Name != "" {
			s = s.and(ofName, filter.Name)
		}
		return s.ofJob(store.Filter{Job: filter.Job, Site: filter.Site}, `true`).having("r.form", filter.Form).having("r.id", filter.ID)
	}
	if filter.Name != "" || !b.latest.hasView {
		return from(joined+"records r").and(`NOT r.gone`).ofJob(filter, b.latest.record).having("r.form", filter.Form).having("r.id", filter.ID)
	}
	s := from(joined + "current_records r")
	if filter.Job != 0 {
		s = from(joined+"records r").and(`NOT r.gone AND r.job = ?`, filter.Job)
	}
	return s.having("r.site", filter.Site).having("r.form", filter.Form).having("r.id", filter.ID)
}
