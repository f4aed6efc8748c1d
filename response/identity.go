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

// identified gives linked records their IDs, and drops records that the page lists twice. Where
// one link serves several titles, each of them has its title in its ID, whatever their order.
func (x *Exchange) identified(records []Record) []Record {
	first, shared := make(map[string]int, len(records)), map[string]bool{}
	links := x.lastingLinks(records)
	for i := range records {
		r := &records[i]
		if r.ID == "" {
			r.ID = digest(links[i].String())
		}
		if j, seen := first[r.ID]; !seen {
			first[r.ID] = i
		} else if distinction(records[j]) != distinction(*r) {
			shared[r.ID] = true
			x.Memory.learnShared(r.ID)
		}
	}
	out := records[:0]
	for i, r := range records {
		if shared[r.ID] || x.Memory.isShared(r.ID) {
			r.ID = digest(r.ID, distinction(r))
			if _, seen := first[r.ID]; !seen {
				first[r.ID] = i
			}
		}
		if first[r.ID] == i {
			out = append(out, r)
		}
	}
	return out
}

// distinction tells apart records that would have one ID.
func distinction(r Record) string {
	if r.URL == "" && hasEllipsis(r.Text) {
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

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
