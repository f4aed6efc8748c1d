//go:build unix

package archive_test

import (
	"encoding/csv"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func firstBooks(n int) *hiddenwebtest.Site {
	site := hiddenwebtest.Books(80, 1)
	site.MatchAll, site.PageSize, site.Records = true, 100, site.Records[:n]
	return site
}

// night refreshes two jobs. The library has 60 new books and a new author for its first, and the shop has lost a book.
func (m *mounted) night() (oldAuthor string) {
	m.crawl(firstBooks(20), libraryURL, hiddenweb.Job{Name: "library"})
	m.crawl(firstBooks(20), dealerURL, hiddenweb.Job{Name: "shop"})
	m.open("?view=changes").wants("h1", "No refresh yet")
	grown := firstBooks(80)
	oldAuthor, grown.Records[0][1] = grown.Records[0][1], "<b>Anon</b>"
	m.crawl(grown, libraryURL, hiddenweb.Job{Name: "library", Refresh: true})
	m.crawl(firstBooks(19), dealerURL, hiddenweb.Job{Name: "shop", Refresh: true})
	return oldAuthor
}

func TestChangesAreShown(t *testing.T) {
	m := inFile(t)
	oldAuthor, books := m.night(), firstBooks(20).Records

	report := m.open("?")
	report.wants("#changes h2", "60 new, 1 changed, 1 gone")
	report.wants("#changes del", oldAuthor)
	report.follow("0 new, 0 changed, 1 gone").wants("h1", "1 change")

	changes := report.open("?view=changes")
	changes.wants("h1", "62 changes")
	second := changes.follow("See all 60").follow("Next")
	if second.wants(".pages", "51 to 60"); len(second.all(".entries > li")) != 10 {
		t.Errorf("the second page has %d rows, want 10", len(second.all(".entries > li")))
	}
	changed := changes.follow("Changed 1").follow(books[0][0])
	changed.wants(".sides del", oldAuthor)
	changed.wants(".sides ins", "<b>Anon</b>")
	gone := changes.follow("Gone 1").link(books[19][0])
	m.get("?view=changes&change=odd", http.StatusNotFound)

	m.crawl(firstBooks(19), dealerURL, hiddenweb.Job{Name: "shop", Refresh: true})
	m.open("?view=changes").wants("h1", "61 changes")
	m.open(gone).wants("h2", "Gone")
}

func TestChangesAreExported(t *testing.T) {
	m := inFile(t)
	oldAuthor := m.night()
	var out strings.Builder
	byOldValue := archive.Filter{Site: libraryURL, Fields: map[string]string{"Author": oldAuthor}}
	if _, err := archive.New(m.store).WriteChangesCSV(t.Context(), &out, byOldValue, []string{"change", "Author", "before"}); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil || len(rows) != 2 || strings.Join(rows[1], "|") != "changed|<b>Anon</b>|Author: "+oldAuthor {
		t.Errorf("got %q, %v", rows, err)
	}
	tally, err := archive.New(m.store).Named("shop").WriteChangesJSONLines(t.Context(), &out, archive.Filter{})
	if err != nil || tally.Written != 1 || !strings.Contains(out.String(), `"change":"gone"`) || strings.Contains(out.String(), `"before"`) {
		t.Errorf("got %+v, %v:\n%s", tally, err, out.String())
	}
}
