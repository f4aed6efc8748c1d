package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lookup"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Search is a visit that stays open, and asks its forms only what the caller asks. Only Takes is safe for concurrent use.
type Search struct {
	visit   *visit
	desk    *lookup.Desk
	opening *opening
	end     error // after which nothing more is sent
}

// Lookup is what has come of one query.
type Lookup struct {
	Status   lookup.Status
	Cause    string
	Results  []store.Result
	Requests int
}

// Open finds a job's search forms. With names, it keeps only the one that most of them fit.
func Open(ctx context.Context, parts Parts, plan Plan, spec store.Spec, names []string) (*Search, error) {
	s := &Search{desk: lookup.NewDesk(spec), opening: &opening{names: names}}
	r := newRun(parts, plan, s.desk, Sink{})
	r.purpose, r.opening = toLookUp, s.opening
	r.web.Begin(s.desk.Name())
	s.visit = newVisit(r, s.desk)
	if err := client.Recover(func() error { return s.open(ctx) }); err != nil {
		s.Close(ctx)
		return nil, plan.Secrets.HideError(err)
	}
	return s, nil
}

func (s *Search) open(ctx context.Context) error {
	if err := s.visit.begin(ctx); err != nil {
		return err
	}
	if err := s.opening.choose(s.visit, s.desk.Step); err != nil {
		return err
	}
	for _, form := range s.opening.forms {
		if isReady, err := form.getReady(ctx); !isReady {
			return cmp.Or(err, fmt.Errorf("the form on %s could not be loaded", form.publicURL(form.form.Model.Page)))
		}
	}
	return nil
}

// Takes reports whether a name stands for a field.
func (s *Search) Takes(name string) bool {
	return slices.ContainsFunc(s.opening.forms, func(form *openForm) bool { return form.fields.Fitting([]string{name}) > 0 })
}

// Close frees the browser's tab, if it has one.
func (s *Search) Close(ctx context.Context) { s.visit.tab.Close(ctx) }

// Ask looks up one query. The error is not nil just if the status is failed.
func (s *Search) Ask(ctx context.Context, values map[string]string) (Lookup, error) {
	s.desk.Clear()
	var out lookup.Outcome
	err := s.end
	if err == nil {
		err = client.Recover(func() (err error) {
			form, _ := s.opening.best(slices.Collect(maps.Keys(values)))
			out, err = form.lookUp(ctx, values)
			return err
		})
	}
	switch {
	case errors.Is(err, lookup.ErrBlocked), errors.Is(err, errStores), errors.Is(err, errKeepsWords):
		s.end = err
	case errors.Is(err, store.ErrBudget):
		err = fmt.Errorf("%w: %w", lookup.ErrNoAnswer, err)
	}
	secrets := s.visit.run.plan.Secrets
	if err = secrets.HideError(err); err != nil {
		return Lookup{Status: lookup.Failed, Cause: err.Error(), Requests: s.desk.Requests()}, err
	}
	matches := slices.DeleteFunc(s.desk.Step.Results, func(r store.Result) bool { return !out.Matches[r.ID] })
	return Lookup{Status: out.Status, Cause: secrets.Hide(out.Cause), Results: matches, Requests: s.desk.Requests()}, nil
}
