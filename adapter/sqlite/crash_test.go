package sqlite

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// wholeSteps returns how many of nthStep's steps a store has, and checks that it has all of each.
func wholeSteps(t *testing.T, b *backend) int {
	t.Helper()
	jobs, err := b.Jobs(t.Context())
	check(t, err)
	hits, err := b.Search(t.Context(), store.Search{All: []store.Phrase{{Tokens: []string{"oak"}}}, Limit: math.MaxInt})
	check(t, err)
	n, p := countRecords(t, b), jobs[0].Progress
	if p.Pages != n || p.SearchForms != n || p.Sites != n+1 || len(hits) != n {
		t.Errorf("%d records, of which %d are indexed, but progress %+v", n, len(hits), p)
	}
	return n
}

func TestKilledWriter(t *testing.T) {
	const variable = "HIDDENWEB_TEST_WRITE_TO"
	if path := os.Getenv(variable); path != "" {
		job := openJob(t, mustOpen(t, Open, path), testSpec)
		check(t, job.Work(t.Context(), 1, func(ctx context.Context, site store.Site) error {
			for n := job.Progress().Pages; ; n++ {
				if err := site.Commit(ctx, nthStep(n)); err != nil {
					return err
				}
				fmt.Println(n + 1)
			}
		}))
	}

	path := tempPath(t)
	for _, steps := range []int{1, 7, 20} {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledWriter$")
		writer.Env = append(os.Environ(), variable+"="+path)
		out, err := writer.StdoutPipe()
		check(t, err)
		check(t, writer.Start())
		committed, lines := 0, bufio.NewScanner(out)
		for range steps {
			lines.Scan()
			committed, err = strconv.Atoi(lines.Text())
			check(t, err)
		}

		_, err = Open(path)
		wantError(t, err, "another crawl is writing")
		reader := mustOpen(t, OpenReadOnly, path)
		hits, err := reader.Search(t.Context(), store.Search{All: []store.Phrase{{Tokens: []string{"oak"}}}, Limit: committed})
		if err != nil || len(hits) != committed {
			t.Errorf("a reader finds %d of %d records: %v", len(hits), committed, err)
		}
		check(t, reader.Close())

		check(t, writer.Process.Kill())
		wantError(t, writer.Wait(), "")
		for _, open := range []opener{OpenReadOnly, Open} {
			b := mustOpen(t, open, path)
			if kept := wholeSteps(t, b); kept < committed {
				t.Errorf("%d steps are left of %d", kept, committed)
			}
			check(t, b.Close())
		}
	}
}

func TestFullDisk(t *testing.T) {
	const steps = 20
	for _, room := range []int{0, 3, 7, 16, 29} {
		t.Run(fmt.Sprint(room, " pages free"), func(t *testing.T) {
			path := tempPath(t)
			b := mustOpen(t, Open, path)
			job := openJob(t, b, testSpec)
			check(t, b.writer.transact(func(tx *tx) {
				var pages int
				tx.get(into(&pages), `PRAGMA page_count`)
				tx.exec(fmt.Sprint(`PRAGMA max_page_count = `, pages+room))
			}))
			var handled, want []string
			handle := func(r *store.Result) error {
				handled = append(handled, r.ID)
				return nil
			}

			wantError(t, fill(t.Context(), job, 0, steps), "disk is full")
			check(t, job.Deliver(t.Context(), handle))
			kept := wholeSteps(t, b)
			progress := store.Progress{Sites: kept + 1, Pages: kept, SearchForms: kept, Records: kept, Expected: kept}
			if waiting, _ := job.roster.Count(); job.Progress() != progress || waiting != progress.Sites {
				t.Errorf("with %d steps kept, progress is %+v and the roster has %d sites", kept, job.Progress(), waiting)
			}
			check(t, b.Close())

			b = mustOpen(t, Open, path)
			job = openJob(t, b, testSpec)
			check(t, fill(t.Context(), job, kept, steps))
			check(t, job.Deliver(t.Context(), handle))
			for n := range steps {
				want = append(want, strconv.Itoa(n))
			}
			if wholeSteps(t, b) != steps || !slices.Equal(handled, want) {
				t.Errorf("the handler had %v", handled)
			}
		})
	}
}

func TestAcknowledgementThatFailsIsRepeated(t *testing.T) {
	b := mustOpen(t, Open, tempPath(t))
	job := openJob(t, b, testSpec)
	check(t, fill(t.Context(), job, 0, 3))
	handled := 0
	handle := func(*store.Result) error {
		handled++
		return nil
	}
	check(t, b.writer.transact(func(tx *tx) {
		tx.exec(`CREATE TEMP TRIGGER broken BEFORE UPDATE ON jobs BEGIN SELECT raise(ABORT, 'no room'); END`)
	}))
	wantError(t, job.Deliver(t.Context(), handle), "no room")
	check(t, b.writer.transact(func(tx *tx) { tx.exec(`DROP TRIGGER broken`) }))
	check(t, job.Deliver(t.Context(), handle))
	if counted := job.Progress().Records; handled != 6 || counted != 3 {
		t.Errorf("%d handled and %d counted, want 6 and 3", handled, counted)
	}
}
