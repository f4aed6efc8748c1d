package formmodel_test

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

func TestAPOSTNeedsASignThatItOnlyReads(t *testing.T) {
	const (
		post    = `<h2>Search</h2><form method=post class=search action=/index.php>`
		numbers = `Search depth <input name=search_depth value=3> Results <input type=number name=search_hits value=20>`
	)
	likelySearch := formmodel.Class{Kind: formmodel.Search, Confidence: 0.98}
	for page, refused := range map[string]bool{
		post + numbers:                                      true,
		post + numbers + `<button>OK</button>`:              true,
		post + `Name <input name=n><button>Submit</button>`: true,
		post + `Length from <input name=min value=2> to <input name=max value=9><button>Apply</button>`:      true,
		post + `<label><input type=checkbox name=safe_search>Safe search</label><button>Übernehmen</button>`: true,
		post + `Per page <select name=per_page><option>10<option>50</select>`:                                true,
		`<form method=post action=/search>` + numbers:                                                        true,
		`<form method=post action=/search/index>Name <input name=n><button>OK</button>`:                      true,
		`<form>Name <input name=n><button formmethod=post>OK</button>`:                                       true,
		post + `Title <input name=t value="About us"> Keywords <input name=k><button>OK</button>`:            true,
		`<form method=post action=/admin/search>Items <input name=n><button>Rebuild search index</button>`:   true,

		post + `Title <input name=t value="About us"><button>Search</button>`:                         false,
		post + `Name <input name=n value="Enter a name"> Keywords <input name=k><button>OK</button>`:  false,
		post + `Since <input name=d value="5 March 2024"> Keywords <input name=k><button>OK</button>`: false,
		post + `Name <input name=n><button>Click to search records</button>`:                          false,
		post + `Name <input name=n><button>Start search now</button>`:                                 false,
		`<form>Name <input name=n><button>OK</button>`:                                                false,
		post + numbers + `<button>Search</button>`:                                                    false,
		post + `Name <input name=n><button>Show</button>`:                                             false,
		post + `Name <input name=n><input type=image src=find.gif>`:                                   false,
		post + `<input name=q>`:                                                            false,
		post + `Keywords <input name=a><button>Go</button>`:                                false,
		post + `<select name=c><option value="">All courts<option>Civil</select>`:          false,
		post + `Price from <input name=min> to <input name=max><button>Submit</button>`:    false,
		`<form method=post action=/CaseSearch.aspx>Name <input name=n><button>OK</button>`: false,
	} {
		form := parse(t, "/", page)
		if why := form.Refusal(likelySearch); (why != "") != refused {
			t.Errorf("%s: refusal %q", page, why)
		}
		if why := form.Refusal(sureSearch); why != "" {
			t.Errorf("%s, stated to be a search: refusal %q", page, why)
		}
	}
}

func TestFormsThatSaveSettingsAreRefused(t *testing.T) {
	const box = `Default search <input name=q>`
	hidden := func(name, value string) string {
		return `<form method=post><input type=hidden name=` + name + ` value="` + value + `">` + box
	}
	for page, want := range map[string]string{
		hidden("do_save", "1"):                             "do_save",
		hidden("do_save", ""):                              "do_save",
		hidden("doDelete", "yes") + `<button>Go</button>`:  "doDelete",
		hidden("save", "true") + `<button>Search</button>`: "save",
		hidden("update_prefs", "1"):                        "update_prefs",
		hidden("actionID", "update_prefs"):                 "update_prefs",
		hidden("op", "saveSearch"):                         "saveSearch",
		`<h1>Search preferences</h1><form method=post>` + box + `<button>Submit</button>`:  "settings",
		`<h1>Sucheinstellungen</h1><form method=post>` + box + `<button>OK</button>`:       "settings",
		`<form method=post action=/search/prefs.php>` + box:                                "settings",
		`<form method=post action="/?page=search_settings">` + box + `<button>Go</button>`: "settings",
		`<form id=searchPreferences>` + box + `<button>Apply</button>`:                     "settings",
		`<form method=post>` + box + `<button formaction=/preferences>Go</button>`:         "settings",
		`<form method=post>` + box + `<button>Search preferences</button>`:                 "does more than search",

		hidden("do_save", "0"):                                                         "",
		hidden("save", "") + `<button>Search</button>`:                                 "",
		hidden("saved_search_id", "7"):                                                 "",
		hidden("last_update", "2020"):                                                  "",
		hidden("config", "books"):                                                      "",
		hidden("action", "update_results"):                                             "",
		`<form method=post action=/settings/users/find>` + box:                         "",
		`<h2>Search settings</h2><form method=post>` + box + `<button>Search</button>`: "",
	} {
		if why := parse(t, "/", page).Refusal(sureSearch); !strings.Contains(why, want) || (why == "") != (want == "") {
			t.Errorf("%s: refusal %q, want %q", page, why, want)
		}
	}
	page := `<form method=post><input name=q><button name=p>Search preferences</button><button name=s>Search the catalogue</button>`
	if got := sent(t, parse(t, "/", page)); got != "q=&s=" {
		t.Errorf("beside a button for preferences, it sent %q", got)
	}
}

func TestBoxesForSQL(t *testing.T) {
	for box, isSQL := range map[string]bool{
		`Extra SQL condition <input name=a>`:                      true,
		`SQL-Bedingung <input name=a>`:                            true,
		`SQL <input name=a>`:                                      true,
		`WHERE <input name=a>`:                                    true,
		`Search <input name=customWhereClause>`:                   true,
		`<input name=sql_filter>`:                                 true,
		`<input name=_where>`:                                     true,
		`Filter <input name=a> <small>(a WHERE clause)</small>`:   true,
		`Filter <input name=a placeholder="name LIKE 'A%'">`:      true,
		`Search query (SQL) <textarea name=a></textarea>`:         true,
		`Where <input name=where placeholder="Town or postcode">`: false,
		`WHERE TO? <input name=a>`:                                false,
		`Condition <input name=condition>`:                        false,
		`<input name=query placeholder="Search the SQL manual">`:  false,
		`Keywords <input name=a placeholder="Java, SQL, Go">`:     false,
		`Search filter <input name=filter value="objectClass=*">`: false,
	} {
		if role := parse(t, "/", "<form>"+box).Fields[0].Role; (role == "sql") != isSQL {
			t.Errorf("%s has the role %q", box, role)
		}
	}
}
