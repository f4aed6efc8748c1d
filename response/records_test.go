package response_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestFields(t *testing.T) {
	const link = `<h3><a href=/r/@>Record @</a></h3>`
	for name, tt := range map[string]struct {
		item string
		want map[string]string
	}{
		"labels":         {link + `<p>Author: Ann @ | Year: 199@`, map[string]string{"Author": "Ann 2", "Year": "1992"}},
		"bold label":     {link + `<p><b>Author:</b>Ann @ <b>Shelf mark:</b> QK @`, map[string]string{"Author": "Ann 2", "Shelf mark": "QK 2"}},
		"label spans":    {link + `<span><b>Author:</b> Ann @</span> <span><b>Year:</b> 199@</span>`, map[string]string{"Author": "Ann 2", "Year": "1992"}},
		"microdata":      {link + `<p><span itemprop=brand>Acorn</span><meta itemprop=sku content=s@>`, map[string]string{"brand": "Acorn", "sku": "s2"}},
		"attributes":     {link + `<p class=leaf-shape>lobed`, map[string]string{"Leaf shape": "lobed"}},
		"an alias":       {link + `<p>Blade: lobed`, map[string]string{"Leaf shape": "lobed"}},
		"name and alias": {link + `<p>Leaf shape: lobed<p>Blade: thin`, map[string]string{"Leaf shape": "lobed", "Blade": "thin"}},
		"a subtitle":     {`<h3><a href=/r/@>High Roads: Memoir @</a></h3><p>Author: Ann`, map[string]string{"Author": "Ann"}},
		"types":          {link + `<p>@0,50 €<p>2020-01-0@`, map[string]string{"price": "20,50 €", "date": "2020-01-02"}},
		"picture": {
			link + `<figure><img src=/@.jpg><figcaption>Oak @</figcaption></figure>`,
			map[string]string{"image": "https://example.com/2.jpg", "image_caption": "Oak 2"},
		},
		"JSON-LD": {
			link + `<p>Tall<script type=application/ld+json>{"itemListElement": [{"position": 1, "item":
				{"url": "/r/@?utm_source=x", "brand": {"name": "Acorn"}, "offers": {"price": @.5}}}]}</script>`,
			map[string]string{"brand": "Acorn", "price": "2.5"},
		},
	} {
		x := page(each(3, "<div>"+tt.item+"</div>"))
		x.Attributes = [][]string{{"Leaf shape", "Blade"}}
		if got := judge(t, x).Records; len(got) != 3 || !maps.Equal(got[1].Fields, tt.want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSelectors(t *testing.T) {
	x := page(each(2, `<p class=x><a href=/by/@>Somebody, who wrote it</a> <i>Record @</i> <a class=go href=/r/@ data-k=k@>go</a>`))
	j, err := response.Judge{Records: "p.x", Link: ".go", Title: "i", Filters: []response.Filter{{Name: "k", Selector: ".go", Attribute: "data-k"}}}.
		Judge(t.Context(), x)
	if r := j.Records; err != nil || len(r) != 2 || r[1].Title != "Record 2" || r[1].URL != "https://example.com/r/2" || r[1].Fields["k"] != "k2" {
		t.Errorf("got %+v, %v", j, err)
	}
	for _, bad := range []response.Judge{{Records: "p["}, {Title: "i"}, {Filters: []response.Filter{{Selector: "i"}}}} {
		if _, err := bad.Judge(t.Context(), x); err == nil {
			t.Errorf("%+v: no error", bad)
		}
	}
}

// Each pair of answers lists the records A and B, which must keep their IDs.
func TestIDsLast(t *testing.T) {
	const head = `<table><tr><th>#<th>Name<th>Town`
	hit := func(href, title string) string {
		return `<li><h3><a href="` + href + `">` + title + `</a></h3><p>` + prose
	}
	excerpt := func(title, text string) string {
		return `<div class=result><h3>` + title + `</h3><p>… ` + text + prose + `</div>`
	}
	for name, answers := range map[string][2]string{
		"one link":   {hit("/all", "A") + hit("/x", "C") + hit("/all", "B"), hit("/all", "B") + hit("/x", "C") + hit("/all", "A")},
		"fragments":  {hit("/all#a", "A") + hit("/all#b", "B"), hit("/all#b", "B") + hit("/all#a", "A")},
		"echoes":     {hit("/w/A?q=oak", "A") + hit("/w/B?q=oak", "B"), hit("/w/B?q=ash", "<b>B</b>") + hit("/w/A?q=ash", "A")},
		"ranks":      {head + `<tr><td>1<td>A<td>Leeds 1<tr><td>2<td>B<td>York`, head + `<tr><td>11<td>B<td>York<tr><td>12<td>A<td>Leeds 1`},
		"an excerpt": {excerpt("A", "one") + excerpt("B", "two"), excerpt("B", "three") + excerpt("A", "four")},
	} {
		var ids [2]map[string]string
		for i, content := range answers {
			ids[i] = map[string]string{}
			for _, r := range judge(t, page(content)).Records {
				ids[i][r.Title] = r.ID
			}
		}
		if !maps.Equal(ids[0], ids[1]) || ids[0]["A"] == "" || ids[0]["B"] == "" || ids[0]["A"] == ids[0]["B"] {
			t.Errorf("%s: %v", name, ids)
		}
	}
}

func TestSameTitles(t *testing.T) {
	for _, content := range []string{
		each(3, `<div><h3><a href=/r/@>Oak</a></h3><p>`+prose+`</div>`),
		`<table><tr><th>Name<th>Town` + each(3, `<tr><td>Oak<td>Town @`),
	} {
		if got := judge(t, page(content)).Records; len(got) != 3 {
			t.Errorf("%.40s: got %+v", content, got)
		}
	}
}

func TestJSONPaging(t *testing.T) {
	for envelope, want := range map[string]string{
		`"next_cursor": "a b"`:        "?cursor=a+b&q=oak",
		`"nextPageToken": "t"`:        "?pageToken=t&q=oak",
		`"links": {"next": "?p=2"}`:   "?p=2",
		`"page": 1, "total": 5`:       "?page=2&q=oak",
		`"offset": 4, "total": 5`:     "",
		`"next": "https://other.org"`: "",
	} {
		got := ""
		if next := judge(t, &response.Exchange{URL: searchURL, Body: []byte(`{"items": [{"id": 1}], ` + envelope + `}`)}).Next; next != nil {
			got = strings.TrimPrefix(next.URL, "https://example.com/search")
		}
		if got != want {
			t.Errorf("%s: next is %q, want %q", envelope, got, want)
		}
	}
}

func TestLargerFromSelect(t *testing.T) {
	for control, want := range map[string]string{
		`<select name=per_page><option>3<option>50 per page</select>`:                       searchURL + "&per_page=50",
		`<select><option value="?q=oak&limit=3">3<option value="?q=oak&limit=9">9</select>`: searchURL + "&limit=9",
		`<select name=rooms><option>3<option>4</select>`:                                    "",
	} {
		got := ""
		if larger := judge(t, page(control+hits(3)+`<a href="?o=3">Next</a>`)).Larger; larger != nil {
			got = larger.URL
		}
		if got != want {
			t.Errorf("%s: larger is %q, want %q", control, got, want)
		}
	}
}

func TestMemoryOfSharedLinks(t *testing.T) {
	const a, b = `<li><h3><a href=/all>A</a></h3><p>` + prose, `<li><h3><a href=/all>B</a></h3><p>` + prose
	var memory response.Memory
	both := judge(t, asked("oak", a+each(1, plainHit)+b, &memory)).Records
	alone := judge(t, asked("oak", b, &memory)).Records
	if len(both) != 3 || len(alone) != 1 || alone[0].ID != both[2].ID {
		t.Errorf("got %+v, then %+v", both, alone)
	}
}

func TestOneLinkForAll(t *testing.T) {
	got := judge(t, page(each(3, `<div><h3><a href=/all>Record @</a></h3><p>`+prose+`</div>`))).Records
	if len(got) != 3 || got[2].Title != "Record 3" {
		t.Errorf("got %+v", got)
	}
}

func TestGenericWordsAsTitles(t *testing.T) {
	hit := func(title string) string { return `<dt><a href="/r/` + title + `">` + title + `</a><dd>` + prose }
	for _, titles := range [][]string{{"open"}, {"download", "open"}, {"oak", "open", "ash", "more"}} {
		content := []string{`<p>` + strconv.Itoa(len(titles)) + ` results<dl>`}
		for _, title := range titles {
			content = append(content, hit(title))
		}
		got := judge(t, page(strings.Join(content, ""))).Records
		if !slices.EqualFunc(got, titles, func(r response.Record, title string) bool { return r.Title == title }) {
			t.Errorf("%q: got %+v", titles, got)
		}
	}
}

func TestText(t *testing.T) {
	for item, want := range map[string]string{
		`@. <a href=/r/@>Record @</a><p>` + prose:                                              "Record 2 " + prose,
		`19@0 <a href=/r/@>Record @</a><p>` + prose:                                            "1920 Record 2 " + prose,
		`<h3><a href=/r/@>Record @</a></h3><p>Tall… <a href=/r/@>Continue reading @</a><p>May`: "Record 2 Tall… May",
	} {
		if got := judge(t, page(each(3, "<div>"+item+"</div>"))).Records; len(got) != 3 || got[1].Text != want {
			t.Errorf("%s: got %+v", item, got)
		}
	}
}

func TestWhatFollowsThePageNumbers(t *testing.T) {
	const numbers = `<p class=paginator><span>1</span> <a href="?q=oak&p=2">2</a> <a href="?q=oak&p=3">3</a> `
	for rest, want := range map[string]struct {
		total  int
		larger string
	}{
		`165 trees <a href="?q=oak&all=">Show all</a>`: {165, searchURL + "&all="},
		`<span>4</span> 100 trees`:                     {total: 100},
		`10 trees per page`:                            {},
		`<a href="/trees">Show all</a>`:                {},
	} {
		j, larger := judge(t, page(hits(3)+numbers+rest)), ""
		if j.Larger != nil {
			larger = j.Larger.URL
		}
		if j.Total != want.total || larger != want.larger {
			t.Errorf("%s: total %d, larger %q", rest, j.Total, larger)
		}
	}
}

func TestDetailsLeaveOutACommentForm(t *testing.T) {
	x := page(`<main><h1>Oak</h1><p>` + prose + `<form><p class=form-author>Your name <input name=n><p>Comment <textarea></textarea></form></main>`)
	got, err := response.Judge{}.Details(t.Context(), response.Record{}, x)
	if err != nil || got.Text != "Oak "+prose || len(got.Fields) > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestACellThatSpansRecordsBelongsToEach(t *testing.T) {
	const header = `<table><tr><th>Holder<th>Licence<th>Issued<th>Town`
	for name, tc := range map[string]struct{ rows, want string }{
		"unlinked": {
			`<tr><td rowspan=2><b>Oak</b>ley<td>A-101<td>2020-01-02<td rowspan=2>Hull<tr><td>A-102<td>2021-03-04
			<tr><td>Birch<td>A-103<td>2022-05-06<td>York`, "Oakley A-101 Hull, Oakley A-102 Hull, Birch A-103 York",
		},
		"linked": {
			`<tr><td rowspan=2>Oakley<td><a href=/l/1>A-101</a><td>2020-01-02<td>Hull<tr><td><a href=/l/2>A-102</a><td>2021-03-04<td>Bath
			<tr><td>Birch<td><a href=/l/3>A-103</a><td>2022-05-06<td>York`, "Oakley A-101 Hull, Oakley A-102 Bath, Birch A-103 York",
		},
		"a record of two lines": {
			`<tr><td rowspan=2>Oakley<td><a href=/l/1>A-101</a><td>2020-01-02<td>Hull<tr><td>Plumber<td>valid<td>Yorkshire
			<tr><td rowspan=2>Birch<td><a href=/l/3>A-103</a><td>2022-05-06<td>York<tr><td>Roofer<td>valid<td>Yorkshire`, "Oakley A-101 Hull, Birch A-103 York",
		},
	} {
		var got []string
		for _, r := range judge(t, page(header+tc.rows+"</table>")).Records {
			got = append(got, r.Fields["Holder"]+" "+r.Fields["Licence"]+" "+r.Fields["Town"])
		}
		if strings.Join(got, ", ") != tc.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestARowsButtonsAreNeitherRecordsNorItsLink(t *testing.T) {
	rows := each(15, `<tr><td><a href="/o?f=1&n=@">Na półkę</a><td><b>Dąb @</b> / opowieść o starym lesie. Sygn. K-10@
			<td><a href="/o?f=2&n=@">Zamów</a> <a href="/o?f=3&n=@">Polecam (@)</a> <a href="/o?f=4&n=@">Szczegóły</a>`)
	records := judge(t, page("<p>Znaleziono: 45</p><table>"+rows+"</table>")).Records
	if len(records) != 15 || !strings.HasSuffix(records[2].URL, "f=4&n=3") || !strings.HasPrefix(records[2].Title, "Dąb 3") {
		t.Errorf("got %d records: %+v", len(records), records[2])
	}
}

func TestALoneRecordReadsAsItDoesInAList(t *testing.T) {
	card := func(name, rest string) string {
		return `<div class=result><h3><a href="/r/` + name + `">` + name + `</a></h3><img src=/leaf.png><div><div>Town</div><div>` + name + `ton</div></div>` + rest + `</div>`
	}
	const more = `<div><div>Height</div><div>12 m</div></div>`
	memory := &response.Memory{}
	read := func(content string) []response.Record {
		x := page(content)
		x.Memory = memory
		return judge(t, x).Records
	}
	listed := read("<p>4 results</p>" + card("Oak", "") + card("Ash", more) + card("Elm", more) + card("Yew", more))[0]
	// The site's menu has this record too, so it is on an empty answer.
	read(`<p>No results found.</p><p><a href="/r/Oak">Tree of the month</a>`)
	lone := read("<p>1 result</p>" + card("Oak", "") + `<p><small><a href="/export?1">export these results as a file</a></small> <small><a href="/print?1">print</a></small>`)
	if want := map[string]string{"Town": "Oakton"}; len(lone) != 1 || lone[0].ID != listed.ID || !maps.Equal(lone[0].Fields, want) {
		t.Errorf("alone %+v, listed %+v", lone, listed)
	}
}

func TestALoneRecordIsNotCutUpAtItsLinks(t *testing.T) {
	for _, labels := range [][]any{{"Number", "Name", "Town", "Action"}, {"登録番号", "名称", "所在地", "操作"}} {
		row := fmt.Sprintf(`<dl><dt>%s<dd>K-10@<dt>%s<dd><a href=/r/@>Anna Berg @</a><dt>%s<dd>Faro<dt>%s<dd><a href=/x/@>Zorp</a></dl>`, labels...)
		memory := &response.Memory{}
		listed := judge(t, asked("anna", "<div>"+each(15, row)+"</div>", memory)).Records
		lone := judge(t, asked("berg", "<div>"+each(1, row)+"</div>", memory)).Records
		if len(listed) != 15 || len(lone) != 1 || lone[0].ID != listed[0].ID || !maps.Equal(lone[0].Fields, listed[0].Fields) {
			t.Errorf("alone %+v, listed %+v", lone, listed[0])
		}
	}
}

func TestAGroupOfRowsIsNoLoneRecord(t *testing.T) {
	group := func(rows string) string { return `<section><h2>Year 202@</h2><ul>` + rows + `</ul></section>` }
	const row = `<li><a href=/r/@>Anna Berg @</a><p>` + prose
	memory := &response.Memory{}
	judge(t, asked("berg", "<div>"+each(3, group(row))+"</div>", memory))
	if got := judge(t, asked("anna", "<div>"+each(1, group(each(12, row)))+"</div>", memory)).Records; len(got) != 12 || got[11].URL == "" {
		t.Errorf("got %+v", got)
	}
}

func TestAnOnlyMatchMayHaveASecondBoxLikeItsSheet(t *testing.T) {
	const holder = `<h2>Holder</h2><dl><dt>Name<dd>Anna Berg<dt>Address<dd>12 Oak St<dt>Town<dd>Faro</dl>`
	for _, content := range []string{
		holder + `<h2>Agent</h2><dl><dt>Name<dd>Tom Elm<dt>Address<dd>3 Ash St<dt>Town<dd>Porto</dl>`,
		`<p>1 result</p>` + holder + `<h2>Formerly</h2><dl><dt>Name<dd>Anna Elm<dt>Address<dd>3 Ash St<dt>Town<dd>Porto</dl>`,
	} {
		if got := judge(t, asked("anna", content, &response.Memory{})); len(got.Records) != 1 {
			t.Errorf("%s: got %+v", content, got)
		}
	}
}

func TestASheetForEachMatchIsNoOnlyMatch(t *testing.T) {
	for _, sheet := range []string{
		`<dl><dt>Number<dd>K-10@<dt>Name<dd><a href=/r/@>Anna Berg @</a><dt>Town<dd>Faro</dl>`,
		`<dl><dt>Nummer<dd>K-10@<dt>Name<dd>Anna Berg @<dt>Ort<dd>Faro</dl>`,
		`<table><tr><th>Numéro<td>K-10@<tr><th>Nom<td><a href=/r/@>Anna Berg @</a><tr><th>Ville<td>Faro</table>`,
		`<table><tr><th>Numer<td>K-10@<tr><th>Nazwa<td>Anna Berg @<tr><th>Miasto<td>Faro</table>`,
	} {
		for _, matches := range []int{2, 3, 15} {
			got := judge(t, asked("anna", "<div>"+each(matches, sheet)+"</div>", &response.Memory{}))
			// A few short sheets with no link, no count and no earlier answer are too little to go by.
			mayBeUnclear := matches < 15 && !strings.Contains(sheet, "href")
			if mayBeUnclear && got.Cause == response.Unrecognised {
				continue
			}
			if len(got.Records) != matches || got.Total != 0 {
				t.Errorf("%d of %s: got %d records, and a total of %d", matches, sheet, len(got.Records), got.Total)
			}
		}
	}
}

func TestAButtonThatIsMarkedAsActingIsNoRecordsURL(t *testing.T) {
	for _, mark := range []string{
		`data-confirm="Emin misiniz?">Zorp`, `data-method=delete>Zorp`, `onclick="return confirm('?')">Zorp`, `data-confirm><img src=/x.png>`,
	} {
		rows := each(6, `<tr><td>K-10@<td>Anna Berg @<td>Faro<td><a href=/x/K-10@ `+mark+`</a>`)
		got := judge(t, page("<table><tr><th>Sicil<th>Ünvan<th>İlçe<th>"+rows+"</table>")).Records
		if len(got) != 6 || got[2].URL != "" {
			t.Errorf("with %s: got %+v", mark, got)
		}
	}
}

func TestALinkWithATallyIsNoTitle(t *testing.T) {
	for _, vote := range []string{"Gilla (@)", "@ votes"} {
		rows := each(10, `<li><b>Ek @</b><p>K-10@, en gammal skog</p><a href=/g/@>`+vote+`</a> <a href=/p/@>Visa mer</a>`)
		if r := judge(t, page("<ul>"+rows+"</ul>")).Records[2]; !strings.HasSuffix(r.URL, "/p/3") || r.Title != "Ek 3" {
			t.Errorf("%s: got %+v", vote, r)
		}
	}
}

func TestTheLinesOfCardsAreNoRecords(t *testing.T) {
	cards := each(8, `<table class=card><tr><td>Číslo<td>K-10@<tr><td>Název<td>Dub @ a synové<tr><td>Obec<td>Brno<tr><td>Předmět<td>Oprava staré stodoly</table>`)
	if records := judge(t, page("<div>"+cards+"</div>")).Records; len(records) != 8 || records[2].Fields["Číslo"] != "K-103" || records[2].Title != "K-103" {
		t.Errorf("got %d records: %+v", len(records), records[2])
	}
}
