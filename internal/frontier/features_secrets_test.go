package frontier

import "testing"

func TestFeaturesHoldNoCodeOfAnyName(t *testing.T) {
	if got := withoutSecrets("view=search&sitzung=7196b22bde9c7051ca234f37"); got != "view=search&sitzung" {
		t.Errorf("the features come from %q", got)
	}
}
