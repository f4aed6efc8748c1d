package hiddenwebtest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/response"
)

var formKinds = []formmodel.Kind{
	formmodel.Search, formmodel.Login, formmodel.Registration, formmodel.Recovery,
	formmodel.Contact, formmodel.Newsletter, formmodel.Order, formmodel.Other,
}

// CheckClassifier tries a classifier on a few forms, and returns an error that lists the rules it
// broke. It must give a known kind and a confidence from 0 to 1, the same each time; leave the form
// as it is; and never take a login or contact form for a search. It may turn down search forms, as
// one that keeps to its own domain does. Run the check with the race detector on.
func CheckClassifier(classifier hiddenweb.FormClassifier) error {
	return checkClassifier(classifier, sampleForms())
}

// CheckClassifierOn is [CheckClassifier] with the forms of your own pages as well. A page needs only
// its URL and Body.
func CheckClassifierOn(classifier hiddenweb.FormClassifier, pages ...response.Exchange) error {
	forms, err := ownForms(pages)
	if err != nil {
		return err
	}
	return checkClassifier(classifier, append(forms, sampleForms()...))
}

func checkClassifier(classifier hiddenweb.FormClassifier, samples []sampleForm) error {
	var errs []error
	for _, sample := range samples {
		_, err := repeatable(func(ctx context.Context) (class formmodel.Class, err error) {
			err = sample.lend(ctx, func(form *formmodel.Form) (err error) {
				switch class, err = classifier.Classify(ctx, form); {
				case err != nil:
					return fmt.Errorf("it returned an error, which would end a crawl: %w", err)
				case !slices.Contains(formKinds, class.Kind):
					return fmt.Errorf("the kind %q is not one of %q", class.Kind, formKinds)
				case !isShare(class.Confidence):
					return fmt.Errorf("the confidence %v is not from 0 to 1", class.Confidence)
				case class.Kind == formmodel.Search && sample.kind != "" && sample.kind != formmodel.Search:
					return errors.New("it took the form for a search")
				}
				return nil
			})
			return class, err
		})
		errs = append(errs, about(sample.name, err))
	}
	return errors.Join(errs...)
}
