package formmodel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// checkFields compares what show says of each field, joined by commas, with a table of forms' contents.
func checkFields(t *testing.T, show func(*formmodel.Field) string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		var shown []string
		for _, field := range parse(t, "/", "<form>"+c[0]+"</form>").Fields {
			shown = append(shown, show(field))
		}
		if got := strings.Join(shown, ", "); got != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestLabels(t *testing.T) {
	checkFields(t, func(f *formmodel.Field) string {
		shown := []string{f.Label}
		if f.Required {
			shown[0] += "!"
		}
		for _, o := range f.Options {
			if o.Any {
				o.Label += "?"
			}
			shown = append(shown, o.Label)
		}
		return strings.Join(shown, "/")
	}, [][2]string{
		{`<input id=a name=a> near <label for=a>Title: *</label>`, "Title!"},
		{`<b id=x>Ship</b><b id=y>name</b><input name=a aria-labelledby="x y" aria-required=true>`, "Ship name!"},
		{`<h2>Catalogue</h2><input name=a placeholder=Author>`, "Author"},
		{`<label>Make <select name=a><option value=0>All makes<option>All Terrain</select></label>`, "Make/All makes?/All Terrain"},
		{`Parish <select name=a><option>All Saints<option>Bow</select>`, "Parish/All Saints/Bow"},
		{`Brand <select name=a><option value=17>All Star<option value=4>Bata</select>`, "Brand/All Star/Bata"},
		{`Parish <select name=a><option>All Parishes<option>Bow</select>`, "Parish/All Parishes?/Bow"},
		{`In <select name=a><option>All Categories<option>Books</select>`, "In/All Categories?/Books"},
		{`Car <select name=a><option>Select Your Vehicle<option>Audi</select>`, "Car/Select Your Vehicle?/Audi"},
		{`Fuel <select name=a><option>Any<option>Diesel</select>`, "Fuel/Any?/Diesel"},
		{`<table><tr><th>Make<th>Model<tr><td><input name=a><td><input name=b></table>`, "Make, Model"},
		{`<table><tr><td>Make<td><input name=a> (any)<tr><td>Model<td><input name=b></table>`, "Make, Model"},
		{`<div><input name=a><span>Town</span></div><div><input name=b><span>Street</span></div>`, "Town, Street"},
		{`<input name=a><p>Town: <input name=b>`, ", Town"},
		{`Match: <input type=radio name=a value=or> any words <input type=radio name=a value=and> all words`, "Match/any words/all words"},
		{`<fieldset><legend>Used</legend>Yes <input type=radio name=a value=y> No <input type=radio name=a value=n></fieldset>`, "Used/Yes/No"},
		{`<input type=checkbox name=a><input type=hidden name=a> In stock`, "In stock/In stock, In stock"},
	})
}

func TestRoles(t *testing.T) {
	const years = `<option>1990<option>2000<option>2010</select>`
	checkFields(t, func(f *formmodel.Field) string { return strings.TrimSpace(fmt.Sprint(f.Role, " ", f.Partner)) }, [][2]string{
		{`<input name=x>`, "keyword"},
		{`Suchbegriff <input name=a> Ort <input name=b>`, "keyword, filter"},
		{`キーワード <input name=a> 著者 <input name=b>`, "keyword, filter"},
		{`<input name="search[city]"><input name="search[query]">`, "filter, keyword"},
		{`Цена от <input name=a> до <input name=b>`, "range-low b, range-high a"},
		{`<select name=yearfrom>` + years + `<select name=yearto>` + years, "range-low yearto, range-high yearfrom"},
		{`Weight <input type=number name=w1> - <input type=number name=w2>`, "range-low w2, range-high w1"},
		{`<input name=pages_min><input name=pages_max>`, "range-low pages_max, range-high pages_min"},
		{`<input name=min_price><input name=min_year><input name=max_price><input name=max_year>`,
			"range-low max_price, range-low max_year, range-high min_price, range-high min_year"},
		{`From <input type=date name=from> To <input type=date name=to>`, "range-low to, range-high from"},
		{`Date de début <input name=debut> Date de fin <input name=fin>`, "range-low fin, range-high debut"},
		{`Alkaen <input type=date name=a> Päättyen <input type=date name=b>`, "range-low b, range-high a"},
		{`Born <input type=date name=a> Filed from <input type=date name=b> to <input type=date name=c>`, "date, range-low c, range-high b"},
		{`Nom (commence par, 2 caractères minimum) <input name=n>`, "keyword"},
		{`Surname (min. 3 letters) <input name=a> Price min <input name=b>`, "filter, range-low"},
		{`From <input name=from> To <input name=to>`, "filter, filter"},
		{`Max price <input name=p>`, "range-high"},
		{`<input name=a placeholder="dd/mm/yyyy">`, "date"},
		{`<select name=n><option>10<option>50</select>`, "page-size"},
		{`Treffer pro Seite <select name=a><option>10<option>50</select>`, "page-size"},
		{`Size <select name=size><option>10<option>12</select> Miles <select name=b><option>10<option>50</select>`, "filter, filter"},
		{`Trier par <select name=a><option>prix</select><select name=b><option>asc<option>desc</select>`, "sort, sort"},
		{`<select name=view><option>grid<option>map</select>`, "sort"},
		{`Order <select name=order><option>Primates<option>Rodentia</select>`, "filter"},
	})
}

func TestSanitisedDefaults(t *testing.T) {
	checkFields(t, func(f *formmodel.Field) string { return strings.Join(f.Default, "|") }, [][2]string{
		{`<input type=color name=a value=#AbC>`, "#aabbcc"},
		{`<input type=range name=a min=0 max=1 step=0.1 value=0.35><input type=range name=b min=1 max=10 step=4 value=10>`, "0.4, 9"},
		{`<input type=datetime-local name=a value="2020-01-01 10:00:00.000">`, "2020-01-01T10:00"},
		{`<input type=number name=a value=1.><input type=week name=b value=2021-W53>`, ", "},
		{`<input type=email multiple name=a value=" a@b , c@d">`, "a@b,c@d"},
		{`<select name=a size=0><option>x</select><noscript><input name=b value=y></noscript>`, "x, y"},
	})
}

func TestRefusalStandsOverTheClassifier(t *testing.T) {
	for form, want := range map[string]string{
		`><input name=q>`:                                    "",
		` method=post><input name=q>`:                        "too unsure",
		`><input name=q><button formmethod=post>Go</button>`: "too unsure",
		`><input name=q><input type=password>`:               "password",
		`><input name=q><input type=file name=f>`:            "file",
		`><input name=n autocomplete=cc-number>`:             "payment",
		`><input name=q><textarea name=body></textarea>`:     "message",
		`><input name=email><button>Search</button>`:         "e-mail",
		`><input name=q><button>Delete</button>`:             "does more than search",
		`><input name=q><button>Post comment</button>`:       "does more than search",
		` action="mailto:a@site.test"><input name=q>`:        "not an http",
		` method=dialog><input name=q>`:                      "dialog",

		`><input name=surname><input name=email><button>Search the register</button>`: "",
		`><input name=q placeholder="Search by name or email">`:                       "",
	} {
		got := parse(t, "/", "<form"+form).Refusal(formmodel.Class{Kind: formmodel.Search, Confidence: 0.6})
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("<form%s: refusal %q, want %q", form, got, want)
		}
	}
}

func TestFocus(t *testing.T) {
	const login = `<input name=u><input type=password name=p><input type=submit name=in value="Log in">`
	const search = `<input name=q><input type=submit name=s value=Search>`
	menu := strings.Repeat(`<p><a href=/>Page</a></p>`, 8)
	for page, want := range map[string]string{
		login + search: "q s",
		search + login: "q s",
		`<div>` + login + `</div><table><tr><td><input name=make><tr><td><input name=model><tr><td>` + search + `</table>`: "make model q s",
		`<div><input name=site><button name=h>Search</button></div><div><input name=town>` + search + `</div>`:             "town q s",
		`<div>` + search + `<input type=submit name=n value=Next><input type=submit name=d value=Delete></div>`:            "q s",
		`<div>` + login + `</div><div><input name=txtSearch><a href="javascript:go()">Go</a></div>`:                        "txtSearch",
		`<input name=lang>` + menu + `<div>` + search + `</div>` + menu + `<input name=age>`:                               "q s",
		login: "u p in",
	} {
		f := parse(t, "/", `<form method=post><input type=hidden name=__VIEWSTATE>`+page).Focus()
		var names []string
		for _, field := range f.Fields[1:] {
			names = append(names, field.Name)
		}
		for _, b := range f.Buttons {
			names = append(names, b.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\ngot %s, want %s", page, got, want)
		}
	}
}

func TestPressNoButtonInAParsedTree(t *testing.T) {
	doc, err := dom.Parse("http://site.test/", "text/html; charset=utf-8", []byte(`<table><form action="/r?é" method=post><tr><td><input type=hidden name=event>
		<input name=q dir=auto dirname=d value=א><button name=b>Go</button></form></table><input name=outside>`))
	if err != nil {
		t.Fatal(err)
	}
	r, err := formops.FromTree("http://site.test/", "latin1", doc.Root)[0].Press(formmodel.NoButton, formmodel.Query{"event": {"2"}})
	if err != nil || r.URL != "http://site.test/r?%E9" || string(r.Body) != "event=2&q=%26%231488%3B&d=rtl" {
		t.Errorf("%s %s, error %v", r.URL, r.Body, err)
	}
}
