package crawl

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
)

func TestShownForms(t *testing.T) {
	hidden := func(name, value string) string {
		return `<form action=/s><input name=q><input type=hidden name=` + name + ` value=` + value + `></form>`
	}
	roundPage := func(action string) string {
		return `<form method=post action=` + action + `><input type=hidden name=__VIEWSTATE value=/wEP` + action + `><input name=q></form>`
	}
	const noAction = `<form><input name=q></form>`
	for _, tt := range []struct {
		name, first, second, path string
		isNew                     bool
	}{
		{"short token", hidden("t", "kq7z"), hidden("t", "xw2m"), "/elm", false},
		{"page's name", hidden("from", "oak"), hidden("from", "elm"), "/elm", false},
		{"sent to each page", noAction, noAction, "/elm", false},
		{"sent to a search page", noAction, noAction, "/search", true},
		{"other collection", hidden("db", "books"), hidden("db", "films"), "/elm", true},
		{"page's number in a name", hidden("seen_1", "y"), hidden("seen_2", "y"), "/elm", false},
		{"round each page", roundPage("oak"), roundPage("elm"), "/elm", false},
		{"other field", noAction, `<form><input name=r></form>`, "/oak", true},
		{"other action", `<form action=/a><input name=q>`, `<form action=/b><input name=q>`, "/elm", true},
		{"other base", `<form action=s><input name=q>`, `<base href=/b/><form action=s><input name=q>`, "/elm", true},
	} {
		shown := shownForms{}
		add := func(path, markup string) bool {
			url := "http://trees.test" + path
			return shown.add(url, scan.Read(url, "", []byte(markup)).Forms)
		}
		if first, second := add("/oak", tt.first), add(tt.path, tt.second); !first || second != tt.isNew {
			t.Errorf("%s: new is %t and then %t, want true and then %t", tt.name, first, second, tt.isNew)
		}
	}
}
