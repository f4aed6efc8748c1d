package discovery

import (
	"hash/fnv"

	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
)

const (
	maxCopies    = 3   // of a page, whose links are followed
	maxOriginals = 16  // kept of those with one title and the same link texts
	nearDistance = 3   // between the sketches of near-duplicates
	sketchedText = 500 // a shorter text makes a poor sketch, and must be the same
)

// lookalikes ends the traps that no URL gives away, such as a session id under an unknown name.
// Pages are alike if they have the same title and link texts, and nearly the same text.
type lookalikes map[uint64][]original

type original struct {
	sketch scan.Sketch
	copies int
}

// repeats reports whether a page has been seen too often to follow its links again.
func (all lookalikes) repeats(page scan.Page) bool {
	texts := append(make([]byte, 0, 4<<10), page.Title...)
	if len(page.Text) < sketchedText {
		texts = append(texts, page.Text...)
	}
	for i := range page.Links {
		texts = append(texts, page.Links[i].Anchor...)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(texts) // a hash takes every write
	originals := all[hash.Sum64()]
	for i := range originals {
		if o := &originals[i]; o.sketch.Distance(page.Sketch) <= nearDistance {
			o.copies++
			return o.copies > maxCopies
		}
	}
	if len(originals) == maxOriginals {
		originals = originals[1:]
	}
	all[hash.Sum64()] = append(originals, original{page.Sketch, 1})
	return false
}
