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
