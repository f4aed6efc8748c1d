package command

import (
	"strings"
	"testing"
)

func TestEveryVerbIsFound(t *testing.T) {
	for _, verbs := range []map[string]bool{sureVerbs, possibleVerbs, sendVerbs} {
		for verb := range verbs {
			if got, least := Of(strings.ReplaceAll(verb, "_", " ")), strength(verb, nil); got < least {
				t.Errorf("%s: got strength %d, want %d", verb, got, least)
			}
		}
	}
}
