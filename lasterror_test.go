package hiddenweb

import (
	"context"
	"errors"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

func TestAStoredErrorHasNoSecrets(t *testing.T) {
	last := lastError{keys: secret.In("https://a.example/?api_key=k3y0123456789abcdef")}
	for text, want := range map[string]string{
		"the key k3y0123456789abcdef has expired":                        "the key _secret1_ has expired",
		`Post "https://ann:pw@sso.example/in?password=hunter2": refused`: `Post "https://sso.example/in?password=_secret1_": refused`,
		"https://a.example/find;jsessionid=0123456789ABCDEF0123 is lost": "https://a.example/find is lost",
		"panic: oops\n\ngoroutine 1":                                     "panic: oops",
	} {
		if got := last.message(errors.New(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	sink := last.watch(crawl.Sink{Handle: func(context.Context, *store.Result) error { return errors.New("hunter2 is wrong") }})
	if got := last.message(sink.Handle(t.Context(), nil)); got != "the handler failed" {
		t.Errorf("a handler's error is stored as %q", got)
	}
}
