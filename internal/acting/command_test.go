package acting

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

func TestEveryVerbIsFound(t *testing.T) {
	for _, verbs := range []*lang.Concept{lang.SureCommand, lang.PossibleCommand, lang.SendCommand} {
		for verb := range verbs.Set() {
			if got, least := Command(verb), strength(verb, nil); got < least {
				t.Errorf("%s: got strength %d, want %d", verb, got, least)
			}
		}
	}
}
