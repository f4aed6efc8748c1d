package response

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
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
	for i := range records {
		if id := x.keyedID(records[i], key); id != "" {
			records[i].ID = id
		}
	}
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

// register has the form's registry identify the linked records. recalled says that they have IDs already.
func (x *Exchange) register(records []Record, lists []uint16, recalled bool) {
	var linked []int
	var links []link
	for i, r := range records {
		if r.URL != "" {
			linked, links = append(linked, i), append(links, readLink(r.URL, r.Title))
		}
	}
	if len(linked) == 0 {
		return
	}
	g := &registry{}
	if x.Memory != nil {
		g = &x.Memory.registry
	}
	g.reader.learn(records)
	search, rows := x.readSearch(links), make([]sighting, len(linked))
	for nth, i := range linked {
		r, s := records[i], &rows[nth]
		search.dropFragment(&links[nth])
		s.parts = search.parts(links[nth])
		search.dropEchoes(&links[nth], nth)
		s.linkID, s.name, s.typed = digest(links[nth].String()), r.Title, len(search.words) > 0
		s.linkKey, s.content = idKey(s.linkID), g.reader.read(r)
		s.cut, s.ownPage = hasEllipsis(r.Title), len(records) == 1 && r.URL == weburl.WithoutFragment(x.URL)
		if lists != nil {
			s.list = lists[i]
		}
		if recalled {
			s.given = r.ID
		}
	}
	g.identify(rows, x.Page)
	for nth, i := range linked {
		if !recalled {
			records[i].ID = hex.EncodeToString(g.records[rows[nth].record].id[:])
		}
	}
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
