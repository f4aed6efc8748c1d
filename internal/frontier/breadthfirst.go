package frontier

import "slices"

// BreadthFirst returns a ranker that takes links in the order of their discovery. Given words, it
// follows links only from seeds and from pages that hold at least one of them, whatever its case or
// ending. A phrase needs all its words. Stop words and numbers are ignored.
func BreadthFirst(words ...string) Ranker {
	b := &breadthFirst{}
	for _, phrase := range words {
		if wanted := terms(phrase); len(wanted) > 0 {
			b.phrases = append(b.phrases, wanted)
		}
	}
	return b
}

type breadthFirst struct {
	lineage[bool] // whether the page is a dead end
	phrases       [][]string
}

func (*breadthFirst) Strict() {}

func (b *breadthFirst) Learn(p Page) {
	if len(b.phrases) == 0 || p.Link.From == "" {
		return
	}
	text := terms(p.content())
	lacks := func(term string) bool { return !slices.Contains(text, term) }
	holds := func(phrase []string) bool { return !slices.ContainsFunc(phrase, lacks) }
	b.bequeath(p, !slices.ContainsFunc(b.phrases, holds))
}

func (b *breadthFirst) Rank(l Link) float64 {
	if b.inherited(l) {
		return unfollowed
	}
	return 0 // which no discount changes
}
