package formmodel_test

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
)

func TestNobodyCanVouchForAFormThatSaysItSaves(t *testing.T) {
	page := `<form method=post action=/find><input name=q><input type=hidden name=do_save value=1><button>Search</button></form>`
	forms, err := formmodel.Parse("http://a.test/", "text/html", []byte(page))
	if err != nil {
		t.Fatal(err)
	}
	if why := formops.Vouched(forms[0]).Refusal(sureSearch); !strings.Contains(why, "do_save") {
		t.Errorf("the refusal is %q", why)
	}
}
