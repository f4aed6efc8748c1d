package planner

import (
	"math"
	"testing"
)

func TestFirstNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"$12,995": 12995, "1.299,50 €": 1299.5, "£1234.56": 1234.56, "CHF 12'500": 12500,
		"4.5 of 5": 4.5, "71,675 mi": 71675, "2016, used": 2016, "1,234,567": 1234567,
	} {
		if got, ok := firstNumber(text); !ok || got != want {
			t.Errorf("firstNumber(%q) = %v, %t; want %v", text, got, ok, want)
		}
	}
	if got, ok := firstNumber("Ask us"); ok {
		t.Errorf("got %v from text with no number", got)
	}
}

func FuzzFirstNumber(f *testing.F) {
	f.Add("1.299,50 €")
	f.Add("99999999999999999999999")
	f.Fuzz(func(t *testing.T, text string) {
		if n, ok := firstNumber(text); ok && !(n >= 0 && n*hundredths < math.MaxInt64) {
			t.Errorf("firstNumber(%q) = %v, which has no place on a scale", text, n)
		}
	})
}
