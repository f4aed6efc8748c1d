package formmodel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

func parse(t *testing.T, path, page string) *formmodel.Form {
	t.Helper()
	forms, err := formmodel.Parse("http://site.test"+path, "", []byte(page))
	if err != nil || len(forms) == 0 {
		t.Fatalf("%d forms, error %v", len(forms), err)
	}
	return forms[0]
}

func ExampleForm_Request() {
	forms, _ := formmodel.Parse("https://cars.example/", "text/html", []byte(`<form action=/find>
		Words <input name=q> Price <input name=minPrice> to <input name=maxPrice>
		Sort by <select name=s><option>price<option>age</select> <button>Search</button></form>`))
	for _, field := range forms[0].Fields {
		fmt.Println(field.Name, field.Role)
	}
	request, _ := forms[0].Request(formmodel.Query{"q": {"red van"}})
	fmt.Println(request.URL)
	// Output:
	// q keyword
	// minPrice range-low
	// maxPrice range-high
	// s sort
	// https://cars.example/find?q=red+van&minPrice=&maxPrice=&s=price
}

func TestFocusLeavesALoginBoxAlone(t *testing.T) {
	f := parse(t, "/", `<form method=post><input type=hidden name=__VIEWSTATE value=v>
		<div><input name=u><input type=password name=p><input type=submit name=in value="Log in"></div>
		<div><input name=q><input type=submit name=go value=Search></div></form>`).Focus()
	if why := refusal(t, f); why != "" {
		t.Errorf("refused: %s", why)
	}
	if r, err := f.Request(formmodel.Query{"q": {"x"}}); err != nil || string(r.Body) != "__VIEWSTATE=v&u=&p=&q=x&go=Search" {
		t.Errorf("body %q, error %v", r.Body, err)
	}
	if _, err := f.Request(formmodel.Query{"in": {"Log in"}}); err == nil {
		t.Error("the login button can be pressed")
	}
}

func TestFormsInInlineFramesComeLast(t *testing.T) {
	forms, err := formmodel.Parse("http://site.test/a/", "text/html; charset=windows-1252", []byte(`<base href=/b/>
		<iframe srcdoc="<form action=&quot;find&quot;><input name=q value=&eacute;></form><form><input name=q></form>"></iframe>
		<iframe sandbox srcdoc="<form action=/barred></form>"></iframe><form action=own></form>`))
	var got []string
	for _, f := range forms {
		r, _ := f.Request(nil)
		got = append(got, fmt.Sprint(f.Index, " ", f.Action, " ", strings.TrimPrefix(r.URL, f.Action)))
	}
	want := "0 http://site.test/b/own ?|1 http://site.test/b/find ?q=%C3%A9|2 about:srcdoc "
	if err != nil || strings.Join(got, "|") != want {
		t.Errorf("got %q, error %v; want %q", got, err, want)
	}
	if f := parse(t, "/", `<iframe srcdoc="<form action=/s></form>"></iframe>`); f.Page != "http://site.test/" {
		t.Errorf("a page's only form was found on %s", f.Page)
	}
}

func TestBoxKeepsItsHints(t *testing.T) {
	f := parse(t, "/", `<form>Marque <input name=m list=l placeholder="e.g. Kia"></form>
		<datalist id=l><option value=Audi><option>Ford<option disabled>Saab</datalist>`).Field("m")
	if got := fmt.Sprint(f.Placeholder, f.Suggestions, f.Options); got != "e.g. Kia[Audi Ford] []" {
		t.Errorf("got %s", got)
	}
}

func TestKey(t *testing.T) {
	key := func(path, action string) string {
		return parse(t, path, `<form method=post action="`+action+`"><input name=q></form>`).Key()
	}
	if key("/a", "") != key("/b", "") || key("/a", "/s;jsessionid=1?sid=1") != key("/b", "/s?sid=2") {
		t.Error("one form has two keys")
	}
	if key("/item/1", "/item/1") != key("/item/2", "/item/2") || key("/list", "/list") != key("/about", "/list") ||
		key("/about", "/about") != key("/en/help.php", "/en/help.php") {
		t.Error("one form has two keys where its action is its page")
	}
	if key("/", "/s?db=books") == key("/", "/s?db=films") || key("/sales_2020", "/sales_2020") == key("/sales_2021", "/sales_2021") {
		t.Error("two forms have one key")
	}
}

func TestEntriesAsChromiumSendsThem(t *testing.T) {
	for controls, want := range map[string]string{
		`<input type=color name=a value=RebeccaPurple><input type=color name=b value="rgb(1 2 3 / 50%)">`: "a=%23663399&b=%23010203",
		`<select name=a size=" +2"><option>x</select><select name=b size=-2><option>x</select>`:           "b=x",
		`<input type=date name=a value=275760-09-14><input type=date name=b value=0002020-01-01>`:         "a=&b=0002020-01-01",
		`<div dir=rtl><input name=a dirname=ad><input type=tel name=b dirname=bd></div>`:                  "a=&ad=rtl&b=&bd=ltr",
		`<div dir=auto>א<input name=a dirname=ad value=x></div>`:                                          "a=x&ad=rtl",
		`<button name=a><input name=b value=1>`:                                                           "a=&b=1",
		`<button command=close name=a>x</button><button name=b>y</button>`:                                "b=",
		`<svg><input name=a></svg><svg><foreignObject><input name=b></foreignObject></svg>`:               "b=",
	} {
		r, err := parse(t, "/", "<form>"+controls).Request(nil)
		if _, got, _ := strings.Cut(r.URL, "?"); err != nil || got != want {
			t.Errorf("%s\ngot %s, error %v; want %s", controls, got, err, want)
		}
	}
}

func TestLiteralForm(t *testing.T) {
	f := &formmodel.Form{Action: "http://site.test/s", Fields: []*formmodel.Field{
		{Name: "q"}, {Name: "k", Options: []formmodel.Option{{Value: "a"}}, Default: []string{"a"}},
	}}
	if r, err := f.Focus().Request(formmodel.Query{"q": {"x"}}); err != nil || r.URL != "http://site.test/s?q=x&k=a" {
		t.Errorf("URL %q, error %v", r.URL, err)
	}
	for name, want := range map[string]string{"k": `no option "z"`, "other": `no field "other"`} {
		if _, err := f.Request(formmodel.Query{name: {"z"}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func TestFormsSurviveSloppyPages(t *testing.T) {
	var unclosed strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&unclosed, "<p><b id=%d>x", i)
	}
	for _, before := range []string{
		strings.Repeat("<font>x", 2000),
		strings.Repeat("<div>", 500) + strings.Repeat("</p>", 100_000),
		unclosed.String(),
	} {
		if parse(t, "/", before+`<form><input name=q></form>`).Field("q") == nil {
			t.Errorf("field lost after %.20s", before)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<table><form><tr><td>A<input name=a type=range><select name=b><option>1</select><!--><script><!--<script>`)
	f.Fuzz(func(t *testing.T, page string) {
		forms, _ := formmodel.Parse("http://site.test/", "", []byte(page))
		for _, form := range forms {
			if form = form.Focus(); refusal(t, form) == "" {
				if _, err := form.Request(nil); err != nil {
					t.Errorf("a form that is not refused cannot be sent: %v", err)
				}
			}
		}
	})
}
