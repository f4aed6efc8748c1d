package replay

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/packed"
)

// place stands for a record's ID in an [idList].
type place int32

// idList holds each of a run's IDs once, end to end. A string and a map's entry for each would take several
// times the memory.
type idList struct {
	text   strings.Builder
	ends   packed.List[int]
	seed   maphash.Seed
	places packed.Map[place] // by the ID's hash, or the next free one
}

func newIDList() *idList { return &idList{seed: maphash.MakeSeed()} }

func (l *idList) len() int { return l.ends.Len() }

func (l *idList) at(p place) string {
	start := 0
	if p > 0 {
		start = *l.ends.At(int32(p - 1))
	}
	return l.text.String()[start:*l.ends.At(int32(p))]
}

// slot returns the key under which an ID is filed, or would be.
func (l *idList) slot(id string) uint64 {
	for key := maphash.String(l.seed, id); ; key++ {
		if p, taken := l.places.Lookup(key); !taken || l.at(p) == id {
			return key
		}
	}
}

func (l *idList) find(id string) (place, bool) { return l.places.Lookup(l.slot(id)) }

func (l *idList) add(id string) (_ place, isNew bool) {
	key := l.slot(id)
	p, had := l.places.Lookup(key)
	if !had {
		l.text.WriteString(id)
		p = place(l.ends.Append(l.text.Len()))
		l.places.Set(key, p)
	}
	return p, !had
}

// sorted returns the IDs at the places that are wanted.
func (l *idList) sorted(isWanted func(place) bool) (ids []string) {
	for p := range place(l.len()) {
		if isWanted(p) {
			ids = append(ids, l.at(p))
		}
	}
	slices.Sort(ids)
	return ids
}
