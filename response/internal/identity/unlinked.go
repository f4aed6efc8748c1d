package identity

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
)

// A row without a link is identified by what it says. This file finds the part of its text that lasts from query to
// query, and keeps apart the rows that agree in that part and yet are different records.

// separateUnlinked tells apart records without links that would have one ID, whatever their order.
func (g *Registry) separateUnlinked(records []recordid.Row) {
	first, shared := map[string]int{}, map[string]bool{}
	for i, r := range records {
		if r.URL != "" {
			continue
		}
		if j, seen := first[r.ID]; !seen {
			first[r.ID] = i
		} else if distinction(records[j]) != distinction(r) {
			shared[r.ID] = true
			g.learnSharedID(r.ID)
		}
	}
	for i, r := range records {
		if r.URL == "" && (shared[r.ID] || g.sharedIDs[r.ID]) {
			records[i].ID = recordid.Digest(r.ID, distinction(r))
		}
	}
}

// distinction tells apart records that would have one ID.
func distinction(r recordid.Row) string {
	if recordid.HasEllipsis(r.Text) {
		return r.Text
	}
	return r.Title
}

// maxSharedIDs bounds the IDs that are remembered to fit several records.
const maxSharedIDs = 4096

func (g *Registry) learnSharedID(id string) {
	if g.sharedIDs == nil {
		g.sharedIDs = map[string]bool{}
	}
	if len(g.sharedIDs) < maxSharedIDs {
		g.sharedIDs[id] = true
	}
}

// LastingText is what stays the same of a row's text, whichever query finds it: all but its rank and the
// excerpts that were cut around the query's words.
func LastingText(text string) string {
	var kept []string
	for line := range strings.SplitSeq(withoutRank(strings.TrimSpace(text)), "\n") {
		if len(kept) == 0 || !recordid.HasEllipsis(line) {
			kept = append(kept, strings.Fields(line)...)
		}
	}
	return strings.Join(kept, " ")
}

// withoutRank drops the "12. " or "12) " that opens a text.
func withoutRank(text string) string {
	const maxDigits = 5
	rest := strings.TrimLeft(text, "0123456789")
	if len(text)-len(rest) > maxDigits || len(rest) < 2 {
		return text
	}
	if mark, next := rest[0], rest[1]; (mark == '.' || mark == ')') && next <= ' ' {
		return rest[2:]
	}
	return text
}
