//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/jackc/pgx/v5"
)

// The stores named jobs in testdata/format2 were written by the release of that format, and are never written
// again. It had crawled the nurses, the doctors, the account north, and the guides in two jobs. Then
// it had refreshed the older of those two, with the guides as they are here.
func licencesOfFormat2() licences {
	l := newLicences()
	l["guides"] = []string{l["guides"][0], "Brandt, revoked", l["guides"][2]}
	return l
}

func TestAStoreOfFormat2OpensWhole(t *testing.T) {
	t.Run("SQLite", func(t *testing.T) {
		path := unpackReleased(t, "format2/jobs.db")
		reader, err := sqlite.OpenReadOnly(path)
		if err != nil {
			t.Fatal(err)
		}
		licencesOfFormat2().assertHolders(t, archive.New(reader), "nurses", "doctors", "north", "guides")
		_ = reader.Close()
		store, err := sqlite.Open(path)
		assertJobsOfFormat2CarryOn(t, store, err)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		server := testenv.Postgres(t)
		address := server.Database()
		server.Restore(address, bytes.NewReader(releasedFile(t, "format2/jobs.sql")))
		store, err := postgres.Open(t.Context(), address, postgres.Config{})
		assertNoSettings(t, address)
		assertJobsOfFormat2CarryOn(t, store, err)
		assertNoSettings(t, address)
	})
}

func assertJobsOfFormat2CarryOn(t *testing.T, store *hiddenweb.Store, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	l := licencesOfFormat2()
	l.assertHolders(t, archive.New(store), "nurses", "doctors", "north", "guides")
	for i, job := range []hiddenweb.Job{byLicence("/nurses/"), byLicence("/guides/"), asAccount("north:one"), asAccount("north:one")} {
		if got := l.run(t, store, refreshed(job)); got != 0 {
			t.Errorf("run %d delivered %d records of an unchanged site", i, got)
		}
	}
	if got := l.run(t, store, asAccount("south:one")); got != 4 {
		t.Errorf("another account got %d records, want its 4", got)
	}
	l.assertHolders(t, archive.New(store), "nurses", "doctors", "north", "south", "guides")
}

// assertNoSettings checks that a cluster's store has dropped what workers are told, seeds' passwords included.
func assertNoSettings(t *testing.T, address string) {
	t.Helper()
	db, err := pgx.Connect(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close(t.Context()) }()
	var kept int
	if err := db.QueryRow(t.Context(), `SELECT count(settings) FROM hiddenweb.jobs`).Scan(&kept); err != nil || kept > 0 {
		t.Errorf("%d jobs that have ended still have their settings (%v)", kept, err)
	}
}

// forestsWithADudPager has three forests of 24 trees, on two pages each. The theme's own next link only
// repeats the first page, and the list's link works.
func forestsWithADudPager() *web {
	const form = `<form action="/search"><label>Forest <select name="forest" required><option>North<option>South<option>West</select></label><button>Search</button></form>`
	return answeredBy(form, func(rw http.ResponseWriter, r *http.Request) {
		forest, isSecondPage := r.FormValue("forest"), r.FormValue("cursor") != ""
		first := 100 * slices.Index([]string{"North", "South", "West"}, forest)
		if isSecondPage {
			writeTrees(rw, first+12, first+24)
			return
		}
		writeTrees(rw, first, first+12)
		fmt.Fprintf(rw, `<p><a rel="next" href="/search?forest=%[1]s&amp;page=2">Next page</a></p>
			<p><a href="/search?forest=%[1]s&amp;cursor=eyJuIjogMn0%%3D">Next</a></p>`, forest)
	})
}

// The release followed the link that repeats, and its store has only the first pages. A refresh asks those
// queries again as they were. What they give as page 2 must not then stand for the page behind the other link.
func TestARefreshFollowsThePagerThatFormat2Missed(t *testing.T) {
	store, err := sqlite.Open(unpackReleased(t, "format2/dudpager.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	missed, summary := crawl(t, hiddenweb.Config{Fetcher: forestsWithADudPager(), Store: store}, hiddenweb.Job{Refresh: true})
	if len(missed) != 36 || summary.Distinct != 72 {
		t.Errorf("%d records came and %d are stored (%s); want the 36 of the second pages, and all 72", len(missed), summary.Distinct, summary.Completeness)
	}
}
