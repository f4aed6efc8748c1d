package source_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/source"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

func formOf(t *testing.T, fields string) *formmodel.Form {
	t.Helper()
	forms, err := formmodel.Parse("https://site.example/", "text/html; charset=utf-8", []byte(`<form action=/find>`+fields+`<button>Search</button></form>`))
	if err != nil {
		t.Fatal(err)
	}
	return forms[0]
}

func TestControlsBecomeDimensions(t *testing.T) {
	for fields, want := range map[string]string{
		`<select name=a><option value="">All<option>x<option>y</select>`:                   "1 0 0 0 the empty query",
		`<select name=a><option value="">All<option selected>x<option>y</select>`:          "1 0 0 0 a=",
		`<select name=a><option>x<option>y</select>`:                                       "0 1 0 0 the empty query",
		`<label><input type=checkbox name=a checked> Active only</label>`:                  "0 1 0 0 the empty query",
		`From <input type=date name=from value=2024-01-01> to <input type=date name=to>`:   "0 0 1 0 from=",
		`From <input type=date name=from required> to <input type=date name=to required>`:  "0 0 1 0 from=1800-01-01&to=2200-01-01",
		`<input type=search name=q value="Type here"><select name=sort><option>a</select>`: "0 0 0 1 q=",
	} {
		s := source.Read(formOf(t, fields), "")
		if got := fmt.Sprint(len(s.Lists), len(s.Presets), len(s.Ranges), len(s.Boxes), " ", s.Query(space.Region{})); strings.Join(strings.Fields(got), " ") != want {
			t.Errorf("%s\nhas the lists, presets, ranges, boxes and widest query %s, want %s", fields, got, want)
		}
	}
}

func TestDatesAreWrittenAsTheBoxShows(t *testing.T) {
	const day = 18_321 // 29 February 2020
	for hint, want := range map[string]string{
		"MM/DD/YYYY": "02/29/2020", "TT.MM.JJJJ": "29.02.2020", "jj/mm/aaaa": "29/02/2020", "ДД.ММ.ГГГГ": "29.02.2020",
		"From (yyyy/mm/dd)": "2020/02/29", "e.g. 31/12/1999": "29/02/2020", "12/31/1999": "02/29/2020",
		"01/02/1999": "29/02/2020", "dd/mm/yy": "2020-02-29", "": "2020-02-29",
	} {
		box := &formmodel.Field{Name: "date", Type: "text", Role: formmodel.RoleDate, Required: true, Placeholder: hint}
		r := source.Read(&formmodel.Form{Fields: []*formmodel.Field{box}}, "").Ranges[0]
		if got := r.Write(space.Low, day)["date"][0]; got != want {
			t.Errorf("with the hint %q, wrote %s; want %s", hint, got, want)
		}
		if unclear := hint == "01/02/1999" || hint == "dd/mm/yy" || hint == ""; r.Layout.Confirmed() == unclear {
			t.Errorf("with the hint %q, the layout is settled: %v; want the site asked only if the hint leaves doubt", hint, !unclear)
		}
		if got, ok := r.Column.Parse("Filed " + want); !ok || got != day {
			t.Errorf("with the hint %q, read %s as day %v", hint, want, got)
		}
	}
}

func TestARecipesAxisTakesThePlaceOfTheField(t *testing.T) {
	form := formOf(t, `<label>Number <input name=n></label>`)
	for want, each := range map[string]recipe.Each{
		"n=0 n=2 n=4":               {Numbers: &recipe.Numbers{To: 5, Step: 2}},
		"n=2024-01-31 n=2024-02-01": {Dates: &recipe.Dates{From: "today-1"}},
	} {
		s := source.Read(form, "")
		source.State(s, fit.Axis{Each: each, Field: form.Field("n")}, time.Date(2024, 2, 1, 9, 0, 0, 0, time.UTC))
		var got []string
		for i := range s.Presets[0].Len {
			got = append(got, s.Presets[0].Option(i).Values.String())
		}
		if strings.Join(got, " ") != want || len(s.Boxes) > 0 {
			t.Errorf("got %q and %d boxes, want %q and none", got, len(s.Boxes), want)
		}
	}
}

func TestALinkIsExplainedByWhatItChanges(t *testing.T) {
	const search = "https://site.example/find?q=oak&status=active"
	form := formOf(t, `<input type=search name=q><input type=hidden name=status value=active>`)
	asked := formmodel.Request{Method: http.MethodGet, URL: search}
	for link, want := range map[string]string{
		search + "&sort=date":                           "",
		search + "&lang=de&page=1":                      "",
		"https://site.example/find?q=elm&status=active": "",
		search + "&tab=old&page=1":                      "tab ?tab=old",
		"https://site.example/find?q=oak&status=":       "status ?status=",
		"https://site.example/find?q=oak":               "status ?status=",
		"https://site.example/find/old?q=oak":           "path /find/old?",
		"https://site.example/find?cmd=about":           "",
		search + "&nuo=20":                              "nuo ?nuo=20 counts",
		search + "&z=eyJuIjoyfQ":                        "z ?z=eyJuIjoyfQ cursor",
		"https://site.example/find?z=eyJuIjoyfQ":        "z ?z=eyJuIjoyfQ cursor",
	} {
		got := ""
		for _, o := range source.NewLinks(form).Read(source.Page{Search: asked, Request: asked, URL: search, Rows: 20, Number: 1, Offers: []handoff.Offer{{URL: link, IsBeside: true}}}) {
			got = o.Kind + " " + o.Target + map[bool]string{true: " counts"}[o.Counts] + map[bool]string{true: " cursor"}[o.HasCursor]
		}
		if got != want {
			t.Errorf("%s is %q, want %q", link, got, want)
		}
	}
}

func TestALinkIsFollowedFromAnotherQuery(t *testing.T) {
	links, tab := source.NewLinks(formOf(t, `<input type=search name=q>`)), []space.Link{{Kind: "tab", Target: "?tab=old"}}
	got, ok := links.Direct(formmodel.Request{Method: http.MethodGet, URL: "https://site.example/find?q=elm"}, tab)
	if !ok || got.URL != "https://site.example/find?q=elm&tab=old" {
		t.Errorf("got %v, %t", got, ok)
	}
	if got, ok := links.Direct(formmodel.Request{Method: http.MethodPost, URL: "https://site.example/find"}, tab); ok {
		t.Errorf("got %v for a posted search, which the site may keep in its session", got)
	}
}
