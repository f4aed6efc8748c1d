package words

import "testing"

func TestOnlyASureCountIsDroppedFromALabel(t *testing.T) {
	for _, tt := range []struct{ label, cut, without string }{
		{"Ford (1,200)", "Ford", "Ford"},
		{"Hythe [12]", "Hythe", "Hythe [12]"},
		{"Section 5(1)", "Section 5", "Section 5(1)"},
		{"Kent (east)", "Kent (east)", "Kent (east)"},
	} {
		if cut, _ := CutCount(tt.label); cut != tt.cut || WithoutCount(tt.label) != tt.without {
			t.Errorf("%q is cut to %q, and is %q without its count", tt.label, cut, WithoutCount(tt.label))
		}
	}
}
