package guess_test

import (
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/guess"
)

func TestTheRunnerUpTakesThePlaceOfARefutedCandidate(t *testing.T) {
	c := guess.Among("Go", "Show", "Go")
	c.Confirm()
	c.Refute()
	if current, ok := c.Current(); current != "Show" || !ok || c.Confirmed() {
		t.Errorf("got %q, %t, confirmed %t; want the second, unconfirmed", current, ok, c.Confirmed())
	}
	c.Refute()
	c.Confirm()
	if _, ok := c.Current(); ok || c.Confirmed() {
		t.Error("a choice with no candidate left has one, or is confirmed")
	}
}

func TestAPreferredCandidateHasToBeConfirmedAnew(t *testing.T) {
	c := guess.Settled(1)
	c.Add(2)
	c.Add(3)
	c.Prefer(3)
	if got := c.Candidates(); !slices.Equal(got, []int{3, 1, 2}) || c.Confirmed() {
		t.Errorf("got %v, confirmed %t", got, c.Confirmed())
	}
}
