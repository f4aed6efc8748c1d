package weburl

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestPlainLinksResolveAsTheFullParserDoes(t *testing.T) {
	bases := []string{"", "http://a.test", "https://u:p@a.test:8443/x/y/z?q=1/2#f", "http://127.0.0.1:8080/x//y/"}
	pieces := strings.Fields(`http:// https:// // / / ./ ../ . .. ? # : @ a b.test xn-- A 1 0x 10.0.0.1 :80 :8080 % %2e %41 - [ ] ; = & ~ * é 検`)
	pieces = append(pieces, " ", "\u00a0", "\ufffd", "\xff")
	random := rand.New(rand.NewPCG(1, 2))
	plain := 0
	for range 30000 {
		base, parts := bases[random.IntN(len(bases))], make([]string, random.IntN(6))
		for i := range parts {
			parts[i] = pieces[random.IntN(len(pieces))]
		}
		ref := strings.Join(parts, "")
		if got, ok := newPlainBase(base).resolve(escapeWords(ref)); ok {
			plain++
			if want, err := resolveFully(base, ref); got != want {
				t.Fatalf("%q against %q = %q, want %q (%v)", ref, base, got, want, err)
			}
		}
	}
	if plain < 10000 {
		t.Errorf("only %d links took the plain path", plain)
	}
}
