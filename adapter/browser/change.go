package browser

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// showsMore reports whether a page shows anything that it did not before. One text in which only
// digits changed is a clock or a counter.
func showsMore(before, after []byte) bool {
	seen, seenShape := map[string]bool{}, map[string]bool{}
	old, now := pieces(before), pieces(after)
	for _, piece := range old {
		seen[piece], seenShape[words.WithoutDigits(piece)] = true, true
	}
	fresh := 0
	for _, piece := range now {
		if seen[piece] {
			continue
		}
		if fresh++; fresh > 1 || len(now) != len(old) || !seenShape[words.WithoutDigits(piece)] {
			return true
		}
	}
	return false
}

// pieces are a page's texts, and the addresses that it links to.
func pieces(page []byte) []string {
	var found []string
	for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
		token := z.Token()
		if text := strings.TrimSpace(token.Data); token.Type == html.TextToken && text != "" {
			found = append(found, text)
		}
		for _, a := range token.Attr {
			if token.Data == "a" && a.Key == "href" {
				found = append(found, a.Val)
			}
		}
	}
	return found
}
