package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

func post(body string) formmodel.Request {
	return formmodel.Request{Method: http.MethodPost, URL: "https://site.example/api?v=2", ContentType: "application/x-www-form-urlencoded", Body: []byte(body)}
}

func TestAParameterIsSetWhereverItStands(t *testing.T) {
	const text = `a"&b`
	for _, tt := range []struct{ body, name, want string }{
		{`{"z":12345678901234567890,"f":{"town":null}}`, "f.town", `{"z":12345678901234567890,"f":{"town":"a\"&b"}}`},
		{`{"term":{"town.raw":"x"}}`, "term.town.raw", `{"term":{"town.raw":"a\"&b"}}`},
		{`{"all":[{"q":""}]}`, "all.0.filter.0", `{"all":[{"q":"","filter":["a\"&b"]}]}`},
		{`{"params":"query=&page=0"}`, "params.query", `{"params":"query=a%22%26b&page=0"}`},
		{`k=1&k=2&search%5Bvalue%5D=`, "search[value]", `k=1&k=2&search%5Bvalue%5D=a%22%26b`},
		{`state=%7B%22q%22%3A%22%22%7D`, "state.q", `state=%7B%22q%22%3A%22a%5C%22%26b%22%7D`},
	} {
		call, err := api.Parse(post(tt.body))
		if err != nil {
			t.Fatal(err)
		}
		changed := call.With(tt.name, text)
		if got := string(changed.Request().Body); got != tt.want || changed.Get(tt.name).Value() != text {
			t.Errorf("%s with %s is %s, want %s", tt.body, tt.name, got, tt.want)
		}
		if got := string(call.Request().Body); got != tt.body {
			t.Errorf("%s itself has become %s", tt.body, got)
		}
	}
}

func TestBodiesThatCannotBeRead(t *testing.T) {
	for _, body := range []string{`{"a":`, `{} x`, strings.Repeat("[", 100) + strings.Repeat("]", 100)} {
		if _, err := api.Parse(post(body)); err == nil {
			t.Errorf("%.20s was read", body)
		}
	}
}

func TestRequestsThatAct(t *testing.T) {
	for body, want := range map[string]bool{
		`{"query":"mutation { drop }"}`:                                true,
		`{"query":"# note\nmutation Drop($id: ID) { drop(id: $id) }"}`: true,
		`{"query":"query A { a } mutation B { b }"}`:                   true,
		`[{"query":"{ a }"},{"query":"mutation { b }"}]`:               true,
		`{"operationName":"DeleteEntry","extensions":{"hash":"ab"}}`:   true,
		`_METHOD=merge`:                 true,
		`{"Query":"mutation { drop }"}`: true,
		`_method=DELETE&id=3`:           true,
		`{"query":"{ genes(text: \"} mutation {\") { mutation { id } } }"}`: false,
		`{"query":"mutation"}`: false,
		`{"operationName":"SearchOrders","extensions":{"hash":"ab"}}`: false,
	} {
		if got := api.Acts(post(body), nil); got != want {
			t.Errorf("%s: got %t", body, got)
		}
	}
	if !api.Acts(post(`{}`), http.Header{"X-Http-Method-Override": {"patch"}}) {
		t.Error("a POST that asks to be a PATCH does not act")
	}
}

func TestATokenIsFoundAgainWhereItWasTraced(t *testing.T) {
	const first, later = "a1b2c3d4e5f6a7b8", "ffff0000eeee1111"
	for _, page := range []string{
		`<meta name="other" content="x"><meta name="guard" content="TOKEN">`,
		`<input type=hidden name="a[b]" value="TOKEN">`,
		`<script>window.settings = {index: "papers", key: "TOKEN"}</script>`,
		`{"session": {"access-token": "TOKEN"}}`,
	} {
		with := func(token string) api.Document {
			return api.Document{URL: "https://site.example/", Body: []byte(strings.Replace(page, "TOKEN", token, 1))}
		}
		place, ok := api.Trace(first, with(first), nil)
		if got := api.TokenIn(place, with(later), nil); !ok || got != later {
			t.Errorf("%s: %+v gives %q", page, place, got)
		}
	}
	if place, _ := api.Trace("a1=b2", api.Document{}, []*http.Cookie{{Name: "guard", Value: "a1%3Db2"}}); place != (recipe.Value{Cookie: "guard"}) {
		t.Errorf("got %+v, want the cookie", place)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a":[{"b":"c=1&d=2"}],"e":"{\"f\":null}"}`, "a.0.b.c")
	f.Add(`a=1&a=2&b=%7B%7D`, "b.c")
	f.Fuzz(func(t *testing.T, body, name string) {
		call, err := api.Parse(post(body))
		if err != nil || name == "" || len(name) > 50 {
			return
		}
		call.Parameters()
		if _, err := api.Parse(call.With(name, "x").Request()); err != nil && len(body) < 40 {
			t.Errorf("%q with %q cannot be read again: %v", body, name, err)
		}
	})
}
