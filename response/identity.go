package response

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Identify returns an ID for a record that has none. It comes from the record's URL, less session,
// tracking and search parameters, or else from its content.
func Identify(r Record) string {
	if r.URL != "" {
		return digest(canonical(r.URL, r.Title))
	}
	r = r.Stated()
	parts := []string{r.Title, r.Text}
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		parts = append(parts, name, r.Fields[name])
	}
	return digest(parts...)
}

// identified gives records their IDs, and drops those that the page lists again.
func (x *Exchange) identified(records []Record, key []string) []Record {
	x.identify(records, key, nil)
	return distinct(records)
}

// identify sets the records' IDs: from the caller's key, else from the link, else from the content.
// lists tells which of the page's lists each record is in, and may be nil.
func (x *Exchange) identify(records []Record, key []string, lists []uint16) {
	x.separateUnlinked(records)
	x.register(records, lists, false)
	if len(key) == 0 {
		return
	}
	m := cmp.Or(x.Memory, &Memory{})
	for i, r := range records {
		id, facts := x.keyedID(r, key), shortFields(r.Stated())
		if id == "" {
			continue
		}
		// A key that turns out not to be unique must not merge two records.
		if holder, taken := m.keyed.Lookup(idKey(id)); !taken || holder == facts {
			m.keyed.Set(idKey(id), facts)
			records[i].ID = id
		}
	}
}

// shortFields is a hash of what a record says whichever query found it: no rank, and no excerpt.
func shortFields(r Record) (sum uint64) {
	const longest = 80
	for name, value := range r.Fields {
		if len(value) <= longest && !hasEllipsis(value) && !rankNames[strings.ToLower(name)] && (name != "column 1" || isName(value)) {
			sum += hashText(name + "\x00" + value)
		}
	}
	return sum + hashText(r.Title)
}

func distinct(records []Record) []Record {
	seen := make(map[string]bool, len(records))
	return slices.DeleteFunc(records, func(r Record) bool {
		again := seen[r.ID]
		seen[r.ID] = true
		return again
	})
}

// keyedID is empty if the record has none of the key's fields.
func (x *Exchange) keyedID(r Record, key []string) string {
	parts, found := []string{"key"}, false
	for _, name := range key {
		value := r.value(name)
		parts, found = append(parts, value), found || value != ""
	}
	if !found {
		return ""
	}
	return x.unlinkedID(strings.Join(parts, "\x00"))
}

// register has the form's registry identify the records. recalled says that they have had their IDs.
func (x *Exchange) register(records []Record, lists []uint16, recalled bool) {
	g := &registry{}
	if x.Memory != nil {
		g = &x.Memory.registry
	}
	bare := stated(records)
	g.reader.learn(bare)
	var links []link
	for _, r := range records {
		if r.URL != "" {
			links = append(links, readLink(r.URL, r.Title))
		}
	}
	search, nth := x.readSearch(links, recalled), 0
	rows, isJSON := make([]sighting, len(records)), x.format() != ""
	for i, r := range bare {
		var s sighting
		if counter := g.reader.counter(r); r.URL != "" {
			s = search.sighting(&g.reader, r, links[nth], nth, counter)
			s.ownPage = len(records) == 1 && r.URL == weburl.WithoutFragment(x.URL)
			s.json = isJSON
			if s.inPlace = s.ownPage && x.isInPlace(r); s.inPlace {
				s.linkID, s.parts = x.inPlaceID(r), nil
			}
			nth++
		} else {
			s = sighting{linkID: r.ID, given: r.ID, unlinked: true}
			if s.content = g.reader.read(r, counter.name); counter.name != "" {
				s.parts = []linkPart{{parameter: parameter{"column " + counter.name, counter.value}}}
			}
		}
		s.references = referenceKeys(r, s.inPlace)
		if s.linkKey, s.cellsHash = idKey(s.linkID), s.cells(r); lists != nil {
			s.list = lists[i]
		}
		if recalled || r.ID != "" { // a row whose link was found late keeps the ID of its content
			s.given = r.ID
		}
		rows[i] = s
	}
	g.identify(rows, url.Values(x.Query).Encode(), x.Page)
	for i := 0; i < len(rows) && !recalled; i++ {
		records[i].ID = hex.EncodeToString(g.records.At(rows[i].record).id[:])
	}
}

// sighting reads the row that has the page's nth link.
func (s *search) sighting(reader *contentReader, r Record, l link, nth int, counter field) sighting {
	s.dropFragment(&l)
	row := sighting{parts: s.parts(l), name: r.Title, typed: len(s.words) > 0}
	s.dropEchoes(&l, nth)
	row.linkID, row.cut = digest(l.String()), hasEllipsis(r.Title)
	shown, _, _ := numberIn(counter.value)
	if counter.name != "" && !slices.ContainsFunc(row.parts, func(p linkPart) bool {
		n, _, ok := numberIn(p.value)
		return ok && (n == shown || n == shown-1)
	}) {
		counter.name = "" // it says something that the link does not
	}
	row.content = reader.read(r, counter.name)
	row.pictured = reader.ownPictures && r.Fields["image"] != ""
	return row
}

// separateUnlinked tells apart records without links that would have one ID, whatever their order.
func (x *Exchange) separateUnlinked(records []Record) {
	first, shared := map[string]int{}, map[string]bool{}
	for i, r := range records {
		if r.URL != "" {
			continue
		}
		if j, seen := first[r.ID]; !seen {
			first[r.ID] = i
		} else if distinction(records[j]) != distinction(r) {
			shared[r.ID] = true
			x.Memory.learnShared(r.ID)
		}
	}
	for i, r := range records {
		if r.URL == "" && (shared[r.ID] || x.Memory.isShared(r.ID)) {
			records[i].ID = digest(r.ID, distinction(r))
		}
	}
}

// distinction tells apart records that would have one ID.
func distinction(r Record) string {
	if hasEllipsis(r.Text) {
		return r.Text
	}
	return r.Title
}

func (x *Exchange) unlinkedID(content string) string {
	if m := x.Memory; m != nil && m.site != nil && m.site.register != "" {
		return digest(m.site.register, content)
	}
	origin := weburl.Split(x.URL)
	return digest(origin.Host, origin.Port, content)
}

// rankNames are the columns and keys that depend on the query.
var rankNames = words.Set(`# rank pos position score relevance row no. nr. s.no s.no. №`)

// lasting is what stays the same of a record without a link, whichever query finds it: all but its
// rank and the excerpts that were cut around the query's words.
func lasting(text string, fields []field, tabular bool) string {
	var kept []string
	if tabular {
		for _, f := range fields {
			counter := f.name == "column 1" && !isName(f.value)
			if !counter && !rankNames[strings.ToLower(f.name)] {
				kept = append(kept, f.value)
			}
		}
		return strings.Join(kept, "\x00")
	}
	text = strings.TrimSpace(text)
	if rest := strings.TrimLeft(text, "0123456789"); len(text)-len(rest) <= 5 && len(rest) > 1 && (rest[0] == '.' || rest[0] == ')') && rest[1] <= ' ' {
		text = rest[2:]
	}
	for line := range strings.SplitSeq(text, "\n") {
		if len(kept) == 0 || !hasEllipsis(line) {
			kept = append(kept, strings.Fields(line)...)
		}
	}
	return strings.Join(kept, " ")
}

func hasEllipsis(text string) bool {
	return strings.Contains(text, "...") || strings.Contains(text, "…")
}

const idBytes = 12

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:idBytes])
}
