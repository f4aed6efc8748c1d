package formmodel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
)

var sureSearch = formmodel.Class{Kind: formmodel.Search, Confidence: 1}

const viewState = `<form method=post><input type=hidden name=__VIEWSTATE value=v>`

func sent(t *testing.T, f *formmodel.Form) string {
	t.Helper()
	request, err := f.Request(nil)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(request.URL, f.Page) + string(request.Body)
}

func TestTheControlThatSearchesIsPressed(t *testing.T) {
	for page, want := range map[string]string{
		`<form><input type=submit name=a value=+><input name=q><input type=submit name=b value=Search>`:                                             "?q=&b=Search",
		`<form><input name=q><button name=a>Help</button><button name=b>Näytä</button>`:                                                             "?q=&b=",
		viewState + `<label>Keywords <input name=q></label><button name=a>Save this search</button><button name=b>Search</button>`:                  "__VIEWSTATE=v&q=&b=",
		`<form><input name=q><button name=a>Listaa</button><button name=b>Go</button>`:                                                              "?q=&a=",
		`<form><input name=q><button name=a>Advanced search</button><button name=b>Suchen</button>`:                                                 "?q=&b=",
		`<form><input name=q><button name=a>Submit</button><a href="javascript:__doPostBack('r','')">Cancer research</a>`:                           "?q=&a=",
		viewState + `<input name=q><a href="javascript:__doPostBack('s','')">Save search</a> <a href="javascript:__doPostBack('go','')">Search</a>`: "__VIEWSTATE=v&q=&__EVENTTARGET=go&__EVENTARGUMENT=",
		`<script>function run(m) { var f = document.forms[0]; f.mode.value = m; f.action = '/find'; f.submit(); }</script>
		<form><input type=hidden name=mode><input name=q><input type=button name=b value=Search onclick="run('all')">`: "find?mode=all&q=",
	} {
		if got := sent(t, parse(t, "/", page).Focus()); got != want {
			t.Errorf("%s: sent %q, want %q", page, got, want)
		}
	}
}

func TestFormsThatSearchAndAct(t *testing.T) {
	const postcode = `<div>Postcode <input name=p><button name=f>Find</button></div>`
	for page, refused := range map[string]bool{
		`<form><input name=q><button>Find and delete</button>`:                                                    true,
		`<form><input name=q><button>Suchen und archivieren</button>`:                                             true,
		`<form><input name=q>Replace with <input name=r><button>Search</button>`:                                  true,
		`<form><h2>Create an alert</h2><input name=q><button>Search</button>`:                                     true,
		`<form><input name=q><button formaction=/delete>Search</button>`:                                          true,
		`<form><input name=q><label><input type=checkbox name=s checked>Save this search</label>`:                 true,
		`<form><input name=q><input type=button value=Delete onclick="this.form.submit()">`:                       true,
		`<form><input type=radio name=a value=1>Good <input type=radio name=a value=2>Poor <button>Next</button>`: true,
		`<form><input name=q><button>Accept and search</button>`:                                                  true,
		`<form>Name <input name=n>` + postcode + `<button>Send application</button>`:                              true,
		viewState + postcode + `<div>Phone <input type=tel name=t><button>Continue</button></div>`:                true,
		viewState + postcode + `<div><input type=email name=e><button>Subscribe</button></div>`:                   false,
		`<form method=post><input type=hidden name=placeID><input name=q><button name=hotelSearch>Fetch</button>`: false,
		`<form><input name=q><button>Search the register</button>`:                                                false,
		`<form><input name=q><button>Search and filter</button>`:                                                  false,
		`<form><input name=q><button>Delete</button><button>Search</button>`:                                      false,
		`<form><h2>Safety alerts</h2><input name=q><button>Go</button>`:                                           false,
		`<form><select name=f><option>Any<option>Daily<option>Weekly</select><button>Go</button>`:                 false,
		`<form><textarea name=a rows=1></textarea><button>Search</button>`:                                        false,
	} {
		if why := parse(t, "/", page).Focus().Refusal(sureSearch); (why != "") != refused {
			t.Errorf("%s: refusal %q", page, why)
		}
	}
}

func numbers(name string, first, last int) string {
	var list strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprint(&list, "<option>", n)
	}
	return "<select name=" + name + "><option>" + list.String() + "</select>"
}

func TestFieldsThatShareAValueAndSettings(t *testing.T) {
	date := func(name string) string {
		return numbers(name+"1", 1, 31) + numbers(name+"2", 1, 12) + numbers(name+"3", 2001, 2004)
	}
	for page, want := range map[string]string{
		"Filed " + date("a"):                       "date a1 day; date a1 month; date a1 year",
		"Vom " + date("a") + " bis " + date("b"):   "range-low a1 day b1; range-low a1 month b2; range-low a1 year b3; range-high b1 day a1; range-high b1 month a2; range-high b1 year a3",
		"Born " + date("a") + " Died " + date("b"): "date a1 day; date a1 month; date a1 year; date b1 day; date b1 month; date b1 year",
		`<input name=a placeholder=MM><input name=b placeholder=DD><input name=c placeholder=YYYY>`: "date a month; date a day; date a year",
		`<select name=j><option>and<option>or</select><select name=c><option>Title<option>Author</select>
		<select name=o><option>=<option>contains</select><input name=v>`: "; filter c column; filter c operator; keyword c value",
		`Limit <input name=a> Order by <input name=b> Columns to show <input name=c> Speed limit <input name=d> Name <input name=e>`: "page-size; sort; ; filter; filter",
		`Filed <input name=a> (dd/mm/yyyy)`:                                               "date",
		`Type <div class=combobox><input name=a readonly><ul><li>Act<li>Order</ul></div>`: "filter",
	} {
		var got []string
		for _, f := range parse(t, "/", "<form>"+page).Fields {
			got = append(got, strings.TrimSpace(fmt.Sprint(f.Role, " ", f.Group, " ", f.Part, " ", f.Partner)))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%.150s:\ngot  %s\nwant %s", page, strings.Join(got, "; "), want)
		}
	}
}

func TestHints(t *testing.T) {
	for page, want := range map[string]string{
		`<fieldset><legend>Dates (dd/mm/yyyy)</legend>From <input name=a> To <input name=b></fieldset>`: "From|Dates (dd/mm/yyyy)|0",
		`<label>Name <input name=a minlength=2></label> <small>at least 2 letters</small>`:              "Name|at least 2 letters|2",
		`<p>AUTHOR: Enter one or more names<br><input name=a pattern=".{3,}" title=Surname>`:            "AUTHOR|Enter one or more names; Surname|3",
	} {
		if f := parse(t, "/", "<form>"+page).Fields[0]; fmt.Sprint(f.Label, "|", f.Hint, "|", f.MinLength) != want {
			t.Errorf("%s: label %q, hint %q and least length %d, want %s", page, f.Label, f.Hint, f.MinLength, want)
		}
	}
}

func TestFocusKeepsTheSearchsOwnFields(t *testing.T) {
	const search = `<div><input name=q><button name=s>Search</button><button name=x>Save query</button></div>`
	wide := parse(t, "/", viewState+search+`<p>Court <select name=c><option>A</select><h2>Poll</h2><input name=p><button>Vote</button>`).Focus()
	if wide.Field("c") == nil || wide.Field("p") != nil || wide.Key() != parse(t, "/", viewState+search).Focus().Key() {
		t.Errorf("it has the court: %t, and the poll: %t, or its key depends on them", wide.Field("c") != nil, wide.Field("p") != nil)
	}
}

func TestAccepting(t *testing.T) {
	const tick = `<label><input type=checkbox name=t>I accept the terms</label>`
	for page, want := range map[string]string{
		`<form><button name=n>I do not accept</button><button name=y>I accept</button>`:                                                                           "?y=",
		`<form>` + tick + `<label><input type=checkbox name=l checked>Newsletter</label><button name=n>Decline</button><button name=y disabled>Continue</button>`: "?t=on&y=",
		`<form><input name=q>` + tick + `<button>Search</button>`:                                                                                                 "?q=&t=on",
		viewState + `<div><input name=q><button name=s>Search</button></div><div><a href="javascript:__doPostBack('ok','')">I agree</a></div>`:                    "__VIEWSTATE=v&q=&__EVENTTARGET=ok&__EVENTARGUMENT=",
		`<form>` + tick + `<button>Place order</button>`:                                                                                                          "nothing",
		`<form><input type=password name=p>` + tick + `<button>Continue</button>`:                                                                                 "nothing",
		`<form><p>We use cookies.</p><button>Accept</button>`:                                                                                                     "nothing",
		`<form>` + tick + `<div data-sitekey=k></div><button>Continue</button>`:                                                                                   "never",
		`<form><p>I certify that I am a licensed attorney.</p><button>I agree</button>`:                                                                           "never",
	} {
		got := "nothing"
		if accepting, err := formops.Accepting(parse(t, "/", page).Focus()); err != nil {
			got = "never"
		} else if accepting != nil {
			got = sent(t, accepting)
		}
		if got != want {
			t.Errorf("%s: %q, want %q", page, got, want)
		}
	}
}

func TestARegistersButtonMaySayConsult(t *testing.T) {
	for _, page := range []string{
		`<form action=/lista>Promotor <input name=promotor><button>Consultar</button>`,
		`<form action=/liste>Firma <input name=firma><button>Sorgula</button>`,
		`<form action=/liste>Demandeur <input name=demandeur><button>Consulter</button>`,
	} {
		if why := refusal(t, parse(t, "/", page)); why != "" {
			t.Errorf("%s: %s", page, why)
		}
	}
}

func TestAFormWithTheSearchsFieldsMayDoSomethingElse(t *testing.T) {
	form := func(action, label, button string) string {
		return `<form method=post action=` + action + `><label>` + label + ` <input name=q></label><button>` + button + `</button></form>`
	}
	for second, refused := range map[string]bool{
		form("/veille", "Entreprise", "Mettre sous surveillance"):                     true,
		form("/kbis", "Entreprise", "Get the certificate"):                            true,
		form("/liste", "Entreprise", "Vérifier"):                                      false,
		form("/licence", "Numéro", "Vérifier"):                                        false,
		form("/radiees", "Entreprise", "Afficher les radiées"):                        false,
		"<h2>Recherche des radiées</h2>" + form("/radiees", "Entreprise", "Vérifier"): false,
	} {
		forms, err := formmodel.Parse("https://site.test/", "text/html; charset=utf-8", []byte(form("/liste", "Entreprise", "Rechercher")+second))
		if err != nil {
			t.Fatal(err)
		}
		if why := forms[1].Refusal(sureSearch); (why != "") != refused || forms[0].Refusal(sureSearch) != "" {
			t.Errorf("%s: refusal %q", second, why)
		}
		if why := formops.WithButton(forms[1], 0).Refusal(sureSearch); why != "" {
			t.Errorf("%s, with its button picked: refusal %q", second, why)
		}
	}
}
