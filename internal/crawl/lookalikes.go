package crawl

import (
	"hash/fnv"
	"io"

	"github.com/hiddenweb-go/hiddenweb/internal/scan"
)

const (
	maxCopies    = 3   // of a page, whose links are followed
	nearDistance = 3   // between the sketches of near-duplicates
	sketchedText = 500 // a shorter text makes a poor sketch, and must be the same
)

// lookalikes ends the traps that no URL gives away, such as a session id under an unknown name.
// Pages are alike if they have the same title and link texts, and nearly the same text.
type lookalikes map[uint64]original

type original struct {
	sketch scan.Sketch
	copies int
}

// repeats reports whether a page has been seen too often to follow its links again.
func (all lookalikes) repeats(page scan.Page) bool {
	hash := fnv.New64a()
	write := func(text string) { _, _ = io.WriteString(hash, text) } // a hash takes every write
	write(page.Title)
	if len(page.Text) < sketchedText {
		write(page.Text)
	}
	for _, link := range page.Links {
		write(link.Anchor)
	}
	first, seen := all[hash.Sum64()]
	if !seen || first.sketch.Distance(page.Sketch) > nearDistance {
		first = original{sketch: page.Sketch}
	}
	first.copies++
	all[hash.Sum64()] = first
	return first.copies > maxCopies
}
