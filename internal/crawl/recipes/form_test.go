package recipes

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestPickWeighsARecipeAgainstTheClassifier(t *testing.T) {
	for _, c := range []struct {
		entries, button string
		confidence      float64 // that it is an order
		want            string  // in the error
	}{
		{"form: 0", "OK", 0.5, "<nil>"},
		{"form: 0", "OK", 0.9, "its kind is order"},
		{"form: 0", "Search", 0.9, "<nil>"},
		{"form: 0\nbutton: OK", "OK", 0.9, "<nil>"},
		{"button: Eintrag löschen", "Eintrag löschen", 0.9, `its button "Eintrag löschen" does more than search`},
	} {
		r, err := recipe.Parse([]byte("page: http://site.test/\n" + c.entries))
		if err != nil {
			t.Fatal(err)
		}
		page := &response.Exchange{URL: r.Page, Body: []byte("<meta charset=utf-8><form><input name=n><button>" + c.button + "</button></form>")}
		forms, err := formmodel.Parse(page.URL, "", page.Body)
		if err != nil {
			t.Fatal(err)
		}
		_, err = Pick(t.Context(), r, page, forms, func(context.Context, *formmodel.Form) (formmodel.Class, error) {
			return formmodel.Class{Kind: formmodel.Order, Confidence: c.confidence}, nil
		})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q with the button %q: error %v, want %s", c.entries, c.button, err, c.want)
		}
	}
}
