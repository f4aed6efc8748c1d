package matcher_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/leftout"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

func TestACrawlIsToldOfValuesThatNoOptionStandsFor(t *testing.T) {
	table, err := matcher.Read(strings.NewReader("Make\nFord\nSaab\n"))
	if err != nil {
		t.Fatal(err)
	}
	field := &formmodel.Field{Name: "mk", Type: "select", Label: "Make", Options: []formmodel.Option{{Value: "7", Label: "Ford"}}}
	var sent, leftOut []string
	for value, err := range table.Values(leftout.Collect(t.Context(), &leftOut), &formmodel.Form{Fields: []*formmodel.Field{field}}, field) {
		if err != nil {
			t.Fatal(err)
		}
		sent = append(sent, value.Text)
	}
	if !slices.Equal(sent, []string{"7"}) || !slices.Equal(leftOut, []string{"Saab"}) {
		t.Errorf("sent %q, and left out %q", sent, leftOut)
	}
}
