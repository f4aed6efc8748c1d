package qualifier_test

import (
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/text/qualifier"
)

// A crawl keeps the qualifiers that it meets as quoted text, from which the strategy reads them again.
func FuzzQuotedQualifiersAreFoundAgain(f *testing.F) {
	f.Add("Try status:open, (is:*) or `all`, but not 10:30 or https://a.test.")
	f.Add("Enter <b>any</b> for closed cases too.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, q := range qualifier.In(text + " " + qualifier.Shown([]byte(text))) {
			if again := qualifier.In(q.Quoted()); !slices.Equal(again, []qualifier.Qualifier{q}) {
				t.Errorf("%+v is read back as %+v", q, again)
			}
		}
	})
}
