package acting

import "testing"

func TestAnAttributeThatAsksFirst(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"data-confirm", "Sicher?", true},
		{"data-turbo-confirm", "Sicher?", true},
		{"wire:confirm", "Sicher?", true},
		{"onclick", "return confirm('Sicher?')", true},
		{"onsubmit", "return window.confirm(question)", true},
		{"onsubmit", "return confirmDatesAreValid()", false},
		{"data-no-confirm", "true", false},
		{"data-skip-confirm", "true", false},
		{"onclick", "goToPage(2)", false},
		{"title", "Cases to confirm(2)", false},
	} {
		if got := AsksFirst(c.name, c.value); got != c.want {
			t.Errorf("AsksFirst(%q, %q) = %v, want %v", c.name, c.value, got, c.want)
		}
	}
}
