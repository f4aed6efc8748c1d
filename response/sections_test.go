package response_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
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
		if got := fmt.Sprintf("%d of %d, %d with %d unread", len(j.Records), j.Total, notesOf(j).Combined, j.Unread); err != nil || got != c.want {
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

// beside is an answer with two lists under twin headings, and no count. The second links into folder.
func beside(word, folder, second string) string {
	return "<h2>Standing</h2><ol>" + each(8, `<li><h3><a href="/trees/up/`+word+`@">The `+word+` @</a></h3><p>`+prose) + "</ol>" +
		"<h2>Felled</h2><ul>" + each(3, `<li><a href="`+folder+second+`@">Lot @</a>, an old `+second+` from the common at Lyon`) + "</ul>"
}

func TestASecondListWithoutACount(t *testing.T) {
	for name, tc := range map[string]struct{ folder, withOak, withElm, want string }{
		"it shows what was asked":   {"/trees/down/", "oak", "elm", "11+0 11+0 "},
		"it is of another kind":     {"/lots/", "oak", "elm", "8+0 8+3 "},
		"it only follows the query": {"/trees/down/", "stump", "trunk", "8+0 8+3 "},
		"it shows that only later":  {"/trees/down/", "stump", "elm", "8+0 11+3 "},
		"it is always the same":     {"/trees/down/", "stump", "stump", "8+0 8+0 "},
	} {
		memory, got := &response.Memory{}, ""
		for _, x := range []*response.Exchange{
			asked("oak", beside("oak", tc.folder, tc.withOak), memory), asked("elm", beside("elm", tc.folder, tc.withElm), memory),
		} {
			j := judge(t, x)
			got += fmt.Sprintf("%d+%d ", len(j.Records), j.Unread)
		}
		if got != tc.want {
			t.Errorf("%s: read and unread are %s, want %s", name, got, tc.want)
		}
	}
}

func TestASecondListThatShowsAMenusPresetIsRead(t *testing.T) {
	x := asked("", beside("oak", "/trees/down/", "larch"), nil)
	x.Form.Fields = append(x.Form.Fields, &formmodel.Field{Name: "kind", Default: []string{"larch"}, Options: []formmodel.Option{{Value: "larch"}}})
	if j := judge(t, x); len(j.Records) != 11 {
		t.Errorf("%d records, want 11", len(j.Records))
	}
}
