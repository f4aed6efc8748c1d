package hiddenwebtest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// valuesDrawn is how far a source is read, since it may be endless.
const valuesDrawn = 200

// CheckValueSource draws values for the fields of a keyword search and of a search for cars, and
// returns an error that lists the rules that the source broke. It must yield no value twice, with
// confidences from 0 to 1, and only its options for a select; give the same values each time; stop
// when its caller does; and leave the form as it is. It may have nothing for a field, so a
// source that knows only your own forms passes untried: give that to [CheckValueSourceOn]. Run the
// check with the race detector on.
func CheckValueSource(source hiddenweb.ValueSource) error {
	searches := slices.DeleteFunc(sampleForms(), func(f sampleForm) bool { return f.kind != formmodel.Search })
	_, err := checkValueSource(source, searches)
	return err
}

// CheckValueSourceOn is [CheckValueSource] on the forms of your own pages, for which the source must
// have some value. A page needs only its URL and Body.
func CheckValueSourceOn(source hiddenweb.ValueSource, pages ...response.Exchange) error {
	forms, err := ownForms(pages)
	if err != nil {
		return err
	}
	values, err := checkValueSource(source, forms)
	if err == nil && values == 0 {
		return errors.New("it yielded no value for any field")
	}
	return err
}

func checkValueSource(source hiddenweb.ValueSource, samples []sampleForm) (values int, _ error) {
	var errs []error
	for _, sample := range samples {
		drawn, err := repeatable(func(ctx context.Context) (drawn [][]string, err error) {
			err = sample.lend(ctx, func(form *formmodel.Form) error {
				for _, field := range form.Fields {
					texts, err := draw(source.Values(ctx, form, field), field)
					if err == nil && !stopsWhenTold(source.Values(ctx, form, field)) {
						err = errors.New("it went on after yield returned false")
					}
					if err != nil {
						return about("field "+field.Name, err)
					}
					drawn = append(drawn, texts)
				}
				return nil
			})
			return drawn, err
		})
		values += len(slices.Concat(drawn...))
		errs = append(errs, about(sample.name, err))
	}
	return values, errors.Join(errs...)
}

func draw(values iter.Seq2[matcher.Value, error], field *formmodel.Field) (texts []string, _ error) {
	if values == nil {
		return nil, errors.New("it returned a nil sequence; return one that yields nothing")
	}
	for value, err := range values {
		isValue := func(o formmodel.Option) bool { return o.Value == value.Text }
		switch {
		case err != nil:
			return nil, fmt.Errorf("it yielded an error, which would end a crawl: %w", err)
		case !isShare(value.Confidence):
			return nil, fmt.Errorf("the confidence of %q is %v, not from 0 to 1", value.Text, value.Confidence)
		case slices.Contains(texts, value.Text):
			return nil, fmt.Errorf("it yielded %q twice", value.Text)
		case len(field.Options) > 0 && !slices.ContainsFunc(field.Options, isValue):
			return nil, fmt.Errorf("%q is not the value of any option", value.Text)
		}
		if texts = append(texts, value.Text); len(texts) == valuesDrawn {
			break
		}
	}
	return texts, nil
}

func stopsWhenTold(values iter.Seq2[matcher.Value, error]) bool {
	calls := 0
	values(func(matcher.Value, error) bool {
		calls++
		return false
	})
	return calls <= 1
}
