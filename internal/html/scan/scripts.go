package scan

import (
	"bytes"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// noteSlot looks at an element that has just begun, in case it is empty and waits for a search.
func (s *scanner) noteSlot() {
	if s.page.SearchSlot || !bytes.HasPrefix(bytes.TrimLeft(s.lexer.Rest, " \t\r\n"), []byte("</")) {
		return
	}
	a := s.attributes()
	s.page.SearchSlot = lang.MountPoint.Has(string(a.id)) || mentions(string(a.id), lang.SearchStem) ||
		mentions(string(a.class), lang.SearchStem) && !bytes.Contains(a.class, []byte("icon"))
}

// noteButton looks at the text of a button that has just ended.
func (s *scanner) noteButton() {
	const maxLabel = 40
	if label := s.text[s.buttonText:]; len(label) <= maxLabel && mentions(string(label), lang.LoadMore) {
		s.page.MoreButton = true
	}
}

// unfinished lists the forms that cannot be used as they stand.
func (fs *forms) unfinished() (indexes []int) {
	for i, f := range fs.found {
		emptyList := slices.ContainsFunc(f.fields.options, func(n int) bool { return n <= 1 })
		if emptyList || f.fields.nameless || weburl.IsScript(f.action) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
