package consent

import (
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		label, notice string
		want          Statement
	}{
		{"I accept", "", Terms},
		{"Accept and continue", "", Terms},
		{"J'accepte les conditions", "", Terms},
		{"Ich stimme zu", "", Terms},
		{"Nutzungsbedingungen akzeptieren", "", Terms},
		{"Akceptuję regulamin", "", Terms},
		{"I have read and agree that this is not the official record", "", Terms},
		{"Continue", "By going on you agree to these terms.", Terms},
		{"Continue", "Step 1 of 2", None},
		{"I do not accept", "", None},
		{"Je n'accepte pas", "", None},
		{"Nie akceptuję", "", None},
		{"Accept all cookies", "", None},
		{"Accept", "This site uses cookies.", None},
		{"Ministers agree on a budget", "", None},
		{"Accept payments online", "", None},
		{"I am a student", "", None},
		{"I am over 18", "", Identity},
		{"I agree", "I certify that I am a licensed attorney.", Identity},
	} {
		if got := Of(c.label, c.notice); got != c.want || got != None && !MayState(c.label) {
			t.Errorf("Of(%q, %q) = %d, want %d; MayState is %t", c.label, c.notice, got, c.want, MayState(c.label))
		}
	}
}

func TestEveryWayToAgreeIsAStatement(t *testing.T) {
	for _, entry := range lang.Agree.Entries() {
		label := strings.Trim(entry, "*")
		if got := Of(label, ""); got != Terms || !MayState(label) {
			t.Errorf("%q: got statement %d and MayState %t, want terms", label, got, MayState(label))
		}
	}
}
