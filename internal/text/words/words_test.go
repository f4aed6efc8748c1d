package words

import (
	"slices"
	"strings"
	"testing"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "",
		" -- ":                  "",
		"It's 4x4, Café-Crème!": "it s 4x4 café crème",
		"Война и мир":           "война и мир",
		"हिन्दी भाषा":           "हिन्दी भाषा",
		"東京タワー":                 "東京 京タ タワ ワー",
		"Go言語、本":                "go 言語 本",
		"broken\xffbytes":       "broken bytes",
	} {
		if got := Split(text); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{"Crème Brûlée": "creme brulee", "ＺＩＰ": "zip", "ガイド": "ガイド", "한국": "한국"} {
		if got := Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	for word, want := range map[string]string{"gardens": "garden", "gardening": "garden", "gardenia": "gardenia", "東京": "東京"} {
		if got := Stem(word); got != want {
			t.Errorf("Stem(%q) = %q, want %q", word, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("It's 東京タワー, हिन्दी \xff")
	f.Fuzz(func(t *testing.T, text string) {
		for _, word := range Split(text) {
			if again := Split(word); len(again) != 1 || again[0] != word {
				t.Errorf("the word %q of %q splits into %q", word, text, again)
			}
		}
	})
}

func TestStemSkipsNoEnding(t *testing.T) {
	for start := range strings.FieldsSeq(`nation generali relat hope electri adjust activ differen cat' 'quo sk`) {
		for end := range strings.FieldsSeq(`a al ation e ed er ful ic ing ism iti ment o s ss x y é '`) {
			env := snowballstem.NewEnv(start + end)
			if english.Stem(env); Stem(start+end) != env.Current() {
				t.Errorf("Stem(%q) = %q, want %q", start+end, Stem(start+end), env.Current())
			}
		}
	}
}
