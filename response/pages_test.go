package response_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// searched is a page as a crawl would hand it over, with the form and query that brought it.
func searched(t *testing.T, content string) *response.Exchange {
	t.Helper()
	x := page(content)
	forms, err := formmodel.Parse(x.URL, "", page("").Body)
	if err != nil {
		t.Fatal(err)
	}
	x.Form, x.Query, x.Page = forms[0], formmodel.Query{"q": {"oak"}}, 1
	x.Request = formmodel.Request{Method: "GET", URL: x.URL}
	return x
}

func TestAnotherTasksNextIsNoPager(t *testing.T) {
	for _, control := range []string{
		`<form action=/u/17><select name=mark><option>good<option>poor</select><input type=hidden name=page value=2><button>Next</button></form>`,
		`<form><input type=radio name=a value=good checked><input type=radio name=a value=poor><button>Next</button></form>`,
		`<form method=post action=/x7><input type=hidden name=n value=2><button>Weiter »</button></form>`,
		`<form method=post><input type=hidden name=item value=77><button>Next</button></form>`,
		`<form method=post action=/checkout><input type=hidden name=q value=oak><button>Next</button></form>`,
		`<a class=next href="/x7?n=2">Weiter</a>`,
		`<a href="/news?page=2">Older</a>`,
		`<a rel=next href="/cart/add?id=3&q=oak">Next</a>`,
		`<a href="?q=oak&action=delete&page=2">Next</a>`,
		`<a href="?q=oak&page=2" data-method=post>Next</a>`,
		`<a href="?q=elm">Next</a>`,
		`<div class=poll><a href="#" onclick="step()">Next</a></div>`,
		`<div><h2>Your basket</h2><button type=button>Next</button></div>`,
	} {
		if j := judge(t, searched(t, hits(10)+control)); j.Next != nil || j.Stuck {
			t.Errorf("%s: next %v, stuck %t", control, j.Next, j.Stuck)
		}
	}
	j := judge(t, searched(t, hits(10)+`<a href="?q=oak&p=2">Next</a> <a href="/cart/add?n=20">20</a> <a href="/cart/add?n=50">50</a>`))
	if j.Next == nil || j.Larger != nil {
		t.Errorf("next %v, larger %v", j.Next, j.Larger)
	}
}

func TestTotalsCapsAndTheWayOn(t *testing.T) {
	type reading struct {
		total, limit int
		next, stuck  bool
	}
	for around, want := range map[string]reading{
		`<a href="/results?key=a1&page=2">Next</a>`:                                                                                {next: true},
		`<form method=post action=/list><input type=hidden name=q value=oak><button>Next</button></form>`:                          {next: true},
		`<form method=post><input type=hidden name=start value=10><button>Next</button></form>`:                                    {next: true},
		`<a href="javascript:app.load(2)">Next</a>`:                                                                                {stuck: true},
		`<div class=pager><b>1</b> <button type=button>2</button> <button type=button>3</button></div>`:                            {stuck: true},
		`<div class=pager><a href=# >1</a> <a href=# >2</a> <a class=active href=# >3</a> <a href=# class=disabled>Next</a></div>`: {},
		`<p>1-10 of 10</p><a href="javascript:app.load(2)">Next</a>`:                                                               {total: 10},
		`<div class=carousel><button type=button class=next>Next</button></div>`:                                                   {},
		`<p>Results 1-10 of 10</p><a href="?q=oak&p=2">Next</a>`:                                                                   {next: true},
		`<p>Treffer 1 - 10<br>von 3325</p>`:                                                                                        {total: 3325},
		`<p>10 of 9329</p>`:                                                                                                        {total: 9329},
		`<p>3 of 12</p>`:                                                                                                           {},
		`<p>95 results.</p><p>Only the first 10 are shown.</p>`:                                                                    {total: 95, limit: 10},
		`<p>Too many results. Please refine your search.</p>`:                                                                      {limit: 10},
	} {
		j := judge(t, searched(t, hits(10)+around))
		if got := (reading{j.Total, j.Cap, j.Next != nil, j.Stuck}); got != want || len(j.Records) != 10 {
			t.Errorf("%s: got %+v and %d records, want %+v", around, got, len(j.Records), want)
		}
	}
}

func TestAnswersWithoutRecords(t *testing.T) {
	const form = `<form><table><tr><td>Last name of the holder<td><input name=a><tr><td>City or town of the holder<td><input name=b>
		<tr><td>Number of the licence<td><input name=c></table></form>`
	for said, want := range map[string]string{
		`<p class=error>Your search returned more than 30 records. Please refine your search.</p>`:                             "too many",
		`<p>Troppi risultati: restringere i criteri di ricerca.</p>`:                                                           "too many",
		`<p>Mehr als 200 Treffer. Bitte schränken Sie die Suche ein.</p>`:                                                      "too many",
		`<p class=error>No results found.</p>`:                                                                                 "empty",
		`<p>No classes were found.</p><p>If you get too many results, add a town.</p>`:                                         "empty",
		`<p>Nenhum registo encontrado.</p><p>Scheduled maintenance is on Sunday.</p>`:                                          "empty",
		`<p>If no results are found, call us.</p>`:                                                                             "unrecognised",
		`<p>Loading, please wait</p>`:                                                                                          "unrecognised",
		`<p>You are searching too quickly.</p>`:                                                                                "unavailable: You are searching too quickly.",
		`<p>Too many requests. Please wait a moment.</p>`:                                                                      "unavailable: Too many requests. Please wait a moment.",
		`<p>Tjänsten är stängd för planerat underhåll.</p>`:                                                                    "unavailable: Tjänsten är stängd för planerat underhåll.",
		`<p>Wypełnij co najmniej jedno pole.</p>`:                                                                              "Wypełnij co najmniej jedno pole.",
		`<p>Please enter two letters.</p><form><div class=has-error><label for=q>Name</label><input id=q name=q></div></form>`: "Please enter two letters.",
		`<p>Please enter a name.</p><ul class=errors><li>Invalid date.<li>Use MM/DD/YYYY.</ul>`:                                "Invalid date. Use MM/DD/YYYY.",
	} {
		j := judge(t, searched(t, said+form))
		got := j.Reason
		switch {
		case j.TooMany:
			got = "too many"
		case j.Cause == response.Unavailable:
			got = "unavailable: " + j.Reason
		case j.Cause != "":
			got = string(j.Cause)
		case j.Verdict != response.Error:
			got = string(j.Verdict)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", said, got, want)
		}
	}
}

func TestRowsWithoutALinkAmongLinkedOnes(t *testing.T) {
	for _, layout := range [][2]string{
		{"<table><tr><th>Number<th>Name<th>Town", "<tr><td>%s<td>Oak and Sons %d<td>Riverside"},
		{"<ul>", "<li class=hit><h3>%s</h3><p>An oak, the number %d by the river</p>"},
	} {
		for _, every := range []int{2, 3, 6} {
			var b strings.Builder
			for i := range 12 {
				name := fmt.Sprint("Permit ", i)
				if i%every != 0 {
					name = fmt.Sprintf(`<a href="/permit/%d">%s</a>`, i, name)
				}
				fmt.Fprintf(&b, layout[1], name, i)
			}
			records := judge(t, page(layout[0]+b.String())).Records
			if len(records) != 12 {
				t.Fatalf("%s, one in %d: %d records", layout[0], every, len(records))
			}
			for i, r := range records {
				if (r.URL == "") != (i%every == 0) {
					t.Errorf("%s, one in %d: record %d has the link %q", layout[0], every, i, r.URL)
				}
			}
		}
	}
}

func TestPagersWithoutWords(t *testing.T) {
	const (
		options = `<option>1<option>2<option>3</select>`
		faces   = `<form id=f method=post><input type=hidden name=javax.faces.ViewState value=s>%s<div>%s</div></form>`
	)
	link := func(call, picture string) string {
		return fmt.Sprintf(faces, hits(10), `<a href=# onclick="`+call+`;return false"><img src="/i/`+picture+`"></a>`)
	}
	mojarra := `mojarra.jsfcljs(document.getElementById('f'),{'f:j4':'f:j4'},'')`
	for content, want := range map[string]string{
		hits(10) + `<form><input type=hidden name=q value=oak>Seite <select name=s>` + options + `</form>`:                                   "/search?q=oak&s=2",
		hits(10) + `<select name=pg><option value="?q=oak&p=1">1<option value="?q=oak&p=2">2</select>`:                                       "/search?q=oak&p=2",
		hits(10) + `<form><input type=hidden name=q value=oak>Stars <select name=s>` + options + `</form>`:                                   "",
		hits(10) + `<form><input type=hidden name=q value=oak>From <select name=m>` + options + `</form>`:                                    "",
		hits(10) + `<form method=post action=/poll>Rate this page <select name=s>` + options + `</form>`:                                     "",
		hits(10) + `<form><input type=hidden name=q value=oak>Page <select name=s><option>1<option selected>2</select>`:                      "",
		hits(10) + `<form><input type=hidden name=q value=oak>How useful was this page? <select name=s>` + options + `</form>`:               "",
		hits(10) + `<form><input type=hidden name=q value=oak>Rate this page <select name=page_mark>` + options + `</form>`:                  "",
		hits(10) + `<form><input type=hidden name=q value=oak>Go to page <select name=s>` + options + ` of 3</form>`:                         "/search?q=oak&s=2",
		hits(10) + `<form><input type=hidden name=q value=oak><select name=o><option value=0>1 - 10<option value=10>11 - 14</select></form>`: "/search?q=oak&o=10",
		hits(10) + `<select><option value="?q=oak&p=1">Página 1<option value="?q=oak&p=2">Página 2</select>`:                                 "/search?q=oak&p=2",
		link(mojarra, "flecha_der.gif"):                           "f%3Aj4=f%3Aj4&javax.faces.ViewState=s",
		link(`myfaces.oam.submitForm('f','f:j4')`, "btnNext.png"): "f%3A_idcl=f%3Aj4&javax.faces.ViewState=s",
		link(mojarra, "arrow_right_end.gif"):                      "",
		link(mojarra, "print.gif"):                                "",
	} {
		got := ""
		if next := judge(t, searched(t, content)).Next; next != nil {
			got = next.URL + string(next.Body)
		}
		if !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", strings.Replace(content, hits(10), "…", 1), got, want)
		}
	}
}

func TestPageSizesAreToldFromOtherNumberedLinks(t *testing.T) {
	for links, want := range map[string]string{
		`<a href="?q=oak&z=10">10 tétel</a> <a href="?q=oak&z=50">50 tétel</a>`:                                                                   "q=oak&z=50",
		`<a href="?q=oak&per_page=100">Show 100</a>`:                                                                                              "q=oak&per_page=100",
		`<a href="?q=oak&r=25">25 km</a> <a href="?q=oak&r=50">50 km</a>`:                                                                         "",
		`<a href="?q=oak&start=10">from 10</a> <a href="?q=oak&start=20">from 20</a>`:                                                             "",
		`<form><input type=hidden name=q value=oak><input name=numRows value=10> from <input name=startRow value=10><button>Show</button></form>`: "q=oak&startRow=0&numRows=1000",
	} {
		got := ""
		if larger := judge(t, searched(t, hits(10)+`<a href="?q=oak&p=2">Next</a> `+links)).Larger; larger != nil {
			_, got, _ = strings.Cut(larger.URL, "?")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", links, got, want)
		}
	}
}

func TestAnArrowButtonLeadsOnIfItRaisesThePosition(t *testing.T) {
	for field, want := range map[string]bool{"startRow": true, "stars": false} {
		button := `<form><input type=hidden name=q value=oak><input type=hidden name=` + field + ` value=10><input type=submit value="→"></form>`
		if j := judge(t, searched(t, button+"<p>"+prose+prose+"</p>"+hits(10))); (j.Next != nil) != want {
			t.Errorf("%s: next is %v", field, j.Next)
		}
	}
}
