package dom

import (
	"bytes"
	"errors"
	"fmt"
)

// MaxParts bounds a tree, each part of which takes over a hundred bytes of memory for as few as two
// of the page. The parts are elements, attributes, comments and runs of text.
const MaxParts = 500_000

// Reasons why a page cannot be read, which lie with that page alone.
var (
	ErrTooLarge = errors.New("the page has too much markup")
	ErrNotHTML  = errors.New("not HTML")
)

var errTooManyParts = fmt.Errorf("%w: over the limit of %d elements, attributes and texts", ErrTooLarge, MaxParts)

// tooManyParts counts the parts that a page spells out. The parser may add copies: see [screen].
func tooManyParts(text []byte) bool {
	if len(text) <= 2*MaxParts {
		return false
	}
	parts, at := 0, 0
	between := func(gap []byte) int {
		return min(len(gap), 1) + 2*(bytes.Count(gap, []byte("<!"))+bytes.Count(gap, []byte("<?"))+bytes.Count(gap, []byte("</")))
	}
	raw := false // what follows is one text, whatever it holds
	for t := range tags(text) {
		if raw {
			parts++
		} else {
			parts += between(text[at:t.start])
		}
		if !t.closing {
			parts += 1 + t.attributes
		}
		if at, raw = t.end, !t.closing && t.traits&rawText != 0; parts > MaxParts {
			return true
		}
	}
	return !raw && parts+between(text[at:]) > MaxParts
}
