package response_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestSeveralLists(t *testing.T) {
	bullets := func(dir string) (list string) {
		for i := range 3 {
			list += fmt.Sprintf(`<li><a href="/%s/%d">Oak club %d</a> (RX-%d), Lyon`, dir, 100+i, i, 100+i)
		}
		return "<ul>" + list + "</ul>"
	}
	first := "<h2>Companies</h2><p>8 results</p>" + hits(8)
	for _, c := range []struct{ name, page, want string }{
		{"alike", first + "<h2>Clubs</h2><p>3 results</p>" + bullets("trees"), "11 of 11, 11 with 0 unread"},
		{"alike and cut", first + "<h2>Clubs</h2><p>9 results</p>" + bullets("trees"), "11 of 17, 17 with 0 unread"},
		{"counts in headings", "<h2>Companies (8)</h2>" + hits(8) + "<h2>Clubs (3)</h2>" + bullets("trees"), "11 of 11, 11 with 0 unread"},
		{"unlike", first + "<h2>Clubs</h2><p>3 results</p>" + bullets("clubs"), "8 of 8, 11 with 3 unread"},
		{"uncounted", first + "<h2>Clubs</h2>" + bullets("trees"), "8 of 8, 11 with 3 unread"},
		{"only a count", first + "<h2>Clubs</h2><p>5 results</p><a href=/clubs>See them</a>", "8 of 8, 13 with 5 unread"},
		{"a repeated count", first + "<p>8 results</p>" + bullets("help"), "8 of 8, 0 with 0 unread"},
		{"something else", first + "<h2>Advice</h2>" + bullets("help"), "8 of 8, 0 with 0 unread"},
	} {
		j, err := response.Judge{}.Judge(t.Context(), page(c.page))
		if got := fmt.Sprintf("%d of %d, %d with %d unread", len(j.Records), j.Total, j.Combined, j.Unread); err != nil || got != c.want {
			t.Errorf("%s: %s, error %v; want %s", c.name, got, err, c.want)
		}
	}
}

func TestRowWhoseFirstLinkActs(t *testing.T) {
	var rows strings.Builder
	for i := range 4 {
		fmt.Fprintf(&rows, `<li><a href="/c?n=%d">Emprunter Le grand livre des arbres %d</a> <span>Un guide illustré</span> <a href="/n/%d">Notice</a>`, i, i, i)
	}
	j, err := response.Judge{}.Judge(t.Context(), page("<p>4 résultats</p><ul>"+rows.String()+"</ul>"))
	if err != nil || len(j.Records) != 4 {
		t.Fatalf("%d records, error %v", len(j.Records), err)
	}
	r := j.Records[2]
	if !strings.HasSuffix(r.URL, "/n/2") || r.Title != "Le grand livre des arbres 2" {
		t.Errorf("%q at %s", r.Title, r.URL)
	}
	if want := response.Identify(response.Record{URL: strings.Replace(r.URL, "/n/2", "/c?n=2", 1)}); r.ID != want {
		t.Errorf("ID %s, want that of the first link, %s", r.ID, want)
	}
}
