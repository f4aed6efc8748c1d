package identity

import (
	"encoding/binary"

	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
)

// This file keeps the records that a form has listed, and finds the ones that a row may be. Each record is indexed
// under its link, under its link less the parts that may belong to the search, and under its content.

// Registry holds the records that a form has listed, and decides whether a row is one of them. A record keeps the
// ID that it was first given, whatever is learned later, so that it is never delivered twice. The registry keeps
// hashes, not text. Its zero value is ready.
type Registry struct {
	records   packed.List[knownRecord]
	index     packed.Map[int32] // into records: by link, by ID, and by the keys of [sighting.keys]
	early     []sighting        // the first records in full, to be indexed again when a part's role changes
	roles     partRoles
	needed    neededParts
	reader    contentReader
	sharedIDs map[string]bool // IDs that would fit several records without links

	query        string // of the latest page
	answer, page uint32 // how many of each have been read, which numbers the latest
	lastRun      uint32 // answers up to this one came from an earlier run

	// What the form's links have been seen to do.
	linksArePositions bool             // they lead to whichever record has that place in the answer, as "?hit=3" does
	linkChanges       int              // how often a known record has come under another link
	shared            [differences]int // how often a link has served a further record, by what told the two apart
}

const (
	// maxEarly bounds the rows that are kept in full.
	maxEarly = 512
	// oftenEnough is how often something must be seen to be expected of all the form's links.
	oftenEnough = 3
)

// difference is the most telling thing in which two rows differ.
type difference uint8

const (
	identical difference = iota
	inDetail             // small numbers or prose, either of which may follow the query
	inFacts
	inTitle
	differences
)

// rowSummary is what is kept of a row.
type rowSummary struct {
	content
	link, place  uint32 // hashes of its link, and of the ranks in that link
	answer, page uint32 // that listed it, as the registry numbers them
	list         uint16 // which of its page's lists it is in
	hasCutTitle  bool   // its title is an excerpt
	isData       bool   // it was read from data, whose fields a page's script may show quite otherwise
	ownPage      bool   // it is no row: the site showed the record's own page
	inPlace      bool   // that page was at the search's own address
}

// knownRecord is a record in the registry.
type knownRecord struct {
	rowSummary  // when it was last seen
	id          [recordid.Bytes]byte
	unlinked    bool  // it had no link when it was first seen
	toldApartBy uint8 // a bit for each difference by which it was told from another with its link
}

// sighting is a row that is being identified.
type sighting struct {
	rowSummary
	linkID        string // the ID that its link gives it
	linkKey       uint64 // the start of that
	name          string // its title
	parts         []linkPart
	core          core
	unlinked      bool     // its ID comes from its content, and its only part is its counter
	cellsHash     uint32   // see [content.cells]
	references    []uint64 // see [referenceKeys]
	hasOwnPicture bool     // it has a picture, on a site where each row has its own
	typed         bool     // the query had words, around which excerpts may be cut
	given         string   // the ID that it has had, if it comes from a stored answer
	record        int32    // its place in the registry, or -1
}

// identify sets each sighting's record. Exact copies of known records are matched first, so that a new row cannot be
// taken for a record whose own row stands further down the page.
func (g *Registry) identify(rows []sighting, query string, page int) {
	if len(rows) == 0 {
		return
	}
	g.beginPage(rows, query, page)
	for i := range rows {
		if at, ok := g.find(&rows[i], g.isCopy); ok {
			g.noteSeen(&rows[i], at)
		}
	}
	g.notePositions(rows)
	onPage := sharedLinksOn(rows)
	for i := range rows {
		s := &rows[i]
		if s.record >= 0 {
			continue
		}
		at, ok := g.find(s, g.isCopy) // of a row above it
		if !ok {
			at, ok = g.find(s, g.isAlike)
		}
		if !ok {
			at = g.add(s, onPage)
		}
		g.noteSeen(s, at)
	}
}

// beginPage numbers the page, learns from its links, and prepares its rows to be looked up.
func (g *Registry) beginPage(rows []sighting, query string, page int) {
	if g.roles == nil {
		g.roles = partRoles{}
	}
	if page <= 1 || query != g.query || g.answer == g.lastRun {
		g.answer++
	}
	g.query, g.page = query, g.page+1
	links := make([][]linkPart, len(rows))
	for i := range rows {
		links[i] = rows[i].parts
	}
	rolesChanged, needsChanged := g.roles.learn(links, page), g.needed.learn(links)
	if rolesChanged || needsChanged {
		for i := range g.early {
			s := &g.early[i]
			s.core = g.coreOf(s)
			g.indexRow(s)
		}
	}
	for i := range rows {
		s := &rows[i]
		s.core = g.coreOf(s)
		s.link, s.place, s.answer, s.page, s.record = uint32(s.linkKey), s.core.place, g.answer, g.page, -1
	}
}

func (g *Registry) coreOf(s *sighting) core {
	c := g.roles.core(s.parts, s.codes != 0)
	if c.onlyRank() && !s.unlinked {
		c.bare = g.roles.bare(s.parts, g.needed, s.codes != 0 || s.hasOwnPicture)
	}
	return c
}

// notePositions finds out whether the form's links are only places in the answer. They are if most of a page's links
// are mere ranks, and now lead to other titles than they did. One such link may be an edit.
func (g *Registry) notePositions(rows []sighting) {
	others := 0
	for i := range rows {
		s := &rows[i]
		if s.record >= 0 || !s.core.onlyRank() {
			continue
		}
		if at, ok := g.index.Lookup(s.linkKey); ok && g.records.At(at).title != s.title {
			others++
		}
	}
	g.linksArePositions = g.linksArePositions || others > 1 && others*2 > len(rows)
}

// isPosition reports whether a row's link says only where it stands in this answer, and so identifies nothing.
func (g *Registry) isPosition(s *sighting) bool {
	return g.linksArePositions && s.core.onlyRank() && !s.unlinked
}

// A route is how a row led to a known record.
type route uint8

const (
	byLink       route = iota // its whole link
	byStrictLink              // its link without ranks, tokens and typed words: see [core]
	byLooseLink               // its link without any part that may belong to the search
	byContent                 // a row may show its link on one page and not on another
	byReference               // between a row and a record that was shown in place of a list
)

type indexKey struct {
	hash  uint64
	route route
}

// keys are those under which a row is looked for, other than its plain link.
func (s *sighting) keys(withLink bool) []indexKey {
	keys := make([]indexKey, 0, 4)
	exact := func(base uint64) uint64 { return mix(base, s.title, s.facts, s.numbers, s.prose) }
	add := func(base uint64, r route) {
		keys = append(keys, indexKey{exact(base), r}, indexKey{mix(base, s.title, s.facts), r}, indexKey{mix(base, s.title, s.codes, 0), r})
	}
	if withLink {
		add(s.linkKey, byLink)
	}
	if s.cellsHash != 0 {
		keys = append(keys, indexKey{mix(0, s.cellsHash), byContent})
	} else if s.facts != 0 || s.prose != 0 {
		keys = append(keys, indexKey{exact(0), byContent})
	}
	for _, hash := range s.references {
		keys = append(keys, indexKey{hash, byReference})
	}
	if s.core.loose != 0 {
		keys = append(keys, indexKey{exact(s.core.loose), byLooseLink})
	}
	if s.core.bare != 0 && s.core.bare != s.core.loose {
		keys = append(keys, indexKey{exact(s.core.bare), byLooseLink})
	}
	switch {
	case s.core.strict != 0 && s.core.keyed:
		add(s.core.strict, byStrictLink)
	case s.core.onlyRank() && s.codes != 0:
		keys = append(keys, indexKey{mix(s.core.loose, s.title, s.codes, 0), byStrictLink})
	}
	return keys
}

// maxAlike bounds the records that are filed under one key.
const maxAlike = 64

// find returns the first record that the row leads to, and that it fits.
func (g *Registry) find(s *sighting, fits func(*knownRecord, *sighting, route) bool) (int32, bool) {
	at, linked := g.index.Lookup(s.linkKey)
	if linked = linked && !g.isPosition(s); linked && !g.isListedSeparately(g.records.At(at), s) && fits(g.records.At(at), s, byLink) {
		return at, true
	}
	for _, key := range s.keys(linked) {
		for nth := range uint64(maxAlike) {
			at, ok := g.index.Lookup(key.hash + nth)
			if !ok {
				break
			}
			if k := g.records.At(at); !g.isListedSeparately(k, s) && fits(k, s, key.route) {
				return at, true
			}
		}
	}
	return 0, false
}

// noteSeen notes that a row is the record at this place in the registry, and updates what is kept of that record.
func (g *Registry) noteSeen(s *sighting, at int32) {
	k := g.records.At(at)
	if k.inPlace != s.inPlace { // it is compared with sightings of its own kind
		s.record = at
		return
	}
	if k.link != s.link && !s.unlinked && !k.unlinked {
		g.linkChanges++
		g.linksArePositions = g.linksArePositions || s.core.onlyRank() && k.place != s.place
	}
	if s.unlinked != k.unlinked { // it is compared with rows of its own kind
		k.link, k.place, k.answer, k.page, s.record = s.link, s.place, s.answer, s.page, at
		return
	}
	changed := k.content != s.content
	k.rowSummary, s.record = s.rowSummary, at
	if changed {
		g.indexRow(s)
	}
}

// add registers a new record, and returns its place. onPage is the result of [sharedLinksOn].
func (g *Registry) add(s *sighting, onPage map[uint64]difference) int32 {
	k := knownRecord{rowSummary: s.rowSummary, unlinked: s.unlinked}
	shared := onPage[s.linkKey]
	if other, ok := g.recordWithSameLink(s); ok {
		d := other.differenceFrom(s.content)
		other.toldApartBy, k.toldApartBy = other.toldApartBy|1<<d, other.toldApartBy|1<<d
		g.shared[d]++
		if other.link == s.link && k.toldApartBy&(1<<inTitle) != 0 {
			shared = inTitle
		}
	}
	k.id = g.newID(s, shared == inTitle, onPage[extend(s.linkKey, s.name)] == inFacts)
	s.record = g.records.Append(k)
	if _, taken := g.index.Lookup(s.linkKey); !taken && !g.isPosition(s) {
		g.index.Set(s.linkKey, s.record)
	}
	if !g.isUsed(k.id) {
		g.index.Set(^binary.BigEndian.Uint64(k.id[:]), s.record)
	}
	g.indexRow(s)
	if len(g.early) < maxEarly {
		g.early = append(g.early, *s)
	}
	return s.record
}

// recordWithSameLink returns a known record that has the link of a new one, and if possible its title too.
func (g *Registry) recordWithSameLink(s *sighting) (*knownRecord, bool) {
	if s.core.onlyRank() || s.unlinked {
		return nil, false
	}
	owner, linked := g.index.Lookup(s.linkKey)
	keys := s.keys(linked)
	if linked {
		keys = append(keys, indexKey{hash: mix(s.linkKey, s.title)})
	}
	if s.core.strict != 0 {
		keys = append(keys, indexKey{hash: mix(s.core.strict, s.title)})
	}
	for _, key := range keys {
		if at, ok := g.index.Lookup(key.hash); ok && (key.route == byLink || key.route == byStrictLink) {
			return g.records.At(at), true
		}
	}
	if linked {
		return g.records.At(owner), true
	}
	return nil, false
}

// indexRow indexes a row's record under its keys. The first record of a link is found by that link alone, which saves
// memory.
func (g *Registry) indexRow(s *sighting) {
	owner, linked := g.index.Lookup(s.linkKey)
	further := linked && owner != s.record && !g.isPosition(s)
	keys := s.keys(further)
	if further {
		keys = append(keys, indexKey{hash: mix(s.linkKey, s.title)})
	}
	if s.core.strict != 0 && s.core.keyed {
		keys = append(keys, indexKey{hash: mix(s.core.strict, s.title)})
	}
	for _, key := range keys {
		for nth := range uint64(maxAlike) {
			if at, taken := g.index.Lookup(key.hash + nth); !taken || at == s.record {
				g.index.Set(key.hash+nth, s.record)
				break
			}
		}
	}
}
