package e2e

import (
	"database/sql"
	"reflect"
	"slices"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // to read the journal as a user would

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// journalled is a store, and a way to read its journal by SQL.
type journalled struct {
	open                   func() (*hiddenweb.Store, error)
	driver, address, table string
}

// run crawls or refreshes a site, and returns the one tree that the run has left.
func (j journalled) run(t *testing.T, config hiddenweb.Config, job hiddenweb.Job, run int) (hiddenweb.Summary, certificate.Tree) {
	t.Helper()
	var err error
	if config.Store, err = j.open(); err != nil {
		t.Fatal(err)
	}
	job.Refresh = run > 0
	_, summary := crawl(t, config, job)
	if err := config.Store.Close(); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open(j.driver, j.address)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	rows, err := db.QueryContext(t.Context(), "SELECT entry FROM "+j.table+" WHERE run = $1 AND form = $2", run, summary.Forms[0].ID)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rows.Close() }()
	var trees []certificate.Tree
	for rows.Next() {
		var packed []byte
		if err := rows.Scan(&packed); err != nil {
			t.Fatal(err)
		}
		entry, err := store.UnpackEntry(packed)
		if err != nil {
			t.Fatal(err)
		}
		if entry.Tree != nil {
			trees = append(trees, *entry.Tree)
		}
	}
	if rows.Err() != nil || len(trees) != 1 {
		t.Fatalf("run %d has left %d trees (%v)", run, len(trees), rows.Err())
	}
	return summary, trees[0]
}

func inSQLite(t *testing.T) journalled {
	path := storePath(t)
	return journalled{func() (*hiddenweb.Store, error) { return sqlite.Open(path) }, "sqlite", path, "journal"}
}

func inPostgres(t *testing.T) journalled {
	url := testenv.Postgres(t).Database()
	open := func() (*hiddenweb.Store, error) { return postgres.Open(t.Context(), url, postgres.Config{}) }
	return journalled{open, "pgx", url, "hiddenweb.journal"}
}

func TestTheTreeOfACrawlAndOfARefreshIsStored(t *testing.T) {
	for name, newStore := range map[string]func(*testing.T) journalled{"SQLite": inSQLite, "PostgreSQL": inPostgres} {
		t.Run(name, func(t *testing.T) {
			j, b := newStore(t), newBoard(100)
			b.cap = 45
			for run := range 2 {
				summary, tree := j.run(t, hiddenweb.Config{Fetcher: b.web()}, recipeJob(t, ""), run)
				if len(tree.Roots) != 1 || tree.Roots[0].Stated != len(b.rows) || len(tree.Roots[0].Cuts) == 0 || len(summary.Evidence) == 0 {
					t.Fatalf("run %d: the evidence %q, and the tree %+v", run, summary.Evidence, tree)
				}
				stated := 0
				for _, part := range tree.Roots[0].Cuts[0].Parts {
					stated += part.Stated
				}
				if stated != len(b.rows) {
					t.Errorf("run %d: the parts state %d records of %d: %+v", run, stated, len(b.rows), tree)
				}
				b.add(1)
			}
		})
	}
}

func TestARefreshThatRunsNoStrategyKeepsWhatTheWordRestsOn(t *testing.T) {
	j, config := inSQLite(t), hiddenweb.Config{Fetcher: simsite.Books(150, 1)}
	first, firstTree := j.run(t, config, hiddenweb.Job{}, 0)
	if first.Completeness != probe.Estimated || len(first.Assumptions) == 0 || len(firstTree.Roots) == 0 {
		t.Fatalf("the crawl is %s, assuming %q, with the tree %+v", first.Completeness, first.Assumptions, firstTree)
	}
	for run := 1; run <= 2; run++ {
		summary, tree := j.run(t, config, hiddenweb.Job{}, run)
		if summary.Queries >= first.Queries {
			t.Errorf("refresh %d has %d queries, and the crawl had %d", run, summary.Queries, first.Queries)
		}
		if !slices.Equal(summary.Assumptions, first.Assumptions) || !reflect.DeepEqual(tree, firstTree) {
			t.Errorf("refresh %d assumes %q, with the tree %+v", run, summary.Assumptions, tree)
		}
	}
}
