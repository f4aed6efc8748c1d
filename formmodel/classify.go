package formmodel

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/formmodel/internal/softmax"
)

//go:generate go test -run TestEmbeddedModelIsWhatTrainingMakes -update .
//go:embed kinds.tsv
var kindsTable string

var kindsModel = sync.OnceValues(func() (*softmax.Model, error) { return softmax.Parse(kindsTable) })

// Classifier is the default classifier: a small logistic regression over a form's structure and
// words, trained on real pages in many languages. Its zero value is ready, and safe for concurrent use.
type Classifier struct{}

// Classify tells what f is for. For a form that may wrap its page, give it f.Focus().
func (Classifier) Classify(_ context.Context, f *Form) (Class, error) {
	model, err := kindsModel()
	if err != nil {
		return Class{}, fmt.Errorf("read the model of form kinds: %w", err)
	}
	return classify(model, f), nil
}

func classify(model *softmax.Model, f *Form) Class {
	features := featuresOf(f)
	odds := model.Predict(features)
	best := slices.Index(odds, slices.Max(odds))
	confidence := min(odds[best], math.Nextafter(stated, 0)) // a guess is never knowledge, however it rounds
	odds[best] = -1
	rival := slices.Index(odds, slices.Max(odds))
	return Class{Kind: Kind(model.Classes[best]), Confidence: confidence, Reason: explain(model, features, best, rival)}
}

// explain puts into words the features that most set a class ahead of the next likeliest.
func explain(model *softmax.Model, features []softmax.Feature, class, rival int) string {
	const shown, minSupport = 3, 0.15
	type reason struct {
		softmax.Feature
		support float64
	}
	var reasons []reason
	for _, f := range features {
		if support := model.Support(f, class, rival); support >= minSupport && f.Group != groupPrior && f.Group != groupLetters {
			reasons = append(reasons, reason{f, support})
		}
	}
	slices.SortStableFunc(reasons, func(a, b reason) int { return cmp.Compare(b.support, a.support) })
	var phrases []string
	told := map[string]bool{}
	for _, r := range reasons {
		if len(phrases) < shown && !told[r.Name] {
			phrases, told[r.Name] = append(phrases, phrase(r.Feature)), true
		}
	}
	return cmp.Or(strings.Join(phrases, "; "), "no sign of what it is for")
}

// phrase relies on features being named so that a group and a name make a sentence.
func phrase(f softmax.Feature) string {
	if strings.HasSuffix(f.Group, says) {
		return fmt.Sprintf("%s %q", f.Group, f.Name)
	}
	return f.Group + " " + f.Name
}
