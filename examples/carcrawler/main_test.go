package main

import (
	"strings"
	"testing"
)

func TestFindsEveryCarAndAsksNoOtherForm(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	if want := "400 cars from 1 form on 2 sites\n"; !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %q, want it to begin with %q", out.String(), want)
	}
}
