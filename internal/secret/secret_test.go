package secret

import (
	"reflect"
	"testing"
)

func TestHideAndReveal(t *testing.T) {
	keys := In("https://b.test/?password=acorn&session=2024&key=oak", "https://a.test/?api_key=k7Qw%2F9ZpL2vXa", "https://c.test/?api_key=k7Qw%2F9ZpL2vXa")
	for text, want := range map[string]string{
		"https://a.test/x?api_key=k7Qw%2F9ZpL2vXa&p=2":      "https://a.test/x?api_key=_secret1_&p=2",
		"Your key is k7Qw/9ZpL2vXa.":                        "Your key is _secret1_.",
		"/in?back=%3Fapi_key%3Dk7Qw%252F9ZpL2vXa":           "/in?back=%3Fapi_key%3D_secret1_",
		"GET /?password=acorn: 404":                         "GET /?password=_secret2_: 404",
		"An acorn. /?password=acorns&session=2024&key=oak ": "An acorn. /?password=acorns&session=2024&key=oak ",
	} {
		if got := keys.Hide(text); got != want {
			t.Errorf("Hide(%q) = %q, want %q", text, got, want)
		}
	}
	for origin, want := range map[string]string{
		"https://a.test": "k7Qw%2F9ZpL2vXa", "https://c.test": "k7Qw%2F9ZpL2vXa",
		"https://b.test": "_secret1_", "http://a.test": "_secret1_", "https://a.test:8443": "_secret1_", "https://www.a.test": "_secret1_",
	} {
		if got := keys.Reveal(origin + "/?k=_secret1_"); got != origin+"/?k="+want {
			t.Errorf("got %s, want the value %s", got, want)
		}
	}
}

func TestAnAccessCodeIsAKey(t *testing.T) {
	for name, want := range map[string]int{"accessCode": 1, "code": 1, "ticket": 1, "credential": 1, "barcode": 0, "dataset": 0} {
		if got := len(In("https://a.test/?"+name+"=k7Qw9ZpL2vXa4Tn8", "https://b.test/?"+name+"=B12")); got != want {
			t.Errorf("%s: %d keys, want %d", name, got, want)
		}
	}
}

func TestRewriteLeavesTheValueAlone(t *testing.T) {
	type node struct {
		ID, Text string
		Body     []byte
		Lists    map[string][]string
		Next     *node
	}
	of := func(text string) node {
		return node{ID: "old", Text: "same", Next: &node{Text: text, Body: []byte(text), Lists: map[string][]string{"old": {"same", text}, "other": nil}}}
	}
	value := of("old")
	got := Rewrite(value, func(text string) string {
		if text == "old" {
			return "new"
		}
		return text
	})
	if !reflect.DeepEqual(got, of("new")) || !reflect.DeepEqual(value, of("old")) {
		t.Errorf("got %+v, and the value is now %+v", got.Next, value.Next)
	}
}
