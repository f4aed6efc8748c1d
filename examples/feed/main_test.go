package main

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func TestFeedsEveryLicence(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), withTerms{newBoard(600)}, &out); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(out.String(), `T00:00:00Z"}`); lines != 600 || strings.Contains(out.String(), `"0001-`) {
		t.Errorf("%d lines with a date, beginning %.200s", lines, out.String())
	}
}

func TestFailsOnABadNight(t *testing.T) {
	if err := run(t.Context(), withTerms{newBoard(300)}, io.Discard); !errors.Is(err, hiddenweb.ErrExpectation) {
		t.Errorf("with half of the register gone: %v", err)
	}
	board := newBoard(600)
	board.Fault = func(n int) int {
		if n > 30 {
			return http.StatusForbidden
		}
		return 0
	}
	if err := run(t.Context(), withTerms{board}, io.Discard); err == nil {
		t.Error("the site blocked the crawl, and the feed did not fail")
	}
}
