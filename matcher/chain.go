package matcher

import (
	"context"
	"errors"
	"iter"
	"net/url"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

// Source offers values for a form's field, best first. A [*Table] is one, and so is a [Chain].
type Source interface {
	Values(context.Context, *formmodel.Form, *formmodel.Field) iter.Seq2[Value, error]
}

// Chain asks its sources in turn, as when a database of your own stands in front of a table. A
// source is not asked until those before it have run out. Nil elements are skipped.
type Chain []Source

// Values yields each source's values, leaving out repeats. It ends at the first error.
func (c Chain) Values(ctx context.Context, form *formmodel.Form, field *formmodel.Field) iter.Seq2[Value, error] {
	return inTurn(c,
		func(s Source) iter.Seq2[Value, error] { return s.Values(ctx, form, field) },
		func(v Value) string { return v.Text })
}

// Assignments is like Values, for the sources that have the method [Table.Assignments].
func (c Chain) Assignments(ctx context.Context, form *formmodel.Form) iter.Seq2[Assignment, error] {
	type assigner interface {
		Assignments(context.Context, *formmodel.Form) iter.Seq2[Assignment, error]
	}
	return inTurn(c,
		func(s assigner) iter.Seq2[Assignment, error] { return s.Assignments(ctx, form) },
		func(a Assignment) string { return url.Values(a.Query).Encode() })
}

// Learn tells every source that has the method [Table.Learn], and joins their errors.
func (c Chain) Learn(ctx context.Context, lesson Lesson) error {
	type learner interface {
		Learn(context.Context, Lesson) error
	}
	var errs []error
	for _, source := range c {
		if l, ok := source.(learner); ok {
			errs = append(errs, l.Learn(ctx, lesson))
		}
	}
	return errors.Join(errs...)
}

// inTurn yields the items of each source that is an S, once for each key.
func inTurn[S, T any](c Chain, items func(S) iter.Seq2[T, error], key func(T) string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		seen := map[string]bool{}
		for _, source := range c {
			able, ok := source.(S)
			if !ok {
				continue
			}
			for item, err := range items(able) {
				if err != nil {
					yield(item, err)
					return
				}
				k := key(item)
				if !seen[k] && !yield(item, nil) {
					return
				}
				seen[k] = true
			}
		}
	}
}
