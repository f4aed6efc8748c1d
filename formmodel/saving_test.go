package formmodel

import (
	"strings"
	"testing"
)

func TestNobodyCanVouchForAFormThatSaysItSaves(t *testing.T) {
	page := `<form method=post action=/find><input name=q><input type=hidden name=do_save value=1><button>Search</button></form>`
	forms, err := Parse("http://a.test/", "text/html", []byte(page))
	if err != nil {
		t.Fatal(err)
	}
	if why := forms[0].vouched().Refusal(Class{Kind: Search, Confidence: 1}); !strings.Contains(why, "do_save") {
		t.Errorf("the refusal is %q", why)
	}
}
