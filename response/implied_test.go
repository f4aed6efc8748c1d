package response_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// numbered repeats a row's markup with each number in place of "#".
func numbered(row string, from, to int) (rows string) {
	for n := from; n <= to; n++ {
		rows += strings.ReplaceAll(row, "#", fmt.Sprint(n))
	}
	return rows
}

func recordsIn(t *testing.T, judge response.Judge, x response.Exchange, body string) []response.Record {
	t.Helper()
	if x.Body = []byte("<h1>Amtsblatt</h1>" + body); x.URL == "" {
		x.URL = "http://amt.test/suche"
	}
	answer, err := judge.Judge(t.Context(), &x)
	if err != nil {
		t.Fatal(err)
	}
	return answer.Records
}

func valuesOf(records []response.Record, name string) string {
	var values []string
	for _, r := range records {
		values = append(values, r.Fields[name])
	}
	return strings.Join(values, "|")
}

const (
	headRow  = `<tr><th>Sache<th>Zeichen<th>Ort`
	tableRow = `<tr><td><a href="/fall/#">Streit um das Wegerecht #</a><td>AZ-100#<td>Unterdorf`
	listRow  = `<a href="/fall/#">Streit um das Wegerecht #</a> am Mühlbach in Unterdorf, verhandelt unter AZ-100#`
)

func TestImpliedFields(t *testing.T) {
	groups := func(before, row, after string) string {
		return strings.ReplaceAll(before, "@", "Nord") + numbered(row, 1, 2) + after + strings.ReplaceAll(before, "@", "Süd") + numbered(row, 3, 4) + after
	}
	const byGroup, numbers = "Nord|Nord|Süd|Süd", "AZ-1001|AZ-1002|AZ-1003|AZ-1004"
	const gridCells = `<div><a href="/fall/#">Streit um das Wegerecht #</a></div><div>AZ-100#</div><div>Unterdorf am Bach</div>`
	const gridHeads = `<div>Sache</div><div>Zeichen</div><div>Ort</div>`
	withIcon := func(icon string) string {
		return "<table>" + headRow + "<th>Art" + numbered(tableRow+"<td>"+icon, 1, 3)
	}
	for name, c := range map[string]struct{ rows, body, field, want string }{
		"heading row":      {"", "<table>" + headRow + groups(`<tr><td colspan=3>@ (2)`, tableRow, ""), "heading", byGroup},
		"heading in tbody": {"", "<table><thead>" + headRow + groups(`<tbody><tr><th colspan=3>@`, tableRow, ""), "heading", byGroup},
		"h3":               {"", groups("<h3>@</h3><ul>", "<li>"+listRow, "</ul>"), "heading", byGroup},
		"header":           {"", groups("<section><header><h3>@</h3></header><ul>", "<li>"+listRow, "</ul></section>"), "heading", byGroup},
		"caption":          {"", groups("<table><caption>Bezirk: @</caption>"+headRow, tableRow, "</table>"), "Bezirk", byGroup},
		"dt":               {"", "<dl>" + groups("<dt>@", "<dd>"+listRow, ""), "heading", byGroup},
		"divider":          {"", "<ul>" + groups(`<li class="tag">@`, `<li class="fall">`+listRow, ""), "heading", byGroup},
		"outer heading":    {"", groups("<h2>@</h2><h3>Saal @</h3><ul>", "<li>"+listRow, "</ul>"), "heading 2", byGroup},
		"lone date":        {"", "<h3>3. März 2031</h3><ul>" + numbered("<li>"+listRow, 1, 2), "heading", "3. März 2031|3. März 2031"},
		"lone title":       {"", "<h3>Unsere Fälle</h3><ul>" + numbered("<li>"+listRow, 1, 3), "heading", "||"},

		"img":          {"", withIcon(`<img src="/#.gif" alt="Art #">`), "Art", "Art 1|Art 2|Art 3"},
		"font icon":    {"", withIcon(`<i class="fa" title="Buch"></i><span aria-label="frei"></span>`), "Art", "Buch, frei|Buch, frei|Buch, frei"},
		"svg":          {"", withIcon(`<svg><title>Art #</title></svg>`), "Art", "Art 1|Art 2|Art 3"},
		"command":      {"", withIcon(`<a href="/delete?id=#"><img src="/x.gif" alt="Delete"></a>`), "Art", "||"},
		"labelled":     {"", "<ul>" + numbered("<li>"+listRow+`<p>Art: <i title="Typ #"></i></p>`, 1, 3), "Art", "Typ 1|Typ 2|Typ 3"},
		"without name": {"", "<ul>" + numbered(`<li><i title="Typ #"></i>`+listRow, 1, 3), "icon", "Typ 1|Typ 2|Typ 3"},
		"bullet":       {"", "<ul>" + numbered(`<li><i title="Punkt"></i>`+listRow, 1, 3), "icon", "||"},

		"second table": {"", "<div><table>" + headRow + "<th></table></div><div><table>" + numbered(tableRow, 1, 4), "Zeichen", numbers},
		"roles": {"", `<div role=row>` +
			`<b role=columnheader>Sache</b><b role=columnheader>Zeichen</b><b role=columnheader>Ort</b></div><div>` +
			numbered("<div role=row>"+gridCells+"</div>", 1, 4), "Zeichen", numbers},
		"like shape":   {"", "<div><div class=z>" + gridHeads + "</div>" + numbered("<div class=z>"+gridCells+"</div>", 1, 4), "Zeichen", numbers},
		"flat grid":    {"", "<div>" + gridHeads + numbered(gridCells, 1, 4), "Zeichen", numbers},
		"stated tbody": {"tbody", "<table><thead>" + headRow + numbered("<tbody>"+tableRow+"<tr><td colspan=3>Anmerkung", 1, 4), "Zeichen", numbers},
	} {
		if got := valuesOf(recordsIn(t, response.Judge{Records: c.rows}, response.Exchange{}, c.body), c.field); got != c.want {
			t.Errorf("%s: %s is %q, want %q", name, c.field, got, c.want)
		}
	}
}

func TestHeadingsAreKnownFromEarlierPages(t *testing.T) {
	x := response.Exchange{Memory: &response.Memory{}}
	list := func(from, to int) string { return "<ul>" + numbered("<li>"+listRow, from, to) + "</ul>" }
	for i, page := range [][2]string{
		{"<h3>Nord</h3>" + list(1, 2) + "<h3>Süd</h3>" + list(3, 4), "Nord|Nord|Süd|Süd"},
		{list(5, 6) + "<h3>West</h3>" + list(7, 8), "Süd|Süd|West|West"},
	} {
		x.Page = i + 1
		if got := valuesOf(recordsIn(t, response.Judge{}, x, page[0]), "heading"); got != page[1] {
			t.Errorf("page %d has %q, want %q", x.Page, got, page[1])
		}
	}
}

func TestImpliedFieldsDoNotMakeIDs(t *testing.T) {
	x := response.Exchange{Memory: &response.Memory{}}
	ids := func(heading, icon string) (ids string) {
		// The rows share a link, so that their content tells them apart.
		row := `<tr><td><a href="/amt">Bescheid</a><td>AZ-100#<td>Unterdorf<td><i title="` + icon + `"></i>`
		records := recordsIn(t, response.Judge{}, x, "<table>"+headRow+"<th>Art<tr><td colspan=4>"+heading+numbered(row, 1, 4))
		for _, r := range records {
			if ids += r.ID; r.Fields["heading"] != heading || r.Fields["Art"] != icon {
				t.Errorf("got %v", r.Fields)
			}
		}
		return ids
	}
	if first, second := ids("Nord", "frei"), ids("Süd", "verliehen"); first == "" || first != second {
		t.Errorf("the IDs were %s and then %s", first, second)
	}
}

func TestOnlyMatchInPlace(t *testing.T) {
	form := &formmodel.Form{Method: http.MethodGet, Action: "http://amt.test/suche", Fields: []*formmodel.Field{
		{Name: "q", Type: "text", Label: "Wort"}, {Name: "ab", Type: "text", Label: "Ab"}, {Name: "ort", Type: "text", Label: "Ort"},
	}}
	asking := func(word string, m *response.Memory) response.Exchange {
		address := form.Action + "?q=" + word
		return response.Exchange{URL: address, Request: formmodel.Request{Method: http.MethodGet, URL: address}, Form: form, Query: formmodel.Query{"q": {word}}, Page: 1, Memory: m}
	}
	sheet := func(row string, pairs ...string) (rows string) {
		for i := 0; i < len(pairs); i += 2 {
			rows += fmt.Sprintf(row, pairs[i], pairs[i+1])
		}
		return rows
	}
	facts := []string{"Zeichen", "AZ-1002", "Sache", "Streit um das Wegerecht 2", "Kläger", "Berta Brandt", "Stand", "offen"}
	table := "<table>" + sheet("<tr><th>%s<td>%s", facts...)
	for name, body := range map[string]string{"th": table, "td": "<table>" + sheet("<tr><td>%s:<td>%s", facts...), "dl": "<dl>" + sheet("<dt>%s<dd>%s", facts...)} {
		if got := valuesOf(recordsIn(t, response.Judge{}, asking("brandt", nil), body), "Kläger"); got != "Berta Brandt" {
			t.Errorf("%s: got %q", name, got)
		}
	}
	for name, body := range map[string]string{
		"the search, repeated": "<table>" + sheet("<tr><th>%s<td>%s", "Wort", "brandt", "Ab", "alle", "Ort", "alle", "Dauer", "3 ms"),
		"office hours":         "<table>" + sheet("<tr><th>%s<td>%s", "Montag", "9 bis 12", "Dienstag", "9 bis 16", "Sonntag", "zu"),
		"a list":               "<table>" + sheet("<tr><th>%s<td>%s", "Anna", "Brandt 1", "Berta", "Brandt", "Carl", "Brandt 3"),
	} {
		if got := recordsIn(t, response.Judge{}, asking("brandt", nil), body); len(got) == 1 {
			t.Errorf("%s is taken for a record: %+v", name, got)
		}
	}
	for _, isPageFirst := range []bool{true, false} {
		m, list := &response.Memory{}, "<table>"+headRow+numbered(tableRow, 1, 4)
		if !isPageFirst {
			recordsIn(t, response.Judge{}, asking("streit", m), list)
		}
		page, again := recordsIn(t, response.Judge{}, asking("brandt", m), table), recordsIn(t, response.Judge{}, asking("berta", m), table)
		rows := recordsIn(t, response.Judge{}, asking("wegerecht", m), list)
		if len(page) != 1 || len(again) != 1 || len(rows) != 4 || page[0].ID != rows[1].ID || again[0].ID != rows[1].ID {
			t.Errorf("page first %t: one record has several IDs: %v, %v, %v", isPageFirst, page, again, rows)
		}
	}
}

func TestDetailsHaveIconsAndHiddenPanes(t *testing.T) {
	body := `<h1>Fall 7</h1><ul><li><a href="#eins">Stand</a><li><a href="#zwei">Termine</a></ul>
		<div id="eins"><dl><dt>Frei<dd><img src="/ja.gif" alt="ja"></dl></div><div id="vorlage" hidden>Wirklich löschen?</div>
		<div id="zwei" style="display:none"><table><tr><th>Tag<th>Art<tr><td>Montag<td><i title="öffentlich"></i></table></div>`
	r, err := response.Judge{}.Details(t.Context(), response.Record{}, &response.Exchange{URL: "http://amt.test/fall/7", Body: []byte(body)})
	if want := "[{Termine [Tag Art] [map[Art:öffentlich Tag:Montag]]}]"; err != nil || fmt.Sprint(r.Tables) != want {
		t.Errorf("got %v, %v, want %s", r.Tables, err, want)
	}
	if r.Fields["Frei"] != "ja" || strings.Contains(r.Text, "Wirklich") {
		t.Errorf("got %v and %q", r.Fields, r.Text)
	}
}
