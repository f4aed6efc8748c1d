package lex

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// readName reads the name that a tag begins with. Its atom is zero if HTML does not know it.
func readName(b []byte) (name atom.Atom, end int) {
	var packed uint64
	for ; end < len(b) && classes[b[end]]&(space|slash|closer) == 0; end++ {
		packed = packed<<8 | uint64(b[end])
	}
	if common := &commonNames[slotOf(packed)]; common.packed == packed && common.length == end {
		return common.name, end
	}
	return lookUp(b[:end]), end
}

type packedName struct {
	packed uint64 // its bytes, of which there are at most eight
	length int
	name   atom.Atom
}

// commonNames spares most tags the cost of lookUp. Of two names that want one slot, the first has it.
var commonNames = func() (table [256]packedName) {
	for name := range strings.FieldsSeq(`div a li span td p option tr img br ul script input b i h1 h2 h3 h4 h5 strong em
		meta link label button table tbody th font dd dt dl small section article path svg`) {
		var packed uint64
		for _, c := range []byte(name) {
			packed = packed<<8 | uint64(c)
		}
		if slot := &table[slotOf(packed)]; slot.name == 0 {
			*slot = packedName{packed, len(name), lookUp([]byte(name))}
		}
	}
	return table
}()

func slotOf(packed uint64) uint64 { return packed * 0x9E3779B97F4A7C15 >> 56 }

func lookUp(name []byte) atom.Atom {
	var lower [16]byte // no element that matters has a longer name
	if len(name) > len(lower) {
		return 0
	}
	for i, c := range name {
		if isLetter(c) {
			c |= 0x20
		}
		lower[i] = c
	}
	return atom.Lookup(lower[:len(name)])
}
