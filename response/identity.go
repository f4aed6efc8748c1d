package response

import (
	"encoding/hex"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Identify returns an ID for a record that has none. It comes from the record's URL, less session,
// tracking and search parameters, or else from its content.
func Identify(r Record) string {
	if r.URL != "" {
		return recordid.Digest(canonical(r.URL, r.Title))
	}
	r = r.stated()
	parts := []string{r.Title, r.Text}
	for _, name := range slices.Sorted(maps.Keys(r.Fields)) {
		parts = append(parts, name, r.Fields[name])
	}
	return recordid.Digest(parts...)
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
	claims := &x.Memory.withCrawl().Keys.ByDefaultJudge
	for i, r := range records {
		row := r.row()
		if counter, ok := r.Fields["column 1"]; ok && !isName(counter) {
			row.Incidental = append(slices.Clip(row.Incidental), "column 1")
		}
		id := x.scope().Keyed(row, key)
		if id == "" {
			continue
		}
		if claims.Claim(id, row) {
			records[i].ID = id
		}
		private.Of(x).Recipe.NoteKeyed(records[i].ID)
	}
}

func (r Record) row() recordid.Row {
	return recordid.Row{ID: r.ID, URL: r.URL, Title: r.Title, Text: r.Text, Fields: r.Fields, Incidental: r.Implied}
}

func distinct(records []Record) []Record {
	seen := make(map[string]bool, len(records))
	return slices.DeleteFunc(records, func(r Record) bool {
		again := seen[r.ID]
		seen[r.ID] = true
		return again
	})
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
	row.linkID, row.cut = recordid.Digest(l.String()), recordid.HasEllipsis(r.Title)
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
			records[i].ID = recordid.Digest(r.ID, distinction(r))
		}
	}
}

// distinction tells apart records that would have one ID.
func distinction(r Record) string {
	if recordid.HasEllipsis(r.Text) {
		return r.Text
	}
	return r.Title
}

func (x *Exchange) unlinkedID(content string) string { return x.scope().Unlinked(content) }

func (x *Exchange) scope() recordid.Scope {
	return recordid.Scope{Register: x.Memory.withCrawl().Register(), Page: x.URL}
}

// lasting is what stays the same of a record without a link, whichever query finds it: all but its
// rank and the excerpts that were cut around the query's words.
func lasting(text string, fields []field, tabular bool) string {
	var kept []string
	if tabular {
		for _, f := range fields {
			counter := f.name == "column 1" && !isName(f.value)
			if !counter && !recordid.IsRankName(f.name) {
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
		if len(kept) == 0 || !recordid.HasEllipsis(line) {
			kept = append(kept, strings.Fields(line)...)
		}
	}
	return strings.Join(kept, " ")
}
