package sqlite

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"flag"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const fixturePath = "testdata/version1.db"

var rewriteFixture = flag.Bool("rewrite-fixture", false, "write "+fixturePath+" anew; never once format 1 is released")

// fixtureStep is all that the fixture's job did before its budget ran out.
func fixtureStep() store.Step {
	const site, home = "a.example", "https://a.example/"
	query := formmodel.Query{"q": {"tree"}}
	oak := response.Record{ID: "oak", URL: home + "oak", Title: "Oak", Text: "A slow tree that bears acorns", Fields: map[string]string{"Notes": "Chêne"}}
	answer := store.AnswerOf(probe.Answer{Judgement: response.Judgement{Verdict: response.Results, Records: []response.Record{oak}, Total: 2}, Fresh: 1, Requests: 1})
	return store.Step{
		Page:  &store.Page{URL: home, Status: 200, Target: home + "start", Links: []string{home + "about"}},
		Leads: []store.Lead{{Site: "b.example", Link: frontier.Link{URL: "https://b.example/", From: home}, Rank: 0.5}},
		Forms: []store.Form{{
			ID: "f", Site: site,
			Model:  &formmodel.Form{Page: home, Action: home + "find", Method: "GET", Fields: []*formmodel.Field{{Name: "q", Type: "text", Label: "Find"}}},
			Class:  formmodel.Class{Kind: formmodel.Search, Confidence: 0.9, Reason: "a search box"},
			Match:  matcher.Match{Relevance: 1, Relevant: true, Attributes: map[string]string{"q": "Tree"}},
			Report: probe.Report{Queries: 1, Requests: 1, Records: 1, Estimate: probe.Estimate{Total: 2, Low: 1, High: 3}},
		}},
		Results:  []store.Result{{Record: oak, Site: site, Form: "f", Query: query}},
		Problems: []store.Problem{{Site: site, URL: home + "old", Cause: "the site answered 404 Not Found"}},
		Queued:   []frontier.Link{{URL: home + "about", From: home, Anchor: "About", Depth: 1}},
		Bookmark: []byte(`{}`),
		Journal:  []store.Entry{{Form: "f", Key: "tree", Query: query, Page: 1, Answer: answer}},
	}
}

func writeFixture(t *testing.T) {
	path := tempPath(t)
	b := mustOpen(t, Open, path)
	job := openJob(t, b, testSpec)
	check(t, job.KeepLearned(t.Context(), "table", []byte(`{}`)))
	wantError(t, job.Work(t.Context(), 1, func(ctx context.Context, site store.Site) error {
		return cmp.Or(job.Spend(ctx), site.Commit(ctx, fixtureStep()), store.ErrBudget)
	}), store.ErrBudget.Error())
	check(t, b.Close())
	execute(t, path, `PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM; PRAGMA journal_mode = WAL`) // to keep it small
	copyFile(t, path, fixturePath)
}

func openFixture(t *testing.T) *backend {
	path := tempPath(t)
	copyFile(t, fixturePath, path)
	return mustOpen(t, Open, path)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestVersion1(t *testing.T) {
	if *rewriteFixture {
		writeFixture(t)
	}
	b, step, ctx := openFixture(t), fixtureStep(), t.Context()
	same(t, "schema", schema(t, b), schema(t, mustOpen(t, Open, tempPath(t))))
	same(t, "pages", collect(t, b.Pages(ctx, store.Filter{Site: "a.example"})), []*store.Page{step.Page})
	same(t, "problems", collect(t, b.Problems(ctx, store.Filter{})), step.Problems)
	hits, err := b.Search(ctx, store.Search{All: []store.Phrase{{Tokens: []string{"chene"}}}, Limit: 1})
	check(t, err)
	same(t, "hits", len(hits), 1)

	job := openJob(t, b, testSpec)
	same(t, "progress", job.Progress(), store.Progress{Sites: 2, Requests: 1, Pages: 1, SearchForms: 1, Queries: 1, Expected: 2})
	learned, err := job.Learned(ctx, "table")
	check(t, err)
	same(t, "learned", string(learned), `{}`)
	var results []store.Result
	check(t, job.Deliver(ctx, func(r *store.Result) error {
		results = append(results, *r)
		return nil
	}))
	same(t, "results", results, step.Results)

	var sites []store.DurableSite
	check(t, job.Work(ctx, 1, func(_ context.Context, site store.Site) error {
		sites = append(sites, site.(store.DurableSite))
		return nil
	}))
	same(t, "entries", sites[1].Entries(), []frontier.Link{step.Leads[0].Link})
	history, err := sites[0].History(ctx)
	check(t, err)
	same(t, "history", history, store.History{
		Visited: []string{step.Page.URL, step.Page.Target}, Queue: step.Queued, Bookmark: step.Bookmark, Forms: step.Forms, Problems: 1,
	})
	entry, err := sites[0].Recall(ctx, "f", "tree")
	check(t, err)
	same(t, "journal", entry, &step.Journal[0])
}

func TestVersion1IsReadWithoutAnUpgrade(t *testing.T) {
	path, ctx := tempPath(t), t.Context()
	copyFile(t, fixturePath, path)
	b := mustOpen(t, OpenReadOnly, path)
	same(t, "records", collect(t, b.Records(ctx, store.Filter{})), []*store.Result{&fixtureStep().Results[0]})
	hits, err := b.Search(ctx, store.Search{All: []store.Phrase{{Tokens: []string{"chene"}}}, Limit: 1})
	check(t, err)
	same(t, "hits", len(hits), 1)
	same(t, "changes", len(collect(t, b.Changes(ctx, store.Filter{}, ""))), 0)
	same(t, "gone records", len(collect(t, b.Records(ctx, store.Filter{Gone: true}))), 0)
	jobs, err := b.Jobs(ctx)
	check(t, err)
	same(t, "counts of changes", jobs[0].Changes, store.ChangeCounts{})
}

func TestChangesOfAnEarlierFormatsRefreshAreUnknown(t *testing.T) {
	path := tempPath(t)
	copyFile(t, fixturePath, path)
	db, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = db.ExecContext(t.Context(), `UPDATE jobs SET run = 1`)
	check(t, errors.Join(err, db.Close()))
	reader := mustOpen(t, OpenReadOnly, path)
	before, err := reader.Jobs(t.Context())
	check(t, errors.Join(err, reader.Close()))
	upgraded, err := mustOpen(t, Open, path).Jobs(t.Context())
	check(t, err)
	same(t, "unknown before and after the upgrade", []bool{before[0].Changes.Unknown, upgraded[0].Changes.Unknown}, []bool{true, true})
}

func schema(t *testing.T, b *backend) []string {
	statements, err := sqlrow.List(t.Context(), b, sqlrow.Column[string]("sql"), `FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name`)
	check(t, err)
	return statements
}

func TestMigrationIsWholeOrNothing(t *testing.T) {
	b, latest := openFixture(t), len(migrations())
	before := schema(t, b)
	steps := append(migrations(), `ALTER TABLE records ADD COLUMN note TEXT`)
	wantError(t, migrate(b.writer, latest, append(slices.Clone(steps), `DROP TABLE nothing_such`)), "nothing_such")
	same(t, "schema after a failure", schema(t, b), before)

	check(t, migrate(b.writer, latest, steps))
	notes, err := sqlrow.List(t.Context(), b, sqlrow.Column[sql.NullString]("note"), `FROM records`)
	check(t, err)
	same(t, "records", len(notes), 1)
	_, err = OpenReadOnly(b.path)
	wantError(t, err, "is newer")
}

func TestDocumentedQueries(t *testing.T) {
	page, err := os.ReadFile("../../docs/schema.md")
	check(t, err)
	b := openFixture(t)
	queries := regexp.MustCompile("(?s)```sql(.*?)```").FindAllSubmatch(page, -1)
	if len(queries) == 0 {
		t.Fatal("the page has no queries")
	}
	for _, query := range queries {
		found := 0
		check(t, b.Query(t.Context(), eachRow(func(rows sqlrow.Rows) error {
			found++
			names, err := rows.(*sql.Rows).Columns()
			columns := make([]any, len(names))
			for i := range columns {
				columns[i] = new(string) // a NULL, as from a wrong JSON key, fails to scan
			}
			return cmp.Or(err, rows.Scan(columns...))
		}), string(query[1])))
		if found == 0 {
			t.Errorf("no rows from %s", query[1])
		}
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{"oak", `"a" OR (b*`, "title:x NEAR", "東京", "a\x00b", "\xff"} {
		f.Add(seed)
	}
	b := mustOpen(f, Open, tempPath(f))
	s := &site{job: openJob(f, b, testSpec)}
	f.Fuzz(func(t *testing.T, text string) {
		record := store.Result{Record: response.Record{ID: rand.Text(), Title: text}, Form: rand.Text()}
		check(t, s.Commit(t.Context(), store.Step{Results: []store.Result{record}}))
		hits, err := b.Search(t.Context(), store.Search{All: []store.Phrase{{Tokens: store.Tokens(text)}}, Filter: store.Filter{Form: record.Form}, Limit: 1})
		check(t, err)
		if len(store.Tokens(text)) > 0 && (len(hits) != 1 || hits[0].Title != text) {
			t.Errorf("a record's own title finds %+v", hits)
		}
	})
}
