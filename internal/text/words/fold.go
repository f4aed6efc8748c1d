package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold lowers text's case and removes its accents.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	table := foldedRunes()
	var folded strings.Builder
	folded.Grow(len(text))
	for _, r := range text {
		switch {
		case int(r) < len(table) && table[r] != 0:
			folded.WriteRune(table[r])
		case 0x4E00 <= r && r <= 0x9FFF: // Han has neither case nor accents
			folded.WriteRune(r)
		default:
			return foldByNormalizing(text)
		}
	}
	return folded.String()
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// foldByNormalizing is right for any text, but takes three slow passes.
func foldByNormalizing(text string) string {
	text = strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return norm.NFC.String(text)
}

// foldedRunes has the common characters that fold to one character whatever stands beside them:
// Latin, Greek, Cyrillic, punctuation and currency signs. The others are zero.
var foldedRunes = sync.OnceValue(func() []rune {
	table := make([]rune, 0x20C0)
	for _, block := range [...]struct{ first, last rune }{{0, 0x24F}, {0x370, 0x482}, {0x1E00, 0x1EFF}, {0x2000, 0x20BF}} {
		for r := block.first; r <= block.last; r++ {
			if folded := []rune(foldByNormalizing(string(r))); len(folded) == 1 {
				table[r] = folded[0]
			}
		}
	}
	return table
})
