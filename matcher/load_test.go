package matcher_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/hiddenweb-go/hiddenweb/matcher"
)

const (
	definitions = "attribute,aliases,weight,values\nMake,Brand|Marque,0.6,Ford|Škoda\nZip code,ZIP,0.2,02134\n"
	rows        = "Make,Zip code\nŠkoda,02134\nFord,10001\n"
)

func TestCleanSheets(t *testing.T) {
	expect(t, "definitions", fmt.Sprint(read(t, definitions).Attributes()),
		"[{Make [Brand Marque] 0.6 [{Ford 1 false} {Škoda 1 false}] false} {Zip code [ZIP] 0.2 [{02134 1 false}] false}]")
	expect(t, "rows", assigned(t, read(t, rows).Assignments(t.Context(), labelled("Make", "ZIP"))),
		"f0=%C5%A0koda&f1=02134 1, f0=Ford&f1=10001 1")
}

func TestSpreadsheetHabits(t *testing.T) {
	swap := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	under := func(top string) func(string) string { return func(s string) string { return top + s } }
	in := func(e encoding.Encoding) func(string) string {
		return func(s string) string {
			s, err := e.NewEncoder().String(s)
			check(t, err)
			return s
		}
	}
	for name, habit := range map[string]func(string) string{
		"BOM":                        under("\ufeff"),
		"CRLF":                       swap("\n", "\r\n"),
		"CR":                         swap("\n", "\r"),
		"semicolons, decimal commas": swap(",", ";", "0.", "0,"),
		"tabs":                       swap(",", "\t"),
		"sep= line":                  func(s string) string { return "sep=:\r\n" + swap(",", ":")(s) },
		"Windows-1252":               in(charmap.Windows1252),
		"UTF-16 LE":                  in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 BE":                  in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"title":                      under("Our cars\n"),
		"padded title and a gap":     under("Our cars,,,\n,,,\n"),
		"blank rows":                 swap("\n", "\n\n,,\n"),
		"headers' case and spaces":   swap("attribute", " Attribute ", "values", "VALUES ", "weight", " Weight"),
		"spaces after commas":        swap(",", ", "),
		"percentages":                swap("0.6", "60%"),
		"guarded zero":               swap("02134", `="02134"`),
		"Markdown fence":             func(s string) string { return "```csv\n" + s + "```\n" },
		"joined sheets":              func(s string) string { return s + strings.Split(s, "\n")[0] },
	} {
		for _, clean := range []string{definitions, rows} {
			expect(t, name, saved(t, read(t, habit(clean))), saved(t, read(t, clean)))
		}
	}
}

func TestSameTableWrittenOtherwise(t *testing.T) {
	for _, text := range []string{
		"label,value,weight,alias,notes\nMake,Ford,0.6,Brand,x\nZip code,02134,0.2,ZIP\nmake,Škoda,,Marque",
		`{"note": {"name": 1}, "attributes": [
			{"name": "Make", "aliases": ["Brand", "Marque"], "weight": 0.6, "values": ["Ford", {"text": "Škoda", "by": "us"}], "names": []},
			{"name": "Zip code", "aliases": ["ZIP"], "weight": 0.2, "values": [{"text": "02134", "confidence": 1}]}]}`,
	} {
		expect(t, text, saved(t, read(t, text)), saved(t, read(t, definitions)))
	}
}

var faults = []struct{ text, want string }{
	{"", "the table is empty"},
	{"PK\x03\x04\x14\x00", "save it as CSV"},
	{"\xd0\xcf\x11\xe0\xa1", "save it as CSV"},
	{"Make\nFo\x00rd", "line 2: not text"},
	{"attribute,weight\nMake,1", `line 1: a sheet of attributes needs a "values" column`},
	{"name,aliases,values\nMake,Brand,", `line 1: a sheet of attributes needs an "attribute" column`},
	{"attribute,wieght,values\nMake,1,", `line 1: unknown column "wieght": did you mean "weight"?`},
	{definitions + "\nFuel,,heavy,", `line 5: weight "heavy" is not a number`},
	{definitions + "Fuel,,-1,", `line 4: attribute "Fuel": weight -1`},
	{definitions + "Make,,0.1,", `line 4: attribute "Make" has two weights`},
	{definitions + "Fuel,,0,2,Diesel", `line 4: "Diesel" is in column 5, which has no heading`},
	{definitions + ",,,Diesel", "line 4: an attribute has no name"},
	{definitions + "Total,,0.8,", `line 4: "Total" looks like a row of totals`},
	{definitions + "Grand total:,,=SUM(C2:C3),\nChecked in May", `line 4: "Grand total:" looks like a row of totals`},
	{rows + "SUMME,2", `line 4: "SUMME" looks like a row of totals`},
	{rows + "\"Kia,1\nFiat,2", "line 4: a quote is not closed"},
	{"Make,make\nFord,Kia", `line 1: two columns are headed "make"`},
	{"Ford,2010\nKia,2012", `line 1: "2010" is not a label`},
	{"// cars\n{\"rows\": []}", "line 1: JSON has no comments"},
	{"\n/* our\ncars */ {}", "line 2: JSON has no comments"},
	{"{\n# cars\n}", "line 2: JSON has no comments"},
	{"{\"rows\": [],\n}", "line 2: not valid JSON"},
	{`[{"Make": "Ford"}]`, `a JSON table is an object`},
	{`{"Make": ["Ford"]}`, `line 1: a JSON table has "attributes" or "rows"`},
	{"{\n\"atributes\": []}", `line 2: unknown key "atributes": did you mean "attributes"?`},
	{`{"attributes": [{"name": "Make", "alias": ["Brand"]}]}`, `did you mean "aliases"?`},
	{`{"attributes": [{"name": "Make", "values": [{"value": "Ford"}]}]}`, `line 1: a value has no "text"`},
	{"{\"attributes\": [{\"name\": \"Make\"},\n{\"weight\": 1}]}", "line 2: an attribute has no name"},
	{"{\"attributes\": [\n{\"name\": \"Make\", \"weight\": \"big\"}]}", "line 2: "},
	{"{\"rows\": [{\"Make\": \"Ford\",\n\"Make\": \"Kia\"}]}", `line 2: the key "Make" is given twice`},
	{`{"ranking": "best"}`, `unknown ranking "best"`},
}

func TestErrorsGiveFileLineAndCause(t *testing.T) {
	path := filepath.Join(t.TempDir(), "table")
	for _, c := range faults {
		check(t, os.WriteFile(path, []byte(c.text), 0o600))
		_, err := matcher.Load(path)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, path+": ") || !strings.Contains(got, c.want) {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestARowOfUnitsIsNoData(t *testing.T) {
	const header, body = "Make,Price,Mileage\n", "Ford,9000,120000\nKia,7500.50,80000\n"
	for _, units := range []string{",EUR,km", "-,€,Kilometer", "(name),[net],(1000 km)", "Unit,$,l/100 km", ",,mi"} {
		expect(t, units, saved(t, read(t, header+units+"\n"+body)), saved(t, read(t, header+body)))
	}
	for _, data := range []string{"Fiat,EUR,km", "MG,100,2000", "MG,n/a,unknown"} {
		expect(t, data, len(read(t, header+data+"\n"+body).Attributes()[0].Values), 3)
	}
}

func TestTotalMayBeData(t *testing.T) {
	for _, text := range []string{"Brand,Pumps\nTotal,4\nShell,6", "Brand,Town\nShell,Lyon\nTotal,Paris"} {
		expect(t, text, len(read(t, text).Attributes()[0].Values), 2)
	}
}

// FuzzRead holds that whatever is read can be saved, and then reads the same.
func FuzzRead(f *testing.F) {
	f.Add(definitions)
	f.Add(rows)
	f.Add(`{"attributes": [{"name": "Make", "values": ["Ford", {"text": 7, "learned": true, "asked": 2}]}], "rows": [{"Year": 2010}]}`)
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		table, err := matcher.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		want := saved(t, table)
		var back matcher.Table
		check(t, back.UnmarshalJSON([]byte(want)))
		expect(t, "read back", saved(t, &back), want)
	})
}

func TestATableOfSeparatorsIsRefused(t *testing.T) {
	const many, ofSheet = 1_000_001, "at most 1000000 cells"
	for _, c := range []struct{ start, separators, want string }{
		{"Make\n", ",", ofSheet},
		{"Make", "\n", ofSheet},
		{"sep=:\nMake", ":", ofSheet},
		{"attribute,values\nMake,", "|", ofSheet},
		{`{"rows": [`, ",,,,", "at most 4000000 values"},
	} {
		_, err := matcher.Read(strings.NewReader(c.start + strings.Repeat(c.separators, many)))
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q: got %.200v", c.start, err)
		}
	}
}
