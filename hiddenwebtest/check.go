package hiddenwebtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"runtime/debug"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// patience is how long a component may take over one trial, so that a check ends if it hangs.
const patience = time.Minute

// trial uses a component once. It returns what came of that, or how the contract was broken.
type trial[T any] func(context.Context) (T, error)

// repeatable runs a trial alone and then several times at once, and requires the same outcome of all.
func repeatable[T any](try trial[T]) (T, error) {
	const together = 3
	first, err := start(try)()
	if err != nil {
		return first, err
	}
	var waits [together]func() (T, error)
	for i := range waits {
		waits[i] = start(try)
	}
	for _, wait := range waits {
		switch again, failed := wait(); {
		case failed != nil:
			err = fmt.Errorf("when used again, from several goroutines: %w", failed)
		case !reflect.DeepEqual(first, again):
			err = errors.New("the same input gave different outcomes; seed any random choice, avoid map order and keep no state between calls")
		}
	}
	return first, err
}

// start begins a trial. In what wait returns, a panic or a hang is an error.
func start[T any](try trial[T]) (wait func() (T, error)) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	var outcome T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer catch(&err)
		outcome, err = try(ctx)
	}()
	return func() (none T, _ error) {
		defer cancel()
		select {
		case err := <-done:
			return outcome, err
		case <-ctx.Done():
			return none, fmt.Errorf("it did not return within %v", patience)
		}
	}
}

// catch, when deferred, makes a panic an error.
func catch(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("it panicked: %v\n%s", p, debug.Stack())
	}
}

// about says what an error, if there is one, is about.
func about(subject string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", subject, err)
}

func isShare(x float64) bool { return 0 <= x && x <= 1 }

// get fetches one of a site's pages. target is a path and query, without the first slash.
func (s *Site) get(ctx context.Context, target string) (*response.Exchange, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, homeURL+target, nil)
	if err != nil {
		return nil, err
	}
	resp, err := s.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(resp.Body)
	return &response.Exchange{URL: r.URL.String(), Status: resp.StatusCode, Header: resp.Header, Body: body}, errors.Join(err, resp.Body.Close())
}

// sampleForm is a form to try a component on.
type sampleForm struct {
	name string
	site *Site
	path string
	kind formmodel.Kind
}

func sampleForms() []sampleForm {
	cars := Cars(50, 1)
	cars.Fields = append(cars.Fields, Field{Control: InertBox, Label: "ZIP code", Required: true}, Field{Control: SortBy})
	return []sampleForm{
		{"a keyword search", &Site{}, "", formmodel.Search},
		{"a search for cars", cars, "", formmodel.Search},
		{"a login form", &Site{}, "login", formmodel.Login},
		{"a contact form", &Site{}, "contact", formmodel.Contact},
	}
}

// lend parses the form and hands it to use, which must leave it as it is.
func (f sampleForm) lend(ctx context.Context, use func(*formmodel.Form) error) error {
	page, err := f.site.get(ctx, f.path)
	if err != nil {
		return err
	}
	lent, err := formmodel.Parse(page.URL, "", page.Body)
	if err != nil {
		return err
	}
	kept, err := formmodel.Parse(page.URL, "", page.Body)
	if err != nil {
		return err
	}
	if err := use(lent[0]); err != nil {
		return err
	}
	if !reflect.DeepEqual(lent[0].Fields, kept[0].Fields) || lent[0].Action != kept[0].Action || lent[0].Method != kept[0].Method {
		return errors.New("it changed the form, which others share")
	}
	return nil
}
