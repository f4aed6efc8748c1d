package recipe_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/recipefile"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

const (
	page = "page: https://board.example/lookup\n"
	full = page + `before: [{press: I agree, choose: {read: true}}]
form: "#lookup"
button: Search   # not Export
fixed: {Status: Any, zip: 02134, Région: [0100, no]}
each:
  - {field: Last name, prefixes: 2}
  - field: From
    dates: {from: 2024-01-30, to: today, days: 2, layout: dd/mm/yyyy, until-field: To}
split: Profession
cap: 100
records: {rows: "#results tr", key: [licence]}
columns:
  licence: {from: "License #"}
  issued: {type: date, locale: en-GB}
  file: {selector: a.pdf, attribute: href, type: url}
  town:
expect: {records: {min: 2500}, filled: {licence: 1.0}}
learned: [split, cap]
`
)

func parse(t testing.TB, text string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return r
}

func asJSON(t testing.TB, r *recipe.Recipe) string {
	t.Helper()
	text, err := json.MarshalIndent(r, "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEverySpellingReadsTheSame(t *testing.T) {
	r := parse(t, full)
	if r.Fixed["zip"][0] != "02134" || !reflect.DeepEqual(r.Fixed["Région"], recipe.Values{"0100", "no"}) || r.Columns[3].Name != "town" {
		t.Errorf("got %+v", r)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(full)
	for name, text := range map[string]string{
		"written": strings.Replace(string(r.YAML()), "version: 1\n", "", 1), "JSON": asJSON(t, r),
		"escaped JSON": strings.ReplaceAll(asJSON(t, r), "/", `\/`), "UTF-16": wide,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(full, "\n", "\r\n"), "marked": "---\n" + full + "---\n",
		"case": strings.NewReplacer("page:", "Page:", "until-field", "UNTIL_FIELD", "type: url", "Type: URL").Replace(full),
	} {
		if got := asJSON(t, parse(t, text)); got != asJSON(t, r) {
			t.Errorf("%s: got %s", name, got)
		}
	}
	var job struct{ Recipe *recipe.Recipe }
	if err := json.Unmarshal([]byte(`{"Recipe": `+asJSON(t, r)+`}`), &job); err != nil || asJSON(t, job.Recipe) != asJSON(t, r) {
		t.Errorf("through encoding/json: %+v, %v", job.Recipe, err)
	}
}

func TestATokensCallIsABareRequest(t *testing.T) {
	const request = page + "request:\n  url: /api\n  tokens:\n    key: {from: $.key, call: {url: /key"
	for _, key := range []string{"headers", "tokens", "fields"} {
		if _, err := recipe.Parse([]byte(request + ", " + key + ": {}}}")); err == nil || !strings.Contains(err.Error(), "unknown key") {
			t.Errorf("a call with %s: got %v", key, err)
		}
	}
	r := parse(t, request+", body: a=b}}")
	call := r.Request.Tokens["key"].Call
	if call.URL != "/key" || call.Body != "a=b" {
		t.Errorf("got %+v", call)
	}
	call.Headers = map[string]recipe.Value{"Cookie": {Text: "a=b"}}
	if err := r.Validate(); err == nil || !strings.Contains(err.Error(), "no headers") {
		t.Errorf("a call that was given a header in Go: got %v", err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	var uses strings.Builder
	for i := range 300 {
		fmt.Fprintf(&uses, "  k%d: *a\n", i)
	}
	aliases := page + "fixed:\n  a: &a [" + strings.Repeat("x,", 999) + "x]\n" + uses.String()
	for text, want := range map[string]string{
		"":                                                   "it is empty",
		"```yaml\n" + page:                                   "line 1: it has a line of backticks",
		"cap:\u00a01\n" + page:                               "line 1: it has a no-break space",
		"form: x":                                            "page: it needs the full address",
		"page: https://a:b@c.example/":                       "no user name or password",
		page + "buton: Go":                                   `line 2: unknown key "buton"; the keys are version, page, before`,
		page + "cap: 1\nCap: 2":                              `line 3: the key "Cap" is repeated from line 2`,
		`{"page": "x",` + "\n" + `"z": 1}`:                   `line 2: unknown key "z"`,
		page + "form: #lookup":                               "line 2: form: a # after a space begins a comment",
		page + "records:\n  rows: div #a b":                  "line 3: records.rows: a # after",
		page + "records: {rows: #a}\ncap: 1":                 "line 2: a # after",
		page + "fixed:\n  a: License #":                      "a # after",
		page + "records:\n\trows: tr":                        "line 3: it is indented with a tab",
		page + "form: [name=a]":                              "needs quotes",
		page + "form: 'a['":                                  "not a CSS selector",
		page + "button: caf\xe9":                             "not text in UTF-8",
		page + "fixed: {q: null}":                            "fixed.q: it has no value",
		page + "fixed: {q: [a, ~]}":                          "fixed.q.1: it has no value",
		page + "button: NULL":                                `write "NULL" in quotes`,
		page + "cap: 0100":                                   "leading zeros",
		page + "novel: 1\nversion: 2":                        "upgrade",
		page + "---\n" + page:                                "second document",
		page + "each: [{field: a}]":                          "exactly one of",
		page + "each: [{field: a, dates: {from: 1/2/2024}}]": "each.0.dates.from",
		page + "columns:\n  a: {}\n  b: {type: float}":       "line 4: columns.1: there is no type",
		page + "columns: {a: {type: date, layout: '%d'}}":    "such as dd/mm/yyyy",
		page + "columns: {a: {}}\nexpect: {filled: {b: 1}}":  `the columns are a`,
		page + "expect: {filled: {b: 95}}":                   "from 0 to 1",
		page + "learned: [rows]":                             `unknown key "rows"`,
		page + strings.Repeat("#", 1<<20):                    "larger than 1 MiB",
		strings.Repeat("[", 99) + strings.Repeat("]", 99):    "nested more than",
		page + "split: " + strings.Repeat("[", 200_000):      "line 2",
		page + "split: &a [*a]":                              "line 2",
		aliases:                                              "too many values",
	} {
		_, err := recipe.Parse([]byte(text))
		if _, ok := errors.AsType[*recipe.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %.200v, want %q", text, err, want)
		}
	}
}

// Whatever is accepted reads the same after it is written, in either format.
func FuzzParse(f *testing.F) {
	f.Add(full)
	f.Add(`{"page": "http://a.example/", "columns": [{"name": " fee"}]}`)
	f.Add(`{"page": "http://a.example/?a=b#c", "fixed": {"a: b": ["", "\u2028 \ud83c\udf33"], "c": []}, "columns": [{"name": "null"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := recipe.Parse([]byte(text))
		if err != nil || len(text) > 1000 { // YAML's keys end at 1,024 characters
			return
		}
		r.Version = recipefile.Version
		for _, written := range []string{string(r.YAML()), asJSON(t, r)} {
			if got, want := parse(t, written).YAML(), r.YAML(); string(got) != string(want) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		}
	})
}

func ExampleRecipe_YAML() {
	r := recipe.Recipe{
		Page:    "https://board.example/lookup",
		Fixed:   map[string]recipe.Values{"ZIP": {"02134"}},
		Columns: []recipe.Column{{Name: "issued", From: "Issued on", Type: recipe.Date}},
	}
	fmt.Print(string(r.YAML()))
	// Output:
	// version: 1
	// page: https://board.example/lookup
	//
	// # Set in every query. Fields and options go by label or by name.
	// fixed:
	//   ZIP: "02134"
	//
	// # The output. Types: text, integer, decimal, money, date, boolean, url.
	// columns:
	//   issued: {from: Issued on, type: date}
}
