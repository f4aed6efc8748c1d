package postgres

// This file has the SQL that the shared reader needs of PostgreSQL, and rewrites that reader's
// statements as PostgreSQL takes them.

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

func newDialect(b *backend) *sqlread.Dialect {
	return &sqlread.Dialect{
		Scanners: scanners,
		Schema:   `hiddenweb.`,
		Position: `strpos`,
		HasID:    `r.digest = md5(?)::uuid`, // an ID may be too long for an index, so its digest is indexed
		LaterRecord: `SELECT FROM hiddenweb.records later WHERE later.digest = r.digest
			AND later.job <> r.job AND later.read_at >= r.read_at AND hiddenweb.supersedes(later, r)`,
		ChangesWithRecords: func(bool) string {
			return `hiddenweb.changes c,
				LATERAL (SELECT id, digest, site, form, url, title, text, fields, query, source FROM hiddenweb.records WHERE seq = c.record) r`
		},
		Jobs: sqlread.JobsSQL{
			Tables:   `hiddenweb.jobs JOIN hiddenweb.progress ON job = id`,
			Updated:  `greatest(updated, started)`,
			Finished: `sites = sites_done`,
			Progress: progressTable,
		},
		Sites: sqlread.SitesSQL{
			Entries: sqlrow.Table[[]string]{Columns: `urls`, Targets: func(urls *[]string) []any { return []any{texts{urls}} }},
			Pages:   `(SELECT count(*) FROM hiddenweb.pages p WHERE p.site = sites.name AND p.job = sites.job AND status / 100 = 2)`,
			Later:   `SELECT FROM hiddenweb.sites later WHERE later.name = sites.name AND later.job > sites.job AND later.state <> 'waiting'`,
			Counted: func(count string) (column, joined string) { return `found`, `, LATERAL (` + count + `) counted` },
		},
		Index: index{b},
	}
}

// rebinder runs the shared reader's statements on a querier that takes PostgreSQL's own.
type rebinder struct{ db sqlrow.Querier }

func (r rebinder) Query(ctx context.Context, read func(sqlrow.Rows) error, statement string, args ...any) error {
	statement, args = rebind(statement, args)
	return r.db.Query(ctx, read, statement, args...)
}

// rebind numbers a statement's placeholders, and escapes the arguments that are text.
func rebind(statement string, args []any) (string, []any) {
	args = slices.Clone(args)
	for i, arg := range args {
		statement = strings.Replace(statement, "?", "$"+strconv.Itoa(i+1), 1)
		if s, isText := arg.(string); isText {
			args[i] = escape(s)
		}
	}
	return statement, args
}
