package frontier

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

func TestAppendPartsAgreesWithSearching(t *testing.T) {
	texts := strings.Fields("car cars usedcar us racing carpet scar ar книг книги электрокниги")
	for _, stem := range texts {
		want := inSpace(urlSpace, withParts([]string{stem}, texts)[1:])
		got := appendParts(nil, newTerm(stem), newParts(texts))
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", stem, got, want)
		}
	}
}

func TestDescribeFindsTheSignalsOfEachPart(t *testing.T) {
	v := newVocabulary()
	for _, l := range []Link{
		{URL: site + "/advancedSearch?in=catalog", From: site + "/", Anchor: "Find", Context: "About us"},
		{URL: site + "/library/login", From: site + "/library/"},
		{URL: site + "/search/data/x", From: site + "/", Anchor: "Help", Source: InSitemap},
		{URL: "http://opac.site.test/%D0%BF%D0%BE%D0%B8%D1%81%D0%BA", From: site + "/"},
	} {
		inURL := v.newSignals(v.urlSignals(weburl.Split(l.URL)), weburl.Split(l.From))
		want := linkSignals{v.signals(l.Anchor), inURL, v.signals(l.Context)}
		if got := v.describe(l, nil, new(featureRoom)).signals; got != want || inURL == 0 {
			t.Errorf("%s: got %v, want %v", l.URL, got, want)
		}
	}
}

func TestAFullVocabularyStillReadsRight(t *testing.T) {
	v := newVocabulary()
	for i := range 2 * vocabularySlots {
		written := fmt.Sprintf("w%d", i%(vocabularySlots+1))
		if w := v.word(written); len(w.terms) != 1 || w.terms[0].url() != urlSpace+written || w.terms[0].context() != contextSpace+written {
			t.Fatalf("%s: got %+v", written, w)
		}
	}
}
