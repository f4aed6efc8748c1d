package response_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// alternating writes n records by turns from some templates, with "@" counting from 1.
func alternating(n int, templates ...string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(templates[i%len(templates)], "@", fmt.Sprint(i+1)))
	}
	return b.String()
}

func TestARecordIsSplitAlikeWhateverItsClasses(t *testing.T) {
	term := func(class, folder string) string {
		return `<dt class=` + class + `><a href="/` + folder + `/@">Deed @</a><dd class=` + class + `-note>` + prose + ` Note @`
	}
	rows := func(class string) string {
		return `<tr class=` + class + `><td><a href="/deeds/@">Deed @</a><td>Lyon<tr class=` + class + `><td colspan=2>` + prose + ` Note @`
	}
	box := func(class, more string) string {
		return `<div class=` + class + `><a href="/deeds/@">Deed @</a> ` + prose + more + ` Note @</div>`
	}
	for name, list := range map[string]string{
		"terms by state":   "<dl>" + alternating(9, term("aperto", "deeds"), term("chiuso", "deeds"), term("chiuso", "deeds")) + "</dl>",
		"terms by kind":    "<dl>" + alternating(9, term("mappa", "maps"), term("atto", "deeds"), term("atto", "deeds")) + "</dl>",
		"two striped rows": "<table>" + alternating(9, rows("hell"), rows("dunkel")) + "</table>",
		"boxes by state":   "<div>" + alternating(9, box("vigente", ""), box("caducado", " <i>1999</i> <i>2001</i>")) + "</div>",
	} {
		records := judge(t, page(list)).Records
		if len(records) != 9 {
			t.Errorf("%s: got %d records, want 9", name, len(records))
			continue
		}
		for i, r := range records {
			if n := fmt.Sprint(i + 1); r.Title != "Deed "+n || !strings.HasSuffix(r.Text, "Note "+n) {
				t.Errorf("%s: record %s is %q, and says %q", name, n, r.Title, r.Text)
			}
		}
	}
}

func TestATitleNamesItsRecord(t *testing.T) {
	card := func(badge string) string {
		return `<div class=item><div><h5>0@-02-2020</h5>` + badge + `</div><div class=nm>Mill lease @</div><p>` + prose + `</p><a href="/rec/@">Details</a></div>`
	}
	for name, tc := range map[string]struct{ list, url string }{
		"buttons in a table": {
			"<table>" + each(6, `<tr><td><a href="/row?id=@&do=edit">Edit</a><td><a href="/row?id=@&do=delete">Delete</a><td>Mill lease @<td>Lyon<td>19@0`) + "</table>", "",
		},
		"a button in an unknown language": {
			"<table>" + each(6, `<tr><td><a href="/rec/@">Skatīt</a><td>Mill lease @<td>Rīga<td>19@0`) + "</table>", "https://example.com/rec/1",
		},
		"a file format": {
			"<ul>" + each(6, `<li><a href="/files/@.pdf">PDF (1@0 KB)</a><br>Mill lease @<br>`+prose) + "</ul>", "https://example.com/files/1.pdf",
		},
		"a date": {
			"<ul>" + each(6, `<li><a href="/rec/@">@. März 2021</a><br>Mill lease @<br>`+prose) + "</ul>", "https://example.com/rec/1",
		},
		"a badge that is a heading": {
			"<div>" + each(6, `<div class=item><h5>Gældende</h5><h3>Mill lease @</h3><p>`+prose+`</p><a href="/rec/@">Details</a></div>`) + "</div>", "https://example.com/rec/1",
		},
		"a badge that only some rows have": {
			"<div>" + alternating(6, card("<b>Nieuw</b>"), card(""), card("")) + "</div>", "https://example.com/rec/1",
		},
		"a state in the first column": {
			"<table><tr><th>Stav<th>Věc<th>Rok" + alternating(6, `<tr><td>Platný<td>Mill lease @<td>19@0`, `<tr><td>Zrušený<td>Mill lease @<td>19@0`) + "</table>", "",
		},
	} {
		records := judge(t, page(tc.list)).Records
		if len(records) != 6 {
			t.Errorf("%s: got %d records, want 6", name, len(records))
		} else if r := records[0]; r.Title != "Mill lease 1" || r.URL != tc.url {
			t.Errorf("%s: got %q at %q, want Mill lease 1 at %q", name, r.Title, r.URL, tc.url)
		}
	}
}

func TestNamesakesKeepTheirTitles(t *testing.T) {
	for name, list := range map[string]string{
		"in the column of names": "<table><tr><th>Name<th>Town" + each(6, `<tr><td><a href="/p/@">Ann Lee</a><td>Upper Mill @`) + "</table>",
		"as the opening link":    "<ul>" + each(6, `<li><a href="/p/@">Ann Lee</a><br>Upper Mill @<br>`+prose) + "</ul>",
	} {
		if records := judge(t, page(list)).Records; len(records) != 6 || records[0].Title != "Ann Lee" {
			t.Errorf("%s: got %+v", name, records)
		}
	}
}

func TestALoneRowIsReadAsTheLongerListsWere(t *testing.T) {
	table := func(n int) string {
		return "<table><tr><th>Stav<th>Věc<th>Rok" + each(n, `<tr><td><a href="/rec/@">Platný</a><td>Mill lease @<td>19@0`) + "</table>"
	}
	memory := &response.Memory{}
	first, second := judge(t, asked("mill", table(6), memory)).Records, judge(t, asked("lease", table(1), memory)).Records
	if len(first) != 6 || len(second) != 1 || second[0].Title != "Mill lease 1" || second[0].ID != first[0].ID {
		t.Errorf("got %+v after %+v", second, first)
	}
}

func TestAFormReadsItsRowsWhereTheSitesOtherFormsDo(t *testing.T) {
	lines := func(n int) string {
		return "<ul>" + each(n, `<li><a href="/lines/@">Line @ of the register</a>, entered at Lyon in the spring`) + "</ul>"
	}
	news := "<div>" + each(4, `<div><a href="/news/@">News item @ of the office</a><p>`+prose+`</div>`) + "</div>"
	site, first, second := &handoff.Site{}, &response.Memory{}, &response.Memory{}
	private.Of(first).Site, private.Of(second).Site = site, site
	x := asked("oak", lines(20), first)
	x.Page = 2
	judge(t, x)
	for want, memory := range map[string]*response.Memory{"News": {}, "Line": second} {
		if records := judge(t, asked("elm", news+lines(3), memory)).Records; len(records) == 0 || !strings.HasPrefix(records[0].Title, want) {
			t.Errorf("got %+v, want %s", records, want)
		}
	}
}

func TestAHeaderOfSortingLinksNamesTheFields(t *testing.T) {
	head := `<tr><td colspan=2><td><a href="?q=oak&sort=art">art</a><td><a href="?q=oak&sort=ort">ort</a><td><a href="?q=oak&sort=nr">nr</a>`
	rows := each(5, `<tr><td><input type=checkbox><td><a href="/rec/@">view</a><td>Eiche<td>Ulm<td>A@`)
	if records := judge(t, page("<table>"+head+rows+"</table>")).Records; len(records) != 5 || records[4].Fields["nr"] != "A5" {
		t.Errorf("got %+v", records)
	}
}

func TestMarksAroundNothingDoNotSplitAWord(t *testing.T) {
	list := "<ol>" + each(4, `<li><a href="/rec/@"><u class=funn>M</u><u class=funn></u>ill @</a><p>`+prose) + "</ol>"
	if records := judge(t, page(list)).Records; len(records) != 4 || records[0].Title != "Mill 1" {
		t.Errorf("got %+v", records)
	}
}

func TestARecordMayBeATbodyOfTwoFullRows(t *testing.T) {
	head := `<tr><th>#<th>Onderwerp<th>Status<tr><th><th>Gemaakt<th>Bijgewerkt`
	rows := each(12, `<tbody><tr><td><a href="/t?id=@">@</a><td><a href="/t?id=@">Lek @</a><td>open<tr><td><td><small>@ jaren geleden</small><td><small>@ minuten geleden</small></tbody>`)
	if records := judge(t, page("<table>"+head+rows+"</table>")).Records; len(records) != 12 || records[0].Title != "Lek 1" || records[0].Fields["Gemaakt"] != "1 jaren geleden" {
		t.Errorf("got %+v", records)
	}
}

func TestWhatStoodBesideTheRecordsIsNoAnswer(t *testing.T) {
	panel := "<div>" + each(6, `<div class=item><h3><a href="/docs/@">Setting @ of the tree</a></h3><p>`+prose+`</div>`) + "</div>"
	memory := &response.Memory{}
	x := asked("oak", panel+hits(30), memory)
	x.Page = 2
	if first := judge(t, x); len(first.Records) != 30 {
		t.Fatalf("got %d records, want 30", len(first.Records))
	}
	if second := judge(t, asked("elm", panel+"<p>返り値が空でした</p>", memory)); second.Verdict != response.Empty {
		t.Errorf("got %s, with %+v", second.Verdict, second.Records)
	}
}

func TestATermHasAllOfItsDefinitions(t *testing.T) {
	term := `<dt><a href="/deeds/@">Deed @</a><dd>` + prose
	records := judge(t, page("<dl>"+alternating(9, term, term, term+"<dd class=more>Parish @")+"</dl>")).Records
	if len(records) != 9 || !strings.HasSuffix(records[2].Text, "Parish 3") || !strings.HasSuffix(records[8].Text, "Parish 9") {
		t.Errorf("got %+v", records)
	}
}

func TestFacetsAreLeftOutThoughTheyAreBuiltLikeTheRecords(t *testing.T) {
	facets := "<div><ul>" + each(4, `<li class=row><a href="/search?shelf=s@">Shelf number @</a> <span>(1@)</span>`) + "</ul></div>"
	rows := "<div><ul>" + each(9, `<li class=row><a href="/deeds/@">Deed @</a> <span>(12)</span>`) + "</ul></div>"
	if records := judge(t, page(facets+rows)).Records; len(records) != 9 {
		t.Errorf("got %+v", records)
	}
}
