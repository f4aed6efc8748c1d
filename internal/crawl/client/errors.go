package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// A request can fail in three ways: we refuse to send it, it costs one page, or it ends the whole visit, as a spent
// budget or a broken store does. This file tells them apart.

// fatal marks an error that ends the visit, where other errors cost one page.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

// Fatal returns an error that ends the visit, where it would otherwise cost one page.
func Fatal(err error) error { return fatal{err} }

func fatalIfAny(err error) error {
	if err != nil {
		return fatal{err}
	}
	return nil
}

// IsFatal reports whether an error ends the visit, even though its context has not ended.
func IsFatal(err error) bool { return errors.As(err, new(fatal)) }

// EndsVisit returns the error that ends the visit, if a request failed with one.
func EndsVisit(ctx context.Context, err error) error {
	if f, ok := errors.AsType[fatal](err); ok {
		return f.error
	}
	if err != nil {
		return ctx.Err()
	}
	return nil
}

// Refused reports whether a request failed because we chose not to send it.
func Refused(err error) bool {
	return errors.Is(err, fetch.ErrDisallowed) || errors.As(err, new(Refusal))
}

// Recover turns a panic into an error that ends the visit. The caller's components run on our
// goroutines, where the caller could not recover from one.
func Recover(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fatal{fmt.Errorf("panic: %v\n\n%s", p, debug.Stack())}
		}
	}()
	return f()
}

// Successful reports whether a status says that the site served the page.
func Successful(status int) bool { return status >= 200 && status < 300 }

// StatusError is a status that says otherwise.
type StatusError int

func (status StatusError) Error() string {
	return fmt.Sprintf("the site answered %d %s", int(status), http.StatusText(int(status)))
}
