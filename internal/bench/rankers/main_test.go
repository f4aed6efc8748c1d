package main

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// The budget is defined by this row, so it fails if a crawl is not repeatable or is miscounted.
func TestBreadthFirstFindsAQuarter(t *testing.T) {
	testenv.Long(t)
	var table strings.Builder
	if err := run(t.Context(), &table, 1, 1, breadthFirst.name); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(table.String(), "| breadth-first | 25% |") {
		t.Errorf("got\n%s", &table)
	}
}

func TestDefaultFindsMostFormsOfFiveWebs(t *testing.T) {
	testenv.Slow(t)
	var forms, found, wrong int
	for seed := range uint64(5) {
		c, err := newCourse(t.Context(), firstSeed+seed)
		if err != nil {
			t.Fatal(err)
		}
		got, err := locate(t.Context(), c.seed, contender{name: "default"}, c.budget, c.forms)
		if err != nil {
			t.Fatal(err)
		}
		forms, found, wrong = forms+c.forms, found+len(got.finds), wrong+got.wrong
	}
	if found*100 < forms*85 || found*100 < (found+wrong)*95 {
		t.Errorf("found %d of %d forms, and %d wrong ones", found, forms, wrong)
	}
}
