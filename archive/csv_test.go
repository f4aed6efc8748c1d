package archive

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

const textColumn, firstFieldColumn = 3, 7

func csvRows(t *testing.T, a *Archive) ([][]string, Tally) {
	t.Helper()
	var out strings.Builder
	tally, err := a.WriteCSV(t.Context(), &out, Filter{})
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows, tally
}

func TestCSVBytes(t *testing.T) {
	var out strings.Builder
	_, err := archiveHolding(
		response.Record{ID: "1", Title: `12" café`, Text: "a\nb\rc", Fields: map[string]string{"Year": "1999", "Price": "1,5"}},
		response.Record{ID: "2", URL: "https://a.example/2;x", Fields: map[string]string{"Year": "-44"}},
	).WriteCSV(t.Context(), &out, Filter{})
	const origin = `a.example,f,"{""q"":[""R&D""]}"`
	want := "\uFEFFid,url,title,text,site,form,query,Year,Price,other_fields\r\n" +
		`1,,"12"" café",` + "\"a\nb\rc\"," + origin + `,1999,"1,5",` + "\r\n" +
		`2,"https://a.example/2;x",,,` + origin + ",-44,,\r\n"
	if err != nil || out.String() != want {
		t.Errorf("got %q, %v\nwant %q", out.String(), err, want)
	}
}

func TestCSVCells(t *testing.T) {
	full := strings.Repeat("é", maxCell)
	cells := map[string]string{
		"a\x00b\xff":                "a\uFFFDb\uFFFD",
		full + "x":                  full[2:] + "…",
		"=" + full[2:]:              "'=" + full[6:] + "…",
		strings.Repeat("😀", 20_000): strings.Repeat("😀", maxCell/2) + "…",
	}
	for _, kept := range []string{"", "-5", "-0.25", "-.5", "-1,200.50", "-1e-3", "-7%", "a=b", "02134", "'tis", full} {
		cells[kept] = kept
	}
	for _, formula := range []string{"=1+1", "+1", "-1+1", "-A1", "-", "@SUM(A1)", "\u200b=1", "＝1"} {
		cells[formula] = "'" + formula
	}
	// A spreadsheet that splits at semicolons or tabs does not see our quotes, so it splits at line ends too.
	maps.Copy(cells, map[string]string{
		"x;=1+1;y": "x;'=1+1;y", "x\t @a": "x\t' @a", "x\n+1": "x\n'+1", `x;"=1"`: `x;'"=1"`,
		"-5\n+1": "'-5\n'+1", "x;-5": "x;'-5", "x\t-5;y": "x\t'-5;y", "a; b": "a; b", "\t=1": "'\t'=1", "\r=1": "'\r'=1", "\n -1": "'\n' -1",
	})
	for text, want := range cells {
		rows, tally := csvRows(t, archiveHolding(response.Record{Text: text, Fields: map[string]string{"f": text}}))
		if got := rows[1]; got[textColumn] != want || got[firstFieldColumn] != want {
			t.Errorf("%.20q became %.20q (%d bytes), want %.20q (%d)", text, got[textColumn], len(got[textColumn]), want, len(want))
		}
		if cut := strings.HasSuffix(want, "…"); cut != (tally.TooLong == 2) {
			t.Errorf("%.20q: %+v", text, tally)
		}
	}
}

func TestCSVHeadings(t *testing.T) {
	want := map[string]string{ // by field
		"Title": "fields.Title", "title": "fields.fields.title", "other_fields": "fields.other_fields", "": "fields.",
		"'=a": "'=a", "=a": "fields.=a", "@b": "'@b", "c,d": "c,d",
	}
	fields := map[string]string{}
	for name := range want {
		fields[name] = "of " + name
	}
	rows, _ := csvRows(t, archiveHolding(response.Record{Fields: fields}))
	for name, heading := range want {
		if column := slices.Index(rows[0], heading); column < 0 || rows[1][column] != fields[name] {
			t.Errorf("field %q is not under %q in %q", name, heading, rows)
		}
	}
}

func TestCSVKeepsFieldsThatGetNoColumn(t *testing.T) {
	record := func(i int) response.Record {
		fields := map[string]string{"year": "1999", strings.Repeat("long", 100): "name"}
		for n := range 600 {
			fields["a"+strconv.Itoa(i*600+n)] = "rare"
		}
		return response.Record{Fields: fields}
	}
	rows, _ := csvRows(t, archiveMaking(100, record))
	header, last := rows[0], len(rows[0])-1
	if last-firstFieldColumn != maxFieldColumns || header[firstFieldColumn] != "year" || len(rows) != 101 {
		t.Fatalf("%d rows of %d columns: %q…", len(rows), len(header), header[:10])
	}
	for i, row := range rows[1:] {
		var got map[string]string
		if err := json.Unmarshal([]byte(row[last]), &got); err != nil {
			t.Fatal(err)
		}
		for column := firstFieldColumn; column < last; column++ {
			if row[column] != "" {
				got[header[column]] = row[column]
			}
		}
		if !maps.Equal(got, record(i).Fields) {
			t.Fatalf("row %d has %d of %d fields", i, len(got), len(record(i).Fields))
		}
	}
}

func TestChosenColumns(t *testing.T) {
	a := archiveHolding(response.Record{ID: "1", Title: "Oak", Fields: map[string]string{"Year": "1999", "title": "=x", "Price": "1"}})
	var out strings.Builder
	if _, err := a.WriteCSVColumns(t.Context(), &out, Filter{}, []string{"Cost"}); !errors.Is(err, ErrNoColumn) || !strings.Contains(err.Error(), `"Price"`) {
		t.Errorf("got %v", err)
	}
	_, err := a.WriteCSVColumns(t.Context(), &out, Filter{}, []string{"year", "title", "fields.title"})
	if want := "\uFEFFyear,title,fields.title\r\n1999,Oak,'=x\r\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

// A spreadsheet that splits at semicolons takes a whole row for one cell.
func TestARowDoesNotBeginAFormula(t *testing.T) {
	a := archiveHolding(response.Record{Fields: map[string]string{"sum": "-5", "note": "1+A1"}})
	for columns, want := range map[string]string{"sum,note": "'-5,1+A1", "note,sum": "1+A1,-5", "sum": "-5"} {
		var out strings.Builder
		_, err := a.WriteCSVColumns(t.Context(), &out, Filter{}, strings.Split(columns, ","))
		if err != nil || out.String() != "\uFEFF"+columns+"\r\n"+want+"\r\n" {
			t.Errorf("got %q and %v, want the row %s", out.String(), err, want)
		}
	}
}
