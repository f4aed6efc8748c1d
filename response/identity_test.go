package response_test

import (
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// grid is a table of rows written as "link|name|other cell".
func grid(heading string, rows ...string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<p>%d results</p><table><tr><th>Name<th>%s<th>Kind", len(rows), heading)
	for _, row := range rows {
		cells := strings.Split(row, "|")
		fmt.Fprintf(&out, `<tr><td><a href="%s">%s</a><td>%s<td>Tree of the wood`, cells[0], cells[1], cells[2])
	}
	return out.String() + "</table>"
}

// Each letter stands for a record's ID, and a space for the end of an answer.
func TestIdentityAcrossAnswers(t *testing.T) {
	card := func(href, title, text string) string {
		return `<li class=result><h3><a href="` + href + `">` + title + `</a></h3><p>` + text + prose + `</li>`
	}
	for name, tc := range map[string]struct {
		answers []string
		want    string
		refresh bool // after the first answer
	}{
		"alone, then shared": {want: "abc dab", answers: []string{
			grid("Town", "/f|Oak|York", "/x|Ash|Hull", "/y|Elm|Bath"), grid("Town", "/f|Yew|Ely", "/f|Oak|York", "/x|Ash|Hull"),
		}},
		"one link and title, never on one page": {want: "ab cb", answers: []string{
			grid("Case", "/f|Oak|A-101", "/x|Ash|A-102"), grid("Case", "/f|Oak|A-103", "/x|Ash|A-102"),
		}},
		"a score under any name": {want: "ab ba", answers: []string{
			grid("Güte", "/f|Oak|0.91", "/x|Ash|0.52"), grid("Güte", "/x|Ash|0.77", "/f|Oak|0.13"),
		}},
		"snippets": {want: "ab ba", answers: []string{
			card("/f", "Oak", "One. ") + card("/x", "Ash", "Two. "), card("/x", "Ash", "Three. ") + card("/f", "Oak", "Four. "),
		}},
		"listed twice on purpose": {want: "abc", answers: []string{
			"<ul>" + card("/f", "Oak", "One. ") + card("/x", "Ash", "Two. ") + "</ul><ul>" + card("/y", "Elm", "Six. ") + card("/f", "Oak", "Ten. ") + "</ul>",
		}},
		"positions": {want: "abc cda", answers: []string{
			grid("Town", "/hit/1|Oak|York", "/hit/2|Ash|Hull", "/hit/3|Elm|Bath"), grid("Town", "/hit/1|Elm|Bath", "/hit/2|Oak|Ely", "/hit/3|Oak|York"),
		}},
		"twins with keys in order": {want: "abc def", answers: []string{
			grid("Town", "/r/1|Oak|York", "/r/2|Oak|York", "/r/3|Elm|Bath"), grid("Town", "/r/4|Oak|York", "/r/5|Ash|Hull", "/r/6|Elm|Bath"),
		}},
		"keys that start again in each volume": {want: "ab cd", answers: []string{
			grid("Date", "/v/1990/intro|Intro|May 1990", "/v/1990/index|Index|May 1990"), grid("Date", "/v/1991/intro|Intro|May 1991", "/v/1991/index|Index|May 1991"),
		}},
		"a lone match before the key is known": {want: "a ba", answers: []string{
			grid("Town", "/in/9f3a7c/70|Oak|York"), grid("Town", "/in/b21e04/31|Ash|Hull", "/in/b21e04/70|Oak|York"),
		}},
		"with its link and without": {want: "abc abc", answers: []string{
			`<p>3 results<table><tr><th>Case<th>Name` + each(3, `<tr><td>A-10@<td>Tree of the wood @`),
			`<p>3 results<table><tr><th>Case<th>Name` + each(3, `<tr><td><a href=/f/x@.pdf>A-10@</a><td>Tree of the wood @`),
		}},
		"edits": {refresh: true, want: "abc abc", answers: []string{
			grid("Town", "/f|Oak|York", "/x|Ash|Hull", "/y|Elm|Bath"), grid("Town", "/f|Red oak|York", "/x|Ash|Ely", "/y|Elm|Bath"),
		}},
	} {
		memory, letters := &response.Memory{}, map[string]string{}
		var got []string
		for i, content := range tc.answers {
			x := asked([]string{"tree", "wood"}[i], content, memory)
			x.Page = 1
			records, line := judge(t, x).Records, ""
			for _, r := range records {
				if letters[r.ID] == "" {
					letters[r.ID] = string(rune('a' + len(letters)))
				}
				line += letters[r.ID]
			}
			got, memory = append(got, line), &response.Memory{} // as after a restart
			if memory.Recall(x, records); tc.refresh {
				memory.Age()
			}
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestIdenticalRowsAreCounted(t *testing.T) {
	for _, x := range []*response.Exchange{
		page(grid("Town", "/f|Oak|York", "/x|Ash|Hull", "/f|Oak|York")),
		page(`<p>3 results<table><tr><th>Name<th>Town<tr><td>Oak<td>York<tr><td>Oak<td>York<tr><td>Ash<td>Hull</table>`),
		{URL: searchURL, Body: []byte(`[{"name": "Oak"}, {"name": "Ash"}, {"name": "Oak"}]`)},
	} {
		if got := judge(t, x); len(got.Records) != 2 || got.Rows != 3 {
			t.Errorf("%d records in %d rows: %s", len(got.Records), got.Rows, x.Body)
		}
	}
}

func TestKeyAndNext(t *testing.T) {
	read := func(content string) response.Judgement {
		out, err := response.Judge{Key: []string{"case"}, Next: "p.on"}.Judge(t.Context(), page(content))
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	before := read(grid("Case", "/f|Oak|7", "/x|Ash|9") + `<a href="?q=oak&p=9">Next</a><p class=on><a href="?q=oak&at=2">Onward ho</a>`)
	after := read(grid("Case", "/z|Yew|9", "/f|Oak|8") + `<a href="?q=oak&p=9">Next</a>`)
	if a, b := before.Records, after.Records; a[1].ID != b[0].ID || a[0].ID == b[1].ID {
		t.Errorf("got %+v, then %+v", a, b)
	}
	if before.Next == nil || !strings.HasSuffix(before.Next.URL, "at=2") || after.Next != nil {
		t.Errorf("next is %v, then %v", before.Next, after.Next)
	}
}

func TestDetailTables(t *testing.T) {
	got, err := response.Judge{}.Details(t.Context(), response.Record{}, page(`<h1>Case</h1><table><tr><th>Judge<td>Ash<tr><th>Court<td>York</table>
		<h2>Hearings</h2><table><tr><th>Date<th>Room<th>Note<tr><td rowspan=2>1 May<td>4<td><tr><td>5<td>Moved</table>`))
	want := []response.Table{{Name: "Hearings", Columns: []string{"Date", "Room", "Note"}, Rows: []map[string]string{
		{"Date": "1 May", "Room": "4"}, {"Date": "1 May", "Room": "5", "Note": "Moved"},
	}}}
	if err != nil || !reflect.DeepEqual(got.Tables, want) || got.Fields["Court"] != "York" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDecode(t *testing.T) {
	type common struct{ Title string }
	type licence struct {
		common
		Number string `record:"License #,required"`
		Seats  uint8
		Fee    *float64
		Active bool
		Issued time.Time
		Ends   *time.Time
		Host   netip.Addr
		Notes  []string `record:"-"`
	}
	r := response.Record{Title: "Oak", Fields: map[string]string{
		"License #": "007", "seats": "12", "fee": "12.50", "active": "true", "issued": "2024-03-31", "host": "192.0.2.1",
	}}
	var got licence
	want := licence{common{"Oak"}, "007", 12, new(12.5), true, time.Date(2024, 3, 31, 0, 0, 0, 0, time.UTC), nil, netip.MustParseAddr("192.0.2.1"), nil}
	if err := r.Decode(&got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	r.Fields = map[string]string{"seats": "300", "issued": "03/04/2024"}
	for target, wants := range map[any][]string{
		&got:                        {`"300" is no uint8: value out of range`, "like 2024-03-31", "required"},
		&struct{ Seats []string }{}: {"cannot be filled"},
		(*licence)(nil):             {"pointer to a struct"},
		nil:                         {"pointer to a struct"},
	} {
		for _, want := range wants {
			if err := r.Decode(target); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%T: got %v, want %q", target, err, want)
			}
		}
	}
}

func TestARecordHasOneIDAsAPageAndAsJSON(t *testing.T) {
	memory := &response.Memory{}
	shown := judge(t, asked("tree", grid("Case", "/r/70|Oak|A-101", "/r/31|Ash|A-102"), memory)).Records
	x := asked("wood", "", memory)
	x.Body = []byte(`[{"id": 31, "url": "/r/31", "name": "Ash", "stock": 5512}, {"id": 70, "url": "/r/70", "name": "Oak", "stock": 7340}]`)
	if sent := judge(t, x).Records; len(sent) != 2 || sent[0].ID != shown[1].ID || sent[1].ID != shown[0].ID {
		t.Errorf("the page has %v, and the JSON %v", shown, sent)
	}
}

func TestARecordKeepsItsFieldsAndIDInAShortList(t *testing.T) {
	memory := &response.Memory{}
	read := func(cards int) response.Record {
		var content strings.Builder
		fmt.Fprintf(&content, "<p>%d results</p>", cards)
		for i := range cards {
			fmt.Fprintf(&content, `<section class=card><ul><li><small>Nummer</small> <span>K-10%d</span><li><small>Navn</small> <span>Eik %[1]d</span>
				<li><small>Sted</small> <span>%s</span><li><small>Emne</small> <span>Ombygging av låve</span></ul><a href=/sak/%d>Åpne</a></section>`, i, []string{"Bergen", "Oslo", "Voss", "Hamar"}[i/2], 77*i+900)
		}
		x := page("<div>" + content.String() + "</div>")
		x.Memory = memory
		return judge(t, x).Records[0]
	}
	if long, short := read(8), read(2); long.ID != short.ID || !reflect.DeepEqual(long.Fields, short.Fields) {
		t.Errorf("in a long list %+v, in a short one %+v", long, short)
	}
}
