package formmodel_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

func ExampleClassifier() {
	forms, _ := formmodel.Parse("https://cars.example/", "text/html", []byte(`
		<form action=/cars>Make <input name=make> Model <input name=model> <button>Search</button></form>
		<h2>Sell us your car</h2>
		<form action=/sell method=post>Make <input name=make> Model <input name=model> <button>Send</button></form>`))
	for _, form := range forms {
		class, _ := formmodel.Classifier{}.Classify(context.Background(), form)
		fmt.Printf("%s %q\n", class.Kind, form.Refusal(class))
	}
	// Output:
	// search ""
	// contact "not a search form (contact)"
}

func TestHeldOutSketches(t *testing.T) {
	for _, s := range sketchedForms(t, "testdata/heldout.txt") {
		if why := refusal(t, s.form); (why == "") != (s.kind() == formmodel.Search) {
			t.Errorf("%s form: refusal %q\n%s", s.kind(), why, s.name)
		}
	}
}

func TestPlainSearchesAreSubmittable(t *testing.T) {
	for _, method := range []string{"get", "post"} {
		for _, label := range []string{"", "Name", "Author", "Language", "Currency", "Style", "Booking", "Order", "Offer", "Code", "Title *", "Quantity", "Phone", "Comment", "ZIP code *", "Sort by", "Per page", "View as"} {
			for _, control := range []string{
				`<input name=%q>`, `<input type=number name=%q>`, `<input type=date name=%q>`,
				`<input type=number name=%q> to <input type=number name=max>`,
				`<select name=%q><option>Red<option>Blue</select>`, `<select name=%q><option value="">Any<option>Blue</select>`,
			} {
				page := fmt.Sprintf(`<form method=%s>%s `+control+`<button>Search</button></form>`, method, label, "q"+strings.ToLower(label))
				if why := refusal(t, parse(t, "/", page)); why != "" {
					t.Errorf("%s: %s", page, why)
				}
			}
		}
	}
}

func TestCommandsAreRefused(t *testing.T) {
	for page, want := range map[string]string{
		`<form action=/cart/add><input name=a><button>Go</button>`:                  `it tells the site to "add"`,
		`<form action=/Unsubscribe.php?x=1><input name=a>`:                          `it tells the site to "unsubscribe"`,
		`<form><input type=hidden name=do value=delete><input name=a><button>OK`:    `it tells the site to "delete"`,
		`<form action=/vote><input name=a><button>Search</button>`:                  "",
		`<form action=/help/how-to-delete><input name=a><button>Go</button>`:        "",
		`<form><input type=hidden name=section value=vote><input name=a><button>Go`: "",
	} {
		if got := parse(t, "/", page).Refusal(formmodel.Class{Kind: formmodel.Search, Confidence: 1}); got != want {
			t.Errorf("%s: refusal %q, want %q", page, got, want)
		}
	}
}

func TestFakeSitesSearchesAreSubmittable(t *testing.T) {
	all := []simsite.Field{
		{Control: simsite.TextBox},
		{Control: simsite.TextBox, Column: "Title"},
		{Control: simsite.Select, Column: "Colour", Required: true},
		{Control: simsite.NumberRange, Column: "Price"},
		{Control: simsite.DateRange, Column: "Added"},
		{Control: simsite.InertBox, Label: "ZIP code", Required: true},
		{Control: simsite.SortBy},
		{Control: simsite.ViewAs},
		{Control: simsite.PerPage},
	}
	for _, fields := range append(slices.Collect(slices.Chunk(all, 1)), all) {
		for _, post := range []bool{false, true} {
			site := &simsite.Site{
				Columns: []string{"Title", "Colour", "Price", "Added"}, Records: [][]string{{"Lamp", "Red", "12", "2020-01-01"}},
				Fields: fields, POST: post, Tokens: post, PageSizes: []int{10, 50},
			}
			for path, want := range map[string]bool{"/": true, "/login": false, "/contact": false} {
				page := httptest.NewRecorder()
				site.ServeHTTP(page, httptest.NewRequest(http.MethodGet, path, nil))
				if why := refusal(t, parse(t, path, page.Body.String())); (why == "") != want {
					t.Errorf("%s with %+v, POST %t: refusal %q", path, fields, post, why)
				}
			}
		}
	}
}

func TestLiteralSearchesAreSubmittable(t *testing.T) {
	search := []formmodel.Button{{Label: "Search"}}
	for _, f := range []*formmodel.Form{
		{Action: "http://site.test/", Fields: []*formmodel.Field{{Name: "q"}, nil}},
		{Action: "http://site.test/search", Fields: []*formmodel.Field{{Name: "make", Options: []formmodel.Option{{Value: "Audi"}}}}},
		{Action: "http://site.test/", Method: "POST", Fields: []*formmodel.Field{{Name: "title"}, {Name: "author"}}, Buttons: search},
	} {
		if why := refusal(t, f); why != "" {
			t.Errorf("%s: %s", f.Fields[0].Name, why)
		}
	}
}

func TestVerdictsGiveReasons(t *testing.T) {
	for _, c := range []struct {
		page   string
		kind   formmodel.Kind
		reason string
	}{
		{`<form><input name=q><button>Search</button>`, formmodel.Search, "about searching"},
		{`<form method=post><input name=u><input type=password name=p>`, formmodel.Login, "a name and a password"},
		{`<form method=post><input name=u><input type=password name=p><input type=password name=r><button>OK</button>`, formmodel.Registration, "more than one password"},
		{`<form method=post action=/forgot><input name=email><button>Reset password</button>`, formmodel.Recovery, "about passwords"},
		{`<form method=post><input name=email><textarea name=m></textarea>`, formmodel.Contact, "message box"},
		{`<form method=post><input name=email><button>Abonnieren</button>`, formmodel.Newsletter, "subscribing"},
		{`<form method=post><input name=qty><button>В корзину</button>`, formmodel.Order, "buying"},
	} {
		got, err := formmodel.Classifier{}.Classify(t.Context(), parse(t, "/", c.page))
		if err != nil || got.Kind != c.kind || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: %+v, error %v; want %s because of %q", c.page, got, err, c.kind, c.reason)
		}
	}
}
