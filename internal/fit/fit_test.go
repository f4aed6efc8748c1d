package fit_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	page   = "page: https://board.example/lookup\n"
	lookup = `<form id=terms method=post action=/agree><label><input type=checkbox name=read value=1> I have read them</label><button name=ok>I agree</button></form>
<a href=/next>Go on</a><div class=main><form id=lookup action=/find>
<label>Status: <select name=st><option value=1>Active<option value=0>Any</select></label><label>ZIP <input name=zip></label>
<label>Région <select name=r multiple><option>0100<option value=n>No</select></label><label>Last name * <input name=ln></label>
<label>From <input name=d1></label><label>To <input name=d2></label><label>Profession <select name=p><option value="">All<option value=7>Vet</select></label>
<button name=do value=x>Export</button><button name=do value=s>Search</button></form></div>`
)

var lookupPage = &response.Exchange{URL: "https://board.example/lookup", Body: []byte("<meta charset=utf-8>" + lookup)}

func parse(t *testing.T, text string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return r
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
	plan, err := resolve(t, page+`form: "#lookup"
button: Search
fixed: {Status: Any, zip: 02134, Région: [0100, no]}
split: Profession`)
	if err != nil {
		t.Fatal(err)
	}
	if got := url.Values(plan.Fixed).Encode(); got != "r=0100&r=n&st=0&zip=02134" || plan.Button != 1 || !plan.HasButton || plan.Split[0].Name != "p" {
		t.Errorf("got %s, %+v", got, plan)
	}
	for each, want := range map[string]string{
		"{field: Profession, options: all}":                                                  "p=7",
		"{field: status, values: [active, 0]}":                                               "st=1",
		"{field: zip, numbers: {from: 0, to: 5, step: 2}}":                                   "zip=0",
		"{field: From, dates: {from: today-1}}":                                              "d1=2024-01-31",
		"{field: From, dates: {from: 2024-01-30, days: 2, layout: d.m.yy, until-field: To}}": "d1=30.1.24&d2=31.1.24",
		"{field: ln, prefixes: 1}":                                                           "ln=a",
	} {
		plan, err := resolve(t, page+"form: .main\neach: "+each)
		if err != nil {
			t.Fatal(err)
		}
		if got := url.Values(plan.Each[0].First(time.Date(2024, 2, 1, 9, 0, 0, 0, time.UTC))).Encode(); got != want {
			t.Errorf("%s: got %q", each, got)
		}
	}
}

func TestJudge(t *testing.T) {
	r := parse(t, page+`records: {rows: "#results tr", key: [licence]}
columns: {licence: {from: "License #"}, file: {selector: a.pdf, attribute: href}}`)
	if judge := fit.Reading(r); judge.Key[0] != "License #" || judge.Columns[0].Name != "file" || judge.Records != "#results tr" {
		t.Errorf("got %+v", judge)
	}
}

func TestStatedEntriesFailAndLearnedOnesAreDropped(t *testing.T) {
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
		if err != nil || len(plan.Fixed)+len(plan.Each)+len(plan.Split) > 0 || plan.HasButton {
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
