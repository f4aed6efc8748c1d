package main

import (
	"errors"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func newStorePath(t *testing.T) string { return filepath.Join(t.TempDir(), "board.db") }

func TestFeedsEveryLicenceAndThenTheNewOnes(t *testing.T) {
	var out strings.Builder
	store, first, second := newStorePath(t), newBoard(600), issueToday(newBoard(600), 1)
	if err := run(t.Context(), withTerms{first}, store, &out); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(out.String(), `T00:00:00Z"}`); lines != 600 || strings.Contains(out.String(), `"0001-`) {
		t.Errorf("%d lines with a date, beginning %.200s", lines, out.String())
	}
	out.Reset()
	if err := run(t.Context(), withTerms{second}, store, &out); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), "\n") != 1 || !strings.Contains(out.String(), `"Change":"new"`) {
		t.Errorf("with one licence more, the second night printed %.400s", out.String())
	}
	if backfill, night := len(first.Requests()), len(second.Requests()); night >= backfill {
		t.Errorf("the second night took %d requests, and the first %d", night, backfill)
	}
}

func TestFailsOnABadNight(t *testing.T) {
	if err := run(t.Context(), withTerms{newBoard(300)}, newStorePath(t), io.Discard); !errors.Is(err, hiddenweb.ErrExpectation) {
		t.Errorf("with half of the register gone: %v", err)
	}
	board := newBoard(600)
	board.Fault = func(n int) int {
		if n > 15 {
			return http.StatusForbidden
		}
		return 0
	}
	if err := run(t.Context(), withTerms{board}, newStorePath(t), io.Discard); err == nil {
		t.Error("the site blocked the crawl, and the feed did not fail")
	}
}
