package formmodel_test

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/formmodel/internal/softmax"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

var update = flag.Bool("update", false, "rewrite kinds.tsv with a newly trained model")

// kinds are the model's classes, and corpusKinds the corpus's names for them.
var (
	kinds       = []string{"other", "search", "login", "registration", "recovery", "contact", "newsletter", "order"}
	corpusKinds = []string{"other", "search", "login", "registration", "password/login recovery", "contact/comment", "join mailing list", "order/add to cart"}
)

type sample struct {
	softmax.Example
	form *formmodel.Form
	name string
}

func newSample(form *formmodel.Form, class int, source, name string) sample {
	form = form.Focus()
	return sample{softmax.Example{Features: formmodel.FeaturesOf(form), Class: class, Source: source}, form, name}
}

func (s sample) kind() formmodel.Kind { return formmodel.Kind(kinds[s.Class]) }

// realForms are the corpus's labelled forms, without duplicates. Their source is their site.
func realForms(t *testing.T) []sample {
	var samples []sample
	for _, page := range testenv.Lines[labelledPage](t, "corpora/forms/labels.jsonl") {
		for i, form := range page.parse(t, bytes.Clone) {
			if want := page.Forms[i]; want.Type != "" && !want.Duplicate {
				samples = append(samples, newSample(form, slices.Index(corpusKinds, want.Type), page.Site, page.ID))
			}
		}
	}
	return samples
}

func train(samples []sample) *softmax.Model {
	examples := make([]softmax.Example, len(samples))
	for i, s := range samples {
		examples[i] = s.Example
	}
	return softmax.Train(kinds, examples)
}

func TestEmbeddedModelIsWhatTrainingMakes(t *testing.T) {
	t.Parallel()
	trained := train(append(realForms(t), sketchedForms(t, "testdata/training.txt")...)).String()
	if *update {
		if err := os.WriteFile("kinds.tsv", []byte(trained), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if embedded, err := os.ReadFile("kinds.tsv"); err != nil || string(embedded) != trained {
		t.Errorf("kinds.tsv is stale (error %v): run go generate ./formmodel", err)
	}
}

// TestKindsCrossValidatedBySite scores each real form by a model that saw nothing of its site.
// Sketched forms are trained on and never scored.
func TestKindsCrossValidatedBySite(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const folds = 10
	corpus, sketched := realForms(t), sketchedForms(t, "testdata/training.txt")
	foldOf := map[string]int{}
	for _, s := range corpus {
		if _, ok := foldOf[s.Source]; !ok {
			foldOf[s.Source] = len(foldOf) % folds
		}
	}
	var score tally
	for fold := range folds {
		heldOut := func(s sample) bool { return foldOf[s.Source] == fold }
		model := train(append(slices.DeleteFunc(slices.Clone(corpus), heldOut), sketched...))
		for _, s := range corpus {
			if heldOut(s) {
				score.add(t, s, formmodel.ClassifyBy(model, s.form))
			}
		}
	}
	f1 := 2 * float64(score.searchesFound) / float64(score.searches+score.calledSearch)
	accuracy := float64(score.right) / float64(len(corpus))
	t.Logf("search F1 %.3f, accuracy %.3f over %d forms; %+v", f1, accuracy, len(corpus), score)
	if f1 < 0.94 || accuracy < 0.88 || score.searchesPassed*100 < score.searches*85 || score.unsafePassed > 2 {
		t.Error("want F1 0.94, accuracy 0.88, 85% of searches submittable, and at most 2 unsafe forms")
	}
}

type tally struct {
	right, searches, calledSearch, searchesFound int
	searchesPassed, othersPassed, unsafePassed   int
}

func (y *tally) add(t *testing.T, s sample, got formmodel.Class) {
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	refusal := s.form.Refusal(got)
	isSearch, passed := s.kind() == formmodel.Search, refusal == ""
	count(&y.right, got.Kind == s.kind())
	count(&y.searches, isSearch)
	count(&y.calledSearch, got.Kind == formmodel.Search)
	count(&y.searchesFound, isSearch && got.Kind == formmodel.Search)
	count(&y.searchesPassed, passed && isSearch)
	count(&y.othersPassed, passed && s.kind() == formmodel.Other)
	count(&y.unsafePassed, passed && !isSearch && s.kind() != formmodel.Other)
	if passed != isSearch {
		t.Logf("%s form %s/%d: %s; refusal %q", s.kind(), s.name, s.form.Index, got.Reason, refusal)
	}
}
