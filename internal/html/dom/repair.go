package dom

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

const (
	repairedDepth = 48 // below it only essential elements stay, down to twice as far
	leakThreshold = 8  // an element left unclosed more often than this is left so by habit
)

// repair rewrites a page that the parser cannot afford as shallow, well-nested markup with the same
// text, links and controls. It treats every record alike, so that they still look alike: formatting
// that the page habitually leaves open is dropped, and any other such element ends where its like begins.
func repair(text []byte) []byte {
	r := repairer{nesting: nesting{text: text}, unclosed: map[atom.Atom]int{}, dropped: map[atom.Atom]int{}}
	for t := range tags(text) {
		if t.closing {
			r.unclosed[t.atom] = max(0, r.unclosed[t.atom]-1)
		} else {
			r.unclosed[t.atom]++
		}
	}
	r.out.Grow(len(text))
	at := 0
	for e := range tags(text) {
		r.out.Write(text[at:e.start])
		at = e.end
		if e.closing {
			r.end(e)
		} else {
			r.start(e)
		}
	}
	r.out.Write(text[at:])
	return r.out.Bytes()
}

type repairer struct {
	nesting
	out      bytes.Buffer
	unclosed map[atom.Atom]int // start tags in the whole page that no end tag answers
	dropped  map[atom.Atom]int // start tags left out for their depth, whose end tags are yet to come
}

func (r *repairer) source(e element) []byte { return r.text[e.start:e.end] }

func (r *repairer) start(e element) {
	leaks := r.unclosed[e.atom] > leakThreshold && e.traits&(optionalEnd|void) == 0
	if leaks && e.traits&formatting != 0 {
		return
	}
	r.closeFrom(r.endedBy(e))
	if leaks {
		barrier := scope
		if e.atom == atom.Table { // the one before it is always beyond a cell
			barrier = 0
		}
		r.closeFrom(r.find(barrier, func(o element) bool { return bytes.Equal(r.source(o), r.source(e)) }))
	}
	limit := repairedDepth
	if e.traits&essential != 0 {
		limit *= 2
	}
	switch {
	case !r.opens(e), e.atom == atom.Form: // a form ends only at its own end tag
	case len(r.open) < limit, e.traits&rawText != 0:
		r.open = append(r.open, e)
	default:
		r.dropped[e.atom]++
		r.out.WriteByte(' ')
		return
	}
	r.out.Write(r.source(e))
}

func (r *repairer) end(e element) {
	switch {
	case e.atom == atom.Form:
		r.out.Write(r.source(e))
	case r.dropped[e.atom] > 0:
		r.dropped[e.atom]--
		r.out.WriteByte(' ')
	default:
		r.closeFrom(r.closedBy(e))
	}
}

func (r *repairer) closeFrom(depth int) {
	for depth >= 0 && len(r.open) > depth {
		last := len(r.open) - 1
		r.out.WriteString("</")
		r.out.Write(r.open[last].name(r.text))
		r.out.WriteByte('>')
		r.open = r.open[:last]
		clear(r.dropped)
	}
}
