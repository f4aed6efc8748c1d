package scan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Signs that scripts do what the markup does not.
var (
	// mountPoints are the ids of the empty elements that frameworks build a page in.
	mountPoints = words.Set(`app root __next __nuxt main-app application`)
	morePhrases = []string{
		"load more", "show more", "more results", "view more", "see more", "mehr laden", "mehr anzeigen", "weitere ergebnisse",
		"voir plus", "afficher plus", "plus de résultats", "cargar más", "ver más", "mostrar más", "carregar mais", "meer laden",
		"показать ещё", "もっと見る", "加载更多",
	}
)

// noteSlot looks at an element that has just begun, in case it is empty and waits for a search.
func (s *scanner) noteSlot() {
	if s.page.SearchSlot || !bytes.HasPrefix(bytes.TrimLeft(s.lexer.Rest, " \t\r\n"), []byte("</")) {
		return
	}
	a := s.attributes()
	s.page.SearchSlot = mountPoints[string(a.id)] || mentions(string(a.id), searchWords) ||
		mentions(string(a.class), searchWords) && !bytes.Contains(a.class, []byte("icon"))
}

// noteButton looks at the text of a button that has just ended.
func (s *scanner) noteButton() {
	const maxLabel = 40
	if label := s.text[s.buttonText:]; len(label) <= maxLabel && mentions(string(label), morePhrases) {
		s.page.MoreButton = true
	}
}

// unfinished lists the forms that cannot be used as they stand.
func (fs *forms) unfinished() (indexes []int) {
	for i, f := range fs.found {
		emptyList := slices.ContainsFunc(f.fields.options, func(n int) bool { return n <= 1 })
		if emptyList || f.fields.nameless || strings.HasPrefix(strings.ToLower(f.action), "javascript:") {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
