package postgres

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// batchRows is how many rows a stream holds at a time.
const batchRows = 200

var (
	jobInfoTable = sqlrow.Table[store.JobInfo]{
		Columns: `id, key, seeds, started, greatest(updated, started), sites = sites_done, run, error, ` + changeCounts + `, ` + progressTable.Columns,
		Targets: func(j *store.JobInfo) []any {
			own := []any{
				&j.ID, text{&j.Key}, &j.Seeds, &j.Started, &j.Updated, &j.Finished, &j.Run, text{&j.Error},
				&j.Changes.New, &j.Changes.Changed, &j.Changes.Gone, &j.Changes.Unknown,
			}
			return append(own, progressTable.Targets(&j.Progress)...)
		},
	}
	siteInfoTable = sqlrow.Table[store.SiteInfo]{
		Columns: `name, urls, state = 'done',
		(SELECT count(*) FROM hiddenweb.pages p WHERE p.site = s.name AND p.job = s.job AND status / 100 = 2), found`,
		Targets: func(s *store.SiteInfo) []any { return []any{text{&s.Name}, &s.Entries, &s.Done, &s.Pages, &s.Records} },
	}
)

func (b *backend) Jobs(ctx context.Context) ([]store.JobInfo, error) {
	return list(ctx, session{backend: b}, jobInfoTable, `FROM hiddenweb.jobs JOIN hiddenweb.progress ON job = id ORDER BY id`)
}

func (b *backend) Sites(ctx context.Context, job int64) ([]store.SiteInfo, error) {
	const latest = `NOT EXISTS (SELECT FROM hiddenweb.sites later
		WHERE later.name = s.name AND later.job > s.job AND later.state <> 'waiting')`
	records := `hiddenweb.current_records r WHERE r.site = s.name`
	if job != 0 {
		records = `hiddenweb.records r WHERE r.site = s.name AND r.job = s.job AND NOT gone`
	}
	begun := selectFrom(`hiddenweb.sites s, LATERAL (SELECT count(*) AS found FROM `+records+`) counted`).
		and(`state <> 'waiting'`).ofJob(store.Filter{Job: job}, latest)
	sites, err := list(ctx, session{backend: b}, siteInfoTable, begun.sql+` ORDER BY found DESC, seq`, begun.args...)
	for _, site := range sites {
		for i, url := range site.Entries {
			site.Entries[i] = unescape(url)
		}
	}
	return sites, err
}

func (b *backend) Forms(ctx context.Context, filter store.Filter) iter.Seq2[*store.Form, error] {
	const latest = `NOT EXISTS (SELECT FROM hiddenweb.forms later WHERE later.id = f.id AND (later.read_at, later.job) > (f.read_at, f.job))`
	return streamRows(ctx, b, formTable, selectFrom("hiddenweb.forms f").ofJob(filter, latest))
}

func (b *backend) Pages(ctx context.Context, filter store.Filter) iter.Seq2[*store.Page, error] {
	const latest = `job = (SELECT max(job) FROM hiddenweb.pages WHERE site = ?)`
	return streamRows(ctx, b, pageTable, selectFrom("hiddenweb.pages").ofJob(filter, latest, escape(filter.Site)))
}

func (b *backend) Problems(ctx context.Context, filter store.Filter) iter.Seq2[store.Problem, error] {
	const latest = `NOT EXISTS (SELECT FROM hiddenweb.pages later WHERE later.site = p.site AND later.job > p.job)`
	return func(yield func(store.Problem, error) bool) {
		for problem, err := range streamRows(ctx, b, problemTable, selectFrom("hiddenweb.problems p").ofJob(filter, latest)) {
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

// selectRecords selects as r what a filter leaves in, but for its Fields.
func selectRecords(filter store.Filter) selection {
	if filter.Gone {
		return selectFrom("hiddenweb.records r").and(`gone`).ofEveryJob(filter)
	}
	if filter.Name != "" {
		const latest = `NOT EXISTS (SELECT FROM hiddenweb.records later WHERE later.digest = r.digest
			AND later.job <> r.job AND later.read_at >= r.read_at AND hiddenweb.supersedes(later, r))`
		return selectFrom("hiddenweb.records r").and(`NOT gone`).ofJob(filter, latest).having("form", filter.Form).withID(filter.ID)
	}
	records := "hiddenweb.current_records r"
	if filter.Job != 0 {
		records = "hiddenweb.records r"
	}
	return selectFrom(records).and(`NOT gone`).ofJob(filter, `true`).having("form", filter.Form).withID(filter.ID)
}

// streamRows yields rows in the order of their seq. It holds no connection between batches, so a
// slow loop keeps nothing from being vacuumed, and may itself read.
func streamRows[T any](ctx context.Context, b *backend, t sqlrow.Table[T], s selection) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for after := int64(0); ; {
			next := s.and(`seq > ?`, after)
			batch, err := list(ctx, session{backend: b}, sqlrow.WithSeq("seq", t), next.sql+` ORDER BY seq LIMIT `+strconv.Itoa(batchRows), next.args...)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, row := range batch {
				if !yield(&row.Value, nil) {
					return
				}
				after = row.Seq
			}
			if len(batch) < batchRows {
				return
			}
		}
	}
}

// selection is the FROM and WHERE of a query.
type selection struct {
	sql  string
	args []any
}

func selectFrom(tables string) selection { return selection{sql: `FROM ` + tables + ` WHERE true`} }

// and adds a condition, which has a ? for each of args.
func (s selection) and(condition string, args ...any) selection {
	for i := range args {
		condition = strings.Replace(condition, "?", "$"+strconv.Itoa(len(s.args)+i+1), 1)
	}
	return selection{s.sql + ` AND ` + condition, slices.Concat(s.args, args)}
}

// having narrows a selection to a text column's value, unless that is empty.
func (s selection) having(column, value string) selection {
	if value == "" {
		return s
	}
	return s.and(column+` = ?`, escape(value))
}

// withID narrows a selection of records to one, by the digest that is indexed, unless id is empty.
func (s selection) withID(id string) selection {
	if id == "" {
		return s
	}
	return s.and(`digest = md5(?)::uuid`, escape(id))
}

// ofName is the condition that a row's job has a name, which is its key from the first colon on.
const ofName = `job IN (SELECT id FROM hiddenweb.jobs WHERE substr(key, strpos(key || ':', ':') + 1) = ?)`

// ofJob narrows a selection to the filter's site and job, or without a job by the condition latest.
// If the filter has a name, that must end in a subquery over other jobs' rows, which is narrowed too.
func (s selection) ofJob(filter store.Filter, latest string, args ...any) selection {
	s = s.having("site", filter.Site)
	if filter.Job != 0 {
		return s.and(`job = ?`, filter.Job)
	}
	if name := escape(filter.Name); name != "" {
		return s.and(ofName, name).and(strings.TrimSuffix(latest, `)`)+` AND `+ofName+`)`, append(args, name)...)
	}
	return s.and(latest, args...)
}
