package hiddenwebtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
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

// samplePage gives a page anew for each trial.
type samplePage func(context.Context) (*response.Exchange, error)

func pageOf(site *simsite.Site, target string) samplePage {
	return func(ctx context.Context) (*response.Exchange, error) { return site.Get(ctx, target) }
}

// ownPage gives copies of a caller's page. They have no Memory, which trials at once could not share.
func ownPage(x response.Exchange) samplePage {
	return func(context.Context) (*response.Exchange, error) {
		copied := x
		copied.Body, copied.Header, copied.Memory = bytes.Clone(x.Body), x.Header.Clone(), nil
		return &copied, nil
	}
}

// sampleForm is a form to try a component on.
type sampleForm struct {
	name  string
	page  samplePage
	index int            // among the page's forms
	kind  formmodel.Kind // empty if it is not known
}

// ownForms are all the forms of a caller's pages.
func ownForms(pages []response.Exchange) (samples []sampleForm, _ error) {
	if len(pages) == 0 {
		return nil, errors.New("give at least one page with a form")
	}
	for _, x := range pages {
		forms, err := parseForms(&x)
		if err == nil && len(forms) == 0 {
			err = errors.New("it has no form")
		}
		if err != nil {
			return nil, fmt.Errorf("the page %q: %w", x.URL, err)
		}
		for i := range forms {
			samples = append(samples, sampleForm{name: fmt.Sprintf("form %d of %s", i, x.URL), page: ownPage(x), index: i})
		}
	}
	return samples, nil
}

func parseForms(x *response.Exchange) ([]*formmodel.Form, error) {
	return formmodel.Parse(x.URL, x.Header.Get("Content-Type"), x.Body)
}

func sampleForms() []sampleForm {
	cars := simsite.Cars(50, 1)
	cars.Fields = append(cars.Fields, simsite.Field{Control: simsite.InertBox, Label: "ZIP code", Required: true}, simsite.Field{Control: simsite.SortBy})
	return []sampleForm{
		{name: "a keyword search", page: pageOf(new(simsite.Site), ""), kind: formmodel.Search},
		{name: "a search for cars", page: pageOf(cars, ""), kind: formmodel.Search},
		{name: "a login form", page: pageOf(new(simsite.Site), "login"), kind: formmodel.Login},
		{name: "a contact form", page: pageOf(new(simsite.Site), "contact"), kind: formmodel.Contact},
	}
}

// lend parses the form and hands it to use, which must leave it as it is.
func (f sampleForm) lend(ctx context.Context, use func(*formmodel.Form) error) error {
	x, err := f.page(ctx)
	if err != nil {
		return err
	}
	lent, err := parseForms(x)
	if err != nil {
		return err
	}
	kept, err := parseForms(x)
	if err != nil {
		return err
	}
	if err := use(lent[f.index]); err != nil {
		return err
	}
	if a, b := lent[f.index], kept[f.index]; !reflect.DeepEqual(a.Fields, b.Fields) || a.Action != b.Action || a.Method != b.Method {
		return errors.New("it changed the form, which others share")
	}
	return nil
}
