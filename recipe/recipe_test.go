package recipe_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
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
	lookup = `<form id=terms method=post action=/agree><label><input type=checkbox name=read value=1> I have read them</label><button name=ok>I agree</button></form>
<a href=/next>Go on</a><div class=main><form id=lookup action=/find>
<label>Status: <select name=st><option value=1>Active<option value=0>Any</select></label><label>ZIP <input name=zip></label>
<label>Région <select name=r multiple><option>0100<option value=n>No</select></label><label>Last name * <input name=ln></label>
<label>From <input name=d1></label><label>To <input name=d2></label><label>Profession <select name=p><option value="">All<option value=7>Vet</select></label>
<button name=do value=x>Export</button><button name=do value=s>Search</button></form></div>`
)

var lookupPage = &response.Exchange{URL: "https://board.example/lookup", Body: []byte("<meta charset=utf-8>" + lookup)}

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

func resolve(t *testing.T, text string) (*fit.Plan, error) {
	t.Helper()
	r := parse(t, text)
	form, err := fit.PickForm(r, lookupPage)
	if err != nil {
		return nil, err
	}
	return fit.Resolve(r, form)
}

func TestResolve(t *testing.T) {
	plan, err := resolve(t, full)
	if err != nil {
		t.Fatal(err)
	}
	if got := url.Values(plan.Fixed).Encode(); got != "r=0100&r=n&st=0&zip=02134" || plan.Button != 1 || !plan.HasButton || plan.Split[0].Name != "p" {
		t.Errorf("got %s, %+v", got, plan)
	}
	for each, want := range map[string]string{
		"{field: Profession, options: all}":                                                  "p=7",
		"{field: status, values: [active, 0]}":                                               "st=1 st=0",
		"{field: zip, numbers: {from: 0, to: 5, step: 2}}":                                   "zip=0 zip=2 zip=4",
		"{field: From, dates: {from: today-1}}":                                              "d1=2024-01-31 d1=2024-02-01",
		"{field: From, dates: {from: 2024-01-30, days: 2, layout: d.m.yy, until-field: To}}": "d1=30.1.24&d2=31.1.24 d1=1.2.24&d2=1.2.24",
		"{field: ln, prefixes: 1}":                                                           "ln=" + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), " ln="),
	} {
		plan, err := resolve(t, page+"form: .main\neach: "+each)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for q := range plan.Each[0].Queries(time.Date(2024, 2, 1, 9, 0, 0, 0, time.UTC)) {
			got = append(got, url.Values(q).Encode())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", each, got)
		}
	}
	if judge := fit.Judge(parse(t, full), response.Judge{}); judge.Key[0] != "License #" || judge.Filters[0].Name != "file" || judge.Records != "#results tr" {
		t.Errorf("got %+v", judge)
	}
}

func TestStatedEntriesFailAndLearnedOnesGoStale(t *testing.T) {
	for entry, want := range map[string]string{
		"fixed: {State: Any}":                 `line 3: fixed.State: there is no field "State"; the fields are "Status`,
		"fixed: {Status: Lapsed}":             `the options are "Active" (1), "Any" (0)`,
		"fixed: {Status: [Any, Active]}":      "cannot take 2 values",
		"button: Find":                        `the buttons are "Export" (do=x), "Search" (do=s)`,
		"each: [{field: zip, options: true}]": "has no options",
		"split: [Town]":                       "split.0: there is no field",
	} {
		text := page + "form: 1\n" + entry
		if _, err := resolve(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", entry, err, want)
		}
		plan, err := resolve(t, text+"\nlearned: [fixed, button, each, split]")
		if err != nil || len(plan.Stale) != 1 || len(plan.Fixed)+len(plan.Each)+len(plan.Split) > 0 || plan.HasButton {
			t.Errorf("%s, learned: got %+v, %v", entry, plan, err)
		}
	}
	for form, want := range map[string]string{"2": "its forms are 0 (#terms, POST /agree), 1 (#lookup", "form": "fits 2 forms"} {
		if _, err := resolve(t, page+"form: "+form); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", form, err, want)
		}
	}
}

func TestPress(t *testing.T) {
	r := parse(t, page+"before: [{press: i agree, choose: {read: yes}}, {press: Go on}, {press: Accept}]")
	for step, want := range []string{"POST https://board.example/agree read=1&ok=", "GET https://board.example/next ", `its buttons are "I agree" (ok)`} {
		request, _, err := fit.Press(r, step, lookupPage)
		if got := fmt.Sprintf("%s %s %s %v", request.Method, request.URL, request.Body, err); !strings.Contains(got, want) {
			t.Errorf("step %d: got %s", step, got)
		}
	}
}

// Whatever is accepted reads the same after it is written, in either format.
func FuzzParse(f *testing.F) {
	f.Add(full)
	f.Add(`{"page": "http://a.example/?a=b#c", "fixed": {"a: b": ["", "\u2028 \ud83c\udf33"], "c": []}, "columns": [{"name": "null"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := recipe.Parse([]byte(text))
		if err != nil || len(text) > 1000 { // YAML's keys end at 1,024 characters
			return
		}
		r.Version = recipe.Version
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
