package dom

import "golang.org/x/net/html/atom"

// The parser looks through its open elements at most tags, and copies every unclosed formatting
// element into each later block. A page may cost this much of either before it is repaired.
const (
	maxDepth     = 400
	freeSteps    = 1 << 20
	stepsPerByte = 4
	freeCopies   = 10_000
	bytesPerCopy = 16
	maxCopies    = MaxParts / 4
	// longTag is the length in bytes from which a tag's attributes count towards the cost of a copy.
	longTag           = 32
	attributesPerCopy = 16
)

// screen estimates, tag by tag, what a page would cost the parser.
type screen struct {
	nesting
	dangling       int // formatting elements that were closed only by their parent's end
	steps, copies  int
	widest         int // the most attributes of an element that may be copied
	rootAttributes int // of all <html> and <body> tags, which the parser merges anew at each
}

// admit counts one tag, and reports whether the page is still affordable.
func (s *screen) admit(e element) bool {
	if !e.closing {
		if i := s.endedBy(e); i >= 0 {
			s.closeFrom(i)
		}
		if e.atom == atom.Html || e.atom == atom.Body {
			s.rootAttributes += e.attributes
			s.steps += s.rootAttributes
		}
		if s.opens(e) {
			s.open = append(s.open, e)
		}
	} else if i := s.closedBy(e); i >= 0 {
		s.closeFrom(i)
	} else if e.traits&formatting != 0 {
		s.dangling = max(0, s.dangling-1)
	} else if e.atom == atom.P {
		s.steps += len(s.open) // it is looked for twice
	}
	s.steps += len(s.open) + s.dangling
	return len(s.open) <= maxDepth && s.steps <= freeSteps+stepsPerByte*len(s.text) &&
		s.copies <= min(maxCopies, freeCopies+len(s.text)/bytesPerCopy)
}

func (s *screen) closeFrom(depth int) {
	if s.open[depth].traits&(scope|tablePart) == 0 { // a cell's end forgets its formatting
		for _, o := range s.open[depth+1:] {
			if o.traits&formatting != 0 {
				s.dangling++
			}
			if (o.traits&formatting != 0 || o.atom == atom.A) && o.end-o.nameEnd >= longTag {
				s.widest = max(s.widest, o.attributes)
			}
		}
		s.copies += s.dangling + max(s.dangling, 1)*(s.widest/attributesPerCopy)
	}
	s.open = s.open[:depth]
}
