package identity

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
)

// This file names a record that the registry has not seen before. Its ID is that of its link where possible, so that
// a crawl without the registry's history would give the same. Where a link serves several records, the title is
// added, and then the content.

// sharedLinksOn finds the links that several rows of a page share. It gives the greatest difference among the rows with
// each link, and among those with each link and title. All such rows then get IDs that do not depend on their order.
func sharedLinksOn(rows []sighting) map[uint64]difference {
	found, first := map[uint64]difference{}, make(map[uint64]content, 2*len(rows))
	for i := range rows {
		s := &rows[i]
		for _, key := range [...]uint64{s.linkKey, extend(s.linkKey, s.name)} {
			if c, ok := first[key]; !ok {
				first[key] = s.content
			} else {
				found[key] = max(found[key], c.differenceFrom(s.content))
			}
		}
	}
	return found
}

// newID is the plainest ID that is free, and that what is known of the link allows. withTitle and withContent say
// that the link alone, or the link and the title, are known to fit several records.
func (g *Registry) newID(s *sighting, withTitle, withContent bool) [recordid.Bytes]byte {
	if id, ok := parseID(s.given); ok && !g.isUsed(id) {
		return id
	}
	name := s.linkID
	switch {
	case g.isPosition(s):
		name, withTitle, withContent = recordid.Digest(hashName(s.core.loose)), true, true
	case g.linkChanges >= oftenEnough && s.core.keyed && s.core.strict != 0:
		name, withTitle = recordid.Digest(hashName(s.core.strict)), true
	}
	if withTitle {
		name = recordid.Digest(name, s.name)
	}
	if id, _ := parseID(name); !withContent && !g.isUsed(id) {
		return id
	}
	for _, said := range []uint64{mix(0, s.facts), mix(0, s.facts, s.numbers, s.prose)} {
		if id, _ := parseID(recordid.Digest(name, s.name, hashName(said))); !g.isUsed(id) {
			return id
		}
	}
	id, _ := parseID(recordid.Digest(name, strconv.Itoa(g.records.Len()))) // it looks just like another
	return id
}

func (g *Registry) isUsed(id [recordid.Bytes]byte) bool {
	key := binary.BigEndian.Uint64(id[:])
	return slices.ContainsFunc([]uint64{key, ^key}, func(key uint64) bool {
		at, ok := g.index.Lookup(key)
		return ok && g.records.At(at).id == id
	})
}

func hashName(h uint64) string { return strconv.FormatUint(h, 16) }

// parseID undoes the hex of a digest. Another judge's IDs may not be one.
func parseID(text string) (id [recordid.Bytes]byte, ok bool) {
	if len(text) != hex.EncodedLen(recordid.Bytes) {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(text))
	return id, err == nil
}

// idKey is the first eight bytes of a digest, under which the index holds it.
func idKey(text string) uint64 {
	id, _ := parseID(text) // a digest always parses
	return binary.BigEndian.Uint64(id[:])
}
