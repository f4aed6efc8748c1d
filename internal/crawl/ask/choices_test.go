package ask

import (
	"context"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
)

func TestOnlyALabelThatSaysNothingElseMeansAll(t *testing.T) {
	for label, want := range map[string]bool{
		"All": true, "All of them": true, "Show all results": true, "Alle": true, "No limit": true,
		"All of the last year": false, "All since 2020": false, "All active": false,
	} {
		field := &formmodel.Field{Type: "radio", Options: []formmodel.Option{{Value: "m", Label: "Last month"}, {Value: "a", Label: label, Any: true}}}
		if values, isAll := widestOf(field); isAll != want || values[0] != "a" {
			t.Errorf("%q: chose %v, and took it for all: %v", label, values, isAll)
		}
	}
}

type failingFiller struct{}

func (failingFiller) mayFill(*formmodel.Form, *formmodel.Field) bool { return true }

func (failingFiller) after(context.Context, formmodel.Query, string, string) (*formmodel.Form, error) {
	return nil, nil
}

func TestASurveyWhoseChoicesAllFailSaysSo(t *testing.T) {
	county := &formmodel.Field{Name: "county", Type: "select", Options: []formmodel.Option{{Value: "a"}, {Value: "b"}, {Value: "c"}, {Value: "d"}}}
	s, err := surveyForm(t.Context(), failingFiller{}, &formmodel.Form{Fields: []*formmodel.Field{county}})
	if err != nil || s.missed == "" {
		t.Errorf("missed is %q, and the error %v", s.missed, err)
	}
}
