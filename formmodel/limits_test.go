package formmodel_test

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

func TestAPageWithTooManyControlsIsRefused(t *testing.T) {
	_, err := formmodel.Parse("http://site.test/", "", []byte("<form>"+strings.Repeat("<input>", 50_000)))
	if err == nil || !strings.Contains(err.Error(), "50000 forms and controls") {
		t.Errorf("got %v", err)
	}
}

func TestInlineFramesShareThePagesLimit(t *testing.T) {
	frame := `<iframe srcdoc="<form>` + strings.Repeat("<input>", 26_000) + `"></iframe>`
	if forms, err := formmodel.Parse("http://site.test/", "", []byte("<form></form>"+frame+frame)); len(forms) != 2 {
		t.Errorf("%d forms: %v", len(forms), err)
	}
}

func TestAFormWithTooManyFieldsIsNotSubmitted(t *testing.T) {
	for fields, want := range map[int]string{2000: "", 2001: "it has 2001 fields: over the limit of 2000"} {
		forms, err := formmodel.Parse("http://site.test/", "", []byte("<form>"+strings.Repeat("<input name=q>", fields)))
		if err != nil {
			t.Fatal(err)
		}
		if got := forms[0].Refusal(formmodel.Class{Kind: formmodel.Search, Confidence: 1}); got != want {
			t.Errorf("%d fields: %q", fields, got)
		}
	}
}
