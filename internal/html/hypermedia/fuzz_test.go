package hypermedia_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/hypermedia"
)

// FuzzRewrite requires that rewriting only adds to a page, and that a stated address cannot become markup.
func FuzzRewrite(f *testing.F) {
	f.Add([]byte(`<form hx-get="/find?in=all" hx-vals='{"n": 1}'><input name=q><button hx-post=/more>Go</button></form>`), `/find"><script>`)
	f.Add([]byte(`<table id=t><tr><th>Name<tr hx-get=/rows hx-trigger=revealed hx-target=#t></table><turbo-frame src=/x>`), "/a?b=1&amp;c")
	f.Add([]byte(`<div hx-confirm=Sure><a hx-get=/drop>x</a></div><input name=q data-hx-get=/find><p hx-get=/p hx-trigger=load`), "")
	f.Fuzz(func(t *testing.T, page []byte, address string) {
		original := bytes.Clone(page)
		plain := hypermedia.Plain(page)
		if !bytes.Equal(page, original) {
			t.Fatalf("the page was changed in place, to %q", page)
		}
		if !holdsInOrder(plain, original) {
			t.Errorf("%q lacks a part of the page", plain)
		}
		for _, stated := range hypermedia.Requests(page) {
			if stated.Method != http.MethodGet && stated.Method != http.MethodPost {
				t.Errorf("%+v is neither GET nor POST", stated)
			}
			if !bytes.Contains(original, []byte(stated.Head)) {
				t.Errorf("the row of names %q is not on the page", stated.Head)
			}
		}
		checkAddressStaysText(t, address)
	})
}

// holdsInOrder reports whether whole can be made from part by only inserting bytes.
func holdsInOrder(whole, part []byte) bool {
	for _, b := range whole {
		if len(part) > 0 && part[0] == b {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// checkAddressStaysText requires that a lone box becomes just a form around that box, whatever its address.
func checkAddressStaysText(t *testing.T, address string) {
	t.Helper()
	plain := hypermedia.Plain([]byte(`<input hx-post="` + html.EscapeString(address) + `" name=q>`))
	var tokens []html.Token
	for z := html.NewTokenizer(bytes.NewReader(plain)); z.Next() != html.ErrorToken; {
		tokens = append(tokens, z.Token())
	}
	if len(tokens) != 3 || tokens[0].Data != "form" || len(tokens[0].Attr) != 2 {
		t.Fatalf("%q is not one form around the box", plain)
	}
	if action, stated := tokens[0].Attr[0].Val, strings.TrimSpace(tokens[1].Attr[0].Val); action != stated {
		t.Errorf("the form goes to %q, and the box to %q", action, stated)
	}
}
