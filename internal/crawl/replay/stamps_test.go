package replay

import (
	"strings"
	"testing"
	"time"
)

func TestOnlyTheDateOfTheFetchMayBeAStamp(t *testing.T) {
	fetched := time.Date(2024, time.March, 5, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]bool{
		"Drawn on 2024-03-05": true, "03/05/24": true, "6.3.2024": true, "5 March 2024": true,
		"Expires 2024-05-17": false, "Expires 05/09/2024": false, "Class 5 until 2024-12-31": false,
	} {
		if got := hasDate(strings.Fields(text), fetched); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
