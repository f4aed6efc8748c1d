package main

import (
	"strings"
	"testing"
)

// The budget is defined by this row, so it fails if a crawl is not repeatable or is miscounted.
func TestBreadthFirstFindsAQuarter(t *testing.T) {
	var table strings.Builder
	if err := run(t.Context(), &table, 1, 1, breadthFirst.name); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(table.String(), "| breadth-first | 25% |") {
		t.Errorf("got\n%s", &table)
	}
}

func TestDefaultFindsMostForms(t *testing.T) {
	c, err := newCourse(t.Context(), 5)
	if err != nil {
		t.Fatal(err)
	}
	got, err := locate(t.Context(), c.seed, contender{name: "default"}, c.budget, c.forms)
	if err != nil {
		t.Fatal(err)
	}
	if found := len(got.finds); found*100 < c.forms*85 || found*100 < (found+got.wrong)*95 {
		t.Errorf("found %d of %d forms, and %d wrong ones, in %d requests", found, c.forms, got.wrong, c.budget)
	}
}
