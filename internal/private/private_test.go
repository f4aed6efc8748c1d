package private_test

import (
	"encoding/json"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

//nolint:unused // private.Of reaches the part, which the linter cannot see.
type (
	notes  struct{ Tries int }
	hidden = private.Part[notes]
	public struct {
		Name string
		hidden
	}
)

func TestAPartIsCopiedWithItsOwnerAndNeverEncoded(t *testing.T) {
	first := public{Name: "oak"}
	private.Of(&first).Tries = 2
	second := first
	private.Of(&second).Tries++
	if a, b := private.Of(&first).Tries, private.Of(&second).Tries; a != 2 || b != 3 {
		t.Errorf("the original has %d tries and its copy %d, want 2 and 3", a, b)
	}
	if text, err := json.Marshal(first); err != nil || string(text) != `{"Name":"oak"}` {
		t.Errorf("encoded as %s, %v", text, err)
	}
}
